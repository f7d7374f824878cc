"""A user's text stays text, and outputs appear whole."""

import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin.files import slug, whole_file
from bearingtwin.reporting.formats import latex, markdown, write_csv

TABLE = pd.DataFrame({"=rig": ["=1+1", "<script>", "a|b", r"\input{x}_50%"], "gain": [-1.5, 2, 3, 4]})


def test_a_spreadsheet_finds_no_formula(tmp_path):
    write_csv(tmp_path / "table.csv", TABLE)
    assert (tmp_path / "table.csv").read_text().splitlines()[:2] == ["'=rig,gain", "'=1+1,-1.5"]


def test_markdown_holds_no_tag_and_keeps_its_columns():
    text = markdown(TABLE)
    assert r"\<script\>" in text
    assert {len(re.findall(r"(?<!\\)\|", line)) for line in text.splitlines()} == {3}


def test_latex_holds_no_command_of_the_users():
    text = latex(TABLE, "50% & more")
    assert r"\textbackslash{}input\{x\}\_50\% & 4.0 \\" in text
    assert r"\caption{50\% \& more}" in text


@given(st.text(min_size=1), st.text(min_size=1))
def test_slugs_are_safe_and_distinct(first, second):
    assert re.fullmatch(r"[\w+][\w.+-]{0,130}", slug(first), re.ASCII)
    assert (slug(first) == slug(second)) == (first == second)


def test_a_failed_write_leaves_the_old_file_and_nothing_else(tmp_path):
    def fill_the_disk():
        with whole_file(tmp_path / "table") as partial:
            partial.write_text("half")
            raise OSError("No space left on device")

    (tmp_path / "table").write_text("old")
    with pytest.raises(OSError, match="No space"):
        fill_the_disk()
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]
