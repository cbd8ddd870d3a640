"""The timeline of `diarize` and the plots of `measures`, in a browser."""

import pytest
from support import PROJECT, chat, contents

from chatcompare.cli import main

pytestmark = pytest.mark.slow


def example(compare, mode):
    sides = (contents(PROJECT / "config/examples" / mode / side) for side in ("left", "right"))
    return compare(mode, *sides)


def pair_page(visit, folder, name):
    page = folder.parent.parent / "pair.html"
    assert main(["review", str(folder), name, f"--output={page}"]) == 0
    return visit(page)


def test_a_timeline_has_both_sides_turns_and_the_errors(compare, visit):
    folder = example(compare, "diarize")
    assert "10.53%, 3.2 s" in visit(folder / "report.html").inner_text("#statistics")
    timeline = pair_page(visit, folder, "bedtime.cha").locator(".timeline")
    labels = [each.split()[0] for each in timeline.locator(".label").all_inner_texts()]
    assert labels == ["FAT", "SPEAKER_00", "CHI", "SPEAKER_01", "Missed", "False", "Confusion"]
    lanes = timeline.locator("> svg").all()
    assert [lane.locator(".span").count() for lane in lanes] == [4, 4, 3, 2, 0, 2, 1]
    assert lanes[-1].locator("title").text_content() == "0:08.500–0:09.200"


def test_a_long_timeline_can_be_magnified(compare, visit):
    data = chat(*(f"*CHI:\thi . •{n * 10_000}_{n * 10_000 + 4000}•" for n in range(100)))
    page = pair_page(visit, compare("diarize", {"a.cha": data}, {"a.cha": data}), "a.cha")
    assert page.locator(".span").count() == 200
    page.get_by_label("Length shown").select_option("30000")
    page.get_by_label("Position").fill("1000")
    assert page.locator(".axis span").all_inner_texts() == ["16:04.000", "16:34.000"]


def test_each_measure_is_plotted_overall_and_by_role(compare, visit):
    folder = example(compare, "measures")
    page = visit(folder / "report.html")
    statistics = page.locator("#statistics")
    assert statistics.locator("circle").count() == 5 * 12
    statistics.get_by_label("Role").select_option(label="Target_Child")
    assert statistics.locator("circle").count() == 5 * 6
    caption = statistics.locator("figcaption").first.inner_text()
    assert "Mean difference 0.35, limits -0.45 to 1.15" in caption
    assert "4.20 / 5.25" in pair_page(visit, folder, "balloon.cha").inner_text("body")


@pytest.mark.parametrize(
    ("mode", "reason"), [("diarize", "have no time bullets"), ("measures", "have no words")]
)
def test_a_side_that_lacks_what_is_needed_is_explained(compare, visit, mode, reason):
    left, right = chat("*CHI:\thello . •0_900•"), chat("*CHI:\twww .")
    folder = compare(mode, {"a.cha": left}, {"a.cha": right})
    for page in (visit(folder / "report.html"), pair_page(visit, folder, "a.cha")):
        assert reason in page.inner_text("body")


def test_a_pair_with_nothing_to_compare_is_listed_as_left_out(compare, visit):
    timed, untimed = chat("*CHI:\thello . •0_900•"), chat("*CHI:\thello .")
    left, right = {"a.cha": timed, "b.cha": timed}, {"a.cha": timed, "b.cha": untimed}
    page = visit(compare("diarize", left, right) / "report.html")
    name, kind, why = page.locator("#left-out td").all_text_contents()
    assert (name, kind) == ("b.cha", "nothing to compare")
    assert "have no time bullets" in why
