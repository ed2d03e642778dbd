"""How soon mentat answers, beside llama-server and llama-cpp-python. See docs/figures.md."""
