// Unsent text is kept in this browser until the server has it.

const nameOf = (box) => `mentat:draft:${box.dataset.keep}`;
const baseOf = (box) => `mentat:base:${box.dataset.keep}`;
const revisionOf = (box) => box.form?.elements.revision?.value;

function keep(box) {
  if (box.value === box.defaultValue) {
    localStorage.removeItem(nameOf(box));
    localStorage.removeItem(baseOf(box));
  } else {
    localStorage.setItem(nameOf(box), box.value);
    if (revisionOf(box) && !localStorage.getItem(baseOf(box))) localStorage.setItem(baseOf(box), revisionOf(box));
  }
}

// A draft that was begun before the last change must not hide that change.
function showWhatChanged(box) {
  const base = localStorage.getItem(baseOf(box));
  const notice = box.form?.querySelector("[data-changed]");
  if (notice) notice.hidden = !base || base === revisionOf(box) || box.value === box.defaultValue;
}

function restore() {
  for (const box of document.querySelectorAll("[data-keep]")) {
    const draft = localStorage.getItem(nameOf(box));
    if (draft !== null && box.value === box.defaultValue) {
      box.value = draft;
      box.closest("details")?.setAttribute("open", "");
    }
    showWhatChanged(box);
  }
}

document.addEventListener("input", ({ target }) => target.dataset.keep && keep(target));

document.addEventListener("saved", ({ target: form, detail: sent }) => {
  for (const box of form.querySelectorAll("[data-keep]")) {
    form.dataset.saved = "yes";
    const text = sent.get(box.name);
    if (box.defaultValue) box.defaultValue = text;
    // Whatever was typed while the request was on its way stays in the box.
    else if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
    localStorage.removeItem(baseOf(box));
    keep(box);
  }
});

// An edit to a record is saved before any other button of its page takes effect.
const unsaved = () =>
  [...document.querySelectorAll("form:has(input[name=revision]):has([data-changed][hidden]) [data-keep]")].find(
    (box) => box.value !== box.defaultValue && box.value.trim(),
  );
const followers = new WeakMap();

document.addEventListener(
  "submit",
  ({ target: form }) => {
    const box = unsaved();
    followers.delete(form);
    if (!box || box.form === form || form.method !== "post") return;
    followers.set(form, box.form);
    box.form.requestSubmit();
  },
  { capture: true },
);

// Requests go out in order, so by now that save has either succeeded or been refused.
const refused = new WeakSet();
document.addEventListener("htmx:before:request", (event) => {
  const form = event.detail.ctx.sourceElement;
  if (refused.has(followers.get(form))) event.preventDefault();
  else refused.add(form);
});
document.addEventListener("saved", ({ target: form }) => refused.delete(form));

// The newer text comes in, and `restore` puts the edit back above it.
document.addEventListener("outdated", ({ target: form }) => (form.dataset.saved = "yes"));

// A refresh must not slip a newer revision, or its text, under an edit that is not yet saved.
document.addEventListener("htmx:before:swap", () => {
  for (const revision of document.querySelectorAll("input[name=revision]")) {
    const box = revision.form.querySelector("[data-keep]");
    if (box) revision.form.toggleAttribute("hx-morph-skip", box.value !== box.defaultValue && !revision.form.dataset.saved);
    delete revision.form.dataset.saved;
  }
});

document.addEventListener("htmx:after:swap", restore);
restore();
