// The rule for rows and columns that no observer of content could tell apart.
//
// Office gives a row no id, so two histories can leave the same file: deleting the first of two equal rows, or the
// second. The oracle knows which one happened, and the product cannot. So a line has a *rival* where another history,
// no longer than the shortest in which the line is where it truly is, gives the same values with the rival in its role.
// `GONE` is a rival where such a history deletes the line. The product may then act on the line, or on a rival, or ask.
// Without rivals there is one right place, and no other passes.
//
// A history's length counts 1 for each line that is inserted, deleted, filled in or emptied, and from 0.5 to 1.5 for
// another edit of a line, by the share of its filled cells that differ. Among lines that were sorted or moved, the
// order is no evidence at all, so one that shares nothing with what it was counts as deleted and inserted.

import { among, kindOf, listOf, parentOf } from "./world.js";

export const GONE = "gone";
const ROUNDING = 1e-9;

/** The values of each line by its id, in the lines across it that both worlds have. */
function linesOf(world, other, list) {
  const isRows = list.endsWith(".rows");
  const across = `${parentOf(`${list}/`)}.${isRows ? "columns" : "rows"}`;
  const shared = among(world.list(across), other.list(across)).sort();
  const value = (line, cross) => world.get(isRows ? `${line} ${cross} value` : `${cross} ${line} value`);
  return new Map(world.list(list).map((line) => [line, shared.map((cross) => value(line, cross))]));
}

const isBlank = (values) => values.every((value) => value === undefined);

export class Rivals {
  /** `isEndless` says that blank lines follow the last, as in a sheet. */
  constructor(base, now, list, { same, isEndless }) {
    Object.assign(this, { same, isEndless, base: linesOf(base, now, list), now: linesOf(now, base, list) });
    this.baseIds = base.list(list);
    const putBack = (ids) => {
      const inOldOrder = among(this.baseIds, ids);
      return now.list(list).map((id) => (ids.includes(id) ? inOldOrder.shift() : id));
    };
    const kept = among(now.list(list), this.baseIds);
    // Lines that were sorted or moved are put back, so that the others can be aligned. A blank one that was moved looks
    // like one deleted and one inserted, so it stays.
    this.nowIds = putBack(kept.filter((id) => !isBlank(this.base.get(id)) && !isBlank(this.now.get(id))));
    const isMoved = putBack(kept).map((id, at) => id !== now.list(list)[at]);
    const shuffled = isMoved.includes(true)
      ? now.list(list).slice(isMoved.indexOf(true), isMoved.lastIndexOf(true) + 1)
      : [];
    this.shuffled = new Set(shuffled);
    this.costs = this.baseIds.map((old) => this.nowIds.map((id) => this.#cost(old, id)));
    this.before = this.#shortest(false);
    this.after = this.#shortest(true);
  }

  static concern(id) {
    return ["rows", "columns"].includes(kindOf(id));
  }

  /** Of making the line `old` of the base into the present line `id`. Either may not have been there. */
  #cost(old, id) {
    const [one, other] = [this.base.get(old), this.now.get(id)];
    if (!one || !other) return one || other ? 1 : 0;
    if (isBlank(one) !== isBlank(other)) return 1;
    let [filled, differing] = [0, 0];
    for (const [at, value] of one.entries()) {
      if (value !== undefined || other[at] !== undefined) filled++;
      if (!this.same(value, other[at])) differing++;
    }
    if (differing > 0 && differing === filled && this.shuffled.has(old)) return 2;
    return differing && 0.5 + differing / filled;
  }

  /** The length of the shortest history for each pair of beginnings of the two lists, or of endings. */
  #shortest(isFromEnd) {
    const [olds, ids] = [this.baseIds, this.nowIds];
    const at = (list, count) => (isFromEnd ? list.length - count : count - 1);
    const alone = (values, isPastTheOther) => (this.isEndless && isPastTheOther && isBlank(values) ? 0 : 1);
    const table = Array.from({ length: olds.length + 1 }, () => Array(ids.length + 1).fill(0));
    for (let i = 0; i <= olds.length; i++)
      for (let j = i === 0 ? 1 : 0; j <= ids.length; j++) {
        const [old, id] = [at(olds, i), at(ids, j)];
        table[i][j] = Math.min(
          i && j ? table[i - 1][j - 1] + this.costs[old][id] : Infinity,
          i ? table[i - 1][j] + alone(this.base.get(olds[old]), j === (isFromEnd ? 0 : ids.length)) : Infinity,
          j ? table[i][j - 1] + alone(this.now.get(ids[id]), i === (isFromEnd ? 0 : olds.length)) : Infinity,
        );
      }
    return table;
  }

  /** The length of the shortest history in which the line `old` became `id`, or is `GONE`. */
  #through(old, id) {
    const [i, count] = [this.baseIds.indexOf(old), this.nowIds.length];
    const rest = this.after[this.baseIds.length - i - 1];
    if (id === GONE) return Math.min(...this.before[i].map((cost, j) => cost + 1 + rest[count - j]));
    const j = this.nowIds.indexOf(id);
    return this.before[i][j] + this.costs[i][j] + rest[count - j - 1];
  }

  /** Whether the two lines could have changed places at no cost. */
  #canSwap(line, other) {
    if (!this.shuffled.has(line) && !this.shuffled.has(other)) return false;
    const swapped = this.#cost(line, other) + this.#cost(other, line);
    return swapped <= this.#cost(line, line) + this.#cost(other, other) + ROUNDING;
  }

  of(line) {
    if (!this.base.has(line)) return [];
    const truth = this.now.has(line) ? line : GONE;
    const limit = this.#through(line, truth) + ROUNDING;
    const isRival = (id) => this.#through(line, id) <= limit || (id !== GONE && this.#canSwap(line, id));
    const rivals = [...this.nowIds, GONE].filter((id) => id !== truth && isRival(id));
    const isLikeOneGone = this.baseIds.some((old) => old !== line && !this.now.has(old) && this.#canSwap(line, old));
    return isLikeOneGone && truth !== GONE && !rivals.includes(GONE) ? [...rivals, GONE] : rivals;
  }
}

/** Gives the rivals of an id between two worlds. Only rows and columns have any, as all else has an id in Office. */
export function rivalsBetween(base, now, rules) {
  const byList = new Map();
  return (id) => {
    if (base === now || !Rivals.concern(id) || !now.has(parentOf(id))) return [];
    if (!byList.has(listOf(id))) byList.set(listOf(id), new Rivals(base, now, listOf(id), rules));
    return byList.get(listOf(id)).of(id);
  };
}
