"""What a student's process may do: Landlock decides on files, seccomp on system calls."""

import errno
import os
import site
import socket
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import landlockpy
import seccompy
from landlockpy import AccessFS, Ruleset, Scope
from seccompy import Action, ArgCmp, CmpOp, Filter

_READ_FILE = AccessFS.READ_FILE | AccessFS.EXECUTE
_READ = _READ_FILE | AccessFS.READ_DIR
# No links and no special files: the grader tidies this folder and must not be led out of it.
_SCRATCH = (
    AccessFS.READ_FILE
    | AccessFS.READ_DIR
    | AccessFS.WRITE_FILE
    | AccessFS.TRUNCATE
    | AccessFS.MAKE_REG
    | AccessFS.MAKE_DIR
    | AccessFS.REMOVE_FILE
    | AccessFS.REMOVE_DIR
)
_SYSTEM = """
    /bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/local/lib /usr/share/fonts
    /usr/share/zoneinfo /etc/ld.so.cache /etc/localtime /etc/mime.types /dev/urandom /dev/zero
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup
""".split()  # noqa: SIM905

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
_FCNTL_ALLOWED = (0, 1, 2, 3, 4, 1030)  # Duplicating and flags; not locks, leases or signals.
_IOCTL_ALLOWED = (0x5421, 0x5450, 0x5451)  # FIONBIO, FIONCLEX, FIOCLEX
_NEW_NAMESPACE_OR_PARENT = 0x7E028000
_LANDLOCK_SCOPES_SIGNALS = 6


def is_available() -> bool:
    return landlockpy.supported() and seccompy.supported()


class Confinement:
    """Worked out once for a class, then applied to each student's process."""

    def __init__(self, course: Path, shared: list[Path], private_packages: list[str]) -> None:
        # Asking also makes both libraries look for the C library now, and not in every child.
        if not is_available():
            raise RuntimeError("Landlock or seccomp is not available")
        libraries = [*site.getsitepackages(), *map(sysconfig.get_path, ("stdlib", "platstdlib"))]
        if site.ENABLE_USER_SITE:
            libraries.append(site.getusersitepackages())
        for prefix in (sys.prefix, sys.base_prefix):
            libraries += [f"{prefix}/{part}" for part in ("bin", "lib", "pyvenv.cfg")]
        roots = {Path(root).resolve() for root in [*_SYSTEM, *libraries, *map(str, shared)]}
        roots = {root for root in roots if root.exists()}
        # Other installations of Python may hold a copy too.
        private = {course.resolve(), Path.home().resolve()} | {
            copy.resolve()
            for root in roots
            for package in private_packages
            for pattern in (package, f"python*/*-packages/{package}")
            for copy in root.glob(pattern)
        }
        around = {path for root in roots for path in _all_but(root, private)}
        self._rules = [
            (os.fspath(path), access)
            for path, access in around
            if not any((parent, _READ) in around for parent in path.parents)
        ]
        self._filter = _system_call_filter()

    def apply(self, scratch: Path) -> None:
        """Confine this process and its children for good."""
        with Ruleset(scoped=Scope.SIGNAL | Scope.ABSTRACT_UNIX_SOCKET) as rules:
            for path, access in self._rules:
                with suppress(FileNotFoundError, PermissionError):
                    rules.allow_path(path, access)
            rules.allow_path(os.devnull, AccessFS.READ_FILE | AccessFS.WRITE_FILE)
            # Numerical libraries look here for their thread pools.
            rules.allow_path("/proc/self/maps", AccessFS.READ_FILE)
            rules.allow_path(scratch, _SCRATCH)
            rules.restrict()
        self._filter.load()


def _all_but(path: Path, private: set[Path]) -> Iterator[tuple[Path, AccessFS]]:
    """Landlock only grants, so a folder with something private in it is granted piece by piece."""
    if path in private or path.is_symlink():
        return
    if not path.is_dir():
        yield path, _READ_FILE
    elif not any(path in secret.parents for secret in private):
        yield path, _READ
    else:
        # Importing lists the folder. That shows names only.
        yield path, AccessFS.READ_DIR
        for child in path.iterdir():
            yield from _all_but(child, private)


def _system_call_filter() -> Filter:
    def masked(index: int, mask: int, value: int) -> list[ArgCmp]:
        return [ArgCmp(index, CmpOp.MASKED_EQ, value, mask)]

    rules = Filter(default=Action.ERRNO | errno.EPERM)
    allowed: list[tuple[str, list[ArgCmp] | dict[int, int] | None]] = [
        ("clone", masked(0, _NEW_NAMESPACE_OR_PARENT, 0)),
        ("prlimit64", {0: 0, 2: 0}),
        ("socketpair", [*masked(0, 0xFF, socket.AF_UNIX), *masked(1, 0xF, socket.SOCK_STREAM)]),
        *(("fcntl", {1: command}) for command in _FCNTL_ALLOWED),
        *(("ioctl", {1: command}) for command in _IOCTL_ALLOWED),
    ]
    # Before Linux 6.2, Landlock lets a file be truncated by opening it for reading.
    for name, flags in (("open", 1), ("openat", 2)):
        allowed.append((name, masked(flags, os.O_TRUNC, 0)))
        allowed += [(name, masked(flags, os.O_ACCMODE, way)) for way in (os.O_WRONLY, os.O_RDWR)]
    if landlockpy.abi_version() >= _LANDLOCK_SCOPES_SIGNALS:
        allowed += [("kill", None), ("tgkill", None)]
    for name, conditions in [*allowed, *((name, None) for name in _SYSCALLS)]:
        # Arm lacks the oldest calls.
        with suppress(ValueError):
            rules.allow(name, args=conditions)
    # Told that these do not exist, the C library uses calls whose flags seccomp can read.
    for name in ("clone3", "openat2", "copy_file_range"):
        rules.errno(name, errno.ENOSYS)
    # Compiled here, once, and not in each student's process.
    assert rules.program
    return rules
