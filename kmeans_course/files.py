"""Opening a file that a student has named."""

from pathlib import Path
from typing import BinaryIO

from kmeans_course.errors import InputError


def open_own_file(path: str | Path, max_megabytes: int) -> BinaryIO:
    """Open `path` for reading, or say in one sentence why that cannot be done."""
    file = Path(path).expanduser()
    try:
        if not file.is_file():
            raise InputError(
                f"There is no file at {file.absolute()}: check the name, "
                "or put the file in the same folder as this notebook."
            )
        if file.stat().st_size > max_megabytes * 1_000_000:
            raise InputError(
                f"{file.name} is larger than the limit of {max_megabytes} MB: use a smaller file."
            )
        return file.open("rb")
    except OSError as error:
        raise InputError(f"{file.name} cannot be opened: {error.strerror}.") from None
