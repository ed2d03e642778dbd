// One recording. Each piece is kept on this device as it is made, and sent while the writer speaks.
import { choices, keepAwake, openMicrophone } from "./device.js";
import * as outbox from "./outbox.js";
import { deliver, resultOf, upload } from "./wire.js";

const PIECE_MILLISECONDS = 500;
const RETRY_MILLISECONDS = 3000;
const BITS_A_SECOND = 48_000;

/** Recordings that this device had no room to store, by their entries. They last as long as the page. */
export const unkept = new Map();

export async function sendUnkept(onArrived) {
  for (const [entry, recording] of unkept) {
    onArrived(entry, await recording.deliver());
    unkept.delete(entry);
    outbox.remove(entry).catch(() => {});
  }
}

export class Recording {
  /** False once this device has failed to store a piece. The audio is then only in memory. */
  isKept = true;
  #pieces = [];
  #size = 0;
  #sent = 0;
  #storing = Promise.resolve();
  #sending = null;
  #retryAt = 0;

  /** It ends on `stop`, on `signal`, or when the microphone is taken away. */
  static async start({ signal, projectId = "", handsFree = false, onHeard, onTrouble }) {
    const about = { project_id: projectId, language: choices().language, recorded: new Date().toISOString(), hands_free: handsFree };
    const [entry, running] = [outbox.newEntry({ about }), new AbortController()];
    keepAwake(running.signal); // Before the browser asks for the microphone, which can outlast the tap.
    try {
      const microphone = await openMicrophone();
      return new Recording(entry, microphone, await outbox.claim(entry), running, { signal, onHeard, onTrouble });
    } catch (error) {
      running.abort();
      throw error;
    }
  }

  constructor(entry, microphone, release, running, { signal, onHeard, onTrouble }) {
    const recorder = new MediaRecorder(microphone.stream, { audioBitsPerSecond: BITS_A_SECOND });
    Object.assign(this, { entry, release, onHeard, onTrouble, recorder });
    recorder.ondataavailable = ({ data }) => data.size && this.#add(data);
    /** Resolves once the microphone is closed and every piece is stored. */
    this.ended = new Promise((resolve) => (recorder.onstop = resolve)).then(() => {
      microphone.close();
      running.abort();
      return this.#storing;
    });
    recorder.start(PIECE_MILLISECONDS);
    document.addEventListener("visibilitychange", () => recorder.state === "recording" && recorder.requestData(), { signal: running.signal });
    signal.addEventListener("abort", () => this.stop(), { signal: running.signal });
    if (signal.aborted) this.stop();
  }

  get audio() {
    return new Blob(this.#pieces, { type: this.entry.type });
  }

  stop() {
    if (this.recorder.state !== "inactive") this.recorder.stop();
    return this.ended;
  }

  /** Give the words to `use`. If that cannot be done, the recording stays in the outbox, to become a note. */
  async into(use, attempt = (work) => work()) {
    try {
      await this.stop();
      const hear = async () => (await resultOf((await this.deliver({ note: false })).id)).text;
      const text = this.#size ? await attempt(hear) : "";
      const used = await use(text);
      await outbox.remove(this.entry).catch(() => {});
      await this.release();
      return used;
    } catch (error) {
      await this.leave();
      throw error;
    }
  }

  /** Leave it to be sent later, as a note. */
  async leave() {
    if (this.isKept) await this.release();
    else unkept.set(this.entry, this);
  }

  async deliver(options) {
    await this.#sending;
    return deliver(this.entry, this.audio, { from: this.#sent, ...options });
  }

  #add(piece) {
    const offset = this.#size;
    this.#pieces.push(piece);
    this.#size += piece.size;
    this.entry.type ||= piece.type;
    // After one failure no more are stored, so that what is stored has no hole in it.
    this.#storing = this.#storing
      .then(async () => this.isKept && outbox.addPiece(this.entry, offset, await piece.arrayBuffer()))
      .catch(() => (this.isKept = false));
    if (Date.now() >= this.#retryAt) this.#sending ??= this.#send().finally(() => (this.#sending = null));
  }

  async #send() {
    try {
      const reply = await upload(this.entry, this.audio, { from: this.#sent, live: true });
      this.#sent = reply.size;
      this.onHeard?.(reply);
    } catch (refusal) {
      [this.#sent, this.#retryAt] = [undefined, Date.now() + RETRY_MILLISECONDS];
      this.onTrouble?.(refusal);
    }
  }
}
