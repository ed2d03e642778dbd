// This device's microphone, screen and choices.

const channel = new BroadcastChannel("mentat:floor");
let audioLock = new AbortController();
channel.onmessage = () => audioLock.abort();

/** One thing speaks or listens at a time, in all tabs: mentat must never hear itself. The newest wins. */
export function takeAudioLock() {
  audioLock.abort();
  channel.postMessage("taken");
  return (audioLock = new AbortController());
}

/** Call from a tap: Safari gives the lock only within five seconds of one. */
export function keepAwake(signal) {
  let isHeld = false;
  async function ask() {
    if (isHeld || document.hidden || !navigator.wakeLock) return;
    isHeld = true;
    try {
      const lock = await navigator.wakeLock.request("screen");
      lock.addEventListener("release", () => (isHeld = false));
      if (signal.aborted) lock.release();
      else signal.addEventListener("abort", () => lock.release());
    } catch {
      isHeld = false;
    }
  }
  // The browser lets go whenever the page is hidden, and may refuse until the next tap.
  for (const name of ["visibilitychange", "click"]) document.addEventListener(name, ask, { signal });
  ask();
}

const microphones = new Set();
let held = null;

/** Safari takes a page's sound for a ringtone, which the silent switch mutes, unless told otherwise. */
export function declareAudio() {
  if (navigator.audioSession) navigator.audioSession.type = microphones.size ? "play-and-record" : "playback";
}

export const NEEDS_HTTPS =
  "The microphone needs HTTPS, and this page came over plain HTTP. To get an HTTPS address, put mentat behind its Cloudflare Worker: docs/remote.md has the steps.";

const TROUBLE = {
  NotAllowedError: "The microphone is blocked. Allow it in the browser's settings for this site.",
  NotFoundError: "This device has no microphone.",
  NotReadableError: "The microphone is in use by something else, such as a call.",
};

/** Gives the stream, and what closes it. */
export async function openMicrophone() {
  if (!isSecureContext) throw new Error(NEEDS_HTTPS);
  let stream;
  const close = () => {
    for (const track of stream?.getTracks() ?? []) track.stop();
    microphones.delete(close);
    declareAudio();
  };
  microphones.add(close);
  declareAudio();
  try {
    stream = held?.active ? held.clone() : await navigator.mediaDevices.getUserMedia({ audio: { channelCount: 1 } });
  } catch (error) {
    close();
    throw new Error(TROUBLE[error.name] ?? `The microphone could not be opened: ${error.message}`);
  }
  for (const track of stream.getTracks()) track.enabled = true;
  return { stream, close };
}

/**
 * Safari asks again for a microphone that has been closed for a minute, and a driver cannot answer.
 * So there one is held until `signal`, muted, and each recording opens a copy of it.
 */
export async function holdMicrophone(signal) {
  if (!navigator.audioSession) return;
  const { stream, close } = await openMicrophone();
  for (const track of stream.getTracks()) track.enabled = false;
  held = stream;
  if (signal.aborted) close();
  else signal.addEventListener("abort", close);
}

const CHOICES = "mentat:speech";
export const choices = () => ({ voice: "", pace: "1", language: "", pause: "1.5", ...JSON.parse(localStorage.getItem(CHOICES)) });
export const choose = (changes) => localStorage.setItem(CHOICES, JSON.stringify({ ...choices(), ...changes }));
