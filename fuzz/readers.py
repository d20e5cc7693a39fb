"""Fuzz the readers with atheris, starting from generated files. Not part of CI.

    pip install atheris
    python fuzz/readers.py [READER] [-max_total_time=60] [other libFuzzer options]

READER is a name from tests/formats/pens.py, such as InkML, or "manifest". Left out, all are mixed.
It stops at anything but a ParaphError, at a warning, and at a signature that our JSON would change.
"""

import sys
import warnings
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

with atheris.instrument_imports(include=["paraph"]):
    from formats import pens

    from paraph import ParaphError
    from paraph.formats import dumps, loads
    from paraph.formats.corpus.manifest import label_rows
    from paraph.formats.source import Source

    SEEDS = pens.files(pens.sign(24)) | {
        "ISO 2014": pens.iso_2014(),
        "Topaz mode 1": b"020002000A0014000102010028000500",
        "Office InkML": b'<ink><definitions><context xml:id="c"><inkSource><traceFormat>'
        b'<channel name="X" units="in"/><channel name="Y"/><intermittentChannels>'
        b'<channel name="T"/></intermittentChannels></traceFormat><channelProperties>'
        b'<channelProperty channel="X" name="resolution" value="40"/></channelProperties>'
        b'<sampleRate value="100"/></inkSource><timestamp timeString="2026-01-02T03:04:05"/>'
        b'</context></definitions><traceGroup contextRef="#c"><trace timeOffset="5">'
        b"1 2 3,'5'-2,\"1*?,#A-1</trace></traceGroup></ink>",
        "events": b"clientX;clientY;time;type;pointerId;tiltX;tiltY\n1,5;2;10:00:00.01;down;1;5;5\n"
        b"2;3;10:00:00.02;move;1;5;5\n3;4;10:00:00.03;up;1;5;5\n",
        "nested JSON": b'{"data":[{"creationDate":5,"points":[{"location":[1,2],"timeOffset":0}]},'
        b'[[1,2,3],[4,5,6]],{"x":[1],"y":[2]}],"drawing":[]}',
        "manifest": b"file,writer,genuine,kind,sitting\na1,ana,1,,1\na2,ana,no,random,\n",
    }
    for seed in SEEDS.keys() - {"manifest", "nested JSON"}:
        loads(SEEDS[seed])  # Readers load on first use, and must do so in here to be traced.


def try_one(content):
    try:
        if content.startswith(b"file"):
            label_rows(Source(content))
        signature = loads(content, rate=100 if len(content) % 2 else None)
    except ParaphError:
        return
    assert loads(dumps(signature)) == signature


if __name__ == "__main__":
    warnings.simplefilter("error")
    names = [name for name in sys.argv[1:] if not name.startswith("-")] or SEEDS
    options = [option for option in sys.argv[1:] if option.startswith("-")]
    with TemporaryDirectory() as folder:
        for name in names:
            Path(folder, name).write_bytes(SEEDS[name])
        atheris.Setup([sys.argv[0], folder, "-timeout=5", *options], try_one)
        atheris.Fuzz()
