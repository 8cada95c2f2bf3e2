import ast
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.util import resolve_name
from pathlib import Path

import pytest

from ratings.publish.labels import MODELS
from tests.support.homes import query

ROOT = Path(__file__).parents[1]
# What each layer may import, besides itself and the modules at the top of the package.
MAY_IMPORT = {
    "demo_league": set(),
    "sources": set(),
    "stints": {"sources"},
    "models": {"stints"},
    "evaluation": {"stints", "models"},
    "warehouse": {"sources", "stints", "models"},
    "publish": {"warehouse", "models", "evaluation"},
}


def layers_imported(path):
    package = ".".join(path.relative_to(ROOT).parent.parts)
    names = (
        resolve_name("." * node.level + (node.module or ""), package)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8")))
        if isinstance(node, ast.ImportFrom)
    )
    found = {name.split(".")[1] for name in names if name.startswith("ratings.")}
    return found & {*MAY_IMPORT, "jobs"}


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_data_never_flows_backwards(layer):
    for path in (ROOT / "ratings" / layer).rglob("*.py"):
        assert layers_imported(path) <= {layer, *MAY_IMPORT[layer]}, path


def test_every_fitted_model_has_its_words_and_its_noise(demo_home):
    moves = query(demo_home, "SELECT DISTINCT model, exceeds_noise IS NOT NULL FROM movers(1)")
    assert set(moves) == {(model.key, True) for model in MODELS}


def test_a_wheel_would_hold_every_source_file():
    built = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["tool"]["setuptools"]
    endings = tuple(pattern.lstrip("*/") for pattern in built["package-data"]["*"])
    for package, folder in built["package-dir"].items():
        for path in (ROOT / folder).rglob("[!.]*.*"):
            if path.suffix == ".py":
                inner = path.parent.relative_to(ROOT / folder).parts
                assert ".".join([package, *inner]) in built["packages"], path
            elif path.suffix != ".pyc":
                assert path.name.endswith(endings), path


def test_every_link_in_the_manual_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for link in re.findall(r"\]\((?!https?:)([^) ]+)\)", page.read_text(encoding="utf-8")):
            name, _, anchor = link.partition("#")
            target = page.parent / name if name else page
            assert target.exists(), (page.name, link)
            if anchor:
                headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
                anchors = [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
                assert anchor in anchors, (page.name, link)


def test_a_night_with_nothing_new_loads_no_heavy_library(demo_home, tmp_path):
    home = shutil.copytree(demo_home, tmp_path / "home", symlinks=True)
    command = [sys.executable, "-X", "importtime", "-m", "ratings.jobs", "--home", home]
    night = subprocess.run([*command, "run", "--offline"], capture_output=True, text=True)
    assert "Nothing new" in night.stderr and " duckdb\n" in night.stderr
    assert not re.findall(r" (polars|numpy|scipy|jinja2|httpx)\n", night.stderr)
