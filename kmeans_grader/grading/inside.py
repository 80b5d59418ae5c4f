"""Running test cells inside a student's process, as stock nbgrader runs them."""

from kmeans_grader.contract import Stopped
from kmeans_grader.course.testplan import Test
from kmeans_grader.grading.execution import Execution
from kmeans_grader.grading.scoring import Ending


def run_inside(execution: Execution) -> dict[Test, Ending]:
    """Return how each test that is not private ends there."""
    execution.run_with_hidden_tests()
    return {test: _ending(test, execution) for test in execution.plan.tests if not test.is_private}


def _ending(test: Test, execution: Execution) -> Ending:
    cell = execution.cell_of[test.slot]
    if cell in execution.causes:
        return Stopped(execution.causes[cell])
    outputs = execution.hidden_outputs[cell]
    for output in outputs:
        if "error" in output:
            return AssertionError(output.get("text"))
        # A warning costs nothing, but some tests fail by writing there.
        if output.get("name") == "stderr" and "stderr" in test.slot.master_source:
            return AssertionError(output.get("text"))
    return next((str(output["value"]) for output in outputs if "value" in output), None)
