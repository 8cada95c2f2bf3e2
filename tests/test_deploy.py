"""Each deployment file against its own checker, where that is installed."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

DEPLOY = Path(__file__).parents[1] / "deploy"


def complaints(*command):
    result = subprocess.run(command, capture_output=True, text=True)
    return result.returncode, result.stdout + result.stderr


@pytest.mark.skipif(not shutil.which("systemd-analyze"), reason="needs systemd")
def test_the_unit(tmp_path):
    unit = (DEPLOY / "ratings.service").read_text()
    copy = tmp_path / "ratings.service"
    copy.write_text(unit.replace("/opt/ratings/bin", str(Path(sys.executable).parent)))
    code, said = complaints("systemd-analyze", "verify", copy)
    assert (code, copy.name in said) == (0, False), said


def test_the_compose_file():
    for compose in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(compose[0]) and complaints(*compose, "version")[0] == 0:
            assert complaints(*compose, "-f", DEPLOY / "compose.yaml", "config", "-q") == (0, "")
            return
    pytest.skip("needs Docker Compose")


@pytest.mark.skipif(not shutil.which("actionlint"), reason="needs actionlint")
def test_the_workflow():
    assert complaints("actionlint", DEPLOY / "nightly.yml") == (0, "")


def run_step(name, folder):
    """Run a step's script with stand-ins for `gh` and `ratings`; give its code and their calls."""
    step = (DEPLOY / "nightly.yml").read_text().split(f"- name: {name}\n")[1]
    script = re.search(r"run: \|?((?:.+|\n {10})+)", step)[1]
    stand_ins = "".join(f'{each}() {{ echo {each} "$@" >&2; }}; ' for each in ("gh", "ratings"))
    variables = {"RATINGS_HOME": ".", "RUNNER_TEMP": "..", "SEASONS": "2023-24 $(false)"}
    done = subprocess.run(
        ["bash", "-eo", "pipefail", "-c", f"{stand_ins} gpg() {{ cat >/dev/null; }}; {script}"],
        cwd=folder,
        env=os.environ | variables,
        capture_output=True,
        text=True,
    )
    return done.returncode, done.stderr


def test_the_workflow_enables_itself_by_its_files_name(tmp_path):
    assert run_step("Stay scheduled", tmp_path) == (0, "gh workflow enable nightly.yml\n")


def test_the_workflow_backfills_and_takes_its_input_as_text(tmp_path):
    assert run_step("Backfill", tmp_path) == (0, "ratings backfill -- 2023-24 $(false)\n")


def test_the_workflow_saves_only_a_home_that_was_found_whole(tmp_path):
    assert run_step("Save the home", tmp_path) == (1, "")
    (tmp_path / "ratings.duckdb").touch()
    assert "gh release upload state" in run_step("Save the home", tmp_path)[1]
