"""A model that a server runs: llama-server, Ollama, LM Studio, or any with OpenAI's API."""

from app.engine.servers.address import USUAL_ADDRESSES, model_wanted, with_model
from app.engine.servers.listing import Listing, models_at
from app.engine.servers.writer import ServedWriter

__all__ = ["USUAL_ADDRESSES", "Listing", "ServedWriter", "model_wanted", "models_at", "with_model"]
