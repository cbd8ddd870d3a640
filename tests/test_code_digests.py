"""An id covers the code that computes its result, and no more."""

import os
import shutil
from pathlib import Path

import pytest
from support import chatcompare, counts, two_runs

import chatcompare as library


@pytest.mark.slow
def test_an_edit_recomputes_what_it_can_change(tmp_path):
    package = tmp_path / "code" / "chatcompare"
    shutil.copytree(Path(library.__file__).parent, package)
    two_runs(tmp_path)

    def compared(**options):
        folders = "--left=left", "--right=right", "--output=out"
        done = chatcompare("compare-runs", "transcribe", *folders, cwd=tmp_path, **options)
        return counts(done.stderr)[0][0], done.stdout

    def after_appending(name, text):
        with open(package / name, "a", encoding="utf-8") as file:
            file.write(text)
        return compared(env=os.environ | {"PYTHONPATH": str(package.parent)})

    _, first = compared()
    for path in [*package.rglob("*.py"), *package.rglob("*.js")]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert after_appending("py.typed", "") == (0, first)

    computed, folder = after_appending("compare/transcribe/view.js", "// An edit.\n")
    assert (computed, folder == first) == (0, False)
    assert after_appending("report/page/comparison.py", "# An edit.\n")[0] == 0
    assert after_appending("chat/lexer.py", "# An edit.\n")[0] == 3
