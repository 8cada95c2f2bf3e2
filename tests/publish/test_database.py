import duckdb

from ratings.publish.database import publish_database


def test_a_reader_caught_opening_the_database_keeps_to_one_version(tmp_path):
    source, target = tmp_path / "warehouse.duckdb", tmp_path / "ratings.duckdb"
    resolved, published = [], []

    def reader_arrives(version):
        if version == target:
            resolved.append(target.resolve())

    for table in ("a", "b", "c"):
        with duckdb.connect(source) as con:
            con.execute(f"CREATE TABLE {table} (n INTEGER)")
        published.append(source.read_bytes())
        publish_database(source, target, reader_arrives)
    assert [resolved[-1].read_bytes(), target.read_bytes()] == published[1:]
    assert not target.is_symlink()
    assert list(tmp_path.glob(".replaced/*/*")) == [resolved[-1]]
