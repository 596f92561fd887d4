"""Compiled code: its cache, and the places that it must work from."""

import multiprocessing
import os
import shutil
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

import numba
import pandas as pd
import pytest

import bandits as bd

# Prints a result, and then how many functions came from the disk cache.
SCRIPT = """
from bandits import compiled
from bandits.policies.parts import kl_bound
def bound(mean):
    return kl_bound(mean, 0.0)
print(compiled.specialise(bound, 0.5)(0.5), len(compiled._DISPATCHERS[0].stats.cache_hits))
"""


def simulate(executor=None):
    coins = bd.Bernoulli([0.2, 0.5])
    return bd.simulate([bd.UCB1(), bd.Thompson()], coins, rounds=3000, runs=3, executor=executor)


@pytest.fixture
def install(tmp_path):
    source = Path(bd.__file__).parent
    shutil.copytree(source, tmp_path / "bandits", ignore=shutil.ignore_patterns("__pycache__"))
    (tmp_path / "script.py").write_text(SCRIPT)
    return tmp_path


def run_script(install):
    blocked = str(install / "script.py" / "home")  # Nobody can make a folder inside a file.
    env = {name: value for name, value in os.environ.items() if name != "NUMBA_CACHE_DIR"}
    env |= {"HOME": blocked, "XDG_CACHE_HOME": blocked}
    return subprocess.check_output([sys.executable, install / "script.py"], env=env, text=True)


def test_the_cache_is_used_until_a_callee_changes(install):
    assert [run_script(install), run_script(install)] == ["0.5 0\n", "0.5 1\n"]
    callee = install / "bandits" / "policies" / "parts.py"
    callee.write_text(callee.read_text().replace("return mean\n", "return mean / 2\n"))
    assert run_script(install) == "0.25 0\n"


def test_it_works_with_nowhere_to_cache(install):
    (install / "__pycache__").touch()  # Unlike permissions, this stops root too.
    assert run_script(install) == "0.5 0\n"
    assert list(install.rglob("*.nbi")) == []


def test_two_threads_can_simulate_at_once():
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(simulate, [None, None])
    pd.testing.assert_frame_equal(first.curves, second.curves)


def test_a_process_pool_gives_the_local_results():
    local = simulate()
    with ProcessPoolExecutor(2, multiprocessing.get_context("spawn")) as pool:
        pd.testing.assert_frame_equal(simulate(pool).curves, local.curves)


def test_other_peoples_tuples_keep_fields_named_like_our_methods():
    class Summary(NamedTuple):
        mean: float
        select: int

    simulate()
    assert numba.njit(lambda summary: summary.mean + summary.select)(Summary(0.5, 2)) == 2.5
