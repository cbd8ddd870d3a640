"""Past a limit an input is refused quickly. Below it, time and memory stay in proportion."""

import os
import resource
import signal
import traceback

import psutil
import pytest
from support import chat, plan, two_runs, write_files

import chatcompare
from chatcompare.limits import (
    MAX_FILE_BYTES,
    MAX_GROUP_DEPTH,
    MAX_ITEMS,
    MAX_LINE_BYTES,
    MAX_SETTINGS_BYTES,
    MAX_SPEAKERS,
    MAX_WORDS_AND_MARKS,
    MEGABYTE,
)

MODES = ("transcribe", "morphotag", "align")


def capped(check, seconds, megabytes):
    """Do `check` in a child with this much processor time, and this much more memory than we have.

    The caps are many times what is needed, and far below what a quadratic step would take.
    """
    if (pid := os.fork()) == 0:
        try:
            memory = psutil.Process().memory_info().data + megabytes * MEGABYTE
            resource.setrlimit(resource.RLIMIT_DATA, (memory, memory))
            resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
            check()
        except BaseException:
            os.write(2, traceback.format_exc()[-3000:].encode())
            os._exit(1)
        os._exit(0)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert code != -signal.SIGKILL, f"it took more than {seconds} s"
    assert code == 0


@pytest.fixture(scope="module", autouse=True)
def _imported(tmp_path_factory):
    """Children then spend their allowance on the input alone."""
    folder = write_files(tmp_path_factory.mktemp("warm"), {"in/a.cha": chat("*CHI:\tsí@s .")})
    chatcompare.evaluate_l2(folder / "in", folder / "out")
    for mode in MODES:
        chatcompare.compare_folders(folder / "in", folder / "in", folder / "out", mode)


def long_line(size):
    return chat(f"*CHI:\t{'ab ' * (size // 4)}".ljust(size - 1) + ".")


def nested(depth):
    return chat(f"*CHI:\t{'<a ' * depth}b{'> [!]' * depth} .")


def crowd(speakers):
    return chat(*(f"*S{number}:\tyes word{number // 2} ." for number in range(speakers)))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("make", "limit", "words", "refusal"),
    [
        (long_line, MAX_LINE_BYTES, 262_144, "5: the line is longer than the limit of 1 MB"),
        (nested, MAX_GROUP_DEPTH, 101, "5: groups nest deeper than the limit of 100"),
        (crowd, MAX_SPEAKERS, 1000, "505: there are more speakers than the limit of 500"),
    ],
    ids=["line", "depth", "speakers"],
)
def test_at_a_limit_and_past_it(tmp_path, make, limit, words, refusal):
    path = tmp_path / "a.cha"

    def works():
        results = [chatcompare.compare_files(path, path, mode) for mode in MODES[:2]]
        assert results[0]["totals"]["matches"] == results[1]["compared_tokens"] == words

    def is_refused():
        for mode in MODES:
            with pytest.raises(chatcompare.InputError, match=f"a.cha:{refusal}$"):
                chatcompare.compare_files(path, path, mode)

    path.write_bytes(make(limit))
    capped(works, seconds=30, megabytes=1500)
    for size in (limit + 1, 8 * limit):
        path.write_bytes(make(size))
        capped(is_refused, seconds=3, megabytes=200)


@pytest.mark.slow
def test_a_file_at_the_limit_and_past_it(tmp_path):
    small = chat("*CHI:\tfirst .", "*CHI:\tlast .")
    write_files(tmp_path, {"left/a.cha": small, "right/a.cha": small})
    path = tmp_path / "left" / "a.cha"
    top, bottom = small.split(b"first .\n")
    with path.open("wb") as file:
        file.write(top + b"first .\n")
        while room := min(MAX_FILE_BYTES - file.tell() - len(bottom), MAX_LINE_BYTES):
            file.write(b"%com:\t".ljust(room - 1, b".") + b"\n")
        file.write(bottom)
    assert path.stat().st_size == MAX_FILE_BYTES

    def compare():
        return chatcompare.compare_folders(tmp_path / "left", tmp_path / "right", tmp_path / "out")

    def works():
        assert compare().exit_code == 0

    def is_refused():
        refusal = "the file is larger than the limit of 64 MB"
        with pytest.raises(chatcompare.InputError, match=refusal):
            chatcompare.read_transcript(path)
        assert refusal in compare().describe()

    capped(works, seconds=30, megabytes=1000)
    for size in (MAX_FILE_BYTES + 1, 20 * MAX_FILE_BYTES):
        os.truncate(path, size)
        capped(is_refused, seconds=5, megabytes=300)
    path.unlink()


def test_a_plan_at_the_limit_and_past_it(tmp_path):
    path = two_runs(tmp_path) / "plan.toml"
    path.write_bytes(plan().encode().ljust(MAX_SETTINGS_BYTES, b"#"))
    assert chatcompare.run_plan(path).computed == 3
    os.truncate(path, MAX_SETTINGS_BYTES + 1)
    with pytest.raises(chatcompare.InputError, match=r"plan\.toml: .* the limit of 8 MB"):
        chatcompare.run_plan(path)


def test_items_at_the_limit_and_past_it(tmp_path):
    def transcript(items):
        lines, rest = divmod(items - 4, 1000)
        comments = f"%com:\t{'a ' * 998}\n" * lines
        return f"*CHI:\thi\n{comments}%com:\t{'a ' * rest}\n"

    write_files(tmp_path, {"a.cha": transcript(MAX_ITEMS), "b.cha": transcript(MAX_ITEMS + 1)})
    assert len(chatcompare.read_transcript(tmp_path / "a.cha").utterances) == 1
    with pytest.raises(chatcompare.InputError, match="more items than the limit of 5,000,000"):
        chatcompare.read_transcript(tmp_path / "b.cha")


def test_words_at_the_limit_and_past_it(tmp_path):
    utterances = [f"*CHI:\t{'a ' * 998}."] * (MAX_WORDS_AND_MARKS // 1000)  # The label is a mark.
    write_files(tmp_path, {"a.cha": chat(*utterances), "b.cha": chat(*utterances, "*CHI:\ta")})
    assert len(chatcompare.read_transcript(tmp_path / "a.cha").utterances) == len(utterances)
    with pytest.raises(chatcompare.InputError, match=r"b\.cha:1005: .* limit of 1,000,000$"):
        chatcompare.read_transcript(tmp_path / "b.cha")


REPEATED = {
    "*CHI:\ta@s b{}c .": [
        *"[(<>#+@$^1_.\x15•↫",
        *("<a[b]", "<a[", "[a<b]"),
        *("((", "(1", "[ ", "@s", "$a", "\x151_2\x15", " [/]", " [@s]", " [: a]"),
        *("\u0301\u0323", "\U0001f1e6"),
    ],
    "*CHI:\ta@s .\n%mor:\tn|a{} .": [*"[(#+$^-&|", "^n|a", "~n|a", "+n|a", " -", "\u0301\u0323"],
    "*CHI:\ta@s .\n%mor:\tn|a .\n%gra:\t1|0{}": ["1", "|", " 1|0|A"],
    "*CHI:\ta .\n%wor:\ta{} .": [*"[(<1\x15•", " \x151_2\x15", " [: a]"],
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lines", "unit"),
    [(lines, unit) for lines, units in REPEATED.items() for unit in units],
    ids=lambda value: ascii(value.rpartition("\n")[2]),
)
def test_a_line_of_one_repeated_thing(tmp_path, lines, unit):
    from chatcompare.chat.transcript import Transcript
    from chatcompare.evaluate.l2.words import analyse

    mode = "align" if "%wor" in lines else "morphotag" if "%mor" in lines else "transcribe"
    text = lines.format(unit * (200_000 // len(unit.encode())))
    path = write_files(tmp_path, {"a.cha": f"@Begin\n{text}\n@End\n"}) / "a.cha"

    def ends():
        try:
            assert chatcompare.compare_files(path, path, mode)["speaker_map"]
            assert analyse(Transcript(path.read_bytes()))[0].outcomes
        except chatcompare.InputError as error:
            assert "a.cha:2: " in str(error)

    capped(ends, seconds=6, megabytes=500)


def test_many_id_headers_for_many_speakers(tmp_path):
    headers = "@ID:\teng|corpus|X|||||Adult|\n" * 30_000
    utterances = "".join(f"*S{number}:\tword{number} .\n" for number in range(MAX_SPEAKERS))
    path = write_files(tmp_path, {"a.cha": f"@Begin\n{headers}{utterances}@End\n"}) / "a.cha"

    def works():
        assert chatcompare.compare_files(path, path)["totals"]["matches"] == MAX_SPEAKERS

    capped(works, seconds=5, megabytes=500)
