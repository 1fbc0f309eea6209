"""A child process that runs our functions and can be killed at any moment.

SAT solvers, Z3 and users' heuristics may ignore both timeouts and Ctrl-C. `multiprocessing` would
either fork a threaded parent or import the user's main script again, so the child is started
plainly. Only our own two processes ever read these pickles.
"""

import os
import pickle
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from io import BufferedReader
from typing import IO, Any, TypeVar, cast

from aecheck.problems.budget import Budget

Value = TypeVar("Value")

_START = (
    "import pickle, sys; sys.path[:] = pickle.load(sys.stdin.buffer); "
    "from aecheck.runtime.worker import serve; serve()"
)


class WorkerDied(Exception):
    """The child, or the cluster, ended without an answer. This decides nothing."""


class Worker:
    """Started on the first call, and again after a kill. Use it as a context manager."""

    def __init__(self) -> None:
        self._child: subprocess.Popen[bytes] | None = None

    def __enter__(self) -> "Worker":
        return self

    def __exit__(self, *failure: object) -> None:
        self.kill()

    def call(self, budget: Budget, function: Callable[..., Value], *arguments: object) -> Value:
        """Run a module-level function in the child. Its exception is raised here."""
        budget.check()
        request = pickle.dumps((function, arguments))
        if self._child is None:
            request = pickle.dumps(sys.path) + request
            self._child = subprocess.Popen(
                [sys.executable, "-P", "-c", _START], stdin=subprocess.PIPE, stdout=subprocess.PIPE
            )
        child = self._child
        replies: list[bytes] = []
        exchange = threading.Thread(target=_exchange, args=(child, request, replies), daemon=True)
        try:
            exchange.start()
            while exchange.is_alive():
                budget.check()
                exchange.join(0.05)
            if not replies:
                raise WorkerDied(_ending(child.wait()))
        except BaseException:
            self.kill()
            raise
        failed, value = pickle.loads(replies[0])
        if failed:
            raise value
        return cast(Value, value)

    def kill(self) -> None:
        """End the child and every process that it started."""
        child, self._child = self._child, None
        if child is None:
            return
        if child.poll() is None:
            _kill_family(child.pid)
            child.kill()  # even where the list of processes cannot be read
        with suppress(OSError), child:  # closes the pipes and waits
            pass


def run_killable(budget: Budget, function: Callable[..., Value], *arguments: object) -> Value:
    """One call in a fresh child. Raises `OutOfTime` when the budget ends first."""
    with Worker() as worker:
        return worker.call(budget, function, *arguments)


def _ending(code: int) -> str:
    hint = "; it was killed, perhaps for lack of memory" if code == -9 else ""
    return f"the child process ended with exit code {code}{hint}"


def _kill_family(pid: int) -> None:
    """The head dies first, so that it starts no more, unless it is the one doing the killing."""
    import psutil

    with suppress(psutil.Error):
        head = psutil.Process(pid)
        descendants = head.children(recursive=True)
        for process in [*descendants, head] if pid == os.getpid() else [head, *descendants]:
            with suppress(psutil.Error):
                process.kill()


def _die_with(parent: int) -> None:
    """A parent that is killed outright cannot end its children."""
    while os.getppid() == parent:
        time.sleep(0.5)
    _kill_family(os.getpid())


def _exchange(child: "subprocess.Popen[bytes]", request: bytes, replies: list[bytes]) -> None:
    requests, answers = cast(IO[bytes], child.stdin), cast(IO[bytes], child.stdout)
    with suppress(OSError, EOFError, ValueError, pickle.UnpicklingError):
        requests.write(request)
        requests.flush()
        replies.append(pickle.load(answers))


def serve() -> None:
    """The child's loop. The parent decides what Ctrl-C means."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if hasattr(signal, "pthread_sigmask"):  # python-sat installs its own handler, which can crash
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    threading.Thread(target=_die_with, args=(os.getppid(),), daemon=True).start()
    requests, replies = cast(BufferedReader, sys.stdin.buffer), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # what the work prints must not reach the replies
    with open(os.devnull) as sys.stdin:
        while requests.peek(1):
            reply: tuple[bool, Any]
            try:
                function, arguments = pickle.load(requests)
                reply = False, function(*arguments)
            except Exception as failure:
                reply = True, failure
            pickle.dump(pickle.dumps(reply), replies)
            replies.flush()
