// Autosave for one text. app/store/autosave.py is the other half.
import { request } from "./api.js";
import { forget, keep, leftovers, send } from "./unsent.js";

const PAUSE = 1_000;
const LONGEST_WAIT = 8_000;
const RETRY = 3_000;

const newSitting = () => crypto.getRandomValues(new Uint32Array(2)).join("-");

/** Fires "change" when `state` may have changed, and "stored" when the server has taken a text. */
export class Saver extends EventTarget {
  #sitting = newSitting();
  #sequence = 0;
  #unsent = null;
  #sending = null;
  #timer = null;
  #deadline = Infinity;
  #trouble = null;
  #isKept = true;
  #isAside = false;
  #isRemoved = false;
  #isRefused = false;

  constructor(path) {
    super();
    this.path = path;
    this.revision = 0;
    // A closing tab cannot wait its turn behind a slow save.
    addEventListener("pagehide", () => this.#unsent && send(this.#unsent).catch(() => {}));
    addEventListener("beforeunload", (event) => this.#unsent && !this.#isKept && event.preventDefault());
    document.addEventListener("visibilitychange", () => this.flush());
  }

  get isSaved() {
    return !this.#unsent;
  }

  get state() {
    if (this.#unsent && this.#trouble) {
      const where = this.#isKept ? "Kept in this browser meanwhile." : "Copy your text before you close this tab.";
      return { name: "failing", label: `Not saved: ${this.#trouble} ${where}` };
    }
    if (this.#unsent) return { name: "saving", label: "Saving…" };
    if (this.#isRefused) return { name: "failing", label: "Not saved: a newer text exists." };
    if (this.#isAside && this.#isRemoved) return { name: "aside", label: "Kept aside: this was merged or put in the trash.", link: this.path };
    if (this.#isAside) return { name: "aside", label: "Kept aside, as a second version" };
    return { name: "saved", label: "Saved" };
  }

  /** The text to start from: the server's, or one that this browser could not yet deliver. */
  async open() {
    const left = await leftovers(this.path);
    const stuck = left.find(({ arrived }) => !arrived)?.edit;
    const { revision, text } = stuck ?? (await request("GET", this.path));
    this.revision = revision;
    if (stuck) {
      this.edited(text);
      if (this.#isKept) forget(stuck);
    }
    this.#fire("change");
    return text;
  }

  edited(text) {
    const { path, revision } = this;
    this.#unsent = { path, revision, sitting: this.#sitting, sequence: ++this.#sequence, text };
    this.#isKept = keep(this.#unsent);
    this.#deadline = Math.min(this.#deadline, performance.now() + LONGEST_WAIT);
    this.#flushIn(Math.min(PAUSE, this.#deadline - performance.now()));
    this.#fire("change");
  }

  /** Save now. True if the server then has all that was written before this call. */
  async flush() {
    while (this.#sending) await this.#sending;
    if (!this.#unsent) return true;
    this.#sending = this.#send(this.#unsent).finally(() => (this.#sending = null));
    return this.#sending;
  }

  /** Hand `show` the server's text, if that is newer and nothing here would be lost to it. */
  async catchUp(show) {
    const sequence = this.#sequence;
    if (this.#unsent || (this.#isAside && (await this.#awaitsChoice()))) return;
    const { revision, text } = await request("GET", this.path);
    const isSettled = !this.#isAside && !this.#isRefused;
    if (sequence !== this.#sequence || (revision <= this.revision && isSettled)) return;
    show(text);
    this.revision = revision;
    this.#isAside = this.#isRefused = false;
    this.#fire("change");
  }

  owns(sitting) {
    return sitting.endsWith(`-${this.#sitting}`);
  }

  async #awaitsChoice() {
    return (await request("GET", `${this.path}/rivals`)).some(({ id }) => this.owns(id));
  }

  async #send(edit) {
    clearTimeout(this.#timer);
    this.#deadline = Infinity;
    try {
      const { revision, aside, removed, refusal } = await send(edit);
      this.revision = Math.max(this.revision, revision);
      this.#isAside = aside ?? this.#isAside;
      this.#isRemoved = removed ?? this.#isRemoved;
      this.#isRefused = Boolean(refusal);
      this.#trouble = null;
      if (this.#unsent === edit) this.#unsent = null;
      this.#fire("stored");
    } catch (refusal) {
      this.#trouble = refusal.message;
      this.#flushIn(RETRY);
    }
    this.#fire("change");
    return !this.#trouble;
  }

  #flushIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.flush(), delay);
  }

  #fire(name) {
    this.dispatchEvent(new Event(name));
  }
}
