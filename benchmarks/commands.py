"""Every command that is timed: ours through each interface, and the peers'."""

from dataclasses import replace

from benchmarks.process import Command

MODES = ("transcribe", "morphotag", "align")

SNAKEMAKE = "{bin}/snakemake -s {project}/Snakefile --cores {cores}"


def cli(arguments: str, tallies: int = 0, produces: str = "", prints: str = "") -> Command:
    return Command(f"{{bin}}/chatcompare {arguments}", tallies, produces, prints)


def snakemake(target: str, config: str = "input={input}", tallies: int = 1) -> Command:
    return Command(f"{SNAKEMAKE} {target} --config {config} output={{output}}", tallies)


def library(code: str, produces: str = "", prints: str = "") -> Command:
    line = f'{{bin}}/python -c "import chatcompare; {code}"'
    return Command(line, produces=produces, prints=prints)


def compare(mode: str, flags: str = "") -> Command:
    sides = "--left {left} --right {right} --output {output} --jobs {cores}"
    return cli(
        f"compare-runs {mode} {sides} {flags}", tallies=1, produces=f"latest/{mode}/summary.csv"
    )


def compare_in_workflow(*modes: str, config: str = "") -> Command:
    config += " left={left} right={right} modes=" + ",".join(modes)
    return snakemake("compare_runs", config, tallies=len(modes))


def job_in_library(call: str, produces: str) -> Command:
    return replace(library(f"print(chatcompare.{call}.describe())", produces), tallies=1)


def compare_in_library(mode: str) -> Command:
    call = f"compare_folders({{left!r}}, {{right!r}}, {{output!r}}, {mode!r}, jobs=1)"
    return job_in_library(call, f"latest/{mode}/summary.csv")


def utr(options: str = "") -> Command:
    files = "--chat {input}/rec00000_utr_input.cha --tokens {input}/rec00000_utr_tokens.json"
    return cli(
        f"eval utr-alignment {files} --output {{output}}/r.json {options}", produces="r.json"
    )


L2 = cli(
    "eval l2-morphotag --morphotag-output {left} --output {output} --jobs {cores}",
    tallies=1,
    produces="per-word.csv",
)
UTR_MODES = {"exact": utr(), "fuzzy": utr("--fuzzy-threshold 0.85")}

RUSTLING_JIWER = Command("{peers}/python {scripts}/rustling_jiwer.py {left} {right}", tallies=1)
MEETEVAL = Command("{peers}/python {scripts}/meeteval_cpwer.py {left} {right}", tallies=1)


def official_parser(folders: str) -> Command:
    return Command(f"{{peers}}/python {{scripts}}/official_parser.py {{computed}} {folders}", 1)
