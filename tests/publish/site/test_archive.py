import shutil
from xml.etree import ElementTree

from ratings.publish.formats import long_date, moment
from ratings.warehouse.connection import rows, value
from tests.support.site import numbers, read, rendered

ATOM = "{http://www.w3.org/2005/Atom}"


def contents(site):
    return {path.relative_to(site): path.read_bytes() for path in site.rglob("*") if path.is_file()}


def page_of(snapshot):
    return f"archive/{snapshot['as_of']}-v{snapshot['version']}.html"


def test_every_snapshot_is_in_the_archive(site, con):
    expected = {f"../{page_of(snapshot)}" for snapshot in rows(con, "FROM snapshots")}
    assert len(expected) > 5
    assert expected <= set(read(site / "archive/index.html").links)


def test_a_past_season_has_its_final_board(site, con):
    earlier = "FROM standing_snapshots WHERE season < (SELECT season FROM current_snapshot)"
    [final] = rows(con, f"{earlier} ORDER BY as_of DESC LIMIT 1")
    stored = rows(con, "FROM leaderboard_on($day) WHERE model = 'rapm'", day=final["as_of"])
    shown = read(site / f"archive/{final['season']}-rapm.html").rows
    assert len(shown) == len(stored)
    assert shown[0][2] == stored[0]["name"]
    assert numbers(shown[0][4]) == [round(stored[0]["net"], 1)]


def test_unchanged_pages_are_linked_and_the_site_is_the_same(site, con, tmp_path):
    previous = shutil.copytree(site, tmp_path / "previous")
    lost, *kept = sorted(previous.glob("archive/*-*.html"))
    lost.unlink()
    again = rendered(con, tmp_path / "again", previous)
    assert contents(again) == contents(site)
    assert all((again / "archive" / page.name).samefile(page) for page in kept)
    assert not (again / "index.html").samefile(previous / "index.html")


def test_a_correction_adds_a_page_and_marks_the_old_one(site, con, tmp_path):
    [old] = rows(con, "FROM current_snapshot")
    con.execute("""
        CREATE TEMP TABLE old AS SELECT snapshot_id FROM current_snapshot;
        INSERT INTO rating_history SELECT * REPLACE (9999 AS snapshot_id, net + 0.25 AS net)
        FROM rating_history WHERE snapshot_id IN (FROM old);
        INSERT INTO source.methods SELECT 9999, model, method
        FROM source.methods WHERE snapshot_id IN (FROM old);
        INSERT INTO source.last_games SELECT 9999, game_id
        FROM source.last_games WHERE snapshot_id IN (FROM old);
        INSERT INTO snapshots
        SELECT * REPLACE (9999 AS snapshot_id, version + 1 AS version, 'published' AS kind)
        FROM current_snapshot
    """)
    before = (site / page_of(old)).read_bytes()
    after = rendered(con, tmp_path / "after", site)
    [new] = rows(con, "FROM current_snapshot")
    assert (site / page_of(old)).read_bytes() == before
    assert read(after / page_of(old)).rows == read(site / page_of(old)).rows
    assert read(after / page_of(new)).rows != read(site / page_of(old)).rows
    assert "It has been replaced" in read(after / page_of(old)).text
    assert "It has been replaced" not in read(after / page_of(new)).text
    movers = read(after / "movers.html").text
    assert "since the last version" in movers
    assert "correction" in movers


def test_a_night_says_what_it_covers_and_when_it_was_up_and_links_its_neighbours(con, tmp_path):
    con.execute("UPDATE snapshots SET kind = 'published', created_at = as_of + INTERVAL 33 HOUR")
    site = rendered(con, tmp_path / "site")
    before, night, after = rows(con, "FROM standing_snapshots ORDER BY as_of")[-3:]
    page = read(site / page_of(night))
    assert f"games of {night['season']} through {long_date(night['as_of'])}" in page.text
    up, down = (moment(each["created_at"]) for each in (night, after))
    assert f"Published on {up}. It was on the site until {down}." in page.text
    assert {f"../{page_of(before)}", f"../{page_of(after)}"} <= set(page.links)


def test_feed_ids_belong_to_the_home_and_not_to_its_address(con, tmp_path):
    def ids(name, url):
        feed = ElementTree.parse(rendered(con, tmp_path / name, url=url) / "feed.xml")
        return {element.text for element in feed.iter(f"{ATOM}id")}

    ours = ids("a", None)
    assert ids("b", "https://example.com/nba") == ours
    con.execute("UPDATE runs SET started_at = started_at + INTERVAL 1 SECOND")
    assert ids("c", None).isdisjoint(ours)


def test_a_restored_database_does_not_inherit_another_snapshots_page(site, con, tmp_path):
    con.execute("UPDATE snapshots SET created_at = created_at + INTERVAL 1 DAY")
    after = rendered(con, tmp_path / "after", site)
    assert all(page.stat().st_nlink == 1 for page in after.rglob("*.html"))


def test_the_feed_is_atom_with_absolute_links(con, tmp_path):
    site = rendered(con, tmp_path / "site", url="https://example.com/nba")
    feed = ElementTree.parse(site / "feed.xml").getroot()
    entries = feed.findall(f"{ATOM}entry")
    for element in [feed, *entries]:
        assert all(element.findtext(f"{ATOM}{name}") for name in ("id", "title", "updated"))
    assert len({entry.findtext(f"{ATOM}id") for entry in entries}) == len(entries) > 5
    newest = entries[0].find(f"{ATOM}link").get("href")
    name = value(con, "SELECT as_of || '-v' || version FROM current_snapshot")
    assert newest == f"https://example.com/nba/archive/{name}.html"
