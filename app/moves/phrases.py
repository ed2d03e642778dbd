"""Fixed sentences that interrogate adds to a reply, and that an amendment must not learn from."""

from app.core.words import Stance

NEXT_STEPS = "You can commit it, park it as not yet, or go on."
VERDICT_PHRASES = {Stance.HOLDS: "This holds.", Stance.NOT_YET: "Not yet."}
