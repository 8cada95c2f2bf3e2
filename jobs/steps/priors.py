"""Caching each season's priors, so that a night never reads earlier seasons."""

import pickle
import shutil
from contextlib import suppress

from ratings.atomic import write_file
from ratings.league import seasons_before
from ratings.models.estimates import SEASONS_USED, Priors, prepare
from ratings.warehouse.connection import Connection
from ratings.warehouse.history import read_history
from ratings.warehouse.snapshots import SnapshotSpec

from ..runtime.home import Home


def priors_for(con: Connection, home: Home, spec: SnapshotSpec) -> Priors:
    path = home.cache / spec.season / f"{spec.earlier_digest}-{spec.code_version}.pickle"
    with suppress(Exception):  # absent, damaged, or from another release of polars
        cached: Priors = pickle.loads(path.read_bytes())
        return cached
    priors = prepare(read_history(con, seasons_before(spec.season, SEASONS_USED)), spec.season)
    shutil.rmtree(path.parent, ignore_errors=True)
    path.parent.mkdir(parents=True)
    write_file(path, pickle.dumps(priors))
    return priors
