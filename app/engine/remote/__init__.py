"""A model that a server runs: llama-server, Ollama, LM Studio, or any with OpenAI's API."""

from app.engine.remote.address import USUAL_ADDRESSES, model_wanted, with_model
from app.engine.remote.listing import Listing, models_at
from app.engine.remote.writer import RemoteWriter

__all__ = ["USUAL_ADDRESSES", "Listing", "RemoteWriter", "model_wanted", "models_at", "with_model"]
