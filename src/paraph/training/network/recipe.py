"""How long, and how hard, the network is trained."""

from dataclasses import dataclass, replace
from typing import Self

from paraph.arguments import number, whole


@dataclass(frozen=True)
class Stage:
    """One run of gradient descent.

    Attributes:
        steps: Each takes three writers.
        rate: The learning rate, which holds for half the steps and then falls to 0.
        sharpness: Of the ranking loss. The higher, the more it attends to errors alone.
    """

    steps: int
    rate: float = 0.002
    sharpness: float = 25.0

    def __post_init__(self) -> None:
        whole("steps", self.steps, 0, 10**9)
        number("rate", self.rate, most=1)
        number("sharpness", self.sharpness)


@dataclass(frozen=True)
class Recipe:
    """The defaults make the shipped model.

    Attributes:
        width: Hidden values for each symbol, when training starts afresh.
        generated: The first stage, on generated writers. Fine-tuning skips it.
        real: The second, on the corpus.
        runs: Of the second stage, each from the same start. Their weights are averaged.
    """

    width: int = 64
    generated: Stage = Stage(steps=18_000, sharpness=40.0)
    real: Stage = Stage(steps=600)
    runs: int = 3
    seed: int = 0

    def __post_init__(self) -> None:
        whole("width", self.width, 1, 1024)
        whole("runs", self.runs, 1, 100)
        whole("seed", self.seed, 0, 2**32)

    def with_steps(self, *, real: int | None = None, generated: int | None = None) -> Self:
        """Return the recipe with other numbers of steps. None leaves a stage as it is."""

        def lasting(stage: Stage, steps: int | None) -> Stage:
            return stage if steps is None else replace(stage, steps=steps)

        return replace(
            self, real=lasting(self.real, real), generated=lasting(self.generated, generated)
        )
