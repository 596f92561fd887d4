"""Kruschke's (2013) Student-t model in PyMC, compiled once per machine.

The data are arguments of the compiled density, so one compilation serves any number of groups of
any size. PyMC is called while numba compiles the kernel, and its code is linked into it. The
kernel's disk cache thus holds the whole model, and a later run need not even import PyMC.
"""

import logging
import pickle
from collections.abc import Callable
from functools import cache
from importlib.metadata import version
from typing import Any

from numba.extending import overload

from ...adjacency import Floats
from ...compiled import kernel
from .libraries import load

LogDensity = Callable[[Floats, Floats, Floats], tuple[float, Floats]]

MEAN_NU_MINUS_ONE = 29
PARAMETERS = ("mu", "log_sigma", "log_nu_minus_one")
SIGNATURE = "(float64[::1], float64[:, ::1], float64[:, ::1])"

log = logging.getLogger("credits_graph")


def student_t_model(points: Any, weights: Any) -> Any:
    """A row of weighted points per group, standardised by the group's median and robust scale."""
    import pymc as pm

    with pm.Model(check_bounds=False) as model:
        n_groups = points.shape[0]
        mu = pm.Normal("mu", 0, 100, shape=n_groups)
        sigma = pm.HalfNormal("sigma", 1000, shape=n_groups)
        nu = 1 + pm.Exponential("nu_minus_one", 1 / MEAN_NU_MINUS_ONE, shape=n_groups)
        values = pm.StudentT.dist(nu=nu[:, None], mu=mu[:, None], sigma=sigma[:, None])
        pm.Potential("likelihood", (weights * pm.logp(values, points)).sum())
    return model


@cache
def compiled_density() -> LogDensity:
    """The log posterior and its gradient, at a position that lists `PARAMETERS` in turn."""
    load("pytensor")  # Cached code imports it too.
    # numba keys its cache by what a kernel closes over, so an upgrade compiles the model anew.
    versions = f"PyMC {version('pymc')}, PyTensor {version('pytensor')}"

    def log_density(position: Floats, points: Floats, weights: Floats) -> tuple[float, Floats]:
        by_parameter = position.reshape(len(PARAMETERS), -1)
        density, gradient = _from_pymc(by_parameter, points, weights, versions)
        return density.item(), gradient.ravel()

    density: Any = kernel(log_density)
    try:
        density.compile(SIGNATURE)
    except EOFError, OSError, pickle.UnpicklingError:
        density.recompile()  # The cache is damaged, and this empties it.
        density.compile(SIGNATURE)
    if density.stats.cache_path is None:
        log.warning("The compiled model cannot be saved. Set NUMBA_CACHE_DIR to a writable folder.")
    return density


def _from_pymc(position: Floats, points: Floats, weights: Floats, versions: str) -> Any:
    """A name for compiled code to call. `_link_pymc` supplies the body."""
    raise TypeError("The density runs only as compiled code: unset NUMBA_DISABLE_JIT.")


@overload(_from_pymc)
def _link_pymc(position, points, weights, versions):  # type: ignore[no-untyped-def]
    log.warning("Compiling the Bayesian model. This is done once; later runs load the result.")
    density = _density_and_gradient()
    return lambda position, points, weights, versions: density(position, points, weights)


def _density_and_gradient() -> Any:
    import pymc as pm
    import pytensor
    import pytensor.tensor as pt
    from pymc.pytensorf import rewrite_pregrad
    from pytensor.graph import FunctionGraph, graph_replace, node_rewriter
    from pytensor.graph.rewriting.basic import in2out

    @node_rewriter([pt.psi])
    def digamma_by_difference(_: Any, node: Any) -> list[Any]:
        # numba cannot cache a call to SciPy's digamma. It occurs only in the gradient, which
        # steers the sampler's proposals and has no say in the posterior.
        (x,), step = node.inputs, 1e-4
        return [(pt.gammaln(x + step) - pt.gammaln(x - step)) / (2 * step)]

    # Without fast math, fresh and cached code round alike, so a seed gives the same draws in both.
    flags = {"cxx": "", "floatX": "float64", "numba__cache": False, "numba__fastmath": False}
    with pytensor.config.change_flags(**flags):
        inputs = position, points, weights = pt.matrices("position", "points", "weights")
        model = student_t_model(points, weights)
        rows = {variable: position[row] for row, variable in enumerate(model.value_vars)}
        density = rewrite_pregrad(graph_replace(model.logp(), rows))
        gradient: Any = pt.grad(density, position)
        graph = FunctionGraph(inputs, [density, gradient], clone=False)
        in2out(digamma_by_difference).rewrite(graph)
        return pm.compile(inputs, graph.outputs, mode="NUMBA").vm.jit_fn
