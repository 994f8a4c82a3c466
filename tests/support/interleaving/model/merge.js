// What may come of making a change in a world that has moved on since the change was planned. Approve, Undo and Redo
// are all this one merge. Where several outcomes are right it calls `choose`, and the oracle tries each.
//
// A change has its `base` world and its `units`:
//
//   {set: key, to}                   one that `isIncidental` is part of a change to a whole, and may go with its owner
//   {add: id, order, facts, lists}   `order` is its list with it in place. One that comes back has its `source` world
//   {remove: id}
//   {move: id, order}
//   {sort: list, order}              `order` holds only the ids that are sorted
//
// Units of one `group` are made together or not at all. One that `isLeftOver` from an earlier try may stay so.

import { GONE, rivalsBetween } from "./rivals.js";
import { ANY, among, Either, isReordered, isSameList, listOf, ownersOf, parentOf, withOwners } from "./world.js";

const range = (first, last) => Array.from({ length: last - first + 1 }, (_, offset) => first + offset);

export class Merge {
  /** Whether the two sides changed the same thing beyond doubt. */
  collides = false;
  /** Whether the product has any reason to ask. */
  isInDoubt = false;
  hasTakenRival = false;
  /** What the receipt's claim would be untrue of. */
  untruths = [];
  /** The values of others that it meets, which a card has to show before they are overwritten. */
  contested = [];
  #made = [];
  #left = [];
  #chosen = new Map();

  /**
   * The terms are `direction` ("apply", "undo" or "redo"), `isComplete` (the receipt says that all of it was made),
   * `mayLeave` (a card or a fault excuses leaving what does not collide) and `mayOverwrite`.
   */
  constructor(world, { base, units }, { rules, choose, standIns, ...terms }) {
    Object.assign(this, { before: world, world: world.copy(), base, units, rules, choose, standIns, terms });
    this.rivalsOf = rivalsBetween(base, world, rules);
    for (const unit of units) {
      if (unit.set) this.#set(unit);
      else if (unit.add) this.#add(unit);
      else if (unit.remove) this.#remove(unit);
      else if (unit.move) this.#move(unit);
      else this.#sort(unit);
    }
    if (!terms.mayOverwrite) return;
    for (const id of rules.forfeits(this)) if (choose(2)) this.#take({ remove: id }, id);
    for (const passage of rules.revivals(this)) if (choose(2)) for (const unit of passage) this.#add(unit);
  }

  /** The units that take back what was made. It can be asked once the file has settled every `Either`. */
  get inverse() {
    return this.#made.flatMap(({ inverse, either }) => (either && !isTaken(either) ? [] : inverse)).reverse();
  }

  /** The units that were made, on the things that the product took for theirs. */
  get made() {
    const taken = this.#made.filter(({ either }) => !either || isTaken(either));
    return taken.map(({ unit, inverse }) => ({
      ...unit,
      ...(unit.set && { set: inverse.set }),
      ...(unit.remove && { remove: inverse.add }),
    }));
  }

  /** The units that were not made. */
  get rest() {
    const passedOver = this.#made.filter(({ either }) => either && !isTaken(either)).map(({ unit }) => unit);
    return [...this.#left, ...passedOver].sort((one, other) => this.units.indexOf(one) - this.units.indexOf(other));
  }

  #once(key, decide) {
    if (!this.#chosen.has(key)) this.#chosen.set(key, decide());
    return this.#chosen.get(key);
  }

  #pick(options, subject) {
    return options[this.choose(options.length, subject)];
  }

  #read(key) {
    const value = this.world.facts.get(key);
    if (value instanceof Either && !value.isSettled) value.settle(this.#pick(value.options));
    return this.world.get(key);
  }

  /** The thing that the product may have taken `id` for. */
  #standIn(id, moreRivals = []) {
    return this.#once(id, () => {
      const rivals = [...this.rivalsOf(id), ...moreRivals];
      if (rivals.length > 0) this.isInDoubt = true;
      // The product most likely takes the same line as for the call before.
      const isAsBefore = (other) => Number(other === this.standIns.get(id));
      const options = [id, ...rivals].sort((one, other) => isAsBefore(other) - isAsBefore(one));
      const standIn = this.#pick(options, id);
      this.standIns.set(id, standIn);
      this.hasTakenRival ||= standIn !== id;
      return standIn;
    });
  }

  /** The line that a formula may have been made to refer to, in the place of `id`. */
  #referent(id) {
    const name = `${id} referent`;
    return this.#once(name, () => this.#pick([id, ...this.rivalsOf(id).filter((rival) => rival !== GONE)], name));
  }

  /** A line that cannot be told from its rivals may be left unfilled or unsorted, if the receipt admits it. */
  #isPassedOver(id) {
    const { isComplete, mayLeave } = this.terms;
    const name = `${id} passed over`;
    return !isComplete && mayLeave && this.#once(name, () => this.rivalsOf(id).length > 0 && this.choose(2, name) > 0);
  }

  #noteCollision(unit, ids) {
    this.isInDoubt = true;
    if (!unit.isLeftOver && ids.every((id) => this.rivalsOf(id).length === 0)) this.collides = true;
  }

  /** "make", "leave" or "either". */
  #verdict(unit, collides) {
    const { isComplete, mayLeave, mayOverwrite } = this.terms;
    if (unit.isLeftOver) this.isInDoubt = true;
    if (collides && !mayOverwrite) return "leave";
    return !isComplete && (mayLeave || unit.isLeftOver) ? "either" : "make";
  }

  #isMade(unit, collides) {
    const verdict = this.#verdict(unit, collides);
    return verdict === "either" ? this.#once(unit.group ?? unit, () => this.choose(2) === 0) : verdict === "make";
  }

  /** "Undone" is still true where nothing of ours is left to see. "Done" never is. */
  #leave(unit, isOursStillThere) {
    this.isInDoubt = true;
    this.#left.push(unit);
    if (this.terms.isComplete && (isOursStillThere || this.terms.direction !== "undo")) this.untruths.push(unit);
  }

  #loosen(unit) {
    for (const key of this.rules.officeChooses(unit, this)) this.world.set(key, ANY);
  }

  #set(unit) {
    const key = withOwners(unit.set, (id) => this.#standIn(id));
    if (!ownersOf(key).every((id) => id !== GONE && this.world.has(id))) {
      const [owner] = ownersOf(key);
      const isInherited =
        this.world.has(parentOf(owner)) && (unit.isIncidental || this.rules.wasTypedOver(owner, this));
      if (!isInherited) return this.#leave(unit, false);
      // What was typed over a word has taken on its look.
      return this.#loosen(unit);
    }
    const { same } = this.rules;
    const [now, expected] = [this.#read(key), this.base.get(unit.set)];
    const collides = !same(now, expected);
    if (now !== ANY && same(now, unit.to)) {
      this.isInDoubt ||= collides;
      return;
    }
    if (collides) this.#noteCollision(unit, ownersOf(unit.set));
    const verdict = this.#verdict(unit, collides);
    if (verdict === "leave") return this.#leave(unit, false);
    if (collides) this.contested.push(now);
    const to = this.rules.withReferents(unit.to, (id) => this.#referent(id));
    const either = verdict === "either" ? new Either(to, now) : undefined;
    this.world.set(key, either ?? to);
    this.#made.push({ unit, either, inverse: { ...unit, set: key, to: now, isLeftOver: false } });
    this.#loosen(unit);
  }

  /** Anywhere between its old neighbours. If those have changed sides, beside either of them or at its old number. */
  #positions(id, order, list) {
    if (this.rules.isShuffled(this.base, this.before, id)) {
      // What is new has no place among sorted lines that the model could have meant. What was there has to come back.
      this.isInDoubt ||= this.terms.direction === "apply";
      // Its old number is the likeliest, and so is tried first.
      const old = among(order.slice(0, order.indexOf(id)), list).length;
      return [...new Set([old, ...range(0, list.length)])];
    }
    const at = order.indexOf(id);
    const previous = order.slice(0, at).findLast((other) => list.includes(other));
    const next = order.slice(at + 1).find((other) => list.includes(other));
    const [first, last] = [list.indexOf(previous) + 1, next ? list.indexOf(next) : list.length];
    if (first > last) this.isInDoubt = true;
    const positions = first <= last ? range(first, last) : [first, last, Math.min(at, list.length)];
    const rivalsAt = (neighbour) =>
      (neighbour ? this.rivalsOf(neighbour) : []).map((rival) => list.indexOf(rival)).filter((index) => index >= 0);
    const [afterPrevious, beforeNext] = [rivalsAt(previous).map((index) => index + 1), rivalsAt(next)];
    if (afterPrevious.length > 0 && beforeNext.length > 0) this.isInDoubt = true;
    return [...new Set([...positions, ...afterPrevious, ...beforeNext])];
  }

  #place(id, order) {
    const list = this.world.list(listOf(id)).filter((other) => other !== id);
    this.world.lists.set(listOf(id), list.toSpliced(this.#pick(this.#positions(id, order, list)), 0, id));
  }

  #add(unit) {
    const { add: id, group, beside } = unit;
    if (this.world.has(id)) return;
    if (!this.world.has(parentOf(id))) return this.#leave(unit, false);
    if (!this.#isMade(unit, false)) return this.#leave(unit, true);
    this.#place(id, unit.order);
    for (const [name, list] of unit.lists ?? []) this.world.lists.set(name, list);
    for (const [set, to] of unit.facts ?? []) {
      const key = withOwners(set, (owner) => (this.#isPassedOver(owner) ? GONE : this.#standIn(owner)));
      if (ownersOf(key).every((owner) => owner !== GONE && this.world.has(owner))) this.world.set(key, to);
      else this.#leave({ set, to }, false);
    }
    this.#loosen(unit);
    this.#made.push({ unit, inverse: { remove: id, group, beside } });
  }

  #remove(unit) {
    // A sheet's row is one line in each table on it. Once a table has been sorted alone, either may stand for the row.
    const level = (unit.beside ?? []).filter((other) => this.before.has(other));
    const atTheirLevel = level.map((other) => this.before.list(listOf(unit.remove))[this.before.indexOf(other)]);
    const id = this.#standIn(
      unit.remove,
      [...new Set(atTheirLevel)].filter((other) => other && other !== unit.remove),
    );
    if (id === GONE || !this.world.has(id)) {
      this.isInDoubt = true;
      if (this.rules.wasTypedOver(unit.remove, this)) this.#noteCollision(unit, []);
      return;
    }
    const asItWas = (key) => this.base.get(withOwners(key, (owner) => (owner === id ? unit.remove : owner)));
    const isNew = (key) => this.#read(key) !== undefined && !this.rules.same(this.#read(key), asItWas(key));
    const changed = this.world.keysUnder(id).filter(isNew);
    const collides = changed.some((key) => this.rules.isContent(key));
    if (changed.length > 0 || this.base.keysUnder(unit.remove).some((key) => !this.world.facts.has(key)))
      this.isInDoubt = true;
    if (collides) this.#noteCollision(unit, [unit.remove]);
    this.contested.push(...changed.map((key) => this.#read(key)));
    if (this.#isMade(unit, collides)) this.#take(unit, id);
    else this.#leave(unit, true);
  }

  #take(unit, id) {
    const { world } = this;
    const [order, keys] = [world.list(listOf(id)), world.keysUnder(id)];
    const facts = keys.map((key) => [key, this.#read(key)]);
    for (const key of keys) world.facts.delete(key);
    world.lists.set(listOf(id), order.toSpliced(order.indexOf(id), 1));
    const { group, beside } = unit;
    this.#made.push({ unit, inverse: { add: id, order, facts, source: this.before, group, beside } });
  }

  #move(unit) {
    const { move: id, order } = unit;
    if (!this.world.has(id)) return this.#leave(unit, false);
    const [base, now] = [this.base.list(listOf(id)), this.world.list(listOf(id))];
    const without = (list) => list.filter((other) => other !== id);
    // A swap of two neighbours can be a move of either.
    const distance = Math.abs(among(base, now).indexOf(id) - among(now, base).indexOf(id));
    const collides = distance > 1 && !isReordered(without(base), without(now));
    if (isReordered(base, now)) this.isInDoubt = true;
    if (!isReordered(order, now)) return;
    if (!this.#isMade(unit, collides)) return this.#leave(unit, !isReordered(base, now));
    this.#place(id, order);
    this.#made.push({ unit, inverse: { move: id, order: now } });
  }

  #sort(unit) {
    const name = unit.sort;
    if (!this.world.has(parentOf(`${name}/`))) return this.#leave(unit, false);
    const [base, now] = [this.base.list(name), this.world.list(name)];
    const isFilled = (id) => this.world.keysUnder(id).some((key) => this.rules.isContent(key));
    // A blank line that was moved among the others looks like one that was deleted and one that is new.
    const movedBlanks = movedAlone(among(base, now), among(now, base), isFilled);
    const isNew = movedBlanks.length > 0 && this.choose(2) > 0;
    const order = unit.order.filter((id) => !(isNew && movedBlanks.includes(id)) && !this.#isPassedOver(id));
    const [wanted, present] = [among(order, now), among(now, order)];
    if (order.some((id) => this.rivalsOf(id).length > 0)) this.isInDoubt = true;
    const collides = isReordered(among(base, order), present);
    if (collides) this.isInDoubt = true;
    // The card of a sort shows an order that was worked out from its lines as they were.
    const isEdited = (id) =>
      [this.base, this.world].some((world) =>
        world.keysUnder(id).some((key) => this.base.get(key) !== this.world.get(key)),
      );
    if (this.terms.direction === "apply" && (!isSameList(base, now) || order.some(isEdited))) this.isInDoubt = true;
    if (isSameList(wanted, present)) return;
    // Where the user has made the very order that is wanted, only blank lines are left to go back.
    const isAgreed = collides && isSameList(wanted.filter(isFilled), present.filter(isFilled)) && this.choose(2);
    if (!this.#isMade(unit, collides && !isAgreed)) return this.#leave(unit, !collides);
    const [first, last] = [now.indexOf(present[0]), now.indexOf(present.at(-1))];
    const span = now.slice(first, last + 1);
    const sorted = span.length === wanted.length ? wanted : this.#pick(withNewcomers(wanted, span));
    this.world.lists.set(name, now.toSpliced(first, span.length, ...sorted));
    this.#made.push({ unit, inverse: { sort: name, order: present } });
  }
}

const isTaken = (either) => either.value === either.options[0];

/** The blank lines that follow another filled one than before, if the filled ones have kept their order. */
function movedAlone(base, now, isFilled) {
  if (isSameList(base, now)) return [];
  const filled = new Set(base.filter(isFilled));
  if (isReordered([...filled], now)) return [];
  const previous = (list, id) => list.slice(0, list.indexOf(id)).findLast((other) => filled.has(other));
  return base.filter((id) => !filled.has(id) && previous(base, id) !== previous(now, id));
}

/** Lines that came among sorted ones may keep their numbers, or stay with the line before or after, or go last. */
function withNewcomers(wanted, span) {
  const isNew = (id) => !wanted.includes(id);
  const following = (list, id) => {
    const after = list.slice(list.indexOf(id) + 1);
    return after.slice(
      0,
      Math.max(
        after.findIndex((other) => !isNew(other)),
        0,
      ),
    );
  };
  const queue = [...wanted];
  return [
    span.map((id) => (isNew(id) ? id : queue.shift())),
    wanted.flatMap((id) => [id, ...following(span, id)]),
    wanted.flatMap((id) => [...following(span.toReversed(), id).reverse(), id]),
    [...wanted, ...span.filter(isNew)],
  ];
}
