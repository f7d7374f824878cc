"""The report: one HTML page that holds all its pictures, and loads nothing."""

import re
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from bearingtwin.plots.settings import Plots
from bearingtwin.reporting.chapters import picture, study_chapter
from bearingtwin.reporting.facts import OtherFacts, Rerun, StudyFacts
from bearingtwin.reporting.formats import write_text
from bearingtwin.reporting.markup import Table, table_of
from bearingtwin.reporting.names import listed
from bearingtwin.reporting.origin import origin
from bearingtwin.reporting.other_chapters import other_chapter
from bearingtwin.reporting.wording import CAPTIONS, terms_in


def write_report(
    path: Path,
    parts: Sequence[StudyFacts | OtherFacts],
    simulator: Sequence[Path],
    rerun: Rerun,
    style: Plots,
) -> None:
    """Write the page of one target.

    Args:
        path: of the page, which is named after the target.
        parts: the target's studies, or its own results where it runs none.
        simulator: figures of the simulator's signals, which follow them.
        rerun: how to make it all again.
        style: gives the colours of the classes.
    """
    chapters = [
        study_chapter(each, style) if isinstance(each, StudyFacts) else other_chapter(*each) for each in parts
    ]
    environment = Environment(
        loader=PackageLoader(__package__), autoescape=True, trim_blocks=True, undefined=StrictUndefined
    )
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.tests["simulation"] = lambda source: source.endswith(".parquet")  # a real one has a hash
    environment.globals.update(table_of=table_of, listed=listed)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    pictures = [picture(each, CAPTIONS["simulator"][each.stem]) for each in simulator]
    template = environment.get_template("chapters.html").make_module(
        {"chapters": chapters, "pictures": pictures}
    )
    body = str(template)
    origins = [each.provenance["made"] for each in chapters if each.provenance] or [origin()]
    page = environment.get_template("report.html").render(
        target=path.stem,
        chapters=chapters,
        body=template,
        origin=max(origins, key=lambda each: each["date"]),
        rerun=rerun,
        terms=terms_in(re.sub(r"<script.*?</script>|<[^>]*>", " ", body, flags=re.DOTALL)),
    )
    write_text(path, page)
