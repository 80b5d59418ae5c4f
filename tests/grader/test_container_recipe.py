"""What .dockerignore lets into the image."""

import tomllib

from tests.support import REPOSITORY


def test_the_image_gets_what_the_wheel_needs_and_nothing_else() -> None:
    settings = tomllib.loads((REPOSITORY / "pyproject.toml").read_text(encoding="utf-8"))
    wheel, project = settings["tool"]["hatch"]["build"]["targets"]["wheel"], settings["project"]
    needed = {*wheel["packages"], *wheel["force-include"], *project["license-files"]}
    needed |= {"pyproject.toml", project["readme"]}
    lines = (REPOSITORY / ".dockerignore").read_text(encoding="utf-8").splitlines()
    first, *others = (line for line in lines if line and not line.startswith("#"))
    assert first == "*"
    assert {line[1:] for line in others if line.startswith("!")} == needed
