"""What every report must be, as its reader finds it: on a laptop, on a phone and on paper."""

import re
import shutil
import zlib

from playwright.sync_api import expect

SCREENS = {"laptop": {"width": 1366, "height": 650}, "phone": {"width": 390, "height": 844}}
A4_PIXELS = 718  # between the margins
INTERNAL = (
    r"\bnan\b|\bNaN\b|\bNone\b|<NA>|p_holm|mean_rank|error_before|table5|\w_to_\w|\d(real|simulated|noise)"
)


def opened(page, path, folder, screen="laptop"):
    """The page, in a folder that holds nothing else."""
    page.set_viewport_size(SCREENS[screen])
    page.goto(shutil.copy(path, folder / "sent.html").as_uri())
    return page


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")


def prose(page):
    """All that a reader sees before the provenance, which quotes the config."""
    return "\n".join(page.locator("body > :not(#provenance, script)").all_inner_texts()).replace("\xa0", " ")


def check_on_screens(page, path, folder):
    for screen, size in SCREENS.items():
        opened(page, path, folder, screen)
        for outcome in page.locator(".overview li").all()[: None if screen == "laptop" else 1]:
            expect(outcome).to_be_in_viewport(ratio=1)
        unfold(page)
        assert page.evaluate("document.documentElement.scrollWidth") <= size["width"]
        assert not re.findall(INTERNAL, prose(page))
        pixels_an_inch = "all => all.map(each => each.width / each.style.getPropertyValue('--inches'))"
        assert min(page.locator("img").evaluate_all(pixels_an_inch), default=72) >= 72  # 9 pt is then 9 px
        assert page.locator("img").evaluate_all("all => all.every(each => each.naturalWidth > 0)")
        captions = page.locator("figcaption").all_inner_texts()
        assert len(captions) == page.locator("figure").count()
        assert not [each for each in captions if len(each.split()) < 8 or re.search(r"\.p(ng|df)", each)]


def check_on_paper(page, path, folder):
    """Each cell of each table, folded or not, is in the PDF, and no table is wider than the paper."""
    opened(page, path, folder)
    tables = page.locator("table").evaluate_all(
        "all => all.map(table => [...table.rows].map(row => row.textContent))"
    )
    printed = pdf_text(page.pdf(format="A4"))
    assert not [row for table in tables for row in table if "".join(row.split()) not in printed]
    page.set_viewport_size({"width": A4_PIXELS, "height": 1000})
    page.emulate_media(media="print")
    unfold(page)
    assert page.evaluate("document.documentElement.scrollWidth") <= A4_PIXELS  # or it would all be shrunk
    page.emulate_media(media="null")
    return printed


def pdf_text(pdf):
    """The letters of a PDF from Chromium, in the order in which they are drawn, without spaces."""
    objects = dict(re.findall(rb"(?s)(\d+) 0 obj\n(.*?)\nendobj", pdf))

    def stream(number):
        return zlib.decompress(objects[number].partition(b"stream\n")[2]).decode("latin-1")

    def letters(font):
        cmap, found = stream(re.search(rb"/ToUnicode (\d+)", objects[font])[1]), {}
        for line in cmap.partition("endcodespacerange")[2].splitlines():
            match re.findall(r"<(\w+)>", line):
                case [code, text]:
                    found[int(code, 16)] = bytes.fromhex(text).decode("utf-16-be")
                case [first, last, text]:
                    codes = range(int(first, 16), int(last, 16) + 1)
                    found |= {code: chr(int(text, 16) + at) for at, code in enumerate(codes)}
        return found

    fonts = {name.decode(): letters(font) for name, font in set(re.findall(rb"/(F\d+) (\d+) 0 R", pdf))}
    text, font = [], {}
    for contents in re.findall(rb"/Contents (\d+) 0 R", pdf):
        for name, codes in re.findall(r"/(F\d+) [\d.]+ Tf|<(\w+)> Tj", stream(contents)):
            font = fonts.get(name, font)
            text += [font.get(int(code, 16), "") for code in re.findall("....", codes)]
    return "".join("".join(text).translate({0xFB00: "ff", 0xFB01: "fi", 0xFB02: "fl"}).split())
