"""95% intervals that treat listeners, not their single picks, as the independent units."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtrit


def ratio_interval(totals: ArrayLike, sizes: ArrayLike = 1.0) -> tuple[float, float, float]:
    """sum(totals) / sum(sizes) with its bounds, given one total and one size per listener.

    With sizes of 1 this is Student's interval for a mean; otherwise the delta method's.
    """
    totals, sizes = np.broadcast_arrays(np.asarray(totals, float), np.asarray(sizes, float))
    informative = np.count_nonzero(sizes)
    if informative == 0:
        return np.nan, np.nan, np.nan
    ratio = totals.sum() / sizes.sum()
    if informative == 1:
        return ratio, np.nan, np.nan
    variance = np.sum((totals - ratio * sizes) ** 2) * informative / (informative - 1)
    margin = stdtrit(informative - 1, 0.975) * np.sqrt(variance) / sizes.sum()
    return ratio, ratio - margin, ratio + margin


def rate_table(rates: pd.DataFrame) -> pd.DataFrame:
    """From a rate for each listener and policy, each policy's mean with its bounds."""
    rows = [(policy, *np.clip(ratio_interval(rates[policy]), 0, 1)) for policy in rates]
    return pd.DataFrame(rows, columns=["policy", "hit_rate", "low", "high"])


def gain_table(rates: pd.DataFrame, pairs: list[tuple[str, str]]) -> pd.DataFrame:
    """The mean gain of each pair's first policy over its second, on the same listeners."""
    rows = [(one, other, *ratio_interval(rates[one] - rates[other])) for one, other in pairs]
    return pd.DataFrame(rows, columns=["policy", "over", "gain", "low", "high"])


def shown(table: pd.DataFrame) -> str:
    return table.to_string(index=False, float_format="{:.4f}".format)
