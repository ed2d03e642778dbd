// The outline: adding, describing, moving and trashing. Fires "rearranged" after each change.
import { toast } from "../toast.js";
import { request } from "./api.js";
import { enableDragging } from "./dragging.js";
import { STEPS, following, holds, idOf, lastIn, rowOf, titleOf } from "./tree.js";

const outline = document.getElementById("outline");
const list = document.getElementById("rows");
const dialog = document.getElementById("arrange");
const form = dialog.querySelector("form");
const tagTicks = [...form.querySelectorAll("[data-tag]")];
const { project, current } = outline.dataset;
let queue = Promise.resolve();
/** What the dialog is about: a record, or only the `kind` of one that is yet to be made. */
let subject;

async function load() {
  const reply = await fetch(`/projects/${project}/outline`, { redirect: "error" }).catch(() => null);
  if (!reply?.ok) return;
  const rows = await reply.text();
  const focused = list.contains(document.activeElement) && document.activeElement.closest("li").id;
  list.innerHTML = rows;
  rowOf(current)?.querySelector("a").setAttribute("aria-current", "page");
  const row = document.getElementById(focused) ?? rowOf(current) ?? list.querySelector("li");
  if (row) makeTabStop(row);
  if (focused) row?.querySelector("a").focus();
}

/** One row at a time takes Tab, and the arrows go between them: a novel has too many to tab through. */
function makeTabStop(row) {
  for (const control of list.querySelectorAll('[tabindex="0"]')) control.tabIndex = -1;
  for (const control of row.querySelectorAll("[tabindex]")) control.tabIndex = 0;
}

/** Changes run one after another, each on the outline that the last one left. */
function change(work) {
  queue = queue.then(async () => {
    await work().catch((refusal) => {
      if (dialog.open) dialog.querySelector(".trouble").textContent = refusal.message;
      else toast(refusal.message, { error: true });
    });
    await load();
    document.dispatchEvent(new Event("rearranged"));
  });
  return queue;
}

const move = (id, placeOf) =>
  change(async () => {
    const place = placeOf(rowOf(id));
    if (place) await request("POST", `/prose/${id}/move`, place);
  });

function describePlace() {
  const row = rowOf(subject.id);
  form.querySelector("fieldset").hidden = form.elements.trash.hidden = !row;
  if (!row) return;
  const rows = [...list.querySelectorAll("li")];
  const holders = rows.filter((one) => holds(one, subject.kind));
  form.elements.holder.replaceChildren(new Option("The manuscript itself", ""), ...holders.map((one) => new Option(titleOf(one), idOf(one))));
  form.elements.holder.value = row.dataset.parent;
  const above = rows[rows.indexOf(row) - 1];
  form.elements.place.value = above ? `After “${titleOf(above)}”` : "At the very start";
  for (const button of form.querySelectorAll("[data-step]")) button.disabled = !STEPS[button.dataset.step](row);
}

function openDialog(record) {
  subject = record;
  const { id, kind, title = "", tags = [], synopsis = "", status = "", left_out: isLeftOut = false } = record;
  const { term } = outline.querySelector(`[data-adds="${kind}"]`).dataset;
  dialog.querySelector("h3").textContent = id ? `This ${term}` : `A new ${term}`;
  dialog.querySelector(".trouble").textContent = "";
  form.elements.title.value = title;
  form.elements.synopsis.value = synopsis;
  form.elements.status.value = status;
  form.elements.left_out.checked = isLeftOut;
  for (const tick of tagTicks) tick.checked = tags.includes(tick.dataset.tag);
  form.elements.tags.value = tags.filter((tag) => !tagTicks.some((tick) => tick.dataset.tag === tag)).join(", ");
  describePlace();
  dialog.showModal();
  // On a phone, focus in the name would raise the keyboard over the buttons that move.
  if (id && matchMedia("(hover: none)").matches) form.elements.cancel.focus({ preventScroll: true });
}

async function submit() {
  const { id, kind } = subject;
  const { title, synopsis, status, left_out: leftOut, tags } = form.elements;
  const fields = {
    title: title.value,
    synopsis: synopsis.value,
    status: status.value,
    left_out: leftOut.checked,
    tags: [...tagTicks.filter((tick) => tick.checked).map((tick) => tick.dataset.tag), ...tags.value.split(",")],
  };
  if (!dialog.open) return; // Enter was pressed twice.
  if (id) {
    // Autosave and moves make revisions all the while, and neither touches these fields.
    const { revision } = await request("GET", `/prose/${id}`);
    await request("PATCH", `/prose/${id}`, { ...fields, revision });
  } else {
    const made = await request("POST", `/projects/${project}/prose`, { ...fields, kind, ...following(rowOf(current), kind) });
    if (kind === "scene") location.assign(`/prose/${made.id}`);
  }
  dialog.close();
}

async function trash() {
  const { title } = await request("DELETE", `/prose/${subject.id}`);
  dialog.close();
  toast(`“${title}” is in the trash.`);
  await load();
  if (current && !rowOf(current)) location.assign(`/projects/${project}/prose`);
}

/** Show the word counts of a scene and its holders, from elements that the page has refreshed. */
export function showCounts(counts) {
  for (const { dataset } of counts) rowOf(dataset.of)?.querySelector(".figure").replaceChildren(dataset.words);
}

export function revealCurrent() {
  const row = rowOf(current);
  if (row) outline.scrollTop = row.offsetTop - outline.clientHeight / 3;
  return row?.querySelector("a");
}

document.addEventListener("click", ({ target }) => {
  const id = target.closest("[data-arranges]")?.dataset.arranges ?? idOf(target.closest(".handle")?.closest("li"));
  if (id) request("GET", `/prose/${id}`).then(openDialog, ({ message }) => toast(message, { error: true }));
  else if (target.dataset.adds) openDialog({ kind: target.dataset.adds });
  else if (target.dataset.step) move(subject.id, STEPS[target.dataset.step]).then(describePlace);
});

form.addEventListener("submit", (event) => {
  event.preventDefault();
  change(submit);
});
form.elements.trash.addEventListener("click", () => change(trash));
form.elements.cancel.addEventListener("click", () => dialog.close());
form.elements.holder.addEventListener("change", ({ target: { value } }) => move(subject.id, () => lastIn(rowOf(value))).then(describePlace));

list.addEventListener("focusin", ({ target }) => makeTabStop(target.closest("li")));
list.addEventListener("keydown", (event) => {
  const row = event.target.closest("li");
  const direction = event.key.match(/^Arrow(\w+)/)?.[1].toLowerCase();
  const neighbour = { up: row.previousElementSibling, down: row.nextElementSibling }[direction];
  if (direction && event.altKey) move(idOf(row), STEPS[direction]);
  else if (neighbour) neighbour.querySelector("a")?.focus();
  else if (event.key === "F2") row.querySelector(".handle").click();
  else return;
  event.preventDefault();
});

enableDragging(list, current ? outline : window, (row, place) => move(idOf(row), () => place));
load().then(revealCurrent);
