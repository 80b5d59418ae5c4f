"""What each test cell needs: which names from the student, which given code on the trusted side."""

import ast
import functools
from dataclasses import dataclass
from types import CodeType

from kmeans_grader import syntax
from kmeans_grader.course.master import Master, Slot

TEST_FILE = "<test cell>"


@dataclass(frozen=True, eq=False)
class Test:
    slot: Slot
    # The given statements since the previous test on which some test depends, cell by cell.
    given: list[CodeType]
    body: CodeType
    last_expression: CodeType | None
    # Failures before this line are in code that the student has seen.
    first_hidden_line: int
    # Only names that the master's answer cells define; a student cannot supply `np` or `all`.
    fetched: list[str]
    # Those that no given cell has set again by the time of the test.
    still_theirs: list[str]
    # Functions that no later answer cell defines again.
    final: list[str]
    tested: list[str]


@dataclass(frozen=True, eq=False)
class Plan:
    tests: list[Test]
    values: list[str]
    needed_slots: set[Slot]


@functools.cache
def plan(master: Master) -> Plan:
    code = {s: syntax.statements(s.master_source) or [] for s in master.slots if s.is_code}
    in_tests = [node for slot, nodes in code.items() if slot.is_test for node in nodes]
    given = [
        node
        for slot, nodes in code.items()
        for node in nodes
        if not slot.is_test and (not slot.is_answer or isinstance(node, syntax.IMPORTS))
    ]
    needed, used = _dependencies(given, syntax.mentioned(in_tests))
    used.update(master.functions)

    tests, pending, needed_slots = [], [], set()
    theirs: set[str] = set()
    fetched: set[str] = set()
    for index, slot in enumerate(master.slots):
        nodes = code.get(slot, [])
        if run_here := [node for node in nodes if node in needed]:
            pending.append(compile(ast.Module(run_here, []), "<given cell>", "exec"))
            needed_slots.add(slot)
        if slot.is_answer:
            theirs |= syntax.bound(n for n in nodes if not isinstance(n, syntax.IMPORTS)) & used
            fetched |= theirs
            continue
        if slot.is_test:
            later = {name for other in master.slots[index:] for name in other.functions}
            tests.append(
                Test(
                    slot,
                    pending,
                    *_compile(nodes),
                    _first_hidden_line(slot, master),
                    sorted(fetched),
                    sorted(theirs),
                    [name for name in master.functions if name not in later],
                    sorted(syntax.mentioned(nodes).intersection(master.functions)),
                )
            )
            # A test that takes a function away and puts it back leaves it the student's.
            lent = set(master.functions).difference(syntax.functions(slot.master_source))
            theirs -= syntax.bound(nodes) - lent
            pending, fetched = [], set(theirs)
        else:
            theirs -= syntax.bound(nodes)
    values = {name for test in tests for name in test.fetched}.difference(master.functions)
    return Plan(tests, sorted(values), needed_slots)


def _dependencies(given: list[ast.stmt], used: set[str]) -> tuple[set[ast.stmt], set[str]]:
    """The given statements that set or may change a name in use, and the names then in use."""
    imported = syntax.bound(node for node in given if isinstance(node, syntax.IMPORTS))
    variables = syntax.bound(given) - imported
    needed: set[ast.stmt] = set()

    def matters(node: ast.stmt) -> bool:
        if syntax.bound([node]) & (used | {"*"}):
            return True
        if isinstance(node, syntax.DEFINITIONS):
            return False
        return (
            bool(syntax.mentioned([node]) & variables & used) or _subject(node) in used & imported
        )

    while new := [node for node in given if node not in needed and matters(node)]:
        needed.update(new)
        used = used | syntax.mentioned(new)
    return needed, used


def _subject(node: ast.stmt) -> str | None:
    """`np` in `np.random.seed(0)`; `pd` in `pd.options.mode.x = 1`."""
    part = node.targets[0] if isinstance(node, ast.Assign) else node
    part = part.value if isinstance(part, ast.Expr) else part
    part = part.func if isinstance(part, ast.Call) else part
    if not isinstance(part, ast.Attribute | ast.Subscript):
        return None
    while isinstance(part, ast.Attribute | ast.Subscript):
        part = part.value
    return part.id if isinstance(part, ast.Name) else None


def _compile(nodes: list[ast.stmt]) -> tuple[CodeType, CodeType | None]:
    # optimize=0 keeps `assert` alive under `python -O`.
    last = nodes[-1] if nodes else None
    if not isinstance(last, ast.Expr):
        return compile(ast.Module(nodes, []), TEST_FILE, "exec", optimize=0), None
    return (
        compile(ast.Module(nodes[:-1], []), TEST_FILE, "exec", optimize=0),
        compile(ast.Expression(last.value), TEST_FILE, "eval", optimize=0),
    )


def _first_hidden_line(slot: Slot, master: Master) -> int:
    seen = slot.master_source.partition(master.markers.hidden_tests[0])[0]
    return seen.count("\n") + (2 if seen == slot.master_source else 1)
