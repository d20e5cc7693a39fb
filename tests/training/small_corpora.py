"""Corpora of generated writers that are just large enough to fit on."""

from functools import cache

import paraph
from paraph.formats.corpus import Corpus, Sample
from paraph.synthesis import Writer


@cache
def corpus(first=0, writers=8):
    samples = []
    for seed in range(first, first + writers):
        writer, name = Writer(seed), str(seed)
        samples += [Sample(each, name, name=f"g{n}") for n, each in enumerate(writer.signatures(4))]
        samples += [Sample(writer.forge(n), name, "skilled", name=f"f{n}") for n in range(3)]
    return Corpus("generated", tuple(samples))


def on_disk(samples, folder):
    rows = ["file,writer,kind"]
    for number, sample in enumerate(samples):
        paraph.write(sample.signature, folder / f"{number}.json")
        rows.append(f"{number}.json,{sample.writer},{sample.kind}")
    (folder / "manifest.csv").write_text("\n".join(rows))
    return str(folder / "manifest.csv")
