"""The child of TorchPeer.java: reads a command a line, and answers each with a line. Its argument is the device."""

import json
import sys
import time
import traceback

import numpy
import torch

import torch_llama
import torch_ocean
import torch_tiles

DEVICE = sys.argv[1]
wait = torch.cuda.synchronize if DEVICE == "cuda" else lambda: None
torch.set_float32_matmul_precision("highest")  # no TF32
torch.set_grad_enabled(False)


class Call:
    """A job that keeps no state. Like every job, it has a launch that returns the output, and a restart."""

    def __init__(self, launch):
        self.launch = launch

    def restart(self):
        self.launch().zero_()


def into(out, operation, *operands, **options):
    return Call(lambda: operation(*operands, out=out, **options))


def copy(b, c, factor):
    out = torch.empty_like(b)
    return Call(lambda: out.copy_(b))


def product(a, b, depth):
    left, right = a.view(-1, depth), b.view(depth, -1)
    return into(left @ right, torch.mm, left, right)


def matvec(a, x):
    return into(x.bfloat16(), torch.mv, a.view(len(x), -1).bfloat16(), x.bfloat16())


def fft(x, rank, length):
    signals = torch.view_as_complex(x.view(-1, *[length] * rank, 2))
    axes = list(range(1, rank + 1))
    # Given an output, PyTorch would transform into a temporary and copy that.
    return Call(lambda: torch.view_as_real(torch.fft.fftn(signals, dim=axes)))


def waited(launch, finish=lambda out: wait()):
    def launch_and_wait():
        out = launch()
        finish(out)
        return out

    return Call(launch_and_wait)


def waited_sort(x):
    outputs = tuple(torch.sort(x))
    return waited(lambda: torch.sort(x, out=outputs)[0])


def stateless(launcher):
    return lambda *arguments: Call(launcher(*arguments))


# Each takes the inputs, and then the command's numbers.
JOBS = {
    "copy": copy,
    "scale": lambda b, c, factor: into(torch.empty_like(b), torch.mul, b, factor),
    "add": lambda b, c, factor: into(torch.empty_like(b), torch.add, b, c),
    "triad": lambda b, c, factor: into(torch.empty_like(b), torch.add, b, c, alpha=factor),
    "sums": lambda x, side, axis: into(x.new_empty(side), torch.sum, x.view(side, side), axis),
    "product": product,
    "matvec": matvec,
    "fft": fft,
    "waited-sum": lambda x: waited(x.sum, torch.Tensor.item),
    "waited-scan": lambda x: waited(into(torch.empty_like(x), torch.cumsum, x, 0).launch),
    "waited-sort": waited_sort,
    "ocean": torch_ocean.Ocean,
    "decoding": torch_llama.Decoding,
    "prompt": torch_llama.Prompt,
    **{name: stateless(launcher) for name, launcher in torch_tiles.LAUNCHERS.items()},
}


class Peer:
    """Each method is a command."""

    def __init__(self):
        self.shared = None
        self.inputs, self.jobs, self.outputs = [], [], {}

    def share(self, path):
        self.shared = torch.from_numpy(numpy.memmap(path, dtype=numpy.float32, mode="r+"))

    def upload(self, _):
        self.inputs.append(self.shared.to(DEVICE, copy=True))

    def map(self, path):
        """Makes a file an input, and leaves it on the host."""
        self.share(path)
        self.inputs.append(self.shared)

    def prepare(self, description, **options):
        name, *numbers = description.split()
        job = JOBS[name](*self.inputs, *[json.loads(number) for number in numbers], **options)
        job.launch()
        self.jobs.append(job)
        return len(self.jobs) - 1

    def attempt(self, description, **options):
        try:
            return self.prepare(description, **options)
        except Exception:
            traceback.print_exc()
            print(f"'{description}' failed, so its row is left out", file=sys.stderr)
            return "failed"

    def compile(self, description):
        return self.attempt(description, optimize=lambda function: torch.compile(function, dynamic=False))

    def clear(self, job):
        self.jobs[int(job)].restart()

    def time(self, argument):
        job, launches = (int(number) for number in argument.split())
        launch = self.jobs[job].launch
        wait()
        start = time.perf_counter()
        for _ in range(launches):
            out = launch()
        wait()
        seconds = time.perf_counter() - start
        self.outputs[job] = out
        return seconds

    def download(self, job):
        self.shared.copy_(self.outputs[int(job)].reshape(-1))

    def release(self, _):
        self.__init__()
        torch.compiler.reset()
        torch.cuda.empty_cache()


if __name__ == "__main__":
    # Whatever a library prints must not be taken for an answer.
    answers, sys.stdout = sys.stdout, sys.stderr
    peer = Peer()
    for line in sys.stdin:
        command, argument = line.rstrip("\r\n").split(" ", 1)
        print(getattr(peer, command)(argument), file=answers)
