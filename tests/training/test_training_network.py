import json
import sys
from dataclasses import replace

import numpy as np
import pytest
import torch
from evaluation.generated_corpus import generated
from typer.testing import CliRunner

import paraph
from paraph import distance
from paraph.cli import app
from paraph.errors import CorpusError, MethodError, MissingExtra, ParaphError
from paraph.evaluation import corpus_of, writers_of
from paraph.formats.corpus import Corpus
from paraph.methods import resolve
from paraph.methods.learned import network
from paraph.progress import silent
from paraph.synthesis import Writer
from paraph.training import Recipe, Stage
from paraph.training.network import descent, pupils
from paraph.training.network.gradients import ngld
from paraph.training.network.lessons import lesson
from paraph.training.network.loss import loss
from paraph.training.network.packing import Packed

CPU = torch.device("cpu")
CORPUS = generated(writers=8, genuine=4, forged=2)
TINY = Recipe(width=8, generated=Stage(2), real=Stage(2), runs=2)


def random_signals(lengths):
    rng = np.random.default_rng(0)
    return [rng.normal(size=(n, network.CHANNELS)).astype(np.float32) for n in lengths]


def tensors(weights):
    return {name: torch.tensor(each) for name, each in weights.items()}


def test_packed_signatures_get_the_symbols_that_verifying_gives_each_alone():
    weights, signals = resolve("learned").method.weights, random_signals([8, 9, 101, 30])
    packed = Packed(signals, CPU)
    hidden = network.hidden_states(tensors(weights), packed.signals, packed)
    rows = torch.cat(network.vectors_and_gaps(tensors(weights), packed.signals, hidden, packed), 1)
    for each, start, length in zip(signals, packed.starts, packed.lengths, strict=True):
        alone = np.hstack(network.raw_symbols_of(weights, each))
        np.testing.assert_allclose(rows[start : start + length], alone, rtol=1e-3, atol=1e-3)


def test_the_gradient_is_that_of_autograd_along_the_best_paths():
    packed, pairs = Packed(random_signals([20, 31, 14]), CPU), np.array([[0, 1], [2, 0], [1, 2]])
    rows = torch.rand(len(packed.signals) // 2, 4, generator=torch.Generator().manual_seed(0))
    rows.requires_grad_()
    own = [rows[start:][:n] for start, n in zip(packed.starts, packed.lengths, strict=True)]

    def naive(a, b):
        path = distance.align(a.detach().numpy(), b.detach().numpy(), costs=distance.VectorCosts())
        total = sum(
            b[j, -1] if i < 0 else a[i, -1] if j < 0 else (a[i, :-1] - b[j, :-1]).norm()
            for i, j in zip(path.probe, path.reference, strict=True)
        )
        return 2 * total / (a[:, -1].sum() + b[:, -1].sum() + total)

    fast = ngld(rows[:, :-1], rows[:, -1:], packed, pairs)
    slow = torch.stack([naive(own[a], own[b]) for a, b in pairs])
    torch.testing.assert_close(fast, slow)
    outer = torch.tensor([1.0, -2.0, 0.5])
    torch.testing.assert_close(*(torch.autograd.grad(each, rows, outer) for each in (fast, slow)))


def test_descent_lowers_the_loss(corpora):
    draw = pupils.real(writers_of(corpus_of(corpora / "svc2004-sample")))
    start = descent.untrained(8, seed=0)
    trained = descent.descend(start, draw, Stage(120, rate=0.02), 0, None, silent)

    def measured(weights):
        rng = np.random.default_rng(1)
        drawn = draw(0, 5, rng)
        lessons = [lesson(drawn[n % 5], drawn[(n + 1) % 5], rng) for n in range(10)]
        return loss(tensors({"fluency": start["stem_bias"]} | weights), lessons, 25, rng)

    assert measured(trained) < 0.8 * measured(start)


def test_a_stopped_descent_goes_on_to_the_same_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(descent, "_SAVE_EVERY", 2)
    steps = []

    def run(checkpoint, progress):
        start = descent.untrained(8, seed=0)
        return descent.descend(start, pupils.generated(), Stage(4), 0, checkpoint, progress)

    def stop_at_three(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(tmp_path / "state.npz", stop_at_three)
    resumed = run(tmp_path / "state.npz", lambda done, total: steps.append(done))
    assert steps == [3, 4]
    np.testing.assert_equal(resumed, run(None, silent))


def test_a_model_trained_afresh_decides_and_is_evaluated_by_its_folds(tmp_path):
    shares = []
    trained = paraph.train(
        CORPUS, recipe=TINY, folds=True, progress=lambda done, total: shares.append(done / total)
    )
    assert shares == sorted(shares)
    assert shares[-1] == 1
    trained.save(tmp_path / "model.json")
    loaded = resolve(tmp_path / "model.json")
    assert len({loaded.version, *(fold.version for fold in loaded.folds)}) == 5
    for writer in writers_of(CORPUS):
        unseen = loaded.unseen_by(sample.signature for sample in writer.genuine)
        assert unseen is loaded.folds[int(writer.name) % 4]
    template = paraph.enroll(Writer(50).signatures(4), loaded, check=False)
    assert template.verify(Writer(50).sign(9)).score > template.verify(Writer(51).sign(0)).score

    with pytest.raises(CorpusError, match="no fold without them"):
        paraph.train(CORPUS, replace(loaded, folds=()), recipe=TINY)


def test_the_command_fine_tunes_the_shipped_model_on_a_manifest(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lines = ["file,writer,kind"]
    for sample in CORPUS.samples:
        paraph.write(sample.signature, f"{sample.name}.json")
        lines.append(f"{sample.name}.json,{sample.writer},{sample.kind}")
    (tmp_path / "all.csv").write_text("\n".join(lines))
    result = CliRunner().invoke(app, "train all.csv --from learned --steps 2 --json")
    assert result.exit_code == 0, result.output
    tuned, shipped = resolve(json.loads(result.stdout)["file"]), resolve("learned")
    assert tuned.version != shipped.version
    assert tuned.trained_on > shipped.trained_on
    assert not tuned.folds
    assert not list(tmp_path.glob("*.checkpoints"))


def test_what_cannot_be_trained_is_refused_before_any_work(monkeypatch):
    with pytest.raises(CorpusError, match="skilled forgeries"):
        paraph.train(generated(writers=8, genuine=4, forged=0))
    with pytest.raises(MethodError, match="no network"):
        paraph.train(CORPUS, "events")
    monkeypatch.setitem(sys.modules, "torch", None)
    with pytest.raises(MissingExtra, match="train"):
        paraph.train(CORPUS)


@pytest.mark.parametrize("settings", [{"width": 0}, {"width": 8.5}, {"seed": -1}])
def test_a_recipe_out_of_range_is_refused(settings):
    with pytest.raises(ParaphError, match=next(iter(settings))):
        Recipe(**settings)


def test_other_forgeries_do_not_resume_from_the_same_checkpoints(tmp_path):
    samples = [s if s.genuine else replace(s, signature=Writer(70).sign(0)) for s in CORPUS.samples]
    first, second = (
        paraph.train(corpus, recipe=replace(TINY, runs=1), checkpoints=tmp_path).version
        for corpus in (CORPUS, Corpus("corrected", tuple(samples)))
    )
    assert first != second
