from ratings.publish import database
from ratings.publish.database import publish_database


def test_a_reader_caught_opening_the_database_keeps_to_one_version(tmp_path, monkeypatch):
    source, target = tmp_path / "warehouse.duckdb", tmp_path / "ratings.duckdb"
    copy, resolved = database.copy_database, []

    def copy_as_a_reader_arrives(source, target, not_before):
        resolved.append(target.resolve())
        copy(source, target, not_before)

    monkeypatch.setattr(database, "copy_database", copy_as_a_reader_arrives)
    for version in ("first", "second", "third"):
        source.write_text(version)
        publish_database(source, target)
    assert (resolved[-1].read_text(), target.read_text()) == ("second", "third")
    assert not target.is_symlink()
    assert list(tmp_path.glob(".replaced/*/*")) == [resolved[-1]]
