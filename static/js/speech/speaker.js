// Saying a text aloud, a sentence at a time. The next is fetched while one plays.
import { choices, declareAudio } from "./device.js";
import { call } from "../api.js";

const FIRST_USE_PATIENCE = 300_000; // A voice is downloaded when it is first asked for.
let context;

/** Call from a tap: browsers make no sound before one. */
export function wakeSpeaker() {
  declareAudio();
  context ??= new AudioContext();
  context.resume();
}

async function fetchSound(text, signal) {
  const { voice, pace } = choices();
  const body = { text, voice: voice || null, pace };
  return context.decodeAudioData(await call("POST", "/speech", { body, signal, bytes: true, patience: FIRST_USE_PATIENCE }));
}

/** Start a source, and resolve when it ends or `signal` ends it. */
function sound(source, output, signal) {
  signal.throwIfAborted();
  const stop = () => source.stop();
  context.resume();
  output.connect(context.destination);
  source.start();
  signal.addEventListener("abort", stop);
  return new Promise((resolve) => (source.onended = resolve)).then(() => signal.removeEventListener("abort", stop));
}

export function play(buffer, signal) {
  const source = new AudioBufferSourceNode(context, { buffer });
  return sound(source, source, signal);
}

export async function playFrom(path, signal) {
  return play(await context.decodeAudioData(await call("GET", path, { signal, bytes: true })), signal);
}

export async function say(text, signal, onSentence) {
  const pieces = await call("POST", "/speech/script", { body: { text }, signal });
  let next = pieces.length && fetchSound(pieces[0], signal);
  for (const [at, piece] of pieces.entries()) {
    const buffer = await next;
    if (at + 1 < pieces.length) (next = fetchSound(pieces[at + 1], signal)).catch(() => {});
    onSentence?.(piece);
    await play(buffer, signal);
  }
  signal.throwIfAborted();
}

/** A short tone, for a writer who is not looking. */
export function beep(frequency, seconds = 0.09) {
  const tone = new OscillatorNode(context, { frequency });
  sound(tone, tone.connect(new GainNode(context, { gain: 0.08 })), new AbortController().signal);
  tone.stop(context.currentTime + seconds);
}
