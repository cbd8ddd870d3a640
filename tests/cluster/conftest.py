"""The cluster that `.ci/slurm` started. Commands go through that script, so reach no other."""

import os
import re
import subprocess
import time
from pathlib import Path

import pytest
from support import PROJECT

SLURM = os.environ.get("CHATCOMPARE_TEST_SLURM")
INSIDE = ["bash", PROJECT / ".ci" / "slurm", "run", SLURM]
PATIENCE_SECONDS = 400


def ask(*command):
    return subprocess.run([*INSIDE, *command], capture_output=True, text=True, check=False)


@pytest.fixture(scope="session")
def programs(tmp_path_factory):
    """An installed chatcompare with the plugin, which would slow every other test's Snakemake."""
    if not SLURM:
        pytest.skip("needs `.ci/slurm start DIR` and CHATCOMPARE_TEST_SLURM=DIR, as in .ci/run")
    if (probe := ask("sinfo")).returncode:
        pytest.skip(probe.stderr.strip())
    environment = tmp_path_factory.mktemp("with-slurm")
    sync = (
        "uv sync -q --frozen --extra slurm --no-dev --no-editable --reinstall-package chatcompare"
    )
    settings = os.environ | {"UV_PROJECT_ENVIRONMENT": str(environment), "VIRTUAL_ENV": ""}
    subprocess.run(sync.split(), cwd=PROJECT, env=settings, check=True)
    return environment / "bin"


class Cluster:
    def __init__(self, programs, spy):
        self.spy = spy
        self.path = os.environ["PATH"]
        self._programs = programs
        self._earlier = set()
        self._earlier = set(self.jobs())

    def start(self, folder, program, *arguments, **spy_settings):
        settings = {"PYTHONPATH": Path(__file__).parent / "spy", "SPY_FOLDER": self.spy}
        settings |= {f"SPY_{key.upper()}": value for key, value in spy_settings.items()}
        settings["PATH"] = self.path
        # Killing the launcher would not reach into the cluster, so the time limit is set inside.
        limit = ["timeout", "--signal=KILL", str(PATIENCE_SECONDS)]
        with open(self.spy / "log", "w") as log:
            self._running = subprocess.Popen(
                [*INSIDE, *limit, self._programs / program, *map(str, arguments)],
                cwd=folder,
                env=os.environ | {key: str(value) for key, value in settings.items()},
                stdout=subprocess.DEVNULL,
                stderr=log,
            )

    def finish(self):
        """The exit code and stderr."""
        code, log = self._running.wait(), (self.spy / "log").read_text()
        assert "Traceback" not in log, log
        return code, log

    def run(self, *command, **spy_settings):
        self.start(*command, **spy_settings)
        return self.finish()

    def run_locally(self, folder, *arguments):
        command = [self._programs / "chatcompare", "workflow", "--cores", "2", *arguments]
        return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode

    def diary(self, event):
        """The job and the subject of each such event."""
        path = self.spy / "diary"
        lines = path.read_text().splitlines() if path.exists() else []
        return [tuple(line.split("\t")[1:]) for line in lines if line.startswith(f"{event}\t")]

    def held_job(self):
        while not (held := self.diary("hold")):
            assert self._running.poll() is None, self.finish()
            time.sleep(0.1)
        return held[0][0]

    def cancel(self, job):
        assert ask("scancel", job).returncode == 0

    def jobs(self):
        """Slurm's own record of this test's jobs, by id."""
        lines = ask("squeue", "--noheader", "--states=all", "--format=%i %T %m %l %k").stdout
        found = re.findall(r"(\d+) (\w+) (\d+)M (\d+):00 rule_(\w+?)_wildcards", lines)
        return {
            job: {"state": state, "mb": int(mb), "minutes": int(minutes), "rule": rule}
            for job, state, mb, minutes, rule in found
            if job not in self._earlier
        }

    def rules(self):
        return sorted(job["rule"] for job in self.jobs().values())


@pytest.fixture
def cluster(programs, tmp_path_factory):
    return Cluster(programs, tmp_path_factory.mktemp("spy"))
