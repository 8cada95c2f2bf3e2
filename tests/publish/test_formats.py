from datetime import date, datetime

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from ratings.publish import formats


@pytest.mark.parametrize(
    ("name", "values", "written"),
    [
        ("signed", [4.24], "+4.2"),
        ("signed", [-0.66], "−0.7"),
        ("signed", [-0.04], "0.0"),
        ("signed", [10, 0], "+10"),
        ("signed", [None], "–"),
        ("signed_range", [-0.7, 4.2], "−0.7 to +4.2"),
        ("percent", [0.3614], "36.1%"),
        ("percent", [None], "–"),
        ("percent_range", [0.33, 0.395], "33.0–39.5%"),
        ("chance", [0], "<1%"),
        ("chance", [0.617], "62%"),
        ("chance", [0.996], ">99%"),
        ("whole", [5432.2], "5,432"),
        ("whole_range", [3, 41], "3–41"),
        ("whole_range", [None, None], "–"),
        ("counted", [1, "game"], "1 game"),
        ("counted", [1230, "game"], "1,230 games"),
        ("long_date", [date(2025, 1, 5)], "5 January 2025"),
        ("short_date", [date(2025, 1, 5)], "5 Jan"),
        ("moment", [datetime(2025, 1, 5, 9, 30)], "5 January 2025, 09:30 UTC"),
        ("one_line", ["A\r\nB\x00C "], "A B C"),
    ],
)
def test_writes(name, values, written):
    assert getattr(formats, name)(*values) == written


@given(st.text(alphabet="ab \n\\`*_[]()|~<>&#!:;/.-", min_size=1))
@example("<b>x</b> | [y](http://z) &amp; ![i](j) ~~k~~")
def test_a_name_stays_text_in_a_markdown_table(name):
    table = f"| a | b |\n|---|---|\n| x{formats.markdown_text(name)} | y |"
    tokens = MarkdownIt("commonmark").enable(["table", "strikethrough"]).parse(table)
    *_, cell, neighbour = (token.children for token in tokens if token.type == "inline")
    assert [(part.type, part.content) for part in cell] == [("text", f"x{formats.one_line(name)}")]
    assert neighbour[0].content == "y"


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\tx"])
def test_a_formula_is_disarmed(text):
    assert formats.spreadsheet_text(text) == f"'{text}"


def test_ordinary_names_are_left_alone():
    name = "De'Andre Gilgeous-Dončić Jr."
    assert formats.spreadsheet_text(name) == formats.markdown_text(name) == name
