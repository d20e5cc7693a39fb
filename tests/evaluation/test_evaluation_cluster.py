"""Work on an executor is shared out evenly, and gives what one process gives."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest
from distributed import Client, LocalCluster
from generated_corpus import by_length, generated

import paraph
from paraph import distance
from paraph.errors import InvalidArgument, MethodError
from paraph.evaluation.blocks import Block, Encoder, measure
from paraph.evaluation.custom import method_for
from paraph.signature import Evidence

CORPUS = generated(3, 4, 1)


def test_a_dask_cluster_gives_the_local_results_to_the_last_bit():
    methods, options = [None, "tolerance", by_length], {"references": 2}
    sequences = list(np.random.default_rng(0).random((20, 200)))
    local = paraph.evaluate(CORPUS, methods, workers=1, **options)
    expected = distance.cdist(sequences, sequences, tolerance=0.05)
    with (
        LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
        ) as cluster,
        Client(cluster) as client,
    ):
        executor = client.get_executor(pure=False)
        remote = paraph.evaluate(CORPUS, methods, workers=executor, **options)
        matrix = distance.cdist(sequences, sequences, tolerance=0.05, workers=executor)
        done = client.run(lambda dask_worker: dask_worker.state.executed_count)
        sockets = psutil.Process().net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}
    assert len(done) == 2
    assert all(done.values())
    assert np.array_equal(matrix, expected)
    assert remote.to_dict() == local.to_dict()
    for here, there in zip(local, remote, strict=True):
        assert np.array_equal(here.trials.score, there.trials.score)


def test_tasks_hold_equal_cells_and_not_equal_pairs():
    def line(points):
        return paraph.Signature(np.arange(points), np.arange(points) % 2)

    cells = []

    class Counting(ThreadPoolExecutor):
        def submit(self, task):
            _, probes, references, *_ = task.args
            if isinstance(probes, list):
                cells.append(sum(map(len, probes)) * sum(map(len, references)))
            return super().submit(task)

    probes = [line(10)] * 1280 + [line(100)] * 128
    block = Block(Encoder(method_for(by_length).method, Evidence.PRESSURE), probes, [line(50)])
    with Counting(2) as pool:
        (found,) = measure([block], pool)
    assert cells == [400 * 50] * 64
    assert found[:, 0].tolist() == [41] * 1280 + [51] * 128


def test_tiles_cover_a_block_once():
    lines = [paraph.Signature(np.arange(n), np.arange(n) % 2) for n in range(2, 130)]
    encoder = Encoder(method_for(by_length).method, Evidence.PRESSURE)
    with ThreadPoolExecutor(2) as pool:
        found, empty = measure([Block(encoder, lines, lines[9:]), Block(encoder, [], lines)], pool)
    assert found.tolist() == [[by_length(a, b) for b in lines[9:]] for a in lines]
    assert empty.shape == (0, 128)


def test_a_fault_in_a_task_is_raised_and_so_is_a_bad_number_of_workers():
    with ThreadPoolExecutor(2) as pool, pytest.raises(MethodError, match="negative"):
        paraph.evaluate(CORPUS, [lambda a, b: -1], references=2, workers=pool)
    with pytest.raises(InvalidArgument, match="workers"):
        paraph.evaluate(CORPUS, [by_length], references=2, workers=0)
