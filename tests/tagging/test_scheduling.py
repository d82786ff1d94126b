import multiprocessing
import os

import psutil
import pytest

from spacy_vn_ta.tagging import scheduling, tag_files


@pytest.fixture
def expected(ruler, many_chunks, tmp_path):
    tag_files(ruler, many_chunks, tmp_path / "one.jsonl")
    return (tmp_path / "one.jsonl").read_bytes()


def test_a_small_input_starts_no_process(ruler, many_chunks, tmp_path, monkeypatch):
    monkeypatch.delattr(scheduling, "ProcessPoolExecutor")
    assert tag_files(ruler, many_chunks, tmp_path / "out.jsonl", processes=8).records == 300


def test_a_pool_writes_what_one_process_does(ruler, many_chunks, expected, tmp_path, monkeypatch):
    monkeypatch.setattr(scheduling, "BYTES_PER_PROCESS", 100)
    out = tmp_path / "out.jsonl"

    def kill_the_workers(tally):
        if tally.records == 200:
            for process in multiprocessing.active_children():
                process.kill()

    with pytest.raises(ChildProcessError, match="worker process died"):
        tag_files(ruler, many_chunks, out, processes=2, on_progress=kill_the_workers)
    assert not out.exists()
    assert tag_files(ruler, many_chunks, out).resumed_records >= 200
    assert out.read_bytes() == expected


def test_a_cluster_that_loses_a_worker_writes_the_same(ruler, many_chunks, expected, tmp_path):
    distributed = pytest.importorskip("distributed")
    out, killed = tmp_path / "out.jsonl", []
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=2, host="127.0.0.1", dashboard_address=None
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        pids = client.run(os.getpid)

        def kill_the_busiest_worker(tally):
            if tally.records == 5:
                held = client.has_what()
                killed.append(psutil.Process(pids[max(held, key=lambda name: len(held[name]))]))
                killed[0].kill()

        address = cluster.scheduler_address
        tag_files(ruler, many_chunks, out, scheduler=address, on_progress=kill_the_busiest_worker)
        assert not killed[0].is_running()
    assert out.read_bytes() == expected
