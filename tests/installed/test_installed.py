"""The package as users get it: from a wheel or a git URL, in a clean environment, elsewhere."""

import json
import os
import shlex
import shutil
import subprocess

import pytest
from support import PROJECT, counts, read_csv, read_json

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not os.environ.get("CHATCOMPARE_TEST_INSTALL"),
        reason="installs packages; set CHATCOMPARE_TEST_INSTALL=1, as .ci/run does",
    ),
]

RUNS = "left=transcribe/left right=transcribe/right output=out"


def uv(*arguments):
    subprocess.run(["uv", "--quiet", *arguments], check=True)


@pytest.fixture(scope="module", params=["wheel", "git"])
def environment(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    if request.param == "wheel":
        uv("build", "--out-dir", folder, PROJECT)  # By way of the sdist, so that is tested too.
        [source] = folder.glob("*.whl")
    else:
        source = f"git+{PROJECT.as_uri()}"
    uv("venv", folder / "env")
    uv("pip", "install", "--compile-bytecode", "--python", folder / "env", source)
    return folder / "env"


@pytest.fixture
def shell(environment, tmp_path):
    """Runs an installed program in an empty folder, with no other Python on the path."""

    def shell(command, exit_code=0):
        program, *arguments = shlex.split(command)
        done = subprocess.run(
            [environment / "bin" / program, *arguments],
            cwd=tmp_path,
            env={"HOME": os.environ["HOME"], "PATH": os.defpath},
            capture_output=True,
            text=True,
            check=False,
        )
        assert done.returncode == exit_code, done.stderr
        return done

    return shell


@pytest.fixture
def examples(environment, tmp_path):
    [bundled] = environment.glob("lib/*/site-packages/chatcompare/bundled/config/examples")
    shutil.copytree(bundled, tmp_path, dirs_exist_ok=True)
    return tmp_path


def test_the_workflow_compares_two_folders(shell, examples):
    command = f"chatcompare workflow --cores 2 compare_runs --config {RUNS}"
    assert counts(shell(command).stderr) == [(4, 0)]
    assert counts(shell(command).stderr) == [(0, 4)]
    assert len(read_csv(examples / "out/latest/transcribe/pairs.csv")) == 4


def test_all_runs_the_examples_and_leaves_the_environment_alone(shell, environment, tmp_path):
    def state():
        return {path: path.lstat().st_mtime_ns for path in environment.rglob("*")}

    before = state()
    shell("chatcompare workflow --cores 2 all")
    assert state() == before
    results = tmp_path / "results"
    kinds = {path.name for path in results.glob("*/latest/*") if any(path.iterdir())}
    assert kinds == {
        *("transcribe", "morphotag", "align", "l2_morphotag", "utr_alignment", "utseg_replay"),
        *("diarize", "coding", "measures"),
    }
    assert read_json(results / "manifests/reviewed.json")["run_id"] == "reviewed"
    assert b"align-regression-001" in (results / "fixtures/junit.xml").read_bytes()


def test_the_comparing_commands(shell, examples):
    for mode, pairs in (("transcribe", 4), ("morphotag", 2), ("align", 2)):
        sides = f"--left {mode}/left --right {mode}/right"
        done = shell(f"chatcompare compare-runs {mode} {sides} --output {mode}-out")
        assert counts(done.stderr) == [(pairs, 0)]
        assert "<script" in (examples / f"{mode}-out/latest/{mode}/report.html").read_text()
    run = "transcribe-out/latest/transcribe"
    sides = "--left transcribe/left --right transcribe/left"
    shell(f"chatcompare compare-runs transcribe {sides} --output same")
    assert "WER" in shell(f"chatcompare contrast {run} same/latest/transcribe").stdout
    shell(f"chatcompare review {run} home/bath.cha --output bath.html")
    assert "home/bath.cha" in (examples / "bath.html").read_text()
    shell(f"chatcompare export {run} --output tables")
    assert (examples / "tables/pairs.parquet").read_bytes().startswith(b"PAR1")
    shell(f"chatcompare compare-runs transcribe {sides} --output transcribe-out")
    shell("chatcompare prune transcribe-out --keep 1")
    assert len(list((examples / "transcribe-out/runs").iterdir())) == 1
    shell(
        "chatcompare compare-runs manifest human --artifacts align/left --output manifest.json "
        "--run-id first --source-id tapes --protocol p --cohort c"
    )
    assert read_json(examples / "manifest.json")["run_id"] == "first"
    lines = shell("chatcompare inspect transcribe/left/home/bath.cha").stdout.splitlines()
    assert "CHI" in {json.loads(line)["speaker"] for line in lines}


def test_the_evaluating_commands(shell, examples):
    shell("chatcompare eval l2-morphotag --morphotag-output l2/tagged --output tags")
    assert read_csv(examples / "tags/per-word.csv")
    shell(
        "chatcompare eval utr-alignment --chat utr/kite_utr_input.cha "
        "--tokens utr/kite_utr_tokens.json --output kite.json"
    )
    assert "kite_utr_tokens.json" in (examples / "kite.json").read_text()
    for arguments in (
        "post-chat --input-chat {0}_pre_utseg.cha --evidence {0}_post_chat_utseg_evidence.json "
        "--output-chat {0}_post_utseg.cha",
        "pre-asr --asr-response {0}_asr_response.json --evidence {0}_pre_chat_utseg_evidence.json "
        "--output-chat {0}_post_asr.cha --media-name bakery.wav --wor",
    ):
        done = shell(f"chatcompare eval utseg-replay {arguments.format('utseg/bakery')}")
        assert json.loads(done.stdout)["pass"]["kind"] == arguments.split()[0].replace("-", "_")
    done = shell("chatcompare fixtures run fixtures/root --outputs fixtures/mended")
    assert "3 passed" in done.stdout
    shell("chatcompare fixtures new utseg --from align/left/song.cha --utterances 1-2 --root new")
    assert list(examples.glob("new/utseg/regressions/*/input.cha"))


def test_the_slurm_profile_names_the_missing_extra(shell):
    done = shell("chatcompare workflow --profile=config/slurm all", exit_code=2)
    assert "install chatcompare with its extra, `slurm`" in done.stderr
