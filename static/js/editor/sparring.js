// A sparring draft in the pane, and the guard between it and the writer's text.
import { Decoration, EditorState, EditorView } from "../../vendor/codemirror/codemirror.js";
import { askToAdopt, learnDrafts, modelWords } from "./adoption.js";
import { runsOf, stretches, wordsOf } from "./model_words.js";
import { openText, selected } from "./writing.js";

const modelMark = Decoration.mark({ class: "model-words" });
let draft = null;

const marking = (runs) =>
  EditorView.decorations.compute(["doc"], ({ doc }) =>
    Decoration.set(stretches(doc.toString(), (run) => runs.has(run)).map(({ from, to }) => modelMark.range(from, to))),
  );

function describe(view, runs) {
  const text = view.state.doc.toString();
  const borrowed = stretches(text, (run) => runs.has(run)).reduce((sum, { start, end }) => sum + end - start, 0);
  const share = Math.ceil((100 * borrowed) / wordsOf(text).length);
  document.getElementById("share").textContent = borrowed ? `${share}% is still the model's.` : "Every word is now yours.";
  document.getElementById("quoted").textContent = selected(view);
}

/** Call whenever the pane has changed: a draft may have arrived, or been decided. */
export async function tendDraft() {
  const parent = document.querySelector("[data-draft]");
  if (parent === (draft?.parent ?? null)) return;
  draft?.view?.destroy();
  const opening = (draft = parent && { parent });
  await learnDrafts();
  if (!parent?.isConnected) return;
  parent.replaceChildren();
  const runs = runsOf(parent.dataset.original);
  const { view } = await openText({
    parent,
    path: `/drafts/${parent.dataset.draft}`,
    status: document.getElementById("draft-state"),
    label: "The sparring draft",
    extensions: [marking(runs), EditorView.updateListener.of((update) => describe(update.view, runs))],
  });
  if (parent.isConnected) describe((opening.view = view), runs);
  else view.destroy();
}

export const draftText = () => draft?.view?.state.doc.toString() ?? "";
export const draftSelection = () => (draft?.view ? selected(draft.view) : "");

/** Holds back any input that brings the model's words: a paste, a drop, a phone's clipboard key. */
export function guard(viewOf) {
  let cut = "";
  return EditorState.transactionFilter.of((transaction) => {
    const { changes, startState } = transaction;
    if (transaction.isUserEvent("delete.cut")) cut = selected({ state: startState });
    if (!transaction.isUserEvent("input")) return transaction;
    let inserted = "";
    changes.iterChanges((_fromA, _toA, _fromB, _toB, text) => (inserted += `${text}\n`));
    const words = modelWords(inserted, () => `${startState.doc}\n${cut}`);
    if (!words) return transaction;
    askToAdopt(words).then((isAdopted) => {
      const view = viewOf();
      const isInPlace = view.state.doc === startState.doc;
      const insertion = isInPlace ? { changes, selection: transaction.selection } : view.state.replaceSelection(inserted);
      if (isAdopted) view.dispatch(insertion, { scrollIntoView: true });
      view.focus();
    });
    return [];
  });
}
