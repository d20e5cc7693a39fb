"""Wacom's Universal Ink Model, through Wacom's library. Only its raw sensor data is of use."""

import logging
from importlib import import_module
from threading import Lock
from typing import Any

import numpy as np

from paraph.errors import FormatError, MissingExtra
from paraph.formats import angles, headers
from paraph.formats.limits import check, check_points
from paraph.formats.rows import assemble, numbered
from paraph.formats.source import Source
from paraph.signature import Floats, Signature

_MAX_BYTES = 2**20  # Over 10,000 points, and a second of the library's time.
# The library parses every file into one shared message, so threads would mix up their signatures.
_PARSING = Lock()


def read(source: Source) -> Signature:
    content = source.binary
    check(len(content), _MAX_BYTES, "bytes of UIM")
    with _PARSING:
        parser = _parser()
    try:
        with _PARSING:
            model = parser.parse(content)
        # Sensor data that no stroke uses is hover, or ink that was erased.
        inked = {stroke.sensor_data_id for stroke in model.strokes}
        records = [record for record in model.sensor_data.sensor_data if record.id in inked]
        strokes = [_channels(model, each) for each in sorted(records, key=lambda r: r.timestamp)]
    except Exception:  # The library lets through whatever a damaged part happens to cause.
        raise FormatError("is damaged or compressed, or in a UIM later than 3.1") from None
    if not strokes or not all(stroke.keys() >= {"X", "Y"} for stroke in strokes):
        raise FormatError("holds drawn curves but no sensor data: save it with the sensor data")
    lengths = [len(stroke["X"]) for stroke in strokes]
    check_points(sum(lengths))
    joined = {
        name: np.concatenate([stroke[name] for stroke in strokes])
        for name in strokes[0]
        if [len(stroke.get(name, ())) for stroke in strokes] == lengths
    }
    if "Y" not in joined or not all(np.isfinite(each).all() for each in joined.values()):
        raise FormatError("is damaged: a stroke lacks some of its values")
    held = {}
    if joined.keys() >= {"AZIMUTH", "ALTITUDE"}:
        held = angles.in_degrees(joined["AZIMUTH"], joined["ALTITUDE"], headers.DEGREES["rad"])
    return assemble(
        joined["X"] * 1e3,  # The library gives metres and seconds.
        joined["Y"] * 1e3,
        joined.get("TIMESTAMP"),
        joined.get("PRESSURE"),
        stroke=numbered(lengths),
        y_down=True,
        channels=held,
        units_per_mm=1.0,
    )


def _parser() -> Any:
    muted = logging.root.manager.disable
    logging.disable(logging.INFO)  # It announces its import.
    try:
        parsers = import_module("uim.codec.parser.uim")
    except ImportError:
        raise MissingExtra("reading Wacom UIM", "uim") from None
    finally:
        logging.disable(muted)
    logging.getLogger("uim").setLevel(logging.CRITICAL)  # Its warnings quote the file.
    return parsers.UIMParser()


def _channels(model: Any, record: Any) -> dict[str, Floats]:
    inputs = model.input_configuration
    context = inputs.get_input_context(record.input_context_id)
    sensors = inputs.get_sensor_context(context.sensor_context_id)
    return {
        sensors.get_channel_by_id(channel.id).type.name: np.array(channel.values, dtype=np.float64)
        for channel in record.data_channels
    }
