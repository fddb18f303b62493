#!/usr/bin/env python3
"""Profile a case with Nsight Compute, and add what it finds to the case's records, as `profile`.

example: analysis/nsight.py build/nearfield records.jsonl transpose 16384 --variant team
"""

from __future__ import annotations

import argparse
import csv
import json
import os
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

from study.program import Record, json_lines
from study.records import BadInput
from study.start import command_line, exit_on_bad_input, warn

PEAK = "avg.pct_of_peak_sustained_elapsed"
# Each metric, and the factor from its unit to ours. Those of the first table add up over launches.
SUMS = {
    "seconds": ("gpu__time_duration.sum", 1e-9),
    "instructions": ("smsp__inst_executed.sum", 1),
    "lane_instructions": ("smsp__thread_inst_executed.sum", 1),
    "memory_bytes": ("dram__bytes.sum", 1),
}
MEANS = {
    "issue_rate": (f"smsp__inst_executed.{PEAK}", 0.01),
    "l1_rate": (f"l1tex__throughput.{PEAK}", 0.01),
    "l2_rate": (f"lts__throughput.{PEAK}", 0.01),
    "memory_rate": (f"dram__throughput.{PEAK}", 0.01),
    "occupancy": ("sm__warps_active.avg.pct_of_peak_sustained_active", 0.01),
    "registers": ("launch__registers_per_thread", 1),
}
METRICS = {**SUMS, **MEANS}


def kernel_name(signature: str) -> str:
    """Kokkos's kernels share one name, but their template arguments name the lambda's function."""
    names = re.findall(r"\b([a-z]\w*)[<(]", signature)  # ncu drops some namespaces and not others.
    plumbing = ("cuda_", "for_each_", "lambda", "vector", "allocator", "optional")
    own = (name for name in names if not name.startswith(plumbing))
    functors = re.findall(r"Parallel\w+<(?:\w+::)*(\w+)", signature)
    return next(own, functors[0] if functors else signature[:80])


def kernels_in(log: str) -> list[dict[str, Any]]:
    """From ncu's raw page: messages, a header, a row of units, and a row for each launch."""
    table = csv.DictReader(line for line in log.splitlines() if line.startswith('"'))
    launches: dict[str, list[dict[str, float]]] = {}
    for row in list(table)[1:]:
        values = {k: float(row[m].replace(",", "")) * f for k, (m, f) in METRICS.items()}
        launches.setdefault(row["Kernel Name"], []).append(values)
    return [summary(kernel_name(signature), rows) for signature, rows in launches.items()]


def summary(name: str, launches: list[dict[str, float]]) -> dict[str, Any]:
    sums = {key: sum(launch[key] for launch in launches) for key in SUMS}
    means = {
        key: sum(launch[key] * launch["seconds"] for launch in launches) / sums["seconds"]
        for key in MEANS
    }
    means["active_lanes"] = sums.pop("lane_instructions") / sums["instructions"]
    rounded = {key: float(f"{value:.5g}") for key, value in {**sums, **means}.items()}
    return {"name": name, "launches": len(launches), **rounded}


def profiled(ncu: str, command: list[str]) -> tuple[Record, dict[str, Any]]:
    """The record of the profiled run, whose times mean nothing, and its profile."""
    with tempfile.TemporaryDirectory() as folder:
        log, tool = Path(folder, "log.csv"), Path(folder, "regions.so")
        source = Path(__file__).with_name("nsight_regions.c")
        json_lines([os.environ.get("CC", "cc"), "-shared", "-fPIC", source, "-o", tool, "-ldl"])
        # Kokkos 3 knows the second name. In another locale, ncu would write other decimal marks.
        environment = [f"KOKKOS_TOOLS_LIBS={tool}", f"KOKKOS_PROFILE_LIBRARY={tool}", "LC_ALL=C"]
        options = ["--csv", "--page", "raw", "--print-units", "base", "--log-file", str(log)]
        options += ["--print-kernel-base", "demangled", "--clock-control", "none"]
        options += ["--metrics", ",".join(metric for metric, _ in METRICS.values())]
        options += ["--profile-from-start", "off"]
        records = json_lines(
            ["env", *environment, ncu, *options, *command, "--verify", "off"], log=log
        )
        text = log.read_text("utf-8", "replace")
    if len(records) != 1:
        raise BadInput("profile one variant at a time")
    kernels = kernels_in(text)
    if not kernels:
        raise BadInput(f"Nsight Compute profiled no kernel: {text.strip()[:500]}")
    return records[0], {"tool": "Nsight Compute", "kernels": kernels}


def identity(record: Record) -> list[object]:
    provenance = record.get("provenance", {})
    return [
        *(record.get(key) for key in ("problem", "variant", "backend", "size", "settings")),
        *(record.get("result", {}).get(key) for key in ("origin", "spacing")),
        *(provenance.get(key) for key in ("commit", "compiler", "kokkos", "device")),
    ]


def add_profile(path: Path, run: Record, profile: dict[str, Any]) -> int:
    """To each record of the same run, and returns how many. All other lines stay as they are."""
    lines = path.read_bytes().splitlines(keepends=True)
    count = 0
    for number, line in enumerate(lines):
        try:
            record = json.loads(line)
            same = identity(record) == identity(run)
        except (ValueError, AttributeError):
            continue
        if same:
            text = json.dumps({**record, "profile": profile}, separators=(",", ":"))
            lines[number] = f"{text}\n".encode()
            count += 1
    if count:
        # The records are replaced in one step, so that a failure cannot lose them.
        with tempfile.TemporaryDirectory(dir=path.parent) as folder:
            new = Path(folder, path.name)
            new.write_bytes(b"".join(lines))
            shutil.copymode(path, new)
            new.replace(path)
    return count


def main() -> None:
    parser = command_line(__doc__)
    parser.add_argument("--ncu", default="ncu", metavar="PATH", help="Nsight Compute's command")
    parser.add_argument("program", type=Path, help="nearfield, built for CUDA")
    parser.add_argument("records", type=Path, help="a file of records; it is made if it is missing")
    parser.add_argument("case", nargs=argparse.REMAINDER, help="a problem and its arguments")
    arguments = parser.parse_args()
    if not arguments.case:
        parser.error("name a problem and its arguments, such as: transpose 16384")
    path = arguments.records.resolve()
    command = [str(arguments.program.absolute()), *arguments.case, "--backend", "cuda"]

    with exit_on_bad_input():
        run, profile = profiled(arguments.ncu, [*command, "--json", "-"])
        if not (path.exists() and add_profile(path, run, profile)):
            warn("the case has no record of this build and GPU yet, so it is timed first")
            json_lines([*command, "--repeat", 5, "--json", path])
            add_profile(path, run, profile)
    for kernel in sorted(profile["kernels"], key=lambda kernel: -float(kernel["seconds"]))[:5]:
        print(
            f"{kernel['name']}: {1e3 * kernel['seconds']:.3g} ms, "
            f"issue {kernel['issue_rate']:.0%}, memory {kernel['memory_rate']:.0%}, "
            f"{kernel['active_lanes']:.1f} active lanes, "
            f"occupancy {kernel['occupancy']:.0%}, {kernel['registers']:.0f} registers"
        )


if __name__ == "__main__":
    main()
