import csv
import io
import unicodedata
from dataclasses import replace
from datetime import datetime

import openpyxl
import pytest
from data.writers import workbook
from hypothesis import given
from hypothesis import strategies as st

from bearingtwin.bearings import Bearing
from bearingtwin.data import sheet_layout
from bearingtwin.data.labels import class_of
from bearingtwin.data.sheet import BadRow, Row, read_sheet, sheet_entries
from bearingtwin.errors import BearingtwinError

CELLS = [
    ["file", "rig", "label", "rpm", "bearing", "sample_rate_hz", "channel", "load"],
    ["data/Lauf #1, ü.csv", "Prüfstand", "inner", 1772.5, 6205, 12000, 0, 0.5],
    ["b.wav", "Prüfstand", "", 900, "", "", "", ""],
]


def as_text(cells=CELLS, **options):
    csv.writer(text := io.StringIO(), **options).writerows(cells)
    return text.getvalue()


def read(tmp_path, content, encoding="utf-8"):
    (tmp_path / "sheet.csv").write_bytes(content.encode(encoding))
    return read_sheet(tmp_path / "sheet.csv")


def assert_as_written(rows, folder):
    first = Row(
        "", "", folder / CELLS[1][0], 1772.5, "Prüfstand", "inner", Bearing.checked(6205), "0", 12000, 0.5
    )
    expected = [first, Row("", "", folder / "b.wav", 900, "Prüfstand")]
    expected[0] = replace(first, designation="6205")
    assert [replace(row, origin="", file="", attributes={}) for row in rows] == expected


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    "content",
    [
        as_text(),
        as_text(delimiter="\t", lineterminator="\r"),
        as_text(quoting=csv.QUOTE_ALL),
        "sep=;\n" + as_text(delimiter=";").replace(".5", ",5"),
        "My recordings,,\n\n" + as_text().replace("\r\n", "\n,,,\n") + "# a remark, with a comma\n",
        "Notes;Speed (Hz);File name;Machine;Fault type;Bearing;Rate [kHz];Channel;Load (kN)\n"
        "loud; 1.772,5 rpm ;data\\Lauf #1, ü.csv;Prüfstand;Inner Race;6205.0;12;0;0,5\n"
        ";15;b.wav; PRÜFSTAND ;?;-;n/a\n",
    ],
)
def test_sheets_as_people_save_them_agree(tmp_path, content, encoding):
    assert_as_written(read(tmp_path, content, encoding), tmp_path)


def test_a_workbook_agrees(tmp_path):
    workbook(tmp_path / "sheet.xlsx", [["My recordings"], [], *([None, *row] for row in CELLS)])
    rows = read_sheet(tmp_path / "sheet.xlsx")
    assert_as_written(rows, tmp_path)
    assert rows[1].origin.endswith("row 5")


@given(
    st.text(
        st.characters(categories=["L", "N", "P", "S"], exclude_characters="\\~-/"), min_size=1, max_size=12
    )
)
def test_any_file_name_stays_as_it_is(tmp_path_factory, name):
    (row,) = read(tmp_path_factory.mktemp("sheet"), as_text([["file", "rpm"], [f"{name}.csv", 900]]))
    assert row.path.name == f"{name}.csv"


def test_a_merged_cell_labels_all_its_rows(tmp_path):
    workbook(
        path := tmp_path / "sheet.xlsx", [["file", "rpm", "label"], ["a", 900, "IR"], ["b", 900], ["c", 900]]
    )
    book = openpyxl.load_workbook(path)
    book["data"].merge_cells("C2:C3")
    book.save(path)
    assert [row.label for row in read_sheet(path)] == ["inner", "inner", None]


def test_windows_letters_beyond_latin_1(tmp_path):
    assert read(tmp_path, "file,rpm\ncœur – 5€.csv,900", "cp1252")[0].file == "cœur – 5€.csv"


def test_accents_that_the_file_system_took_apart(tmp_path):
    (stored := tmp_path / unicodedata.normalize("NFD", "é.csv")).touch()
    assert read(tmp_path, "file,rpm\né.csv,900")[0].path.samefile(stored)


def test_dimensions_describe_any_bearing(tmp_path):
    header = "file,rpm,bearing,balls,Ball diameter (in),pitch_diameter_mm,contact_angle_deg\n"
    rows = read(tmp_path, header + "a,900,7206,12,0.25,46,40°\nb,900,6205,,,,15\n")
    assert rows[0].bearing == Bearing(
        balls=12, ball_diameter_mm=6.35, pitch_diameter_mm=46, contact_angle_deg=40
    )
    assert (rows[1].bearing.balls, rows[1].bearing.contact_angle_deg) == (9, 15)


@pytest.mark.parametrize(
    ("label", "spellings"),
    [
        ("healthy", ["Normal", "N", "OK", "no fault", "Healthy bearing", "baseline"]),
        ("inner", ["IR", "Inner race", "inner_ring_fault", "INNER"]),
        ("outer", ["OR", "Outer-Race defect", "BPFO"]),
        ("ball", ["B", "Rolling element", "roller fault"]),
        ("cage crack", ["Cage  crack", " CAGE CRACK"]),
        ("fault", ["Fault"]),
        (
            "inner+outer",
            ["IR+OR", "outer + inner", "Outer race and inner race", "IR & OR", "IR/OR", "or, ir"],
        ),
        ("ball+cage+unbalance", ["Unbalance + FTF + roller"]),
        ("wear and tear", ["Wear and tear"]),
        ("c++", ["C++"]),
    ],
)
def test_spellings_of_a_label_agree(label, spellings):
    assert set(map(class_of, spellings)) == {label}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("name,rpm\na,900", "no header row with a column `file`"),
        ("file,label\na,inner", "no column `rpm`"),
        ("file,rpm", "lists no recordings"),
        ("file,rpm,lable\na,900,inner", "unknown column 'lable'; did you mean 'label'"),
        ("file,rpm,speed\na,900,900", "both 'rpm' and 'speed'"),
        ("file,rpm\n\na,fast", "row 3: rpm: 'fast' is not a number"),
        ("file,rpm\na,0", "row 2: rpm: '0' is not between"),
        ("file,rpm\na,90 rad/s", "the unit 'rad/s'"),
        ("file,rpm\na,1772,5", "row 2: it has more cells than the header"),
        ("file,rpm,tacho\na,,", "row 2: rpm is empty"),
        ("file,tacho\na,key", "row 2: cannot read"),
        ("file,rpm,tacho,speed_channel\na,900,key,n", "but not both"),
        ("file,rpm,tacho,ppr\na,900,key,1.5", "not a whole number"),
        ("file,rpm\n,900", "row 2: file is empty"),
        ("file;rpm;load\na;900;1.500", "could be 1.5 or 1500"),
        ("file,rpm,bearing\na,900,pump", "row 2: 'pump' is no designation"),
        ("file,rpm,balls\na,900,9", "row 2: ball_diameter_mm: this setting is required"),
        ('rpm,file\n900,"a\n900,b', "is a quote left open"),
        ('file,rpm,note\na.csv,900,"loud\nb.csv,900,quiet', "row 2: one of its cells holds the next rows"),
        ("file,rpm,,file,rpm\na,900,,b,900", "in columns 1 and 4"),
        ("a.csv,900\nfile,rpm\nb.csv,900", "row 1: it lists a.csv, but no header"),
        ("file,rpm,load\na.csv,900,20\nDatei,load,rpm\nb.csv,20,900", "row 4: it lists b.csv, but no header"),
        ("note,file,rpm\n# of 3,a.csv,900", "row 2: '# of 3' could start a remark"),
    ],
)
def test_a_fault_is_named_with_its_row(tmp_path, content, cause):
    with pytest.raises(BearingtwinError, match=r"sheet\.csv") as raised:
        read(tmp_path, content)
    assert cause in str(raised.value)


def test_a_sheet_past_its_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(sheet_layout, "MAX_ROWS", 1)
    with pytest.raises(BearingtwinError, match="limit of 1 rows"):
        read(tmp_path, as_text())


def tabs(path, **contents):
    book = openpyxl.Workbook()
    for name, rows in contents.items():
        tab = book.create_sheet(name)
        for row in rows:
            tab.append(row)
    book.save(path)
    return path


def test_every_tab_is_read_by_its_own_header(tmp_path):
    path = tabs(
        tmp_path / "sheet.xlsx",
        Notes=[["Measured in May"], ["a.wav", "taken 2 times"], ["bearing", "balls"], [6205, 9]],
        Pump=[["file", "rpm"], ["a.wav", 900]],
        Fan=[["The fan"], ["Speed (Hz)", "label", "file"], [25, "IR", "b.wav"]],
        Others=[["file", "rpm", "rig"], ["c.wav", 600, "mill"]],
    )
    rows = read_sheet(path)
    assert [(row.file, row.rig, row.rpm, row.label) for row in rows] == [
        ("a.wav", "Pump", 900, None),
        ("b.wav", "Fan", 1500, "inner"),
        ("c.wav", "mill", 600, None),
    ]
    assert rows[1].origin.endswith("sheet.xlsx, tab Fan, row 3")


@pytest.mark.parametrize("header", [["file", "label"], ["Datei", "Drehzahl"], []])
def test_a_tab_of_recordings_that_cannot_be_read_is_named(tmp_path, header):
    path = tabs(tmp_path / "sheet.xlsx", Pump=[["file", "rpm"], ["a.wav", 900]], Fan=[header, ["b.wav", 900]])
    with pytest.raises(BearingtwinError, match=r"tab Fan, row \d: it lists b\.wav"):
        read_sheet(path)


def test_tables_below_each_other_keep_their_own_columns(tmp_path):
    rows = read(tmp_path, "Pump\nfile,rpm,load\na,900,20\n\nMachine:,Fan 2\nfile,load,rpm\nb,30,600\n")
    assert [(row.file, row.rpm, row.load) for row in rows] == [("a", 900, 20), ("b", 600, 30)]


@pytest.mark.parametrize(
    ("content", "files"),
    [
        ("No.,file,rpm\n# 1,a,900\n#2,b,900\n3,c,900\n# a remark, with a comma", ["a", "b", "c"]),
        ("rig,file,rpm\n# 1,a.csv,900\npump,b.csv,900\n# pump,c.csv,900", ["a.csv", "b.csv"]),
        (
            "file,rpm\n# 1,900\n# there.csv,900\n# 105.mat,900\n#\n# file,load,rpm\nb,900",
            ["# 1", "# there.csv", "b"],
        ),
        ("rpm,file\n# 900,a.csv\n900,b.csv", ["b.csv"]),
        (  # as 0.2.0's template starts
            "file,rig,label,rpm,bearing,sample_rate_hz,channel\n"
            "# file: its path from this sheet's folder. rig: any name. rpm: the shaft's speed.\n"
            "# data/run1.csv,my_rig,healthy,1500,6205,25600\n"
            "# data/run2.mat,my_rig,inner,1500,6205,25600,DE\na,my_rig,,900\n",
            ["a"],
        ),
    ],
)
def test_a_hash_sign_drops_only_remarks_and_rows_that_were_switched_off(tmp_path, content, files):
    (tmp_path / "# there.csv").touch()
    assert [row.file for row in read(tmp_path, content)] == files


def test_reading_goes_on_after_a_bad_row(tmp_path):
    with pytest.raises(BearingtwinError, match=r"row 2: rpm: 'fast'.*\n.*row 4: file is empty"):
        read(tmp_path, "file,rpm\na,fast\nb,900\n,900")
    bad, good, _ = sheet_entries(tmp_path / "sheet.csv")
    assert bad == BadRow(f"{tmp_path / 'sheet.csv'}, row 2", "a", "rpm: 'fast' is not a number")
    assert (good.file, good.rpm) == ("b", 900)


def test_a_row_of_units_belongs_to_the_header(tmp_path):
    (row,) = read(tmp_path, "file;speed;rate_khz;bearing\n;[Hz];kHz;-\na;25;12;6.205")
    assert (row.rpm, row.sample_rate_hz, row.bearing) == (1500, 12000, Bearing.checked(6205))


@pytest.mark.parametrize(
    "text", ["600-1800", "600 – 1800 rpm", "10 to 30 Hz", "10 Hz..30 Hz", "600->1 800 1/min"]
)
def test_a_speed_may_be_a_range(tmp_path, text):
    (row,) = read(tmp_path, f"file,rpm\na,{text}")
    assert (row.rpm, row.rpm_range) == (1200, (600, 1800))


@pytest.mark.parametrize(
    ("titles", "cells", "time"),
    [
        ("Time", "2024-05-13T14:30:00", datetime(2024, 5, 13, 14, 30)),
        ("timestamp", "2024-05-13 16:30+02:00", datetime(2024, 5, 13, 14, 30)),
        ("Date,Time", "5/13/2024,2:30 PM", datetime(2024, 5, 13, 14, 30)),
        ("date", "01.02.2024", datetime(2024, 2, 1)),
        ("date", "01/02/2024", None),
        ("Time", "10 s", None),
        ("Date,Time", "13.05.2024,14:30:00.5", datetime(2024, 5, 13, 14, 30, 0, 500_000)),
        ("Date,Time", "13.05.2024,14:30 CEST", datetime(2024, 5, 13, 14, 30)),
        ("Date,Time", "2024-05-13,16:30:00+0200", datetime(2024, 5, 13, 14, 30)),
        ("Date,Time", "13.05.2024,14:3", None),
        ("timestamp", "2024-05-13T25:30", None),
        ("Measured at", "13 May 2024 2:30 pm", datetime(2024, 5, 13, 14, 30)),
        ("Date,Time", "45425,0.75", datetime(2024, 5, 13, 18)),
        ("Date,Hours", "45425,1200", datetime(2024, 5, 13)),
    ],
)
def test_a_time_counts_if_it_can_be_read_in_one_way(tmp_path, titles, cells, time):
    (row,) = read(tmp_path, f"file,rpm,{titles}\na,900,{cells}")
    assert (row.time, row.attributes) == (time, dict(zip(titles.split(","), cells.split(","), strict=True)))


def test_notes_that_version_0_2_allowed_stay_notes(tmp_path):
    header = "file,rpm,Unit,tacho,speed change,note,note\n"
    plant, sensed = read(tmp_path, header + "a,900,Unit 3,yes,none,x,y\nb,900,100 mV/g\n")
    assert (plant.unit, plant.speed, sensed.unit) == (None, None, "100mV/g")
    assert plant.attributes == {"Unit": "Unit 3", "speed change": "none", "note": "x", "note 7": "y"}


def test_a_designation_gives_a_geometry_only_where_one_is_published(tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("file,rpm,bearing\na,900,SKF 6205-2RS\nb,900,6305\nc,900,\n")
    assert [(row.bearing, row.designation) for row in read_sheet(sheet)] == [
        (Bearing.checked("6205"), "SKF 6205-2RS"),
        (None, "6305"),
        (None, None),
    ]


@pytest.mark.parametrize(
    ("others", "time"),
    [
        ("13/02/2024", datetime(2024, 2, 1)),
        ("02/13/2024", datetime(2024, 1, 2)),
        ("13/02/2024 02/13/2024", None),
    ],
)
def test_other_rows_settle_the_order_of_day_and_month(tmp_path, others, time):
    sheet = tmp_path / "sheet.csv"
    sheet.write_text(
        "file,rpm,date\n" + "".join(f"a.wav,900,{day}\n" for day in ["01/02/2024", *others.split()])
    )
    assert read_sheet(sheet)[0].time == time
