"""The records, with all that is derived from them for more than one section."""

from dataclasses import dataclass

import pandas as pd

from .bound import with_bounds
from .model.prediction import with_predictions
from .roofs import Roofs, roofs_by_platform
from .run_table import Records, without_shape_sweeps, without_sweeps
from .speedups import with_rates, with_speedups


@dataclass(frozen=True)
class Study:
    records: Records
    roofs: dict[str, Roofs]
    # With rates, speedups, bounds and predictions.
    every_run: pd.DataFrame
    # The same, less the sweeps over threads, ranks and team shapes, which have their own sections.
    runs: pd.DataFrame


def study_of(records: Records) -> Study:
    roofs = roofs_by_platform(records.roofs)
    runs = with_predictions(with_bounds(with_speedups(with_rates(records.runs)), roofs), roofs)
    return Study(records, roofs, runs, without_sweeps(without_shape_sweeps(runs)))
