"""The examples' Llama in PyTorch, in bfloat16, from a checkpoint whose embedding is also its classifier."""

import math

import torch
from torch.nn import functional


def normalized(x, gain):
    return functional.rms_norm(x, gain.shape, gain, 1e-5)


def rotated(x, cosines, sines):
    even, odd = x.float().unflatten(-1, (-1, 2)).unbind(-1)
    return torch.stack([even * cosines - odd * sines, even * sines + odd * cosines], -1).flatten(-2).to(x.dtype)


def layer(x, weights, keys, values, positions, cosines, sines, mask):
    """With a mask, x is one token, which attends to the cache. With none, it is the whole text."""
    attention_gain, attention_in, attention_out, feed_gain, feed_in, feed_out = weights
    _, key_heads, _, head_width = keys.shape
    heads = functional.linear(normalized(x, attention_gain), attention_in).view(1, len(x), -1, head_width).transpose(1, 2)
    turned, v = rotated(heads[:, :-key_heads], cosines, sines), heads[:, -key_heads:]
    q, k = turned[:, :-key_heads], turned[:, -key_heads:]
    keys.index_copy_(2, positions, k)
    values.index_copy_(2, positions, v)
    if mask is None:
        attended = functional.scaled_dot_product_attention(q, k, v, is_causal=True, enable_gqa=True).transpose(1, 2)
    else:
        # Heads that share their keys pass as the rows of one, which the fused kernels accept with a mask.
        attended = functional.scaled_dot_product_attention(q.reshape(1, key_heads, -1, head_width), keys, values, mask)
    x = torch.addmm(x, attended.reshape(x.shape), attention_out.T)
    gate, up = functional.linear(normalized(x, feed_gain), feed_in).chunk(2, -1)
    return torch.addmm(x, functional.silu(gate) * up, feed_out.T)


class Model:
    def __init__(self, file, device, optimize):
        width, hidden, layers, heads, key_heads, vocabulary, context = file[:7].view(torch.int32).tolist()
        head_width = width // heads
        square, narrow = (layers, width, width), (layers, key_heads * head_width, width)
        gains, tall = (layers, width), (layers, hidden, width)
        shapes = [(vocabulary, width), gains, square, narrow, narrow, square, gains, tall, (layers, width, hidden), tall, (width,)]
        parts = file[7 : -context * head_width].split([math.prod(shape) for shape in shapes])
        self.embedding, gain, q, k, v, out, feed_gain, gate, down, up, self.final_gain = (
            part.view(shape).to(device).bfloat16() for part, shape in zip(parts, shapes)
        )
        self.layers = list(zip(gain, torch.cat([q, k, v], 1), out, feed_gain, torch.cat([gate, up], 1), down))
        self.caches = [[gain.new_zeros(1, key_heads, context, head_width) for _ in range(2)] for _ in range(layers)]
        self.positions = torch.arange(context, device=device)
        pairs = torch.arange(0, head_width, 2, dtype=torch.float64, device=device)
        angles = self.positions[:, None] / 10_000 ** (pairs / head_width)
        self.cosines, self.sines = angles.cos().float(), angles.sin().float()
        self.layer = optimize(layer)

    def predict(self, tokens, positions, mask=None):
        x, cosines, sines = self.embedding[tokens], self.cosines[positions], self.sines[positions]
        for weights, (keys, values) in zip(self.layers, self.caches):
            x = self.layer(x, weights, keys, values, positions, cosines, sines, mask)
        logits = functional.linear(normalized(x[-1:], self.final_gain), self.embedding)
        return logits, logits.argmax()


def recorded(function, device):
    """On a GPU, a replay of the function's launches."""
    if device.type != "cuda":
        return function
    aside = torch.cuda.Stream()
    aside.wait_stream(torch.cuda.current_stream())
    with torch.cuda.stream(aside):
        for _ in range(3):
            function()
    torch.cuda.current_stream().wait_stream(aside)
    graph = torch.cuda.CUDAGraph()
    with torch.cuda.graph(graph):
        outputs = function()

    def replay():
        graph.replay()
        return outputs

    return replay


class Decoding:
    def __init__(self, text, file, optimize=lambda function: function):
        self.text = text.long().tolist()
        self.model = Model(file, text.device, optimize)
        self.token, self.position = (torch.zeros(1, dtype=torch.int64, device=text.device) for _ in range(2))
        self.predict = recorded(self.step, text.device)

    def step(self):
        mask = torch.where(self.model.positions <= self.position, 0.0, -math.inf).bfloat16()
        return self.model.predict(self.token, self.position, mask.view(1, 1, 1, -1))

    def restart(self):
        """Each launch starts the text again."""

    def launch(self):
        for position, token in enumerate(self.text):
            self.token.fill_(token)
            self.position.fill_(position)
            logits, likeliest = self.predict()
            likeliest.item()
        return logits


class Prompt:
    def __init__(self, text, file, optimize=lambda function: function):
        self.text = text.long()
        self.model = Model(file, text.device, optimize)
        self.predict = recorded(lambda: self.model.predict(self.text, self.model.positions), text.device)

    def restart(self):
        """Each launch starts the text again."""

    def launch(self):
        logits, likeliest = self.predict()
        likeliest.item()
        return logits
