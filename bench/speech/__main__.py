"""Measure dictation and reading aloud, and print the figures as Markdown."""

import argparse
from pathlib import Path

from bench.speech import accuracy, sorting, speed
from bench.speech.clips import read_clips

PARTS = {
    "errors": accuracy.word_errors,
    "names": accuracy.names,
    "live": speed.live,
    "files": speed.files,
    "hour": speed.hour,
    "speech": speed.speech,
    "sorting": sorting.splits,
}

parser = argparse.ArgumentParser(prog="python -m bench.speech", description=__doc__)
parser.add_argument(
    "clips", type=Path, help="a folder of speech, with transcripts.jsonl: {file, text} a line"
)
parser.add_argument("--parts", nargs="*", choices=PARTS, default=list(PARTS))
options = parser.parse_args()

clips = read_clips(options.clips)
for part in options.parts:
    PARTS[part](clips)
    print(flush=True)
