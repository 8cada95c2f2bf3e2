import gzip
from datetime import UTC, date, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ratings.errors import RatingsError
from ratings.sources.tabular import sheets
from ratings.sources.tabular.tables import LINE, read_table
from tests.support.files import write

SHOTS = {"name": pl.String, "made": pl.Int64, "rating": pl.Float64}
ROWS = [("Ana Šarić", 1200, 0.5), ("Bo, Jr.", 3, -1.25)]
CLEAN = 'name,made,rating\nAna Šarić,1200,0.5\n"Bo, Jr.",3,-1.25\n'


@pytest.fixture
def read(tmp_path):
    def read(content, schema=SHOTS, **options):
        return read_table(write(tmp_path / "t.csv", content), schema, schema, **options)

    return read


@pytest.fixture
def column(read):
    def column(values, dtype, name="x", separator=","):
        lines = [f"n{separator}{name}", *(f'1{separator}"{value}"' for value in values)]
        return read("\n".join(lines), {"n": pl.Int8, name: dtype})[name].to_list()

    return column


SAVED = {
    "clean": CLEAN,
    "byte-order mark": "\ufeff" + CLEAN,
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.rstrip(),
    "title": 'Made shots, by name\n"2024-25\n\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,,\n  \n"),
    "total": CLEAN + "Total,1203,\n",
    "fenced": f"```csv\n{CLEAN}```\n",
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "joined files": CLEAN.replace("0.5\n", "0.5\nname,made,rating\n"),
    "semicolons": "sep=;\nname;made;rating\nAna Šarić;1.200;0,5\nBo, Jr.;3;-1,25\n",
    "tabs": "name\tmade\trating\nAna Šarić\t1,200\t.5\nBo, Jr.\t3\t−1.25\n",
    "bars and spaces": " Name | MADE |Rating\n Ana\xa0Šarić | 1 200 | 0.5\nBo, Jr. | 3 | (1.25)\n",
    "pandas": ',rating,name,made\n0,0.5,Ana Šarić,1200.0\n1,-1.25,"Bo, Jr.",3.0\n',
    "accents apart": CLEAN.replace("ć", "c\u0301"),
    "gzip": gzip.compress(CLEAN.encode()),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_a_table_reads_the_same_however_it_was_saved(read, content):
    assert read(content).rows() == ROWS


REFUSED = {
    "": "t.csv is empty",
    "name,rating\nA,1\n": "no column named made. Its columns are: name, rating",
    "Title\nname,made,rating\n\nA,many,1\n": "line 4: made 'many' is not a number",
    "name,made,rating\nA,2.5,1\n": "line 2: made '2.5' is not a whole number",
    "name,made,rating\nA,1,1\nB,2.125,1\n": "line 3: made '2.125' is not a whole number",
    "name,made,rating\nA,1,inf\n": "rating 'inf' is not a number",
    "name,made,rating\nA,1e30,1\n": "is out of range",
    "name,made,rating\nA,1.61E+09,1\n": "was rounded by a spreadsheet",
    "name;made;rating\nA;1;1,234\n": "line 2: rating '1,234' could have a decimal mark",
    "name;made;rating\nA;1;0.5\nB;1;1,5\n": "line 3: rating '1,5' is not a number",
    "name,made,rating\nA,1,1\nB,1,200,1\n": "line 3: more values than the header",
    'name,made,rating\nA,1,1\n"B,1,1\nC,1,1\n': "line 3: a quotation mark",
    "name,made,rating\nA,1,1\nB,1": "cut short",
    "name,made,Made,rating\nA,1,2,1\n": "more than one column named made",
    b"\x89PNG\0\0": "not text",
    b"PAR1 and no more": "damaged or incomplete Parquet",
}


@pytest.mark.parametrize(("content", "cause"), REFUSED.items(), ids=REFUSED.values())
def test_what_is_wrong_or_ambiguous_is_named(read, content, cause):
    with pytest.raises(RatingsError, match=cause):
        read(content)


def test_aliases_optional_columns_other_columns_and_lines(tmp_path):
    path = write(tmp_path / "t.csv", "Title\n,Player,Team,FG3M,FGM\n0,NA,x,1,007\n\n1,B,,2,NA\n")
    aliases = {"name": ["player"], "made": ["fgm", "fg3m"]}
    table = read_table(
        path, SHOTS, ["name"], aliases=aliases, filled=["name"], keep_others=True, numbered=True
    )
    assert table.columns == ["name", "made", "rating", "Team", "FG3M", LINE]
    assert table.rows() == [("NA", 7, None, "x", "1", 3), ("B", None, None, None, "2", 5)]


def test_a_column_that_must_be_filled(read):
    with pytest.raises(RatingsError, match="line 3: made has no value"):
        read("name,made,rating\nA,1,\nB,,1\n", filled=["made"])


def test_parquet_columns_are_brought_to_type(tmp_path):
    late = datetime(2024, 10, 23, 2, 30, tzinfo=UTC)
    rows = {"GAME_ID": [22400061.0] * 2, "n": [3.0, float("nan")], "day": [late, None]}
    pl.DataFrame(rows).write_parquet(tmp_path / "t.parquet")
    schema = {"game_id": pl.String, "n": pl.Int16, "day": pl.Date}
    assert read_table(tmp_path / "t.parquet", schema, schema).rows() == [
        ("0022400061", 3, date(2024, 10, 22)),
        ("0022400061", None, None),
    ]


def test_game_ids_get_their_zeros_back(column):
    spellings = ["0022400061", "22400061", "22400061.0", "22,400,061", "'0022400061"]
    assert column(spellings, pl.String, "Game ID") == ["0022400061"] * 5
    with pytest.raises(RatingsError, match="'61' is not an NBA game id"):
        column(["61"], pl.String, "Game ID")


@pytest.mark.parametrize(
    "spelling",
    [
        *("2024-10-22", "2024/10/22", "20241022", "2024-10-22T00:00:00Z", "2024-10-22 19:30:00"),
        *("2024-10-23T02:30:00Z", "2024-10-23 08:00:00+05:30", "10/22/2024", "10/22/24 7:30 PM"),
        *("22/10/2024", "22.10.2024", "OCT 22, 2024", "22-Oct-24", "Tuesday, October 22nd, 2024"),
        *("22 October 2024", "45587", "45587.0"),
    ],
)
def test_date_spellings(column, spelling):
    assert column([spelling, ""], pl.Date) == [date(2024, 10, 22), None]


def test_other_dates_settle_whether_day_or_month_is_first(column):
    assert column(["1/2/2025", "1/13/2025"], pl.Date)[0] == date(2025, 1, 2)
    assert column(["1/2/2025", "13/1/2025"], pl.Date)[0] == date(2025, 2, 1)
    assert column(["01.02.2025"], pl.Date) == [date(2025, 2, 1)]
    assert column(["5/19/63", "5/19/03"], pl.Date) == [date(1963, 5, 19), date(2003, 5, 19)]


@pytest.mark.parametrize(
    ("values", "cause"),
    [
        (["3/3/2025", "1/2/2025"], "line 3: x '1/2/2025' could have the day or the month first"),
        (["1/13/2025", "13/1/2025"], "line 3: x '13/1/2025' has the day first"),
        (["2025-02-30"], "is not a date"),
        (["Oct 22"], "is not a date"),
        (["1998"], "is not a date"),
    ],
)
def test_dates_are_never_guessed(column, values, cause):
    with pytest.raises(RatingsError, match=cause):
        column(values, pl.Date)


@given(
    numbers=st.lists(st.integers(-(10**9), 10**9), min_size=1, max_size=4),
    marks=st.sampled_from([",.", ".,", " ,", "'."]),
    separator=st.sampled_from(",;\t"),
)
def test_any_countrys_numbers_come_back(tmp_path_factory, numbers, marks, separator):
    style = str.maketrans(",.", marks)
    lines = [f'"{n / 100:,.2f}"'.translate(style) + f"{separator}x" for n in numbers]
    path = write(tmp_path_factory.getbasetemp() / "n.csv", "\n".join([f"a{separator}b", *lines]))
    table = read_table(path, {"a": pl.Float64, "b": pl.String}, ["a"])
    assert table["a"].to_list() == [n / 100 for n in numbers]


def test_limits_on_rows_and_columns(read, monkeypatch):
    with pytest.raises(RatingsError, match="more than 1,000 columns"):
        read("name,made,rating" + ",x" * 1000 + "\n")
    monkeypatch.setattr(sheets, "MAX_ROWS", 2)
    with pytest.raises(RatingsError, match="more than 2 rows"):
        read(CLEAN + "C,1,1\n")


def test_only_one_existing_file_is_a_table(tmp_path):
    with pytest.raises(RatingsError, match="is a folder"):
        read_table(tmp_path, SHOTS, [])
    with pytest.raises(RatingsError, match=r"absent\.csv does not exist"):
        read_table(tmp_path / "absent.csv", SHOTS, [])


@pytest.mark.parametrize("name", ["Ana", '"Ana"'])
@pytest.mark.parametrize("closed_by", ["", 'Cy",1,1\n'])
def test_an_unclosed_quote_is_refused_before_the_rest_is_parsed(
    tmp_path, monkeypatch, name, closed_by
):
    many = f"{name},1,1\n" * 300_000
    path = tmp_path / "large.csv"
    path.write_text(f'name,made,rating\n"Two\nlines",1,1\n{many}"Bo,1,1\n{many}{closed_by}')
    monkeypatch.delattr(pl, "read_csv")
    with pytest.raises(RatingsError, match="line 300004: a quotation mark is not closed"):
        read_table(path, {"name": pl.String}, ["name"])


def test_values_of_several_lines_are_read_all_through_a_large_file(tmp_path):
    value = "line\n" * 1000 + "end"
    path = tmp_path / "large.csv"
    path.write_text('The 6" list\nname,made\n' + f'"{value}",1\n' * 1000)
    assert read_table(path, {"name": pl.String}, ["name"])["name"].to_list() == [value] * 1000
