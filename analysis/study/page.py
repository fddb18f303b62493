"""Rendering the page from templates/, with each figure as PNG and each table as CSV beside it."""

from __future__ import annotations

import itertools
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any
from urllib.parse import quote

import jinja2
import pandas as pd
from markupsafe import Markup, escape

from . import charts, crossover, diagrams, phrases, run_table, tables, words
from .discussion import data_url, discussion_of
from .problems import problem_info
from .records import SCHEMA
from .sections import (
    closest_pair,
    each_problem,
    ladder,
    overview,
    portability,
    predictions,
    profile,
    roofline,
    scaling,
    team_shapes,
)
from .study import Study

# Templates use the contents of the first modules by their bare names, and the others by module.
HELPERS = (words, phrases, run_table, tables)
MODULES = (charts, crossover, diagrams)
SECTIONS = (
    closest_pair,
    each_problem,
    ladder,
    overview,
    portability,
    predictions,
    profile,
    roofline,
    scaling,
    team_shapes,
)
CHECKOUT = Path(__file__).resolve().parents[2]


class Output:
    """The report's folder. It names and numbers what the templates put there."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names: list[str] = []
        self.tables = itertools.count(1)

    def new_name(self, title: str, suffix: str = "") -> str:
        """Safe as a file's name and in a link, and not yet taken."""
        stem = "-".join(re.findall(r"[a-z0-9]+", title.lower()))[:80] or "unnamed"
        names = (f"{stem}{f'-{n}' if n > 1 else ''}{suffix}" for n in itertools.count(1))
        self.names.append(next(name for name in names if name not in self.names))
        return self.names[-1]

    def count(self, suffix: str) -> int:
        return sum(name.endswith(suffix) for name in self.names)

    def save_png(self, title: str, png: bytes) -> str:
        (self.folder / self.new_name(title, ".png")).write_bytes(png)
        return self.names[-1]

    def save_csv(self, title: str, rows: pd.DataFrame) -> str:
        tables.write_csv(self.folder / self.new_name(title, ".csv"), rows)
        return self.names[-1]

    def code_link(self, problem: str, variant: str) -> str:
        """From the page to a variant's source, or to its problem's folder, in this checkout."""
        names = [name.replace("-", "_") for name in (problem, variant)]
        if not all(name.isidentifier() for name in names):
            return ""
        folder = CHECKOUT / "variants" / names[0]
        paths = (path for path in (folder / f"{names[1]}.hpp", folder) if os.path.exists(path))
        return next((quote(os.path.relpath(path, self.folder.resolve())) for path in paths), "")


def list_of(items: Iterable[Any], most: int = 6, caller: Callable[[Any], str] = str) -> Markup:
    """As in "a, b and c". The body of a template's {% call %} may word each item."""
    return Markup(words.join_words((escape(caller(item)).strip() for item in items), most))


def write_report(
    study: Study, discussion_file: Path | None, folder: Path, detailed: bool = False
) -> Path:
    """A detailed report also shows the figures and tables that the short one leaves to files."""
    discussion = discussion_file and discussion_of(discussion_file)  # A bad file fails at once.
    folder.mkdir(parents=True, exist_ok=True)
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do"],
        trim_blocks=True,
    )
    environment.tests["known"] = pd.notna
    names = environment.globals
    for module in HELPERS:
        names.update({name: value for name, value in vars(module).items() if name[0] != "_"})
    names.update({module.__name__.rpartition(".")[2]: module for module in MODULES + SECTIONS})
    names.update(
        pd=pd, problem_info=problem_info, SCHEMA=SCHEMA, list_of=list_of, data_url=data_url
    )
    names.update(output=Output(folder), sections=[], headlines=[], next=next, detailed=detailed)
    page = environment.get_template("page.html").render(study=study, discussion=discussion)
    path = folder / "report.html"
    path.write_text(page, encoding="utf-8")
    return path
