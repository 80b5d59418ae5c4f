"""Show the cause that `check` names for wrong answers, so that a reader can judge it.

    python -m tools.causes --mutants 300 [--seed 0] [--of FOLDER] [exercise ...]
    python -m tools.causes --answers FOLDER [exercise ...]

The first draws wrong mutants of the listed right answers, or of those in a folder. The second reads
wrong answers from one. A folder holds <exercise>.txt, where each answer follows a line
`### cause: <its true cause>`. The last lines count the answers by the experiment that explained
them, and give the CPU time of `check`. Run `kmeans-course release` first.
"""

import argparse
import random
import re
import statistics
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from kmeans_course.checking.student import RIGHT, WRONG, try_examples
from solutions_lib import catalogue
from tools import mutate


class Answer(NamedTuple):
    exercise: str
    source: str
    truth: str


def written(folder: Path, names: list[str]) -> Iterator[Answer]:
    for name in names:
        if (path := folder / f"{name}.txt").exists():
            _, *parts = re.split(r"^### cause: (.*)\n", path.read_text(), flags=re.MULTILINE)
            for truth, source in zip(parts[::2], parts[1::2], strict=True):
                yield Answer(name, source.strip(), truth)


def drawn(names: list[str], seed: int, folder: Path | None = None) -> Iterator[Answer]:
    """Yield mutants without end, from each exercise in turn."""
    chance = random.Random(seed)
    mutants = {name: list(_mutants(name, folder)) for name in names}
    while True:
        for name in names:
            mutant = chance.choice(mutants[name])
            yield Answer(name, mutant.source, mutant.change())


def _mutants(name: str, folder: Path | None) -> Iterator[mutate.Mutant]:
    if folder is None:
        return mutate.mutants(catalogue.find(name))
    return (one for right in written(folder, [name]) for one in mutate.mutants_of(right.source))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("exercises", nargs="*", default=catalogue.names())
    parser.add_argument("--answers", type=Path)
    parser.add_argument("--mutants", type=int, default=300)
    parser.add_argument("--of", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    names = options.exercises
    if options.answers:
        answers = written(options.answers, names)
    else:
        answers = drawn(names, options.seed, options.of)
    for name in names:
        # Imports are paid for here.
        assert try_examples(name, catalogue.find(name).reference).state == RIGHT
    counts: Counter[str] = Counter()
    seconds: dict[bool, list[float]] = {False: [], True: []}
    for answer in answers:
        try:
            function = mutate.define(catalogue.find(answer.exercise), answer.source)
        except Exception:
            # The change has broken a line outside the function, so `check` is never reached.
            continue
        start = time.process_time()
        verdict = try_examples(answer.exercise, function)
        if verdict.state != WRONG:
            if options.answers:
                print(f"## {answer.exercise} passes every example\n{answer.truth}")
            continue
        verdict, trial = verdict.explained(), verdict.trial
        spent = time.process_time() - start
        if trial and not trial.is_endless:
            seconds[trial.is_slow].append(spent)
        counts[by := (trial.explained_by or "none") if trial else "a forbidden call"] += 1
        print(f"## {counts.total()} {answer.exercise}, by {by}, {spent:.2f} s\n{answer.truth}")
        complaint = verdict.finding and verdict.finding.complaint
        print(
            f"=> {verdict.sentence or (complaint and complaint.text)}\n{verdict.evidence}".strip()
        )
        if not options.answers and counts.total() == options.mutants:
            break
    print(f"\n{counts.total()} wrong answers: {dict(counts.most_common())}")
    for is_slow, times in seconds.items():
        if len(times) > 1:
            *_, high = statistics.quantiles(times, n=20)
            kind, mean = "Plots and draws" if is_slow else "Others", statistics.mean(times)
            print(f"{kind}: mean {mean:.3f} s, 95% under {high:.3f} s, at most {max(times):.3f} s")


if __name__ == "__main__":
    main()
