// The parts of our edits that are taken back one by one: some words, some paragraphs, or one look.
//
// A step remembers its surroundings from when it was last written. While they are the same it is *exact*: the result
// of reversing it is known. It is also *apart* if content can tell its place, so that there is no reason for a card.

import { looksText, present, UNFORESEEN } from "./model.js";

const PLAIN_TEXT_LOSES = Object.fromEntries(
  ["bold", "italic", "color", "style", "alignment"].map((look) => [look, UNFORESEEN]),
);

const ids = (things) => things.map((thing) => thing?.id);
const wordState = (word) => [word.id, word.isGone, looksText(word.looks)];
const paragraphState = ({ words, looks, version }) => [present(words).map(wordState), looksText(looks), version];

/** The nearest things that are there, before and after `own`. */
function neighbours(all, own) {
  const others = (things) => present(things).filter((thing) => !own.includes(thing));
  const index = all.indexOf(own[0]);
  return [others(all.slice(0, index)).at(-1), others(all.slice(index))[0]];
}

/**
 * A kind of step has `state(model)`, the surroundings that matter; `places(model)`, the paragraphs by which it is
 * found; and `assignments()`, each as [thing, field, value], which reverse it.
 */
class Step {
  /** Whether it is in the document. */
  isIn = false;
  /** Set once it has been reversed in surroundings that had changed. What it then holds is not known. */
  isLoose = false;
  #remembered;

  #twins(model) {
    return this.places(model).map((paragraph) => ids(model.twinsOf(paragraph)));
  }

  /** Once the user has made a twin of a place and changed one of the two, content cannot tell which is the original. */
  #state(model) {
    return JSON.stringify([this.state(model), this.places(model).map(({ copies }) => copies)]);
  }

  remember(model) {
    const state = this.#state(model);
    this.#remembered = { model, state, twins: this.#twins(model), reorders: model.reorders };
  }

  isExact(model) {
    const then = this.#remembered;
    if (this.isLoose || then.model !== model || then.state !== this.#state(model)) return false;
    const now = this.#twins(model);
    if ([...then.twins, ...now].every((twins) => twins.length === 1)) return true;
    const known = new Set(then.twins.flat());
    return then.reorders === model.reorders && now.flat().every((id) => known.has(id));
  }

  isApart(model) {
    const shared = (groups) => JSON.stringify(groups.filter((twins) => twins.length > 1));
    return this.isExact(model) && shared(this.#remembered.twins) === shared(this.#twins(model));
  }

  /** Whether it is about things of this model. When the oracle cannot follow a result, it starts a new one. */
  isKnown(model) {
    return this.#remembered.model === model;
  }

  collides() {
    return false;
  }

  /** Makes the step hold what the user put in its place, as *Undo anyway* does. */
  takeOver() {}
}

/** Things that come and go together. */
class Exchange extends Step {
  constructor({ added = [], removed = [] }) {
    super();
    Object.assign(this, { added, removed });
  }

  get standing() {
    return this.isIn ? this.added : this.removed;
  }

  get returning() {
    return this.isIn ? this.removed : this.added;
  }

  assignments() {
    return [...this.standing.map((it) => [it, "isGone", true]), ...this.returning.map((it) => [it, "isGone", false])];
  }
}

export class WordsStep extends Exchange {
  get #all() {
    return [...this.removed, ...this.added];
  }

  places(model) {
    return [model.homeOf(this.#all[0])].filter(Boolean);
  }

  state(model) {
    const words = model.homeOf(this.#all[0])?.words ?? [];
    const positions = this.#all.map((word) => words.indexOf(word));
    const between = present(words.slice(Math.min(...positions), Math.max(...positions) + 1));
    // Words that are absent are found by what stands beside their place.
    const beside = this.standing.length > 0 ? [] : neighbours(words, this.#all);
    const isWhole = positions.every((position) => position >= 0);
    return [isWhole, this.#all.map(wordState), ids(between), beside.map((word) => word && wordState(word))];
  }

  /** The user's word that was typed over the only word of this step. */
  #rival(model) {
    const rival = this.standing.length === 1 ? this.standing[0].typedOverBy : undefined;
    return rival && !rival.isGone && model.homeOf(rival) && this.returning.length > 0 ? rival : undefined;
  }

  collides(model) {
    return Boolean(this.#rival(model));
  }

  takeOver(model) {
    if (this.collides(model)) this[this.isIn ? "added" : "removed"] = [this.#rival(model)];
  }
}

/** Paragraphs, rows or a column. A move is the same paragraphs in other slots. */
export class BlocksStep extends Exchange {
  /** The ids of the words that were no tracked insertion before the step. */
  #untracked;

  /** `isApproximate` says that they come back as plain text. */
  constructor(slots, { isApproximate = false, isColumn = false } = {}) {
    super(slots);
    Object.assign(this, { isApproximate, isColumn });
    this.isMove = this.added.length > 0 && this.removed.length > 0;
  }

  remember(model) {
    super.remember(model);
    const words = this.removed.flatMap(({ paragraph }) => present(paragraph.words));
    if (!this.isIn) this.#untracked = new Set(ids(words.filter(({ looks }) => !looks.inserted)));
  }

  #beside(model) {
    const gaps = this.isColumn ? this.returning.map((slot) => [slot]) : [this.returning];
    return gaps.filter((gap) => gap.length > 0).flatMap((gap) => neighbours(model.slots, gap));
  }

  places(model) {
    return [...present(this.standing), ...this.#beside(model)].filter(Boolean).map(({ paragraph }) => paragraph);
  }

  state(model) {
    const own = this.standing.map(({ isGone, moves, paragraph }) => [isGone, moves, paragraphState(paragraph)]);
    const beside = this.#beside(model).map((slot) => slot && [slot.id, slot.moves, slot.paragraph.version]);
    // What the user puts among moved paragraphs or in a column has no single right place afterwards.
    const tables = new Set(this.isColumn ? this.places(model).map(({ seen }) => seen.cell?.row.table) : []);
    const cells = model.paragraphs.filter(({ seen }) => tables.has(seen.cell?.row.table));
    const inCells = this.standing.flatMap(({ paragraph: { cell } }) =>
      model.paragraphs.filter((other) => cell && (this.isColumn ? other.cell === cell : other.cell?.row === cell.row)),
    );
    const order = this.isMove ? this.standing.map((slot) => neighbours(model.slots, [slot])[1]).slice(0, -1) : [];
    return [own, beside, this.returning.map(({ isGone }) => isGone), ids(cells), ids(inCells), ids(order)];
  }

  assignments() {
    const things = this.returning.flatMap(({ paragraph }) => [paragraph, ...paragraph.words]);
    return [...super.assignments(), ...things.map((thing) => [thing, "looks", this.#returningLooks(thing)])];
  }

  #returningLooks({ id, looks }) {
    if (this.isApproximate) return { ...looks, ...PLAIN_TEXT_LOSES, inserted: looks?.inserted && UNFORESEEN };
    if (!this.isMove) return looks;
    // A tracked move makes an insertion of its words, which its undo has to take away.
    return { ...looks, inserted: this.isIn && this.#untracked.has(id) ? undefined : UNFORESEEN };
  }
}

/** One look of some words or of a paragraph. A comment is a look of its words. */
export class LookStep extends Step {
  constructor(targets, key, value) {
    super();
    Object.assign(this, { targets, key });
    this.values = { before: targets.map(({ looks }) => looks[key]), after: targets.map(() => value) };
  }

  #home(model, target) {
    return target.words ? model.slotOf(target)?.paragraph : model.homeOf(target);
  }

  places(model) {
    return [...new Set(this.targets.map((target) => this.#home(model, target)))].filter(Boolean);
  }

  state(model) {
    const isRelated = (key) => key === this.key || (key.startsWith("comment") && this.key.startsWith("comment"));
    const related = ({ looks }) =>
      looksText(Object.fromEntries(Object.entries(looks).filter(([key]) => isRelated(key))));
    const own = this.targets.map((it) => [it.isGone, it.version, Boolean(this.#home(model, it)), related(it)]);
    // Words that the user typed among these, or that took the look from them, may or may not go with them.
    const around = this.places(model).map(({ words }) => {
      const there = present(words);
      const positions = this.targets.map((target) => there.indexOf(target)).filter((position) => position >= 0);
      const isAmong = (_, at) => at >= positions[0] && at <= positions.at(-1);
      return ids(there.filter((word, at) => isAmong(word, at) || word.looks[this.key]));
    });
    return [own, around];
  }

  collides(model) {
    const isThird = (target, at) => {
      const value = target.looks[this.key];
      return value && value !== this.values.before[at] && value !== this.values.after[at];
    };
    return this.targets.some((target, at) => !target.isGone && this.#home(model, target) && isThird(target, at));
  }

  takeOver() {
    this.values[this.isIn ? "after" : "before"] = this.targets.map(({ looks }) => looks[this.key]);
  }

  assignments() {
    const values = this.values[this.isIn ? "before" : "after"];
    // The looks are worked out when they are assigned, as another step may change the same word.
    return this.targets.map((target, at) => [
      target,
      "looks",
      (looks) => looks && { ...looks, [this.key]: values[at] },
    ]);
  }
}

/** Reverses steps in the model, and gives the function that takes that back. */
export function tryReversing(steps) {
  const saved = [];
  for (const [thing, field, value] of steps.flatMap((step) => step.assignments())) {
    saved.push([thing, field, thing[field]]);
    thing[field] = typeof value === "function" ? value(thing[field]) : value;
  }
  return () => {
    for (const [thing, field, value] of saved.reverse()) thing[field] = value;
  };
}
