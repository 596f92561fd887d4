"""Spreading independent tasks over this machine's threads, or over an Executor's workers."""

import threading
from collections import deque
from collections.abc import Callable, Generator, Iterable
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import ExitStack, closing
from functools import partial
from itertools import islice
from typing import Any

from numba import config

from .progress import progress_bar
from .remote import Submit, sharing

REMOTE_QUEUE_LENGTH = 128

_this_thread = threading.local()


def thread_count() -> int:
    """The cores, or NUMBA_NUM_THREADS. Inside a task it is 1: the cores are already taken."""
    return 1 if _inside_task() else int(config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


def map_tasks[Shared, Item, Result](
    function: Callable[[Shared, Item], Result],
    shared: Shared,
    items: Iterable[Item],
    *,
    executor: Executor | None = None,
    label: str | None = None,
    max_threads: int | None = None,
) -> Generator[Result]:
    """Yield `function(shared, item)` for each item, in order.

    An executor's workers each receive `shared` once; `function` must then be importable.
    With a `label`, a slow run shows its progress. Stopping early cancels the remaining tasks.
    """
    items = list(items)
    threads = min(thread_count(), len(items), max_threads or len(items))
    task = partial(_as_task, function)
    with ExitStack() as stack:
        bar = stack.enter_context(progress_bar(None if _inside_task() else label, len(items)))
        if executor is None and threads <= 1:
            results = (function(shared, item) for item in items)
        else:
            queue_length = REMOTE_QUEUE_LENGTH if executor else 2 * threads
            executor = executor or stack.enter_context(ThreadPoolExecutor(threads))
            submit = stack.enter_context(sharing(executor, task, shared))
            results = stack.enter_context(closing(_in_order(submit, items, queue_length)))
        for result in results:
            bar.update()
            yield result


def _in_order(submit: Submit, items: list[Any], queue_length: int) -> Generator[Any]:
    """A queue of fixed length bounds the results that wait in memory for their turn."""
    submissions = map(submit, items)
    queue = deque(islice(submissions, queue_length))
    try:
        while queue:
            result = queue.popleft().result()
            queue.extend(islice(submissions, 1))
            yield result
    finally:
        for future in queue:
            future.cancel()


def _inside_task() -> bool:
    return getattr(_this_thread, "inside_task", False)


def _as_task[Result](function: Callable[..., Result], *arguments: Any) -> Result:
    was_inside, _this_thread.inside_task = _inside_task(), True
    try:
        return function(*arguments)
    finally:
        _this_thread.inside_task = was_inside
