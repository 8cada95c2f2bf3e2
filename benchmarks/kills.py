"""Kill imports and runs at random moments, and count what was lost.

python -m benchmarks.kills [KILLS]
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.support.kills import Trials

if __name__ == "__main__":
    kills = int(sys.argv[1]) if sys.argv[1:] else 200
    with TemporaryDirectory() as folder:
        trials = Trials(Path(folder))
        trials.run(kills, seed=1)
    print(f"{kills} kills, {trials.reads:,} reads meanwhile, {len(trials.faults)} faults")
    print(*trials.faults, sep="\n", end="")
    sys.exit(bool(trials.faults))
