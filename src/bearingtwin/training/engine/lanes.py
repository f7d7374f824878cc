"""Trains many small runs side by side, each in a lane, so that they share each operation's fixed cost."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.func import functional_call, vmap

from bearingtwin.training.method import Batch, Losses, Method, Optimiser, total

# Adam rounds differently in a tensor's tail, which fills no vector register. Padding leaves no tail.
_PADDED_TO = 64
_LANE_AXES = Batch._make([0, 0, 0, 0, None, None, None])


class _Objective(nn.Module):
    def __init__(self, method: Method) -> None:
        super().__init__()
        self.method = method

    def forward(self, batch: Batch) -> Losses:
        return self.method.losses(batch)


class Lanes(Method):
    """Equal methods as one. Its batches and its losses have a leading axis of lanes."""

    def __init__(self, methods: Sequence[Method]) -> None:
        nn.Module.__init__(self)
        self._objectives = [_Objective(method) for method in methods]
        self._shapes = {name: each.shape for name, each in self._objectives[0].named_parameters()}
        self._sizes = [shape.numel() for shape in self._shapes.values()]
        self._sizes.append(-sum(self._sizes) % _PADDED_TO)
        weights = torch.stack([nn.utils.parameters_to_vector(each.parameters()) for each in methods])
        self.weights = nn.Parameter(nn.functional.pad(weights.detach(), (0, self._sizes[-1])))
        self._stacked_buffers = {
            name: torch.stack([each.get_buffer(name) for each in self._objectives])
            for name, _ in self._objectives[0].named_buffers()
        }

    def losses(self, batch: Batch) -> Losses:
        def lane(state: dict[str, Tensor], own: Batch) -> Losses:
            losses: Losses = functional_call(self._objectives[0], state, (own,), tie_weights=False)
            return losses

        losses: Losses = vmap(lane, in_dims=(0, _LANE_AXES))(self._state(), batch)
        return losses

    def update(self, batch: Batch, optimisers: Sequence[Optimiser]) -> Losses:
        losses = self.losses(batch)
        self.descend(total(losses).sum(), *optimisers)
        return losses

    @torch.no_grad()
    def hand_back(self) -> None:
        """Give each method the weights and buffers of its lane."""
        state = self._state()
        for lane, objective in enumerate(self._objectives):
            for name, tensor in (*objective.named_parameters(), *objective.named_buffers()):
                tensor.copy_(state[name][lane])

    def _state(self) -> dict[str, Tensor]:
        parts = zip(self._shapes.items(), self.weights.split(self._sizes, dim=1), strict=False)
        return {name: part.view(-1, *shape) for (name, shape), part in parts} | self._stacked_buffers
