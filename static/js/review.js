// Proposals by keyboard: j and k move, and a button's data-key presses it.

const cards = () => [...document.querySelectorAll("article.proposal")];
const queue = () => document.querySelector("[data-queue]");
let editing = null;
let next = []; // The ids of the cards to go on with after a decision, in order of preference.

function showEditing() {
  for (const card of cards()) card.classList.toggle("editing", card.id === editing);
}

function toggleEditing(card) {
  editing = editing === card.id ? null : card.id;
  showEditing();
  (editing ? card.querySelector(".reword :is(textarea, label > *)") : card).focus();
}

const waiting = () => [...(queue()?.querySelectorAll(".proposal.pending") ?? [])];

function show(card) {
  card?.focus({ preventScroll: true });
  card?.scrollIntoView({ block: card.offsetHeight > innerHeight ? "start" : "nearest" });
}

function isInView(card) {
  const { top, bottom } = card.getBoundingClientRect();
  return bottom > 0 && top < innerHeight;
}

document.addEventListener("click", ({ target }) => {
  if (target.closest("[data-edit]")) toggleEditing(target.closest(".proposal"));
});

document.addEventListener("keydown", (event) => {
  const card = event.target.closest("article.proposal");
  if (event.key === "Escape" && card?.id === editing) return toggleEditing(card);
  if (event.target.closest("input, textarea, select, [contenteditable]")) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const step = { j: 1, k: -1 }[event.key];
  if (step) return show(cards()[Math.max(0, cards().indexOf(card) + step)]);
  if (event.repeat) return;
  const pressed = `[data-key="${CSS.escape(event.key)}"]`;
  // In the queue, the latest decision is the first that can be undone.
  const button = card?.querySelector(pressed) ?? (event.key === "u" && queue()?.querySelector(pressed));
  if (button) {
    event.preventDefault();
    // Nothing is decided unseen.
    if (event.key === "u" || isInView(card)) button.click();
    else show(card);
  }
});

document.addEventListener("saved", ({ target }) => {
  const card = target.closest(".proposal");
  if (!card) return;
  editing = null;
  const ids = waiting().map(({ id }) => id);
  const at = Math.max(0, ids.indexOf(card.id));
  next = [card.id, ...ids.slice(at), ...ids.slice(0, at).reverse()];
});

document.addEventListener("htmx:finally:swap", () => {
  showEditing();
  const left = new Map(waiting().map((card) => [card.id, card]));
  if (next.length) show(left.get(next.find((id) => left.has(id))) ?? waiting()[0]);
  next = [];
});

waiting()[0]?.focus({ preventScroll: true });
