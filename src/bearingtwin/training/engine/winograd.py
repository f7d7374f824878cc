"""The convolution of a small square image with fewer multiplications, by the Toom-Cook (Winograd) method.

Image and kernel are evaluated as polynomials at n points, multiplied there, and interpolated. A 3 × 3 kernel
on a 4 × 4 image then takes 16 matrix products in place of 36.
"""

from functools import cache

import torch
from torch import Tensor

# Small points keep the interpolation well conditioned. The last of the n points is always infinity.
_POINTS = (0, 1, -1, 2, -2, 0.5)


def convolve(images: Tensor, kernels: Tensor, side: int, kernel: int) -> Tensor:
    """Return an unpadded convolution, from (side², rows, in) to (positions, rows, out).

    `kernels` is (kernel², in, out).
    """
    to_images, to_kernels, back = _transforms(side, kernel, images.device, images.dtype)
    return _apply(back, _apply(to_images, images) @ _apply(to_kernels, kernels))


def _apply(transform: Tensor, values: Tensor) -> Tensor:
    return (transform @ values.flatten(1)).view(-1, *values.shape[1:])


@cache
def _transforms(side: int, kernel: int, device: torch.device, dtype: torch.dtype) -> tuple[Tensor, ...]:
    def evaluation(terms: int) -> Tensor:
        rows = [[point**power for power in range(terms)] for point in _POINTS[: side - 1]]
        return torch.tensor([*rows, [0] * (terms - 1) + [1]], dtype=torch.float64)

    one_axis = (evaluation(side).inverse().T, evaluation(kernel), evaluation(side - kernel + 1).T)
    return tuple(torch.kron(*[each.contiguous()] * 2).to(device, dtype) for each in one_axis)
