"""The XML form. Writers get its inclusion mask wrong, so the elements alone are trusted."""

from paraph.errors import FormatError
from paraph.formats import markup
from paraph.formats.cells import Column
from paraph.formats.iso import channels
from paraph.formats.limits import check_points, several
from paraph.formats.source import Source
from paraph.signature import Signature

_ELEMENTS = {
    **{name: name for name in "XYZ"},
    **{f"{name}Channel": name for name in ("T", "DT", "F", "S")},
    "TimeChannel": "T",
    "TiltAlongX": "TX",
    "TiltAlongY": "TY",
    "PenAzimuth": "A",
    "PenElevation": "E",
}
_DESCRIPTIONS = {
    **{f"{name}ChannelDescription": [name] for name in channels.NAMES},
    "PenTipOrientationChannelDescription": ["TX", "TY", "A", "E"],
}
_TRUTH = {"true": "1", "false": "0"}


def read(source: Source) -> Signature:
    check_points(source.text.count("SamplePoint>") // 2)
    root = markup.parse(source.text)
    if (lists := len(list(root.iter("SamplePointList")))) > 1:
        raise several(f"there are {lists} representations")
    elements = root.findall(".//SamplePointList/SamplePoint")
    if not elements:
        raise FormatError("holds no SamplePoint")
    check_points(len(elements))
    points = [
        {_ELEMENTS[each.tag]: each.text or "" for each in point.iter() if each.tag in _ELEMENTS}
        for point in elements
    ]
    columns = [
        Column(name, [_TRUTH.get(cell := point.get(name, ""), cell) for point in points])
        for name in channels.NAMES
        if any(name in point for point in points)
    ]
    counts = {column.name: column.numbers() for column in columns}
    if counts.keys() & {"Z", "F", "T", "DT"} == {"Z"}:  # Spain's @firma puts pressure there.
        counts["F"] = counts["Z"]
    scales: dict[str, float] = {}
    for description in root.iterfind(".//ChannelDescriptionList/*[ScalingValue]"):
        scale = Column("ScalingValue", [description.findtext("ScalingValue")]).numbers(blank=0)[0]
        if scale > 1e-9:
            scales |= dict.fromkeys(_DESCRIPTIONS.get(description.tag, []), float(scale))
    return channels.to_signature(counts, scales, mm=1.0)
