"""Gradient descent, which can stop at any moment and go on to the very same result."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from paraph.methods.learned import network
from paraph.methods.learned.channels import Singles
from paraph.progress import Progress
from paraph.training.network.lessons import lesson
from paraph.training.network.loss import loss
from paraph.training.network.pupils import Draw
from paraph.training.network.recipe import Stage

Weights = Mapping[str, Singles]

_WRITERS = 3  # In each step.
_WARM_UP = 30  # Steps.
_SAVE_EVERY = 200  # Steps.
_FIRST_SIZE = 0.4
_SIZED_LESSONS = 20
_DECAY = 0.05
_MOMENTUM, _SQUARES, _AVERAGING = 0.93, 0.98, 0.99  # What each running mean keeps at a step.
_PARTS = ("weight", "momentum", "square", "average")


def untrained(width: int, seed: int) -> Weights:
    """Start near a plain edit distance between the channels themselves."""
    rng = np.random.default_rng(seed)
    weights = {
        name: rng.normal(0, math.prod(shape[:-1]) ** -0.5, shape) * (len(shape) > 1)
        for name, shape in network.shapes(width).items()
    }
    weights["output"] *= 0.1
    weights["output_bias"][-1] = 1
    weights["shortcut"] = _FIRST_SIZE * np.eye(*weights["shortcut"].shape)
    weights["shortcut"][:, -1] = 0
    weights["size"][:] = _FIRST_SIZE
    return {name: each.astype(np.float32) for name, each in weights.items()}


@contextmanager
def _one_thread() -> Iterator[None]:
    """Operations this small gain little from threads, whose number would change the result."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


@_one_thread()
def descend(
    start: Weights, draw: Draw, stage: Stage, seed: int, checkpoint: Path | None, progress: Progress
) -> Weights:
    """Train, from the checkpoint if there is one, and return a running mean of the weights."""
    trained = {name: each for name, each in start.items() if name != "size"}
    state = _State({"fluency": np.zeros_like(start["stem_bias"]), **trained})
    done = state.load(checkpoint) if checkpoint and checkpoint.exists() else 0
    for step in range(done, stage.steps):
        rng = np.random.default_rng([seed, step])
        *pupils, stranger = draw(step, _WRITERS + 1, rng)
        lessons = [lesson(pupil, stranger, rng) for pupil in pupils]
        loss(state.parts["weight"], lessons, stage.sharpness, rng).backward()
        state.update(step, stage.rate * min((step + 1) / _WARM_UP, 1, 2 - 2 * step / stage.steps))
        if checkpoint and ((step + 1) % _SAVE_EVERY == 0 or step + 1 == stage.steps):
            state.save(checkpoint, step + 1)
        progress(step + 1, stage.steps)
    weights = {name: each.numpy(force=True) for name, each in state.parts["average"].items()}
    return weights | {"size": _usual_size(weights, draw, np.random.default_rng(seed))}


def _usual_size(weights: Weights, draw: Draw, rng: np.random.Generator) -> Singles:
    """Sizes are evened out only after training, which did better on unseen writers."""
    drawn = (draw(0, 2, rng) for _ in range(_SIZED_LESSONS))
    signals = (lesson(pupil, stranger, rng).signals[0] for pupil, stranger in drawn)
    sizes = [network.size_of(network.raw_symbols_of(weights, each)[0]) for each in signals]
    return np.array([np.mean(sizes)], np.float32)


class _State:
    """Muon for the kernels, AdamW for the rest. PyTorch's Muon is slow on CPUs with no bfloat16."""

    def __init__(self, start: Weights) -> None:
        device = "cuda" if torch.cuda.is_available() else "cpu"
        self.parts = {
            part: {
                name: torch.tensor(each * (part in ("weight", "average")), device=device)
                for name, each in start.items()
            }
            for part in _PARTS
        }
        for each in self.parts["weight"].values():
            each.requires_grad_()

    @torch.no_grad()
    def update(self, step: int, rate: float) -> None:
        torch.nn.utils.clip_grad_norm_(self.parts["weight"].values(), 1.0)
        for name in self.parts["weight"]:
            weight, momentum, square, average = (self.parts[part][name] for part in _PARTS)
            slope, weight.grad = weight.grad, None
            assert slope is not None
            momentum.lerp_(slope, 1 - _MOMENTUM)
            if weight.ndim == 3:
                change = _orthogonal(slope.lerp(momentum, _MOMENTUM))
            else:
                square.lerp_(slope**2, 1 - _SQUARES)
                size = (square / (1 - _SQUARES ** (step + 1))).sqrt() + 1e-8
                change = momentum / (1 - _MOMENTUM ** (step + 1)) / size
            weight -= rate * (change + _DECAY * weight)
            average.lerp_(weight, max(1 - _AVERAGING, 5 / (step + 5)))

    def save(self, path: Path, steps: int) -> None:
        arrays = {
            f"{part}/{name}": each.numpy(force=True)
            for part, tensors in self.parts.items()
            for name, each in tensors.items()
        }
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, allow_pickle=False, steps=steps, **arrays)
        partial.replace(path)

    @torch.no_grad()
    def load(self, path: Path) -> int:
        with np.load(path) as saved:
            for part, tensors in self.parts.items():
                for name, each in tensors.items():
                    each.copy_(torch.from_numpy(saved[f"{part}/{name}"]))
            return int(saved["steps"])


def _orthogonal(slope: Tensor) -> Tensor:
    """Give every direction the same length, sized like an AdamW step (Liu et al. 2025)."""
    left, _, right = torch.linalg.svd(slope.flatten(0, 1), full_matrices=False)
    change: Tensor = (left @ right).view_as(slope)
    return change * 0.2 * math.sqrt(max(len(left), right.shape[1]))
