"""Proposals: typed changes that wait for the writer. Nothing else from a model reaches canon."""
