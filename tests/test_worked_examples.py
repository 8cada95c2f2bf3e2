"""Runs the manual's examples, and checks what its text says about their results."""

import re
from pathlib import Path

import pytest

from tests.support.manual import DOCS, follow_page


@pytest.fixture
def follow(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda page, home: follow_page(DOCS / page, home)


def test_the_library_page(follow, demo_home):
    found, _ = follow("library.md", demo_home)
    assert found["together"].estimate == pytest.approx(found["fit"].table["net"].head(2).sum())


def test_the_rapm_page(follow, demo_home):
    _, printed = follow("rapm.md", demo_home)
    assert printed
    assert all("Net" in output for output in printed.values())


def test_the_worked_examples(follow, real_home):
    found, printed = follow("worked-examples.md", real_home)

    def rows(options):
        return printed[f"ratings fit 2024-25 {options}"].split("─\n")[1].splitlines()

    assert found["batters"]["weight", "estimate"].row(0) == pytest.approx((0.212, 0.294), abs=5e-4)
    assert found["prior"] == pytest.approx((0.36022, 0.00073147), rel=1e-4)
    name, *figures = found["shooters"]["name", "raw", "estimate"].row(0)
    assert (name, figures) == ("Zach LaVine", pytest.approx([0.446, 0.414], abs=5e-4))
    [hottest] = found["hottest"].to_dicts()
    assert (hottest["made"], round(hottest["pace_made"])) == (67, 392)
    assert hottest["total_low"] < 320 < hottest["total_high"]
    assert hottest["total_made"] < 340

    assert re.match(r"Shai Gilgeous-Alexander .* \+918 ", rows("--model raw --limit 5")[0])
    assert rows("--model on-off --min-minutes 1000 --limit 5")[0].startswith("Nikola Joki")
    top_ten = " ".join(rows("--form signed --unweighted --penalty 1000 --limit 10"))
    assert all(name in top_ten for name in ("Gilgeous", "Luka", "Finney-Smith", "Joki", "Towns"))
    assert Path("curve.svg").is_file()
    assert found["trade"].chance_positive < 0.1
    assert found["trade"].high - found["trade"].low > 10
    assert found["shai_ranks"].filter(rank=1)["chance"].item() < 0.25
    assert found["favourites"]["name"][0] == "Shai Gilgeous-Alexander"
