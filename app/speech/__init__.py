"""Dictation and reading aloud. `transcriber` and `synthesizer` run in processes of their own."""

import os

# Before anything here imports onnxruntime, which would otherwise report home.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
