import shutil
from pathlib import Path

import pytest
from support import write_files

from chatcompare.cli import main


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium")
    if not path:
        pytest.skip("chromium is not installed")
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a file. Every page must run with no error, no dialog and no request for anything."""
    pages, faults = [], []

    def open_page(path, fragment="", **options):
        page = browser.new_page(**options)
        page.set_default_timeout(20_000)
        address = path.resolve().as_uri()
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error.stack))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        local = address, "blob:"
        page.on("request", lambda each: each.url.startswith(local) or faults.append(each.url))
        pages.append(page)
        page.goto(address + fragment)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


@pytest.fixture(scope="session")
def compare(tmp_path_factory):
    """Compares two tables of files, and gives the run folder."""

    def run(mode, left, right, *flags):
        folder = tmp_path_factory.mktemp(mode)
        sides = write_files(folder / "left", left), write_files(folder / "right", right)
        places = f"--left={sides[0]}", f"--right={sides[1]}", f"--output={folder / 'out'}"
        main(["compare-runs", mode, *places, "--jobs=1", *flags])
        return Path(folder, "out", "latest", mode).resolve(strict=True)

    return run
