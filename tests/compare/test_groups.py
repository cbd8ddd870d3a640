"""Short pairs are compared together, which must change nothing in any of them."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import annotated, chat

from chatcompare.chat.lexicon import Lexicon
from chatcompare.compare.differences import joined_differences
from chatcompare.compare.modes import MODES
from chatcompare.compare.record import decode_record
from chatcompare.packed_tables import unpack
from chatcompare.pipeline.comparison.computing import compare_pairs
from chatcompare.pipeline.comparison.option_keys import options_of
from chatcompare.pipeline.comparison.plan_schema import check_pair_options
from chatcompare.pipeline.model import Item, Loaded
from chatcompare.runs.listing import Source

texts = st.lists(
    st.sampled_from(["a", "b", "um", "好啊", "(c)", "d@s"]), min_size=1, max_size=4
).map(" ".join)
spoken = st.builds(
    annotated, texts, st.sampled_from(["CHI", "MOT", "X"]), st.sampled_from([0, 7, 900])
)
odd = st.sampled_from(
    [
        ["*CHI:\t<a xxx"],
        ["*MOT:\tb> [/] a . •1_2•"],
        ["%mor:\tn|a ."],
        ["@Options:\tCA"],
        ["*X:\t0 ."],
        ["@G:\tone"],
        ["@G:\ttwo", "*CHI:\t<um> a [: b a] Ia . •5_9•", "%umor:\tverb|b noun|a noun|a ."],
    ]
)
bodies = st.lists(spoken | spoken | odd, max_size=4).map(
    lambda parts: [line for part in parts for line in part]
)


@st.composite
def pairs(draw):
    body = draw(bodies)

    def saved(lines):
        data = chat(*lines, languages=draw(st.sampled_from(["eng", "por", "tur"])))
        cut = data.removesuffix(b"\n@End\n")
        return draw(st.sampled_from([data, data, cut, b"%mor:\tn|a .\n" + data, b"\n" + data]))

    return [saved(body), saved(draw(st.sampled_from([body, body[:-1], draw(bodies)])))]


OPTIONS = [
    {},
    {"transcription": {"normalize": ["fillers"]}, "alignment": {"words": "matching"}},
    {"speaker_map": {"CHI": "CHI"}},
    {"scope": "shared", "alignment": {"words": "matching"}},
    {"gems": ["one", "two"]},
]


def records(contents, mode, keys):
    item = Item("id", (Source("a.cha", "", 0, ""),) * 2, None)
    options = options_of(check_pair_options(keys, "test"), mode)
    found = compare_pairs([Loaded(item, each) for each in contents], Lexicon(), mode, options)
    decoded = list(map(decode_record, found))
    for record in decoded:
        tables = {"tokens": unpack(mode.token_schema, [record.tokens])[0]}
        if record.differences:
            tables["differences"], _ = joined_differences([record.differences])
        for field, columns in tables.items():
            setattr(record, field, {name: column.to_pylist() for name, column in columns.items()})
    return decoded


@pytest.mark.slow
@pytest.mark.parametrize("mode", MODES.values(), ids=MODES)
@settings(max_examples=80)
@given(st.lists(pairs(), min_size=2, max_size=5), st.sampled_from(OPTIONS))
def test_a_pair_gives_the_same_record_alone_and_with_others(mode, contents, options):
    alone = [record for each in contents for record in records([each], mode, options)]
    assert records(contents, mode, options) == alone


@pytest.mark.parametrize(
    "refused", [b"", b"\tloose\n@End\n", chat() + b"*CHI:\tlate .\n", chat("*CHI:\t[ a .")]
)
def test_a_refused_file_costs_only_its_own_pair(refused):
    good = [chat("*CHI:\ta .").removesuffix(b"@End\n")] * 2
    contents = [good, [refused, good[0]], good]
    found = records(contents, MODES["transcribe"], {})
    assert [bool(record.reason) for record in found] == [False, True, False]
    assert found[1] == records(contents[1:2], MODES["transcribe"], {})[0]
