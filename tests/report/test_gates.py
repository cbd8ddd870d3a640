"""Bounds on pooled figures."""

from pathlib import Path

import pytest
from support import annotated, chat, plan, read_json, write_files

import chatcompare as library
from chatcompare.cli import main

FOLDERS = "--left=left", "--right=right", "--output=out"


@pytest.fixture(autouse=True)
def study(tmp_path, monkeypatch):
    """A WER of 25%, and no tags."""
    monkeypatch.chdir(tmp_path)
    for side, word in (("left", "kite"), ("right", "bike")):
        write_files(
            tmp_path / side,
            {"a.cha": chat(f"*CHI:\tred {word} ."), "b.cha": chat("*CHI:\tgo on .")},
        )


def gates(mode="transcribe"):
    return read_json(f"out/latest/{mode}/report.json")["gates"]


@pytest.mark.parametrize(
    ("flag", "code", "said"),
    [
        (
            "--at-most=wer_rate=0.25",
            0,
            "Gate passed: wer_rate is 25.00%, and must be at most 25.00%",
        ),
        ("--at-most=wer_rate=0.24999", 1, "FAILED: wer_rate is 0.25, and must be at most 0.24999"),
        ("--at-least=left_words=5", 1, "FAILED: left_words is 4, and must be at least 5"),
        ("--at-most=by_role.Participant.wer_rate=0.3", 0, "Participant.wer_rate is 25.00%"),
        ("--at-most=by_role.Mother.wer_rate=0.3", 1, "(the figure is undefined)"),
        ("--at-most=code_switched_rate=1", 1, "(the figure is undefined)"),
        ("--at-most=wer=0.3", 2, "no pooled figure 'wer'"),
        ("--at-least=pos_agreement_rate=0.3", 2, "transcribe has no pooled figure"),
        ("--at-most=wer_rate=15%", 2, "at_most.wer_rate: should be a valid number"),
        ("--at-most=wer_rate=nan", 2, "should be a finite number"),
    ],
)
def test_a_gate_decides_the_exit_code(capsys, flag, code, said):
    assert main(["compare-runs", "transcribe", *FOLDERS, flag]) == code
    assert said in capsys.readouterr().err
    assert Path("out/latest/transcribe/report.html").exists() == (code != 2)


def test_a_gate_is_in_the_report_and_changing_it_computes_nothing():
    assert library.compare_folders("left", "right", "out", at_most={"wer_rate": 0.3}).exit_code == 0
    for _ in range(2):
        outcome = library.compare_folders("left", "right", "out", at_most={"wer_rate": 0.2})
        assert (outcome.exit_code, outcome.computed) == (1, 0)
    assert gates() == [
        {
            "figure": "wer_rate",
            "bound": "at_most",
            "limit": 0.2,
            "value": 0.25,
            "passed": False,
            "reason": "the figure is past its bound",
        }
    ]


def test_a_tool_cannot_pass_by_crashing():
    def run(**keys):
        return library.compare_folders("left", "right", "out", at_most={"wer_rate": 0.1}, **keys)

    Path("right/a.cha").write_text("out of memory")
    assert run().exit_code == 2
    assert gates()[0]["reason"] == "1 left file(s) could not be compared: a.cha"
    Path("right/a.cha").unlink()
    assert run().exit_code == 1
    assert gates()[0]["reason"] == "1 left file(s) have no partner: a.cha"
    assert run(ignore=["a.cha"]).exit_code == 0


@pytest.mark.parametrize(
    ("mode", "tables", "code"),
    [
        ("morphotag", ["[at_least]\nlema_agreement_rate = 0.9"], 2),
        ("morphotag", ["[at_least]\nfeature_agreement_rate = 0.9"], 2),
        ("morphotag", ["[at_least]\nspa_agreement_rate = 0.9", "[coding]"], 0),
        ("transcribe", ["[at_least]\nspa_agreement_rate = 0.9"], 0),
        ("diarize", ["[at_most]\nstart_delta_p95_ms = 20"], 0),
    ],
)
def test_a_misspelt_gate_is_not_left_to_another_mode(capsys, mode, tables, code):
    Path("plan.toml").write_text(plan(*tables))
    assert main(["compare-runs", mode, "--plan=plan.toml"]) == code
    assert ("morphotag has no pooled figure" in capsys.readouterr().err) == bool(code)


def test_each_mode_takes_its_own_gates_from_a_plan():
    Path("p.toml").write_text(plan("[at_most]\nwer_rate = 0.3\n[at_least]\npos_kappa = 0.5"))
    assert library.run_plan("p.toml").exit_code == 0
    assert library.run_plan("p.toml", "morphotag").exit_code == 1
    assert [gate["figure"] for gate in gates() + gates("morphotag")] == ["wer_rate", "pos_kappa"]
    assert main(["compare-runs", "transcribe", "--plan=p.toml", "--at-most=deletions=-1"]) == 1
    assert [gate["passed"] for gate in gates()] == [True, False]


@pytest.mark.parametrize(
    ("scope", "reason"), [("all", "past its bound"), ("shared", "have no partner: a")]
)
def test_a_recording_that_a_ctm_lacks_never_helps(scope, reason):
    Path("one.ctm").write_text("b 1 0 1 go\nb 1 1 1 on\n")
    outcome = library.compare_folders(
        "left", "one.ctm", "out", scope=scope, at_most={"wer_rate": 0.1}
    )
    assert outcome.exit_code == 1
    assert reason in gates()[0]["reason"]


def test_a_parser_cannot_pass_by_leaving_a_file_unparsed():
    lines = annotated("red kite")
    for side, kept in (("left", 3), ("right", 2)):
        write_files(Path(side), {"a.cha": chat(*lines[:kept]), "b.cha": chat(*lines)})
    bounds = {"labelled_attachment_rate": 0.9, "pos_agreement_rate": 0.9}
    library.compare_folders("left", "right", "out", "morphotag", at_least=bounds)
    reasons = [gate["reason"] for gate in gates("morphotag")]
    assert reasons == ["1 left file(s) are not in the figure: a.cha", None]
