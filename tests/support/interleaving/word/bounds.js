// What must hold after any write of ours, even one whose result is open. It goes by the texts of words alone, so it needs
// no model: whatever the edits are not about stays, in its order, in its paragraph and with its looks.

import assert from "node:assert/strict";
import { change, looksText } from "./model.js";

const isUsers = (text) => /^mine\d+x$/.test(text);

/** How often each word and each comment is in a file. */
export function countsIn({ paragraphs, comments }) {
  const counts = new Map();
  for (const text of [...paragraphs.flatMap(({ words }) => words.map((word) => word.text)), ...comments])
    counts.set(text, (counts.get(text) ?? 0) + 1);
  return counts;
}

/** The words that are not `own`, a line for each paragraph that has some. */
function others({ paragraphs }, own, sets) {
  const looks = (thing) => {
    const kept = Object.entries(thing.looks).filter(([key]) => !sets.has(key) && !own.has(key.replace("comment ", "")));
    return looksText(Object.fromEntries(kept));
  };
  const line = (paragraph) => {
    const words = paragraph.words.filter(({ text }) => !own.has(text));
    return words.length > 0
      ? [`${words.map((word) => `${word.text}{${looks(word)}}`).join(" ")} ¶{${looks(paragraph)}}`]
      : [];
  };
  return paragraphs.flatMap(line);
}

const bare = (lines) => lines.flatMap((line) => line.replace(/\{[^}]*\}|¶/g, "").split(" ")).filter(Boolean);

/**
 * `edits` are those that may have been written or reversed. `card` is the one that was answered with *Undo anyway*, if
 * any. Gives the texts that were overwritten, which a redo has to bring back.
 */
export function checkBounds(before, after, edits, card) {
  const all = (field) => edits.flatMap((edit) => edit[field]);
  const [own, moved] = [new Set([...all("adds"), ...all("removes")]), new Set(all("moves"))];
  const [had, has] = [countsIn(before), countsIn(after)];
  const fail = (problem) => assert.fail(problem + change(before, after));
  assert.equal(after.isTracking, before.isTracking, "the Track Changes switch was left changed");

  const overwritten = [];
  const shown = card && [...card.removed, ...card.added, card.notes].join(" ");
  for (const text of new Set([...had.keys(), ...has.keys()])) {
    const gain = (has.get(text) ?? 0) - (had.get(text) ?? 0);
    const allowed = edits.flatMap(({ adds, removes, steps }) =>
      // One call may replace a word in several paragraphs.
      [...adds, ...removes].filter((it) => it === text).flatMap(() => steps),
    ).length;
    if (isUsers(text) && has.get(text) > 1) fail(`the user's “${text}” is doubled`);
    if (Math.abs(gain) <= allowed) continue;
    // A move that was cut short leaves its paragraphs in both places, until another press takes one of them away.
    const move = edits.find(({ moves, isHalfDone }) => isHalfDone && moves.includes(text));
    const doubled = (move?.doubled?.get(text) ?? 0) + gain;
    if (move && doubled >= 0) {
      move.doubled = new Map(move.doubled).set(text, doubled);
      continue;
    }
    // Undo anyway brings back the words that the user had typed over, as its card shows.
    const isPromised = card?.added.join(" ").split(/\s+/).includes(text);
    if (gain > 0 && !isPromised) fail(`“${text}” has appeared`);
    if (!card) fail(`“${text}” is lost`);
    if (isUsers(text) && !shown.includes(text)) fail(`the user's “${text}” was taken, and not on the card`);
    overwritten.push(...Array(Math.abs(gain)).fill(text));
  }

  const ignored = new Set([...own, ...overwritten]);
  const [was, is] = [before, after].map((file) => others(file, ignored, new Set(all("sets"))));
  // Paragraphs that are moved take along what the user has typed in them.
  if (moved.size > 0) return overwritten;
  // Paragraphs that come or go may have been split or joined since, and an overwritten look may be any.
  const isLoose = card || edits.some(({ steps }) => steps.some((step) => "isMove" in step));
  const [wanted, found] = isLoose ? [bare(was), bare(is)] : [was, is];
  if (wanted.join("\n") !== found.join("\n")) fail("words that we did not edit have changed");
  return overwritten;
}
