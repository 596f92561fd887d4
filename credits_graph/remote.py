"""Running tasks on an Executor, so that their large shared argument reaches each worker once."""

import pickle
import sys
import tempfile
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any

from .errors import InputError

Submit = Callable[[Any], Future[Any]]

CONNECT_SECONDS = 10


@contextmanager
def connect(address: str | None) -> Iterator[Executor | None]:
    """An executor on the Dask scheduler at `address`. With no address, None: run locally."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise InputError('A scheduler needs Dask: install the "dask" extra.') from None
    try:
        client = Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"No Dask scheduler answers at {address}: {error}") from None
    with client:
        yield client.get_executor()


@contextmanager
def sharing(executor: Executor, task: Callable[[Any, Any], Any], shared: Any) -> Iterator[Submit]:
    """Yield a function that submits `task(shared, item)`.

    The Executor interface has no way to broadcast, so Dask and process pools each get their
    own. Any other executor is handed `shared` with every task, which costs threads nothing.
    """
    dask = sys.modules.get("distributed.cfexecutor")
    if dask and isinstance(executor, dask.ClientExecutor):
        # A task's result, unlike scattered data, is made again if the workers holding it die.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            held = executor._client.submit(pickle.loads, pickle.dumps(shared), pure=False)
        yield lambda item: executor.submit(task, held, item)
    elif isinstance(executor, ProcessPoolExecutor):
        with tempfile.TemporaryDirectory() as private_folder:
            path = Path(private_folder, "shared")
            path.write_bytes(pickle.dumps(shared))
            yield lambda item: executor.submit(_with_loaded, task, path, item)
    else:
        yield lambda item: executor.submit(task, shared, item)


def _with_loaded(task: Callable[[Any, Any], Any], path: Path, item: Any) -> Any:
    return task(_loaded(path), item)


@lru_cache(maxsize=1)
def _loaded(path: Path) -> Any:
    return pickle.loads(path.read_bytes())
