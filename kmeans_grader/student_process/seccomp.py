"""The system calls that a student's process may make, as a filter built by libseccomp."""

import errno
import os
import socket
import tempfile

from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arch, Arg, SyscallFilter, resolve_syscall

# Everything else fails: sockets, ptrace, mounts, chmod, leaving the process group, and the rest.
_SYSCALLS = """
    read write readv writev pread64 pwrite64 close close_range lseek dup dup2 dup3 pipe pipe2
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2
    ftruncate fsync fdatasync fadvise64 sendfile umask mmap munmap mremap mprotect madvise brk mbind
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom recvmsg getsockname getsockopt shutdown
    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigsuspend rt_sigtimedwait sigaltstack pause alarm
    setitimer getitimer restart_syscall fork vfork execve exit exit_group wait4 waitid
    futex set_robust_list set_tid_address rseq arch_prctl sched_yield sched_getaffinity getcpu
    getpid getppid gettid getpgrp getuid geteuid getgid getegid getgroups getrusage getrlimit
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times
    uname sysinfo getrandom
""".split()  # noqa: SIM905
# Duplicating, flags and the locks that SQLite takes; not leases or signals.
_FCNTL_ALLOWED = (0, 1, 2, 3, 4, 5, 6, 7, 1030)
_IOCTL_ALLOWED = (0x5421, 0x5450, 0x5451)  # FIONBIO, FIONCLEX, FIOCLEX
_NEW_NAMESPACE_OR_PARENT = 0x7E028000


def compile_filter(*, may_signal: bool) -> bytes:
    """Return the filter as a BPF program, which is much quicker to load than to compile."""
    rules = SyscallFilter(ERRNO(errno.EPERM))

    def add(action: int, name: str, *conditions: Arg) -> None:
        # Arm lacks the oldest calls.
        if resolve_syscall(Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name, *conditions)

    for name in [*_SYSCALLS, *["kill", "tgkill"] * may_signal]:
        add(ALLOW, name)
    add(ALLOW, "clone", Arg(0, MASKED_EQ, _NEW_NAMESPACE_OR_PARENT, 0))
    add(ALLOW, "prlimit64", Arg(0, EQ, 0), Arg(2, EQ, 0))
    stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
    add(ALLOW, "socketpair", Arg(0, EQ, socket.AF_UNIX), stream)
    for name, commands in (("fcntl", _FCNTL_ALLOWED), ("ioctl", _IOCTL_ALLOWED)):
        for command in commands:
            add(ALLOW, name, Arg(1, EQ, command))
    # Before Linux 6.2, Landlock lets a file be truncated by opening it for reading.
    for name, flags in (("open", 1), ("openat", 2)):
        add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_TRUNC, 0))
        for way in (os.O_WRONLY, os.O_RDWR):
            add(ALLOW, name, Arg(flags, MASKED_EQ, os.O_ACCMODE, way))
    # Told that these do not exist, the C library uses calls whose flags seccomp can read.
    for name in ("clone3", "openat2", "copy_file_range"):
        add(ERRNO(errno.ENOSYS), name)
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
