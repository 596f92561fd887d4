"""The feature table as plain numbers on one scale, ready for a linear model."""

import numpy as np
import pandas as pd

from ..errors import InputError
from ..genres import SUPER_GENRES
from ..groups import members

COUNTS = ["followers", "in_degree", "out_degree", "mutual", "coreachable", "lin", "harmonic"]
"""Heavy-tailed, and so taken as log(1 + x)."""
SHARES = ["pagerank", "eigenvector", "closeness"]
"""Heavy-tailed and tiny, and so taken as log(1 + x / mean)."""
BOUNDED = ["popularity", "reciprocity"]
MAY_BE_MISSING = ["popularity", "followers", "reciprocity"]


def feature_matrix(features: pd.DataFrame) -> pd.DataFrame:
    """Scale the result of `features` into a float32 table with no missing values.

    Each measure has mean 0 and standard deviation 1 over the artists for whom it is known, and
    is 0 for the others, whom a `*_missing` column flags. Each super-genre is a 0/1 column, and
    the embedding keeps its unit length.
    """
    if absent := [name for name in [*BOUNDED, *COUNTS, *SHARES] if name not in features]:
        raise InputError(f"Expected the table that `features` returns; {absent[0]!r} is absent.")
    columns = {name: _standardised(features[name].astype(float)) for name in BOUNDED}
    for name in COUNTS + SHARES:
        values = features[name].astype(float)
        unit = values.mean() if name in SHARES else 1
        columns[name] = _standardised(np.log1p(values / unit))
    for name in MAY_BE_MISSING:
        columns[f"{name}_missing"] = features[name].isna().to_numpy(np.float32)

    rows_of = members(features["super_genres"])
    for genre in dict.fromkeys([*SUPER_GENRES, *rows_of]):
        columns[f"genre_{genre}"] = np.zeros(len(features), np.float32)
        columns[f"genre_{genre}"][rows_of.get(genre, [])] = 1
    columns["genre_missing"] = (features["super_genres"].map(len) == 0).to_numpy(np.float32)

    embedding = features.filter(regex=r"^embedding_\d+$")
    columns |= {name: np.nan_to_num(values.to_numpy()) for name, values in embedding.items()}
    columns["embedding_missing"] = embedding["embedding_0"].isna().to_numpy(np.float32)
    return pd.DataFrame(columns, index=features.index, copy=False)


def _standardised(values: pd.Series) -> np.ndarray:
    # Round-off in a constant column must not be blown up into a signal.
    if not values.max() - values.min() > 1e-9:
        return np.zeros(len(values), np.float32)
    return ((values - values.mean()) / values.std(ddof=0)).fillna(0).to_numpy(np.float32)
