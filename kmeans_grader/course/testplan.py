"""What each test cell needs, as far as reading the master can tell."""

import ast
import builtins
import re
from collections import defaultdict
from dataclasses import dataclass, field

from kmeans_grader import syntax
from kmeans_grader.course.master import Master, Slot
from kmeans_grader.course.settings import Limits

# With these a test can pass outside although it sees nothing, so trying it there proves nothing.
_REACHES_IN = re.compile(
    r"""\.?(?:patch|get_ipython|shares_memory|may_share_memory|gca|gcf|get_fignums|__(?!init__)\w+__)
    |monkeypatch|setattr|delattr|globals|locals|vars|dir|eval|exec|id
    |inspect|dis|sys|builtins|tracemalloc|warnings|\.(?:base|exists|isfile|is_file|listdir)""",
    re.VERBOSE,
)


@dataclass(frozen=True, eq=False)
class Test:
    slot: Slot
    # The imports and definitions from above that it uses. The student cannot replace these.
    given: list[ast.stmt]
    # All other names that it takes from above, except those that an earlier test has set.
    fetched: list[str]
    # Those among them that a given cell sets, each with that cell.
    given_values: dict[str, Slot]
    # Names that the master sets again further down.
    reused: list[str]
    # It imports a private package, so it never enters a student's process.
    is_private: bool
    # Why it can only work inside that process, if its text shows as much.
    reaches_in: str


@dataclass(eq=False)
class Plan:
    """How one notebook is tested. Running its worked solution fills in the rest."""

    tests: list[Test]
    # The functions that students write.
    answers: list[str]
    limits: Limits
    # The tests that run inside the student's process, each with the reason.
    inside: dict[Test, str] = field(default_factory=dict)
    # The value of each test's last line, as Jupyter shows it for the worked solution.
    model_values: dict[Test, str] = field(default_factory=dict)
    # Encoded given values that are the same whatever the answers.
    constants: dict[Test, dict[str, bytes]] = field(default_factory=dict)
    # Whether the worked solution was seen to pass every test.
    is_verified: bool = True
    # What the instructor should know.
    remarks: list[str] = field(default_factory=list)

    @property
    def values(self) -> list[str]:
        """The variables that tests read."""
        return sorted({name for test in self.tests for name in test.fetched} - set(self.answers))


def read_plan(master: Master, private_packages: list[str], limits: Limits) -> Plan:
    code = {s: syntax.statements(s.master_source) or [] for s in master.slots if s.is_code}
    # For each name, the last cell to set it; and its statements, if the tests can run them alone.
    origins: dict[str, Slot] = {}
    definitions: dict[str, list[ast.stmt]] = defaultdict(list)
    tests, answers = [], set(master.functions)
    for place, (slot, nodes) in enumerate(code.items()):
        if slot.is_test:
            below = [
                n for other, own in list(code.items())[place:] if not other.is_test for n in own
            ]
            tests.append(_read_test(slot, origins, definitions, below, private_packages))
        for node in nodes:
            for name in syntax.bound([node]):
                origins[name] = slot
                stands_alone = _stands_alone(node, slot, definitions)
                definitions[name] = [*definitions[name], node] if stands_alone else []
                if not slot.is_test and name not in syntax.functions(slot.master_source):
                    answers -= set() if isinstance(node, syntax.IMPORTS) else {name}
    return Plan(tests, sorted(answers), limits)


def _stands_alone(node: ast.stmt, slot: Slot, definitions: dict[str, list[ast.stmt]]) -> bool:
    """Whether it is an import, a definition or an alias, and not the student's to write."""
    if slot.is_answer:
        released = map(ast.dump, syntax.statements(slot.source) or [])
        return isinstance(node, syntax.IMPORTS) and ast.dump(node) in released
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Attribute | ast.Name):
        return all(definitions.get(name) for name in syntax.reads([node]))
    is_lambda = isinstance(node, ast.Assign) and isinstance(node.value, ast.Lambda)
    return is_lambda or isinstance(node, syntax.IMPORTS + syntax.DEFINITIONS)


def _read_test(
    slot: Slot,
    origins: dict[str, Slot],
    definitions: dict[str, list[ast.stmt]],
    below: list[ast.stmt],
    private_packages: list[str],
) -> Test:
    own = syntax.statements(slot.master_source) or []
    given: list[ast.stmt] = []
    names: set[str] = set()
    while new := syntax.reads(own).union(*(syntax.reads([node]) for node in given)) - names:
        names |= new
        if new - origins.keys() - vars(builtins).keys():
            new.add("*")
        given = [node for name in sorted(new) for node in definitions.get(name, [])] + given
    fetched = sorted(
        name
        for name in names
        if not definitions.get(name)
        and (not origins[name].is_test if name in origins else not hasattr(builtins, name))
    )
    is_private = bool(syntax.imported(given + own).intersection(private_packages))
    return Test(
        slot,
        given,
        fetched,
        {
            name: origins[name]
            for name in fetched
            if name in origins and not origins[name].is_answer
        },
        sorted(syntax.bound(below)),
        is_private,
        "" if is_private else _reaches_in(slot, given, set(fetched), origins, definitions),
    )


def _reaches_in(
    slot: Slot,
    given: list[ast.stmt],
    theirs: set[str],
    origins: dict[str, Slot],
    definitions: dict[str, list[ast.stmt]],
) -> str:
    if not syntax.is_plain_python(slot.master_source):
        return "uses IPython's own syntax"
    own = syntax.statements(slot.master_source) or []
    for node in (node for top in given + own for node in ast.walk(top)):
        words = [getattr(node, key, None) for key in ("id", "name", "module")]
        for word in [f".{node.attr}"] if isinstance(node, ast.Attribute) else words:
            if isinstance(word, str) and _REACHES_IN.fullmatch(word):
                return f"uses `{word}`"
        if isinstance(node, ast.Delete | ast.Global):
            return "deletes or resets a name"
        match node:
            case ast.Compare(ast.Name() | ast.Subscript(), [ast.Is() | ast.IsNot()], [other]) if (
                not isinstance(other, ast.Constant)
            ):
                return "compares objects with `is`"
    imported = syntax.bound(node for node in given + own if isinstance(node, syntax.IMPORTS))
    tools = {name for name, cell in origins.items() if definitions[name] and not cell.is_test}
    tools |= {name for cell in origins.values() for name in cell.functions} | vars(builtins).keys()
    for node in own:
        replaced = set() if isinstance(node, syntax.IMPORTS) else syntax.bound([node]) & tools
        if replaced := replaced | (syntax.changed([node]) & imported):
            return f"replaces `{min(replaced)}` or a part of it"
        # A copy would hide what the change does to anything that shares its memory.
        if shared := syntax.changed([node]) & theirs:
            return f"changes `{min(shared)}` in place"
        if not isinstance(node, ast.Assert) and syntax.mentioned([node]) & theirs:
            theirs = theirs | syntax.mentioned([node])
    return ""
