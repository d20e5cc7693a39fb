"""Rates, scores and counts as they are printed, on a page and in the terminal alike."""


def percent(rate: float | None) -> str:
    return "-" if rate is None else f"{100 * rate:.2f} %"


def told_apart(score: float, threshold: float) -> tuple[str, str]:
    """Give both to two decimals, or to more where a rejected score would seem to be enough."""
    decimals = next((n for n in range(2, 9) if round(score, n) < round(threshold, n)), 2)
    return f"{score:.{decimals}f}", f"{threshold:.{decimals}f}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
