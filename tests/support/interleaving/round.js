// One story on one document: our edits, the user's edits, Undo, Redo, links and reloads, in a seeded order. It judges
// what is the same in every host, which is the cards and the receipts, and leaves the content to the host's oracle.

import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { savedWhole } from "../desk.js";
import { text } from "../provider.js";
import { PROVIDER_FAULTS, Trouble } from "./troubles.js";

const STEPS = { ourTurn: 30, userEdits: 30, undo: 26, redo: 7, link: 5, reload: 2 };
const BUTTONS = { undo: "Undo", redo: "Redo" };
/** The statuses that the oracles know, by how the receipt's sentence begins. */
const STATUSES = {
  "Office has not answered": "writing",
  "done.": "done",
  "only part of it is": "partial",
  "only part of it may": "unconfirmed",
  "left as it is.": "partly undone",
  "partly undone.": "partly undone",
  "undone.": "undone",
  "not done.": "not done",
};
const COMPLETE = { undo: "undone", redo: "done" };
/** For so long a reloaded pane goes on looking for a write that it has not found. */
const PAST_THE_LAST_LOOK_MS = 301_000;

export class Round {
  story = [];
  isOver = false;
  /** The turns that wrote, each with its `handle` and its `entries`: an `edit`, its `line` and that line's `status`. */
  #turns = [];
  #turnCount = 0;
  /** The turn whose work, not cut short, is the last thing that happened to the document. */
  #freshTurn;
  #replies = [];
  #trouble;
  #hasProviderFault = false;

  constructor({ desk, oracle, host, tally, hasFaults }) {
    Object.assign(this, { desk, oracle, host, tally, hasFaults });
    desk.provider.improvise = () => this.#replies.shift() ?? text("Done.");
  }

  /** A step that has nothing to work on becomes a turn of ours. */
  async step(random) {
    const steps = {
      ourTurn: () => false,
      userEdits: () => this.#turnCount > 0 && this.#userEdits(random, this.#turns.slice(-2).flatMap(editsOf)),
      undo: () => this.#reverseSome(random, "undo"),
      redo: () => this.#reverseSome(random, "redo"),
      link: () => this.#link(random),
      reload: () => this.#reload(),
    };
    if (!(await steps[random.weighted(STEPS)]())) await this.#ourTurn(random);
  }

  async #userEdits(random, near) {
    for (let left = random.pick([1, 1, 2, 3]); left > 0; left--) {
      const sentence = await this.oracle.userEdit(random, near);
      if (!sentence) continue;
      this.story.push(`The user ${sentence}`);
      this.tally.add("user's edits");
      this.#freshTurn = undefined;
    }
    return true;
  }

  async #ourTurn(random) {
    const edits = [];
    for (let left = random.pick([1, 1, 1, 2, 3]); left > 0; left--) {
      const edit = await this.oracle.ourEdit(random, edits);
      if (edit) edits.push(edit);
    }
    if (edits.length === 0) return;
    const calls = edits.map(({ name, input }) => ({ name, input }));
    this.story.push(`Turn ${this.#turnCount}: ${calls.map(callText).join(", and ")}`);
    this.#replies = [{ calls }];
    this.#hasProviderFault = this.hasFaults && random(8) === 0;
    if (this.#hasProviderFault) {
      const [name, position] = [random.pick(Object.keys(PROVIDER_FAULTS)), random(2)];
      this.#replies.splice(position, 0, PROVIDER_FAULTS[name]);
      this.story.push(`  ${position ? "After" : "Before"} that reply, the provider gives ${name}`);
      this.tally.add("faults of the provider");
    }
    await this.#beginTrouble(random);
    const writes = await this.#writes();
    const handle = await this.desk.say("Go on");
    const { judged, wasApart } = await this.#answerApprovals(random, handle, edits, writes);
    const { lines, wasCut, wasBroken } = await this.#settled(handle);

    // A call that never started has no line.
    const entries = edits.map((edit, line) => ({ edit, line, status: lines[line]?.status ?? "not done" }));
    this.story.push(`  The receipt: ${receiptText(lines)}`);
    for (const [line, status] of judged.entries())
      assert.equal(entries[line].status, status, "the receipt differs from the call's result");
    if (!wasCut)
      for (const { status } of entries)
        assert.ok(["done", "not done"].includes(status), `nothing cut the turn short, yet a line says ${status}`);
    const written = entries.filter(({ status }) => status !== "not done");
    const turn = { number: this.#turnCount++, handle, entries: written };
    this.tally.add("turns", ...entries.map(({ status }) => `calls ${status}`));
    try {
      await this.oracle.applied(entries.slice(judged.length).map(({ edit, status }) => ({ edit, status })));
    } catch (error) {
      if (!wasBroken || !isHalfDone(entries)) throw error;
      const known = written.filter(({ line }) => line < judged.length);
      await this.#finish({ ...turn, entries: known }, "undo");
      return;
    }
    if (wasApart && !wasCut) this.tally.expect("approvals", entries.at(-1).status === "done");
    if (written.length === 0) return;
    this.#turns.push(turn);
    this.#freshTurn = wasCut || judged.length > 0 ? undefined : turn;
  }

  /**
   * The user may edit while the last call's card is open. At an earlier card that would change what the numbers in the
   * calls after it mean, which have not been planned yet. `judged` are the statuses that the oracle has been given.
   */
  async #answerApprovals(random, handle, edits, writes) {
    const result = { judged: [], wasApart: false };
    for (let card = await this.#card(); card; card = await this.#card()) {
      assert.equal(card.kind, "approval");
      const ended = (await this.desk.read(handle)).calls.filter((call) => call.status);
      if (ended.length === 0) assert.equal(await this.#writes(), writes, "a write came before the card");
      if (ended.length === edits.length - 1 && !this.#trouble?.hasStruck && random(2)) {
        result.judged = ended.map((call) => (call.status === "done" ? "done" : "not done"));
        if (ended.length) await this.oracle.applied(result.judged.map((status, at) => ({ edit: edits[at], status })));
        this.story.push("  While the last card is open:");
        await this.#userEdits(random, edits.slice(-1));
        result.wasApart = this.oracle.isApart?.(edits.at(-1));
        await this.#answer("approve");
      } else if (random(20) === 0) {
        this.story.push(`  Call ${ended.length + 1} is rejected`);
        await this.#answer("reject");
      } else await this.#answer("approve");
    }
    return result;
  }

  async #reverseSome(random, direction) {
    const able = this.#turns.filter((turn) => turn.entries.some(({ status }) => status !== COMPLETE[direction]));
    const turn = random(3) ? able.at(-1) : random.pick(able);
    if (!turn) return false;
    const answer = await this.#reverse(random, turn, direction);
    if (direction === "undo" && !this.isOver && random(4) < (answer === "overwrite" ? 3 : 1))
      await this.#reverse(random, turn, "redo");
    return true;
  }

  /** Gives the answer to the card, if one came. */
  async #reverse(random, turn, direction) {
    const [{ desk, oracle }, button] = [this, BUTTONS[direction]];
    const { buttons } = await desk.receipt(turn.handle);
    const opposite = COMPLETE[direction === "undo" ? "redo" : "undo"];
    const isWhole = turn.entries.every(({ status }) => status === opposite);
    // An undo that found everything back already leaves nothing to redo.
    assert.ok(buttons.includes(button) || !isWhole || direction === "redo", `turn ${turn.number} has no Undo`);
    if (!buttons.includes(button)) return undefined;

    const foreseen = await oracle.foresee(editsOf(turn), direction);
    this.story.push(`${button} of turn ${turn.number} (the oracle foresees: ${foreseen})`);
    await this.#beginTrouble(random);
    const writes = await this.#writes();
    await desk.reverse(button, turn.handle);
    const card = await this.#card();
    const given = card && (await this.#answerReversal(card, random, writes));
    const { lines, alert, wasCut, wasBroken } = await this.#settled(turn.handle);
    this.story.push(
      `  The receipt: ${receiptText(turn.entries.map(({ line }) => lines[line]))}${alert && ` ! ${alert}`}`,
    );
    this.tally.add("turns", `${direction}s`, ...(card ? [`cards of ${direction}`] : []));

    const outcomes = outcomesOf(turn, lines);
    for (const entry of turn.entries) entry.status = lines[entry.line].status;
    if (given === "reject") {
      for (const { before, status } of outcomes) assert.equal(status, before, "a refused undo changed the receipt");
      await oracle.unchanged();
      return given;
    }
    try {
      await oracle.reversed({ direction, card, answer: given, outcomes, wasCut });
    } catch (error) {
      if (!wasBroken || !isHalfDone(outcomes)) throw error;
      return this.#finish(turn, direction, { card, answer: given });
    }
    // Where no place can be found at all, the pane says so in the place of a card, and writes nothing.
    const isRefused = !wasCut && !card && alert !== "" && (await this.#writes()) === writes;
    if (isRefused) this.tally.add(`${direction}s refused outright`);
    if (!wasCut && !isRefused)
      assert.ok(card || foreseen !== "collides", "both changed the same thing, and no card came");
    if (!wasCut && foreseen === "apart" && isWhole) {
      // What was partial before its undo is partial again after its redo.
      const isSmooth = !card && outcomes.every(({ status }) => [COMPLETE[direction], "partial"].includes(status));
      assert.ok(isSmooth || this.#freshTurn !== turn, `nothing happened in between, yet ${button} did not just work`);
      this.tally.expect(`${direction}s`, isSmooth);
    }
    this.#freshTurn = wasCut ? undefined : turn;
    return given;
  }

  /**
   * A failing Office or a reload can leave a state between two writes that belong together, such as a row that is back
   * without its cells. That is right only if the receipt admits it, and one more press leads to a right state. The round
   * ends there, because the oracle has not seen the state in between.
   */
  async #finish(turn, direction, first = {}) {
    this.story.push(`  That is half done, so ${BUTTONS[direction]} is pressed`);
    this.tally.add("half-done writes finished");
    await this.desk.reverse(BUTTONS[direction], turn.handle);
    const card = await this.desk.card();
    const answer = first.answer ?? (card && "approve");
    if (card) {
      this.story.push(`  A card (${cardText(card)})`);
      await this.desk.answer(collides(card) ? answer : "approve");
    }
    const { lines } = await this.#settledReceipt(turn.handle);
    this.story.push(`  The receipt: ${receiptText(lines)}`);
    const outcomes = outcomesOf(turn, lines);
    await this.oracle.reversed({ direction, card: first.card ?? card, answer, outcomes, wasCut: true });
    this.isOver = true;
  }

  async #answerReversal(card, random, writes) {
    assert.equal(await this.#writes(), writes, "a write came before the card");
    assert.ok(collides(card) || card.notes, "the card is empty");
    const answer = random.weighted({ approve: 3, overwrite: collides(card) ? 3 : 0, reject: 1 });
    this.story.push(`  A card (${cardText(card)}), answered with ${answer}`);
    await this.#answer(answer);
    assert.equal(await this.#card(), undefined, "a second card came");
    return answer;
  }

  async #link(random) {
    const turn = random.pick(this.#turns);
    // A pane in a browser gives no sign of when a click has had its effect.
    if (!turn || this.desk.page) return false;
    const { edit, line, status } = random.pick(turn.entries);
    const { lines } = await this.desk.receipt(turn.handle);
    const index = random(lines[line].places.length || 1);
    const label = lines[line].places[index];
    // A click finds its link by the label, so that has to be the first of its kind.
    if (!label || lines.slice(0, line).some(({ places }) => places.includes(label))) return true;
    await this.desk.follow(turn.handle, label);
    const { alert } = await this.desk.receipt(turn.handle);
    this.story.push(`A click on “${label}” in turn ${turn.number}${alert && `: ${alert}`}`);
    this.tally.add("links");
    if (await this.oracle.followed({ edit, index, label, alert, status })) this.tally.expect("links", !alert);
    await this.oracle.unchanged();
    return true;
  }

  async #reload() {
    const { desk } = this;
    if (this.#turns.length === 0) return false;
    this.story.push("The pane is reloaded");
    this.tally.add("reloads");
    if (desk.page) await savedWhole(desk.page);
    await desk.reload();
    for (const { handle, entries, number } of this.#turns) {
      const { lines } = await this.#settledReceipt(handle);
      for (const { line, status } of entries.filter((entry) => entry.status !== "unconfirmed"))
        assert.equal(lines[line]?.status, status, `the reload changed the receipt of turn ${number}`);
    }
    await this.oracle.unchanged();
    return true;
  }

  async #writes() {
    return (await this.desk.workbench.stats()).writes;
  }

  async #beginTrouble(random) {
    const { desk, hasFaults, host } = this;
    const isDue = random(hasFaults ? 3 : 5) === 0;
    this.#trouble = isDue ? new Trouble(desk, random, { hasFaults, hasCells: host.name === "Excel" }) : undefined;
    await this.#trouble?.begin();
  }

  #answer(choice) {
    return this.#hurried(this.desk.answer(choice));
  }

  #card() {
    return this.#hurried(this.desk.card());
  }

  /** Waits for the pane, but neither for one that has been reloaded, nor in real time for the pauses after a fault. */
  async #hurried(work) {
    const trouble = this.#trouble;
    const ended = Promise.race([work, ...(trouble ? [trouble.reloaded] : [])]).then((value) => ({ value }));
    if (!trouble?.isOfOffice && !this.#hasProviderFault) return (await ended).value;
    // Less than a minute is skipped in all, so that this causes no timeout.
    for (let skips = 0; skips < 25; ) {
      const outcome = await Promise.race([ended, sleep(10)]);
      if (outcome) return outcome.value;
      if (!trouble?.hasStruck && !this.#hasProviderFault) continue;
      skips++;
      await this.desk.fastForward(2000);
    }
    return (await ended).value;
  }

  /** The receipt once Office has answered everything, and whether something cut the work short. */
  async #settled(handle) {
    const trouble = this.#trouble;
    await trouble?.lift();
    const hasStruck = Boolean(trouble?.hasStruck);
    if (hasStruck) {
      this.story.push(`  Cut short ${trouble}`);
      this.tally.add(trouble.isOfOffice ? "faults of Office" : trouble.isReload ? "reloads" : "Stops");
    }
    // A reload forgets a turn that had not yet begun to write.
    const isForgotten = hasStruck && trouble.isReload && !(await this.#isShown(handle));
    const receipt = isForgotten ? { lines: [], alert: "" } : await this.#settledReceipt(handle);
    if (trouble) await this.desk.intercept(undefined);
    [this.#trouble, this.#hasProviderFault] = [undefined, false];
    return { ...receipt, wasCut: hasStruck, wasBroken: hasStruck && trouble.kind !== "Stop" };
  }

  async #isShown(handle) {
    const count = (await this.desk.transcript()).length;
    return this.desk.page ? (await handle.count()) > 0 : handle < count;
  }

  async #settledReceipt(handle) {
    for (const start = Date.now(); Date.now() - start < 30_000; await sleep(3)) {
      await this.desk.card();
      const receipt = await this.desk.receipt(handle);
      const lines = receipt.lines.map((line) => ({ ...line, sentence: line.status, status: statusOf(line.status) }));
      const isOverdue = lines.some(({ details }) => details.includes("Office may still be working on it."));
      if (!isOverdue && lines.every(({ status }) => status !== "writing")) return { ...receipt, lines };
      if (isOverdue) await this.desk.fastForward(PAST_THE_LAST_LOOK_MS);
      else if (this.#trouble?.isOfOffice) await this.desk.fastForward(500);
    }
    assert.fail("the receipt still says that Office has not answered");
  }
}

function statusOf(sentence) {
  const known = Object.keys(STATUSES).find((start) => sentence.startsWith(start));
  return STATUSES[known] ?? assert.fail(`no status is known for “${sentence}”`);
}

const isHalfDone = (outcomes) =>
  outcomes.some(({ status }) => ["partial", "unconfirmed", "partly undone"].includes(status));
const outcomesOf = (turn, lines) =>
  turn.entries.map(({ edit, line, status }) => ({ edit, before: status, status: lines[line].status }));
const collides = ({ removed, added, slides }) =>
  [removed, added, slides.before, slides.after].some((all) => all.length > 0);
const editsOf = (turn) => turn.entries.map(({ edit }) => edit);
const callText = ({ name, input }) => `${name} ${JSON.stringify(input)}`;
const cut = (words) => (words.length > 200 ? `${words.slice(0, 200)}…` : words);
const receiptText = (lines) => lines.map(({ sentence, details }) => cut([sentence, ...details].join(" "))).join(" | ");
const cardText = ({ removed, added, notes }) =>
  cut(`${removed.join("|")} → ${added.join("|")}${notes && `; ${notes.replaceAll("\n", " ")}`}`);
