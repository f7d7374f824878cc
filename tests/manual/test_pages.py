"""Every page's links lead somewhere, and its commands have the options that it gives them."""

import argparse
import re
from collections import Counter
from importlib import import_module
from itertools import pairwise
from urllib.parse import unquote, urlsplit

import pytest
from markdown_it import MarkdownIt
from projects import ROOT

from bearingtwin.cli.main import COMMANDS

DOCS = sorted((ROOT / "docs").rglob("*.md"))
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *DOCS]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def tokens_of(page):
    blocks = MarkdownIt().enable("table").parse(page.read_text())
    return [each for block in blocks for each in (block, *(block.children or ()))]


def links_of(page):
    addresses = (token.attrs.get("href") or token.attrs.get("src") for token in tokens_of(page))
    return [link for link in map(urlsplit, filter(None, addresses)) if not link.scheme]


def anchors_of(page):
    """As GitHub makes them: lower case, without punctuation, and numbered where a heading is repeated."""
    seen = Counter()
    for opening, heading in pairwise(tokens_of(page)):
        if opening.type == "heading_open":
            text = "".join(each.content for each in heading.children)
            anchor = re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-")
            yield f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor
            seen[anchor] += 1


def broken_links(page):
    for link in links_of(page):
        target = page.parent / unquote(link.path) if link.path else page
        if not target.exists() or (link.fragment and unquote(link.fragment) not in anchors_of(target)):
            yield link.geturl()


def unknown_options(page):
    """`run` is left out, since it passes any option on to Snakemake."""
    code = (
        token.content for token in tokens_of(page) if token.type in ("fence", "code_block", "code_inline")
    )
    for name, rest in re.findall(r"(?m)^bearingtwin ([a-z]+)(.*)", "\n".join(code).replace("\\\n", " ")):
        if name not in COMMANDS:
            yield name
        elif name != "run":
            import_module(f"bearingtwin.cli.{name}").configure(parser := argparse.ArgumentParser())
            known = options_in(parser.format_help())
            yield from (
                f"{name} {each}" for each in options_in(re.split(r" [|#] ", rest)[0]) if each not in known
            )


def options_in(text):
    return re.findall(r"--[a-z][a-z-]*", text)


@every_page
def test_every_link_and_anchor_resolves(page):
    assert list(broken_links(page)) == []


@every_page
def test_every_command_and_option_exists(page):
    assert list(unknown_options(page)) == []


def test_the_readme_leads_to_every_page():
    reached = [ROOT / "README.md"]
    for page in reached:
        targets = {(page.parent / link.path).resolve() for link in links_of(page)}
        reached += [each for each in DOCS if each in targets and each not in reached]
    assert [page.name for page in DOCS if page not in reached] == []


def test_the_checks_find_what_is_broken(tmp_path):
    page = tmp_path / "a.md"
    page.write_text(
        "# The `twin`: it's 1×\n## Same\n## Same\n"
        "[1](#the-twin-its-1) [2](a.md#same-1) [3](https://example.org/b.md) [4](b.md) [5](#same-2)\n\n"
        "| `bearingtwin inspect a --rate 1 --rat 1` |\n|---|\n| ![6](c.png) |\n\n"
        "    bearingtwin simulate --rpm 1 \\\n      --speed 1\n    bearingtwin look\n"
    )
    assert list(broken_links(page)) == ["b.md", "#same-2", "c.png"]
    assert list(unknown_options(page)) == ["inspect --rat", "simulate --speed", "look"]
