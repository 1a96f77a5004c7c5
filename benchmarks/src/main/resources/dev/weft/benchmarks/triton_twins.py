"""FourBitProduct, NearestCentre and WindowAttention in Triton, which tunes each one's tiles, warps and stages."""

import math

import torch
import triton
import triton.language as tl


def tuned(*shapes):
    """Each shape is the rows, the columns and the warps. The tuning is done again for other sizes."""
    configs = [
        triton.Config({"ROWS": rows, "COLUMNS": columns}, num_warps=warps, num_stages=stages)
        for rows, columns, warps in shapes
        for stages in (2, 3, 4)
    ]
    return triton.autotune(configs, key=["m", "n"])


def launcher(kernel, grid, out, *arguments):
    def launch():
        kernel[grid](out, *arguments)
        return out

    return launch


@tuned((64, 128, 4), (128, 64, 4), (128, 128, 8), (128, 256, 8))
@triton.jit
def four_bit_kernel(y, x, packed, scales, m, n, inputs, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    """There are m tokens and n outputs. As in Weft's kernel, the weights are the left factor."""
    tokens = tl.program_id(0) * COLUMNS + tl.arange(0, COLUMNS)
    outputs = tl.program_id(1) * ROWS + tl.arange(0, ROWS)
    half = tl.arange(0, 64)
    has_token = tokens[None, :] < m
    has_output = outputs[:, None] < n
    total = tl.zeros((ROWS, COLUMNS), tl.float32)
    for block in range(0, inputs // 128):
        at = packed + outputs[:, None] * (inputs // 128) * 64 + block * 64 + half[None, :]
        bits = tl.load(at, mask=has_output, other=0).to(tl.int32)
        scale = tl.load(scales + outputs * (inputs // 128) + block, mask=outputs < n, other=0.0)[:, None]
        low = (((bits & 15) - 8).to(tl.float32) * scale).to(tl.bfloat16)
        high = ((((bits >> 4) & 15) - 8).to(tl.float32) * scale).to(tl.bfloat16)
        first = x + tokens[None, :] * inputs + block * 128 + half[:, None]
        total = tl.dot(low, tl.load(first, mask=has_token, other=0.0), total)
        total = tl.dot(high, tl.load(first + 64, mask=has_token, other=0.0), total)
    tl.store(y + tokens[None, :] * n + outputs[:, None], total.to(tl.bfloat16), mask=has_token & has_output)


def four_bit(x, packed, scales, inputs):
    m, n = len(x) // inputs, 2 * len(packed) // inputs

    def grid(tile):
        return triton.cdiv(m, tile["COLUMNS"]), triton.cdiv(n, tile["ROWS"])

    y = x.new_empty(m * n, dtype=torch.bfloat16)
    return launcher(four_bit_kernel, grid, y, x.bfloat16(), packed.to(torch.int8), scales, m, n, inputs)


@tuned((64, 128, 4), (128, 64, 4), (128, 128, 8), (256, 64, 8))
@triton.jit
def nearest_kernel(out, points, centres, norms, m, n, SIZE: tl.constexpr, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    """There are m points and n centres."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)
    depth = tl.arange(0, SIZE)
    own = tl.load(points + rows[:, None] * SIZE + depth[None, :], mask=rows[:, None] < m, other=0.0)
    least = tl.full((ROWS,), float("inf"), tl.float32)
    for first in range(0, n, COLUMNS):
        columns = first + tl.arange(0, COLUMNS)
        others = tl.load(centres + columns[None, :] * SIZE + depth[:, None], mask=columns[None, :] < n, other=0.0)
        norm = tl.load(norms + columns, mask=columns < n, other=float("inf"))
        least = tl.minimum(least, tl.min(norm[None, :] - 2 * tl.dot(own, others), 1))
    wide = own.to(tl.float32)
    tl.store(out + rows, least + tl.sum(wide * wide, 1), mask=rows < m)


def nearest(points, centres, norms):
    size = len(centres) // len(norms)
    m = len(points) // size

    def grid(tile):
        return (triton.cdiv(m, tile["ROWS"]),)

    operands = points.bfloat16(), centres.bfloat16(), norms
    return launcher(nearest_kernel, grid, points.new_empty(m), *operands, m, len(norms), size)


@tuned((64, 64, 4), (128, 64, 4), (128, 64, 8), (128, 128, 8))
@triton.jit
def window_kernel(out, q, k, v, m, n, scale, SIZE: tl.constexpr, ROWS: tl.constexpr, COLUMNS: tl.constexpr):
    """There are m queries, and each sees n keys."""
    first = (tl.num_programs(0) - 1 - tl.program_id(0)) * ROWS
    rows = first + tl.arange(0, ROWS)
    head = tl.program_id(1) * m * SIZE + tl.arange(0, SIZE)[None, :]
    queries = tl.load(q + head + rows[:, None] * SIZE, mask=rows[:, None] < m, other=0.0)
    most = tl.full((ROWS,), -1e30, tl.float32)
    total = tl.zeros((ROWS,), tl.float32)
    mean = tl.zeros((ROWS, SIZE), tl.float32)
    for key in range(tl.maximum(first - n + 1, 0) // COLUMNS * COLUMNS, first + ROWS, COLUMNS):
        columns = key + tl.arange(0, COLUMNS)
        at = head + columns[:, None] * SIZE
        scores = tl.dot(queries, tl.trans(tl.load(k + at, mask=columns[:, None] < m, other=0.0)))
        if (first - key < COLUMNS) | (first - key + ROWS > n):
            age = rows[:, None] - columns[None, :]
            scores = tl.where((age >= 0) & (age < n), scores, float("-inf"))
        new_most = tl.maximum(most, tl.max(scores, 1) * scale)
        weights = tl.exp2(scores * scale - new_most[:, None])
        decay = tl.exp2(most - new_most)
        total = total * decay + tl.sum(weights, 1)
        values = tl.load(v + at, mask=columns[:, None] < m, other=0.0)
        mean = tl.dot(weights.to(tl.bfloat16), values, mean * decay[:, None])
        most = new_most
    tl.store(out + head + rows[:, None] * SIZE, (mean / total[:, None]).to(tl.bfloat16), mask=rows[:, None] < m)


def window_attention(q, k, v, batch, heads, length, window):
    size = len(q) // (batch * heads * length)

    def grid(tile):
        return triton.cdiv(length, tile["ROWS"]), batch * heads

    operands = [each.bfloat16() for each in (q, k, v)]
    scale = math.log2(math.e) / math.sqrt(size)
    return launcher(window_kernel, grid, torch.empty_like(operands[0]), *operands, length, window, scale, size)
