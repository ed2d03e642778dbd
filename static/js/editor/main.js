// The editor's page. The server renders all that surrounds the text, again after every save.
import { EditorView, highlightActiveLine, keymap, placeholder, search, searchKeymap } from "../../vendor/codemirror/codemirror.js";
import { call } from "../api.js";
import { toast } from "../toast.js";
import { inUnits, margin, markFindings, nearest, nextFinding } from "./margin.js";
import { revealCurrent, showCounts } from "./outline.js";
import { closePane, isInPane, openPane, refreshPane } from "./pane.js";
import { draftSelection, draftText, guard, tendDraft } from "./sparring.js";
import { delivered } from "./unsent.js";
import { allSaved, openText, saveAll, selected } from "./writing.js";

const element = (id) => document.getElementById(id);
// The page's own elements are morphed, so what the writer has switched on is kept on the root.
const root = document.documentElement;
const path = `/prose/${element("outline").dataset.current}`;
const query = new URLSearchParams(location.search).get("find");
const found = query && (await call("GET", `${path}/find?${new URLSearchParams({ q: query })}`).catch(() => null));
const refresh = () => element("refresh").dispatchEvent(new Event("refresh"));

const { view, saver, catchUp } = await openText({
  parent: element("sheet"),
  path,
  status: element("save-state"),
  label: "The text",
  onStored: refresh,
  extensions: [
    margin,
    guard(() => view),
    placeholder("Start writing. It is saved as you go."),
    highlightActiveLine(),
    search({ scrollToMatch: (range) => EditorView.scrollIntoView(range, { y: "center" }) }),
    keymap.of([{ key: "F8", run: nextFinding }, { key: "Mod-Enter", run: interrogate }, { key: "Mod-Alt-m", run: () => comment(view.state.selection.main) }, ...searchKeymap]),
    EditorView.scrollMargins.of(() => ({ top: element("tools").offsetHeight + element("verdict").offsetHeight + 16, bottom: innerHeight / (root.matches(".focused") ? 2.5 : 5) })),
    EditorView.updateListener.of(({ state }) => root.classList.toggle("selecting", !state.selection.main.empty)),
  ],
});

function interrogate() {
  if (selected(view).trim()) element("interrogate").requestSubmit();
  return true;
}

/** Ask for a comment on a range. On an empty one, it is a comment on the whole text. */
function comment({ from, to }) {
  const { quote, start } = element("make-comment").elements;
  quote.value = element("commenting").querySelector("blockquote").textContent = view.state.sliceDoc(from, to);
  start.value = [...view.state.sliceDoc(0, from)].length;
  element("commenting").showModal();
  return true;
}

function setFocusMode(isOn) {
  root.classList.toggle("focused", isOn);
  element("focus").ariaPressed = isOn;
  view.dispatch({ effects: EditorView.scrollIntoView(view.state.selection.main.head, { y: "center" }) });
  view.focus();
}

function setDrawer(isOpen) {
  root.classList.toggle("drawer", isOpen);
  element("drawer").ariaExpanded = isOpen;
  if (isOpen) revealCurrent()?.focus({ preventScroll: true });
}

function backToTheText() {
  if (root.matches(".focused:not(.drawer)")) setFocusMode(false);
  setDrawer(false);
  element("menu").open = false;
  view.focus();
}

/** The sentence that the address names after its #. */
function linked() {
  const fields = new URLSearchParams(location.hash.slice(1));
  return fields.get("quote") && { text: fields.get("quote"), start: Number(fields.get("at")) };
}

/** Select the sentence that a search or a link showed. Text that is not yet saved may have moved it. */
function select({ text, start }) {
  const [whole, sentence] = [view.state.doc.toString(), view.state.toText(text).toString()];
  const anchor = nearest(whole, sentence, inUnits(whole, start));
  if (anchor !== undefined) view.dispatch({ selection: { anchor, head: anchor + sentence.length }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
}

/** Open where the writer left off, or at what they searched for. */
function placeCaret() {
  const name = `mentat:caret:${path}`;
  const anchor = Math.min(Number(localStorage.getItem(name)), view.state.doc.length);
  history.scrollRestoration = "manual";
  if (anchor) view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
  if (found || linked()) select(found || linked());
  if (query || linked() || matchMedia("(hover: hover)").matches) view.focus();
  const remember = () => {
    try {
      localStorage.setItem(name, view.state.selection.main.head);
    } catch {} // With the browser's storage full, only the place is lost.
  };
  addEventListener("pagehide", remember);
  document.addEventListener("visibilitychange", remember); // A phone may close a hidden tab without a word.
  forgetLink();
}

/** Or a reload would go back to that sentence, and a second press on its link would do nothing. */
function forgetLink() {
  history.replaceState(null, "", location.pathname + location.search);
}

function afterRefresh() {
  const isBehind = Number(element("workspace").dataset.revision) > saver.revision;
  if (isBehind || saver.state.name !== "saved") catchUp().then(() => markFindings(view));
  markFindings(view);
  showCounts(document.querySelectorAll("#counts [data-of]"));
  for (const rival of document.querySelectorAll("[data-sitting]")) rival.classList.toggle("own", saver.owns(rival.dataset.sitting));
}

const FILLED = {
  passage: () => selected(view),
  quote: draftSelection,
  rewrite: draftText,
  scene: () => element("outline").dataset.current,
  after_line: () => view.state.doc.lineAt(view.state.selection.main.head).number,
};

document.addEventListener("htmx:config:request", ({ detail: { ctx } }) => {
  for (const field of ctx.sourceElement.querySelectorAll("[data-fills]")) {
    ctx.request.body.set(field.name, FILLED[field.dataset.fills]());
  }
}, { capture: true });

// Whatever a form asks for is done to the text as it stands on the screen.
document.addEventListener("submit", async (event) => {
  const { target: form, submitter } = event;
  if (!form.matches("[hx-post]") || allSaved()) return;
  event.preventDefault();
  event.stopPropagation();
  if (await saveAll()) form.requestSubmit(submitter);
  else toast("That has to wait until the text is saved.", { error: true });
}, { capture: true });

document.addEventListener("click", ({ target }) => {
  if (target.closest("#focus, [data-focuses]")) setFocusMode(!root.matches(".focused"));
  if (target.closest("#drawer, #shade")) setDrawer(!root.matches(".drawer"));
  if (target.closest("[data-next-finding]")) nextFinding(view);
  if (target.closest("[data-spars]")) element("spar").showModal();
  if (target.matches("[data-comments]")) comment(target.dataset.comments ? view.state.selection.main : { from: 0, to: 0 });
  if (!target.closest("#menu > summary")) element("menu").open = false;
});

document.addEventListener("keydown", (event) => {
  const key = `${event.ctrlKey || event.metaKey ? "Mod-" : ""}${event.key}`;
  if (event.defaultPrevented || event.isComposing || document.querySelector("dialog[open]")) return;
  if (key === "Mod-s") saveAll();
  else if (key === "Mod-.") setFocusMode(!root.matches(".focused"));
  else if (key === "Mod-\\") setDrawer(true);
  else if (key.toLowerCase() === "mod-f" && event.shiftKey) openPane(`/projects/${element("outline").dataset.project}/find`);
  else if (key === "Escape" && isInPane(event.target)) closePane();
  else if (key === "Escape") backToTheText();
  else return;
  event.preventDefault();
});

element("sheet").addEventListener("dictated", (event) => {
  const { from } = view.state.selection.main;
  const space = /\S/.test(view.state.sliceDoc(Math.max(from - 1, 0), from)) ? " " : "";
  view.dispatch(view.state.replaceSelection(space + event.detail), { userEvent: "input", scrollIntoView: true });
  event.preventDefault();
});
element("sheet").addEventListener("reading", ({ detail }) => (detail.text = selected(view) || view.state.doc.toString()));

document.addEventListener("htmx:finally:swap", afterRefresh);
document.addEventListener("rearranged", refresh);
document.addEventListener("pane:changed", refresh);
document.addEventListener("pane:shown", tendDraft);
document.addEventListener("pane:closed", tendDraft);
document.addEventListener("pane:closed", () => matchMedia("(hover: hover)").matches && view.focus());
document.addEventListener("saved", ({ target: form }) => {
  if (form.id === "ask-for-draft") element("spar").close();
  if (form.id === "make-comment") {
    element("commenting").close();
    view.dispatch({ selection: { anchor: view.state.selection.main.to } });
    view.focus();
  }
  if (!isInPane(form) && !form.matches(".opens-beside")) refreshPane();
});
addEventListener("focus", refresh);
addEventListener("hashchange", () => {
  if (!linked()) return;
  select(linked());
  view.focus();
  forgetLink();
});
delivered.then((isAny) => isAny && refresh());
afterRefresh();
tendDraft();
placeCaret();
