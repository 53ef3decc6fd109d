"""A small neural network for GAIN and MIWAE: dense layers with ReLU between them, trained by Adam.

Back-propagation is written out, which spares the installers a deep-learning library.
tests/study/test_networks.py checks the gradients against finite differences.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from eduamvm_core.base.arrays import Floats

Trace = list[Floats]  # the input of each layer, then the output

_MOMENTUM, _MEMORY = 0.9, 0.999  # Adam's usual (Kingma and Ba, 2015)


class Network:
    """Dense layers of the given sizes, with their gradient and the state of their optimiser."""

    def __init__(self, sizes: Sequence[int], random: np.random.Generator) -> None:
        shapes = [(inputs + 1, outputs) for inputs, outputs in pairwise(sizes)]  # the last row is the bias
        ends = np.cumsum([rows * columns for rows, columns in shapes])
        # One flat array under all the layers makes a step of Adam a few calls, however deep the network is.
        self.weights, self.gradient, self._speed, self._square = np.zeros((4, ends[-1]), np.float32)
        self._layers, self._gradients = (
            [part.reshape(shape) for part, shape in zip(np.split(flat, ends[:-1]), shapes, strict=True)]
            for flat in (self.weights, self.gradient)
        )
        self._steps = 0
        for layer in self._layers:
            layer[:-1] = random.normal(0, np.sqrt(2 / sum(layer.shape)), layer[:-1].shape)

    def forward(self, inputs: Floats) -> Trace:
        """Run the inputs through the layers, and return what each layer was given and the output."""
        trace = [inputs]
        for layer in self._layers:
            outputs = trace[-1] @ layer[:-1]
            outputs += layer[-1]
            trace.append(outputs if layer is self._layers[-1] else np.maximum(outputs, 0, out=outputs))
        return trace

    def input_slope(self, trace: Trace, slope: Floats) -> Floats:
        """Turn a loss's slope at the outputs into its slope at the inputs."""
        inputs: Floats = self._slopes(trace, slope)[0] @ self._layers[0][:-1].T
        return inputs

    def backward(self, trace: Trace, slope: Floats) -> None:
        """Set `gradient` from a loss's slope at the outputs."""
        for gradient, inputs, at_outputs in zip(self._gradients, trace, self._slopes(trace, slope), strict=False):
            gradient[:-1], gradient[-1] = inputs.T @ at_outputs, at_outputs.sum(axis=0)

    def descend(self, rate: float) -> None:
        """Move the weights by one step of Adam against `gradient`."""
        self._steps += 1
        gradient = self.gradient + 1e-12  # a dead unit's averages would decay into subnormal numbers, which are slow
        self._speed += (1 - _MOMENTUM) * (gradient - self._speed)
        self._square += (1 - _MEMORY) * (gradient**2 - self._square)
        unbiased = rate * (1 - _MEMORY**self._steps) ** 0.5 / (1 - _MOMENTUM**self._steps)
        self.weights -= unbiased * self._speed / (np.sqrt(self._square) + 1e-8)

    def _slopes(self, trace: Trace, slope: Floats) -> list[Floats]:
        """At each layer's outputs, before the ReLU."""
        slopes = [slope]
        for layer, inputs in zip(self._layers[:0:-1], trace[-2:0:-1], strict=True):
            slopes.append((slopes[-1] @ layer[:-1].T) * (inputs > 0))
        return slopes[::-1]


def sigmoid(values: Floats) -> Floats:
    """Squash values into the range 0 to 1 by the logistic function."""
    return 0.5 + 0.5 * np.tanh(values / 2)  # this form cannot overflow


def learning_rates(first: float, steps: int) -> list[float]:
    """Return a rate for each step, falling toward 0 so that a short training ends settled."""
    return [first * min(1, 2 * (1 - step / steps)) for step in range(steps)]
