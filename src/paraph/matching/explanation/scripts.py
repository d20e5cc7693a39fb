"""A method's edit scripts, with each step placed in both signatures."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from paraph.methods import Method
from paraph.methods.protocol import Locating
from paraph.signature import Floats, Integers, Signature, steady_clock


@dataclass(frozen=True, eq=False, repr=False)
class Script:
    """The edits that turn one of the probe's sequences into the reference's, one entry a step.

    Attributes:
        probe: The index of the probe's symbol, or -1 for an insertion.
        reference: The index of the reference's symbol, or -1 for a deletion.
        costs: The step's share of the distance.
        probe_times, reference_times: Where the step is, in seconds of `steady_clock`.
    """

    probe: Integers
    reference: Integers
    costs: Floats
    probe_times: Floats
    reference_times: Floats

    @property
    def operations(self) -> list[str]:
        """Each step as "insert", "delete", "replace" or, if it is free, "match"."""
        cases = (self.probe < 0, self.reference < 0, self.costs > 0)
        return list(np.select(cases, ("insert", "delete", "replace"), "match").tolist())

    def to_dict(self) -> dict[str, Any]:
        return {"operations": self.operations} | {k: v.tolist() for k, v in vars(self).items()}

    def __len__(self) -> int:
        return len(self.costs)

    def __repr__(self) -> str:
        return f"<Script of {len(self)} steps>"


@dataclass(frozen=True, eq=False)
class Comparison:
    """The probe against one reference.

    Attributes:
        distance: The method's distance between the two.
        weight: What that is multiplied by in the decision's distance.
        scripts: One for each of the method's sequences. Their costs are already weighted.
    """

    distance: float
    weight: float
    scripts: Mapping[str, Script]

    @classmethod
    def of(cls, distance: float, weight: float, scripts: Mapping[str, Script]) -> "Comparison":
        weighted = {
            name: replace(each, costs=each.costs * weight) for name, each in scripts.items()
        }
        return cls(distance, weight, weighted)

    @property
    def cost(self) -> float:
        """This reference's share of the decision's distance."""
        return float(sum(script.costs.sum() for script in self.scripts.values()))

    def to_dict(self) -> dict[str, Any]:
        scripts = {name: script.to_dict() for name, script in self.scripts.items()}
        return vars(self) | {"cost": self.cost, "scripts": scripts}


class Encoded:
    """A signature as a method saw it."""

    def __init__(self, method: Method[Any], signature: Signature, encoding: Any) -> None:
        self.signature = signature
        self.clock = steady_clock(signature)
        self._method, self._encoding = method, encoding
        self._moments = method.moments(signature) if isinstance(method, Locating) else {}

    def scripts_to(self, reference: "Encoded") -> dict[str, Script]:
        return {
            name: Script(
                found.probe,
                found.reference,
                found.costs,
                self._times(name, found.probe),
                reference._times(name, found.reference),
            )
            for name, found in self._method.align(self._encoding, reference._encoding).items()
        }

    def _times(self, name: str, symbols: Integers) -> Floats:
        """Place the steps. One that has no symbol on this side lies between its neighbours."""
        held = np.flatnonzero(symbols >= 0)
        if not len(held):
            return np.linspace(0, self.clock[-1], len(symbols))
        moments = self._moments.get(name, np.linspace(0, self.clock[-1], len(held)))
        return np.asarray(np.interp(np.arange(len(symbols)), held, moments[symbols[held]]))
