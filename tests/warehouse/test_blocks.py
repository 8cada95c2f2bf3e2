import shutil

import duckdb
import pytest

from ratings.warehouse.blocks import BLOCK_BYTES, FIRST_BLOCK, fingerprint, is_damaged
from tests.support.damage import zero, zero_in_block


@pytest.fixture(params=["v1.0.0", "latest"])
def database(tmp_path, request):
    """With free blocks between those in use."""
    path = tmp_path / "test.duckdb"
    with duckdb.connect(path, config={"storage_compatibility_version": request.param}) as con:
        for table in ("dropped", "kept"):
            con.execute(f"CREATE TABLE {table} AS SELECT hash(range) AS n FROM range(100000)")
            con.execute("CHECKPOINT")
        con.execute("DROP TABLE dropped")
    return path


def test_damage_is_found_in_just_the_blocks_that_duckdb_uses(database, tmp_path):
    with duckdb.connect(database, read_only=True) as con:
        [(total, free)] = con.sql(
            "SELECT total_blocks, free_blocks FROM pragma_database_size()"
        ).fetchall()
        used = con.sql(
            "SELECT block_id FROM pragma_storage_info('kept') WHERE block_id >= 0 "
            "UNION SELECT block_id FROM pragma_metadata_info()"
        ).fetchall()
    found = []
    for block in range(total):
        copy = shutil.copyfile(database, tmp_path / "copy")
        zero_in_block(copy, block)
        found += [(block,)] * is_damaged(copy)
    assert not is_damaged(database)
    assert free > 0 and found == sorted(used)


@pytest.mark.parametrize("at", range(0, FIRST_BLOCK, 4096))
def test_a_zeroed_header_is_damage(database, at):
    zero(database, at)
    assert is_damaged(database)


@pytest.mark.parametrize("size", [0, 100, FIRST_BLOCK + BLOCK_BYTES + 9])
def test_a_file_cut_short_is_damaged(database, size):
    database.write_bytes(database.read_bytes()[:size])
    assert is_damaged(database)


def test_the_fingerprint_changes_with_a_write_and_not_with_opening(database):
    before = fingerprint(database)
    duckdb.connect(database).close()
    assert fingerprint(database) == before
    with duckdb.connect(database) as con:
        con.execute("INSERT INTO kept VALUES (1)")
    assert fingerprint(database) != before
