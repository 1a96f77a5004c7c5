"""The method of the examples' ocean, in PyTorch. A velocity's axes are the component, z, y and x."""

import torch


def moved(field, axis, by):
    return torch.roll(field, -by, -1 - axis)


def advance(start, u, weight, wind, viscosity, dt, spacing):
    components = []
    for component in range(3):
        q = u[component]
        acceleration = wind if component == 0 else 0
        for axis in range(3):
            speed = (u[axis] + moved(u[axis], component, -1)) / 2
            below = moved(q, axis, -1)
            carried = torch.where(speed > 0, 5 * below + 2 * q - moved(q, axis, -2), 2 * below + 5 * q - moved(q, axis, 1))
            flux = speed * carried / 6 - viscosity / spacing * (q - below)
            acceleration = acceleration + (flux - moved(flux, axis, 1)) / spacing
        components.append(torch.lerp(start[component], q + dt * acceleration, weight))
    return torch.stack(components)


def divergence(u, spacing):
    return sum(moved(u[axis], axis, 1) - u[axis] for axis in range(3)) / spacing


def correct(u, pressure, spacing):
    return torch.stack([u[axis] - (pressure - moved(pressure, axis, -1)) / spacing for axis in range(3)])


class Ocean:
    def __init__(self, noise, side, bits, length, viscosity, wind, dt, optimize=lambda function: function):
        self.noise = noise.view(3, side, side, side).to(torch.float64 if bits == 64 else torch.float32)
        self.spacing = length / side
        self.advance, self.divergence, self.correct = (optimize(step) for step in (advance, divergence, correct))
        indices = torch.arange(side, dtype=torch.float64, device=noise.device)
        force = wind * torch.sin((indices + 0.5) * self.spacing)
        self.constants = force.to(self.noise.dtype)[:, None], viscosity, dt, self.spacing
        self.weights = [self.noise.new_tensor(weight) for weight in (1, 1 / 4, 2 / 3)]
        waves = (2 * torch.sin(torch.pi * indices / side) / self.spacing) ** 2
        # With the inverse transform's division in it, which would otherwise be a pass of its own.
        factors = -1 / (waves[:, None, None] + waves[:, None] + waves[: side // 2 + 1]) / side**3
        factors[0, 0, 0] = 0
        self.factors = factors.to(self.noise.dtype)
        self.restart()

    def restart(self):
        self.u = self.projected(self.noise)

    def projected(self, u):
        spectrum = torch.fft.rfftn(self.divergence(u, self.spacing)).mul_(self.factors)
        return self.correct(u, torch.fft.irfftn(spectrum, u.shape[1:], norm="forward"), self.spacing)

    def launch(self):
        start = self.u
        for weight in self.weights:
            self.u = self.projected(self.advance(start, self.u, weight, *self.constants))
        return self.u
