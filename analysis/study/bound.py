"""The roofline's bound: the time of a perfect kernel that does a run's counted work.

launch + max(flops / multiply-add rate, memory traffic / bandwidth)
"""

import math

import pandas as pd

from .problems import problem_info
from .roofs import Roofs
from .run_table import Run


def traffic(run: Run) -> float:
    """The bytes that must cross the memory bus. A walk asks for far more, and caches serve them."""
    cached = problem_info(run.problem).traverses_tree
    return float(run.input_bytes + run.output_bytes if cached else run.bytes)


def bound(run: Run, roofs: Roofs) -> tuple[float, str]:
    """The seconds, and the roof that sets them. NaN if a roof or a count is missing."""
    memory = "fill" if run.input_bytes == 0 and not math.isnan(roofs.fill) else "copy"
    seconds = {
        "multiply-add": run.flops / roofs.flops(run.precision) if run.flops != 0 else 0.0,
        memory: traffic(run) / getattr(roofs, memory),
    }
    if run.status != "passed" or math.isnan(roofs.launch + sum(seconds.values())):
        return math.nan, ""
    roof = max(seconds, key=seconds.__getitem__)
    return roofs.launch + seconds[roof], roof if seconds[roof] > roofs.launch else "launch"


def transfers(run: Run, roofs: Roofs) -> float:
    """What the link's roofs give for the copies that the run made."""
    ways = (
        (roofs.upload, run.input_bytes, run.upload_seconds),
        (roofs.download, run.output_bytes, run.download_seconds),
    )
    made = [(link, size) for link, size, measured in ways if not math.isnan(measured)]
    return math.fsum(size if math.isnan(size) else link.seconds(size) for link, size in made)


def with_bounds(runs: pd.DataFrame, roofs: dict[str, Roofs]) -> pd.DataFrame:
    pairs = [(run, roofs.get(run.platform, Roofs())) for run in runs.itertuples()]
    found = pd.DataFrame([bound(*pair) for pair in pairs], runs.index, ["seconds", "roof"])
    return runs.assign(
        traffic_bytes=pd.Series([traffic(run) for run, _ in pairs], runs.index, float),
        bound_seconds=found.seconds.astype(float),
        bound_roof=found.roof,
        share_of_bound=found.seconds.astype(float) / runs.seconds,
        bound_transfers=pd.Series([transfers(*pair) for pair in pairs], runs.index, float),
    )
