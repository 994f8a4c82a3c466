// A document as the oracle knows it: ordered lists of things that keep their identity, and facts about those things.
//
// An id is a path, such as `sheets/1.blocks/2.rows/7`, so it names its list and its parents. The key of a fact is the
// ids that own it and then a property: `ROW COLUMN value` for a cell, `WORD bold` for a word. What is empty has no fact.

/** The value of a fact that Office chooses, such as the format that a new row inherits. */
export const ANY = Symbol("anything");

/** The value of a fact that may or may not have been written. Looking at the file settles it. */
export class Either {
  isSettled = false;

  constructor(...options) {
    this.options = options;
    this.value = options[0];
  }

  settle(value) {
    Object.assign(this, { value, isSettled: true });
  }
}

export const listOf = (id) => id.slice(0, id.lastIndexOf("/"));
export const parentOf = (id) => id.slice(0, Math.max(id.lastIndexOf("."), 0));
/** Such as "rows". */
export const kindOf = (id) => listOf(id).split(".").at(-1);
export const ownersOf = (key) => key.split(" ").slice(0, -1);
export const propertyOf = (key) => key.slice(key.lastIndexOf(" ") + 1);
export const withOwners = (key, change) => [...ownersOf(key).map(change), propertyOf(key)].join(" ");

export class World {
  /** A list is never changed in place. Those of a removed thing stay, for when it comes back. */
  constructor(lists = new Map(), facts = new Map()) {
    Object.assign(this, { lists, facts });
  }

  copy() {
    return new World(new Map(this.lists), new Map(this.facts));
  }

  list(name) {
    return this.lists.get(name) ?? [];
  }

  indexOf(id) {
    return this.list(listOf(id)).indexOf(id);
  }

  has(id) {
    return id === "" || (this.indexOf(id) >= 0 && this.has(parentOf(id)));
  }

  get(key) {
    const value = this.facts.get(key);
    return value instanceof Either ? value.value : value;
  }

  set(key, value) {
    if (value === undefined) this.facts.delete(key);
    else this.facts.set(key, value);
  }

  /** The keys of the facts about a thing, and about all that is in it. */
  keysUnder(id) {
    const [own, inner] = [`${id} `, `${id}.`];
    return [...this.facts.keys()].filter((key) => key.includes(own) || key.includes(inner));
  }
}

/** Those of `ids` that are also in `others`. */
export const among = (ids, others) => ids.filter((id) => others.includes(id));
export const isSameList = (one, other) => one.length === other.length && one.every((id, at) => id === other[at]);
export const isReordered = (base, now) => !isSameList(among(base, now), among(now, base));
