// Which words of a text came from the model: those in a run that one of its drafts also has.

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}])+/gu;
/** Shorter runs belong to everyone. */
const RUN = 3;
/** In a long text a short run may be chance, and only a run of this length tells. */
const TELLING_RUN = 6;
const TELLING_SHARE = 0.3;

export const wordsOf = (text) =>
  [...text.matchAll(WORD)].map(({ 0: word, index }) => ({ word: word.toLowerCase(), from: index, to: index + word.length }));

const runAt = (words, at) => words.slice(at, at + RUN).map(({ word }) => word).join(" ");

export function runsOf(text) {
  const words = wordsOf(text);
  return new Set(words.slice(RUN - 1).map((_, at) => runAt(words, at)));
}

/** The stretches of a text that are made of runs for which `isBorrowed` holds. */
export function stretches(text, isBorrowed) {
  const words = wordsOf(text);
  const found = [];
  for (let at = 0; at + RUN <= words.length; at++) {
    if (!isBorrowed(runAt(words, at))) continue;
    if (!(found.at(-1)?.end >= at)) found.push({ start: at, from: words[at].from });
    Object.assign(found.at(-1), { end: at + RUN, to: words[at + RUN - 1].to });
  }
  return found;
}

/** Whether those stretches are more than coincidence. */
export function isTelling(text, found) {
  const lengths = found.map(({ start, end }) => end - start);
  const total = lengths.reduce((sum, length) => sum + length, 0);
  return total > 0 && (lengths.some((length) => length >= TELLING_RUN) || total >= TELLING_SHARE * wordsOf(text).length);
}
