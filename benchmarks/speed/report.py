"""The lines of the tables, their statuses, and the checks that come before them."""

import inspect
from collections.abc import Iterator
from dataclasses import astuple, dataclass

from .timing import Timing

HEADING = ("Work", "Measured", "Beside", "Ratio", "Target", "Verdict")


@dataclass(frozen=True)
class Line:
    work: str
    measured: str = ""
    beside: str = ""
    ratio: str = ""
    target: str = ""
    verdict: str = ""


Row = Iterator[Line | str]  # a string is a note under the table


class NoPeer(Exception):
    """A peer is not installed, or was not asked for."""


class CheckFailed(Exception):
    """The answers differ, or the work that was timed is not the work that was meant."""


def check(holds: object, claim: str) -> str:
    if not holds:
        raise CheckFailed(claim)
    return f"Checked: {claim}"


def verdict(met: bool) -> str:
    return "met" if met else "**missed**"


def faster(work: str, ours: Timing, peer: Timing | NoPeer, times: float) -> Line:
    if isinstance(peer, NoPeer):
        return Line(work, str(ours), str(peer), "", f"{times:g}× faster", "no peer")
    ratio = peer.wall / ours.wall
    met = verdict(ratio >= times)
    return Line(work, str(ours), str(peer), f"{ratio:.1f}×", f"{times:g}× faster", met)


def within(work: str, ours: Timing, seconds: float) -> Line:
    return Line(
        work, str(ours), target=f"under {seconds:g} s", verdict=verdict(ours.wall < seconds)
    )


def growth(work: str, large: Timing, usual: Timing, most: float | None = None) -> Line:
    ratio = large.wall / usual.wall
    judged = (f"at most {most:.3g}×", verdict(ratio <= most)) if most else ()
    return Line(work, str(large), str(usual), f"{ratio:.2f}×", *judged)


def memory_growth(large: Timing, usual: Timing, most: float) -> Line:
    ratio = large.megabytes / usual.megabytes
    sizes = (f"{timing.megabytes:,.0f} MB" for timing in (large, usual))
    judged = f"at most {most:.3g}×", verdict(ratio <= most)
    return Line("Its peak memory", *sizes, f"{ratio:.2f}×", *judged)


def print_section(name: str, about: str, found: list[Line | str]) -> None:
    print(f"## {name}\n\n{inspect.cleandoc(about)}\n")
    lines = [astuple(item) for item in found if isinstance(item, Line)]
    used = [column for column in range(len(HEADING)) if any(line[column] for line in lines)]
    for cells in (HEADING, ("---",) * len(HEADING), *lines):
        print("|", " | ".join(cells[column] for column in used), "|")
    notes = "".join(f"- {item}\n" for item in found if isinstance(item, str))
    print(f"\n{notes}" if notes else "", flush=True)
