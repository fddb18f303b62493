"""Reading files of records into flat rows. A line that cannot be used is kept, with the reason."""

import json
import math
import statistics
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from .cases import SHAPE, case_of, unshaped_identity
from .fields import BadRecord, Fields, is_number
from .profiles import profile_of
from .program import GPUS
from .words import printable

SCHEMA = 1
BUILD = ["version", "commit", "dirty", "compiler", "flags", "kokkos"]

Row = dict[str, Any]


class BadInput(Exception):
    pass


class Skipped(NamedTuple):
    source: str
    reason: str


def files_in(paths: Iterable[Path]) -> list[Path]:
    files: dict[Path, Path] = {}
    for path in paths:
        inside = sorted(path.rglob("*.jsonl")) if path.is_dir() else [path]
        if not inside:
            raise BadInput(f"{path} holds no .jsonl file")
        for file in inside:
            files.setdefault(file.resolve(), file)
    return list(files.values())


def lines_of(path: Path) -> Iterator[tuple[int, str]]:
    for number, line in enumerate(path.read_text("utf-8", "replace").split("\n"), start=1):
        # An editor's byte-order mark may start any line of files that were joined.
        if stripped := line.lstrip("\ufeff").strip():
            yield number, stripped


def parsed(line: str) -> Fields:
    try:
        values = json.loads(line)
    except (ValueError, RecursionError) as error:
        cut = line.startswith('{"')
        raise BadRecord("half-written or damaged" if cut else "not a line of JSON") from error
    if not isinstance(values, dict):
        raise BadRecord("not a JSON object")
    record = Fields(values)
    for key in ("problem", "variant", "backend"):
        if not record.text(key):
            raise BadRecord(f"not the record of a run: it has no {key}")
    return record


def verdict(record: Fields) -> Row:
    verification = record.part("verification")
    status = verification.text("status")
    if "error" in record or status == "failed":
        reason = record.text("error") or verification.text("fault") or "verification failed"
        return {"status": "failed", "reason": reason}
    return {"status": "passed" if status == "passed" else "unverified", "reason": ""}


def timing(record: Fields) -> Row:
    phases = record.part("seconds")
    setup = phases.number("prepare", 0) + phases.number("build", 0)
    repeats = record.numbers("repeats")
    quartiles = [math.nan] * 3
    if len(repeats) > 1:
        quartiles = statistics.quantiles(repeats, method="inclusive")
    return {
        "seconds": setup + phases.number("kernel", 0) or math.nan,
        "setup_seconds": setup,
        **{f"{p}_seconds": phases.number(p) for p in ("kernel", "upload", "download", "total")},
        "repeats": len(repeats),
        "lower_quartile": quartiles[0],
        "upper_quartile": quartiles[2],
        "spread": (quartiles[2] - quartiles[0]) / (quartiles[1] or math.nan),
        "extrapolated": bool(record.values.get("extrapolated")),
    }


def work(record: Fields) -> Row:
    footprint, counts, size = map(record.part, ("footprint", "counts", "size"))
    return {
        **{
            key: size.number(key) if is_number(size.values.get(key)) else math.nan
            for key in ("rows", "triangles")
        },
        **{key: record.number(key) for key in ("flops", "bytes")},
        **{f"{key}_bytes": footprint.number(key) for key in ("input", "output")},
        **{key: counts.number(key) for key in ("node_tests", "triangle_tests")},
    }


def launch_shape(record: Fields) -> Row:
    team, settings = record.part("team"), record.part("settings")
    return {
        "team_size": team.number("size", settings.number("team_size")),
        "vector_length": team.number("vector_length", settings.number("vector_length")),
        "reshaped": any(key in settings for key in SHAPE),
        "unshaped_identity": unshaped_identity(record),
    }


def machine_of(record: Fields) -> Row:
    machine = record.part("machine")
    warp = 64 if record.text("backend") == "hip" else 32
    return {
        **{key: machine.number(key) for key in ("multiprocessors", "clock_hertz", "memory_bytes")},
        **{key: machine.text(key) for key in ("driver", "binding", "affinity")},
        "batch_job": machine.text("job"),
        "warp_width": machine.number("vector_width")
        if machine.number("vector_width") > 0
        else warp,
        "busy_cores": record.number("busy_cores", 0),
    }


def provenance_of(record: Fields) -> Row:
    provenance, backend = record.part("provenance"), record.text("backend")
    return {
        "backend": backend,
        "gpu": backend in GPUS or "upload" in record.part("seconds"),
        "ranks": max(record.number("ranks", 1), 1),
        "threads": provenance.number("threads", 0),
        **{k: provenance.text(k) for k in ("host", "cpu", "device", "vectors", "date", *BUILD)},
    }


def row_of(record: Fields) -> Row:
    bench, settings, reference = map(record.part, ("bench", "settings", "reference"))
    on_serial = reference.text("backend") in ("", "serial")
    row: Row = {
        **{key: record.text(key) for key in ("problem", "variant", "policy")},
        "schema": record.number("schema", SCHEMA),
        "idea": bench.text("idea"),
        "suite_case": bench.text("case"),
        **case_of(record)._asdict(),
        "precision": settings.text("precision") or "float",
        "mesh": PurePosixPath(settings.text("mesh")).name,
        "target": settings.text("to") or "surface",
        "plain": all(k in ("mesh", "to") or v is False for k, v in settings.values.items()),
        **verdict(record),
        "ran": bool(record.part("size").values) or "seconds" in record,
        **timing(record),
        **work(record),
        **launch_shape(record),
        **machine_of(record),
        **profile_of(record),
        "reference_variant": reference.text("variant") if on_serial else "",
        "reference_seconds": reference.number("seconds") or math.nan,
        "reference_extrapolated": reference.flag("extrapolated"),
        **provenance_of(record),
    }
    is_copy = row["problem"] == "roofs" and row["variant"] in ("upload", "download")
    if is_copy:
        row["seconds"] = row[f"{row['variant']}_seconds"] or math.nan
    if row["status"] != "failed" and math.isnan(row["seconds"]):
        raise BadRecord("not the record of a run: it has no time")
    return row


def read(paths: Iterable[Path]) -> tuple[list[Row], list[Skipped]]:
    rows, skipped = [], []
    files = files_in(paths)
    for path in files:
        for number, line in lines_of(path):
            source = f"{printable(path.name)}:{number}"
            try:
                rows.append({**row_of(parsed(line)), "source": source})
            except BadRecord as error:
                skipped.append(Skipped(source, printable(str(error))))
    if not rows:
        why = f" ({skipped[0].source}: {skipped[0].reason})" if skipped else ""
        raise BadInput(
            f"no records in {', '.join(map(str, files))}{why}; "
            "'nearfield ... --json FILE' writes them, one JSON object a line, in UTF-8"
        )
    return rows, skipped
