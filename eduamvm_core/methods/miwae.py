"""MIWAE: the missing-data importance-weighted autoencoder (Mattei and Frellsen, 2019).

1. An encoder turns a row, with 0 in its blanks, into a normal distribution over a few hidden traits.
2. A decoder turns each draw of the traits into a Student's t distribution for every cell.
3. Both climb the importance-weighted bound on the likelihood of the known cells alone.
4. A blank is the decoder's mean over many draws, each weighted by how well it explains the row's known cells.

The networks are smaller than the authors', the draws fewer and the t's degrees of freedom fixed,
so as to train in about a second.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from eduamvm_core.base.arrays import Floats
from eduamvm_core.base.messages import msg
from eduamvm_core.methods.contract import Estimates
from eduamvm_core.methods.nearest import cache_sized
from eduamvm_core.methods.network import Network, Trace, learning_rates, sigmoid
from eduamvm_core.methods.tablewide import Completions, TableModel, TableWide

STEPS = 1000
BATCH = 32
TRAINING_DRAWS = 10
FILLING_DRAWS = 100
FREEDOM = 8.0
_MOST_TRAITS = 10
_WIDTH = 48
_RATE = 0.006
_SCALES = (0.15, 2.0)  # bounded below, or a column of few different values would earn an endless likelihood


@dataclass(frozen=True, eq=False)
class Pass:
    """What one run through the autoencoder computed. Arrays are (draws, rows, ...)."""

    encoding: Trace
    decoding: Trace
    spread: Floats  # of the traits, without the first axis
    traits: Floats
    centre: Floats
    scale: Floats
    miss: Floats  # in scales
    log_weights: Floats  # log p(known cells | traits) + log p(traits) - log q(traits | row), up to a constant

    @property
    def weights(self) -> Floats:
        """Each draw's share of its row's importance weight."""
        weights = np.exp(np.maximum(self.log_weights - self.log_weights.max(axis=0), -20))
        return np.asarray(weights / weights.sum(axis=0))[..., None]


class Autoencoder:
    """MIWAE's encoder and decoder.

    `cells` have 0 in the blanks, `known` is 1 or 0, and `noise` is standard normal: (draws, rows, traits).
    """

    def __init__(self, size: int, traits: int, random: np.random.Generator) -> None:
        self.encoder = Network([size, _WIDTH, _WIDTH, 2 * traits], random)
        self.decoder = Network([traits, _WIDTH, _WIDTH, 2 * size], random)

    def run(self, cells: Floats, known: Floats, noise: Floats) -> Pass:
        """Encode the rows, draw their traits, and decode and weigh each draw."""
        size, count = cells.shape[1], noise.shape[2]
        encoding = self.encoder.forward(cells)
        spread = 1e-3 + sigmoid(encoding[-1][:, count:])
        traits = encoding[-1][:, :count] + spread * noise
        decoding = self.decoder.forward(traits.reshape(-1, count))
        outputs = decoding[-1].reshape(len(noise), len(cells), 2 * size)
        centre, scale = outputs[..., :size], _SCALES[0] + _SCALES[1] * sigmoid(outputs[..., size:])
        miss = (cells - centre) / scale
        misfit = np.einsum("drc,rc->dr", np.log(scale) + (FREEDOM + 1) / 2 * np.log(1 + miss**2 / FREEDOM), known)
        log_weights = (np.log(spread) + (noise**2 - traits**2) / 2).sum(axis=2) - misfit
        return Pass(encoding, decoding, spread, traits, centre, scale, miss, log_weights)

    def find_gradients(self, cells: Floats, known: Floats, noise: Floats) -> None:
        """Set both networks' gradients for one batch.

        The loss is minus the bound: the mean over rows of -log(sum over draws of exp(log_weights)).
        """
        run = self.run(cells, known, noise)
        weights = run.weights / len(cells)
        counted, pull = weights * known / run.scale, (FREEDOM + 1) * run.miss / (FREEDOM + run.miss**2)
        above = run.scale - _SCALES[0]
        at_scale = counted * (1 - pull * run.miss) * above * (1 - above / _SCALES[1])
        at_outputs = np.concatenate([-counted * pull, at_scale], axis=2).reshape(run.decoding[-1].shape)
        self.decoder.backward(run.decoding, at_outputs)
        at_traits = self.decoder.input_slope(run.decoding, at_outputs).reshape(noise.shape) + weights * run.traits
        at_spread = (at_traits * noise - weights / run.spread).sum(axis=0) * (run.spread - 1e-3) * (1.001 - run.spread)
        self.encoder.backward(run.encoding, np.hstack([at_traits.sum(axis=0), at_spread]))


class _Posterior(TableModel):
    folds = 2

    def fit(self, points: Floats, random: np.random.Generator) -> None:
        self._traits = traits = int(np.clip(len(self.training.fields) // 2, 1, _MOST_TRAITS))
        self._points, self._nets = points, Autoencoder(points.shape[1], traits, random)
        cells, known = np.nan_to_num(points).astype(np.float32), (~np.isnan(points)).astype(np.float32)
        for rate in learning_rates(_RATE, STEPS):
            batch = random.integers(len(points), size=BATCH)
            noise = random.standard_normal((TRAINING_DRAWS, BATCH, traits), np.float32)
            self._nets.find_gradients(cells[batch], known[batch], noise)
            self._nets.encoder.descend(rate)
            self._nets.decoder.descend(rate)
        self._noise = random.standard_normal((FILLING_DRAWS, 1, traits))  # shared, so no row depends on its place

    def estimate(self, points: Floats, target: int) -> Estimates:
        nets, span, cells = self._nets, self.training.span(target), np.nan_to_num(points)
        values = self._completions.of(points)[:, span]
        # Influence is traced through the likeliest traits, in the direction in which the estimate left the mean.
        encoding = nets.encoder.forward(cells)
        decoding = nets.decoder.forward(encoding[-1][:, : self._traits])
        away = np.zeros_like(decoding[-1])
        away[:, span] = values
        at_traits = nets.decoder.input_slope(decoding, away)
        slope = nets.encoder.input_slope(encoding, np.hstack([at_traits, np.zeros_like(at_traits)]))
        return Estimates(values, np.abs(self.training.by_column(slope * cells)))

    @cached_property
    def _completions(self) -> Completions:
        return Completions(self._points, self._complete)

    def _complete(self, points: Floats) -> Floats:
        completed = np.empty_like(points)
        for block in cache_sized(len(points), FILLING_DRAWS * (points.shape[1] + _WIDTH)):
            run = self._nets.run(np.nan_to_num(points[block]), 1.0 - np.isnan(points[block]), self._noise)
            completed[block] = (run.weights * run.centre).sum(axis=0)
        return completed


class Miwae(TableWide):
    """Estimates by an importance-weighted autoencoder."""

    id = "miwae"
    label = msg("MIWAE")
    about = msg("Trains a neural network to describe whole applicants, and averages those that fit the known cells.")
    model = _Posterior
