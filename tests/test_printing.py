import pytest

from bearingtwin.printing import inert


@pytest.mark.parametrize("cell", ["-2.5", "-2,5", "+5", "-1e-3", -4, "a=b", None])
def test_numbers_and_plain_text_stay_as_they_are(cell):
    assert inert(cell) == cell


@pytest.mark.parametrize("cell", ["=1", "-2+3", "+A1", "@x", "\t1", "-1e3*A1"])
def test_a_formula_becomes_text(cell):
    assert inert(cell) == f"'{cell}"
