"""How each family of models is sampled, on this machine or on a server."""

from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Sampling:
    """The fields have the names that servers know them by. The defaults suit the starter."""

    top_k: int = 20
    top_p: float = 0.8
    min_p: float = 0.0
    presence_penalty: float = 0.0
    """Taken from the logit of each token that the reply already holds."""

    def at(self, temperature: float) -> "Sampling":
        """The likeliest answer has no penalty, since it often copies the writer or a label."""
        return self if temperature > 0 else replace(self, presence_penalty=0.0)


_ADVISED = {
    "qwen": Sampling(top_k=20, top_p=0.8, presence_penalty=1.5),
    "gemma": Sampling(top_k=64, top_p=0.95),
}
"""What a family's makers advise for replies without thinking."""


def sampling_for(*names: str) -> Sampling:
    """By whatever names the model: its architecture, its file, or its name on a server."""
    named = " ".join(names).lower()
    return next((advice for family, advice in _ADVISED.items() if family in named), Sampling())
