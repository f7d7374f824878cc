import pytest
from filelock import FileLock
from projects import RESULTS, Project

PLOT = f"{RESULTS}/tsne/hit_2deg_600rpm_to_bench_0.5mm/source_only_seed_0.png"


@pytest.fixture(scope="session")
def finished(tmp_path_factory, worker_id):
    """A project with everything built, and one plot that was asked for by name. All workers share it."""
    base = tmp_path_factory.getbasetemp()
    root = (base if worker_id == "master" else base.parent) / "finished"
    with FileLock(f"{root}.lock"):
        if not root.exists():
            root.mkdir()
            project = Project.new(root)
            project.run(PLOT)
            project.run("cross_rig")
    return Project(root)


@pytest.fixture
def project(finished, tmp_path):
    return finished.copy(tmp_path)
