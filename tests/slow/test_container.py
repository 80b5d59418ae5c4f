"""The commands of docs/container.md, as they stand there. Run by `make test-container`."""

import json
import os
import re
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

import pytest

from tests.lms.samples import ENGLISH, english, moodle, zipped
from tests.support import REPOSITORY, CourseFolder

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not os.environ.get("KMEANS_TEST_CONTAINER"), reason="needs Docker: `make test-container`"
    ),
]

NAME = "02_assignment"
PAGE = (REPOSITORY / "docs/container.md").read_text(encoding="utf-8")
BUILD, FUNCTIONS, FIRST_STEPS, MARK, BUILD_WITH_EXTRAS = re.findall(r"(?s)```sh\n(.*?)```", PAGE)
# Another image than the one that a contributor may be grading with.
OWN_IMAGE = (r"kmeans-course(?= (?:\.|--build-arg|kmeans-course|jupyter|python))", "kmeans-test")
READING = """import sympy
print(sympy.sqrt(8))
try:
    open({master!r})
except PermissionError:
    print('refused')"""


def bash(script: str) -> list[str]:
    return ["bash", "-ec", re.sub(*OWN_IMAGE, FUNCTIONS + script)]


def run(script: str, folder: Path, **variables: str) -> str:
    done = subprocess.run(
        bash(script),
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
        timeout=1200,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    run(BUILD, REPOSITORY)
    above = tmp_path_factory.mktemp("container") / "Cours d'été, 2030:31"
    above.mkdir()
    run(FIRST_STEPS, above)
    return above / "My course"


def test_the_files_written_are_the_instructors(folder: Path) -> None:
    assert len(list(folder.glob("demo/feedback/*/*/*.html"))) == 24
    owners = {path.stat().st_uid for path in folder.rglob("*")}
    assert owners == {folder.parent.stat().st_uid}


def test_the_list_of_fonts_is_not_made_again(folder: Path) -> None:
    code = "import logging; logging.basicConfig(level=10); import matplotlib.font_manager"
    log = run(f"in-course kmeans-course python -c '{code}' 2>&1", folder)
    assert "Using fontManager instance from" in log


def test_a_week_with_an_extra_package(folder: Path) -> None:
    run(BUILD_WITH_EXTRAS, REPOSITORY)
    course = CourseFolder(folder)
    reading = READING.format(master=str(folder / "source" / NAME / f"{NAME}.ipynb"))
    solved = course.notebook("release", NAME).solved(course.notebook("source", NAME))
    zipped(folder / "the class.zip", {moodle("Zoë", 1, f"{NAME}.ipynb"): solved.append(reading)})
    row = english(1, "Zoë", "zoe@example.org", time="Wednesday, 4 March 2026, 12:00 PM")
    (folder / "sheet.csv").write_text(ENGLISH + row, encoding="utf-8")
    week = f"""
        kmeans-course bundle {NAME}
        kmeans-course collect {NAME} "the class.zip" sheet.csv
        kmeans-course grade
        kmeans-course export {NAME}
    """
    run(week, folder, TZ="Asia/Tokyo")

    stamp = (folder / "submitted/Zoë" / NAME / "timestamp.txt").read_text()
    assert stamp.startswith("2026-03-04 03:00:00")
    assert float(course.report(NAME)["Zoë"]["assign_clusters"]) > 0
    (cell,) = (cell for cell in course.graded("Zoë", NAME).cells if cell.source == reading)
    assert "".join(output.text for output in cell.outputs) == "2*sqrt(2)\nrefused\n"
    assert (folder / "exports" / f"{NAME}-feedback.zip").exists()


def test_formgrader(folder: Path, tmp_path: Path) -> None:
    log = tmp_path / "server.log"
    with log.open("wb") as output:
        server = subprocess.Popen(bash(MARK), cwd=folder, stdout=output, stderr=output)
    deadline = time.monotonic() + 120
    address = r"http://127\.0\.0\.1:8888/lab\?token=(\w+)\s"
    while not (found := re.search(address, log.read_text(encoding="utf-8"))):
        assert server.poll() is None and time.monotonic() < deadline, log.read_text("utf-8")
        time.sleep(0.2)

    def request(path: str, data: bytes | None = None) -> bytes:
        headers = {"Authorization": f"token {found[1]}"}
        wanted = Request(f"http://127.0.0.1:8888/{path}", data, headers)
        with build_opener(ProxyHandler({})).open(wanted, timeout=120) as response:
            return response.read()

    try:
        assert NAME in {one["name"] for one in json.loads(request("formgrader/api/assignments"))}
        generated = json.loads(request(f"formgrader/api/assignment/{NAME}/assign", b""))
        assert generated["success"], generated
    finally:
        # The server may go before it has answered.
        with suppress(ConnectionError):
            request("api/shutdown", b"")
    assert server.wait(120) == 0
