"""A damaged plan, manifest, config, eval set or token file is used, or refused by its name."""

import shutil
from collections import Counter

import pytest
from faults.mutations import mutants, trying
from support import PROJECT, plan, two_runs

import chatcompare
from chatcompare.evaluate.artifacts import read_artifact
from chatcompare.evaluate.utr import replay_alignment
from chatcompare.files import decode_text
from chatcompare.pipeline.comparison.loading import job_from_plan_file
from chatcompare.pipeline.l2.loading import L2Settings, l2_job
from chatcompare.pipeline.local import plan_job
from chatcompare.pipeline.workflow.config import gather_config
from chatcompare.pipeline.workflow.config_schema import job_of
from chatcompare.pipeline.workflow.entries import check_config
from chatcompare.validation import parse_json, parse_toml

PIECES = [
    *"[]{}\"',:=.#-*&!|~\\\n\t é",
    *("null", "true", "no", "0", "-1", "1.5", "1e999", "nan", "NaN", "9" * 30, "9" * 5000),
    *("[]", "{}", '""', '" "', '["a"]', "[1]", "[[]]", '{"a": 1}', "{a = 1}", "{1: 2}", "[" * 2000),
    *('"\\u0000"', '"\\ud800"', '"\\n"', '"."', '".."', '"a/../b"', '"[z-a]"', '"**"', '"&-"'),
    *("2020-01-01", "2020-13-45", "&a [*a]", "!!binary a", "!!set {a}", "<<", f'"{"x" * 5000}"'),
]
PLAN = plan(
    '[[pairs]]\nleft = "a.cha"\nright = "a.cha"\nspeaker_map = { CHI = "MOT" }\ngroup = "g"',
    '[pairs.aggregate]\nstatus = "held_out"\nreason = "noisy"',
    '[[held_out]]\nleft = "b.cha"\nreason = "short"',
    '[groups]\ninner = ["sub"]',
    '[transcription]\nunit = "word"\nnormalize = ["fillers"]\nequivalences = { ok = "o k" }',
    "[alignment]\nreview_threshold_ms = 20",
    top='pairing = "same_source_chat"\nmatch = "path"\nignore = ["*~"]\nexclusion_tokens = ["oh"]',
    left='manifest = "manifest.json"',
    right='run_id = "r"\nidentity = { kind = "human", protocol = "p", cohort = "c" }',
)


def plan_comparison():
    plan_job(job_from_plan_file("plan.toml", ["transcribe", "align"]), dry_run=True)


def plan_l2():
    settings = L2Settings(input="config/examples/l2/tagged", output="out", eval_set=EVAL_SET)
    plan_job(l2_job(settings, "input"), dry_run=True)


def load_config():
    config = check_config(gather_config({}, [], str(PROJECT), []), "program")
    for entry in config.entries:
        if entry.roots:
            job_of(entry)


def replay_tokens():
    replay_alignment(read_artifact("config/examples/utr/kite_utr_input.cha"), read_artifact(TOKENS))


EVAL_SET = "config/examples/l2/eval-set.jsonl"
TOKENS = "config/examples/utr/kite_utr_tokens.json"
# Each file, what loads it, and the files that it leads to, which a refusal may name instead.
LOADERS = {
    "plan.toml": (plan_comparison, ("manifest.json", "cannot be read")),
    "manifest.json": (plan_comparison, ("plan.toml",)),
    "config/config.yaml": (load_config, ("cannot be read",)),
    EVAL_SET: (plan_l2, ()),
    TOKENS: (replay_tokens, ()),
}


@pytest.mark.parametrize("name", LOADERS)
def test_fuzzed_settings(tmp_path, monkeypatch, name):
    monkeypatch.chdir(two_runs(tmp_path))
    shutil.copytree(PROJECT / "config", "config")
    (tmp_path / "plan.toml").write_text(PLAN)
    identity = {"kind": "machine", "implementation": "i", "command": "c", "build": "b"}
    chatcompare.author_manifest(
        "left", "manifest.json", run_id="l", source_id="s", identity=identity, arguments={"k": "v"}
    )
    load, others = LOADERS[name]
    load()
    seen = Counter()
    for _, data in mutants(
        [(tmp_path / name).read_bytes()], PIECES, 150 if "yaml" in name else 400
    ):
        (tmp_path / name).write_bytes(data)
        with trying(data):
            try:
                load()
                seen["used"] += 1
            except chatcompare.InputError as error:
                assert any(each in str(error) for each in (name, *others))
                seen["refused"] += 1
    assert seen["used"] > 10 and seen["refused"] > 50, seen


@pytest.mark.parametrize(
    ("parse", "text", "ending"),
    [
        (parse_toml, "a = 1\nb =\u00a02\n", "(at line 2, column 4): '\\xa02'"),
        (parse_toml, "a = " + "[" * 2000, "it nests too deeply"),
        (parse_json, "[\n// mine\n]", ":2: not valid JSON: Expecting value (found '// mine')"),
    ],
    ids=["no-break space", "nesting", "comment"],
)
def test_a_syntax_error_shows_its_cause(parse, text, ending):
    with pytest.raises(chatcompare.InputError) as refusal:
        parse(text, "file")
    assert str(refusal.value).endswith(ending)


def test_a_byte_order_mark_does_not_shift_the_line_of_a_bad_byte():
    with pytest.raises(chatcompare.InputError, match=r"^file:3: the file is not UTF-8"):
        decode_text(b"\xef\xbb\xbfa\nb\n\xe9", "file")
