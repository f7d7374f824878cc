"""Exact t-SNE (van der Maaten and Hinton, 2008) for a few hundred points.

At that size, whole-matrix products are several times faster than scikit-learn's Barnes-Hut tree, and reach
the same divergence. That makes a plot of every run affordable.
"""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]
PERPLEXITY = 30
STEPS, EARLY_STEPS = 300, 60
EXAGGERATION, RATE = 12, 50


def tsne(features: Matrix) -> Matrix:
    """Return two coordinates for each row of `features`.

    The map starts from the first two principal components, so it needs no seed.
    """
    centred = np.nan_to_num(features.astype(float))
    centred -= centred.mean(0)
    if not (largest := np.abs(centred).max()):
        return np.zeros((len(features), 2), np.float32)
    centred /= largest
    products = centred @ centred.T
    affinities = _affinities(products.diagonal() + products.diagonal()[:, None] - 2 * products)
    points = _principal_components(centred)
    points *= 1e-4 / points[:, 0].std()
    velocity, gains = np.zeros_like(points), np.ones_like(points)
    for step in range(STEPS):
        exaggeration, momentum = (EXAGGERATION, 0.5) if step < EARLY_STEPS else (1, 0.8)
        gradient = _gradient(points, affinities, exaggeration)
        gains = np.where(gradient * velocity < 0, gains + 0.2, np.maximum(gains * 0.8, 0.01))
        velocity = momentum * velocity - RATE * gains * gradient
        points = points + velocity
    return points


def _principal_components(centred: NDArray[np.float64]) -> Matrix:
    left, sizes, _ = np.linalg.svd(centred, full_matrices=False)
    points = np.zeros((len(centred), 2), np.float32)
    points[:, : len(sizes)] = (left * sizes)[:, :2]
    return points


def _affinities(squared_distances: NDArray[np.float64]) -> Matrix:
    """The joint probabilities of Eq. 1, with each point's bandwidth found by bisection of its logarithm."""
    count = len(squared_distances)
    distances = (squared_distances / squared_distances.mean()).astype(np.float32)
    np.fill_diagonal(distances, 1e20)
    distances -= distances.min(1, keepdims=True)
    entropy = np.log(min(PERPLEXITY, (count - 1) / 3))
    low, high = (np.full((count, 1), limit, np.float32) for limit in (-10, 20))
    for _ in range(14):
        middle = (low + high) / 2
        exponents = np.minimum(distances * np.exp(middle), 40)  # smaller weights would be slow subnormals
        weights = np.exp(-exponents)
        totals = weights.sum(1, keepdims=True)
        too_wide = np.log(totals) + (weights * exponents).sum(1, keepdims=True) / totals > entropy
        low, high = np.where(too_wide, middle, low), np.where(too_wide, high, middle)
    weights /= totals
    joint: Matrix = (weights + weights.T) / (2 * count)
    return joint


def _gradient(points: Matrix, affinities: Matrix, exaggeration: float) -> Matrix:
    """Eq. 5. One product gives 1 + |a - b|² of all pairs, and a column of ones gives each row's sum."""
    x, y, ones = *points.T, np.ones(len(points), np.float32)
    squares = x * x + y * y
    kernel = np.stack([-2 * x, -2 * y, squares + 1, ones], 1) @ np.stack([x, y, ones, squares])
    np.reciprocal(kernel, out=kernel)
    np.fill_diagonal(kernel, 0)
    columns, total = np.stack([x, y, ones], 1), (kernel @ ones).sum()
    attraction = (affinities * kernel) @ columns
    forces = exaggeration * attraction - np.square(kernel, out=kernel) @ columns / total
    gradient: Matrix = 4 * (forces[:, 2:] * points - forces[:, :2])
    return gradient
