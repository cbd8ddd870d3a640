"""The docs' commands run, their links lead somewhere, and their tables name every key."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from support import PROJECT, chat, write_files

from chatcompare.chat.diagnostics import WARNINGS
from chatcompare.compare.modes import MODES
from chatcompare.pipeline.comparison import plan_schema
from chatcompare.pipeline.comparison.option_keys import option_keys
from chatcompare.pipeline.workflow import config_schema
from chatcompare.report import comparison_schemas

PAGES = {
    path.relative_to(PROJECT).as_posix().removeprefix("docs/"): path
    for path in [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]
}
# These have tests of their own, which supply a cluster, another workflow and the peers.
RUN_ELSEWHERE = {"cluster.md", "module.md", "performance.md"}
BLOCK = re.compile(r"^( *)```(sh|console|python|toml|yaml)\n(.*?)^\1```", re.M | re.S)
SAVED_AS = {"toml": "my/plan.toml", "yaml": "my/config.yaml"}


@pytest.fixture
def clone(tmp_path):
    """The workflow, and the files and tools that the docs suppose a user to have."""
    for name in ("config", "profiles", "scripts", "workflow"):
        shutil.copytree(PROJECT / name, tmp_path / name)
    shutil.copy(PROJECT / "Snakefile", tmp_path)
    for side, name in (("left", "reviewed"), ("right", "recognised"), ("left", "recognised-2")):
        shutil.copytree(PROJECT / "config/examples/transcribe" / side, tmp_path / "my" / name)
    visit = chat(*(f"*CHI:\tword . •{100 * n}_{100 * n + 90}•" for n in range(50)))
    # The test command itself is not run again from inside the tests.
    uv = '#!/bin/sh\nshift\n[ "$1" = pytest ] || exec "$@"\n'
    write_files(
        tmp_path, {"visit.cha": visit, "bin/uv": uv, "bin/my-tool": '#!/bin/sh\ncp "$2" "$4"\n'}
    )
    for tool in (tmp_path / "bin").iterdir():
        tool.chmod(0o755)
    return tmp_path


def execute(folder, *command):
    path = os.pathsep.join(
        [str(folder / "bin"), str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": path},
        capture_output=True,
        text=True,
        check=False,
    )


def complete_staged_fixtures(folder):
    for manifest in folder.glob("test-fixtures/*/*/*/source.json"):
        described = json.loads(manifest.read_text()) | {
            "assertions": [{"kind": "no_wor_tiers_present"}]
        }
        manifest.write_text(json.dumps(described))


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        name
        for name, path in PAGES.items()
        if name not in RUN_ELSEWHERE and BLOCK.search(path.read_text("utf-8"))
    ],
)
def test_commands_run(clone, page):
    text = PAGES[page].read_text("utf-8")
    if "visit.mp3" in text:
        if not shutil.which("ffmpeg"):
            pytest.skip("ffmpeg is not installed")
        execute(clone, "ffmpeg", "-f", "lavfi", "-i", "sine=duration=6", "visit.mp3")
    for _, language, block in BLOCK.findall(text):
        if language in SAVED_AS:
            write_files(clone, {SAVED_AS[language]: block})
        elif language == "console":
            for command, shown in re.findall(r"^\$ (.*)\n((?:[^$].*\n)*)", block, re.M):
                assert execute(clone, "bash", "-c", command).stdout == shown
        else:
            done = execute(
                clone, *(("python", "-c") if language == "python" else ("bash", "-ec")), block
            )
            assert done.returncode == 0, block + done.stdout + done.stderr
            complete_staged_fixtures(clone)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for target, _, anchor in re.findall(
        r"\]\((?!https:)([^)#]*)(#([^)]*))?\)", PAGES[page].read_text("utf-8")
    ):
        path = PAGES[page].parent / target if target else PAGES[page]
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.M)
            assert anchor in [
                re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings
            ], (target, anchor)


def own_columns():
    """A column of the right side is described with the left's."""
    names = (
        name for mode in MODES.values() for name in {**mode.speaker_columns, **mode.token_columns}
    )
    return [name for name in names if not name.startswith("right_")]


def keys(*models):
    return [key for model in models for key in model.model_fields]


@pytest.mark.parametrize(
    ("page", "names"),
    [
        (
            "plans.md",
            keys(plan_schema.Plan, plan_schema.Side, plan_schema.Pair)
            + [each.key for mode in MODES.values() for each in option_keys(mode)],
        ),
        (
            "workflow.md",
            keys(
                config_schema.WorkflowSettings,
                config_schema.ComparisonEntry,
                config_schema.ContrastEntry,
                config_schema.ManifestEntry,
            ),
        ),
        ("l2-morphotag.md", keys(config_schema.L2Entry)),
        ("utr-alignment.md", keys(config_schema.UtrEntry)),
        ("utseg-replay.md", keys(config_schema.UtsegEntry)),
        ("fixtures.md", keys(config_schema.FixturesEntry)),
        ("outputs.md", [*comparison_schemas.DIFFERENCES, *own_columns()]),
        ("reading-chat.md", list(WARNINGS)),
    ],
)
def test_every_key_is_described(page, names):
    described = re.findall(r"`\[*(\w+)\]*`", PAGES[page].read_text("utf-8"))
    assert set(names) <= set(described)
