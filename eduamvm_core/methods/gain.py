"""GAIN: generative adversarial imputation nets (Yoon, Jordon and van der Schaar, 2018).

1. Scale each column to 0-1, and put a little noise in the blanks.
2. A generator sees the row and which of its cells are known, and proposes every cell.
3. A discriminator sees the completed row and a hint that gives away most of the mask, and says which cells are real.
4. They train in turn: the discriminator to be right, the generator to fool it and to reproduce the known cells.

It takes fewer and larger steps than the authors' 10,000, so as to train in about a second.
"""

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Estimates
from eduamvm_core.methods.network import Network, Trace, learning_rates, sigmoid
from eduamvm_core.methods.tablewide import TableModel, TableWide

STEPS = 2000
BATCH = 64
HINT_RATE = 0.9
ALPHA = 100.0  # the weight of reproducing the known cells
_RATE = 0.01
_NOISE = 0.01
_WIDTHS = (4, 64)  # the layers are as wide as the table, within these


class Adversaries:
    """GAIN's generator and discriminator.

    `cells` are on the 0-1 scale with noise in the blanks, and `known` is 1 or 0.
    """

    def __init__(self, size: int, random: np.random.Generator) -> None:
        width = int(np.clip(size, *_WIDTHS))
        self.generator, self.discriminator = (Network([2 * size, width, width, size], random) for _ in range(2))

    def propose(self, cells: Floats, known: Floats) -> tuple[Floats, Trace]:
        """Return the generator's value for every cell, and the trace of its layers."""
        trace = self.generator.forward(np.hstack([cells, known]))
        return sigmoid(trace[-1]), trace

    def find_gradients(self, cells: Floats, known: Floats, hint: Floats) -> None:
        """Set both networks' gradients for one batch.

        The losses are the discriminator's cross-entropy, and the generator's -log(judged real) + ALPHA x squared error.
        """
        proposed, making = self.propose(cells, known)
        blank = 1 - known
        judging = self.discriminator.forward(np.hstack([known * cells + blank * proposed, hint]))
        real = sigmoid(judging[-1])
        self.discriminator.backward(judging, (real - known) / known.size)
        fooling = self.discriminator.input_slope(judging, blank * (real - 1) / known.size)[:, : cells.shape[1]]
        slope = blank * fooling + known * (proposed - cells) * (2 * ALPHA / max(float(known.sum()), 1))
        self.generator.backward(making, slope * proposed * (1 - proposed))


class _Generator(TableModel):
    folds = 2

    def fit(self, points: Floats, random: np.random.Generator) -> None:
        filled = np.nan_to_num(points)
        self._least, self._range = filled.min(axis=0, initial=0), np.maximum(np.ptp(filled, axis=0), 1e-6)
        self._nets = nets = Adversaries(points.shape[1], random)
        scaled, present = self._scaled(points).astype(np.float32), (~np.isnan(points)).astype(np.float32)
        for rate in learning_rates(_RATE, STEPS):
            batch = random.integers(len(points), size=BATCH)
            known = present[batch]
            cells = scaled[batch] + (1 - known) * _NOISE * random.random(known.shape, np.float32)
            # A category is hinted at as a whole, or its other coordinates would give the answer away.
            told = (random.random((BATCH, len(self.training.fields))) < HINT_RATE)[:, self.training.owner]
            nets.find_gradients(cells, known, np.where(told, known, 0.5))
            nets.discriminator.descend(rate)
            nets.generator.descend(rate)

    def estimate(self, points: Floats, target: int) -> Estimates:
        span, blank = self.training.span(target), np.isnan(points)
        # The noise is held at its mean, so that a row always gets the same answer.
        proposed, trace = self._nets.propose(self._scaled(points) + blank * _NOISE / 2, 1.0 - blank)
        values = (self._least + self._range * proposed)[:, span]
        away = np.zeros_like(proposed)  # the direction in which the estimate left the column's mean
        away[:, span] = values * (self._range * proposed * (1 - proposed))[:, span]
        slope = self._nets.generator.input_slope(trace, away)[:, : points.shape[1]] / self._range
        return Estimates(values, np.abs(self.training.by_column(slope * np.nan_to_num(points))))

    def _scaled(self, points: Floats) -> Floats:
        return np.asarray(np.nan_to_num((points - self._least) / self._range))


class Gain(TableWide):
    """Estimates by the generator of a generative adversarial imputation net."""

    id = "gain"
    label = msg("GAIN")
    about = msg("Trains a neural network to fill blanks so that a second network cannot tell them from real cells.")
    model = _Generator
