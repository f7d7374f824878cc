"""Adaptive batch normalisation (Li et al., 2016): train on the source, then take the target's statistics."""

from bearingtwin.training.methods.source_only import SourceOnly


class AdaBN(SourceOnly):
    uses_target = True
