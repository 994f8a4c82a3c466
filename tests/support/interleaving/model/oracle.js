// The part of an oracle that Excel and PowerPoint share. It keeps a world of its own, works out every world that may
// rightly come of a step, and demands that the workbench's state be one of them.
//
// A host extends it with `look()`, which reads the workbench, `factsIn(seen, world)`, which reads facts off that by the
// positions that the world gives its things, `nameOf(key, world)` and `picture(seen)` for the story, and its moves. An
// edit of ours has its `units`.

import assert from "node:assert/strict";
import { Merge } from "./merge.js";
import { rivalsBetween } from "./rivals.js";
import { bestOutcome } from "./search.js";
import { ANY, Either, World } from "./world.js";

const COMPLETE = { apply: "done", undo: "undone", redo: "done" };
const UNTOUCHED = { apply: "not done", undo: "done", redo: "undone" };
const OPPOSITE = { undo: "redo", redo: "undo" };

const shown = (value) => (value === undefined ? "nothing" : JSON.stringify(value).replace(/[a-z]+\/\d+\./g, ""));
const leftOver = (units) => units.map((unit) => ({ ...unit, isLeftOver: true }));
const madeBy = ({ before, made }) => ({ base: before, units: made });

export class Oracle {
  world = new World();
  /** The workbench's state, as `look` last gave it. */
  seen;
  /** The world that the open card shows. */
  #planned;
  #count = 0;

  constructor(desk) {
    this.desk = desk;
    /** What a host may refine of a merge. */
    this.rules = {
      same: (one, other) => one === other || one === ANY || other === ANY,
      /** Whether removing a thing costs the user their work, if they have changed this fact about it. */
      isContent: () => true,
      /** The keys of the facts that Office decides when this unit is made. */
      officeChooses: () => [],
      /** A value with each id that it refers to replaced by what the second argument gives for it. */
      withReferents: (value) => value,
      /** Whether the order around a thing says nothing any more of where it belongs. */
      isShuffled: () => false,
      /** Whether the user has put something in the place of a thing that is gone. */
      wasTypedOver: () => false,
      /** The things of the user's that "overwrite" may remove besides. */
      forfeits: () => [],
      /** The lists of units that "overwrite" may make besides, each as a whole. */
      revivals: () => [],
    };
  }

  newId(list) {
    return `${list}/${++this.#count}`;
  }

  /** A word that is nowhere else, not even inside another. */
  newWord(prefix) {
    return `${prefix}${++this.#count}x`;
  }

  /** Lets a host note the units that are about to be made. */
  expectUnits(_units) {}

  /** Makes the units as the user has just made them in the workbench. */
  async userDid(units, ...actions) {
    await this.desk.workbench.act(...actions);
    const step = { change: { base: this.world, units }, terms: { direction: "apply", isComplete: true } };
    await this.#judge([step], "the oracle has lost track of the user's own edit");
  }

  /** To be called with each edit of ours, as it is planned. */
  proposed(edit) {
    this.#planned = this.world;
    return edit && Object.assign(edit, { undo: [], redo: [] });
  }

  isApart(edit) {
    return this.#foreseen([{ base: this.#planned, units: edit.units }], "apply") === "apart";
  }

  async applied(outcomes) {
    const made = outcomes.filter(({ status }) => status !== UNTOUCHED.apply);
    const steps = made.map(({ edit, status }) => ({
      // The user can have been at work only before the first of these calls. The others were planned after it.
      change: { base: edit === outcomes[0].edit ? this.#planned : undefined, units: edit.units },
      terms: { direction: "apply", isComplete: status === "done", mayLeave: true },
      isPart: status === "partial",
    }));
    const merges = await this.#judge(steps, "the file is not what the calls' receipts say");
    for (const [at, { edit, status }] of made.entries()) {
      edit.isOnRivals = merges[at].hasTakenRival;
      const { world, inverse, rest, base } = merges[at];
      // Where it is not known what landed, the product has to treat every cell as perhaps ours.
      const perhaps = rest.filter((unit) => unit.set).map(({ set }) => ({ set, to: world.get(set) }));
      edit.undo = [{ base: world, units: [...inverse, ...leftOver(perhaps)], takesBack: madeBy(merges[at]) }];
      edit.redo = status === "done" ? [] : [{ base, units: leftOver(rest) }];
    }
    this.#planned = this.world;
  }

  foresee(edits, direction) {
    const inOrder = direction === "undo" ? edits.toReversed() : edits;
    return this.#foreseen(
      inOrder.flatMap((edit) => edit[direction].toReversed()),
      direction,
    );
  }

  #foreseen(changes, direction) {
    const merges = this.#merged(
      changes.map((change) => ({ change, terms: { direction } })),
      () => 0,
    );
    if (merges.some((merge) => merge.collides)) return "collides";
    return merges.some((merge) => merge.isInDoubt) ? "open" : "apart";
  }

  async reversed({ direction, card, answer, outcomes, wasCut }) {
    const inOrder = direction === "undo" ? outcomes.toReversed() : outcomes;
    const touched = inOrder.filter(({ status }) => status !== UNTOUCHED[direction]);
    const steps = touched.flatMap(({ edit, status }) =>
      edit[direction].toReversed().map((change) => ({
        edit,
        change,
        terms: {
          direction,
          isComplete: status === COMPLETE[direction],
          mayLeave: wasCut || answer !== undefined,
          mayOverwrite: answer === "overwrite",
        },
      })),
    );
    const merges = await this.#judge(steps, `the file is not what this ${direction} and its receipt allow`);
    if (answer === "overwrite") this.#expectShown(card, merges);
    for (const { edit } of touched) edit[direction] = [];
    for (const [at, { edit, change, terms }] of steps.entries()) {
      const { world, inverse, rest, hasTakenRival } = merges[at];
      edit.isOnRivals ||= hasTakenRival;
      const opposite = edit[OPPOSITE[direction]];
      const isAlone = opposite.length === 0 && steps.filter((step) => step.edit === edit).length === 1;
      if (inverse.length > 0) opposite.push({ base: world, units: inverse, takesBack: madeBy(merges[at]) });
      // Where the user has done all of it by hand, the other button has to make its own claim true.
      else if (terms.isComplete && isAlone && change.takesBack)
        opposite.push({ ...change.takesBack, takesBack: change });
      if (rest.length > 0 && !terms.isComplete) edit[direction].unshift({ base: change.base, units: leftOver(rest) });
    }
  }

  /** The card has to have shown each word of the user's that is gone, unless it says that it leaves some cells out. */
  #expectShown(card, merges) {
    const left = new Set(this.world.facts.values());
    const taken = merges.flatMap((merge) => merge.contested).filter((value) => !left.has(value));
    const unseen = taken.filter((value) => /^user\d+x$/.test(String(value)) && !JSON.stringify(card).includes(value));
    assert.ok(unseen.length === 0 || card.moreCells > 0, `the card did not show all that was overwritten\n${unseen}`);
  }

  async unchanged() {
    await this.#judge([], "the file has changed");
  }

  /** Whether nothing leaves any doubt of where these things of an edit are. */
  isTold(edit, ids) {
    const base = edit.undo.at(-1)?.base ?? edit.redo.at(-1)?.base ?? this.world;
    const rivalsOf = rivalsBetween(base, this.world, this.rules);
    return !edit.isOnRivals && ids.every((id) => rivalsOf(id).length === 0);
  }

  #merged(steps, choose) {
    let { world } = this;
    const standIns = new Map();
    return steps.map(({ change: { base, units }, terms }) => {
      const merge = new Merge(world, { base: base ?? world, units }, { ...terms, rules: this.rules, choose, standIns });
      world = merge.world;
      return merge;
    });
  }

  /** Finds the outcome of these steps that the file shows, adopts it, and gives its merges. */
  async #judge(steps, complaint) {
    const before = this.seen;
    this.seen = await this.look();
    for (const { change } of steps) this.expectUnits(change.units);
    const { merges, world, facts, faults } = bestOutcome((choose) => this.#outcome(steps, choose));
    if (faults.length > 0) {
      const pictures = `Before:\n${this.picture(before)}\nNow:\n${this.picture(this.seen)}`;
      assert.fail(
        `${complaint}\nThe nearest right outcome differs so:\n  ${faults.slice(0, 6).join("\n  ")}\n${pictures}`,
      );
    }
    const chosen = [...world.facts.keys()].filter((key) => world.facts.get(key) === ANY);
    for (const { world: step } of merges)
      for (const key of chosen) if (step.facts.get(key) === ANY) step.set(key, facts.get(key));
    this.world = new World(world.lists, facts);
    return merges;
  }

  #outcome(steps, choose) {
    const merges = this.#merged(steps, choose);
    const world = merges.at(-1)?.world ?? this.world;
    const facts = this.factsIn(this.seen, world);
    const faults = this.#differences(world, facts);
    for (const [at, merge] of merges.entries()) {
      if (merge.untruths.length > 0) faults.push(`“${COMPLETE[merge.terms.direction]}” is said, but not all can be`);
      if (steps[at].isPart && (merge.inverse.length === 0 || merge.rest.length === 0))
        faults.push("“only part of it” is said of all or nothing");
    }
    return { merges, world, facts, faults };
  }

  #differences(world, facts) {
    const faults = [];
    const note = (key, wanted) =>
      faults.push(`${this.nameOf(key, world)} should be ${shown(wanted)}, and is ${shown(facts.get(key))}`);
    for (const [key, wanted] of world.facts) {
      const isUnsettled = wanted instanceof Either && !wanted.isSettled;
      const options = isUnsettled ? wanted.options : [world.get(key)];
      const index = options.findIndex((option) => this.rules.same(option, facts.get(key)));
      if (index < 0) note(key, options[0]);
      else if (isUnsettled) wanted.settle(options[index]);
    }
    for (const key of facts.keys()) if (!world.facts.has(key)) note(key, undefined);
    return faults;
  }
}
