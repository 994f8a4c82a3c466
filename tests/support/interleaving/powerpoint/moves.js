// What we and the user do in a deck. Each move gives its units, and either our call or the user's action.

import { adding, moving, setting, together } from "../model/units.js";
import { ANY } from "../model/world.js";
import { BREAK, SIDES, slideOf } from "./reading.js";

const FILLS = ["#FFFF00", "#00B0F0", "#92D050"];
const word = (text) => ({ facts: { text } });
const act = (units, action) => units.length > 0 && { units, action };

/** A slide that was chosen, with one of its shapes and, if that has a text, one of its words. */
class Spot {
  /** `near` is an edit to stay close to. */
  constructor(oracle, random, near) {
    const { world } = oracle;
    Object.assign(this, { oracle, random, world, slides: world.list("slides") });
    this.slide = random.pick((near?.slides ?? []).filter((id) => world.has(id))) ?? random.pick(this.slides);
    this.number = this.slides.indexOf(this.slide) + 1;
    this.shapes = world.list(`${this.slide}.shapes`);
    this.shape = this.shapes.includes(near?.shape) && random(4) ? near.shape : random.pick(this.shapes);
    this.seen = oracle.seen[this.number - 1].shapes[this.shapes.indexOf(this.shape)];
    this.shapeId = this.seen?.ref.split("/")[1];
    // The view lists a group's members like other shapes, but moving or deleting one changes its group too.
    this.isLoose = Boolean(this.seen) && !this.shapes.some((id) => world.get(`${id} kind`) === "Group");
    this.isInNotes = random(near?.isInNotes ? 4 : 6) < (near?.isInNotes ? 3 : 1) || !this.seen;
    this.text = this.isInNotes ? `${this.slide}.notes` : this.seen.paragraphs && `${this.shape}.words`;
    this.words = world.list(this.text);
    this.textRef = this.isInNotes ? `${this.number}/notes` : this.seen.ref;
    this.word = random.pick(this.words.filter((id) => this.#isOnlyOnce(id)));
    this.wordText = this.word && world.get(`${this.word} text`);
    this.wordRef = `${this.textRef}:${this.wordText}`;
    [this.rows, this.columns] = ["rows", "columns"].map((name) => world.list(`${this.shape}.${name}`));
  }

  /** Both sides name a word by its letters. */
  #isOnlyOnce(id) {
    const lower = (other) => this.world.get(`${other} text`).toLowerCase();
    const isPlain = /^[\p{L}\d][\p{L}\d.,]*$/u.test(lower(id));
    return isPlain && this.words.every((other) => other === id || !lower(other).includes(lower(id)));
  }

  call(name, input, units, more) {
    const { slide, shape, isInNotes } = this;
    return units.length > 0 && { name, input, units, slides: [slide], shape, isInNotes, ...more };
  }

  /** The units that put these texts in the place of `count` words from `index` on. */
  splice(index, count, texts) {
    const list = this.text;
    const things = texts.map((text) => this.oracle.newThing(list, word(text)));
    const removed = this.world.list(list).slice(index, index + count);
    const added = things.length > 0 ? adding(this.world, index + count, things) : [];
    return together([...added, ...removed.map((remove) => ({ remove }))]);
  }

  /** The units that rewrite a whole text. No new word stands for a certain old one, so each is a change of its own. */
  rewrite(list, texts) {
    const things = texts.map((text) => this.oracle.newThing(list, word(text)));
    const order = things.map(({ id }) => id);
    const added = adding(this.world, 0, things).map((unit) => ({ ...unit, order }));
    return [...this.world.list(list).map((remove) => ({ remove })), ...added];
  }

  get wordIndex() {
    return this.words.indexOf(this.word);
  }

  set(id, facts) {
    return setting(
      this.world,
      Object.entries(facts).map(([property, to]) => [`${id} ${property}`, to]),
    );
  }

  /** The looks of a placeholder may be inherited, which the view does not show. No corpus file inherits italics. */
  look() {
    return this.oracle.isCorpus || this.seen.kind !== "TextBox" || this.random(2) ? { italic: true } : { bold: true };
  }

  position() {
    return { [this.random.pick(this.seen?.rows ? SIDES.slice(0, 2) : SIDES)]: 60 + this.random(200) };
  }

  /** A cell of the table, if the shape is one. */
  cell() {
    if (this.rows.length === 0) return undefined;
    const [row, column] = [this.random(this.rows.length), this.random(this.columns.length)];
    return { row: row + 1, column: column + 1, id: `${this.rows[row]} ${this.columns[column]}` };
  }

  otherIndex() {
    return this.random.pick([...this.slides.keys()].filter((index) => index !== this.number - 1));
  }
}

function editText(spot, newText, units) {
  const edit = {
    slide: spot.number,
    shape_id: spot.isInNotes ? "notes" : spot.shapeId,
    old_text: spot.wordText,
    new_text: newText,
  };
  return spot.call("edit_slide_text", { edits: [edit] }, units, spot.isInNotes && { shape: undefined });
}

const formatShape = (spot, format, units) =>
  spot.call("format_shape", { edits: [{ slide: spot.number, shape_id: spot.shapeId, ...format }] }, units);
const editTable = (spot, input, units) =>
  spot.call("edit_slide_table", { slide: spot.number, shape_id: spot.shapeId, ...input }, units);
const restructure = (spot, operation, input, units, slides) =>
  spot.call("modify_presentation_structure", { operation, slide: spot.number, ...input }, units, {
    slides,
    shape: undefined,
  });

const newShape = (facts, texts) => ({
  facts: { name: ANY, kind: ANY, ...Object.fromEntries(SIDES.map((side) => [side, ANY])), ...facts },
  lists: { words: texts.map(word) },
});

const OURS = {
  replaceWord(spot) {
    const text = spot.oracle.newWord("ours");
    return spot.word && editText(spot, text, spot.splice(spot.wordIndex, 1, [text]));
  },
  addWord(spot) {
    const text = spot.oracle.newWord("ours");
    return spot.word && editText(spot, `${spot.wordText} ${text}`, spot.splice(spot.wordIndex + 1, 0, [text]));
  },
  deleteWord: (spot) => spot.word && spot.words.length > 2 && editText(spot, "", spot.splice(spot.wordIndex, 1, [])),
  /** Each of these slides is replaced by a copy, so this takes several batches. */
  notes(spot) {
    const slides = spot.slides.slice(spot.number - 1, spot.number + spot.random(3));
    const texts = slides.map(() => [spot.oracle.newWord("ours"), spot.oracle.newWord("ours")]);
    const edits = texts.map((words, at) => ({
      slide: spot.number + at,
      shape_id: "notes",
      paragraphs: [words.join(" ")],
    }));
    const units = slides.flatMap((slide, at) => spot.rewrite(`${slide}.notes`, texts[at]));
    return spot.call("edit_slide_text", { edits }, units, { slides, shape: undefined, isInNotes: true });
  },
  formatWords(spot) {
    if (!spot.word || spot.isInNotes) return undefined;
    const [look, isWhole] = [spot.look(), spot.random(2)];
    const words = isWhole ? spot.words.filter((id) => spot.world.get(`${id} text`) !== BREAK) : [spot.word];
    return formatShape(
      spot,
      { ...look, ...(!isWhole && { text: spot.wordText }) },
      words.flatMap((id) => spot.set(id, look)).map((unit) => ({ ...unit, isIncidental: isWhole, words: spot.words })),
    );
  },
  place(spot) {
    const position = spot.position();
    return spot.isLoose && spot.seen.kind !== "Image" && formatShape(spot, position, spot.set(spot.shape, position));
  },
  fill(spot) {
    const fill = { fill: spot.random.pick(FILLS) };
    return spot.seen?.paragraphs && formatShape(spot, fill, spot.set(spot.shape, fill));
  },
  addShape(spot) {
    const texts = [spot.oracle.newWord("ours"), spot.oracle.newWord("ours")];
    const frame = { left: 20 + spot.random(400), top: 400, width: 200, height: 40 };
    const thing = spot.oracle.newThing(`${spot.slide}.shapes`, newShape(frame, texts));
    const elements = [{ slide: spot.number, kind: "text_box", text: texts.join(" "), ...frame }];
    return spot.call("insert_slide_element", { elements }, adding(spot.world, spot.shapes.length, [thing]), {
      shape: thing.id,
    });
  },
  deleteShape: (spot) =>
    spot.isLoose &&
    spot.call("remove_slide_element", { slide: spot.number, shape_id: spot.shapeId }, [{ remove: spot.shape }]),
  cell(spot) {
    const [cell, text] = [spot.cell(), spot.oracle.newWord("ours")];
    return (
      cell &&
      editTable(spot, { cells: [{ row: cell.row, column: cell.column, text }] }, spot.set(cell.id, { value: text }))
    );
  },
  tableLine(spot) {
    const line = spot.random.pick(["row", "row", "column"]);
    const lines = spot[`${line}s`];
    if (lines.length === 0) return undefined;
    const [index, deletes] = [spot.random(lines.length), lines.length > 2 && spot.random(2)];
    const thing = spot.oracle.newThing(`${spot.shape}.${line}s`, { facts: { exists: true } });
    const units = deletes ? [{ remove: lines[index] }] : adding(spot.world, index, [thing]);
    return editTable(
      spot,
      { lines: [{ action: `${deletes ? "delete" : "insert"}_${line}`, index: index + 1 }] },
      units,
    );
  },
  buildSlide(spot) {
    if (spot.oracle.isCorpus) return undefined;
    const [title, ...body] = [1, 2, 3].map(() => spot.oracle.newWord("ours"));
    const shapes = [newShape({}, [title]), newShape({}, body)];
    const thing = spot.oracle.newThing("slides", { facts: { exists: true }, lists: { shapes } });
    const input = { slides: [{ layout: "Title and Content", title, texts: [body.join(" ")] }], position: spot.number };
    return spot.call("build_slides", input, adding(spot.world, spot.number - 1, [thing]), {
      slides: [thing.id],
      shape: undefined,
    });
  },
  duplicateSlide(spot) {
    const thing = spot.oracle.newThing("slides", slideOf(spot.oracle.seen[spot.number - 1]));
    return restructure(spot, "duplicate", {}, adding(spot.world, spot.number, [thing]), [thing.id]);
  },
  deleteSlide: (spot) => spot.slides.length > 3 && restructure(spot, "delete", {}, [{ remove: spot.slide }]),
  moveSlide(spot) {
    const index = spot.otherIndex();
    if (index === undefined) return undefined;
    return restructure(spot, "move", { position: index + 1 }, [moving(spot.world, spot.slide, index)], [spot.slide]);
  },
};
const OUR_WEIGHTS = {
  ...{
    replaceWord: 8,
    addWord: 3,
    deleteWord: 2,
    notes: 3,
    formatWords: 4,
    place: 3,
    fill: 1,
    addShape: 2,
    deleteShape: 2,
  },
  ...{ cell: 8, tableLine: 6, buildSlide: 2, duplicateSlide: 1, deleteSlide: 2, moveSlide: 2 },
};

/** The slide at this index, as the workbench has just made it. */
const newSlide = (spot, index) => (slides) =>
  adding(spot.world, index, [spot.oracle.newThing("slides", slideOf(slides[index]))]);

/**
 * Duplicating a slide and deleting it leaves the same file as cutting and pasting it, so neither following the copy nor
 * refusing to would be wrong. In one round the user therefore does only one of the two.
 */
function keepsTo({ oracle }, habit) {
  oracle.habit ??= habit;
  return oracle.habit === habit;
}

const USERS = {
  replaceWord(spot) {
    const text = spot.oracle.newWord("user");
    return spot.word && act(spot.splice(spot.wordIndex, 1, [text]), { do: "type", ref: spot.wordRef, text });
  },
  addWord(spot) {
    const text = spot.oracle.newWord("user");
    return (
      spot.word &&
      act(spot.splice(spot.wordIndex + 1, 0, [text]), { do: "type", ref: spot.wordRef, at: "end", text: ` ${text}` })
    );
  },
  append(spot) {
    const text = spot.oracle.newWord("user");
    const action = { do: "type", ref: spot.textRef, at: "end", text: spot.words.length ? ` ${text}` : text };
    return spot.text && act(spot.splice(spot.words.length, 0, [text]), action);
  },
  deleteWord: (spot) =>
    spot.word && act(spot.splice(spot.wordIndex, 1, []), { do: "type", ref: spot.wordRef, text: "" }),
  enter: (spot) =>
    spot.word && act(spot.splice(spot.wordIndex, 0, [BREAK]), { do: "enter", ref: spot.wordRef, at: "start" }),
  formatWord(spot) {
    if (!spot.word || spot.isInNotes) return undefined;
    const look = spot.look();
    return act(spot.set(spot.word, look), { do: "format", ref: spot.wordRef, ...look });
  },
  place(spot) {
    const position = spot.position();
    return spot.isLoose && act(spot.set(spot.shape, position), { do: "place", ref: spot.seen.ref, ...position });
  },
  fill(spot) {
    const fill = { fill: spot.random.pick(FILLS) };
    return spot.seen?.paragraphs && act(spot.set(spot.shape, fill), { do: "format", ref: spot.seen.ref, ...fill });
  },
  cell(spot) {
    const [cell, text] = [spot.cell(), spot.oracle.newWord("user")];
    return (
      cell &&
      act(spot.set(cell.id, { value: text }), { do: "type", ref: `${spot.seen.ref}/${cell.row},${cell.column}`, text })
    );
  },
  addShape: (spot) => ({
    action: { do: "addShape", ref: String(spot.number), text: spot.oracle.newWord("user"), left: 300, top: 300 },
    unitsFrom(slides) {
      const node = slideOf(slides[spot.number - 1]).lists.shapes.at(-1);
      return adding(spot.world, spot.shapes.length, [spot.oracle.newThing(`${spot.slide}.shapes`, node)]);
    },
  }),
  deleteShape: (spot) => spot.isLoose && act([{ remove: spot.shape }], { do: "delete", ref: spot.seen.ref }),
  addSlide: (spot) =>
    !spot.oracle.isCorpus && {
      action: { do: "insert", ref: String(spot.number), at: "start", text: spot.oracle.newWord("user") },
      unitsFrom: newSlide(spot, spot.number - 1),
    },
  duplicateSlide: (spot) =>
    keepsTo(spot, "duplicate") && {
      action: { do: "duplicate", ref: String(spot.number) },
      unitsFrom: newSlide(spot, spot.number),
    },
  deleteSlide: (spot) =>
    spot.slides.length > 3 &&
    keepsTo(spot, "delete") &&
    act([{ remove: spot.slide }], { do: "delete", ref: String(spot.number) }),
  moveSlide(spot) {
    const index = spot.otherIndex();
    const action = { do: "move", ref: String(spot.number), before: index + (index < spot.number ? 1 : 2) };
    return index !== undefined && act([moving(spot.world, spot.slide, index)], action);
  },
};
const USER_WEIGHTS = {
  ...{ replaceWord: 7, addWord: 4, append: 4, deleteWord: 2, enter: 1, formatWord: 3, place: 3, fill: 1, cell: 8 },
  ...{ addShape: 2, deleteShape: 1, addSlide: 2, duplicateSlide: 2, deleteSlide: 1, moveSlide: 3 },
};

/** Tries a few times, as a move may find nothing to change. */
function someMove(oracle, random, near, move) {
  for (let tries = 0; tries < 8 && oracle.world.list("slides").length > 0; tries++) {
    const made = move(new Spot(oracle, random, random(3) ? random.pick(near) : undefined));
    if (made) return made;
  }
  return undefined;
}

/** A call that takes a whole text or slide as it stands cannot follow another of the reply that may have changed it. */
const WHOLESALE = ["notes", "duplicateSlide"];

export function ourMove(oracle, random, earlier) {
  return someMove(oracle, random, earlier, (spot) => {
    const kind = random.weighted(OUR_WEIGHTS);
    return !(earlier.length > 0 && WHOLESALE.includes(kind)) && OURS[kind](spot);
  });
}

export const userMove = (oracle, random, near) =>
  someMove(oracle, random, near, (spot) => USERS[random.weighted(USER_WEIGHTS)](spot));
