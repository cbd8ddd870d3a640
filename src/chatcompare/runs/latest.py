"""`latest/NAME`: a folder with the files of the newest run folder.

It is no link, because Snakemake deletes a job's outputs through links, and because some file
systems have none. What run it shows is read from its files, so deleting the cache loses nothing.
"""

import os
import shutil
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from chatcompare.files import naming_failures, rename
from chatcompare.limits import MEGABYTE
from chatcompare.runs.output import Output
from chatcompare.runs.run_folder import are_linked, file_names, have_same_bytes, holds, keep_copy

# People edit the small tables, so those are copies. The rest are hard links, which take no disk.
_COPIED_BYTES = 4 * MEGABYTE


class Latest:
    def __init__(self, output: Output, name: str) -> None:
        self._output = output
        self.path = os.path.join(output.path, "latest", name)

    def show(self, run_id: str) -> list[str]:
        """Give it the files of this run. Gives a note for each user's file that went to `kept/`."""
        index = self._output.index(run_id)
        names = list(index.digests if index else file_names(self._output.run_folder(run_id)))
        with self._output.scratch() as scratch, self._output.locked():
            shown, users = self.inspect(self.names(), run_id)
            if shown == run_id and (users or self.top_names()):
                notes = self._keep(set(users) & set(names), run_id)
                self._mend(run_id, names, set(users), scratch)
            else:
                notes = self._keep(users, shown)
                self._replace(run_id, names, scratch)
        return notes

    def replace_link(self) -> None:
        """Make a folder of the link that release 0.1.0 made."""
        if os.path.isdir(self._output.run_folder(run_id := self.shown_run())):
            self.show(run_id)
        else:
            os.unlink(self.path)

    def protect(self, run_id: str) -> list[str]:
        """Make it safe for Snakemake to delete the files at its top, before `show(run_id)`."""
        with self._output.locked():
            top = self.top_names()
            shown, users = self.inspect(top, run_id)
            if shown != run_id:
                return self._keep(self.inspect(self.names(), shown)[1], shown)
            ours = os.listdir(self._output.run_folder(run_id))
            return self._keep(set(users) & set(ours), run_id)

    def remove(self, scratch: str) -> list[str]:
        """Move it into a scratch folder. Gives a note for each user's file that went to `kept/`."""
        shown, users = self.inspect(self.names())
        notes = self._keep(users, shown)
        rename(self.path, os.path.join(scratch, os.urandom(8).hex()))
        return notes

    def shown_run(self) -> str:
        """The id of the run that it shows, or "" if none."""
        if os.path.islink(self.path):
            return os.path.basename(os.readlink(self.path))
        return self.inspect(self.top_names())[0]

    def inspect(self, names: Iterable[str], likeliest: str = "") -> tuple[str, list[str]]:
        return compare_with_runs(self._output, self.path, names, likeliest)

    def top_names(self) -> list[str]:
        names = _names_in(self.path) if self._is_folder() else []
        return [name for name in names if os.path.isfile(f"{self.path}/{name}")]

    def names(self) -> list[str]:
        return list(file_names(self.path)) if self._is_folder() else []

    def _is_folder(self) -> bool:
        return os.path.isdir(self.path) and not os.path.islink(self.path)

    def _keep(self, names: Iterable[str], run_id: str) -> list[str]:
        return [
            keep_copy(self.path, name, self._output.path, run_id or "latest")
            for name in sorted(names)
            if not _is_file_manager_litter(name)
        ]

    def _mend(self, run_id: str, names: list[str], edited: set[str], scratch: str) -> None:
        for name in names:
            source, path = f"{self._output.run_folder(run_id)}/{name}", f"{self.path}/{name}"
            with suppress(FileNotFoundError):
                # An edit here must not reach an older run folder that has the same bytes.
                is_unshared = os.stat(path).st_nlink == 1 or are_linked(path, source)
                if is_unshared and name not in edited:
                    continue
            os.makedirs(os.path.dirname(path), exist_ok=True)
            _link_or_copy(source, f"{scratch}/file", name)
            rename(f"{scratch}/file", path)

    def _replace(self, run_id: str, names: list[str], scratch: str) -> None:
        """The whole folder at once, so that it never mixes two runs."""
        for folder in {os.path.dirname(name) for name in names}:
            os.makedirs(f"{scratch}/new/{folder}", exist_ok=True)
        source = self._output.run_folder(run_id)
        for name in names:
            _link_or_copy(f"{source}/{name}", f"{scratch}/new/{name}", name)
        os.makedirs(os.path.dirname(self.path), exist_ok=True)
        try:
            with suppress(FileNotFoundError):
                rename(self.path, f"{scratch}/old")
            rename(f"{scratch}/new", self.path)
        except OSError as error:
            error.filename, error.filename2 = self.path, None
            raise


def compare_with_runs(
    output: Output, folder: str, names: Iterable[str], likeliest: str
) -> tuple[str, list[str]]:
    """The run that these files of a folder came from, and those that no run has."""
    runs = [likeliest] * bool(likeliest) + _names_in(output.runs)
    shown, users = likeliest, []
    for name in names:
        path, likely = f"{folder}/{name}", [shown] * bool(shown) + runs
        # A hard link tells its run without being read.
        tests = [are_linked] * (os.lstat(path).st_nlink > 1) + [have_same_bytes]
        found = (
            run_id
            for is_same in tests
            for run_id in likely
            if is_same(path, f"{output.runs}/{run_id}/{name}")
        )
        if match := next(found, ""):
            shown = match
        else:
            users.append(name)
    # The run folder itself may have been edited or deleted.
    deleted = sorted(set(_names_in(output.indexes)) - set(runs)) if users else []
    for run_id in filter(None, (shown, *deleted)):
        if users and (index := output.index(run_id)):
            known = [name for name in users if name in index.digests]
            if ours := {n for n in known if holds(f"{folder}/{n}", index.digests[n])}:
                shown, users = run_id, [name for name in users if name not in ours]
    return shown, users


def latest_folders(output: Output) -> list[Latest]:
    """Each `latest/MODE` and `latest/NAME/MODE`."""
    found = []
    for name in _names_in(os.path.join(output.path, "latest")):
        latest = Latest(output, name)
        if latest.shown_run():
            found.append(latest)
        else:
            inner = (Latest(output, f"{name}/{each}") for each in _names_in(latest.path))
            found += [each for each in inner if each.shown_run()]
    return found


def pinned_folder(path: str | os.PathLike[str]) -> str:
    """The run folder that a latest folder shows, which no later run changes; else `path`."""
    real = Path(os.path.realpath(path))
    for parent in real.parents[:2]:
        if parent.name == "latest":
            output = Output(str(parent.parent))
            latest = Latest(output, real.relative_to(parent).as_posix())
            shown, users = latest.inspect(latest.top_names())
            if shown and not users and os.path.isdir(output.run_folder(shown)):
                return output.run_folder(shown)
    return str(real)


def _names_in(folder: str) -> list[str]:
    return sorted(os.listdir(folder)) if os.path.isdir(folder) else []


def _is_file_manager_litter(name: str) -> bool:
    base = name.rpartition("/")[2].lower()
    return base in (".ds_store", "thumbs.db", "desktop.ini") or base.startswith(("._", "~$"))


def _link_or_copy(source: str, path: str, name: str) -> None:
    if "/" in name or os.path.getsize(source) > _COPIED_BYTES:
        with suppress(OSError):
            return os.link(source, path)
    with naming_failures(path):
        shutil.copyfile(source, path)
    return None
