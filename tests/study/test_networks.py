"""The written-out gradients, against finite differences of the losses as the papers state them."""

import numpy as np
from scipy import special, stats

from eduamvm_core.methods import gain, miwae
from eduamvm_core.methods.network import Network

ROWS, SIZE = 6, 5


def batch():
    random = np.random.default_rng(0)
    known = (random.random((ROWS, SIZE)) < 0.7).astype(float)
    return random, random.random((ROWS, SIZE)) * known, known


def off_the_kinks(random, *networks):
    """Biases start at 0, where a ReLU has no slope to compare with."""
    for network in networks:
        network.weights += random.normal(0, 0.05, len(network.weights))


def assert_is_gradient(network, loss):
    for k in np.random.default_rng(1).choice(len(network.weights), 40):
        weight, ends = network.weights[k], []
        for step in (1e-5, -1e-5):
            network.weights[k] = weight + step
            ends.append((float(network.weights[k]), loss()))
        network.weights[k] = weight
        (right, high), (left, low) = ends
        np.testing.assert_allclose(network.gradient[k], (high - low) / (right - left), rtol=1e-3, atol=1e-7)


def test_gain_descends_both_of_its_losses(monkeypatch):
    monkeypatch.setattr(gain, "ALPHA", 0.5)  # or the adversarial part would be lost in the tolerance
    random, cells, known = batch()
    nets, hint = gain.Adversaries(SIZE, random), np.where(random.random(known.shape) < 0.5, known, 0.5)
    off_the_kinks(random, nets.generator, nets.discriminator)

    def losses():
        proposed = nets.propose(cells, known)[0]
        real = special.expit(nets.discriminator.forward(np.hstack([np.where(known, cells, proposed), hint]))[-1])
        fooling, reproducing = -np.mean((1 - known) * np.log(real)), np.mean((proposed - cells)[known == 1] ** 2)
        return -np.mean(np.log(np.where(known, real, 1 - real))), fooling + gain.ALPHA * reproducing

    nets.find_gradients(cells, known, hint)
    assert_is_gradient(nets.discriminator, lambda: losses()[0])
    assert_is_gradient(nets.generator, lambda: losses()[1])


def test_miwae_climbs_the_importance_weighted_bound():
    random, cells, known = batch()
    nets, noise = miwae.Autoencoder(SIZE, 2, random), random.normal(size=(4, ROWS, 2))
    off_the_kinks(random, nets.encoder, nets.decoder)

    def loss():
        run = nets.run(cells, known, noise)
        likelihood = (known * stats.t.logpdf(cells, miwae.FREEDOM, run.centre, run.scale)).sum(axis=2)
        proposal = stats.norm.logpdf(run.traits, run.encoding[-1][:, :2], run.spread).sum(axis=2)
        return -special.logsumexp(likelihood + stats.norm.logpdf(run.traits).sum(axis=2) - proposal, axis=0).mean()

    nets.find_gradients(cells, known, noise)
    assert_is_gradient(nets.encoder, loss)
    assert_is_gradient(nets.decoder, loss)


def test_a_network_learns_a_curve():
    network, x = Network([1, 16, 1], np.random.default_rng(0)), np.linspace(-1, 1, 50)[:, None]
    for _ in range(400):
        trace = network.forward(x)
        network.backward(trace, (trace[-1] - x**2) / len(x))
        network.descend(0.02)
    assert np.abs(network.forward(x)[-1] - x**2).max() < 0.1
