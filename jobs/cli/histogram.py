"""A histogram for the terminal."""

from collections import Counter
from collections.abc import Sequence
from math import floor

from ratings.publish.formats import signed_range

BIN_WIDTHS = (0.5, 1, 2, 5, 10, 20, 50)
MOST_BINS = 18
BAR_LENGTH = 40


def histogram(values: Sequence[float]) -> str:
    """One line per bin. Zero is always an edge, so the bars split by who is better."""
    spread = max(values) - min(values)
    width = next((width for width in BIN_WIDTHS if spread <= width * MOST_BINS), spread / MOST_BINS)
    counts = Counter(floor(value / width) for value in values)
    tallest = max(counts.values())
    return "\n".join(
        f"{signed_range(step * width, (step + 1) * width):>16} "
        f"{('█' if step >= 0 else '░') * round(BAR_LENGTH * counts[step] / tallest)} {counts[step]}"
        for step in range(min(counts), max(counts) + 1)
    )
