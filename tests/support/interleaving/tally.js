// What the rounds did, and how often the product did not refuse where it had no reason to.

import assert from "node:assert/strict";

const NEEDED_SHARE = 0.95;
/** Of fewer cases, a single refusal is already more than the share allows. */
const FEWEST_CASES = 20;

export class Tally {
  counts = {};
  /** By "undos", "redos", "approvals" or "links": of those where the user touched other things, how many just worked. */
  shares = {};

  add(...names) {
    for (const name of names) this.counts[name] = (this.counts[name] ?? 0) + 1;
  }

  /** Notes a case that should just work. With STRICT=1 one that does not is a failure, and so gets its story told. */
  expect(kind, hasWorked) {
    assert.ok(hasWorked || !process.env.STRICT, `one of the ${kind} that should just work did not`);
    this.#addShare(kind, { all: 1, worked: Number(hasWorked) });
  }

  #addShare(kind, { all, worked }) {
    this.shares[kind] ??= { all: 0, worked: 0 };
    this.shares[kind].all += all;
    this.shares[kind].worked += worked;
  }

  include({ counts, shares }) {
    for (const [name, count] of Object.entries(counts)) this.counts[name] = (this.counts[name] ?? 0) + count;
    for (const [kind, share] of Object.entries(shares)) this.#addShare(kind, share);
  }

  get shortfalls() {
    const isShort = ([, { all, worked }]) => all >= FEWEST_CASES && worked < NEEDED_SHARE * all;
    return Object.entries(this.shares).filter(isShort).map(shareText);
  }

  toString() {
    const counts = Object.entries(this.counts).map(([name, count]) => `${count} ${name}`);
    const shares = Object.entries(this.shares).map(shareText);
    return `${counts.join(", ")}.\nWhere the user touched other things, these just worked, with no card: ${shares.join(", ")}.`;
  }
}

const shareText = ([kind, { all, worked }]) => `${worked} of ${all} ${kind} (${((100 * worked) / all).toFixed(1)}%)`;
