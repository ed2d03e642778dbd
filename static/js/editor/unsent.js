// Each edit is kept in this browser until the server has it. Any later page delivers what is
// left over: the server takes a save twice, or late, without harm.
import { call } from "../api.js";
import { toast } from "../toast.js";
import { request } from "./api.js";

const PREFIX = "mentat:unsent:";
const NOTE_LENGTH = 100_000;
const nameOf = ({ path, sitting }) => `${PREFIX}${path}:${sitting}`;

/** False if the browser would not keep it. */
export function keep(edit) {
  try {
    localStorage.setItem(nameOf(edit), JSON.stringify(edit));
    return true;
  } catch {
    return false;
  }
}

export function forget(edit) {
  const kept = JSON.parse(localStorage.getItem(nameOf(edit)));
  if (kept?.sequence <= edit.sequence) localStorage.removeItem(nameOf(edit));
}

// Pasted from a PDF, a text can hold characters that no database takes.
const storable = (text) => text.replace(/[\0\p{Surrogate}]/gu, "\ufffd");

export async function send(edit) {
  const text = storable(edit.text);
  const saved = await request("PUT", `${edit.path}/text`, { ...edit, text }).catch((refusal) => {
    if (refusal.status !== 409) throw refusal;
    return { revision: 0, refusal }; // An empty text over a newer one: there is nothing to keep.
  });
  forget(edit);
  return saved;
}

/** Its scene was deleted for good, or is not in a restored database. Only the writer may drop it. */
function offerAsNote(edit) {
  const panel = document.getElementById("homeless").content.firstElementChild.cloneNode(true);
  panel.querySelector(".words").textContent = edit.text;
  panel.addEventListener("submit", async (event) => {
    event.preventDefault();
    const parts = event.submitter.value === "keep" ? storable(edit.text).match(new RegExp(`[^]{1,${NOTE_LENGTH}}`, "gu")) : [];
    try {
      for (const [at, text] of parts.filter((part) => part.trim()).entries()) {
        await call("POST", "/inbox", { body: { text }, key: `${edit.sitting}-${edit.sequence}-${at}` });
      }
    } catch ({ message }) {
      return toast(message, { error: true });
    }
    forget(edit);
    panel.remove();
    if (parts.length) toast("It is in the inbox.");
  });
  document.body.prepend(panel);
}

/** Whether it arrived. */
async function deliver(edit) {
  try {
    const { aside } = await send(edit);
    const action = { label: "Show it", run: () => location.assign(edit.path) };
    if (aside && location.pathname !== edit.path) toast("What you typed earlier is kept aside, as a second version.", { action });
    return true;
  } catch ({ status }) {
    if (status === 404 && edit.text.trim()) offerAsNote(edit);
    return false;
  }
}

const deliveries = Object.keys(localStorage)
  .filter((name) => name.startsWith(PREFIX))
  .map((name) => JSON.parse(localStorage.getItem(name)))
  .filter(Boolean)
  .map((edit) => ({ edit, arrived: deliver(edit) }));

/** Whether anything that was left over arrived, so that this page may be out of date. */
export const delivered = Promise.all(deliveries.map(({ arrived }) => arrived)).then((all) => all.includes(true));

/** What was left over for one text when this page opened, and whether each has now arrived. */
export const leftovers = (path) =>
  Promise.all(
    deliveries
      .filter(({ edit }) => edit.path === path)
      .map(async ({ edit, arrived }) => ({ edit, arrived: await arrived })),
  );
