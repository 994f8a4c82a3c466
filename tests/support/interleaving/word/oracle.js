// Word's oracle. It judges each write of ours in four ways:
//
// - Where the surroundings of a step are as they were, the file must be exactly what the model foresees.
// - Whatever the edits are not about must stay: see `bounds.js`.
// - "done" and "undone" must be true of the words that we made up.
// - An undo or a redo right after its opposite must give back the very document that was there before.
//
// If a result is open and the model cannot follow it, the oracle starts a new model. Older edits then get the last three.

import assert from "node:assert/strict";
import { checkBounds, countsIn } from "./bounds.js";
import { change, difference, linesOf, Model } from "./model.js";
import { OurEdits } from "./our-edits.js";
import { readDocument } from "./reading.js";
import { tryReversing } from "./steps.js";
import { UserEdits } from "./user-edits.js";

/** Each step that may or may not have been written doubles the results to try. */
const MOST_OPEN_STEPS = 8;
const CUT_SHORT = ["partial", "unconfirmed"];

const stepsOf = (edits) => edits.flatMap(({ steps }) => steps);
const textsOf = ({ adds, removes }) => [...adds, ...removes];
const wordsIn = ({ paragraphs }) => paragraphs.flatMap(({ words }) => words);

/** A file's paragraphs, with the words that have these texts as tracked insertions. */
function asInserted({ paragraphs }, texts) {
  const marked = (word) => (texts.includes(word.text) ? { ...word, looks: { ...word.looks, inserted: true } } : word);
  return paragraphs.map((paragraph) => ({ ...paragraph, words: paragraph.words.map(marked) }));
}

/** Every choice of some of `steps`, from all of them down to none. */
function choicesOf(steps) {
  if (steps.length > MOST_OPEN_STEPS) return [steps, []];
  const chosen = (_, leftOut) => steps.filter((_, bit) => !(leftOut & (1 << bit)));
  return Array.from({ length: 2 ** steps.length }, chosen);
}

function checkMadeUpWords({ edit, isComplete }, isIn, before, after) {
  const [had, has] = [countsIn(before), countsIn(after)];
  const fail = (problem) => assert.fail(problem + change(before, after));
  // The user may have deleted some of our words, so a redo owes only what an undo took.
  const owed = edit.owed ?? edit.adds;
  edit.owed = isIn ? (edit.owed ?? []) : [...owed, ...edit.adds.filter((text) => had.has(text))];
  edit.owed = edit.owed.filter((text) => !has.has(text));
  if (!isComplete) return;
  for (const text of isIn ? owed : []) if (!has.has(text)) fail(`it says done, and “${text}” is missing`);
  for (const text of isIn ? [] : edit.adds) {
    if (has.has(text)) fail(`it says undone, and “${text}” is still there`);
    if (after.struck.includes(text) && !before.struck.includes(text)) fail(`the undo left “${text}” as a revision`);
  }
}

export class WordOracle {
  #ours = new OurEdits();
  #users = new UserEdits();
  /**
   * The last write, if it was whole and nothing has happened since: its `edits`, those of them whose made-up words it
   * `changed`, and the file `before` it.
   */
  #lastWrite;

  static async start(desk) {
    const oracle = new WordOracle();
    oracle.desk = desk;
    oracle.model = new Model(await oracle.#read());
    return oracle;
  }

  async #read() {
    return readDocument(await this.desk.workbench.file());
  }

  ourEdit(random, earlier) {
    return this.#ours.choose(this.model, random, earlier);
  }

  async userEdit(random, near) {
    const { model, desk } = this;
    const known = stepsOf(near).filter((step) => step.isKnown(model));
    const edit = this.#users.choose(model, random, known);
    if (!edit) return undefined;
    const { before, action, about, tracking, follow } = edit;
    try {
      if (action) await desk.workbench.act(...(before ? [before] : []), action);
      else await desk.workbench.ask("track", { on: tracking });
    } catch (error) {
      if (error.message.includes("the workbench lacks")) return undefined;
      throw error;
    }
    follow();
    const file = await this.#read();
    // Tracked changes can hide a paragraph's mark or a field's end, and so make an edit fall out otherwise.
    if (model.matches(file, { withLooks: false })) model.adopt(file);
    else this.model = new Model(file);
    this.#lastWrite = undefined;
    if (!action) return `switches Track Changes ${tracking ? "on" : "off"}`;
    return `does ${[before, action].filter(Boolean).map((it) => JSON.stringify(it))}${about ? ` at ${about}` : ""}`;
  }

  /** Approve may refuse if the user has touched a paragraph of the edit at all. */
  isApart({ steps, claims, claimed }) {
    const { model } = this;
    const isUntouched = (paragraph, at) => model.slotOf(paragraph) && linesOf([paragraph])[0] === claimed.lines[at];
    const isSameMode = model.file.isTracking === claimed.isTracking;
    return isSameMode && steps.every((step) => step.isApart(model)) && claims.every(isUntouched);
  }

  async applied(outcomes) {
    const written = outcomes.filter(({ status }) => status !== "not done");
    const goals = written.map(({ edit, status }) => ({ edit, isComplete: status === "done", status }));
    await this.#judge(goals, { isIn: true });
  }

  foresee(edits, direction) {
    const { model } = this;
    const steps = stepsOf(edits).filter((step) => step.isIn === (direction === "undo"));
    if (steps.some((step) => step.isKnown(model) && !step.isLoose && step.collides(model))) return "collides";
    return stepsOf(edits).every((step) => step.isApart(model)) ? "apart" : "open";
  }

  async reversed({ direction, answer, outcomes, card }) {
    const [isIn, last, start] = [direction === "redo", this.#lastWrite, this.model.file];
    const [complete, opposite] = isIn ? ["done", "undone"] : ["undone", "done"];
    // A line that still says what it said has had nothing written for it.
    const written = outcomes.filter(
      ({ before, status }) => before !== status || ![complete, opposite].includes(status),
    );
    const goals = written.map(({ edit, status }) => ({ edit, isComplete: status === complete, status }));
    await this.#judge(goals, { isIn, card: answer === "overwrite" ? card : undefined });

    const isWhole = outcomes.every(({ before }) => before === opposite);
    const isBack = last?.edits.length === outcomes.length && last.isIn !== isIn;
    // Where the user had taken an edit back, its undo writes nothing, and its redo makes it again.
    const [had, has] = [last?.before ?? this.model.file, this.model.file].map(countsIn);
    const isMadeAnew = ({ adds }) => adds.some((text) => !had.has(text) && has.has(text));
    const wasOut = (edit) => isIn && !last.changed.includes(edit) && isMadeAnew(edit);
    if (
      isBack &&
      !last.edits.some(wasOut) &&
      goals.length === outcomes.length &&
      goals.every((goal) => goal.isComplete && last.edits.includes(goal.edit))
    ) {
      const withLooks = !last.edits.some(({ isApproximate }) => isApproximate);
      // Redo records all the words that it types for a tracked edit, also one that was typed over ours without tracking.
      const [was, between] = [last.before, start].map(wordsIn);
      const typed = last.edits.filter(({ claimed }) => isIn && claimed.isTracking).flatMap(textsOf);
      const isUntracked = (words, text) => words.some((word) => word.text === text && !word.looks.inserted);
      const recorded = typed.filter((text) => isUntracked(was, text) && !between.some((word) => word.text === text));
      const [wanted, found] = [last.before, this.model.file].map((file) =>
        linesOf(asInserted(file, recorded), { withLooks }),
      );
      const problem = `the ${direction} did not give back the document as it was just before`;
      assert.ok(wanted.join("\n") === found.join("\n"), problem + difference(wanted, found));
    }
    if (!isWhole) this.#lastWrite = undefined;
  }

  /** Checks a write that was to leave the steps of each goal's edit in the document, or out of it. */
  async #judge(goals, { isIn, card }) {
    const [before, after] = [this.model.file, await this.#read()];
    const edits = goals.map(({ edit }) => edit);
    for (const { edit, status } of goals) edit.isHalfDone ||= CUT_SHORT.includes(status) || status === "partly undone";
    const overwritten = checkBounds(before, after, edits, card);
    for (const edit of edits) edit.removes.push(...overwritten);
    for (const goal of goals) checkMadeUpWords(goal, isIn, before, after);
    if (!this.#follow(goals, after, { isIn, isOverwriting: Boolean(card) })) this.model = new Model(after);
    const [had, has] = [before, after].map(countsIn);
    const changed = edits.filter(({ adds }) => adds.some((text) => had.get(text) !== has.get(text)));
    this.#lastWrite = { edits, changed, before, isIn };
  }

  /** Finds which steps the file shows to have been reversed, and reverses those in the model. */
  #follow(goals, file, { isIn, isOverwriting }) {
    const { model } = this;
    const due = goals.flatMap(({ edit, isComplete }) =>
      edit.steps
        .filter((step) => step.isKnown(model) && step.isIn !== isIn)
        .map((step) => ({ step, isComplete, isExact: step.isExact(model) })),
    );
    const certain = due.filter(({ isComplete, isExact }) => isComplete && isExact).map(({ step }) => step);
    const open = due.map(({ step }) => step).filter((step) => !certain.includes(step));
    const kept = isOverwriting ? [] : open.filter((step) => step.collides(model));
    if (isOverwriting) for (const step of open) step.takeOver(model);

    for (const choice of choicesOf(open.filter((step) => !kept.includes(step)))) {
      const reversed = [...certain, ...choice];
      const takeBack = tryReversing(reversed);
      if (model.matches(file)) {
        model.adopt(file);
        for (const { step, isExact } of due) step.isLoose ||= !isExact && reversed.includes(step);
        for (const step of reversed) step.isIn = isIn;
        for (const step of reversed) step.remember(model);
        return true;
      }
      takeBack();
    }

    const isForeseen = ({ edit, isComplete }) => isComplete && edit.steps.every((step) => certain.includes(step));
    if (!goals.every(isForeseen)) return false;
    tryReversing(certain);
    return assert.fail(`the file is not as the receipt says${model.differenceFrom(file)}`);
  }

  async unchanged() {
    const [wanted, found] = [this.model.file, await this.#read()].map(({ paragraphs }) => linesOf(paragraphs));
    assert.ok(wanted.join("\n") === found.join("\n"), `the file has changed${difference(wanted, found)}`);
  }

  /** A link selects in one of the edit's paragraphs, or in its table if it names no more than that. */
  async followed({ edit, label, alert, status }) {
    const { model } = this;
    if (status !== "done" || !edit.steps.every((step) => step.isIn && step.isExact(model))) return false;
    const places = edit.steps.flatMap((step) => step.places(model)).map(({ seen }) => seen);
    const table = /^Table \d+$/.test(label) && places.find(({ cell }) => cell)?.cell.row.table;
    const numbers = (table ? table.rows.flatMap((row) => row.paragraphs) : places).map(({ number }) => number);
    const isStanding = edit.steps.every((step) => (step.standing ?? step.targets).length > 0);
    if (!alert && isStanding) {
      const { selection } = await this.desk.workbench.stats();
      const [first, last = first] = selection.split(":")[0].split("-").map(Number);
      const isRight = numbers.some((number) => first <= number && number <= last);
      // A tracked move is also at the struck paragraphs that it left behind, and a table may start with some.
      const isStruck = !model.file.paragraphs.some(({ number }) => number === first);
      assert.ok(
        isRight || (isStruck && (table || edit.moves.length > 0)),
        `the link selects ${selection}, and not in paragraphs ${numbers}`,
      );
    }
    return isStanding && edit.steps.every((step) => step.isApart(model));
  }
}
