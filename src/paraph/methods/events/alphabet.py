"""The 22 events, the paper's four sets of them, and strings of them."""

from dataclasses import dataclass

from paraph.signature import Floats, Integers

# In the order of the paper's table 1: a minimum is in lower case, and a maximum in upper.
_POSITION = ("x", "X", "y", "Y")
_PRESSURE = ("p", "P")
_VELOCITY = ("v_x", "V_x", "v_y", "V_y", "v", "V")
_SHORT = (".", "↑", "↗", "→", "↘", "↓", "↙", "←", "↖")
EVENTS = (*_POSITION, *_PRESSURE, *_VELOCITY, "g", *_SHORT)

EVENT_SETS = {
    "a": EVENTS,
    "b": (*_POSITION, "g", *_SHORT),
    "c": (*_VELOCITY, "g", *_SHORT),
    "d": (*_POSITION, "g"),
}


def mask(*events: str) -> int:
    """Return the symbol of simultaneous events, which has one bit for each."""
    return sum(1 << EVENTS.index(event) for event in events)


GAP, POINT = mask("g"), mask(".")


@dataclass(frozen=True, eq=False, repr=False)
class EventString:
    """A signature's events in time order. `str` prints them as the paper's figure 3 does.

    Attributes:
        symbols: Bit `i` of each is set if it holds `EVENTS[i]`.
        times: When each happened, in seconds of `steady_clock`.
    """

    symbols: Integers
    times: Floats

    @property
    def empty(self) -> bool:
        """Whether it holds only gaps and points, which say nothing of the movement."""
        return not (self.symbols & ~(GAP | POINT)).any()

    def __len__(self) -> int:
        return len(self.symbols)

    def __str__(self) -> str:
        return "".join(map(_printed, self.symbols.tolist()))

    def __repr__(self) -> str:
        return f"<EventString of {len(self)} symbols>"


def _printed(symbol: int) -> str:
    text = "".join(event for bit, event in enumerate(EVENTS) if symbol >> bit & 1)
    return f"({text})" if symbol.bit_count() > 1 else text
