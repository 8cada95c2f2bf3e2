"""Damaging a DuckDB file as a failing disk would."""

import duckdb

from ratings.warehouse.blocks import BLOCK_BYTES, FIRST_BLOCK


def zero(path, at):
    with path.open("rb+") as file:
        file.seek(at)
        file.write(bytes(4096))


def zero_in_block(path, block):
    zero(path, FIRST_BLOCK + block * BLOCK_BYTES + 8)


def zero_in_column(path, table, column):
    with duckdb.connect(path, read_only=True) as con:
        [(block, offset)] = con.execute(
            f"SELECT block_id, block_offset FROM pragma_storage_info('{table}') "
            "WHERE column_name = ? AND block_id >= 0 LIMIT 1",
            [column],
        ).fetchall()
    zero(path, FIRST_BLOCK + block * BLOCK_BYTES + 8 + offset)
