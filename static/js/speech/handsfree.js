// A hands-free session: speak, pause, hear the question, answer. The server decides what each
// utterance means. Here, speaking and listening only ever take turns.
import { choices, holdMicrophone, keepAwake, takeAudioLock } from "./device.js";
import { Recording } from "./recording.js";
import { beep, say, wakeSpeaker } from "./speaker.js";
import { call } from "../api.js";
import { following } from "./wire.js";

const ECHO_MILLISECONDS = 350; // A car's speakers run late.
const GIVE_UP_SECONDS = 120;
const MOST_FAILURES = 5; // Enough to get through a short tunnel.
const RETRY_SECONDS = [0.5, 1, 2, 4, 8, 15, 15];
const [YOUR_TURN, HEARD, BROKEN] = [880, 587, 220];
const LABELS = {
  speaking: ["mentat is speaking", "Tap to interrupt"],
  listening: ["Listening", "Pause when you have finished, or tap"],
  thinking: ["Thinking", "Tap to speak again"],
  retrying: ["mentat cannot be reached", "Trying again. What you said is kept"],
};

export class HandsFree {
  #place = {};
  #lastSaid = [];
  #turn = new AbortController();

  constructor(dialog, onChange) {
    Object.assign(this, { dialog, onChange });
  }

  tap() {
    this.#turn.abort();
  }

  end() {
    this.audioLock.abort();
  }

  async run() {
    const { signal } = (this.audioLock = takeAudioLock());
    wakeSpeaker();
    keepAwake(signal);
    let step = { say: "I am listening.", then: "listen" };
    try {
      await holdMicrophone(signal);
      while (!signal.aborted) {
        const wasHeardOut = await this.#interruptible((turn) => this.#perform(step, turn));
        if (!wasHeardOut) this.#place.interrupted = true;
        if (step.then === "stop" || signal.aborted) return;
        step = await (step.then === "go on" && wasHeardOut ? this.#ask(null) : this.#listen());
      }
    } catch (error) {
      if (signal.aborted) return;
      beep(BROKEN, 0.6);
      throw error;
    } finally {
      this.end();
    }
  }

  /** Says whether `work` got to its end. */
  async #interruptible(work) {
    const turn = this.#nextTurn();
    try {
      await work(turn);
    } catch (error) {
      if (!turn.aborted) throw error;
    }
    return !turn.aborted;
  }

  #nextTurn() {
    this.#turn = new AbortController();
    return AbortSignal.any([this.#turn.signal, this.audioLock.signal]);
  }

  async #perform(step, turn) {
    const said = step.then === "repeat" ? this.#lastSaid : [step.say].filter(Boolean);
    if (said.length || step.job_id) this.#lastSaid = said;
    for (const text of said) await this.#say(text, turn);
    if (!step.job_id) return;
    let length = 0;
    const follow = async () => {
      for await (const { text, result } of following(step.job_id, turn)) {
        if (result?.stance === "proposed") step.then = "go on";
        const more = text.slice(length).trim();
        length = text.length;
        if (more) said.push(more) && (await this.#say(more, turn));
        this.#show("thinking");
      }
    };
    try {
      await this.#persist(follow, turn);
    } catch (refusal) {
      if (!refusal.isFinal) throw refusal;
      step.then = "listen";
      await this.#say(refusal.message, turn);
    }
  }

  #say(text, turn) {
    return this.#persist(() => say(text, turn, (sentence) => this.#show("speaking", sentence)), turn);
  }

  /** Outlast a gap in the signal or a proxy's error. Every request takes effect once, however often it is sent. */
  async #persist(work, signal = this.audioLock.signal) {
    for (const seconds of RETRY_SECONDS) {
      try {
        return await work();
      } catch (refusal) {
        if (!refusal.isPassing) throw refusal;
      }
      this.#show("retrying");
      await new Promise((resolve) => {
        setTimeout(resolve, signal.aborted ? 0 : seconds * 1000);
        signal.addEventListener("abort", resolve, { once: true });
      });
      signal.throwIfAborted();
    }
    return work();
  }

  async #listen() {
    await new Promise((resolve) => setTimeout(resolve, ECHO_MILLISECONDS));
    let [gaveUp, failures] = [false, 0];
    const recording = await Recording.start({
      signal: this.#nextTurn(),
      projectId: this.dialog.dataset.project,
      handsFree: true,
      onHeard: ({ text, pause }) => {
        if (this.dialog.dataset.state === "listening") this.#show("listening", text);
        failures = 0;
        gaveUp ||= pause > GIVE_UP_SECONDS;
        if (gaveUp || (text && pause >= choices().pause)) recording.stop();
      },
      onTrouble: () => ++failures >= MOST_FAILURES && recording.stop(),
    });
    this.#show("listening", "");
    beep(YOUR_TURN);
    await recording.ended;
    this.#show("thinking");
    beep(HEARD);
    const answer = (text) => {
      if (!text) return gaveUp ? { say: "I have heard nothing for a while, so I will stop.", then: "stop" } : { then: "listen" };
      // Ended in mid-sentence: the words become a note, and are never taken for a command.
      this.audioLock.signal.throwIfAborted();
      this.dialog.querySelector(".words").textContent = text;
      return this.#ask(text, recording.entry.id);
    };
    return recording.into(answer, (work) => this.#persist(work));
  }

  async #ask(text, key) {
    const send = () => call("POST", `/sessions/${this.dialog.dataset.session}/talk`, { body: { text, place: this.#place }, key });
    const step = await this.#persist(send);
    this.#place = step.place;
    this.onChange();
    return step;
  }

  #show(state, text) {
    const { dialog } = this;
    dialog.dataset.state = state;
    [dialog.querySelector(".doing").textContent, dialog.querySelector(".hint").textContent] = LABELS[state];
    if (text !== undefined) dialog.querySelector(state === "speaking" ? ".mentat" : ".words").textContent = text;
  }
}
