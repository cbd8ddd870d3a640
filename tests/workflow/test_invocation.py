"""Pins what `invocation.py` reads from Snakemake's undocumented attributes."""

import json

import pytest
from support import run, write_files

pytestmark = pytest.mark.slow

SNAKEFILE = """
import json
from chatcompare.pipeline.workflow.invocation import invocation_of, project_of

PROJECT = project_of(workflow)

def note(wildcards):
    with open("seen.json", "w") as file:
        seen = invocation_of(workflow)._asdict()
        json.dump([PROJECT, seen], file, default=sorted)
    return []

rule one:
    input: note
"""


def seen(folder, *arguments):
    assert run("snakemake", "--cores", 3, *arguments, cwd=folder).returncode == 0
    return json.loads((folder / "seen.json").read_text())


def test_a_real_run(tmp_path):
    write_files(tmp_path, {"Snakefile": SNAKEFILE, "my.yaml": "a: 1"})
    flags = "one -F -R one --latency-wait 7 --configfile my.yaml --config left=007"
    project, invocation = seen(tmp_path, *flags.split())
    assert project == [str(tmp_path), False]
    assert invocation.pop("config_files")[0].endswith("my.yaml")
    assert invocation == {
        "targets": ["one"],
        "typed_config": ["left=007"],
        "forced_rules": ["*", "one"],
        "is_on_node": False,
        "runs_jobs": True,
        "is_dry_run": False,
        "is_cluster": False,
        "cores": 3,
        "latency_seconds": 7,
        "garbles_array_jobs": False,
    }


@pytest.mark.parametrize("flag", ["--dry-run", "--dag", "--touch"])
def test_only_looking_from_another_workflow(tmp_path, flag):
    importer = 'module inner:\n    snakefile: "inner/Snakefile"\nuse rule * from inner\n'
    write_files(tmp_path, {"inner/Snakefile": SNAKEFILE, "Snakefile": importer})
    project, invocation = seen(tmp_path, "one", flag)
    assert project == [str(tmp_path / "inner"), True]
    assert (invocation["runs_jobs"], invocation["is_dry_run"]) == (False, flag == "--dry-run")
