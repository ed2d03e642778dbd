// Findings and comments at their words. The server renders a card for each; this marks and follows them.
import { Decoration, EditorView, StateEffect, StateField } from "../../vendor/codemirror/codemirror.js";

const GAP = 12;
const cards = () => [...document.querySelectorAll("#margin .finding")];
const setFindings = StateEffect.define();

const findings = StateField.define({
  create: () => Decoration.none,
  update: (marks, { changes, effects }) => effects.find((one) => one.is(setFindings))?.value ?? marks.map(changes),
  provide: (field) => EditorView.decorations.from(field),
});

function ranges(state) {
  const found = [];
  state.field(findings).between(0, state.doc.length, (from, to, { spec }) => {
    const card = document.getElementById(spec.card);
    if (card) found.push({ from, to, card });
  });
  return found.sort((one, other) => one.from - other.from);
}

/** The server counts code points, and the editor UTF-16 units. */
export function inUnits(text, points) {
  let units = points;
  for (const { index } of text.matchAll(/[\u{10000}-\u{10ffff}]/gu)) if (index < units) units++;
  return units;
}

/** The server's offset is only a hint: it may be some keystrokes behind. */
export function nearest(text, quote, hint) {
  const places = [text.lastIndexOf(quote, hint), text.indexOf(quote, hint)].filter((at) => at >= 0);
  return places.sort((one, other) => Math.abs(one - hint) - Math.abs(other - hint))[0];
}

/** Mark the sentences that the page's cards now name. */
export function markFindings(view) {
  if (!cards().length && !view.state.field(findings).size) return;
  const text = view.state.doc.toString();
  const marked = new Map(ranges(view.state).map((range) => [range.card, range]));
  const marks = cards().flatMap((card) => {
    const { quote, start } = card.dataset;
    const at = nearest(text, quote, inUnits(text, Number(start)));
    const isComment = card.matches(".comment");
    // A comment's words may be being rewritten, which the server has yet to hear of.
    const { from, to } = at === undefined ? (isComment && marked.get(card)) || {} : { from: at, to: at + quote.length };
    card.hidden = !(from < to);
    const look = isComment ? { class: "commented" } : card.matches(".meant") ? { class: "meant" } : { tagName: "mark" };
    return card.hidden ? [] : Decoration.mark({ ...look, card: card.id }).range(from, to);
  });
  view.dispatch({ effects: setFindings.of(Decoration.set(marks, true)) });
}

export function nextFinding(view) {
  const open = ranges(view.state).filter(({ card }) => !card.matches(".meant, .comment"));
  const next = open.find(({ from }) => from > view.state.selection.main.head) ?? open[0];
  if (next) view.dispatch({ selection: { anchor: next.from }, effects: EditorView.scrollIntoView(next.from, { y: "center" }) });
  view.focus();
  return true;
}

const layOut = {
  key: findings,
  read(view) {
    const origin = document.getElementById("margin").getBoundingClientRect().top;
    const caret = view.state.selection.main.head;
    let floor = -Infinity;
    return ranges(view.state).map(({ from, to, card }) => {
      const line = view.coordsAtPos(from)?.top ?? view.documentTop + view.lineBlockAt(from).top;
      const top = Math.max(line - origin, floor);
      floor = top + card.offsetHeight + GAP;
      return { card, top, isCurrent: from <= caret && caret <= to };
    });
  },
  write(places) {
    for (const { card, top, isCurrent } of places) {
      card.style.setProperty("--top", `${top}px`);
      card.classList.toggle("current", isCurrent);
    }
  },
};

export const margin = [findings, EditorView.updateListener.of(({ view }) => view.state.field(findings).size && view.requestMeasure(layOut))];
