"""Running nearfield, and printing what it measured as a Markdown table."""

from __future__ import annotations

import itertools
import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

Record = dict[str, Any]

GPUS = ("cuda", "hip")


def words_of(command: Sequence[object]) -> list[str]:
    """A Path drops the "./" of a program in this folder, which would then be sought on PATH."""
    program, *arguments = command
    if isinstance(program, Path) and program.is_file():
        program = program.absolute()
    return [str(word) for word in [program, *arguments]]


def json_lines(
    command: Sequence[object], threads: int | None = None, log: Path | None = None
) -> list[Record]:
    """What a command prints. If it fails, this script ends with its message and its log's."""
    environment = {**os.environ, **({"OMP_NUM_THREADS": str(threads)} if threads else {})}
    words = words_of(command)
    try:
        done = subprocess.run(words, capture_output=True, text=True, env=environment, check=False)
    except OSError as error:
        sys.exit(f"Cannot run {words[0]}: {error.strerror}")
    if done.returncode != 0:
        logged = log.read_text("utf-8", "replace")[:2000] if log and log.exists() else ""
        sys.exit(f"{' '.join(words)} failed:\n{done.stderr}{logged}")
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def backends(program: Path) -> list[str]:
    """Those that are built in, the fastest last."""
    rows = json_lines([program, "list", "--json", "-"])
    return list(dict.fromkeys(row["backend"] for row in rows))


def distance(program: Path, mesh: Path, *options: object, threads: int | None = None) -> Record:
    (record,) = json_lines([program, "distance", mesh, *options, "--json", "-"], threads)
    return record


def seconds(record: Record) -> float:
    """The time that goals speak of."""
    return float(record["seconds"]["build"] + record["seconds"]["kernel"])


def print_table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, each row as soon as it is known."""
    for row in itertools.chain([header, ["---"] * len(header)], rows):
        print(f"| {' | '.join(row)} |", flush=True)
