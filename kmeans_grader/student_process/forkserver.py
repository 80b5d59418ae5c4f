"""the forkserver: imports the libraries once, then forks a confined process per request.

It never sees a notebook. A request is two sockets: the channel to the new process, and a lease.
When the lease closes, even because the grader was killed, the process and all its children end.
"""

import gc
import importlib
import json
import os
import resource
import select
import shutil
import signal
import socket
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import psutil

from kmeans_grader.rpc.proxy import Channel
from kmeans_grader.student_process.runner import Runner
from kmeans_grader.student_process.shell import Shell

MB = 2**20


class ForkServer:
    def __init__(self, plan: dict[str, Any]) -> None:
        self.plan, self.limits = plan, plan["limits"]
        self.requests = socket.socket(fileno=plan["socket"])
        self.leases: dict[socket.socket, tuple[int, Path]] = {}
        self.shell = Shell(self.limits)
        sys.path.insert(0, plan["course"])
        shared = [importlib.import_module(name) for name in plan["student_packages"]]
        del sys.path[0]
        self.shell.warm_up(plan["warm_up"])
        self.confinement = None
        if plan["confined"]:
            from kmeans_grader.student_process.confinement import Confinement

            folders = [Path(folder) for package in shared for folder in package.__path__]
            private = [*plan["private_packages"], "kmeans_grader"]
            self.confinement = Confinement(Path(plan["course"]), folders, private)
        # An honest `except ImportError` should work; the real barrier is the confinement.
        unimportable: dict[str, Any] = dict.fromkeys(plan["private_packages"])
        sys.modules.update(unimportable)
        del os.environ["PYTHONUSERBASE"], os.environ["XDG_CACHE_HOME"]
        self.size = psutil.Process().memory_info()
        # The collector would otherwise touch, and so copy, every page in every child.
        gc.collect()
        gc.freeze()
        gc.set_threshold(50_000)

    def serve(self) -> None:
        try:
            while True:
                for ready in select.select([self.requests, *self.leases], [], [])[0]:
                    if ready is not self.requests:
                        self._end(ready)
                    elif sockets := socket.recv_fds(ready, 1, 2)[1]:
                        self._begin(*(socket.socket(fileno=number) for number in sockets))
                    else:
                        return
        finally:
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            for lease in list(self.leases):
                self._end(lease)
            shutil.rmtree(self.plan["folder"], ignore_errors=True)

    def _begin(self, channel: socket.socket, lease: socket.socket) -> None:
        scratch = Path(tempfile.mkdtemp(dir=self.plan["folder"]))
        if (pid := os.fork()) == 0:
            for inherited in [self.requests, lease, *self.leases]:
                inherited.close()
            self._become_student(channel, scratch)
        channel.close()
        self.leases[lease] = pid, scratch
        with suppress(OSError):
            lease.sendall(json.dumps([pid, str(scratch), self.size.rss]).encode() + b"\n")

    def _end(self, lease: socket.socket) -> None:
        pid, scratch = self.leases[lease]
        # The group does not exist yet if the child has only just been forked.
        for kill in (os.killpg, os.kill):
            with suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)
        del self.leases[lease]
        lease.close()
        os.waitpid(pid, 0)
        with suppress(RecursionError):
            shutil.rmtree(scratch, ignore_errors=True)

    def _become_student(self, channel: socket.socket, scratch: Path) -> NoReturn:
        try:
            os.setsid()
            signal.signal(signal.SIGTERM, signal.SIG_DFL)
            os.chdir(scratch)
            os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = str(scratch)
            sys.path.append(str(scratch))
            self._set_limits()
            if self.confinement:
                self.confinement.apply(scratch)
            os.dup2(sys.stdout.fileno(), sys.stderr.fileno())
            Runner(self.shell, Channel(channel)).serve()
        except Exception as error:
            print(f"A student's process could not be set up: {error!r}", file=sys.stderr)
        finally:
            os._exit(0)

    def _set_limits(self) -> None:
        limits = {
            resource.RLIMIT_CORE: 0,
            resource.RLIMIT_CPU: int(self.limits["total_seconds"]) + 1,
            resource.RLIMIT_FSIZE: self.limits["file_mb"] * MB,
            resource.RLIMIT_NOFILE: 256,
        }
        if sys.platform == "linux":
            limits[resource.RLIMIT_AS] = self.size.vms + self.limits["memory_mb"] * MB
        for kind, most in limits.items():
            ceiling = resource.getrlimit(kind)[1]
            most = most if ceiling == resource.RLIM_INFINITY else min(most, ceiling)
            resource.setrlimit(kind, (most, most))


def main() -> None:
    try:
        forkserver = ForkServer(json.loads(sys.argv[1]))
    except Exception as error:
        sys.exit(f"The packages for students' code failed to load: {error}")
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    try:
        forkserver.serve()
    finally:
        # Nothing is left to save, and unloading the libraries takes a noticeable time.
        os._exit(0)


if __name__ == "__main__":
    main()
