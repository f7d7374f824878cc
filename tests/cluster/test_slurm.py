"""The pipeline on a real SLURM. `with-slurm` in this folder starts one."""

import os
import subprocess
import time

import pytest
from projects import RESULTS, ROOT, SCORES, Installed, Project

from bearingtwin.workflow.lock import cluster_jobs

pytestmark = [
    pytest.mark.skipif(
        "BEARINGTWIN_TEST_SLURM" not in os.environ, reason="needs a cluster; see docs/clusters.md"
    ),
    pytest.mark.xdist_group("slurm"),
]
ON_SLURM = (
    *(
        "--profile",
        str(ROOT / "profiles" / "slurm"),
        "--slurm-no-account",
        "--slurm-status-command",
        "squeue",
    ),
    *("--slurm-init-seconds-before-status-checks", "2", "--seconds-between-status-checks", "2"),
)


def submissions():
    return len(subprocess.check_output(["squeue", "--noheader", "--states=all"]).splitlines())


def test_a_killed_cluster_run_resumes_and_equals_a_local_one(tmp_path):
    project, before = Project.new(tmp_path), submissions()
    first = project.start(*SCORES, *ON_SLURM, folder="cluster")
    while not cluster_jobs(tmp_path / "cluster"):
        assert first.poll() is None, first.communicate()[0]
        time.sleep(0.1)
    first.kill()
    first.communicate()
    assert "Waiting for an earlier run's SLURM jobs" in project.run(*SCORES, *ON_SLURM, folder="cluster")
    assert 3 <= submissions() - before <= 5
    project.run(*SCORES, folder="local")
    assert project.results("cluster") == project.results("local")


def test_a_users_own_code_trains_on_the_cluster_as_it_does_locally(tmp_path):
    def models(user):
        return {
            path.name: path.read_bytes()
            for path in user.folder.glob(f"{RESULTS}/models/DANN/*/*/*.safetensors")
        }

    before = submissions()
    local, cluster = (Installed.with_own_code(tmp_path / name) for name in ("local", "cluster"))
    local.run("run", *SCORES)
    cluster.run("run", *SCORES, *ON_SLURM)
    assert submissions() > before
    assert models(cluster) == models(local) != {}
