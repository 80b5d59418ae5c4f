"""How much of a cell is run. Each time a cell dies, it moves one step down."""

from enum import IntEnum


class Extent(IntEnum):
    WHOLE = 0
    # Also assignments that call none of the student's functions, such as `rng = default_rng()`.
    SETTINGS_AND_DEFINITIONS = 1
    DEFINITIONS = 2
    NOTHING = 3
