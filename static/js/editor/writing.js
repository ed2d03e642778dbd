// A Markdown text that saves itself.
import {
  Annotation, EditorSelection, EditorView, Language, StyleModule, Transaction, classHighlighter, defineLanguageFacet,
  history, historyKeymap, keymap, markdownParser, standardKeymap, syntaxHighlighting,
} from "../../vendor/codemirror/codemirror.js";
import { directions } from "./directions.js";
import { Saver } from "./saver.js";

// The content policy forbids the <style> element that CodeMirror would add. A constructed sheet
// is allowed, and spares us a shadow root, in which Safari's selection is unreliable.
const sheet = new CSSStyleSheet();
const mounted = new Set();
document.adoptedStyleSheets = [...document.adoptedStyleSheets, sheet];
StyleModule.mount = (_root, modules) => {
  for (const module of modules) mounted.add(module);
  sheet.replaceSync([...mounted].map((module) => module.getRules()).join("\n"));
};

// An indented paragraph is prose, and so is one that happens to stand above a line of dashes.
const markdown = new Language(defineLanguageFacet(), markdownParser.configure({ remove: ["IndentedCode", "SetextHeading"] }));
const fromServer = Annotation.define();
const savers = new Set();

/** Put Markdown marks around the selection, or take them away. Marks next to a space do not count. */
const toggle = (marks) => (view) => {
  const { state } = view;
  const change = state.changeByRange((range) => {
    const text = state.sliceDoc(range.from, range.to);
    const from = range.to - text.trimStart().length;
    const to = from + text.trim().length;
    const size = marks.length;
    const isMarked = state.sliceDoc(from - size, from) === marks && state.sliceDoc(to, to + size) === marks;
    const shift = isMarked ? -size : size;
    return {
      changes: isMarked
        ? [{ from: from - size, to: from }, { from: to, to: to + size }]
        : [{ from, insert: marks }, { from: to, insert: marks }],
      range: EditorSelection.range(from + shift, to + shift),
    };
  });
  view.dispatch(change, { userEvent: "input" });
  return true;
};

/** Replace only what differs, so that the caret and the undo history keep their places. */
function show(view, text) {
  const [before, after] = [view.state.doc.toString(), view.state.toText(text).toString()];
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  view.dispatch({
    changes: { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) },
    annotations: [fromServer.of(true), Transaction.addToHistory.of(false)],
  });
}

function report(saver, status) {
  const { name, label, link } = saver.state;
  if (status.firstChild?.textContent === label) return;
  [status.dataset.state, status.textContent] = [name, label];
  if (link) status.append(" ", Object.assign(document.createElement("a"), { href: link, textContent: "Show it" }));
}

/** Open the text that the API has at `path`, in `parent`, with its save state in `status`. */
export async function openText({ parent, path, status, label, extensions, onStored }) {
  const saver = new Saver(path);
  saver.addEventListener("change", () => report(saver, status));
  saver.addEventListener("stored", () => onStored?.());
  const doc = await saver.open().catch((refusal) => {
    [status.dataset.state, status.textContent] = ["failing", `Not opened: ${refusal.message}`];
    return new Promise(() => {}); // An empty editor would invite typing over a text that is not there.
  });
  const view = new EditorView({
    parent,
    doc,
    extensions: [
      extensions,
      markdown,
      syntaxHighlighting(classHighlighter),
      history(),
      EditorView.lineWrapping,
      directions,
      EditorView.contentAttributes.of({ "aria-label": label, spellcheck: "true", autocorrect: "on", autocapitalize: "sentences" }),
      keymap.of([{ key: "Mod-b", run: toggle("**") }, { key: "Mod-i", run: toggle("_") }, ...standardKeymap, ...historyKeymap]),
      EditorView.domEventHandlers({ blur: () => void saver.flush() }),
      EditorView.updateListener.of(({ state, transactions }) => {
        if (transactions.some((one) => one.docChanged && !one.annotation(fromServer))) saver.edited(state.doc.toString());
      }),
    ],
  });
  savers.add(saver);
  // Failing to catch up loses nothing: the next save finds the newer text.
  const catchUp = () => saver.catchUp((text) => show(view, text)).catch(() => {});
  addEventListener("focus", catchUp);
  return { view, saver, catchUp };
}

export const allSaved = () => [...savers].every((saver) => saver.isSaved);
export const saveAll = async () => (await Promise.all([...savers].map((saver) => saver.flush()))).every(Boolean);
export const selected = ({ state }) => state.sliceDoc(state.selection.main.from, state.selection.main.to);
