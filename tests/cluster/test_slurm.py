"""The workflow on a real Slurm. Each remote stage costs some 20 s, so each test checks a lot."""

import os
import re
import shutil

import pytest
from support import PROJECT, chat, contents, counts, write_files

pytestmark = pytest.mark.slow

WORKFLOW = ("chatcompare", "workflow", "--profile", "config/slurm")
RUNS = ("--config", "left=left", "right=right", "output=out")
PAIRS = 12


def write_pairs(folder, numbers):
    for number in numbers:
        for side, word in (("left", "cats"), ("right", "hats")):
            line = f"*CHI:\tI see {'more ' * number}{word} ."
            write_files(folder, {f"{side}/{number}.cha": chat(line)})


def results(folder):
    """Without the cache, where a record's packing follows the batch that it was in."""
    return {name: data for name, data in contents(folder).items() if "cache" not in name.split("/")}


@pytest.fixture
def folders(tmp_path):
    """The same study twice: for the cluster, under an awkward name, and for a local run."""
    folders = tmp_path / "my $HOME {study}", tmp_path / "local"
    for folder in folders:
        write_pairs(folder, range(PAIRS))
    return folders


def test_every_target_gives_the_bytes_of_a_local_run_without_hard_links(cluster, folders):
    remote, local = folders
    code, log = cluster.run(PROJECT, "snakemake", "--profile", "config/slurm", "-d", remote, "all")
    assert code == 0, log
    assert cluster.rules() == ["compare"] * 7 + ["convert"] * 2 + ["l2_per_word"] + ["replay"] * 2
    assert "login" not in dict(cluster.diary("store"))
    assert cluster.diary("link")
    assert cluster.run_locally(local, "--snakefile", PROJECT / "Snakefile", "all") == 0
    assert results(remote / "results") == results(local / "results")


def test_other_formats_are_converted_on_nodes_and_ranked(cluster, folders):
    remote, local = folders
    config = """
    comparisons: [{left: reference, right: whisper}, {left: reference, right: kaldi.ctm}]
    contrasts: [{}]
    """
    for folder in folders:
        shutil.copytree(PROJECT / "config/examples/formats", folder, dirs_exist_ok=True)
        write_files(folder, {"config/config.yaml": config})
    code, log = cluster.run(remote, *WORKFLOW)
    assert (code, cluster.rules()) == (0, ["compare"] * 2 + ["convert"] * 2), log
    assert cluster.run_locally(local) == 0
    assert "ranking/transcribe/ranking.csv" in results(remote / "results")
    assert results(remote / "results") == results(local / "results")


def test_each_missing_pair_is_computed_once_on_a_node_though_files_show_late(cluster, folders):
    remote, local = folders
    assert cluster.run_locally(remote, *RUNS) == cluster.run_locally(local, *RUNS) == 0
    for folder in folders:
        write_pairs(folder, range(PAIRS, 2 * PAIRS))
        write_files(folder, {"right/0.cha": b"not CHAT", "left/unpaired.cha": bytes(2_000_000)})
    settings = ("batch_seconds=0.002", "hash_on_nodes_above_gb=0.001")

    # With two jobs at a time, the later batches start when the earlier ones have stored results.
    code, log = cluster.run(remote, *WORKFLOW, "--jobs", 2, *RUNS, *settings, late=True)
    assert (code, counts(log)) == (2, [(PAIRS + 1, PAIRS - 1)]), log
    assert cluster.rules() == ["compare"] * 4 + ["manifest_on_node"]
    jobs, records = zip(*cluster.diary("store"), strict=True)
    assert len(records) == len(set(records)) == len(cluster.diary("appear")) == PAIRS + 1
    assert {cluster.jobs()[job]["rule"] for job in jobs} == {"compare"}
    assert cluster.run_locally(local, *RUNS) == 2
    assert results(remote / "out") == results(local / "out")

    code, log = cluster.run(remote, *WORKFLOW, *RUNS, *settings)
    assert (code, counts(log), len(cluster.jobs())) == (2, [(0, 2 * PAIRS)], 5)


def test_a_cancelled_job_keeps_its_finished_pairs_and_is_retried_with_more(cluster, folders):
    remote, local = folders
    cluster.start(remote, *WORKFLOW, *RUNS, hold_after=5)
    first = cluster.held_job()
    cluster.cancel(first)
    code, log = cluster.finish()
    assert (code, counts(log)) == (0, [(PAIRS, 0)]), log

    jobs = cluster.jobs()
    cancelled = jobs.pop(first)
    [(second, retried)] = jobs.items()
    assert (cancelled["state"], retried["state"]) == ("CANCELLED", "COMPLETED")
    assert (retried["mb"], retried["minutes"]) == (2 * cancelled["mb"], 2 * cancelled["minutes"])
    assert [job for job, _ in cluster.diary("store")] == [first] * 5 + [second] * (PAIRS - 5)
    assert cluster.run_locally(local, *RUNS) == 0
    assert results(remote / "out") == results(local / "out")


def test_a_refusal_on_a_node_comes_through_beside_a_manifest_written_on_one(cluster, folders):
    remote, local = folders
    config = """
    hash_on_nodes_above_gb: 0.003
    comparisons: [{left: left, right: right, output: out}]
    manifests:
      - {artifacts: tapes, output: tapes.json, run_id: tapes, source_id: tapes,
         identity: {kind: human, protocol: p, cohort: c}}
    """
    # Short pairs are read together, so a long one goes first and leaves the others to be read.
    long = chat("*CHI:\thello .", headers=[f"@Comment:\t{'.' * 900_000}"] * 3)
    for folder in folders:
        write_files(folder, {"config/config.yaml": config, "tapes/a.wav": bytes(4_000_000)})
        write_files(folder, {"left/long.cha": long, "right/long.cha": long})
    cluster.start(remote, *WORKFLOW, "--retries", 0, "all", hold_after=1)
    cluster.held_job()
    for number in range(PAIRS):
        write_files(remote, {f"left/{number}.cha": chat("*CHI:\tedited .")})
    (cluster.spy / "release").touch()
    code, log = cluster.finish()
    assert code == 2, log
    assert re.match(r"error: .*left/\d+\.cha changed during the run", log.splitlines()[-1])
    assert cluster.rules() == ["author_manifest_on_node", "compare"]
    assert cluster.run_locally(local, "manifests") == 0
    assert (remote / "tapes.json").read_bytes() == (local / "tapes.json").read_bytes()


def test_slurms_reason_for_refusing_a_job_is_shown(cluster, folders):
    partition = ("--default-resources", "slurm_partition=absent")
    code, log = cluster.run(folders[0], *WORKFLOW, "--retries", 0, *partition, *RUNS)
    assert code == 6
    assert "invalid partition specified: absent" in log.partition("error: a job did not")[0]


def test_a_job_cancelled_on_its_last_attempt_is_told_with_its_log(cluster, folders):
    cluster.start(folders[0], *WORKFLOW, "--retries", 0, *RUNS, hold_after=1)
    cluster.cancel(job := cluster.held_job())
    code, log = cluster.finish()
    assert code == 6
    assert re.search(rf"(?s)/{job}\.log.*error: a job did not finish", log)
    assert "CANCELLED" in log and "Failed to retrieve" not in log


def test_a_name_that_a_remote_shell_would_garble_is_refused_at_once(cluster, folders):
    code, log = cluster.run(folders[0], *WORKFLOW, *RUNS[:-1], "output=Ann's $5")
    assert (code, cluster.jobs()) == (2, {})
    assert "error: output=Ann's $5: Snakemake cannot pass this to a cluster job" in log


# This Slurm has no accounting and preempts nothing, so these stand in front of its commands.
PRETENDING = {
    "CANCELLED by 1000": {
        "scontrol": '/usr/bin/scontrol "$@" | sed s,storage/none,storage/slurmdbd,',
        "sacct": "/usr/bin/squeue -h -t all -o '%i|%T' | sed 's/CANCELLED/CANCELLED by 1000/'",
    },
    "PREEMPTED": {"squeue": '/usr/bin/squeue "$@" | sed s/CANCELLED/PREEMPTED/'},
}


@pytest.mark.parametrize("state", PRETENDING)
def test_a_state_that_the_plugin_would_poll_for_ever_is_retried(cluster, folders, tmp_path, state):
    for name, script in PRETENDING[state].items():
        write_files(tmp_path, {f"bin/{name}": f"#!/bin/sh\n{script}\n"})
        (tmp_path / "bin" / name).chmod(0o755)
    command = "sacct" if "sacct" in PRETENDING[state] else "squeue"
    cluster.path = f"{tmp_path}/bin:{os.environ['PATH']}"
    cluster.start(folders[0], *WORKFLOW, "--slurm-status-command", command, *RUNS, hold_after=5)
    cluster.cancel(cluster.held_job())
    code, log = cluster.finish()
    assert (code, counts(log)) == (0, [(PAIRS, 0)]), log
    assert sorted(job["state"] for job in cluster.jobs().values()) == ["CANCELLED", "COMPLETED"]


def test_array_jobs_that_would_all_run_the_first_batch_are_refused(cluster, folders):
    code, log = cluster.run(folders[0], *WORKFLOW, "--slurm-array-jobs", "all", *RUNS)
    assert (code, cluster.jobs()) == (2, {})
    assert "error: --slurm-array-jobs: with slurm-pass-command-as-script" in log
