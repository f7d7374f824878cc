"""Sets torch up to be quick, and to give the same result on any number of cores."""

import ctypes
import os
from collections.abc import Iterator
from contextlib import contextmanager

import torch

from bearingtwin.errors import BearingtwinError
from bearingtwin.training.settings import Device

CPU = torch.device("cpu")


def use_device(name: Device) -> torch.device:
    """Set torch up for a device, and return it. Torch gets one thread, so jobs do not compete for cores."""
    torch.set_num_threads(1)
    _keep_freed_memory()
    if name == "cuda" and not torch.cuda.is_available():
        raise BearingtwinError("device: cuda is set, but torch finds no CUDA device")
    if name == "cpu" or not torch.cuda.is_available():
        return CPU
    os.environ.setdefault("CUBLAS_WORKSPACE_CONFIG", ":4096:8")
    # A user's network may have a layer with no deterministic kernel, which must not stop it from training.
    torch.use_deterministic_algorithms(True, warn_only=True)
    torch.utils.deterministic.fill_uninitialized_memory = False  # type: ignore[attr-defined]
    torch.backends.cudnn.allow_tf32 = False
    return torch.device("cuda")


@contextmanager
def restored_settings() -> Iterator[None]:
    """Undo `use_device` afterwards, for the rest of a user's own program."""
    threads, tf32 = torch.get_num_threads(), torch.backends.cudnn.allow_tf32
    deterministic = torch.are_deterministic_algorithms_enabled()
    try:
        yield
    finally:
        torch.set_num_threads(threads)
        torch.backends.cudnn.allow_tf32 = tf32
        if torch.are_deterministic_algorithms_enabled() != deterministic:
            torch.use_deterministic_algorithms(deterministic)


def _keep_freed_memory() -> None:
    """Left alone, glibc returns each step's large tensors to the system, and pages them in again the next."""
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        trim_threshold, mmap_threshold = -1, -3
        mallopt(trim_threshold, 2**28)
        mallopt(mmap_threshold, 2**25)


@contextmanager
def without_denormals() -> Iterator[None]:
    """Treat denormal numbers as zero. A converged network's gradients shrink to them, and they are slow."""
    torch.set_flush_denormal(True)
    try:
        yield
    finally:
        torch.set_flush_denormal(False)


@contextmanager
def wide_products() -> Iterator[None]:
    """Run large matrix products in full float32 with AVX-512, which MKL leaves unused on AMD processors.

    Torch hands them to oneDNN only where it is allowed to round to bfloat16. On x86 oneDNN does that with
    Intel's AMX units alone, so where there are none, the permission costs no precision.
    """
    matmul = torch.backends.mkldnn.matmul  # type: ignore[attr-defined]
    before, features = matmul.fp32_precision, torch.cpu.get_capabilities()
    if features.get("avx512_bf16") and not features.get("amx_tile"):
        matmul.fp32_precision = "bf16"
    try:
        yield
    finally:
        matmul.fp32_precision = before
