"""The pages as a reader meets them, in headless Chromium."""

import json
import random
import re
import shlex

import pytest
from page_support import texts
from support import chat, write_files

from chatcompare.cli import main
from chatcompare.compare.modes import MODES
from chatcompare.report.values import format_value

pytestmark = pytest.mark.slow

HOSTILE = "</script><!--<img src=x onerror=alert(1)>"
HOSTILE_NAME = "it's </script><img src=x onerror=alert(1)> $HOME.cha"
LONG = "*MOT:\t" + "one two three four five six seven eight nine ten " * 4 + "."


@pytest.fixture(scope="module")
def run(compare):
    same = {f"same/{number}.cha": chat("*CHI:\tmore milk .") for number in range(30)}
    left = {
        "kite.cha": chat("*CHI:\tthe red kite flew away . •61500_63250•", "*MOT:\tso high ."),
        "draft.cha": chat(LONG, LONG),
        "scripts.cha": chat("*CHI:\t我 想 食 蘋果 .", "*MOT:\tשלום ילד קטן ."),
        "noisy.cha": chat("*CHI:\tyes ."),
        "broken.cha": b"not a transcript\n",
        "alone.cha": chat("*CHI:\thello ."),
    }
    right = {
        "kite.cha": chat("*PAR0:\tthe kite blew away again .", "*PAR1:\tso high ."),
        "draft.cha": chat(LONG).replace(b"@End\n", b""),
        "scripts.cha": chat("*CHI:\t我 想 買 蘋果 .", "*MOT:\tשלום ילד גדול ."),
        "noisy.cha": chat("*CHI:\tno ."),
        "broken.cha": chat("*CHI:\thello ."),
    }
    return compare("transcribe", left | same, right | same, "--hold-out=noisy.cha=a drill")


def open_pair(page, name):
    page.get_by_label("Search pairs").fill(name)
    page.locator("#pairs table a").first.click()
    page.wait_for_selector("#pair")


def test_the_headline_shows_without_javascript(run, visit):
    aggregate = json.loads((run / "report.json").read_text())["aggregate"]
    page = visit(run / "report.html", java_script_enabled=False)
    low, high = aggregate["wer_interval"]
    assert texts(page, ".value")[0] == f"{aggregate['wer_rate']:.2%}"
    assert texts(page, ".beside")[0] == f"95% interval {low:.2%} to {high:.2%}"
    assert texts(page, "#plain td")[:4] == ["draft.cha", "50.00%", "kite.cha", "42.86%"]


def test_the_table_sorts_searches_filters_and_pages(run, visit):
    page = visit(run / "report.html")
    names = "#pairs table a"
    assert texts(page, names)[:3] == ["noisy.cha", "draft.cha", "kite.cha"]
    page.locator("#pairs").get_by_role("button", name="Next").first.press("Enter")
    assert texts(page, "#pairs [role=status]")[0] == "26–35 of 35"
    assert texts(page, names)[-1] == "broken.cha"
    page.locator("#pairs").get_by_role("button", name="Pair", exact=True).press("Enter")
    assert texts(page, names)[4:7] == ["same/0.cha", "same/1.cha", "same/2.cha"]
    page.get_by_label("Filter pairs").select_option("unpairable")
    assert "not readable CHAT: left file broken.cha:1" in texts(page, "#pairs tbody tr")[0]
    page.get_by_label("Filter pairs").select_option("")
    page.get_by_label("Search pairs").fill("DRILL")
    assert texts(page, names) == ["noisy.cha"]


def test_suspects_and_files_left_out_are_named(run, visit):
    page = visit(run / "report.html")
    assert texts(page, "#suspects td a") == ["draft.cha"]
    cells = texts(page, "#left-out td")
    assert cells[::3] == ["noisy.cha", "broken.cha", "alone.cha"]
    assert cells[1::3] == ["held out", "unpairable", "no partner"]
    causes = "a drill", "broken.cha:1", "no file of right matches it by path"
    assert all(cause in why for cause, why in zip(causes, cells[2::3], strict=True))
    assert "noisy.cha" not in texts(page, ".bars .label")
    open_pair(page, "draft")
    assert "there is no @End" in texts(page, "#pair li")[0]


def test_a_pair_shows_its_differences_and_back_returns(run, visit):
    page = visit(run / "report.html")
    open_pair(page, "kite")
    assert texts(page, "#pair .file") == ["left · kite.cha", "right · kite.cha"]
    assert texts(page, "#pair .written .place") == ["line 5 · 1:01.500–1:03.250 ", "line 5"]
    assert texts(page, "#pair .chat") == [
        "*CHI:\tthe red kite flew away . •61500_63250•",
        "*PAR0:\tthe kite blew away again .",
    ]
    assert texts(page, "#pair .words") == ["the red kite flew away", "the kite blew away again"]
    assert texts(page, "#pair .words .deletion") == ["red"]
    assert texts(page, "#pair .words .substitution") == ["flew", "blew"]
    assert texts(page, "#pair .words .insertion") == ["again"]
    assert texts(page, "#pair td")[:5] == ["CHI", "PAR0", "5", "5", "60.00%"]
    styles = "all => new Set(all.map(each => getComputedStyle(each).borderBottomStyle)).size"
    assert page.locator("#pair .words mark").evaluate_all(styles) == 3

    linked = visit(run / "report.html", "#" + page.url.partition("#")[2])
    assert texts(linked, "#pair h1") == ["kite.cha"]
    page.go_back()
    page.wait_for_selector("#pairs")
    assert page.get_by_label("Search pairs").input_value() == "kite"
    assert page.evaluate("[document.activeElement.textContent, scrollY > 0]") == ["kite.cha", True]


def test_a_speaker_with_no_partner_is_shown(compare, visit):
    both = "*CHI:\thello ."
    run = compare("transcribe", {"a.cha": chat(both)}, {"a.cha": chat(both, "*TOY:\tbeep beep .")})
    page = visit(run / "report.html")
    page.locator("#pairs table a").click()
    page.wait_for_selector("#pair")
    assert texts(page, "#pair td")[5:9] == ["no partner for 2 words", "TOY", "0", "2"]
    assert texts(page, "#pair .words") == ["Not on this side", "beep beep"]


def test_cjk_has_no_gaps_and_hebrew_runs_right_to_left(run, visit):
    page = visit(run / "report.html")
    open_pair(page, "scripts")
    assert texts(page, "#pair .words")[:2] == ["我想食蘋果", "我想買蘋果"]
    assert texts(page, "#pair .words mark") == ["食", "買", "קטן", "גדול"]
    assert texts(page, "#pair .left .words:dir(rtl)") == ["שלום ילד קטן"]


def test_a_narrow_dark_screen_does_not_scroll_sideways(run, visit):
    page = visit(run / "report.html", viewport={"width": 360, "height": 700}, color_scheme="dark")
    background = "getComputedStyle(document.body).backgroundColor"
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate(background) != "rgb(255, 255, 255)"
    page.emulate_media(media="print")
    assert page.evaluate(background) == "rgb(255, 255, 255)"


def test_numbers_are_written_as_on_the_terminal(run, visit):
    chance = random.Random(1)
    values = [part / whole for whole in (32, 160, 800, 30001) for part in range(-40, 200)]
    values += [chance.uniform(-2, 2) for _ in range(500)] + [0.99996]
    page = visit(run / "report.html")
    for unit in ("rate", "ms", "number"):
        shown = page.evaluate(f"all => all.map(each => formatValue(each, '{unit}'))", values)
        assert shown == [format_value(value, unit) for value in values]


def test_hostile_text_stays_text(compare, visit, tmp_path, monkeypatch):
    left, right = chat("*A&lt;B:\tsalt&amp;pepper ."), chat("*A&lt;B:\tsalt .")
    names = HOSTILE_NAME, "-dash.cha", "held.cha"
    run = compare(
        "transcribe",
        dict.fromkeys(names, left) | {"bad.cha": HOSTILE},
        dict.fromkeys([*names, "bad.cha"], right),
        f"--hold-out=held.cha={HOSTILE}",
    )
    page = visit(run / "report.html")
    assert HOSTILE_NAME in texts(page, "#pairs table a")
    assert HOSTILE in texts(page, "#pairs td small")
    assert page.locator("img").count() == 0
    assert HOSTILE_NAME in texts(visit(run / "report.html", java_script_enabled=False), "td")

    monkeypatch.chdir(run)
    for name in names:
        script = "name => reviewCommand(PAIRS.find(each => each.left === name))[1].firstChild"
        _, *arguments = shlex.split(page.evaluate(f"{script}.textContent", name))
        arguments.insert(1, f"--output={tmp_path / 'pair.html'}")
        assert main(arguments) == 0
        alone = visit(tmp_path / "pair.html")
        assert alone.title() == name
        assert texts(alone, ".chat") == ["*A&lt;B:\tsalt&amp;pepper .", "*A&lt;B:\tsalt ."]
        assert alone.locator("img").count() == 0


def test_markup_in_words_and_speakers_stays_text(compare, visit, tmp_path):
    """The reader would refuse such a word, so it is put into the evidence."""
    run = compare("transcribe", {"a.cha": chat("*WHO:\tword .")}, {"a.cha": chat("*WHO:\tbird .")})
    (review,) = (run / "review").iterdir()
    text = review.read_text().replace("word", HOSTILE).replace("WHO", HOSTILE)
    review.write_text(text)
    assert main(["review", str(run), "a.cha", f"--output={tmp_path / 'a.html'}"]) == 0
    page = visit(tmp_path / "a.html")
    assert texts(page, ".left .words") == [HOSTILE]
    assert texts(page, ".left .chat") == [f"*{HOSTILE}:\t{HOSTILE} ."]
    assert page.locator("img").count() == 0


def test_morphotag_shows_both_analyses_and_a_matrix_of_many_tags(compare, visit):
    def file(pos, relation, shift):
        lines = ["*CHI:\tdogs bark .", f"%mor:\tnoun|dog-Plur {pos}|bark ."]
        lines.append(f"%gra:\t1|2|{relation} 2|0|ROOT 3|2|PUNCT")
        for number in range(200):
            lines += ["*CHI:\tthing .", f"%mor:\tn:k{(number + shift) % 200}|thing ."]
        return {"a.cha": chat(*lines)}

    run = compare("morphotag", file("verb", "NSUBJ", 0), file("noun", "COMPOUND", 1))
    page = visit(run / "report.html")
    assert page.locator(".matrix .diagonal").count() == 18
    cells = [int(each) for each in texts(page, ".matrix .differs + text")]
    assert sum(cells) == 201
    page.locator("#first-look a").first.click()
    page.wait_for_selector("#pair")
    assert texts(page, "#pair .passage td")[:8] == [
        *("dogs", "noun|dog-Plur · NSUBJ → bark", "noun|dog-Plur · COMPOUND → bark", "Relation"),
        *("bark", "verb|bark · ROOT → root", "noun|bark · ROOT → root", "POS"),
    ]
    page.get_by_label("Filter differences").select_option("Relation")
    assert texts(page, "#pair td mark") == ["NSUBJ", "COMPOUND", "verb|bark", "noun|bark"]


def test_alignment_shows_both_times_and_the_shifts(compare, visit):
    def file(start, *more):
        timed = f"%wor:\tup •100_200• high •{start}_900• ."
        return {"a.cha": chat("*CHI:\tup high .", timed, "*CHI:\tdown .", *more)}

    page = visit(compare("align", file(500, "%wor:\tdown •950_990• ."), file(420)) / "report.html")
    assert texts(page, "#first-look td") == [
        *("high", "0:00.500 – 0:00.900 ", "0:00.420 – 0:00.900 ", "start −80\u00a0ms")
    ]
    bars = [each for each in texts(page, "#statistics svg title") if not each.endswith(": 0")]
    assert bars == ["−80 ms: 1", "0 ms: 3"]


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize("left", [b"nonsense\n", chat()], ids=["unpairable", "empty"])
def test_a_run_with_little_to_show_has_pages(compare, visit, tmp_path, mode, left):
    run = compare(mode, {"a.cha": left}, {"a.cha": chat("*CHI:\thello .")})
    page = visit(run / "report.html")
    page.locator("#pairs table a").click()
    page.wait_for_selector("#pair")
    assert main(["review", str(run), "a.cha", f"--output={tmp_path / 'a.html'}"]) == 0
    for each in (page, visit(tmp_path / "a.html")):
        shown = each.inner_text("main")
        assert "a.cha" in shown
        assert re.findall(r".*(?:NaN|null|\[object|need a browser).*", shown) == []


def test_the_l2_page_has_gates_and_words(visit, tmp_path):
    lines = "*CHI:\tmy perro@s and gato@s .", "%mor:\tpron|my noun|perro cconj|and L2|xxx ."
    name = f'=a,"b"\n{HOSTILE_NAME}'
    tagged = write_files(tmp_path / "tagged", {name: chat(*lines, languages="eng, spa")})
    entries = [{"path": each, "pair_key": HOSTILE} for each in (name, "gone.cha")]
    (tmp_path / "set.jsonl").write_text("\n".join(map(json.dumps, entries)))
    places = f"--morphotag-output={tagged}", f"--eval-set={tmp_path / 'set.jsonl'}"
    main(["eval", "l2-morphotag", *places, f"--output={tmp_path / 'out'}", "--jobs=1"])
    assert str(tmp_path) not in (tmp_path / "out/report.html").read_text()
    page = visit(tmp_path / "out/report.html")
    assert texts(page, ".value")[:3] == ["50.00%"] * 3
    assert texts(page, ".beside")[0] == "FAIL: the gate is 99%"
    assert texts(page, "#flagged td") == [
        *(name, "5", "CHI", HOSTILE, "spa", "gato", "L2|xxx", "", "L2Xxx")
    ]
    assert texts(page, "#other td b") == ["perro"]
    assert texts(page, "#left-out td") == ["set.jsonl:2: no file matches 'gone.cha'"]
