"""The peers of the tile kernels. Each takes flat floats and some numbers, and returns a launch that returns its output."""

import functools
import importlib

import torch
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel


def rows(flat, length):
    return flat.view(-1, length).bfloat16()


def linear(x, weights, inputs):
    left, right = rows(x, inputs), rows(weights, inputs).t()
    out = left @ right
    return lambda: torch.mm(left, right, out=out)


def linear_gelu(x, weights, bias, by_tanh):
    inputs = len(weights) // len(bias)
    operands = rows(x, inputs), rows(weights, inputs), bias.bfloat16()
    return lambda: functional.gelu(functional.linear(*operands), approximate="tanh" if by_tanh else "none")


def causal(backend, q, k, v, batch, heads, length):
    operands = [each.view(batch, heads, length, -1).bfloat16() for each in (q, k, v)]

    def launch():
        # With one back end allowed, PyTorch fails where it would fall back to another.
        with sdpa_kernel(backend):
            return functional.scaled_dot_product_attention(*operands, is_causal=True)

    return launch


def twin(name):
    """Triton is imported late, since the other peers run without it."""
    return lambda *arguments: getattr(importlib.import_module("triton_twins"), name)(*arguments)


LAUNCHERS = {
    "linear": linear,
    "linear-gelu": linear_gelu,
    "flash": functools.partial(causal, SDPBackend.FLASH_ATTENTION),
    "cudnn": functools.partial(causal, SDPBackend.CUDNN_ATTENTION),
    "four-bit": twin("four_bit"),
    "nearest": twin("nearest"),
    "window": twin("window_attention"),
}
