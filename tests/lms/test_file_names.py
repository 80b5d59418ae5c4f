import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kmeans_grader.lms import file_names, names
from kmeans_grader.lms.file_names import CanvasName, MoodleName

seeded = settings(derandomize=True, max_examples=100, deadline=None, database=None)
ids = st.integers(1, 10**17)
letters = st.characters(categories=["Ll", "Lo", "Mn", "Mc", "Nd"])
files = st.one_of(
    st.sampled_from(["01_centroid_means-1.ipynb", "1_2_3.ipynb", "LATE_4_5_x.ipynb", "text.html"]),
    st.text(st.characters(exclude_characters="/"), min_size=1),
)


@seeded
@given(st.text(letters, min_size=1).filter("anon".__ne__), st.booleans(), ids, ids, files)
def test_canvas_names_are_read_back(name, late, user, attachment, file):
    text = f"{name}{'_LATE' * late}_{user}_{attachment}_{file}"
    assert file_names.from_canvas(text) == CanvasName(str(user), name, late, attachment, file)


@seeded
@given(st.from_regex(r"[0-9A-Za-z]{5}", fullmatch=True), st.booleans(), ids, files)
def test_anonymous_canvas_names_are_read_back(code, late, attachment, file):
    text = f"{'LATE_' * late}anon_{code}_{attachment}_{file}"
    assert file_names.from_canvas(text) == CanvasName(f"anon_{code}", "", late, attachment, file)


@seeded
@given(st.text(st.characters(exclude_characters="_/")), ids, st.just("") | files, st.booleans())
def test_moodle_names_are_read_back(name, number, file, is_before_4_1):
    text = f"{name}_{number}_assignsubmission_file" + (f"_{file}" if file or is_before_4_1 else "")
    assert file_names.from_moodle(text) == MoodleName(str(number), name, True, file)


@seeded
@given(st.text(), ids)
def test_moodle_finds_the_participant_in_a_feedback_name(name, number):
    text = file_names.for_moodle(name, str(number), "01_a_feedback.html")
    assert text.split("_", 4)[1:] == [str(number), "assignsubmission", "file", "01_a_feedback.html"]
    assert text[0] not in ".~" and "/" not in text


def test_canvas_does_not_take_feedback_for_a_link():
    assert (
        file_names.for_canvas("ab_12_34_11_linkage.ipynb") == "ab_12_34_11_linkage_feedback.ipynb"
    )


@seeded
@given(st.text(st.characters(), max_size=300))
def test_any_text_makes_one_visible_file_name(text):
    name = names.portable(text)
    assert re.fullmatch(r'[^.<>:"/\\|?*\0][^<>:"/\\|?*\0]*', name)
    assert len(name.encode()) < 200


@pytest.mark.parametrize(
    ("one", "other", "same"),
    [
        ("Pat O'Test", "Pat OTest", True),
        ("Zoe\u0308 Test", "ZOË TEST", True),
        ("Group A-Ann Test", "Ann Test", True),
        ("Ann B. Test", "Ann Test", True),
        ("Zo\udceb Test", "Zoë Test", True),
        ("Ann Test", "Bob Test", False),
        ("Joann Test", "Ann Test", False),
        ("Group 3", "Ann Test", False),
        ("किरण", "करण", False),
    ],
)
def test_two_spellings(one, other, same):
    assert names.agree(one, other) == names.agree(other, one) == same
