import pytest

from ratings.errors import RatingsError
from ratings.sources.formats.rating_files import read_ratings

HEADER = "season,nba_id,rating\n"


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "mine.csv").write_text(text, encoding="utf-8")
        return read_ratings(tmp_path / "mine.csv").rows()

    return read


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "2024-25,7,1.5\n1999-00,7,-2\n",
        HEADER + "2024/25,7,1.5\n1999-2000,7,-2\n",
        "My ratings\n\nRating;Player ID;Season\n1,5;7;2024–25\n-2;7;1999-00\n",
        HEADER + "2024-25,7,1.5\n2024/2025,7,1.5\n2024-25,8,\n1999-00,7,-2\n",
    ],
)
def test_spellings_of_the_same_ratings(read, text):
    assert read(text) == [("2024-25", 7, 1.5), ("1999-00", 7, -2.0)]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("2025,7,1", "line 2: season '2025' is not written like 2024-25"),
        ("2024-26,7,1", "line 2: season '2024-26'"),
        ("2024-25,7,1\n2024/25,7,2", "line 3: nba_id '7' already has another rating"),
        ("2024-25,7,1e9", "line 2: rating .* cannot be points per 100"),
        ("2024-25,jamesle01,1", "line 2: nba_id 'jamesle01'"),
        ("2024-25,7,", "holds no ratings"),
    ],
)
def test_a_fault_is_named(read, rows, message):
    with pytest.raises(RatingsError, match=message):
        read(f"{HEADER}{rows}\n")
