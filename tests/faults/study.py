"""Two runs to compare, and the means to disturb their comparison at an exact moment."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from support import PROJECT, annotated, chat, contents, counts, read_json, write_files

import chatcompare

DRIVERS = ("command", "snakemake")
MODE = "align"
PAIRS = 6

# Moments, as patterns over Python's audit events.
OPENING_AN_INPUT = r"^open \('[^']*\.cha'"  # Each is opened to hash it, and later to read it.
STARTING_A_WORKER = r"^open .*/popen_loky_posix"
STORING_A_RECORD = r"^os\.rename .*/cache/records/"
WRITING_THE_DRAFT = r"^open .*/run/pairs/"
REVEALING = r"^os\.rename .*/run', .*/runs/"
SHOWING_AS_LATEST = r"^os\.rename .*/new', .*/latest/"

_PATIENCE_SECONDS = 30


def write_runs(folder, names=tuple(f"{n}.cha" for n in range(PAIRS)), padding=0):
    """`padding` bytes of comment make a pair look costly, so that it is given to a worker."""
    headers = [f"@Comment:\t{'.' * 100_000}"] * (padding // 100_000)
    for side, start_ms in (("left", 0), ("right", 300)):
        for number, name in enumerate(names):
            lines = annotated(f"see kite{number}", "CHI", start_ms)
            write_files(folder / side, {name: chat(*lines, headers=headers)})
    return folder


def published(output):
    """All that an output holds outside its cache: files, links and even empty folders."""
    paths = Path(output).rglob("*")
    return {
        str(path.relative_to(output)): (
            os.readlink(path) if path.is_symlink() else path.is_dir() or path.read_bytes()
        )
        for path in paths
        if path.relative_to(output).parts[0] != "cache"
    }


def wait_until(condition, what):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, f"still waiting until {what}"
        time.sleep(0.01)


class Running:
    """A command in a session of its own, which tells its descendants even once they are orphans."""

    def __init__(self, command, **options):
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            list(map(str, command)),
            stdout=self._log,
            stderr=self._log,
            start_new_session=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # noqa: PLW1509
            **options,
        )
        self.pid = self.process.pid

    @property
    def text(self):
        return os.pread(self._log.fileno(), 1 << 24, 0).decode(errors="backslashreplace")

    def members(self):
        found = []
        for pid in psutil.pids():
            with suppress(OSError, psutil.Error):
                if os.getsid(pid) == self.pid and psutil.Process(pid).status() != "zombie":
                    found.append(pid)
        return found

    def finish(self):
        """The exit code. No process may outlive the command, or show a traceback."""
        try:
            code = self.process.wait(_PATIENCE_SECONDS)
            wait_until(lambda: not self.members(), "the orphans end")
        finally:
            self.end()
        assert "Traceback" not in self.text, self.text[-3000:]
        return code

    def end(self):
        for pid in self.members():
            with suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.wait()


class Study:
    def __init__(self, folder, driver="command", names=("left", "right", "out")):
        self.folder, self.driver, self.names = folder, driver, names
        self.left, self.right, self.output = (folder / name for name in names)
        self.latest = self.output / "latest" / MODE

    @property
    def command(self):
        keys = [f"{k}={v}" for k, v in zip(("left", "right", "output"), self.names, strict=True)]
        if self.driver == "command":
            flags = [f"--{key}" for key in keys]
            return [sys.executable, "-m", "chatcompare", "compare-runs", MODE, "--jobs=2", *flags]
        workflow = ["snakemake", "-s", PROJECT / "Snakefile", "-c2", "compare_runs"]
        return [sys.executable, "-m", *workflow, "--config", *keys, f"modes={MODE}"]

    def run(self, *wrapper):
        """The exit code and all that was printed."""
        running = Running([*wrapper, *self.command], cwd=self.folder)
        return running.finish(), running.text

    def compare(self, output=None, mode=MODE):
        """The same comparison in this process, which is much quicker."""
        output = output or self.output
        return chatcompare.compare_folders(self.left, self.right, output, mode, jobs=1)

    def undisturbed(self):
        with tempfile.TemporaryDirectory() as output:
            self.compare(output)
            return published(output)

    def latest_run(self):
        return self.output / "runs" / read_json(self.latest / "report.json")["comparison_id"]

    def take_kept(self):
        """The bytes of each file in `kept/`, which is then removed."""
        kept = sorted(contents(self.output / "kept").values())
        shutil.rmtree(self.output / "kept", ignore_errors=True)
        return kept

    def records(self):
        return sorted(self.output.glob("cache/records/[0-9a-f]*"))

    def recovers(self, keeps=False):
        """Run the plain command, check every byte, and give how many pairs it computed."""
        code, text = self.run()
        assert code == 0, text
        assert bool(self.take_kept()) == keeps
        assert published(self.output) == self.undisturbed()
        assert not contents(self.output / "cache" / "scratch")
        return counts(text)[-1][0]

    @contextmanager
    def held(self, moment, nth=1, command=None, in_a_worker=False):
        """Start the command, and hold the process that is `nth` to reach `moment`, until the end
        of the block. Gives the running command, with that process as `held_pid`."""
        trap = tempfile.mkdtemp(prefix="trap", dir=self.folder)
        settings = {"TRAP_FOLDER": trap, "TRAP_PATTERN": moment, "TRAP_NTH": str(nth)}
        settings["TRAP_IN_A_WORKER"] = "yes" * in_a_worker
        settings["PYTHONPATH"] = str(Path(__file__).parent / "trap")
        running = Running(command or self.command, cwd=self.folder, env=os.environ | settings)
        held = Path(trap, "held")
        try:
            wait_until(lambda: held.is_symlink() or running.process.poll() is not None, moment)
            assert held.is_symlink(), f"it never reached {moment}:\n{running.text}"
            running.held_pid = int(os.readlink(held))
            yield running
        except BaseException:
            running.end()
            raise
        held.unlink()


def killed_before_change(nth, action):
    """Do `action` in a child, killed before its `nth` change to the disk. False if it has none."""
    if (pid := os.fork()) == 0:
        changes = iter(range(1, nth))

        def count(event, arguments):
            writes = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
            if (writes or event in _CHANGES) and next(changes, None) is None:
                os.kill(os.getpid(), signal.SIGKILL)

        code = 1
        try:
            sys.addaudithook(count)
            action()
            code = 0
        finally:
            os._exit(code)
    code = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
    assert code in (0, -signal.SIGKILL)
    return code != 0


_CHANGES = {f"os.{name}" for name in ("rename", "link", "symlink", "mkdir", "remove", "rmdir")}
