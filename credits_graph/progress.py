"""Progress bars for long steps. Setting TQDM_DISABLE=1 silences them."""

from tqdm import tqdm

QUIET_SECONDS = 2

_NO_BAR = tqdm(disable=True)


def progress_bar(label: str | None, total: int | None = None, *, unit: str = "step") -> tqdm:
    """A bar that appears only once the step has proved slow. With no label, it never does."""
    if label is None:
        return _NO_BAR
    return tqdm(
        desc=label, total=total, unit=unit, delay=QUIET_SECONDS, mininterval=0.5, leave=False
    )
