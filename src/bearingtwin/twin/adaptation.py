"""Adapts the twin's classifier to unlabelled windows with IDMMD, while the twin says which cluster is which.

Plain alignment takes the target to have the source's shares of classes, so it finds faults in a healthy
plant. Here the twin's batch is drawn with the shares that the target seems to have.
"""

from dataclasses import replace

import numpy as np
import torch
from torch import Tensor

from bearingtwin.seeding import stream
from bearingtwin.training.classification import cross_entropy
from bearingtwin.training.device import CPU
from bearingtwin.training.engine import Fitted, batches, fit
from bearingtwin.training.methods import ddatn
from bearingtwin.training.network import Layers, Weights
from bearingtwin.training.networks.orders import Net
from bearingtwin.training.step import Step
from bearingtwin.twin.learning import Blur, Labelled, log_probabilities
from bearingtwin.twin.settings import Adapting

NEIGHBOURS = 12
ROUNDS = 8
# Above one, since the windows of a cluster more often share one class than a mixture.
PURITY = 2
LEAST_SHARE = 0.02
# Without a penalty, the signature's weights fit the noise of a healthy target. A later fault sounds like none
# of those windows, so its signature would be large enough to outweigh its evidence.
SIGNATURE_PENALTY = 0.03
# Fewer windows of a class are more likely stray knocks than a fault. IDMMD weighs a class whatever its size,
# and would pull the twin's whole class onto them.
FEWEST_WINDOWS = 5


def anchors(log_evidence: Tensor, signatures: Tensor) -> Tensor:
    """Soft labels: each window's own evidence, under the shares of classes among windows that sound like it.

    This is the EM estimate of class priors (Saerens et al., 2002), made for each neighbourhood.
    """
    count = min(NEIGHBOURS + 1, len(signatures))
    nearest = torch.cat(
        [torch.cdist(rows, signatures).topk(count, largest=False).indices for rows in signatures.split(512)]
    )
    # Only mutual neighbours count, so that a few faulty windows are not outvoted by a healthy crowd.
    mutual = (nearest[nearest] == torch.arange(len(nearest))[:, None, None]).any(-1)
    mutual[:, 0] = True
    weights = mutual / mutual.sum(1, keepdim=True)
    labels = log_evidence.exp()
    for _ in range(ROUNDS):
        shares = (weights[..., None] * labels[nearest]).sum(1)
        labels = (log_evidence + PURITY * (shares + LEAST_SHARE).log()).softmax(-1)
    return labels


def adapt(
    network: Net,
    learned: Weights,
    twin: Labelled,
    target: Tensor,
    training: Adapting,
    seed: int,
) -> Fitted:
    """`learned` are weights without the signature, which `network` has. `twin` holds zeros in its place."""
    soft = anchors(
        log_probabilities(replace(network, signature=0), learned, target), target[:, -network.signature :]
    )
    kept = _without_strays(soft.argmax(1))
    target, soft = target[kept], soft[kept]
    inputs, labels = torch.cat([twin[0], target]), torch.cat([twin[1], soft])
    size, steps, random = training.batch_size, training.steps, stream(seed, "twin", "adaptation")
    odds = (twin[1] @ (soft.mean(0) / twin[1].sum(0))).double().numpy()
    # Each step sees the twin as it is, the twin with the target's shares, and the target.
    parts = [
        batches(np.arange(len(twin[0])), size, steps, random),
        random.choice(len(odds), (steps, size), p=odds / odds.sum()),
        batches(np.arange(len(twin[0]), len(inputs)), size, steps, random),
    ]
    schedule = torch.tensor(np.hstack(parts))[:, None]
    blur = Blur(network, inputs.shape[1], training.input_noise, seed)

    def objective(weights: Weights, step: int) -> dict[str, Tensor]:
        layers, given = network.forward(weights, (inputs,), schedule[step], blur), labels[schedule[step]]
        # The anchors stand in for the network's own soft labels, which could drift to another class.
        aligned = Layers(layers.flatten[:, size:], layers.hidden[:, size:], given[:, size:].log())
        transfer = ddatn.transfer(Step(aligned, given[:, size : 2 * size], training.bandwidths))
        losses = {
            "classification": cross_entropy(layers.logits[:, :size], given[:, :size]),
            "anchors": cross_entropy(layers.logits[:, -size:], given[:, -size:]),
            "penalty": SIGNATURE_PENALTY * weights["signature"].square().sum((1, 2)),
        }
        total = torch.stack([*losses.values()]).sum(0) + training.trade_off * sum(transfer.losses.values())
        return {"total": total, **losses, **transfer.losses, **transfer.records}

    start = {**learned, "signature": torch.zeros(network.signature, network.hidden)}
    return fit([start], objective, training, CPU)[0]


def _without_strays(classes: Tensor) -> Tensor:
    """Which windows have a class with enough others. The largest class always stays, however small."""
    counts = classes.bincount()
    return counts[classes] >= min(FEWEST_WINDOWS, int(counts.max()))
