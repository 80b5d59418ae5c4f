"""Which student each hand-in belongs to. In doubt, two people are kept apart."""

from collections import Counter, defaultdict
from dataclasses import replace

from nbgrader import api

from kmeans_grader.course.folder import Assignment, gradebook_id, student_name
from kmeans_grader.lms.file_names import from_canvas
from kmeans_grader.lms.names import folded, on_disk, portable, unused
from kmeans_grader.store import origins
from kmeans_grader.store.origins import CANVAS, MOODLE, PLAIN, Origin


class Register:
    """Everyone the course knows, from nbgrader's student list and from earlier downloads."""

    def __init__(self, book: api.Gradebook, assignment: Assignment) -> None:
        course = assignment.course
        filed = {name: origins.of_assignment(course, name) for name in course.assignment_names()}
        self.here = filed[assignment.name]
        self._taken: dict[str, str] = {}
        self._provisional: set[str] = set()
        self._by_email: dict[str, str] = {}
        self._by_canvas_id: dict[str, str] = {}
        self._by_name: dict[str, set[str]] = defaultdict(set)
        self._with_email: set[str] = set()
        for listed in book.students:
            name = f"{listed.first_name or ''} {listed.last_name or ''}"
            self._learn(student_name(listed.id), name, listed.email, listed.lms_user_id)
        # The zone named for this assignment, or else for the last one that had any.
        self.timezone = ""
        for students in [*filed.values(), self.here]:
            for student, origin in students.items():
                self._learn_from(student, origin or Origin(PLAIN, student))
                self.timezone = (origin and origin.timezone) or self.timezone
        self._keys = {(o.system, o.key): student for student, o in self.here.items() if o}
        self._anonymous_files = {
            number: student
            for student, origin in self.here.items()
            if origin and origin.provisional
            for number in attachment_ids(origin)
        }

    def current(self, origin: Origin) -> str | None:
        """The student under whom this hand-in was filed before, if it was."""
        revealed = (self._anonymous_files.get(number) for number in attachment_ids(origin))
        known = self._keys.get((origin.system, origin.key))
        return known or (next(filter(None, revealed), None) if origin.name else None)

    def identify(self, people: list[Origin]) -> list[tuple[str, Origin]]:
        """A student for each of a class's people, no two the same."""
        others = {(o.system, o.key): o for o in [*self.here.values(), *people] if o}
        namesakes = Counter((o.system, folded(o.name)) for o in others.values())
        emails = Counter(origin.email.casefold() for origin in people)
        placed: dict[int, tuple[str, Origin]] = {}
        claimed = set()
        # Those who are filed already go first, so that no one else is given their folder.
        for place, origin in sorted(enumerate(people), key=lambda p: not self.current(p[1])):
            if emails[origin.email.casefold()] > 1:
                origin = replace(origin, email="")
            current = self.current(origin)
            student = self._choose(origin, current, namesakes[origin.system, folded(origin.name)])
            if current and student != current and student in self.here:
                student = None if current in self._provisional else current
            if student is None or student in claimed:
                origin = replace(origin, provisional=True)
                student = current if current in self._provisional else self._placeholder(origin)
            assert student
            claimed.add(student)
            self._learn_from(student, origin)
            placed[place] = (student, origin)
        return [placed[place] for place in range(len(people))]

    def _choose(self, origin: Origin, current: str | None, namesakes: int) -> str | None:
        """Return the student whom a person is, or None if that cannot be told."""
        settled = None if current in self._provisional else current
        if origin.system == PLAIN:
            name = portable(origin.name)
            known = self._taken.get(on_disk(name))
            # `Ada` is last week's `ada`, but not an `ada` who handed this assignment in as well.
            if known and (known == name or known not in self.here):
                return current or known
            return current or self._new(name)
        if not origin.name:
            return settled
        if origin.system == CANVAS:
            return self._by_canvas_id.get(origin.key) or self._new(f"{origin.name}_{origin.key}")
        if known := self._by_email.get(origin.email.casefold()):
            return known
        before = self.here.get(settled or "")
        if before and before.email:
            return settled
        rivals = self._by_name[folded(origin.name)] - ({current} & self._provisional)
        if namesakes == 1 and not rivals:
            return settled or self._new(origin.name)
        if namesakes == 1 and len(rivals) == 1 and not rivals & self._provisional:
            (rival,) = rivals
            if not (origin.email and rival in self._with_email):
                return rival
        return self._new(f"{origin.name} ({origin.email})") if origin.email else None

    def _placeholder(self, origin: Origin) -> str:
        if origin.system != MOODLE:
            return self._new(origin.key)
        name = f"{origin.name} (participant {origin.key})"
        return self._new(name if origin.name else f"Participant_{origin.key}")

    def _new(self, name: str) -> str:
        return unused(portable(name), self._taken)

    def _learn_from(self, student: str, origin: Origin) -> None:
        if origin.provisional:
            self._provisional.add(student)
            self._learn(student, origin.name)
        else:
            self._learn(student, origin.name, origin.email, canvas_id(origin))

    def _learn(
        self, student: str, name: str, email: str | None = None, user_id: str | None = None
    ) -> None:
        self._taken[on_disk(student)] = student
        self._by_name[folded(name) or folded(student)].add(student)
        if email:
            self._by_email.setdefault(email.casefold(), student)
            self._with_email.add(student)
        if user_id:
            self._by_canvas_id.setdefault(user_id, student)


def enrol(book: api.Gradebook, placed: list[tuple[str, Origin]]) -> None:
    """Fill the gaps in nbgrader's student list. What the instructor entered stays."""
    listed = {student_name(student.id): student for student in book.students}
    for student, origin in placed:
        if origin.provisional:
            continue
        if gradebook_id(student) not in listed:
            listed[gradebook_id(student)] = api.Student(id=gradebook_id(student))
            book.db.add(listed[gradebook_id(student)])
        entry = listed[gradebook_id(student)]
        entry.email = entry.email or gradebook_id(origin.email) or None
        entry.lms_user_id = entry.lms_user_id or canvas_id(origin)
        if origin.system == MOODLE and not (entry.first_name or entry.last_name):
            entry.first_name, _, entry.last_name = gradebook_id(origin.name).rpartition(" ")
    book.db.commit()


def canvas_id(origin: Origin) -> str | None:
    return origin.key if origin.system == CANVAS else None


def attachment_ids(origin: Origin) -> list[int]:
    return [found.attachment for found in map(from_canvas, origin.attachments) if found]
