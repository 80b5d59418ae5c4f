"""The error that a student sees when a file of their own cannot be used."""


class InputError(ValueError):
    """A problem with the student's input, whose message names the cause and the fix."""

    def _render_traceback_(self) -> list[str]:
        # IPython shows this in place of a traceback through code the student did not write.
        return [f"{type(self).__name__}: {self}"]
