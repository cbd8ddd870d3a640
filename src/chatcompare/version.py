"""What results depend on besides their inputs."""

__version__ = "0.1.0"

BUILD = f"chatcompare {__version__}"

# Raise one whenever what is computed changes: it is part of every stored result's identity.
ALGORITHM_VERSIONS = {
    "transcribe": 1,
    "morphotag": 1,
    "align": 1,
    "l2_morphotag": 1,
    "utr_alignment": 1,
    "utseg_replay": 1,
}
# Raise this whenever the same results give a run folder with other bytes.
REPORT_VERSION = 1


def has_opencc() -> bool:
    """Whether the `cantonese` extra is there. A refusal for lack of it must not outlive that."""
    from importlib.util import find_spec

    return find_spec("opencc") is not None
