"""Each figure leads to its examples, and an example can be judged on the page."""

import random
import re
import shutil
from urllib.parse import quote

import pytest
from page_support import data_of, follow, texts
from support import PROJECT, annotated, chat, read_csv, read_json, write_files

from chatcompare.cli import main
from chatcompare.report.l2_counts import gated_percent
from chatcompare.report.page import evidence, example_search, examples
from chatcompare.report.page.labels import labelled, labelled_reason

LABELS = "--left-label=ann", "--right-label=bot"


def topics_of(run):
    return data_of((run / "report.html").read_bytes())["examples"]["topics"]


@pytest.fixture
def small_sample(monkeypatch):
    """As in a large corpus, nearly all of the evidence is outside the sample."""
    monkeypatch.setattr(example_search, "_SAMPLED_PAIRS", 1)
    monkeypatch.setattr(example_search, "_SAMPLE_BYTES", 1)


def tagged(tags):
    words = [f"w{chr(97 + at)}" for at in range(len(tags))]
    items = (f"{tag}|{word}" for tag, word in zip(tags, words, strict=True))
    return f"*CHI:\t{' '.join(words)} .", f"%mor:\t{' '.join(items)} ."


def test_every_cell_of_the_matrix_has_its_own_examples(compare, small_sample):
    chance, tags = random.Random(3), ["noun", "verb", "adj", "adv", "pron", "det"]
    drawn = [
        {f"{n}.cha": [chance.choices(tags, k=3) for _ in range(2)] for n in range(8)} for _ in "lr"
    ]
    files = [
        {name: chat(*tagged(first), *tagged(second)) for name, (first, second) in side.items()}
        for side in drawn
    ]
    run = compare("morphotag", *files, "--hold-out=0.cha=a drill")
    report, topics = read_json(run / "report.json"), topics_of(run)
    names = {pair["pair_id"][:16]: pair["left_artifact"] for pair in report["pairs"]}
    matrix = report["aggregate"]["pos_confusion_matrix"]
    cells = [(left, right) for left, row in matrix.items() for right in row]
    assert {topic for topic in topics if topic.startswith("pos\t")} == {
        f"pos\t{left}\t{right}" for left, right in cells
    }
    for cell in cells:
        for pair_id, passage in topics["\t".join(["pos", *cell])]:
            assert names[pair_id] != "0.cha"
            for change in passage["changes"]:
                utterances = (side[names[pair_id]][passage["left_line"] > 5] for side in drawn)
                assert tuple(each[change["left_at"]] for each in utterances) == cell


def test_every_cell_of_a_coding_table_has_its_own_examples(compare, small_sample):
    ends = {"a.cha": ["..", ".?"], "b.cha": ["??", "!!"], "drill.cha": ["??", "!."]}
    left, right = (
        {
            name: chat(*(f"*CHI:\tit is no{'x' * n} {end[side]}" for n, end in enumerate(each)))
            for name, each in ends.items()
        }
        for side in (0, 1)
    )
    topics = topics_of(compare("coding", left, right, "--hold-out=drill.cha=a drill"))
    found = {
        topic: [each["left_chat"][-1] + each["right_chat"][-1] for _, each in cases]
        for topic, cases in topics.items()
        if topic.startswith("terminator")
    }
    assert found == {f"terminator\t{a}\t{b}": [a + b] for a, b in ("..", ".?", "??", "!!")}


def test_every_bar_and_timing_state_has_examples(compare, small_sample):
    def file(shifts, *more):
        starts = [1000 * at + 500 + shift for at, shift in enumerate(shifts)]
        lines = [annotated("up", start_ms=start) for start in starts]
        return chat(*(line for each in lines for line in each), *more)

    shifts = list(range(-344, 345, 7))
    left = {"a.cha": file([0] * len(shifts)), "b.cha": file([0], "*CHI:\tdown .")}
    run = compare("align", left, {"a.cha": file(shifts), "b.cha": file([0], "*CHI:\tdown .")})
    topics = topics_of(run)
    for centre in range(-300, 301, 10):
        for _, passage in topics[f"shift\t{centre}"]:
            (change,) = passage["changes"]
            shift = change["right_timing"]["start_ms"] - change["left_timing"]["start_ms"]
            assert abs(max(min(shift, 300), -300) - centre) <= 5
    assert [passage["left_context"] for _, passage in topics["right_no_wor_tier"]] == ["down"]
    assert "left_timed" in topics


def test_rare_changes_roles_and_folders_are_found(compare, small_sample):
    def files(*words):
        common = {f"x/{n}.cha": chat(f"*CHI:\t{words[0]} .") for n in range(5)}
        rare = chat(*[f"*CHI:\t{words[0]} ."] * 3, f"*FAT:\twe {words[1]} go {words[2]} .")
        return common | {"y/rare.cha": rare.replace(b"FAT Participant", b"FAT Father")}

    left, right = files("cat", "hafta [: must]", "home"), files("hat", "must", "roam")
    topics = topics_of(compare("transcribe", left, right))
    for topic in ("changes\thome\troam", "corrected_forms", "by_role\tFather\t"):
        assert [passage["left_line"] for _, passage in topics[topic]] == [8], topic
    assert len({pair_id for pair_id, _ in topics["by_folder\tx\t"]}) >= 3
    assert len({pair_id for pair_id, _ in topics["by_folder\ty\t"]}) == 1


def test_scarce_room_goes_to_every_topic_first(compare, monkeypatch):
    monkeypatch.setattr(examples, "_EXAMPLE_BYTES", 4000)
    left, right = (
        {"a.cha": chat(*(f"*CHI:\t{start}{end} ." for end in "abcde" for _ in range(12)))}
        for start in "lr"
    )
    sizes = list(map(len, topics_of(compare("transcribe", left, right)).values()))
    assert len(sizes) == 6
    assert max(sizes) - min(sizes) <= 1 <= max(sizes) < 12


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The left has 3 words and the right has 1", "ann has 3 words and bot has 1"),
        ("2 left and 1,000 right words were left out", "2 ann and 1,000 bot words were left out"),
        ("of the left's words, on the right.", "of ann's words, on bot."),
        ("Start bias (right - left)", "Start bias (bot - ann)"),
        ("Right minus left, of left %mor", "bot minus ann, of ann %mor"),
        ("They count as right if kept, in the gem 'the left'", None),
    ],
)
def test_labels_stand_for_the_sides_only(text, expected):
    assert labelled(text, {"left": "ann", "right": "bot"}) == (expected or text)
    assert labelled(text, {"left": "left", "right": "right"}) == text


def test_a_reason_keeps_the_name_of_its_file():
    name, labels = "to the left now.cha", {"left": "ann", "right": "bot"}
    assert labelled_reason(f"left file {name}:1", labels, name) == f"ann file {name}:1"


@pytest.mark.slow
def test_a_substitution_leads_to_examples_and_each_to_its_place(compare, visit):
    left, right = (
        {
            f"{number}.cha": chat(*[f"*CHI:\t{other} ."] * 40, f"*CHI:\tthe {word} .")
            for number in range(3)
        }
        for word, other in (("kite", "yes"), ("bike", "no"))
    )
    run = compare("transcribe", left, right, *LABELS)
    page = visit(run / "report.html")
    assert not re.search(
        r"\b(left|right) (words|side)",
        page.inner_text("header") + "".join(texts(page, "th, .card")),
        re.I,
    )
    page.locator("#statistics").get_by_role("link", name="kite").press("Enter")
    page.wait_for_selector("#examples")
    assert texts(page, "#examples h1") == ["“kite” in ann, “bike” in bot"]
    assert texts(page, "#examples .left .file") == [f"ann · {n}.cha" for n in range(3)]
    follow(page, page.get_by_role("link", name="Open in 1.cha"), "#pair")
    for each in (page, visit(run / "report.html", "#" + page.url.partition("#")[2])):
        assert texts(each, ":focus .chat") == ["*CHI:\tthe kite .", "*CHI:\tthe bike ."]
        assert 0 <= each.locator(".current").bounding_box()["y"] < each.viewport_size["height"]
    follow(page, page.get_by_role("link", name="← Examples"), "#examples")
    assert texts(page, "a:focus") == ["Open in 1.cha"]


@pytest.mark.slow
def test_an_example_shows_on_a_pair_whose_evidence_the_page_lacks(compare, visit, monkeypatch):
    monkeypatch.setattr(evidence, "_MOST_PAIRS", 0)
    run = compare("transcribe", *({"a.cha": chat(f"*CHI:\t{w} .")} for w in ("kite", "bike")))
    page = visit(run / "report.html", "#examples=substitutions")
    follow(page, page.get_by_role("link", name="Open in a.cha"), "#pair")
    assert texts(page, ".current .words") == ["kite", "bike"]
    assert texts(page, "#pair .notice pre") == ["chatcompare review . a.cha"]


@pytest.mark.slow
def test_the_address_takes_a_whole_id_and_keeps_the_filter(compare, visit):
    left = chat("*CHI:\tred kite .", "*CHI:\tso very high .", "*CHI:\tgo .", "*CHI:\tnot far off .")
    right = chat("*CHI:\tred bike .", "*CHI:\tso high .", "*CHI:\tno .", "*CHI:\tnot off .")
    run = compare("transcribe", {"a.cha": left}, {"a.cha": right})
    (row,) = read_csv(run / "pairs.csv")
    page = visit(run / "report.html", f"#pair={row['pair_id']}")
    page.get_by_label("Filter differences").select_option("only in left")
    follow(page, page.get_by_role("link", name="Link to this").last, ".current")
    linked = visit(run / "report.html", "#" + page.url.partition("#")[2])
    assert texts(linked, "#pair .words mark") == ["very", "far"]
    assert texts(linked, ".current .words mark") == ["far"]


@pytest.mark.slow
@pytest.mark.parametrize("is_split_left", [False, True])
def test_all_parts_of_a_split_utterance_show_together(compare, visit, is_split_left):
    whole = ["*CHI:\tone two three four five six seven eight ."]
    parts = [f"*CHI:\t{each} ." for each in ("one two", "tree four", "five six", "seven ate")]
    files = [{"a.cha": chat(*lines)} for lines in (whole, parts)]
    run = compare("transcribe", *(files[::-1] if is_split_left else files))
    side, other = ("left", "right") if is_split_left else ("right", "left")
    cell = "ate\teight" if is_split_left else "eight\tate"
    page = visit(run / "report.html", "#examples=" + quote(f"changes\t{cell}"))
    assert texts(page, f"#examples .{side} .chat") == parts
    follow(page, page.get_by_role("link", name="Open in a.cha"), "#pair")
    assert page.locator("#pair .passage").count() == 1
    assert (texts(page, f"#pair .{side} .chat"), texts(page, f"#pair .{other} .chat")) == (
        parts,
        whole,
    )


@pytest.mark.slow
def test_what_is_no_error_looks_different(compare, visit):
    left = "*CHI:\t&-um <we can> [//] we hafta [: must] see xxx in the big old park today ."
    right = "*CHI:\twe must see birds in the big old dark today ."
    page = visit(
        compare("transcribe", {"a.cha": chat(left)}, {"a.cha": chat(right)}) / "report.html"
    )
    assert texts(page, ".chat .optional") == ["&-um", "<we can> [//]"]
    assert texts(page, ".words .corrected_form") == ["must", "must"]
    assert texts(page, ".words .opposite_unintelligible") == ["xxx", "birds"]
    assert texts(page, ".passage .note") == ["Said “hafta” for “must”."]
    looks = page.locator(".legend mark").evaluate_all(
        "all => all.map(getComputedStyle).map(s => s.borderBottom + s.backgroundColor)"
    )
    assert len(set(looks)) == len(looks) == 7


@pytest.mark.slow
def test_a_head_difference_shows_both_trees(compare, visit):
    def file(head, relation):
        mor = "%mor:\tpron|it~aux|be verb|see noun|cats adv|here ."
        gra = f"%gra:\t1|3|NSUBJ 2|3|AUX 3|0|ROOT 4|3|OBJ 5|{head}|{relation} 6|3|PUNCT"
        return {"a.cha": chat("*CHI:\tit's &-um seeing cats here .", mor, gra)}

    page = visit(compare("morphotag", file(3, "ADVMOD"), file(4, "NMOD")) / "report.html")
    shared = "it's: NSUBJ of seeing; it's: AUX of seeing; seeing: root; cats: OBJ of seeing; here: "
    trees = page.locator(".tree svg:visible")
    assert [each.get_attribute("aria-label") for each in trees.all()] == [
        f"{shared}ADVMOD of seeing",
        f"{shared}NMOD of cats",
    ]
    assert texts(page, ".tree .across text.noted") == ["here", "ADVMOD", "here", "NMOD"]


@pytest.mark.slow
def test_words_are_sorted_by_shift_even_where_the_page_has_only_some(compare, visit, monkeypatch):
    monkeypatch.setattr(evidence, "_EVIDENCE_BYTES", 30_000)
    shifts = random.Random(1).sample(range(200, 400), 200)
    left, right = (
        {
            "a.cha": chat(
                *(
                    line
                    for at, s in enumerate(each)
                    for line in annotated("up", "CHI", 1000 * at + s)
                )
            )
        }
        for each in ([0] * 200, shifts)
    )
    page = visit(compare("align", left, right) / "report.html")
    follow(page, page.locator("#pairs table a"), "#pair")
    assert "To stay small" in page.inner_text("#pair .notice")
    assert texts(page, '[data-label="Shift, ms"]')[:3] == ["399", "398", "397"]
    first, second = (each.bounding_box() for each in page.locator("td.drawn .span rect").all()[:2])
    assert (second["x"] - first["x"]) / first["width"] == pytest.approx(399 / 90, rel=0.05)


@pytest.mark.slow
def test_a_word_that_was_not_compared_says_why(compare, visit):
    left, right = annotated("up high"), ["*CHI:\tup high .", "%wor:\tup •0_90• ."]
    page = visit(compare("align", {"a.cha": chat(*left)}, {"a.cha": chat(*right)}) / "report.html")
    follow(
        page, page.locator("#statistics tr", has_text="another length").locator("a"), "#examples"
    )
    assert "%wor has 1 word and the utterance has 2" in texts(page, "#examples td")[2]
    follow(page, page.get_by_role("link", name="Open in a.cha").first, "#pair")
    (line,) = texts(page, ".uncompared li")
    assert line.startswith("2 words of right: %wor has another number of words")


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["transcribe", "morphotag", "align"])
def test_a_pair_of_release_0_1_can_be_read(visit, tmp_path, mode):
    shutil.unpack_archive(PROJECT / "tests/released/study-0.1.0.tar.xz", tmp_path, filter="data")
    run = tmp_path / "study/out/latest" / mode
    review = max(map(read_json, (run / "review").iterdir()), key=lambda r: r["difference_count"])
    assert main(["review", str(run), review["pair_id"], f"--output={tmp_path / 'a.html'}"]) == 0
    page = visit(tmp_path / "a.html")
    shown = [each.replace(" ", "") for each in texts(page, ".left .words")]
    assert shown == [
        each["left_context"].replace(" ", "") or "Notonthisside" for each in review["differences"]
    ]
    assert not re.search(r"undefined|NaN|null", page.inner_text("#pair"))


def test_a_rate_never_rounds_to_its_gate():
    rates = 0.98996, 0.989999996, 0.99, 0.99004, 0.5
    shown = ["98.996%", "98.9999996%", "99.00%", "99.00%", "50.00%"]
    assert [gated_percent(rate, 0.99, 2) for rate in rates] == shown


@pytest.mark.slow
def test_a_failing_language_pair_shows_its_words_after_a_large_one(visit, tmp_path):
    def file(good, bad, language):
        lines = ["*CHI:\tperro@s .", "%mor:\tnoun|perro ."] * good
        return chat(*lines, *["*CHI:\tgato@s .", "%mor:\tL2|xxx ."] * bad, languages=language)

    files = {"a.cha": file(0, 30_000, "eng, fra"), "z.cha": file(2078, 21, "eng, spa")}
    folder, output = write_files(tmp_path / "tagged", files), tmp_path / "out"
    main(["eval", "l2-morphotag", f"--morphotag-output={folder}", f"--output={output}", "--jobs=1"])
    assert "| 98.9995% |" in (output / "summary.md").read_text()
    page = visit(output / "report.html")
    row = page.locator("#pairs tr", has_text="eng,spa")
    assert texts(row, "a") == ["FAIL", "98.9995%", "99.00%"]
    follow(page, row.get_by_role("link", name="FAIL"), "#flagged:focus")
    assert texts(page, '#flagged [data-label="File"]') == ["z.cha"] * 21
