"""`eval utseg-replay`: do a run's recorded utterance boundaries give the transcript it kept?"""

import argparse
import sys
from typing import TYPE_CHECKING

from chatcompare.cli.arguments import Commands
from chatcompare.errors import CHECK_FAILED, MachineError

if TYPE_CHECKING:
    from chatcompare.evaluate.utseg import Replay

_EXIT_CODES = "Exits 0 if reproduced, 1 if different and 2 if refused. No file is written."


def register(commands: Commands) -> None:
    summary = "apply recorded utterance boundaries again and compare with the retained transcript"
    parser = commands.add_parser(
        "utseg-replay", help=summary, description=summary, epilog=_EXIT_CODES
    )
    passes = parser.add_subparsers(required=True, metavar="PASS")

    post_chat = _add_pass(
        passes,
        "post-chat",
        "split the utterances of a transcript",
        ("--input-chat", "the transcript before splitting: STEM_pre_utseg.cha"),
        ("--evidence", "the boundaries: STEM[-HASH]_post_chat_utseg_evidence.json"),
        ("--output-chat", "the retained transcript, which is only read: STEM_post_utseg.cha"),
    )
    post_chat.set_defaults(run=_run_post_chat)

    pre_asr = _add_pass(
        passes,
        "pre-asr",
        "build a transcript from a speech recogniser's response",
        ("--asr-response", "the response: STEM_asr_response.json"),
        ("--evidence", "the boundaries: STEM[-HASH]_pre_chat_utseg_evidence.json"),
        ("--output-chat", "the retained transcript, which is only read: STEM_post_asr.cha"),
    )
    pre_asr.add_argument("--media-name", metavar="NAME", help="the run's media file")
    pre_asr.add_argument("--wor", action="store_true", help="the run wrote %%wor tiers")
    pre_asr.add_argument(
        "--speaker-turns",
        metavar="FILE",
        help="a separate diarizer's turns: STEM[-HASH].turns.json",
    )
    compounds = pre_asr.add_mutually_exclusive_group()
    compounds.add_argument(
        "--compounds", metavar="FILE", help="join the word pairs in this JSON list, and no others"
    )
    compounds.add_argument(
        "--compounds-from-evidence",
        dest="compounds",
        action="store_const",
        const=None,
        help="join words where the evidence shows them joined (the default)",
    )
    pre_asr.add_argument(
        "--cantonese-corrections", metavar="FILE", help="a JSON list of [wrong, right] pairs"
    )
    pre_asr.set_defaults(run=_run_pre_asr)


def _add_pass(
    passes: Commands, name: str, summary: str, *files: tuple[str, str]
) -> argparse.ArgumentParser:
    parser = passes.add_parser(name, help=summary, description=summary, epilog=_EXIT_CODES)
    for flag, meaning in files:
        parser.add_argument(flag, required=True, metavar="FILE", help=meaning)
    return parser


def _run_post_chat(arguments: argparse.Namespace) -> int:
    from chatcompare.evaluate.artifacts import read_artifact
    from chatcompare.evaluate.utseg import replay_post_chat

    paths = (arguments.input_chat, arguments.evidence, arguments.output_chat)
    return _announce(replay_post_chat(*map(read_artifact, paths)))


def _run_pre_asr(arguments: argparse.Namespace) -> int:
    from chatcompare.evaluate.artifacts import read_artifact
    from chatcompare.evaluate.utseg import replay_pre_asr

    paths = (arguments.asr_response, arguments.evidence, arguments.output_chat)
    artifacts = list(map(read_artifact, paths))
    turns, compounds, corrections = (
        None if path is None else read_artifact(path)
        for path in (arguments.speaker_turns, arguments.compounds, arguments.cantonese_corrections)
    )
    replay = replay_pre_asr(
        *artifacts,
        media_name=arguments.media_name,
        wor=arguments.wor,
        speaker_turns=turns,
        compounds=compounds,
        cantonese_corrections=corrections,
    )
    return _announce(replay)


def _announce(replay: Replay) -> int:
    try:
        sys.stdout.buffer.write(replay.report)
        sys.stdout.flush()
    except OSError as error:
        raise MachineError(f"the report could not be written: {error.strerror}") from None
    for warning in replay.warnings:
        print(f"warning: {warning}", file=sys.stderr)
    if replay.reproduced:
        return 0
    print(f"error: {replay.difference}", file=sys.stderr)
    return CHECK_FAILED
