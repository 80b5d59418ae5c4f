"""What to say of the mistakes that many exercises share."""

IN_FLOAT32 = (
    "Your result has lost digits, as it does in float32. That type keeps about seven, too few far "
    "from the origin, and the square of a tiny value is 0 in it. Use `float`, which is float64."
)
ZERO_AS_UNSET = (
    "A smallest value of exactly 0 loses to a larger one, as it does with `if not best`. That is "
    "true for 0 as well as for None: test `best is None`, or start from `np.inf`."
)

# Patterns for a mistake's `code`.
BIG_NUMBER = r"\de\+?\d|\d{3}|\d_\d|10 *\*\*|maxsize"
SMALL_NUMBER = r"\de-\d|0\.00|close\(|eps|10 *\*\* *\(?-"
ABSOLUTE = r"abs|\b1\b(?=\)|, *axis)|sqrt|\*\* *0?\.5|cityblock"
INT16 = r"int16|short|\bi2\b"
ADDED_COLUMN = r"\[['\"][^]]*\] *=[^=]|\.insert\("
# The pattern that goes with each sentence above.
PATTERNS = {
    IN_FLOAT32: r"float32|float16|single|['\"]f4?['\"]",
    ZERO_AS_UNSET: r"\bnot\b|\bor\b|if \w+( and|:)",
}
# Code that does not look for a largest or a smallest value at all.
NO_SHIFT = r"(?s)\A(?!.*(\b(max|min)\(|\bif [^\n]*[<>]))"
