// PowerPoint's oracle. It follows slides, shapes, the rows and columns of tables, and every word of a text or of notes.

import assert from "node:assert/strict";
import { Oracle } from "../model/oracle.js";
import { kindOf, listOf, ownersOf, parentOf, propertyOf } from "../model/world.js";
import { ourMove, userMove } from "./moves.js";
import { LOOKS, slideOf, thingOf } from "./reading.js";

const isWord = (id) => ["words", "notes"].includes(kindOf(id));

export class PowerPointOracle extends Oracle {
  static async start(desk, { isCorpus }) {
    const oracle = new PowerPointOracle(desk);
    oracle.isCorpus = isCorpus;
    oracle.seen = await oracle.look();
    const slides = oracle.seen.map((slide) => oracle.newThing("slides", slideOf(slide)));
    oracle.world.lists = new Map([["slides", slides.map(({ id }) => id)], ...slides.flatMap(({ lists }) => lists)]);
    oracle.world.facts = new Map(slides.flatMap(({ facts }) => facts));
    return oracle;
  }

  constructor(desk) {
    super(desk);
    Object.assign(this.rules, {
      isContent: (key) => !LOOKS.includes(propertyOf(key)),
      officeChooses: inheritedLooks,
      wasTypedOver,
      forfeits: (merge) => typedBeside(merge, merge.units),
      revivals: passagesAround,
    });
  }

  newThing(list, node) {
    return thingOf(node, this.newId(list), (inner) => this.newId(inner));
  }

  async look() {
    return (await (await this.desk.workbench.ask("view")).json()).document.slides;
  }

  factsIn(slides, world) {
    const idAt = (list, at) => world.list(list)[at] ?? `${list}/spare-${at + 1}`;
    return new Map(slides.flatMap((slide, at) => thingOf(slideOf(slide), idAt("slides", at), idAt).facts));
  }

  nameOf(key, world) {
    const path = (id) => (id ? [...path(parentOf(id)), `${kindOf(id)} ${world.indexOf(id) + 1 || "(spare)"}`] : []);
    const [first, second] = ownersOf(key).map(path);
    const word = propertyOf(key) !== "text" && world.get(`${ownersOf(key)[0]} text`);
    return `The ${propertyOf(key)} of ${[...first, ...(second?.slice(-1) ?? [])].join(", ")}${word ? ` (${word})` : ""}`;
  }

  picture(slides) {
    const span = ({ text, looks }) => (LOOKS.some((look) => looks.includes(look)) ? `*${text}*` : text);
    const words = ({ paragraphs, rows }) =>
      rows?.map((row) => row.map((cell) => cell.text).join("|")).join(" / ") ??
      paragraphs?.map(({ spans }) => spans.map(span).join("")).join("¶") ??
      "";
    const shape = (it) => `${it.ref.split("/")[1]}@${Math.round(it.frame?.left)} ${words(it).slice(0, 70)}`;
    const line = ({ ref, shapes, notes }) =>
      `  ${ref}: ${shapes.map(shape).join(" ; ")}${notes && ` ; notes ${notes}`}`;
    return slides.map((slide) => line(slide).slice(0, 260)).join("\n");
  }

  ourEdit(random, earlier) {
    return this.proposed(ourMove(this, random, earlier));
  }

  async userEdit(random, near) {
    const move = userMove(this, random, near);
    if (!move) return undefined;
    await this.desk.workbench.act(move.action);
    // What a new slide or shape consists of is PowerPoint's choice.
    await this.userDid(move.units ?? move.unitsFrom(await this.look()));
    return `does ${JSON.stringify(move.action)}`;
  }

  /** A link has to lead to a slide that its edit was on. */
  async followed({ edit, alert, status }) {
    if (!edit.slides || status !== "done") return false;
    const numbers = edit.slides.map((slide) => this.world.indexOf(slide) + 1).filter(Boolean);
    if (!alert) {
      const { selection } = await this.desk.workbench.stats();
      assert.ok(
        numbers.includes(Number.parseInt(selection, 10)),
        `the link is wrong\nIt selects ${selection}, not slide ${numbers}`,
      );
    }
    return numbers.length === edit.slides.length && (!edit.shape || this.world.has(edit.shape));
  }
}

/**
 * A new word looks like its neighbours. So one that comes back into a text whose looks have changed may look either way,
 * as may the user's new words in a text whose looks we set, which had only its `words` when we planned to.
 */
function inheritedLooks({ add, set, source, words }, { base, before }) {
  const word = add ?? (set && ownersOf(set)[0]);
  if (!word || !isWord(word)) return [];
  const [old, present] = [base.list(listOf(word)), before.list(listOf(word))];
  if (set) return present.filter((id) => !(words ?? old).includes(id)).map((id) => `${id} ${propertyOf(set)}`);
  const hasChanged = (look) => old.some((id) => base.get(`${id} ${look}`) !== before.get(`${id} ${look}`));
  return LOOKS.filter((look) => !source || hasChanged(look)).map((look) => `${word} ${look}`);
}

/** Where fewer words have come than have gone, deleting this one and typing over the others gives the same text. */
function wasTypedOver(id, merge) {
  if (!isWord(id)) return false;
  const old = merge.base.list(listOf(id));
  const gapOf = (word) => old.slice(0, old.indexOf(word)).findLast((other) => merge.before.has(other));
  const gone = old.filter((word) => !merge.before.has(word) && gapOf(word) === gapOf(id));
  return typedBeside(merge, [{ remove: id }]).length >= Math.max(gone.length, 1);
}

/** The words that have come since the base, with no older word between them and one that these units add or remove. */
function typedBeside({ base, before }, units) {
  const own = units.map((unit) => unit.add ?? unit.remove);
  const isAnchor = (id) => base.has(id) && before.has(id) && !own.includes(id);
  const gapOf = (id, list) => list.slice(0, list.indexOf(id)).findLast(isAnchor);
  const typed = units.flatMap(({ add, remove, order }) => {
    const word = add ?? remove;
    if (!word || !isWord(word) || !before.has(parentOf(word))) return [];
    const [gap, present] = [gapOf(word, order ?? base.list(listOf(word))), before.list(listOf(word))];
    return present.filter((id) => !base.has(id) && !own.includes(id) && gapOf(id, present) === gap);
  });
  return [...new Set(typed)];
}

/** A word that is forced back with neither of its neighbours there brings the passage that has gone around it. */
function passagesAround({ base, before, units }) {
  return units.flatMap(({ add, order }) => {
    if (!add || !isWord(add)) return [];
    const at = order.indexOf(add);
    const start = order.slice(0, at).findLastIndex((id) => before.has(id)) + 1;
    const next = order.findIndex((id, index) => index > at && before.has(id));
    const [left, right] = [order.slice(start, at), order.slice(at + 1, next < 0 ? undefined : next)].map((ids) =>
      ids.filter((id) => base.has(id)),
    );
    if (left.length === 0 || right.length === 0) return [];
    const factsOf = (id) => base.keysUnder(id).map((key) => [key, base.get(key)]);
    return [[...left, ...right].map((id) => ({ add: id, order, facts: factsOf(id), source: base }))];
  });
}
