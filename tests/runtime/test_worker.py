import math
import os
import time

import psutil
import pytest

from aecheck.problems.budget import Budget
from aecheck.problems.errors import OutOfTime
from aecheck.runtime.executor import run_tasks
from aecheck.runtime.worker import Worker, WorkerDied


def test_a_worker_returns_raises_and_outlives_both():
    with Worker() as worker:
        child = worker.call(Budget(), os.getpid)
        with pytest.raises(ValueError, match=r"math domain|nonnegative"):
            worker.call(Budget(), math.sqrt, -1)
        assert worker.call(Budget(), print, "not a reply") is None
        assert worker.call(Budget(), os.getpid) == child != os.getpid()
    assert not psutil.pid_exists(child)


def test_a_worker_is_killed_at_the_limit_and_starts_again():
    with Worker() as worker:
        child = worker.call(Budget(), os.getpid)
        with pytest.raises(OutOfTime):
            worker.call(Budget(0.1), time.sleep, 600)
        assert not psutil.pid_exists(child)
        with pytest.raises(WorkerDied, match="exit code 7"):
            worker.call(Budget(), os._exit, 7)
        assert worker.call(Budget(), abs, -2) == 2


@pytest.mark.parametrize("jobs", [1, 2])
def test_tasks_come_back_with_their_places(jobs):
    assert dict(run_tasks(math.isqrt, [1, 4, 9], jobs)) == {0: 1, 1: 2, 2: 3}


def test_one_failing_thread_stops_the_others():
    def work(item, budget):
        while item == "endless":
            budget.check()
            time.sleep(0.001)
        raise KeyError(item)

    with pytest.raises(KeyError, match="broken"):
        Budget(jobs=2).map(work, ["endless", "broken"])
