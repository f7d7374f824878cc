"""Feature-based transfer network (Yang et al.): marginal terms at three layers, and pseudo-label learning."""

import torch

from bearingtwin.training.classification import cross_entropy
from bearingtwin.training.losses import gram, marginal
from bearingtwin.training.step import Step, Transfer

PLOTTED_LAYER = "logits"


def transfer(step: Step) -> Transfer:
    mean_kernel = torch.stack([gram(layer, step.bandwidths) for layer in step.layers]).mean(0)
    return Transfer(
        {
            "marginal": marginal(mean_kernel, step.source_rows),
            "pseudo_label": cross_entropy(step.target_logits, step.hard_labels()),
        }
    )
