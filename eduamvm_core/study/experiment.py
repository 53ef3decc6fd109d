"""The paper's procedure over one table or several. It goes seed by seed, so that a part of it is a smaller whole."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from eduamvm_core.base.errors import UserError
from eduamvm_core.base.messages import msg
from eduamvm_core.base.progress import SILENT, Progress
from eduamvm_core.imputation.columnwise import one_blas_thread
from eduamvm_core.methods.registry import label, method_by_id
from eduamvm_core.settings import Settings, Strategy
from eduamvm_core.study.checkpoint import Checkpoint, usual_folder
from eduamvm_core.study.data import StudyData
from eduamvm_core.study.design import LEVELS, StudyDesign
from eduamvm_core.study.extra import require_libraries
from eduamvm_core.study.features import best_features
from eduamvm_core.study.models import measures, model_by_id
from eduamvm_core.study.result import Context, Study
from eduamvm_core.study.significance import tested_ranking
from eduamvm_core.study.timing import seconds_a_seed
from eduamvm_core.study.trial import Trial


def check(tables: Sequence[StudyData], design: StudyDesign) -> None:
    """Raise a `UserError` if the study could not run, before any time is spent on it."""
    for name in design.methods:
        if name not in tuple(Strategy):
            method_by_id(name)
    for name in design.models:
        model_by_id(name)
    if len({data.scope.categorical for data in tables}) > 1:
        raise UserError(msg("Tables can be studied together only if their targets are all numbers or all categories."))
    require_libraries(design)


def run_study(
    tables: Sequence[StudyData],
    settings: Settings,
    design: StudyDesign,
    progress: Progress = SILENT,
    keep_in: Path | None = None,
) -> Study:
    """Run every seed on every table, going on from any checkpoint, and rank the methods.

    The checkpoints stay in `keep_in`. Without it they are among the user's caches, until the study is complete.
    """
    check(tables, design)
    checkpoints = [Checkpoint(keep_in or usual_folder(), data, settings, design) for data in tables]
    arms = []
    with one_blas_thread():
        for data, checkpoint in zip(tables, checkpoints, strict=True):
            arms.append(_Arm(data, None, settings, design, checkpoint))
            if design.selects_among(len(data.features.columns)):
                selected = best_features(data, settings.seed, progress)
                arms.append(_Arm(data, selected, settings, design, checkpoint))
        ends = np.cumsum([0, *[arm.seconds for arm in arms] * design.seeds])
        for done, (seed, a) in enumerate(np.ndindex(design.seeds, len(arms))):
            arms[a].run(seed, progress.part(*(ends[done : done + 2] / ends[-1]).tolist()))

    contexts = tuple(context for arm in arms for context in arm.contexts())
    rankings = [tested_ranking(c, m, design.methods) for c in contexts for m in measures(c.scope.categorical)]
    if not keep_in:
        for checkpoint in checkpoints:
            checkpoint.discard()
    return Study(design, contexts, tuple(rankings))


class _Arm:
    """One table, with all its features or with the selected ones."""

    def __init__(
        self,
        data: StudyData,
        selected: list[int] | None,
        settings: Settings,
        design: StudyDesign,
        checkpoint: Checkpoint,
    ) -> None:
        self._data, self._settings, self._design, self._checkpoint = data, settings, design, checkpoint
        self._columns = selected or list(range(len(data.features.columns)))
        self._selected = tuple(data.features.columns[j].name for j in selected or ())
        self.seconds = seconds_a_seed(data, self._columns, design)

    def run(self, seed: int, progress: Progress) -> None:
        design, scores = self._design, self._checkpoint.scores
        trial = Trial(self._data, self._columns, self._settings, seed)
        if self._key(seed) not in scores:
            scores[self._key(seed)] = trial.baseline(design.models)
        for level, share in enumerate(LEVELS):
            if not (methods := [name for name in design.methods if self._key(seed, share, name) not in scores]):
                continue
            engine = trial.damaged(share)
            for m, method in enumerate(methods):
                doing = msg(
                    "Seed {seed} of {seeds}, {share:.0%} hidden: {method}",
                    seed=seed + 1,
                    seeds=design.seeds,
                    share=share,
                    method=label(method),
                )
                done = (level + m / len(methods)) / len(LEVELS)
                here = progress.part(done, done).as_one_task(doing)
                here.report(0, doing)
                filled = trial.filled(engine, method, here)
                scores[self._key(seed, share, method)] = [
                    trial.scores(filled, (model,))[0] for model in here.over(design.models, doing)
                ]
            self._checkpoint.save()

    def contexts(self) -> Iterator[Context]:
        design, scores, scope = self._design, self._checkpoint.scores, self._data.scope
        seeds = range(design.seeds)
        baselines = np.array([scores[self._key(seed)] for seed in seeds])
        damaged = np.array([[[scores[self._key(s, x, m)] for m in design.methods] for x in LEVELS] for s in seeds])
        unit = 1.0 if scope.categorical else float(self._data.target.std())
        for k, model in enumerate(design.models):
            yield Context(scope, model, self._selected, unit, baselines[:, k], damaged[..., k, :])

    def _key(self, seed: int, share: float = 0, method: str = "baseline") -> str:
        return f"{'selected' if self._selected else 'all'}/{seed}/{share}/{method}"
