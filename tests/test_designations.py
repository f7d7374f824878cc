import pytest

from bearingtwin import Bearing, BearingtwinError, designations
from bearingtwin.designations import bearing_choices


@pytest.mark.parametrize(
    ("designation", "words"),
    [
        ("SKF 6309-2Z/C3", "6309, a deep groove ball bearing of 45 × 100 mm"),
        ("60042RS", "20 × 42"),
        ("w 61810", "50 × 65"),
        ("6900ZZ", "10 × 22"),
        ("16008", "40 × 68"),
        ("62206-2RS1", "30 × 62"),
        ("6412", "60 × 150"),
        ("7210 BECBP", "an angular contact ball bearing of 50 × 90"),
        ("NU 2210 ECP", "cylindrical roller bearing of 50 × 90"),
        ("NJ320", "100 × 215"),
        ("NU1010", "50 × 80"),
        ("HR32208J", "tapered roller bearing of 40 × 80"),
        ("FAG 22220-E1-XL", "spherical roller bearing of 100 × 180"),
        ("23124 CCK/W33", "120 × 200"),
        ("2206", "self-aligning ball bearing of 30 × 62"),
        ("3206 A", "double-row angular contact ball bearing of 30 × 62"),
        ("UCP205-16", "insert ball bearing of 25 × 52"),
    ],
)
def test_a_designation_gives_the_size_of_the_makers_catalogues(designation, words):
    choices = bearing_choices(designation)
    assert words in choices.description
    assert not choices.exact
    assert len(choices.bearings) > 1


@pytest.mark.parametrize("designation", ["6205", "SKF 6205-2RS JEM", "6205ZZC3", "nsk 6205 DDU"])
def test_a_published_geometry_is_used(designation):
    assert bearing_choices(designation)[:2] == ((Bearing.checked("6205"),), True)


@pytest.mark.parametrize(("known", "designation"), [("6205", "6205"), ("6203", "6203"), ("UER204", "UC204")])
def test_published_geometries_lie_among_those_that_are_tried(monkeypatch, known, designation):
    real = Bearing.checked(known)
    monkeypatch.setattr(designations, "CATALOGUE", {})
    tried = [each.fault_orders for each in bearing_choices(designation).bearings]
    assert any(orders == pytest.approx(real.fault_orders, rel=0.04) for orders in tried)


def test_every_size_gives_bearings_that_can_be_built():
    for series in ("618", "619", "60", "62", "63", "72", "719", "NU2", "NU10", "302", "222", "239", "12"):
        for code in (0, 3, 5, 12, 22, 40):
            assert bearing_choices(f"{series}{code:02}").bearings


@pytest.mark.parametrize("text", ["", "pump", "620", "6290", "6223", "51105", "6205-1", "6203-5/8", "620512"])
def test_other_text_is_refused(text):
    with pytest.raises(BearingtwinError, match="BPFO and BPFI"):
        bearing_choices(text)
