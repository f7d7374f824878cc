"""Trains on the labelled source recordings alone, and never sees the target."""

import torch.nn.functional as F

from bearingtwin.training.method import Batch, Losses, Method


class SourceOnly(Method):
    """Training without adaptation, the baseline of every comparison."""

    uses_target = False
    is_static = True
    normalises_by_domain = True  # which is then the source

    def losses(self, batch: Batch) -> Losses:
        return {"classification": F.cross_entropy(self.model(batch.source).logits, batch.labels)}
