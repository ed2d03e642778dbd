// A draft's words enter the manuscript only when the writer expressly adopts them.
import { request } from "./api.js";
import { isTelling, runsOf, stretches } from "./model_words.js";

const dialog = document.getElementById("adoption");
let modelRuns = new Set();

export async function learnDrafts() {
  const drafts = await request("GET", `/projects/${dialog.dataset.project}/drafts`).catch(() => null);
  if (drafts) modelRuns = new Set(drafts.flatMap(({ text }) => [...runsOf(text)]));
}

/** The model's words in a text, if it has any that `ownText()` does not have already. */
export function modelWords(text, ownText) {
  if (!modelRuns.size || !stretches(text, (run) => modelRuns.has(run)).length) return null;
  const ownRuns = runsOf(ownText());
  const found = stretches(text, (run) => modelRuns.has(run) && !ownRuns.has(run));
  return isTelling(text, found) ? found.map(({ from, to }) => text.slice(from, to)).join(" … ") : null;
}

export function askToAdopt(words) {
  dialog.querySelector(".mentat").textContent = words;
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => dialog.addEventListener("close", () => resolve(dialog.returnValue === "adopt"), { once: true }));
}

addEventListener("focus", learnDrafts);
await learnDrafts();
