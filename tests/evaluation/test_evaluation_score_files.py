"""Other systems' scores come in, ours go out, and methods are compared on the same trials."""

from dataclasses import replace

import numpy as np
import pytest
from generated_corpus import by_length, generated, in_two_folds
from pyeer.eer_stats import calculate_roc, get_eer_values

import paraph
from paraph.errors import CorpusError, FormatError, InvalidArgument, LimitExceeded
from paraph.evaluation import equal_error, forgery_rates
from paraph.evaluation.score_files import reading

CORPUS = generated()
CLEAN = "kind,score\ngenuine,2.5\ngenuine,4\ngenuine,5\ngenuine,6\n" + "".join(
    f"skilled,{score}\n" for score in (0, 1, 1, 3)
)


def by_duration(probe, reference):
    return abs(probe.duration - reference.duration)


@pytest.fixture
def file(tmp_path):
    def write(content, name="theirs.csv"):
        path = tmp_path / name
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture(scope="module")
def ours():
    return paraph.evaluate(CORPUS, [by_length, by_duration], protocol="random", references=2)


def test_our_own_score_file_gives_the_same_figures_again(tmp_path):
    samples = tuple(replace(sample, writer=f"={sample.writer}") for sample in CORPUS.samples)
    ours = paraph.evaluate(
        replace(CORPUS, samples=samples), [by_length, by_duration], protocol="random", draws=2
    )
    ours.write_scores(tmp_path / "scores.csv")
    again = paraph.evaluate(tmp_path / "scores.csv")
    assert (again.protocol, again.draws, again.differences) == (None, 2, ours.differences)
    for before, after in zip(ours, again, strict=True):
        assert (after.method, after.forgeries) == (before.method, before.forgeries)
        assert after.searches.rank.tolist() == before.searches.rank.tolist()
        assert after.searches.rival.tolist() == before.searches.rival.tolist()
        assert after.trials.writer[0] == "=0"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace(".", ",").replace("\n", "\r\n\r\n"),
        ("Run of 4 May\n\n" + CLEAN.replace(",", "\t").upper()).encode("utf-16"),
        CLEAN.replace("kind", "label").replace("genuine", "1").replace("skilled", "0"),
        CLEAN.replace("kind", "forged").replace("genuine", "no").replace("skilled", "yes"),
        CLEAN.replace("genuine", "1").replace("skilled", "-1").replace("kind", "genuine"),
        CLEAN.replace("genuine", "target").replace("skilled", "non-target"),
        CLEAN.partition("\n")[2].replace("genuine,", "1 ").replace("skilled,", "-1 "),
        CLEAN.partition("\n")[2].replace("genuine,", "1.0e+00 ").replace("skilled,", "-1.0e+00 "),
    ],
)
def test_a_score_file_reads_alike_however_it_was_saved(file, content):
    (result,) = paraph.evaluate(file(content))
    (rates,) = result.forgeries.values()
    assert (result.method, rates.eer, rates.threshold, rates.interval) == ("theirs", 0.25, 3, None)
    assert result.trials.score[0] == 2.5


def test_a_forgery_is_skilled_or_random_only_if_the_file_shows_it(file):
    rows = "a,a,1,3\na,a,forged,2\na,b,0,1\na,a,Skilled forgery,2\na,a,blind,0\n"
    (result,) = paraph.evaluate(file("writer,source,label,score\n" + rows))
    assert result.trials.kind.tolist() == ["genuine", "unspecified", "random", "skilled", "blind"]
    header = "bio_ref_subject_id,probe_subject_id,probe_attack_type,score\n"
    (result,) = paraph.evaluate(file(header + "a,a,,3\na,b,,1\na,a,traced,2\n"))
    assert result.trials.kind.tolist() == ["genuine", "random", "traced"]


def test_distances_run_the_other_way_and_scores_that_seem_to_are_pointed_out(file, caplog):
    rows = 'genuine,"1,000.5"\ngenuine,900\nskilled,"2,000.5"\n'
    assert paraph.evaluate(file("kind,distance\n" + rows))[0].skilled.threshold == -1000.5
    assert paraph.evaluate(file("kind,score\n" + rows), distances=True)[0].skilled.eer == 0
    assert not caplog.text
    assert paraph.evaluate(file("kind,score\n" + rows))[0].skilled.eer == 1
    assert "--distances" in caplog.text


def test_a_trial_with_no_finite_score_is_counted_apart(file):
    rows = "a,genuine,2\nb,genuine,\nc,skilled,NaN\nd,skilled,inf\ne,skilled,1\n"
    (result,) = paraph.evaluate(file("probe,kind,score\n" + rows))
    assert (result.refused, len(result.trials)) == (("b", "c", "d"), 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "nor a score file"),
        ("kind,score\n", "holds no scores"),
        (CLEAN + "genuine,high\n", "line 10: the score is not a number"),
        (CLEAN + "genuine,1,5\n", "line 10: there are 3 values"),
        (CLEAN + ",1\n", "line 10: it does not say"),
        (CLEAN + "genuin,1\n", "line 10: .* is it genuine"),
        (CLEAN.replace("genuine", "ok"), "kinds found: ok, skilled"),
        ("writer,score\na,1\n", "line 2: it does not say"),
        ("kind,score,similarity\n", "two columns give the score"),
        ("writer,kind,score\nana,genuine,2\nAna,skilled,1\n", "'ana' and 'Ana'"),
    ],
)
def test_a_bad_score_file_gets_a_message_that_names_the_cause(file, content, message):
    with pytest.raises(FormatError, match=message):
        paraph.evaluate(file(content))


def test_a_score_file_has_limits_and_takes_no_method(file, monkeypatch):
    with pytest.raises(InvalidArgument, match="--against"):
        paraph.evaluate(file(CLEAN), [by_length])
    with pytest.raises(LimitExceeded, match="20 kinds"):
        paraph.evaluate(file(CLEAN + "".join(f"kind {n},1\n" for n in range(21))))
    monkeypatch.setattr(reading, "MAX_TRIALS", 7)
    with pytest.raises(LimitExceeded, match="7 trials"):
        paraph.evaluate(file(CLEAN))


def test_probes_numbered_within_each_writer_make_no_searches(file):
    rows = "a,1,genuine,3\nb,1,genuine,3\na,1,random,1\nb,1,random,4\n"
    assert paraph.evaluate(file("writer,probe,kind,score\n" + rows))[0].identification is None


def test_another_system_is_paired_by_name_on_the_trials_that_it_has(file):
    (alone,) = paraph.evaluate(CORPUS, [by_length], references=2)
    own = alone.trials[alone.trials.kind != "random"][:0:-1]
    rows = zip(own.writer, own.probe, own.kind == "genuine", own.score, strict=True)
    theirs = file(
        "user,file,label,score\n" + "".join(f"{w},{p},{g:d},{s}\n" for w, p, g, s in rows)
    )
    results = paraph.evaluate(CORPUS, [by_length], references=2, against=theirs)
    assert results[0].unshared == len(alone.trials) - len(own)
    assert results[0].forgeries == results["theirs"].forgeries == forgery_rates(own)
    assert [(d.kind, d.eer, d.interval) for d in results.differences] == [("skilled", 0, (0, 0))]
    with pytest.raises(CorpusError, match="name writers and probes alike"):
        paraph.evaluate(CORPUS, [by_length], against=file(theirs.read_text().replace("-g", "g")))
    with pytest.raises(CorpusError, match="must name its writer"):
        paraph.evaluate(CORPUS, [by_length], against=[file(CLEAN)])


def test_a_method_beside_a_folded_one_has_the_same_writers_and_trials():
    plain, folded = paraph.evaluate(CORPUS, [by_length, in_two_folds(CORPUS)], references=1)
    assert (plain.writers, plain.gallery_size, plain.unshared, folded.unshared) == (5, 5, 60, 0)
    assert plain.trials.probe.tolist() == folded.trials.probe.tolist()
    assert plain.trials.writer.tolist() == folded.trials.writer.tolist()


def test_the_paired_interval_equals_a_plain_bootstrap_of_the_difference(file):
    rng = np.random.default_rng(0)
    shared = rng.normal(size=(20, 60)) + (np.arange(60) < 20) * rng.normal(2.5, 1, (20, 1))
    scores = np.array([shared, shared + rng.normal(0, 0.8, shared.shape)])
    rows = (f"m{m},{w},{p},{p < 20:d},{s}\n" for (m, w, p), s in np.ndenumerate(scores))
    results = paraph.evaluate(file("method,writer,probe,label,score\n" + "".join(rows)))

    def difference(writers):
        first, second = (equal_error(s[writers, :20], s[writers, 20:]).eer for s in scores)
        return second - first

    plain = np.quantile([difference(rng.integers(20, size=20)) for _ in range(500)], (0.025, 0.975))
    (found,) = results.differences
    assert (found.method, found.baseline, found.eer) == ("m1", "m0", difference(np.arange(20)))
    assert found.interval == pytest.approx(plain, abs=0.006)


def test_further_draws_are_no_further_forgeries(ours):
    assert ours[0].skilled.forgeries == 180
    assert [frr is None for frr in ours[0].skilled.frr_at_far.values()] == [False, True, True]


def test_the_exports_hold_the_scores_behind_each_eer(ours, tmp_path):
    results = replace(ours, results=tuple(replace(each, method="../a b") for each in ours))
    results.export(tmp_path)
    for result, name in zip(ours, ("a_b-skilled.txt", "a_b-skilled_.txt"), strict=True):
        labels, scores = np.loadtxt(tmp_path / "bob" / name).T  # As `bob.measure.load.split` does.
        genuine, forged = (np.loadtxt(tmp_path / "pyeer" / s / name) for s in ("genuine", "forged"))
        assert (scores[labels == 1].tolist(), scores[labels == -1].tolist()) == (
            genuine.tolist(),
            forged.tolist(),
        )
        _, far, frr = calculate_roc(genuine.tolist(), forged.tolist())
        assert get_eer_values(far, frr)[3] == pytest.approx(result.skilled.eer)
