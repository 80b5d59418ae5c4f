"""What an earlier release stored opens whole. Add a sample for each new format; never edit one."""

import zipfile
from pathlib import Path

import pytest

from tests.support import CourseFolder

A = "02_assignment"


@pytest.mark.parametrize(
    "sample", sorted(Path(__file__).parent.glob("samples/*.zip")), ids=lambda p: p.stem
)
def test_a_generated_class_opens_as_it_is_and_after_a_regrade(tmp_path, sample):
    course = CourseFolder(tmp_path, A)
    zipfile.ZipFile(sample).extractall(tmp_path)
    for option in ("--feedback-only", "--force"):
        course.run("grade", option)
        marked, held = course.report(A).values()
        assert (marked["status"], marked["02-q1"], marked["note"]) == ("graded", "1.5", "")
        assert 0 < float(marked["assign_clusters"]) > float(marked["squared_distances"])
        assert marked["late"]
        assert held["status"] == "held"
        for text in ("A generated answer.", "A generated comment.", "square root"):
            assert text in course.feedback("one_1", A)
