// What every page loads. Each module listens on the document, so morphing never unbinds it.
import "./forms.js";
import "./drafts.js";
import "./editor/unsent.js";
import "./typing.js";
import "./review.js";
import "./follow.js";
import "./palette.js";
import "./mentions.js";
import "./speech/controls.js";
import "./workers.js";
