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


def paired_table(rates: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """From a rate per listener and policy: each policy's mean, and its gain over `baseline`."""
    rows = [
        (policy, *ratio_interval(rates[policy]), *ratio_interval(rates[policy] - rates[baseline]))
        for policy in rates
    ]
    columns = ["policy", "hit_rate", "low", "high", "gain", "gain_low", "gain_high"]
    return pd.DataFrame(rows, columns=columns).assign(
        low=lambda table: table["low"].clip(lower=0), high=lambda table: table["high"].clip(upper=1)
    )


def shown(table: pd.DataFrame) -> str:
    return table.to_string(index=False, float_format="{:.4f}".format)
