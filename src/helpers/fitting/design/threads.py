"""Keep the linear algebra of a long, narrow table on one thread.

Its products are too brief to share out. Threads gain nothing on an idle machine, and on a busy one
they wait for each other so long that a fit takes ten times as long.
"""

from collections.abc import Callable
from functools import cache, wraps
from typing import Concatenate, ParamSpec, TypeVar

from threadpoolctl import LibController, ThreadpoolController

from helpers.fitting.design.problem import FitProblem

WIDE = 100  # columns, from which threads are worth having
BRIEF = 2e5  # multiplications in a product, below which none are started anyway

Rest = ParamSpec("Rest")
Result = TypeVar("Result")
Stage = Callable[Concatenate[FitProblem, Rest], Result]


@cache  # finding them takes milliseconds
def _libraries() -> list[LibController]:
    return ThreadpoolController().select(user_api="blas").lib_controllers


def one_thread_if_narrow(stage: Stage[Rest, Result]) -> Stage[Rest, Result]:
    """Decorate a stage of a fit. The limit ends when the stage does."""

    @wraps(stage)
    def limited(problem: FitProblem, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Result:
        if problem.n * problem.d**2 < BRIEF or problem.d >= WIDE:
            return stage(problem, *args, **kwargs)
        # The controller's own `limit` first describes every library, which takes far longer.
        # A count of 1 may be another fit's limit, which must not be put back after that one ends.
        before = [(each, count) for each in _libraries() if (count := each.num_threads or 1) > 1]
        try:
            for library, _ in before:
                library.set_num_threads(1)
            return stage(problem, *args, **kwargs)
        finally:
            for library, count in before:
                library.set_num_threads(count)

    return limited
