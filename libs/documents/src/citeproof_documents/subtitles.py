"""The reader for subtitles: SubRip, WebVTT, SubStation Alpha, SBV and TTML. Cues are joined into sentences."""

import html
import re
from collections.abc import Iterator
from itertools import dropwhile

from pysubs2 import SSAEvent, SSAFile

from citeproof_contracts.documents import Content
from citeproof_documents.blocks import join_blocks, one_line
from citeproof_documents.file import File
from citeproof_documents.plain_text import decode

_PAUSE_MILLISECONDS = 2_000
_PARAGRAPH_CHARACTERS = 1_000
# A title or an initial, such as "Mr." or "J.", ends no sentence.
_ENDS_SENTENCE = re.compile(r"(?<!\.\.)(?<!\b[A-Z])(?<!\b[A-Z][a-z])(?<!\bMrs)[.!?。！？][\"”’)]?$")
_VOICE = re.compile(r"<v(?:\.\S+)? ([^>]+)>")
_SPEAKER = re.compile(r"([A-Z][\w.'-]*(?: [A-Z][\w.'-]*){0,3}): ")
_STRUCK = re.compile(r"\{\\s1\}.*?(?:\{\\s0\}|$)")
_SBV_TIMES = re.compile(r"(?m)^(\d+:\d\d:\d\d\.\d+),(\d+:\d\d:\d\d\.\d+)[ \t]*$")
# Dots at the end of a cue, or at the start of the next, say that the sentence goes on.
_CARRIED_ON = re.compile(r"^(?:\.\.\.|…) ?|(?:\.\.\.|…)$")
# Only in WebVTT does every empty line end a cue.
_CUE_BREAKS = {"vtt": re.compile(r"\n\s*\n"), "srt": re.compile(r"\n\s*\n(?=(?:.*\n)?.*-->)")}
_SOUND = re.compile(r"\[[^\]]*\]")


def read_subtitles(file: File) -> Content:
    text = _SBV_TIMES.sub(r"\1 --> \2", decode(file))
    if "[Events]" in text:
        cues = SSAFile.from_string(text, "ssa" if "[V4 Styles]" in text else "ass")
    elif text.lstrip().startswith("<"):
        cues = SSAFile.from_string(text, "ttml")
    else:
        kind = "vtt" if text.startswith("WEBVTT") else "srt"
        # The library would read notes, and the names of cues, as speech.
        timed = (found[0] for block in _CUE_BREAKS[kind].split(text) if (found := re.search(r"(?s)[^\n]*-->.*", block)))
        # It also takes a number that ends a cue for the next cue's, unless that has one.
        spoken = _VOICE.sub(r"\1: ", "".join(f"{cue.rstrip()}\n\n0\n" for cue in timed))
        cues = SSAFile.from_string(spoken, kind)
    cues.sort()
    return Content(text=join_blocks(_paragraphs(cues)))


def _paragraphs(cues: SSAFile) -> Iterator[str]:
    said: list[str] = []
    speaker, previous, length = "", SSAEvent(end=0), 0
    for cue in (cue for cue in cues if not cue.is_comment):
        cue.text = _STRUCK.sub("", cue.text)
        pauses = cue.start - previous.end > _PAUSE_MILLISECONDS
        # Automatic captions scroll, so that each cue starts with lines of the last.
        shown = [] if pauses else _lines(previous)
        for line in dropwhile(shown.__contains__, _lines(cue)):
            named = _SPEAKER.match(line)
            continues = bool(said) and not _ENDS_SENTENCE.search(said[-1])
            if continues and _SOUND.fullmatch(line):
                continue
            if said and not continues and (pauses or named or length > _PARAGRAPH_CHARACTERS):
                yield " ".join(said)
                said, length = [], 0
            said.append(line[named.end() :] if named and continues and named[1] == speaker else line)
            speaker, length = named[1] if named else speaker, length + len(line)
        previous = cue
    yield " ".join(said)


def _lines(cue: SSAEvent) -> list[str]:
    lines = html.unescape(re.sub(r"<[\d:.]+>", "", cue.plaintext)).split("\n")
    return list(filter(None, (_CARRIED_ON.sub("", one_line(line)) for line in lines)))
