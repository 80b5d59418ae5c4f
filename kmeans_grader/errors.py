"""The two ways in which grading can decline to go on."""


class CourseError(Exception):
    """Stops a command. The message is a sentence for the instructor, shown without a traceback."""


class Held(Exception):
    """One submission cannot be given a mark. The message is the cause."""
