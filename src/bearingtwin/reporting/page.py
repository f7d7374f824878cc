"""The report: one HTML page that holds all its pictures, and loads nothing."""

import base64
import json
import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader
from markdown_it import MarkdownIt
from markupsafe import Markup

from bearingtwin.files import PACKAGE, slug
from bearingtwin.reporting.formats import write_text
from bearingtwin.reporting.provenance import NAME, read_provenance
from bearingtwin.reporting.results import is_simulated, read_runs
from bearingtwin.tables.recordings import DATA_CHECK

# With raw HTML and links off, text in a table can only ever be text.
_MARKDOWN = MarkdownIt("js-default").disable(["link", "image", "autolink", "reference"])


def write_report(
    path: Path,
    target: str,
    studies: Mapping[str, tuple[Path, Path]],
    plots: Sequence[Path],
    pictures: Mapping[str, Path],
    summaries: Sequence[Path],
) -> None:
    """`studies` gives each study's folders under results/ and work/, and `plots` the t-SNE plots of all.

    Further `pictures`, by heading, and `summaries` follow them.
    """
    environment = Environment(loader=PackageLoader(__package__), autoescape=True, trim_blocks=True)
    environment.filters.update(embedded=_embedded, markdown=_rendered)
    sections = [_study(name, *folders, plots) for name, folders in studies.items()]
    write_text(
        path,
        environment.get_template("report.html").render(
            target=target, studies=sections, pictures=pictures, summaries=summaries
        ),
    )


def _study(name: str, folder: Path, work: Path, plots: Sequence[Path]) -> dict[str, Any]:
    runs = read_runs(folder)
    drawn = [path for path in plots if path.is_relative_to(folder)]
    tasks = [path.parent.name for path in drawn] if "setup" in runs else runs["task"].unique()
    provenance = read_provenance(folder / NAME)
    paper = PACKAGE / "studies" / name / "paper.md"
    return {
        "name": name,
        "folder": folder.as_posix(),
        "simulated": is_simulated(runs),
        "summary": folder / "summary.md",
        "paper": paper if paper.is_file() else None,
        "tables": sorted(work.glob("tables/*.md")),
        "figures": sorted(work.glob("figures/*.png"), key=_in_the_papers_order),
        "tsne": {f"{path.parent.name}/{path.stem}": path for path in drawn},
        "tasks": {task if "setup" in runs else slug(task): task for task in tasks},
        "methods": list(runs["method"].unique()),
        "seeds": sorted(runs["seed"].unique()),
        "findings": DATA_CHECK.read(folder / "data_check.parquet").to_pylist(),
        "provenance": provenance,
        "settings": json.dumps(provenance["settings"], indent=1, ensure_ascii=False),
    }


def _in_the_papers_order(figure: Path) -> tuple[float, str]:
    number = figure.stem.removeprefix("figure")
    return int(number) if number.isdigit() else math.inf, figure.stem


def _embedded(path: Path) -> str:
    return f"data:image/png;base64,{base64.b64encode(path.read_bytes()).decode()}"


def _rendered(path: Path) -> Markup:
    return Markup(_MARKDOWN.render(path.read_text(encoding="utf-8")).replace("h2>", "h3>"))
