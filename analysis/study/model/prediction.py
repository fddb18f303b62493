"""Each run's predicted time, and how near the predictions come."""

import math

import pandas as pd

from ..platforms import HARDWARE
from ..roofs import Roofs
from ..run_table import Run, groups, passed
from .calibration import Sample, calibration_runs, factors
from .costs import Terms, terms_at_roofs
from .job import Job
from .variants import model_of

TERMS = ("build", "launches", "memory", "operations", "latency")
# A prediction is a hit within this share of the measured time: on a GPU, and on a CPU.
GPU_TOLERANCE, CPU_TOLERANCE = 0.25, 0.35


def terms_of(job: Job, roofs: Roofs) -> Terms:
    if math.isnan(job.flops + job.bytes):
        return Terms(*[math.nan] * len(Terms._fields))
    return terms_at_roofs(job, model_of(job).work(job), roofs)


def predict(terms: Terms, samples: list[Sample]) -> list[float]:
    """In the order of TERMS."""
    build_launches, build, *rest = (term * factor for term, factor in zip(terms, factors(samples)))
    return [build_launches + build, *rest]


def with_predictions(runs: pd.DataFrame, roofs: dict[str, Roofs]) -> pd.DataFrame:
    """A variant is calibrated once for each backend of a build and machine, with the number of
    threads that has the most runs. A calibration run is predicted from the other one alone."""
    parts: dict[int, list[float]] = {}
    calibrations: set[int] = set()
    for variant in groups(passed(runs), *HARDWARE, "problem", "variant"):
        terms = {
            run.Index: terms_of(Job.of(run), roofs.get(run.platform, Roofs()))
            for run in variant.itertuples()
        }
        usual = variant[variant.platform == variant.platform.mode().iloc[0]]
        known: list[Run] = [r for r in usual.itertuples() if not math.isnan(sum(terms[r.Index]))]
        samples = {
            run.Index: Sample(terms[run.Index], run.setup_seconds, run.seconds - run.setup_seconds)
            for run in calibration_runs(known)
        }
        calibrations |= set(samples)
        for index, own in terms.items():
            parts[index] = predict(own, [s for other, s in samples.items() if other != index])

    table = pd.DataFrame(list(parts.values()), list(parts), list(TERMS), float).reindex(runs.index)
    predicted = table.sum(axis=1, skipna=False)
    largest = pd.Series(
        [TERMS[i] for i in table.fillna(0).to_numpy().argmax(axis=1)], runs.index, object
    )
    calibration = runs.index.isin(calibrations)
    error = predicted / runs.seconds - 1
    tolerance = runs.gpu.map({True: GPU_TOLERANCE, False: CPU_TOLERANCE})
    return runs.join(table.add_prefix("model_")).assign(
        predicted_seconds=predicted,
        predicted_with_transfers=predicted + runs.bound_transfers,
        binding_term=largest.where(predicted.notna(), ""),
        calibration=calibration,
        scored=predicted.notna() & ~calibration,
        miss=runs.seconds / predicted,
        hit=error.abs() <= tolerance,
    )
