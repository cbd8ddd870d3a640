"""Converts text in a test, and reads the result back."""

from chatcompare.chat.utterance_words import read_words
from chatcompare.formats.conversion import Converter
from chatcompare.formats.registry import FORMATS, choose_format


def convert(folder, name, content, **options):
    """Each recording's CHAT, which the reader must take without a warning."""
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    format = choose_format([name], list(FORMATS.values()), name)
    converted = Converter(format.name, **options).convert(str(path), name, path.read_bytes())
    for each in converted:
        assert read_back(folder, each.chat).warnings == [], each.chat.decode()
    return {each.recording: each.chat for each in converted}


def read_back(folder, chat):
    (folder / "back.cha").write_bytes(chat)
    return read_words(folder / "back.cha")


def tiers(chat):
    """The lines that are not headers, with `•` for the bullet delimiter."""
    lines = chat.decode().replace("\x15", "•").replace(":\t", ": ").split("\n")
    return [line for line in lines if line and not line.startswith("@")]


def textgrid(tiers, short=False):
    """A TextGrid of interval tiers, each a name and its (start, end, label) rows."""
    rows = [("xmin", 0), ("xmax", 9), ("tiers?", "<exists>"), ("size", len(tiers)), "item []:"]
    for number, (name, intervals) in enumerate(tiers.items(), 1):
        rows += [f"item [{number}]:", ("class", '"IntervalTier"'), ("name", f'"{name}"')]
        rows += [("xmin", 0), ("xmax", 9), ("intervals: size", len(intervals))]
        for index, (start, end, label) in enumerate(intervals, 1):
            rows += [f"intervals [{index}]:", ("xmin", start), ("xmax", end)]
            rows.append(("text", f'"{label}"'))
    if short:
        lines = [str(row[1]) for row in rows if isinstance(row, tuple)]
    else:
        lines = [row if isinstance(row, str) else f"{row[0]} = {row[1]} " for row in rows]
    text = "\n".join(['File type = "ooTextFile"', 'Object class = "TextGrid"', "", *lines, ""])
    return text.replace("tiers? = ", "tiers? ")


def eaf(*tiers):
    """An ELAN file of tiers, each its attributes and its (start, end, value) rows."""
    slots, body = [], []
    for attributes, annotations in tiers:
        body.append(f'<TIER LINGUISTIC_TYPE_REF="t" {attributes}>')
        for start, end, value in annotations:
            n = len(slots)
            for time in (start, end):
                slots.append(f'<TIME_SLOT TIME_SLOT_ID="ts{len(slots)}" TIME_VALUE="{time}"/>')
            body.append(
                f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a{n}" TIME_SLOT_REF1="ts{n}" '
                f'TIME_SLOT_REF2="ts{n + 1}"><ANNOTATION_VALUE>{value}</ANNOTATION_VALUE>'
                "</ALIGNABLE_ANNOTATION></ANNOTATION>"
            )
        body.append("</TIER>")
    top = (
        '<ANNOTATION_DOCUMENT VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" '
        'xsi:noNamespaceSchemaLocation="EAFv3.0.xsd">'
    )
    return "\n".join(
        [top, "<TIME_ORDER>", *slots, "</TIME_ORDER>", *body, "</ANNOTATION_DOCUMENT>"]
    )


SAMPLES = {
    "a.json": """{"language": "en", "segments": [
{"start": 0, "end": 2, "text": " Hello there. Up 3.5%", "words": [
{"word": " Hello", "start": 0.1, "end": 0.5}, {"word": " there.", "start": 0.5, "end": 0.9},
{"word": " Up", "start": 1.0, "end": 1.2}, {"word": " 3", "start": 1.2, "end": 1.4},
{"word": ".5", "start": 1.4, "end": 1.6}, {"word": "%", "start": 1.6, "end": 1.9}]},
{"start": 3, "end": 4, "text": " No words. Here?"}]}
""",
    "a.TextGrid": textgrid(
        {
            "Ann - words": [(0, 0.5, "red"), (0.5, 0.6, "sp"), (0.6, 1, "kite"), (3, 4, "spn")],
            "Ann - phones": [(0, 0.2, "r")],
            "Bo - words": [(0, 2, ""), (2, 2.5, "yes")],
        }
    ),
    "a.eaf": eaf(
        ('TIER_ID="t1" PARTICIPANT="Ann" LANG_REF="nld"', [(2000, 2500, "ja"), (0, 900, "Kijk!")]),
        ('TIER_ID="gloss" PARENT_REF="t1"', [(0, 900, "look")]),
        ('TIER_ID="Bo"', [(1000, 1500, "waar?")]),
    ),
    "a.nlp": "token|speaker|ts|endTs|punctuation|case|tags\nUp|1|0.1|0.3||UC|[]\n"
    "50|1|0.3|0.8|%.|CA|[]\n<laugh>|1|||||[]\nth-|2|1|1.1|||[]\nthanks|2|||!||[]\n",
    "a.ctm": ";; a comment\nr1 A 0.0 0.4 red 0.9\nr1 A 2.0 0.4 kite 0.9\nr1 B 1.0 0.3 (uh) 1\n"
    "r2 A 0.5 -0.01 go 1\n",
    "a.stm": ";; a comment\nr1 1 Ann 2 3 <o,f0,female> a (uh) kite\n"
    "r1 1 Bo 0 1.5 { yes / yeah } { @ / um } go\nr1 1 gap 1.5 2\n"
    "r2 1 Ann 0 9 IGNORE_TIME_SEGMENT_IN_SCORING\n",
    "a.srt": "1\n00:00:01,000 --> 00:00:02,500\n<i>Look</i> at\nthe kite!\n\n"
    "2\n00:00:03,000 --> 00:00:04,000\n42\n\n3\n00:00:05,000 --> 00:00:06,000\n[door slams]\n",
    "a.vtt": "WEBVTT\n\nNOTE not said\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
    "<v Ann Lee>Q&amp;A <00:01.500><c>now</c></v> <v.loud Bo>No!\n\nNOTE nor this\n\n"
    "second cue\n01:00:03.000 --> 01:00:04.000\n<laugh> bye\n",
    "a.rttm": "SPKR-INFO r1 1 <NA> <NA> <NA> unknown s1 <NA> <NA>\n"
    "SPEAKER r1 1 2.0 0.5 <NA> <NA> s1 <NA> <NA>\nSPEAKER r1 1 0.25 1 <NA> <NA> s2 <NA>\n",
    "a.txt": "Look, a kite. Is it red?\n\nyes\n",
}
