"""A page stays small at any size, is the same wherever it is made, and says what it lacks."""

import json
import shutil
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st
from page_support import data_of
from support import chat

from chatcompare.cli import main
from chatcompare.compare.modes import MODES
from chatcompare.evaluate.l2.results import SwitchedWord, Tagging
from chatcompare.report.l2_counts import Counts
from chatcompare.report.l2_summary import L2Summary
from chatcompare.report.l2_tables import FileWords
from chatcompare.report.page.comparison import render_run
from chatcompare.report.page.embedding import embedded, listing
from chatcompare.report.page.example_search import Clues
from chatcompare.report.page.l2 import render_l2
from chatcompare.report.page.l2_words import WordSample
from chatcompare.report.pair_entry import PairEntry

TRANSCRIBE = MODES["transcribe"]
LIMIT = 15_000_000
LEFT, RIGHT = {"a.cha": chat("*CHI:\tred kite .")}, {"a.cha": chat("*CHI:\tred bike .")}


@pytest.fixture
def run(compare):
    return compare("transcribe", LEFT, RIGHT)


def lengthen(review, times):
    top, passage, end = review.read_bytes().splitlines()
    top = top.replace(b'"difference_count":1', b'"difference_count":%d' % times)
    review.write_bytes(b"\n".join([top, b",\n".join([passage] * times), end, b""]))


@given(st.lists(st.text('a<"é\n', max_size=30), max_size=30), st.integers(0, 400))
def test_a_listing_fits_and_keeps_order(items, max_bytes):
    text = embedded(listing(items, len(items), max_bytes)["items"])
    kept, remaining = json.loads(text), iter(items)
    assert len(text) <= max_bytes + 2
    assert b"<" not in text
    assert all(item in remaining for item in kept)
    assert kept == items or len(embedded(items)) > max_bytes


def test_every_headline_rate_is_explained():
    assert all(rate.meaning for mode in MODES.values() for rate in mode.headline_rates())


def test_the_page_is_the_same_wherever_it_is_made(run, compare):
    elsewhere = compare("transcribe", LEFT, RIGHT)
    assert (run / "report.html").read_bytes() == (elsewhere / "report.html").read_bytes()


@pytest.mark.slow
def test_a_huge_run_stays_small_and_says_what_it_lacks(run, visit, tmp_path):
    report = json.loads((run / "report.json").read_text())
    del report["pairs"]
    (pair_file,) = (run / "pairs").iterdir()
    (review,) = (run / "review").iterdir()
    long, size = "<" * 150, 30_000

    def entry(number):
        counts = dict.fromkeys(TRANSCRIBE.counts, 0) | {"left_words": size, "wer_numerator": number}
        found = (counts, {}) if number % 10 else (None, {}, f"artifact_read: {long}")
        held_out = long if number % 10 == 1 else None
        name = f"{long}/{number}.cha"
        return PairEntry(f"{number:016x}" * 4, name, f"r{name}", long, held_out, *found)

    entries = list(map(entry, range(size)))
    for each in entries[-400:]:
        for file in (review, pair_file):
            shutil.copy(file, file.with_stem(each.pair_id))
    lengthen(review.with_stem(entries[-1].pair_id), 30_000)
    lengthen(review.with_stem(entries[-2].pair_id), 30_000)

    names = [each.left for each in entries[:5000]]
    aggregate = report["aggregate"]
    suspect = {"pair_id": entries[-1].pair_id, "left_artifact": long, "kind": "mispaired"}
    aggregate["suspect_pairs"] = [suspect | {"detail": long, "plan_lines": long}] * 5000
    breakdown = dict.fromkeys(names, aggregate["by_folder"]["."])
    aggregate |= dict.fromkeys(("by_folder", "by_role", "by_group"), breakdown)
    for key in ("top_substitutions", "top_deletions", "top_insertions"):
        aggregate[key] = [{"left": long * 100, "right": None, "count": 1}] * 25
    report["unpaired_files"] = report["ignored_files"] = {"left": names, "right": names}
    report["options"]["ignore"] = names
    report["manifests"][0]["run_id"] = long * 30_000

    html = render_run(TRANSCRIBE, report, entries, Clues(TRANSCRIBE), str(run))
    assert len(html) < LIMIT
    data = data_of(html)
    assert [each["total"] for each in data["pairs"]] == [24_000, 3000, 3000]
    assert data["pairs"][0]["items"][0][1] == entries[-1].left
    assert data["curve"]["points"][-1] == [24_000, 2 / size]
    shown = [len(data["evidence"][e.pair_id[:16]]["review"]["differences"]) for e in entries[-3:]]
    assert shown[0] == 1
    assert 1000 < shown[1] == pytest.approx(shown[2], abs=2)

    (tmp_path / "report.html").write_bytes(html)
    page = visit(tmp_path / "report.html")
    notices = " ".join(page.locator(".notice").all_text_contents())
    for words in (
        "30,000 pairs",
        "5,000 suspect pairs",
        "5,000 folders",
        "26,000 entries",
        "2 long",
    ):
        assert words in notices
    page.locator("#pairs table a").first.click()
    page.wait_for_selector("#pair")
    command = page.locator("#pair .notice pre").last.text_content()
    assert command == f'chatcompare review . "{entries[-1].left}"'


def test_the_page_of_a_huge_pair_stays_small(run, tmp_path):
    (review,) = (run / "review").iterdir()
    lengthen(review, 70_000)
    assert review.stat().st_size > LIMIT
    assert main(["review", str(run), "a.cha", f"--output={tmp_path / 'a.html'}"]) == 0
    html = (tmp_path / "a.html").read_bytes()
    assert len(html) < LIMIT
    assert 10_000 < len(data_of(html)["evidence"]["review"]["differences"]) < 70_000


def test_a_huge_l2_run_stays_small():
    words, sample = [SwitchedWord(Tagging(*["<" * 20] * 8), 1, "CHI")] * 100, WordSample()
    names = [f"{'<' * 200}{number}" for number in range(5000)]
    for name in names:
        sample.add(FileWords(name, name, words, [("L2Xxx",), ()] * 50))
    counts = Counts(files=1, statuses=Counter(spliced=500_000), clean=250_000)
    summary = L2Summary("in", None, "", dict.fromkeys(names, counts), counts, names, names, names)
    html = render_l2(summary, sample)
    assert len(html) < LIMIT
    shown = [pair_key for _, pair_key, _, _ in data_of(html)["flagged"]["items"]]
    assert len(set(shown)) == len(shown) > 500


@pytest.mark.slow
@pytest.mark.parametrize(
    "damage",
    [
        None,
        lambda text: b"",
        lambda text: text.removesuffix(b"]}\n"),
        lambda text: text.replace(b'"left_context":', b'"left_context"'),
        lambda text: text.replace(b"left_context", b"something"),
        lambda text: text.replace(b"kite", b"\xff"),
        lambda text: text.replace(b'"pair_id":"', b'"pair_id":"0'),
    ],
)
def test_a_missing_or_damaged_review_file_is_named(run, tmp_path, capsys, damage):
    (review,) = (run / "review").iterdir()
    text = review.read_bytes()
    review.unlink()
    if damage:
        review.write_bytes(damage(text))
    assert main(["review", str(run), "a.cha", f"--output={tmp_path / 'a.html'}"]) == 2
    assert f"{review.name} is missing or damaged" in capsys.readouterr().err
    assert not (tmp_path / "a.html").exists()
