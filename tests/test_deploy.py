"""Each deployment file against its own checker, where that is installed."""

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
