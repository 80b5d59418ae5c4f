"""Working out which cell of the release each handed-in cell stands for."""

from rapidfuzz import fuzz

from kmeans_grader import syntax
from kmeans_grader.course.master import Slot
from kmeans_grader.submission.reading import HandedCell, normalised

_SIMILAR = 80
_LONGEST_COMPARED = 10_000


def match(cells: list[HandedCell], slots: list[Slot]) -> dict[int, int]:
    """For each slot that the student still has, the position of the cell that holds it."""
    holders: dict[int, int] = {}
    _match_by_id(cells, slots, holders)
    _match_by_text(cells, slots, holders)
    _match_edited(cells, slots, holders)
    _match_answers_by_place(cells, slots, holders)
    return holders


def anchors(count: int, holders: dict[int, int]) -> dict[int, int]:
    """For each cell that holds no slot, the slot that it follows; -1 at the very top."""
    held = {position: slot for slot, position in holders.items()}
    following, last = {}, -1
    for position in range(count):
        if position in held:
            last = held[position]
        else:
            following[position] = last
    return following


def _similarity(cell: HandedCell, slot: Slot) -> float:
    return fuzz.ratio(cell.source[:_LONGEST_COMPARED], slot.source[:_LONGEST_COMPARED])


def _match_by_id(cells: list[HandedCell], slots: list[Slot], holders: dict[int, int]) -> None:
    by_grade_id = {slot.grade_id: index for index, slot in enumerate(slots) if slot.grade_id}
    by_cell_id = {slot.cell["id"]: index for index, slot in enumerate(slots) if "id" in slot.cell}
    for position, cell in enumerate(cells):
        index = by_grade_id.get(cell.grade_id) if cell.grade_id else by_cell_id.get(cell.cell_id)
        if index is None:
            continue
        slot = slots[index]
        # Of copied answers the first keeps the place; the others run where they stand.
        if index not in holders or (
            not slot.is_answer
            and _similarity(cell, slot) > _similarity(cells[holders[index]], slot)
        ):
            holders[index] = position


def _match_by_text(cells: list[HandedCell], slots: list[Slot], holders: dict[int, int]) -> None:
    # Blank answers all read alike, so they are told apart by their place.
    free = {
        index: normalised(slot.source)
        for index, slot in enumerate(slots)
        if index not in holders and not slot.is_answer and slot.source.strip()
    }
    held, last = {position: slot for slot, position in holders.items()}, -1
    for position, cell in enumerate(cells if free else []):
        if position in held:
            last = held[position]
            continue
        text = normalised(cell.source)
        if same := [index for index, wanted in free.items() if wanted == text]:
            last = next((index for index in same if index > last), same[0])
            holders[last] = position
            del free[last]


def _match_edited(cells: list[HandedCell], slots: list[Slot], holders: dict[int, int]) -> None:
    asked = {name for slot in slots for name in slot.functions}
    for index, slot in enumerate(slots):
        if index in holders or slot.is_answer or not slot.source.strip():
            continue
        for position, anchor in anchors(len(cells), holders).items():
            cell = cells[position]
            in_place = anchor < index and not any(anchor < other < index for other in holders)
            alike = cell.is_code == slot.is_code and in_place and (
                _similarity(cell, slot) >= _SIMILAR or cell.source.startswith(slot.source)
            )  # fmt: skip
            if alike and not asked.intersection(syntax.functions(cell.source)):
                holders[index] = position
                break


def _match_answers_by_place(
    cells: list[HandedCell], slots: list[Slot], holders: dict[int, int]
) -> None:
    for index, slot in enumerate(slots):
        if index in holders or not slot.is_answer:
            continue
        before = max((other for other in holders if other < index), default=-1)
        nearby = [
            position
            for position, anchor in anchors(len(cells), holders).items()
            if anchor == before and cells[position].is_code == slot.is_code
        ]
        if slot.functions:
            defines = set(slot.functions).intersection
            nearby = [at for at in nearby if defines(syntax.functions(cells[at].source))]
        elif before != index - 1:
            continue
        if nearby:
            holders[index] = nearby[0]
