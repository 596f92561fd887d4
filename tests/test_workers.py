"""Threads, process pools and a real Dask cluster on loopback all give the local answer."""

import os
import socket
import uuid
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import pytest
from distributed import LocalCluster
from threadpoolctl import threadpool_info, threadpool_limits

import credits_graph as cg
from credits_graph.blas import one_blas_thread
from credits_graph.remote import connect
from credits_graph.workers import map_tasks


@pytest.fixture(scope="module")
def graph():
    return cg.demo(artists=6000, seed=8)


@pytest.fixture(scope="module")
def dask():
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with (
        LocalCluster(host="127.0.0.1", **options) as cluster,
        connect(cluster.scheduler_address) as executor,
    ):
        yield executor


@pytest.fixture(scope="module")
def processes():
    with ProcessPoolExecutor(2, mp_context=get_context("spawn")) as pool:
        yield pool


@pytest.fixture
def threads():
    with ThreadPoolExecutor(3) as pool:
        yield pool


@pytest.fixture(params=["threads", "processes", "dask"])
def executor(request):
    return request.getfixturevalue(request.param)


class FreshOnArrival:
    """Unpickles as a new random token, so that copies can be told apart."""

    def __reduce__(self):
        return uuid.uuid4, ()


def test_results_come_in_order_and_errors_reach_the_caller():
    assert list(map_tasks(pow, 2, range(50))) == [2**power for power in range(50)]
    with pytest.raises(ZeroDivisionError):
        list(map_tasks(divmod, 1, [3, 2, 0, 1]))


@pytest.mark.parametrize("method", ["exact", "sampled"])
def test_an_executor_gives_the_local_result(graph, executor, method):
    local = cg.geometric(graph, method=method, error=0.002)
    assert cg.geometric(graph, method=method, error=0.002, executor=executor).equals(local)


@pytest.mark.parametrize("kind", ["processes", "dask"])
def test_the_shared_argument_is_not_sent_with_every_task(kind, request):
    executor = request.getfixturevalue(kind)
    tokens = map_tasks(getattr, FreshOnArrival(), ["hex"] * 40, executor=executor)
    assert len(set(tokens)) <= 2


def test_a_killed_worker_changes_nothing(graph, dask, tmp_path, monkeypatch):
    local = cg.geometric(graph, method="exact")
    marker = tmp_path / "killed"

    def with_one_death(task, *arguments, **options):
        def die_once(*task_arguments):
            if not marker.exists():
                marker.touch()
                os._exit(1)
            return task(*task_arguments)

        return map_tasks(die_once, *arguments, **options)

    monkeypatch.setattr("credits_graph.centrality.search.map_tasks", with_one_death)
    assert cg.geometric(graph, method="exact", executor=dask).equals(local)
    assert marker.exists()


def test_two_threads_can_measure_at_once(graph, threads):
    def measure(method):
        return cg.centralities(graph, method=method)

    methods = ["exact", "hyperball", "sampled"] * 2
    for method, result in zip(methods, threads.map(measure, methods), strict=True):
        assert result.equals(measure(method))


def test_the_blas_limit_lasts_until_its_last_holder_leaves():
    def blas_threads():
        return min(pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas")

    with threadpool_limits(2):
        first, second = one_blas_thread(), one_blas_thread()
        first.__enter__()
        with second:
            first.__exit__(None, None, None)
            assert blas_threads() == 1
        assert blas_threads() == 2


def test_an_address_where_nothing_listens_is_named(monkeypatch):
    monkeypatch.setattr("credits_graph.remote.CONNECT_SECONDS", 0.2)
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = "tcp://{}:{}".format(*reserved.getsockname())
        with pytest.raises(cg.InputError, match=address), connect(address):
            pass
