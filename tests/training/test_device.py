import pytest
import torch

from bearingtwin.errors import BearingtwinError
from bearingtwin.training.device import CPU, use_device, wide_products


def test_cuda_is_not_silently_replaced(monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    assert use_device("auto") == CPU
    with pytest.raises(BearingtwinError, match="device: cuda"):
        use_device("cuda")


@pytest.mark.parametrize("shape", [(16, 110, 128, 256), (1, 8910, 25, 128), (1, 16, 9, 32768)])
def test_wide_products_keep_single_precision(shape):
    """Rounding to bfloat16 would give errors 10,000 times as large."""
    torch.manual_seed(0)
    left, right = torch.randn(shape[:3]), torch.randn(shape[0], *shape[2:])
    before, exact = torch.backends.mkldnn.matmul.fp32_precision, left.double() @ right.double()
    with wide_products():
        assert (left @ right - exact).norm() < 1e-6 * exact.norm()
    assert torch.backends.mkldnn.matmul.fp32_precision == before
