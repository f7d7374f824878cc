import re

import numpy as np
from scipy.io import wavfile
from twin.machines import Machine

from bearingtwin.cli.main import main

RISKY = "<img src=x onerror=alert(1)>"


def test_the_report_ranks_the_points_fits_a_phone_and_prints_a_page_for_each(tmp_path, page, capsys):
    rows = ["asset,point,file,time,rpm,note", "fan,unread,lost.wav,2024-05-01,1750,", "fan,DE,x.wav,,slow,"]
    for day in range(1, 7):
        machine = Machine(seconds=1, seed=day)
        signal = 0.1 * (machine.sound() + (day > 4) * machine.fault("inner"))
        wavfile.write(tmp_path / f"{day}.wav", machine.rate, signal.astype(np.float32))
        rows.append(f"pump,{RISKY},{day}.wav,2024-05-0{day},1750,{RISKY}")
    (tmp_path / "route.csv").write_text("\n".join(rows))
    report = tmp_path / "report.html"
    command = ["trend", "--sheet", str(tmp_path / "route.csv"), "--bearing", "6205", "--report", str(report)]
    report.write_text("mine")
    assert (main(command), report.read_text()) == (1, "mine")
    assert "--force" in capsys.readouterr().err
    assert main([*command, "--force"]) == 1

    page.goto(report.as_uri())
    first, second = page.locator("#ranking tbody tr").all_inner_texts()
    for words in ("alarm", f"pump: {RISKY}", "inner-race defect", "2024-05-05", "order a spare bearing"):
        assert words in first
    assert "not judged" in second
    assert page.locator("#problems li").count() == 2
    assert f"note: {RISKY}" in page.inner_text("#point1")
    assert {"R.m.s. levels", "Waterfall of envelope spectra"} < set(
        page.locator("figcaption").all_inner_texts()
    )
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 500)")
    assert len(re.findall(rb"/Type\s*/Page\b", page.pdf(format="A4"))) == 3
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") == 390
