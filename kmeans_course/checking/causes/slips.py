"""The kinds of slip in code, each with the changes that would mend it."""

from kmeans_course.checking.causes import moves, names, rewrites
from kmeans_course.checking.causes.edits import (
    Editor,
    among,
    applied_to,
    rewriting,
    with_keyword,
    without,
)
from kmeans_course.checking.causes.trial import sentence

_REDUCERS = "sum|mean|min|max|argmin|argmax|std|var|norm|unique|median|average|any|all|take|ptp"
_REDUCERS += "|delete|cumsum|sort|flip|idxmin|idxmax"
_CREATORS = "zeros_like|empty_like|ones_like|full_like|array|asarray|full|to_numpy|zeros|empty"
_COMPARISON = r"""[\w.]+(?:\[["'\w]+\])? (?:[<>]=?|[=!]=) [\w.'"-]+"""
_NUMBER = r"(?<![\w.'\"])(?<!e-)"
EXTRA_STEP = sentence("One step of your code is wrong, or is not asked for.")
NOT_KEPT = sentence("A call's result is not kept. It returns a new value, and leaves the old one.")
NOT_CALLED = sentence("A method is named but not called: add `()`.")
READS_CHANGED = sentence(
    "Your loop changes an array or a list, and its later turns read the changed values. Read from "
    "a copy that is made before the loop."
)
# The kinds of change that often mend an answer by accident, so that they need more evidence.
GUESSES: set[str] = set()
# The kinds of slip that would spoil an ordinary example too.
SWEEPING: set[str] = set()


def guess(text: str) -> str:
    GUESSES.add(text)
    return sentence(text)


def sweeping(text: str) -> str:
    SWEEPING.add(text)
    return text


OFF_BY_ONE = sentence("A count, a position or the end of a range is off by one.")
NO_ROOT = sentence("A square root is missing, or a square is one too many.")
WRONG_TEST = guess("A comparison or a condition is not the right one.")
WRONG_SIGN = guess("A sign is wrong: in a subtraction, or in a later step that uses it.")
WRONG_OPERATOR = sweeping(guess("A sign or an operator is not the right one."))
UPSIDE_DOWN = guess("The two sides of a division, a power or a matrix product are swapped.")
WRONG_BRACKETS = sweeping(guess("The operations are done in the wrong order: check the brackets."))
SHARED = sentence(
    "Two names stand for the same array or list, so a change to one changes the other."
)
NOT_RESET = guess("A line runs once, before the loop, but is needed anew in each turn.")
# With these slips, the code looks as if it did the right thing.
UNSEEN: list[tuple[str, Editor]] = [(SHARED, names.unshared), (NOT_RESET, moves.reset_in_loop)]
# Each of these changes can make up for a slip of another of these kinds.
CANCELLING = WRONG_SIGN, WRONG_OPERATOR, UPSIDE_DOWN, WRONG_BRACKETS
# The likelier and the more telling come first: the first change that mends an answer is reported.
COMMON_SLIPS: dict[str, list[Editor]] = {
    sentence(
        "Your code uses another function's result as a NumPy array, but that function returns "
        "something else, such as a list. That is allowed: convert the result where you use it."
    ): [rewrites.results_as_arrays],
    sentence("Your code rounds something or cuts off its decimals, and should not."): [
        without("round|around|rint|floor"),
        rewriting((r"//", "/")),
    ],
    sentence("A `for` loop cannot go through a number. Give it `range` of that number."): [
        rewriting((r"(?<= in )(k|Q|n|d|n_\w+|max_iter|len\(\w+\))(?=[:\])])", r"range(\1)"))
    ],
    sentence("NumPy's `ceil`, `floor` and `round` give floats. A count needs `int` too."): [
        rewriting((r"(?m)(?<== )np\.(ceil|floor|round)\(.*\)$", r"int(\g<0>)"))
    ],
    sentence("Round brackets call a function, and this is none."): [
        rewriting(
            (r"(\.i?loc)\(([^()]*)\)", r"\1[\2]"),
            (r"(\.(?:inf|nan|pi|shape|T|ndim))\(\)", r"\1"),
        )
    ],
    sentence("`table['a', 'b']` looks for one column. Several need a list: `[['a', 'b']]`."): [
        rewriting((r"(?<=\w)\[([\"']\w+[\"'](?:, *[\"']\w+[\"'])+)\]", r"[[\1]]"))
    ],
    sentence("`np.where` with one argument gives a tuple. The positions are its entry 0."): [
        applied_to("where|nonzero", "{}[0]")
    ],
    sentence("`reshape` keeps the order of the entries. To swap rows and columns, use `.T`."): [
        rewriting((r"\.reshape\(\w+, *\w+\)", ".T"))
    ],
    sentence("`*` multiplies entry by entry; `@` and `np.dot` make a matrix product."): [
        rewriting(
            (r"\* ((?:np\.linalg\.)?inv\w*(?:\([\w\[\]]+\))?) \*", r"@ \1 @"),
            (r"\bnp\.(dot|matmul)\(", "np.multiply("),
        )
    ],
    sentence("`slogdet` gives a pair: the sign, and then the logarithm."): [
        applied_to("slogdet", "{}[1]")
    ],
    sentence("`^` is no power in Python. Write `**`."): [rewriting((r"\^", "**"))],
    sentence("`/` always gives a float. A count or a position needs `//`."): [
        rewrites.whole_division
    ],
    sentence("A list does not do arithmetic entry by entry. Convert it first, with `np.array`."): [
        rewrites.list_as_array
    ],
    sentence("`np.array` does not look inside a set or a dictionary's values. Give it a list."): [
        rewrites.listed_first
    ],
    sentence("To test whether an array or a list has any entries, use `len`."): [
        rewriting((r"(?<=if )(not )?([a-z]\w*)(?=:| else)", r"\1len(\2)"))
    ],
    sentence("`and` does not make a pair. To return two things, put a comma between them."): [
        rewriting((r"(?m)(?<=return )(\w+) and (?=\w+$)", r"\1, "))
    ],
    sentence("In `a and b > 0`, only `b` is compared. Each side needs its own comparison."): [
        rewriting((r"(?<=if )([\w.]+)( (?:and|or) [\w.]+( [<>=]=? [\w.]+))", r"\1\3\2"))
    ],
    sentence("In quotes, `True` and `False` are only text."): [
        rewriting((r"[\"'](True|False)[\"']", r"\1"))
    ],
    sentence("`+=` adds a list's entries one by one. To add it as one row, use `append`."): [
        rewriting((r"(?m)(?<=\w) \+= (\w+)$", r".append(\1)"))
    ],
    sentence("Deleting an entry moves the later ones up. Go through the positions backwards."): [
        rewrites.backwards
    ],
    sentence("A short float type keeps too few digits. Use ordinary floats."): [
        rewriting((r"\bfloat(16|32)\b", "float64"))
    ],
    sentence("The number of pairs among m things is m (m - 1) / 2. One count is not halved."): [
        rewriting((r"(?m)([\w()]+) \* \(\1 - 1\)(?=\)? *$| for )", r"\g<0> / 2"))
    ],
    sentence("`[row] * n` holds the same list n times, so a change to one is a change to all."): [
        rewriting(
            (
                r"\[(\[[^\n]*\](?: \* [\w()]+)?|np\.\w+\(.*\))\] \* ([\w().\[\]]+)",
                r"[\1 for _ in range(\2)]",
            )
        ),
    ],
    sentence(
        "`and` and `or` take one True or False. To combine arrays element by element, use `&` "
        "and `|`."
    ): [rewrites.elementwise],
    sentence("`&` and `|` come before a comparison, so each comparison needs its own brackets."): [
        rewriting((rf"({_COMPARISON}) ([&|]) ({_COMPARISON})", r"(\1) \2 (\3)"))
    ],
    NOT_CALLED: [
        rewriting((r"(?m)(?<=return )\w+\.values$", r"list(\g<0>())")),
        rewriting((rf"\.(size|copy|count|nunique|tolist|to_numpy|{_REDUCERS})(?![\w(])", r".\1()")),
    ],
    sentence("The triangle of pairs takes in the diagonal, so each point is paired with itself."): [
        rewriting((r"(triu(?:_indices)?\((?:[^()]|\([^()]*\))*)\)", r"\1, 1)")),
        rewriting((r"(tril(?:_indices)?\((?:[^()]|\([^()]*\))*)\)", r"\1, -1)")),
    ],
    sentence("`a[:][j]` is row j, since `a[:]` is all of `a`. Column j is `a[:, j]`."): [
        rewriting((r"\[:\]\[(?=\w+\])", "[:, "))
    ],
    sentence("An index of zeros and ones picks rows 0 and 1. A mask holds True and False."): [
        rewriting(
            (r"(\b(\w+) = .*(?:dtype=|astype\())int\b(?=(?s:.*)\[(?:.*, *)?\2\b)", r"\1bool"),
            (r"(\[[^\[\n]*astype\()int\b", r"\1bool"),
        )
    ],
    sentence("A set keeps its values in no particular order. Sort them."): [
        rewriting((r"(?<!sorted\()\bset\(\w+\)", r"sorted(\g<0>)"))
    ],
    sentence("`pop()` also takes the value out of its list. `[-1]` only reads it."): [
        rewriting((r"\.pop\((-1)?\)", "[-1]"))
    ],
    sentence("`dict.fromkeys` gives every key the same list, so a change to one is one to all."): [
        rewriting((r"dict\.fromkeys\((.+), *\[\]\)", r"{key: [] for key in \1}"))
    ],
    sentence("`a[-n:]` is all of `a` when n is 0, and not an empty slice."): [
        rewriting((r"\b(\w+)\[-([a-z]\w*):\]", r"\1[len(\1) - \2:]"))
    ],
    sentence("`value_counts` orders by count, and not by label."): [
        applied_to("value_counts", "{}.sort_index()")
    ],
    sentence("Your loop leaves at `break` before it has stored its newest values."): [
        moves.stored_before_leaving
    ],
    sentence("A value that can only grow starts from 0, but its right result can be negative."): [
        rewrites.lowest_start
    ],
    sweeping(sentence("Your code works along the wrong axis of an array.")): [
        rewriting(
            (rf"(axis\s*=\s*|\.(?:{_REDUCERS})\()-?\d\b", r"\g<1>0 | \g<1>1 | \g<1>2"),
            (r"axis=0(?=\))", "axis=1, keepdims=True"),
            (r"\[:, *(None|np\.newaxis)(, *:)?\]", r"[\1, :]"),
            (r"\[(None|np\.newaxis), *:(, *:)?\]", r"[:, \1]"),
        ),
    ],
    sentence("An `axis` is missing, so a call does not work in the direction that you need."): [
        with_keyword(_REDUCERS, "axis", "0", "1", "-1"),
        with_keyword("div|sub|mul", "axis", "0"),
        with_keyword("squeeze", "axis", "-1"),
    ],
    guess(
        "Two arrays are combined along the wrong axis. NumPy matches shapes from the right, so one "
        "value for each row has to stand in a column, of shape (n, 1)."
    ): [with_keyword(_REDUCERS, "keepdims", "True"), rewrites.as_column],
    sweeping(
        sentence("Your code looks for the largest where it needs the smallest, or the reverse.")
    ): [
        among("min max", "argmin argmax", "minimum maximum", "idxmin idxmax"),
    ],
    sweeping(
        sentence("A value and its position are mixed up. `min` gives one, and `argmin` the other.")
    ): [
        among("min argmin", "max argmax", "sort argsort"),
    ],
    sweeping(sentence("Your code takes a sum where it needs a mean, or the reverse.")): [
        among("sum mean")
    ],
    sentence("A square is missing, or a square root is one too many."): [
        without("sqrt"),
        rewriting(
            (r"(?<!\*)\*(?=\s*2\b)", "**"),
            (r"\s*\*\*\s*0?\.5", ""),
            (r"(\*\* *|\.pow\()1\b(?!\.)", r"\g<1>2"),
            (r"\b(?:np\.)?abs\(", "np.square("),
        ),
        applied_to("norm", "{} ** 2"),
        rewrites.squared_difference,
    ],
    NO_ROOT: [
        rewriting((r"\s*\*\*\s*2\b", "")),
        applied_to("sum|var|mean|dot", "np.sqrt({})"),
    ],
    sentence("A power is not the right one."): [rewriting((r"(\*\* *|\.pow\()[34]\b", r"\g<1>2"))],
    sentence("A total is squared. Square each term first, and then add."): [
        rewrites.squared_inside
    ],
    sentence(
        "Your code looks a row up by its index label, where it needs its position. `.loc` goes by "
        "label, and `.iloc` by position."
    ): [
        rewriting(
            (r"\.loc\b", ".iloc"),
        ),
        rewrites.by_position,
        applied_to("drop_duplicates|sample", "{}.reset_index(drop=True)"),
    ],
    sentence(
        "Your code indexes a DataFrame as if it were an array. `table[...]` looks for a column by "
        "its name; `table.iloc[...]` goes by position."
    ): [rewriting((r"\b(data|table)\[", r"\1.iloc[ | \1.to_numpy()["))],
    sentence(
        "A loop over a DataFrame gives the names of its columns. To go through its rows, loop "
        "over `.to_numpy()`."
    ): [rewriting((r"(\bin |enumerate\(|zip\()(data|table)\b(?![.\[])", r"\g<0>.to_numpy()"))],
    sentence(
        "Your code tests whether any value is other than 0, where it should test whether there "
        "are any values at all."
    ): [rewriting((r"(?<=\w)\.any\(\)", ".size"), (r"\b(?:np\.)?any\((?=\w+\))", "len("))],
    sentence(
        "Your loop stops at `break`, where it should go on to its next turn; or the reverse."
    ): [
        among("break continue"),
    ],
    sentence("`pass` does nothing. To leave a loop, use `break`."): [
        rewriting((r"\bpass\b", "break"))
    ],
    sentence("A line is indented wrongly, so it belongs to the wrong loop or `if`."): [
        moves.indented,
        moves.unindented,
    ],
    guess("A line runs in each turn of the loop, but should run once, before it."): [
        moves.out_of_loop,
    ],
    NOT_RESET: [
        moves.into_loop,
        moves.reset_in_loop,
    ],
    sentence("1 is subtracted where it should be added."): [
        rewriting((r"(?<=[)\]] )- 1\b(?![.e])", "+ 1"))
    ],
    OFF_BY_ONE: [
        rewriting(
            (r"(?<=[\w)\]])\s*[-+]\s*1\b(?![.e])|(?<=[^:]:)-1(?=[\],])", ""),
            (r"(range\(|\[)1(, *|(?=:))", r"\1"),
            (r"(?<=[\[ ])1(?=:)", ""),
            (r"(?m)^ +[a-z] = [a-z]$", r"\g<0> + 1"),
            (r"(?<=range\()1(?=,.*,)", "0"),
            (r"(?<=range\()1, *([\w.()\[\]]+) *\+ *1(?=\))", r"\1"),
            (r"(?<=range\()([a-z]\w*),", r"\1 + 1,"),
            (r"(?<=[\w\[]):([a-z]\w*)(?=[\],])", r":\1 + 1"),
            (r"(?<=[\[ ])1 ?: ?(\w+) ?\+ ?1(?=[\],])", r":\1"),
        ),
        rewrites.other_bounds,
    ],
    sweeping(sentence("At one place, your code uses the wrong function.")): [
        among(
            "mean median",
            "sum max",
            "std var",
            "any all",
            "log log2 log10",
            "zeros ones",
            "ceil floor round",
            "append extend",
            "sum cumsum",
            "first min",
            "last max",
            "log log1p",
            "sum count_nonzero",
            "vstack hstack concatenate",
            "tile repeat",
            "size count",
            "unique nunique",
            "scatter plot",
            "set_xlabel set_ylabel",
            "fit fit_predict",
            "minimum add",
        ),
        rewriting(
            (r"\bnp\.(array|stack)\(", "np.concatenate("),
            (r"\bnp\.empty", "np.zeros"),
            (r"\bmath\.(?=exp|log|sqrt)", "np."),
            (r"\bnp\.ln\b", "np.log"),
            (r"\.(count|size)\(\)", ".nunique()"),
            (r"\.insert\(0, *", ".append("),
            (r"\.(uniform|random|rand)\(", ".normal( | .standard_normal("),
            (r"\bint\(", "np.ceil( | round("),
            (r"\brng\.randn\((.*?)\)(?=\s|$)", r"rng.normal(size=(\1))"),
            (r"\brng\.randint\(", "rng.integers("),
            (r"\brng\.permuted\(", "rng.permutation("),
            (r"\bax\.(?=[xy]label\(|title\()", "ax.set_"),
            (r"\ballclose\(", "array_equal("),
            (r"\bsorted\(", "list("),
            (r"\bnp\.log\((\w+), *2\)", r"np.log2(\1)"),
            (r"(?<!round\(\))\.astype\((np\.uint8|int)\)", r".round()\g<0>"),
        ),
        rewrites.numpy_sum,
    ],
    sweeping(
        sentence("Your code works along one axis, where it should take in the whole array.")
    ): [
        rewrites.on_all_axes,
        rewriting((r"\.sum\(\)(?!\.sum)", ".sum().sum()")),
    ],
    sentence("Values are stored in a type that does not suit them."): [
        rewriting(
            (r"\bnp\.u?int(8|16)\b", "np.uint8 | int"),
            (r"(dtype\s*=\s*|astype\()[\w.'\"]+", r"\1float | \1int"),
            (r"(?<=, )int(?=\))", "float"),
        ),
        with_keyword(_CREATORS, "dtype", "float", "int"),
    ],
    SHARED: [names.unshared, rewrites.copied],
    sentence(
        "`a[mask][i] = ...` writes into a copy, so `a` stays as it was. Index once, not twice."
    ): [
        rewriting(
            (r"(?<=\])\[:\](?= *[-+*/]?= )", ""),
            (
                r"(?m)^( +\w+)\[(.+)\]\[(?::, *)?(.+)\](?= *[-+*/]?= )",
                r"\1[\2, \3] | \1.loc[\2, \3]",
            ),
        )
    ],
    sentence(
        "`in` compares arrays entry by entry, so it cannot look for a whole row. Compare tuples."
    ): [
        rewriting(
            (
                r"(?<!for )\b(\w+) ((?:not )?in) (np\.array\(\w+\)|\w+(?=[: ]))",
                r"tuple(\1) \2 map(tuple, \3)",
            )
        )
    ],
    sentence(
        "`np.partition` needs a position that exists, and puts only that one value in its place."
    ): [
        rewriting((r"\bnp\.(arg)?partition\((.+), [\w +-]+(?=\)|, *axis)", r"np.\1sort(\2")),
    ],
    sentence("A set keeps equal values only once. Use a list."): [
        rewriting(
            (r"\{([^:\n]+ for [^\n]+)\}", r"[\1]"),
            (r"(?s)(\w+) = set\(\)(.*)\1\.add\(", r"\1 = []\2\1.append("),
        )
    ],
    sentence("One name is used for two things, so the second replaces the first."): [
        names.second_name
    ],
    READS_CHANGED: [moves.read_from_a_copy],
    NOT_KEPT: [rewrites.result_kept],
    sentence("The array and its index are swapped."): [
        rewriting((r"\b([a-z]\w+)\[([a-z]\w+)\]", r"\2[\1]"))
    ],
    sentence("`color=` takes colours. Numbers that stand for colours go into `c=`."): [
        rewriting((r"\bcolor=(?=label)", "c="))
    ],
    sentence("A total starts from other values than 0."): [rewrites.started_from_zero],
    sentence("`if x` is false for 0 as well as for None. Test `x is not None`."): [
        rewrites.compared_with_none
    ],
    sentence("`min` and `max` of a dictionary compare its keys, and not its values."): [
        rewriting((r"\b(min|max)\((\w+)\)", r"\1(\2, key=\2.get) | \1(sorted(\2), key=\2.get)"))
    ],
    sentence("A running total is replaced each time, where it should grow."): [
        rewriting(
            (r"(?m)^( {8,}[\w\[\], :]+?)(?<= )= ", r"\1+= "),
            (r"(?m)(?<=\] )= 1$", "+= 1"),
        ),
    ],
    sentence("Your code adds to a value, where it should replace it."): [
        rewriting((r"[-+]=", "="))
    ],
    sentence("A slice does not take the right part of the data."): [
        rewriting((r"(?<=[\[ ])-?([a-z]\w*):(?=\])", r"-\1: | :\1")),
        rewrites.unsliced,
        rewriting((r"(?<=, )(-?\d+:|\d*:-?\d+)(?=\])", ":")),
    ],
    guess("A fixed number stands where your code needs a size from its arguments."): [
        rewrites.size_for_number,
    ],
    sentence("Your loop has a limit of its own, and ends before its work is done."): [
        rewriting((r"(?<=in range\()\d\d+(?=\):)", "10**9")),
    ],
    sentence(
        "A fixed number stands for 'huge' or 'tiny'. Real data can be larger or smaller still."
    ): [
        rewriting(
            (
                r"(?<!% )" + _NUMBER + r"(\d+(\.\d*)?e\+?\d+|\d[\d_]{2,}(\.\d*)?|10 ?\*\* ?\d+)",
                "np.inf",
            ),
            (r"\s*\+\s*\d+e-\d+", ""),
            (r"<=?\s*\d+e-\d+", "== 0"),
            (_NUMBER + r"\d+e-\d+", "0"),
        ),
    ],
}
RARER_SLIPS: dict[str, list[Editor]] = {
    WRONG_TEST: [
        rewriting(
            (r"<=?|(?<!-)>=?", "< | <= | > | >= | =="),
            (r"==|!=", "== | !="),
            (r"(?<!-)[<>]=?", "!="),
            (r"\bnot\s+|~", ""),
            (r"\b(if|while) (?=[\w.]+\()", r"\1 not "),
            (r"\b(if [\w\[\]]+) in\b", r"\1 not in"),
            (r"(?<=if )(?=\w+:)", "not "),
        ),
        among("and or"),
        rewriting((r"&", "|"), (r"\|", "&")),
        rewriting((r"\belif\b", "if")),
    ],
    sweeping(guess("Your code uses one size where it needs another.")): [
        rewriting(
            (r"\.shape\[[012]\]", ".shape[0] | .shape[1]"),
            (r"\bpermutation\(k\)", "permutation(len(X))[:k]"),
        ),
        rewrites.other_size,
    ],
    sweeping(sentence("Rows and columns are mixed up.")): [
        rewriting(
            (r"\.T\b", ""),
            (r"\[:, *(\w+)\]", r"[\1]"),
            (r"(?<=\w)\[(\w+)(?:, *:)?\]", r"[:, \1]"),
            (r"(?<=\w)(?<!\.T)(?=\[(:, *)?\w*:\w+\])", ".T"),
        ),
    ],
    guess("Your loop goes on after it has found what it looks for. Leave it with `break`."): [
        moves.with_break
    ],
    guess("Your function returns a tuple or a list that holds the result, and not the result."): [
        rewrites.unwrapped
    ],
    guess("An order is used where its inverse is needed. `np.argsort` of an order undoes it."): [
        applied_to("argsort", "np.argsort({})")
    ],
    guess("One array is indexed, and the one that it is combined with is not."): [
        rewrites.indexed_alike
    ],
    guess("Two things stand in the wrong order."): [
        rewrites.swapped_items,
        rewrites.swapped_arguments,
        rewrites.swapped_owner,
    ],
    UPSIDE_DOWN: [rewrites.swapped_sides],
    WRONG_SIGN: [rewrites.swapped_difference],
    sweeping(guess("Your code takes the wrong entry of a result or a list.")): [
        rewriting(
            (r"(?<=[\w\]])\[-?\d\]", "[0] | [-1] | [1] | [2] | [2][-1]"),
            (r"\b(?:len|sum|max|np\.mean|np\.sum)\(([\w\[\]]+)\)", r"\1[-1]"),
        ),
    ],
    sentence(
        "Your code uses a point's row number as if it were its cluster's number. The cluster of "
        "point i is `labels[i]`."
    ): [rewrites.through_labels],
    sentence("A slice is `start:stop`, and your code gives a length in the place of its stop."): [
        rewriting((r"\[(\w+) ?: ?(\w+)(?=[\],])", r"[\1:\1 + \2")),
    ],
    sentence(
        "`a[labels] += b` adds only once to each entry, however often a label repeats. Use a loop, "
        "or `np.add.at`."
    ): [
        rewriting(
            (r"(\w+)\[([^\],]+)\] \+= (.+)", r"np.add.at(\1, \2, \3)"),
            (r"(\w+)\[(\w+, *\w+)\] \+= (.+)", r"np.add.at(\1, (\2), \3)"),
        )
    ],
    sentence(
        "`a[:, labels]` takes a whole column for each label. To take one entry from each row, give "
        "the rows' numbers too."
    ): [rewriting((r"\[:, *(\w+)\]", r"[np.arange(len(\1)), \1]"))],
    sentence(
        "pandas matches rows and columns by their names, and brings the index along. Work on "
        "plain arrays, which go by position."
    ): [
        without("DataFrame|Series"),
        with_keyword("itertuples", "index", "False"),
        rewriting((r"\b(data|table)(?= *[-+*/])", r"\1.to_numpy()")),
    ],
    EXTRA_STEP: [
        without("int|clip|astype"),
        without("abs|sorted|sort|unique|squeeze|flatten|ravel|drop_duplicates|set|reset_index"),
        rewriting((r"[\w.]+\.permutation\(", "np.arange("), (r"::-1(?=[\],])", ":")),
        rewrites.one_condition,
        rewrites.unfiltered,
        rewrites.one_side,
        moves.deleted,
        moves.one_branch,
    ],
    WRONG_OPERATOR: [
        rewriting(
            (r"(?<=[\w)\]])( *)(?<!\de)-(?!>)", r"\1+"),
            (r"(?<!\de)\+", "- | *"),
            (r"((?:[(\[=,]|return) ?)-(?=[\w(])", r"\1"),
            (r"(?<=return )(?=[\w(])|(?<=append\()(?=\()|(?<= = )(?=np\.(?!as|array|ones))", "-"),
            (r"\bexp\((?!-)", "exp(-"),
            (r"(?<![*/])/(?!/)", "* | //"),
            (r"(?<![*/])\*(?!\*)", "/ | @ | +"),
            (r"(?<![\w.])2 \* (?=\w)", "2 ** "),
        ),
    ],
    sentence("A function takes these values as one tuple, so they need brackets of their own."): [
        rewriting(
            (r"\b(zeros|ones|empty|[vh]stack|concatenate)\(([^(),]+,[^()=]+)\)", r"\1((\2))")
        ),
    ],
    sentence("Your result holds a tuple inside a tuple. Return all its parts side by side."): [
        rewriting((r"(?<=return )(?=\w+(\(.*\))?,)", "*")),
    ],
    WRONG_BRACKETS: [rewrites.regrouped],
    sentence("`True` and `False` are mixed up."): [among("True False")],
    sentence("An option of a call is missing, or is not the right one."): [
        rewriting((r"return_(index|counts|inverse)", "return_inverse | return_counts")),
        rewriting((r"(,\s*)?\b(?!axis)\w+=[\w.'\"-]+(?=[,)])", "")),
        rewriting((r"(?<=average\()\w+, *(?![\w ]+=)", r"\g<0>axis=0, weights=")),
        with_keyword("choice", "replace", "False"),
        with_keyword("std|var", "ddof", "0"),
        with_keyword("isclose|allclose", "rtol", "0"),
        with_keyword("pivot_table", "aggfunc", '"sum"'),
        rewriting((r"(?<=KMeans\()([\w=]+)[^()]*(?=\))", r"\1, n_init=10, random_state=0")),
        with_keyword("sorted", "reverse", "True"),
        with_keyword("cov", "rowvar", "False"),
        with_keyword("bincount", "minlength", "k", "len(centers)"),
    ],
    sweeping(guess("A number in your code is not the right one.")): [
        rewriting(
            (r"(?<== )0(\.0)?(?=\s*\n)", "np.inf | -np.inf"),
        ),
        rewrites.other_integers,
    ],
    guess("A product in a formula lacks its factor 2."): [rewrites.doubled_product],
    guess("The steps are done in the wrong order."): [moves.reordered],
}
# These make many changes, of which few mend anything, so they are tried last.
LONG_SHOTS = (
    *(rewrites.as_column, rewrites.size_for_number, rewrites.other_size),
    *(rewrites.swapped_items, rewrites.swapped_arguments, moves.reordered),
)
