"""Two Ray nodes on loopback give what one machine gives, also when a worker is killed."""

import os
import shutil
import signal

import pytest

import etl.store.letters
import jobs.reading
from etl.synthetic.hospital import make_hospital
from etl.synthetic.writers import write_export
from tests.support import configure_export, published, results


@pytest.fixture(scope="module")
def cluster(request):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Keeps every node on the loopback address.
        patch.setenv("PYTHONPATH", str(request.config.rootpath), prepend=os.pathsep)
        pytest.importorskip("ray")
        from ray.cluster_utils import Cluster

        # Ray's dashboard process asks cloud metadata addresses where it runs, even with usage reporting off.
        patch.setattr("ray._private.node.Node.start_api_server", lambda *arguments, **keywords: None)
        node = {"num_cpus": 1, "object_store_memory": 100 * 2**20}
        nodes = Cluster(initialize_head=True, head_node_args=node | {"include_dashboard": False})
        nodes.add_node(**node)
        yield nodes
        nodes.shutdown()


def test_reading_and_a_model_on_two_nodes_with_a_killed_worker(cluster, afqi_at, tmp_path, monkeypatch):
    monkeypatch.setattr(etl.store.letters, "PART_LETTERS", 50)
    write_export(make_hospital(300, "nl", seed=3), tmp_path / "export.csv")
    alone, spread, visits = tmp_path / "alone", tmp_path / "spread", tmp_path / "visits"
    configure_export(alone, tmp_path / "export.csv")
    afqi_at(alone, "run")
    afqi_at(alone, "train", "af", "--source", "jessa", "--name", "ours", "--model", "tfidf+logistic")
    afqi_at(alone, "promote", "ours", "--force")
    afqi_at(alone, "run")
    configure_export(spread, tmp_path / "export.csv", f"[compute]\nray_address = '{cluster.address}'")
    shutil.copytree(alone / "trained", spread / "trained")
    visits.mkdir()
    for_each_part = jobs.reading.for_each_part

    def watched(compute, home, parts, work, label, **options):
        def visit(part):
            import ray

            (visits / f"node-{ray.get_runtime_context().get_node_id()}").touch()
            if list(part) == list(parts[1]) and not (visits / "killed").exists():
                (visits / "killed").touch()
                os.kill(os.getpid(), signal.SIGKILL)
            work(part)

        for_each_part(compute, home, parts, visit, label)

    monkeypatch.setattr(jobs.reading, "for_each_part", watched)
    afqi_at(spread, "run")
    assert results(spread) == results(alone)
    assert published(spread, "af_flags")["af_probability"].count() > 200
    assert (visits / "killed").exists() and len(list(visits.glob("node-*"))) == 2
