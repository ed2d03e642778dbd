// The buttons that speak and listen, on any page.
import { toast } from "../toast.js";
import { choices, choose, takeAudioLock } from "./device.js";
import { HandsFree } from "./handsfree.js";
import { flush, onReleased } from "./outbox.js";
import { Recording, sendUnkept, unkept } from "./recording.js";
import { playFrom, say, wakeSpeaker } from "./speaker.js";
import { call } from "../api.js";

const RETRY_MILLISECONDS = 15_000;
const element = (id) => document.getElementById(id);
let current = null;
let retry;

function showBar(doing, text = "", voice = "words") {
  const bar = element("speech-bar");
  bar.hidden = false;
  bar.querySelector("b").textContent = doing;
  Object.assign(bar.querySelector("p span"), { textContent: text, className: voice });
}

/** Do one thing that speaks or listens. Its button, or the bar's, stops it. */
async function perform(button, work) {
  if (current?.button === button) return current.audioLock.abort();
  const mine = (current = { button, audioLock: takeAudioLock() });
  button.ariaPressed = true;
  try {
    await work(mine.audioLock.signal);
  } catch (error) {
    if (error.name !== "AbortError") toast(error.message, { error: true });
  } finally {
    button.ariaPressed = false;
    if (current === mine) [current, element("speech-bar").hidden] = [null, true];
    sendLeftovers();
  }
}

const assurance = (usual) => (unkept.size ? "This device has no room for the recording, so leave this page open until it arrives." : usual);

function typeInto(box, text) {
  const before = box.value.slice(0, box.selectionStart);
  box.setRangeText(/\S$/.test(before) ? ` ${text}` : text, box.selectionStart, box.selectionEnd, "end");
  box.dispatchEvent(new Event("input", { bubbles: true }));
  if (matchMedia("(hover: hover)").matches) box.focus();
}

async function dictate(button, signal) {
  const recording = await Recording.start({
    signal,
    projectId: button.dataset.project,
    onHeard: ({ text }) => signal.aborted || showBar("Listening", text),
  });
  showBar("Listening");
  await recording.ended;
  if (current?.button === button) showBar("Writing it down");
  await recording
    .into((text) => {
      const box = element(button.dataset.dictates);
      if (!text) toast("No speech was heard.", { error: true });
      else if (box instanceof HTMLTextAreaElement) typeInto(box, text);
      else if (box.dispatchEvent(new CustomEvent("dictated", { detail: text, cancelable: true }))) throw new Error("The text is not open.");
    })
    .catch((error) => {
      throw new Error(`${error.message} ${assurance("The recording is kept, and will be under Dictations.")}`);
    });
}

/** An element can offer other words than it shows, as the editor does. */
function readAloud(button, signal) {
  const source = element(button.dataset.reads);
  const offer = { text: [...source.childNodes].filter((node) => !node.matches?.(".unseen")).map((node) => node.textContent).join("") };
  source.dispatchEvent(new CustomEvent("reading", { detail: offer }));
  if (!offer.text.trim()) throw new Error("There is nothing here to read yet.");
  wakeSpeaker();
  showBar("Reading aloud");
  return say(offer.text, signal, (sentence) => showBar("Reading aloud", sentence, source.matches(".mentat") ? "mentat" : "words"));
}

function playSentence(button, signal) {
  wakeSpeaker();
  return playFrom(button.dataset.plays, signal);
}

async function talk(dialog) {
  const refresh = () => element("talk-refresh").dispatchEvent(new Event("refresh"));
  const session = new HandsFree(dialog, refresh);
  dialog.querySelector(".tap").onclick = () => session.tap();
  dialog.onclose = () => session.end();
  dialog.showModal();
  await session.run().catch((error) => toast(`${error.message} ${assurance("Whatever you said is kept.")}`, { error: true }));
  dialog.close();
  refresh();
  sendLeftovers();
}

async function openChoices(dialog) {
  const { elements } = dialog.querySelector("form");
  if (!elements.voice.length) {
    elements.voice.append(...(await call("GET", "/speech/voices")).map(({ id, title }, at) => new Option(title, at ? id : "")));
  }
  for (const [name, value] of Object.entries(choices())) elements[name].value = value;
  dialog.onchange = ({ target }) => choose({ [target.name]: target.value });
  dialog.showModal();
}

/** What a closed tab or a lost connection left on this device. */
function sendLeftovers() {
  const onArrived = (entry) => entry.text || toast("An interrupted recording has arrived, and will be a note.");
  const tryLater = () => {
    clearTimeout(retry);
    retry = setTimeout(sendLeftovers, RETRY_MILLISECONDS);
  };
  sendUnkept(onArrived).catch(tryLater);
  flush({ onArrived }).catch(tryLater);
}

const WORK = { "[data-dictates]": dictate, "[data-reads]": readAloud, "[data-plays]": playSentence };

document.addEventListener("click", ({ target }) => {
  for (const [selector, work] of Object.entries(WORK)) {
    const button = target.closest(selector);
    if (button) perform(button, (signal) => work(button, signal));
  }
  if (target.closest("[data-hushes]")) current?.audioLock.abort();
  if (target.closest("[data-talks]")) talk(element("hands-free"));
  if (target.closest("[data-speech-choices]")) openChoices(element("speech-choices")).catch((error) => toast(error.message, { error: true }));
});

// A sentence flows with the text, which a real button cannot.
document.addEventListener("keydown", (event) => {
  if (!event.target.matches("[data-plays]") || !["Enter", " "].includes(event.key)) return;
  event.preventDefault();
  event.target.click();
});

addEventListener("online", sendLeftovers);
onReleased(sendLeftovers);
sendLeftovers();
