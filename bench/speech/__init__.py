"""Dictation and reading aloud, beside faster-whisper with its defaults."""
