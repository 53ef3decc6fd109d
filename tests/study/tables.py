"""Made-up tables for the study."""

import numpy as np
import pandas as pd

from eduamvm_core.study.data import study_data
from eduamvm_core.study.design import StudyDesign
from tests.core.tables import profiled

SMALL = StudyDesign(seeds=1, methods=("mean", "mice"), models=("gp",), feature_selection=False)


def marks(rows=80, seed=0):
    """Four marks that follow one ability, two columns of noise, and a final mark that follows the four."""
    random = np.random.default_rng(seed)
    ability = random.normal(size=(rows, 1))
    table = pd.DataFrame(60 + 10 * ability + random.normal(0, 3, (rows, 4)), columns=["Maths", "Art", "Law", "Music"])
    final = table.mean(axis=1) + random.normal(0, 1, rows)
    return table.assign(Height=random.normal(165, 9, rows), Commute=random.normal(30, 8, rows), Final=final).round(1)


def awarded(rows=80):
    """The same, with the final mark turned into a decision."""
    table = marks(rows)
    return table.assign(Awarded=np.where(table.pop("Final") > 62, "Yes", "No").astype(object))


def data(table=None, target="Final", **options):
    return study_data(profiled(marks() if table is None else table), target, **options)
