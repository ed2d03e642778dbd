// The capture page. It needs no server to open, to record or to keep what it is given.
import "../js/drafts.js";
import "../js/workers.js";
import { NEEDS_HTTPS, takeAudioLock } from "../js/speech/device.js";
import * as outbox from "../js/speech/outbox.js";
import { Recording, sendUnkept, unkept } from "../js/speech/recording.js";
import { resultOf } from "../js/speech/wire.js";

const RETRY_MILLISECONDS = 15_000;
const SHORTEST_MILLISECONDS = 700; // A bounced thumb must not stop what it has just started.
const element = (id) => document.getElementById(id);
const refused = new Map();
let current = null;
let sending = Promise.resolve();

function row(entry, text) {
  const item = element("entry").content.firstElementChild.cloneNode(true);
  item.querySelector(".words").textContent = entry.text?.slice(0, 400) ?? text;
  item.querySelector(".quiet").textContent = new Date(entry.created).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
  return item;
}

function flag(item, message) {
  Object.assign(item.querySelector(".trouble"), { hidden: false, textContent: message });
}

async function download(entry) {
  const content = entry.text ? new Blob([entry.text]) : (unkept.get(entry)?.audio ?? (await outbox.audioOf(entry)));
  const suffix = entry.text ? "txt" : content.type.includes("mp4") ? "m4a" : content.type.includes("ogg") ? "ogg" : "webm";
  const name = `mentat ${new Date(entry.created).toISOString().slice(0, 16).replace(/[T:]/g, " ")}.${suffix}`;
  Object.assign(document.createElement("a"), { href: URL.createObjectURL(content), download: name }).click();
}

function waitingRow(entry) {
  const item = row(entry, "A recording");
  const discard = () => confirm("Discard it for good?") && outbox.remove(entry).then(showWaiting);
  Object.assign(item.querySelector("[name=download]"), { hidden: false, onclick: () => download(entry) });
  if (unkept.has(entry)) flag(item, "This device has no room to keep it. Download it, or leave this page open until it arrives.");
  if (refused.has(entry.id)) {
    flag(item, refused.get(entry.id));
    Object.assign(item.querySelector("[name=discard]"), { hidden: false, onclick: discard });
  }
  return item;
}

async function showWaiting() {
  const entries = [...(await outbox.waiting().catch(() => [])), ...unkept.keys()];
  element("waiting").hidden = !entries.length;
  element("waiting").querySelector("ul").replaceChildren(...entries.map(waitingRow));
  return entries.length;
}

function showState(text, { needsSignIn = false } = {}) {
  element("state").querySelector("span").textContent = text;
  Object.assign(element("state").querySelector("a"), { href: "/sign-in", hidden: !needsSignIn });
}

async function onArrived(entry, made) {
  const item = row(entry, "A recording. Its words will be in the inbox.");
  element("arrived").hidden = false;
  element("arrived").querySelector("ul").prepend(item);
  showState("It has arrived.");
  if (entry.text) return;
  try {
    const { text } = await resultOf(made.id);
    item.querySelector(".words").textContent = text || "No speech was heard, so there is no note.";
    if (entry.id === element("heard").dataset.of) element("heard").textContent = text;
  } catch (refusal) {
    if (refusal.status === 422) flag(item, `${refusal.message} The audio is under Dictations.`);
  }
}

async function sendOnce() {
  if (!(await showWaiting())) return;
  try {
    await sendUnkept(onArrived);
    await outbox.flush({ onArrived, onRefused: (entry, refusal) => refused.set(entry.id, refusal.message) });
  } catch ({ status }) {
    const needsSignIn = status === 401;
    showState(needsSignIn ? "Kept on this device. It will be sent once you are signed in." : "Kept on this device. It will be sent when mentat can be reached.", { needsSignIn });
    (await navigator.serviceWorker?.getRegistration())?.sync?.register("outbox").catch(() => {});
  }
  await showWaiting();
}

const send = () => (sending = sending.then(sendOnce));

function showButton(isOn) {
  element("record").ariaPressed = isOn;
  element("record").querySelector("span").textContent = isOn ? "Stop" : "Speak";
  navigator.vibrate?.(isOn ? 40 : [40, 80, 40]);
}

function tick(began) {
  const seconds = Math.floor((Date.now() - began) / 1000);
  element("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

async function record(audioLock) {
  element("trouble").textContent = element("heard").textContent = "";
  showState("");
  const recording = await Recording.start({ signal: audioLock.signal, onHeard: ({ text }) => (element("heard").textContent = text) });
  const clock = setInterval(tick, 250, Date.now());
  element("heard").dataset.of = recording.entry.id;
  tick(Date.now());
  showButton(true);
  navigator.storage.persist?.();
  await recording.ended;
  clearInterval(clock);
  showButton(false);
  if (!audioLock.signal.aborted) element("trouble").textContent = "The recording was interrupted. What you said until then is kept.";
  await recording.leave();
  send();
}

element("record").addEventListener("click", async () => {
  if (current) return Date.now() - current.since > SHORTEST_MILLISECONDS && current.audioLock.abort();
  current = { audioLock: takeAudioLock(), since: Date.now() };
  await record(current.audioLock).catch((error) => (element("trouble").textContent = error.message));
  current = null;
});

element("typed").addEventListener("submit", async (event) => {
  event.preventDefault();
  const { target: form, submitter } = event;
  const text = form.elements.text.value;
  if (!text.trim()) return;
  submitter.disabled = true;
  try {
    await outbox.addNote(text);
    form.dispatchEvent(new CustomEvent("saved", { bubbles: true, detail: new Map([["text", text]]) }));
    send();
  } catch {
    element("trouble").textContent = "This device has no room to keep that. It is still in the box.";
  }
  submitter.disabled = false;
});

addEventListener("online", send);
document.addEventListener("visibilitychange", () => document.hidden || send());
setInterval(send, RETRY_MILLISECONDS);
outbox.onReleased(send);
send();

if (isSecureContext) {
  navigator.serviceWorker?.controller?.postMessage("refresh");
} else {
  element("record").disabled = true;
  element("trouble").textContent = NEEDS_HTTPS;
}
