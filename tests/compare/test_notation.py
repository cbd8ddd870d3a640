"""Notation that independent transcribers of real corpora differ in."""

import pytest

import chatcompare


@pytest.mark.parametrize(
    ("left", "right", "edits"),
    [
        ("four (     ) snails .", "four big wet snails .", 0),
        ("four (     ) snails .", "five big wet slugs .", 2),
        ("four snails .", "four (  ) snails .", 0),
        ("four xxxx snails .", "four xxx snails .", 0),
        ("four YYYYY snails .", "four big wet snails .", 0),
        ("four wet snails .", "four xxxx snails .", 1),
        ("a hot_dog_stand .", "a hotdog stand .", 0),
        ("a hot_dog_stand .", "a hotdog van .", 1),
        ("(be)cause it's rainin(g) .", "'cause it's rainin' .", 0),
        ("(be)cause it's rainin(g) .", "'cause it's runnin' .", 1),
    ],
)
def test_it_is_not_charged_but_an_error_beside_it_is(compare, left, right, edits):
    assert compare(f"*CHI:\t{left}", f"*CHI:\t{right}")["totals"]["wer_numerator"] == edits


@pytest.mark.parametrize(
    ("header", "left", "right", "edits"),
    [
        ("@Languages:\tfra", "j' ai de l' eau .", "j'ai de l'eau .", 0),
        ("@Languages:\tfra", "qu'il aime l'école .", "qu' il aime l' école .", 0),
        ("@Languages:\tfra", "j' ai de l' eau .", "j'ai de l'air .", 1),
        ("@Languages:\tfra", "de l' eau .", "de d'eau .", 1),
        ("@Languages:\tita", "dell' acqua .", "dell'acqua .", 0),
        ("@Languages:\teng", "yes ma' am .", "yes ma'am .", 2),
        ("@Languages:\tara", "٣ .", "ثلاثة .", 0),
        ("@Languages:\tara", "٤ .", "ثلاثة .", 1),
        ("@Languages:\tjpn", "２０ .", "二十 .", 0),
        ("@Options:\tCA", "how odd .", "h-h-how odd .", 0),
        ("@Options:\tCA", "h how odd .", "H-h-how odd .", 0),
        ("@Options:\tCA", "who odd .", "h-h-how odd .", 1),
        ("@Options:\tCA", "read it .", "re-read it .", 1),
        ("@Languages:\teng", "how odd .", "h-h-how odd .", 1),
    ],
)
def test_some_belongs_to_a_language_or_a_tradition(tmp_path, header, left, right, edits):
    for name, words in (("left", left), ("right", right)):
        lines = "@Begin", header, f"*CHI:\t{words}", "@End\n"
        (tmp_path / name).write_text("\n".join(lines), "utf-8")
    result = chatcompare.compare_files(tmp_path / "left", tmp_path / "right")
    assert result["totals"]["wer_numerator"] == edits
