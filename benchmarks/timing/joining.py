"""Join a made-up registry to as many made-up applicants, in processor time."""

import time
from pathlib import Path

from timing.stopwatch import Stopwatch
from timing.tables import ID, MadeUp

_SYLLABLES = ["ba", "di", "fu", "ga", "ke", "lo", "mi", "na", "po", "ra", "si", "tu", "wa", "ya", "zo", "an"]
_PAIRED = 3  # of the applicants' columns, whose true values the registry has


def write_files(watch: Stopwatch, table: MadeUp) -> None:
    """The registry has other headings, another order, names in capitals, no leading zeros and two further columns."""
    import numpy as np

    (truth, gappy), random = table.frames(), np.random.default_rng(0)
    numbers = 1_000_000 + random.choice(9_000_000, table.rows, replace=False)
    names = ["{}{}{} {}{}{}".format(*own).title() for own in random.choice(_SYLLABLES, (table.rows, 6)).tolist()]
    gappy.insert(0, "Name", names)
    gappy.insert(0, ID, [f"{number:08}" for number in numbers])
    gappy.to_csv(table.path, index=False, float_format="%.15g")
    registry = truth.iloc[:, :_PAIRED].set_axis([f"Field {letter}" for letter in "ABC"], axis=1)
    registry.insert(0, "Nama", [name.upper() for name in names])
    registry.insert(0, "NIM", numbers)
    registry["Credits"] = random.integers(20, 140, table.rows)
    registry["Standing"] = random.choice(["Good", "Probation"], table.rows)
    registry.sample(frac=1, random_state=0).to_csv(_registry(table), index=False, float_format="%.15g")


def join(watch: Stopwatch, table: MadeUp) -> None:
    from eduamvm_core.dataset.joining.other_table import other_table
    from eduamvm_core.dataset.other_files import Join, OtherFile
    from eduamvm_core.round.actions import open_round, revise
    from eduamvm_core.round.joining import joining_step, proposed, with_join
    from eduamvm_core.sheets.source import open_source

    def timed(name, work):
        with watch.lap(name) as lap:
            start, result = time.process_time(), work()
            lap.seconds = time.process_time() - start
        return result

    file = OtherFile(open_source(_registry(table)), Join())
    now = timed("Read and profile the applicants", lambda: open_round(table.path))
    timed("Read and profile the registry", lambda: other_table(file))
    file = timed("Propose the key and the pairs, and match", lambda: proposed(now.dataset, file))
    corrections = with_join(now.corrections, file)
    after = timed("Apply the join, and profile again", lambda: revise(now, joining_step(file), None, corrections))
    (joined,) = after.dataset.joins
    if not joined.link.present.all() or len(joined.paired) != _PAIRED:
        raise RuntimeError("the join missed applicants or columns")


def _registry(table: MadeUp) -> Path:
    return table.folder / "registry.csv"
