"""`chatcompare convert`."""

import pytest
from formats.converting import SAMPLES, tiers
from support import SHARED, contents, needs_shared, write_files

from chatcompare.chat.utterance_words import read_words
from chatcompare.cli import main
from chatcompare.formats.registry import FORMATS


def transcripts(folder):
    return [name for name in contents(folder) if not name.startswith(".chatcompare/")]


def convert(source, output, *flags):
    return main(["convert", str(source), "--output", str(output), *flags])


def test_the_first_known_format_is_chosen_unless_one_is_given(tmp_path, capfd):
    source = write_files(tmp_path / "in", {f"day/{name}": text for name, text in SAMPLES.items()})
    assert convert(source, tmp_path / "a") == 0
    assert "from Whisper JSON: 1" in capfd.readouterr().err
    assert transcripts(tmp_path / "a") == ["day/a.cha"]
    assert convert(source, tmp_path / "b", "--format", "ctm") == 0
    assert sorted(transcripts(tmp_path / "b")) == ["day/r1.cha", "day/r2.cha"]
    assert convert(source, tmp_path / "c", "--format", "subtitles") == 0
    assert sorted(transcripts(tmp_path / "c")) == ["day/a.srt.cha", "day/a.vtt.cha"]


def test_a_bad_file_is_named_and_the_others_go_on(tmp_path, capfd):
    source = write_files(tmp_path / "in", {"a.ctm": "a A 0 1\n", "b.ctm": "b A 0 1 hi\n"})
    assert convert(source, tmp_path / "out") == 2
    assert "a.ctm:1: too few fields" in capfd.readouterr().err
    assert transcripts(tmp_path / "out") == ["b.cha"]


def test_a_folder_of_no_known_format_lists_the_formats(tmp_path, capfd):
    assert convert(write_files(tmp_path / "in", {"a.wav": ""}), tmp_path / "out") == 2
    assert "whisper (.json), textgrid" in capfd.readouterr().err


def test_only_unedited_converted_files_are_overwritten(tmp_path, capfd):
    write_files(tmp_path, {"a.txt": "old"})
    assert convert(tmp_path, tmp_path) == 0
    write_files(tmp_path, {"a.txt": "new"})
    assert convert(tmp_path, tmp_path) == 0
    assert tiers((tmp_path / "a.cha").read_bytes()) == ["*PAR0: new ."]
    corrected = (tmp_path / "a.cha").read_bytes().replace(b"new", b"knew")
    write_files(tmp_path, {"a.cha": corrected})
    assert convert(tmp_path, tmp_path) == 2
    assert "would be overwritten" in capfd.readouterr().err
    assert (tmp_path / "a.cha").read_bytes() == corrected


def test_any_recording_id_gets_a_file_of_its_own_inside_the_folder(tmp_path):
    ids = ["../up", "/root", "a", "A", "a:b", "..", "x" * 400, "x" * 401]
    write_files(tmp_path, {"in.ctm": "".join(f"{key} 1 0 1 hi\n" for key in ids)})
    assert convert(tmp_path / "in.ctm", tmp_path / "out") == 0
    assert len({path.name.lower() for path in tmp_path.glob("out/*.cha")}) == len(ids)


@needs_shared
@pytest.mark.slow
@pytest.mark.parametrize("format", list(FORMATS)[1:])
def test_public_files_convert_and_read_without_a_warning(tmp_path, format):
    folder = {"nlp": "corpora/coraal-multi/rev", "text": "corpora/earnings21"}.get(
        format, "formats"
    )
    assert convert(SHARED / folder, tmp_path, "--format", format) == 0
    read = [read_words(path) for path in tmp_path.rglob("*.cha")]
    assert any(each.utterances for each in read)
    assert [each.warnings for each in read if each.warnings] == []
