"""Every mode's page in Chromium and Firefox, on a phone, on paper and with a recording."""

import re
import shutil
import socket
import subprocess
import wave
from pathlib import Path

import pytest
from page_support import follow, texts
from support import PROJECT, SHARED, annotated, chat, needs_shared

from chatcompare import contrast_runs, evaluate_l2
from chatcompare.cli import main
from chatcompare.compare.modes import MODES

pytestmark = pytest.mark.slow

EXAMPLES = PROJECT / "config" / "examples"
CORPORA = SHARED / "corpora"
SIDES = {
    **{mode: (mode, EXAMPLES / mode / "left", EXAMPLES / mode / "right") for mode in MODES},
    "cabnc": ("transcribe", CORPORA / "cabnc/manual", CORPORA / "cabnc/automated"),
    "eve": (
        "morphotag",
        CORPORA / "brown-eve/2017/eve01.cha",
        CORPORA / "brown-eve/early/eve01.cha",
    ),
}
RUNS = [*MODES, *(pytest.param(name, marks=needs_shared) for name in ("cabnc", "eve"))]
FAULTY_TEXT = re.compile(r".*(?:NaN|\bnull\b|(?<!is )(?<!are )undefined|\[object|need a browser).*")

MISPLACED = Path(__file__).with_name("misplaced.js").read_text("utf-8")
MIDDLE = """arguments[0].scrollIntoView({ block: "center" });
const { x, y, width, height } = arguments[0].getBoundingClientRect();
return [x + width / 2, y + height / 2].map(Math.round);"""
EXAMPLE_LINKS = 'a[href^="#examples="]'


@pytest.fixture(scope="module", params=RUNS)
def report(request, tmp_path_factory):
    mode, left, right = SIDES[request.param]
    output = tmp_path_factory.mktemp(mode)
    places = f"--left={left}", f"--right={right}", f"--output={output}"
    main(["compare-runs", mode, *places, "--jobs=1", "--right-label=a-recogniser-with-a-long-name"])
    return output / "latest" / mode / "report.html"


@pytest.fixture(scope="module")
def recording(tmp_path_factory):
    path = tmp_path_factory.mktemp("audio") / "Tape 7.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(2 * 8000 * 4))
    shutil.copy(path, path.with_name("other.wav"))
    return path


@pytest.fixture(scope="module")
def timed(compare):
    left, right = (
        {"a.cha": chat(*annotated("up high", start_ms=start), headers=["@Media:\ttape 7, audio"])}
        for start in (1000, 2500)
    )
    return compare("align", left, right) / "report.html"


@pytest.mark.parametrize("width", [375, 1200])
def test_nothing_is_cut_off_in_any_view(report, visit, width):
    page = visit(report, viewport={"width": width, "height": 800})

    def check():
        page.locator("details").evaluate_all("all => all.forEach((each) => (each.open = true))")
        assert page.evaluate(f"() => {{{MISPLACED}}}") == []
        assert FAULTY_TEXT.findall(page.inner_text("main")) == []

    check()
    assert not re.findall(r"\b[Rr]ight (?:minus|-|%|words)", page.inner_text("#overview"))
    follow(page, page.locator("#pairs table a").first, "#pair")
    check()
    follow(page, page.get_by_role("link", name="← Overview"), "#pairs")
    follow(page, page.locator(EXAMPLE_LINKS).first, "#examples .passage")
    check()


def test_every_link_to_examples_has_some(report, visit):
    page = visit(report)
    links = page.locator(EXAMPLE_LINKS).evaluate_all(
        "all => all.map((a) => a.getAttribute('href'))"
    )
    shown = page.evaluate(
        """links => links.map((href) => {
          history.replaceState(null, "", href);
          route();
          return document.querySelectorAll("#examples .passage .link a").length;
        })""",
        links,
    )
    assert shown and min(shown) > 0


def test_the_keyboard_reaches_a_bar_and_a_span(timed, visit):
    page = visit(timed)
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.locator(".plot a:focus").count():
            break
    page.keyboard.press("Enter")
    page.wait_for_selector("#examples h1:focus")
    assert texts(page, "#examples h1") == ["A start or end shifted by about ≥+300 ms"]
    page.locator("#examples .span").first.press("ArrowRight")
    assert texts(page, ".span:focus text") == ["high"]
    with page.expect_file_chooser():
        page.locator(".span:focus").press("Enter")


def test_a_picked_recording_plays_either_span_of_a_word(timed, recording, visit):
    page = visit(timed)
    follow(page, page.locator("#pairs table a"), "#pair")
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Pick an audio folder").click()
    chooser.value.set_files(recording.parent)
    page.get_by_text("2 recordings ready").wait_for()
    for side, start in (("left", 1.1), ("right", 2.6)):
        page.locator(f'#pair .passage td[data-label="{side}"] .play').last.click()
        page.get_by_text(f"Tape 7.wav 0:0{start}00").wait_for()
        page.wait_for_function("() => PLAYER.paused")
        assert start + 0.09 <= page.evaluate("PLAYER.currentTime") < start + 0.9


def test_a_file_that_is_no_recording_is_named(timed, visit):
    page = visit(timed)
    with page.expect_file_chooser() as chooser:
        page.locator(".play").first.click()
    chooser.value.set_files({"name": "b.wav", "mimeType": "audio/wav", "buffer": b"nonsense"})
    page.get_by_text("This browser cannot play b.wav").wait_for()


def test_a_printed_page_has_all_that_was_selected(compare, visit):
    files = {f"{kind}/{n}.cha": chat("*CHI:\thi .") for kind in ("home", "lab") for n in range(40)}
    page = visit(compare("transcribe", files, files) / "report.html")
    page.get_by_label("Search pairs").fill("lab/")
    rows = "document.querySelectorAll('#pairs tbody tr').length"
    page.evaluate(f"addEventListener('beforeprint', () => (window.printed = {rows}))")
    page.pdf()
    assert page.evaluate(f"[printed, {rows}]") == [40, 25]


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    """Playwright drives only its own build, so the system's is driven by Marionette."""
    path = shutil.which("firefox-esr") or shutil.which("firefox")
    if not path:
        pytest.skip("Firefox is not installed")
    marionette = pytest.importorskip("marionette_driver.marionette")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    profile = tmp_path_factory.mktemp("firefox")
    (profile / "user.js").write_text(f'user_pref("marionette.port", {port});\n')
    command = [path, "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            client = marionette.Marionette("127.0.0.1", port=port)
            client.start_session({"strictFileInteractability": False}, timeout=120)
            client.timeout.implicit = 20
            yield client
            client.delete_session()
        finally:
            process.terminate()


def test_firefox_shows_every_view(report, firefox):
    def find(selector):
        return firefox.find_element("css selector", selector)

    def click(selector):
        """With the mouse, as Marionette's own click cannot find the middle of an SVG link."""
        x, y = firefox.execute_script(MIDDLE, [find(selector)])
        mouse = firefox.actions.sequence("pointer", "mouse", {"pointerType": "mouse"})
        mouse.pointer_move(x, y, origin="viewport").click().perform()

    def check(view):
        assert FAULTY_TEXT.findall(find(view).get_property("innerText")) == []
        assert firefox.execute_script(MISPLACED) == []

    firefox.navigate(report.as_uri())
    check("#overview")
    click(f"{EXAMPLE_LINKS}:not(details *)")
    check("#examples")
    click("#examples .link a")
    check("#pair")
    assert find("#pair .current").is_displayed()


@pytest.fixture(scope="module")
def other_pages(compare, tmp_path_factory):
    """That of an L2 evaluation, and a ranking."""
    folder = tmp_path_factory.mktemp("other")
    evaluate_l2(EXAMPLES / "l2" / "tagged", folder)
    left, *rights = ({"a.cha": chat(f"*CHI:\tsee {word} .")} for word in ("it", "it", "that"))
    contrast_runs(*(compare("transcribe", left, each) for each in rights), output=folder)
    return folder / "report.html", folder / "ranking.html"


def test_the_other_pages_fit_in_both_browsers(other_pages, visit, firefox):
    for path in other_pages:
        page = visit(path, viewport={"width": 375, "height": 800})
        firefox.navigate(path.as_uri())
        assert page.evaluate(f"() => {{{MISPLACED}}}") == firefox.execute_script(MISPLACED) == []
        text = firefox.find_element("css selector", "main").get_property("innerText")
        assert "%" in text
        assert FAULTY_TEXT.findall(text) == []


def test_firefox_plays_a_span(timed, recording, firefox):
    firefox.navigate(f"{timed.as_uri()}#examples=shift%09300")
    firefox.find_element("css selector", "input[multiple]").send_keys(str(recording))
    firefox.find_element("css selector", "#examples td .play").click()
    status = firefox.find_element("xpath", "//*[@id='audio-status'][contains(., 'Esc')]")
    assert status.text.startswith("Tape 7.wav 0:01.000–0:01.090")
