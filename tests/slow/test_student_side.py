"""docs/student-guide.md, followed on Linux, macOS or Windows, with no browser.

The course is installed by the test, so running it takes only pytest and websocket-client.
KMEANS_SKIP_INSTALL=1 saves minutes: it uses this environment, and leaves out the zip.
"""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.error import URLError
from urllib.request import ProxyHandler, Request, build_opener

import pytest
import websocket

pytestmark = pytest.mark.slow

REPOSITORY = Path(__file__).resolve().parents[2]
PROGRAMS = ".venv\\Scripts\\" if sys.platform == "win32" else ".venv/bin/"
SKIP_INSTALL = bool(os.environ.get("KMEANS_SKIP_INSTALL"))
TIMEOUT = 180  # seconds
ASSIGNMENT = "release/02_assignment/02_assignment.ipynb"
ANSWER = "def squared_distances(X, centers):\n    {}\ncheck(squared_distances)"
RIGHT = ANSWER.format("return ((X[:, None] - centers) ** 2).sum(axis=2)")
WRONG = ANSWER.format("return np.linalg.norm(X[:, None] - centers, axis=2)")
ENDLESS = ANSWER.format("while True: pass")


def run(folder: Path, *command: str | Path) -> None:
    done = subprocess.run(command, cwd=folder, capture_output=True, timeout=1200)
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")


def from_guide(folder: Path, command: str) -> list[str]:
    guide = (REPOSITORY / "docs/student-guide.md").read_text(encoding="utf-8")
    assert f".venv/bin/{command}" in guide
    program, *words = command.split()
    # Windows would look for a relative path in this process's folder.
    return [str(folder / PROGRAMS / program), *words]


def install(folder: Path) -> None:
    run(folder, sys.executable, "-m", "venv", ".venv")
    run(folder, *from_guide(folder, "python -m pip install --prefer-binary ."))


@dataclass
class Kernel:
    socket: websocket.WebSocket

    def run(self, code: str) -> str:
        """What a cell prints, on one line. It may neither raise nor warn."""
        header = {"msg_id": secrets.token_hex(), "msg_type": "execute_request", "version": "5.3"}
        request = {"header": header, "parent_header": {}, "metadata": {}, "channel": "shell"}
        self.socket.send(json.dumps(request | {"content": {"code": code, "silent": False}}))
        printed = ""
        while True:
            frame = self.socket.recv()
            # A widget's picture comes as a binary frame.
            message = json.loads(frame) if isinstance(frame, str) else {"parent_header": {}}
            if message["parent_header"].get("msg_id") != header["msg_id"]:
                continue
            kind, content = message["header"]["msg_type"], message["content"]
            assert kind != "error", "\n".join(content["traceback"])
            if kind == "stream":
                assert content["name"] == "stdout", content["text"]
                printed += content["text"]
            if kind == "status" and content["execution_state"] == "idle":
                return " ".join(printed.split())


@dataclass
class Lab:
    url: str
    token: str

    def request(self, method: str, path: str, body: Any = None) -> bytes:
        data = None if body is None else json.dumps(body).encode()
        headers = {"Authorization": f"token {self.token}"}
        request = Request(self.url + path, data, headers, method=method)
        with build_opener(ProxyHandler({})).open(request, timeout=TIMEOUT) as response:
            return response.read()

    def answers(self) -> bool:
        try:
            return bool(self.request("GET", "api"))
        except URLError:
            return False

    def notebook(self, path: str) -> dict[str, Any]:
        return json.loads(self.request("GET", f"api/contents/{path}"))["content"]

    @contextmanager
    def run_notebook(self, path: str) -> Iterator[tuple[Kernel, str]]:
        """The notebook's kernel after every cell has run, and all that they printed."""
        notebook = self.notebook(path)
        spec = {"name": notebook["metadata"]["kernelspec"]["name"]}
        wanted = {"path": path, "type": "notebook", "kernel": spec}
        session = json.loads(self.request("POST", "api/sessions", wanted))
        address = f"ws{self.url.removeprefix('http')}api/kernels/{session['kernel']['id']}/channels"
        socket = websocket.create_connection(
            f"{address}?token={self.token}", TIMEOUT, http_no_proxy=["127.0.0.1"]
        )
        with closing(socket):
            kernel = Kernel(socket)
            cells = [cell["source"] for cell in notebook["cells"] if cell["cell_type"] == "code"]
            yield kernel, "\n".join(map(kernel.run, cells))
        self.request("DELETE", f"api/sessions/{session['id']}")


@contextmanager
def started(folder: Path, command: list[str], home: Path) -> Iterator[Lab]:
    home.mkdir()
    token = secrets.token_hex()
    environment = os.environ | {
        "IPYTHONDIR": str(home / "ipython"),
        "JUPYTER_CONFIG_DIR": str(home / "config"),
        "JUPYTER_DATA_DIR": str(home / "data"),
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTER_TOKEN": token,
    }
    environment.pop("PYTHONPATH", None)
    options = ["--no-browser", "--allow-root", "--ip=127.0.0.1", "--port=0"]
    options.append("--LabApp.extension_manager=readonly")  # the default one asks PyPI for its list
    log = home / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(
            command + options,
            cwd=folder,
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        deadline = time.monotonic() + TIMEOUT
        # The server writes this page once it has written the file that holds its address.
        while not any(home.glob("runtime/jpserver-*-open.html")):
            assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.1)
        (details,) = home.glob("runtime/jpserver-*.json")
        lab = Lab(json.loads(details.read_bytes())["url"], token)
        # It writes both before it listens.
        while not lab.answers():
            assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
            time.sleep(0.1)
        yield lab
        lab.request("POST", "api/shutdown")
        server.wait(TIMEOUT)
    finally:
        server.terminate()
        print(log.read_text(encoding="utf-8", errors="replace"))


def work_on_an_assignment(lab: Lab, folder: Path) -> None:
    assert b"<title>JupyterLab</title>" in lab.request("GET", "lab")
    with lab.run_notebook("course/00_welcome.ipynb") as (kernel, _):
        assert (folder / ".venv").samefile(kernel.run("import sys; print(sys.prefix)"))
    with lab.run_notebook(ASSIGNMENT) as (kernel, printed):
        assert "squared_distances: not attempted." in printed
        diagnosis = kernel.run(WRONG)
        assert "squared_distances: not right yet." in diagnosis
        assert "square root" in diagnosis
        assert "Hint 1 of" in kernel.run("hint(squared_distances)")
        assert "stopped after 5 seconds" in kernel.run(ENDLESS)
        assert kernel.run(RIGHT) == "squared_distances: right."
        assert "1 of 2 functions right" in kernel.run("progress()")


@pytest.fixture(scope="module")
def clone(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Path]:
    """The working tree, committed or not, with the course installed."""
    folder = tmp_path_factory.mktemp("clone") / "mes études"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=REPOSITORY, encoding="utf-8").split("\0"):
        if (REPOSITORY / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(REPOSITORY / name, folder / name)
    if SKIP_INSTALL:
        (folder / ".venv").symlink_to(sys.prefix)
    else:
        install(folder)
    yield folder
    shutil.rmtree(folder, ignore_errors=True)


def test_from_the_full_repository(clone: Path, tmp_path: Path) -> None:
    command = from_guide(clone, "kmeans-course lab")
    with started(clone, command, tmp_path / "first") as lab:
        work_on_an_assignment(lab, clone)
        notebook = lab.notebook(ASSIGNMENT)
        notebook["cells"][0]["source"] = "Déjà écrit: ‖x − μ‖²"
        lab.request("PUT", f"api/contents/{ASSIGNMENT}", {"type": "notebook", "content": notebook})
    with started(clone, command, tmp_path / "second") as lab:
        assert lab.notebook(ASSIGNMENT)["cells"][0]["source"] == "Déjà écrit: ‖x − μ‖²"
    assert "Déjà écrit" not in (clone / ASSIGNMENT).read_text(encoding="utf-8")


@pytest.mark.skipif(SKIP_INSTALL, reason="KMEANS_SKIP_INSTALL is set")
def test_from_the_instructors_zip(clone: Path, tmp_path: Path) -> None:
    program, course = clone / PROGRAMS / "kmeans-course", tmp_path / "course"
    run(tmp_path, program, "init", course)
    names = sorted(os.listdir(course / "source"))
    run(course, program, "bundle", "--output", tmp_path / "week.zip", "--solutions", *names)
    shutil.unpack_archive(tmp_path / "week.zip", folder := tmp_path / "mes études")
    # The first start installs, which takes longer than a server is given.
    run(folder, sys.executable, "start.py", "--version")

    with started(folder, [sys.executable, "start.py"], tmp_path / "home") as lab:
        work_on_an_assignment(lab, folder)
        # The expected values were stored on another machine, which may round differently.
        for name in names:
            with lab.run_notebook(f"solutions/{name}/{name}.ipynb") as (_, printed):
                assert re.search(rf"{name}: (\d+) of \1 functions right", printed), printed
    shutil.rmtree(folder, ignore_errors=True)
