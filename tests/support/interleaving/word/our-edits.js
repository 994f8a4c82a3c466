// The calls that the scripted model makes. Each comes with the steps that it should take, and plans them in the model.
//
// An edit also says, by text alone, what it is about: `adds` are the words and comments that it makes up, which occur
// nowhere else; `removes` and `moves` are the texts that it may take away or put elsewhere; `sets` are the looks that
// it changes. `claims` are the paragraphs that the other calls of its reply keep away from, and `claimed` is
// how they were when it was chosen.

import { linesOf, newParagraph, newRow, newSlot, newWord, present } from "./model.js";
import { BlocksStep, LookStep, WordsStep } from "./steps.js";

const KINDS = {
  rewrite: 9,
  replaceAll: 1,
  formatWords: 4,
  formatParagraph: 2,
  insertParagraphs: 4,
  deleteParagraphs: 3,
  moveParagraphs: 2,
  setCell: 2,
  insertRows: 2,
  deleteRow: 2,
  insertColumn: 1,
  deleteColumn: 1,
  addComment: 2,
  deleteComment: 1,
};
const ATTEMPTS = 12;

export const commentsOn = ({ looks }) => Object.keys(looks).filter((key) => key.startsWith("comment "));
export const isOrdinary = (word) => word.seen.isPlain && /^[\p{L}\d]+[.,]?$/u.test(word.text);
const occurrences = (text, part) => text.split(part).length - 1;
const phrase = (words) => words.map(({ text }) => text).join(" ");
function textsIn(paragraphs) {
  const words = paragraphs.flatMap((paragraph) => present(paragraph.words));
  const texts = words.flatMap((word) => [word.text, ...commentsOn(word).map((key) => key.slice("comment ".length))]);
  // Two comments on one word may read alike.
  return [...texts, ...paragraphs.flatMap(({ seen }) => seen.comments)];
}
const paragraphsOf = (slots) => slots.map(({ paragraph }) => paragraph);
const numbers = (paragraphs) => `${paragraphs[0].seen.number}-${paragraphs.at(-1).seen.number}`;

export class OurEdits {
  #count = 0;

  choose(model, random, earlier) {
    const taken = earlier.flatMap(({ claims }) => claims);
    const free = model.paragraphs.filter((paragraph) => paragraph.seen.isPlain && !taken.includes(paragraph));
    Object.assign(this, { model, random, free, earlier });
    for (let attempt = 0; attempt < ATTEMPTS && free.length > 0; attempt++) {
      this.adds = [];
      const edit = this[random.weighted(KINDS)]();
      if (!edit) continue;
      for (const step of edit.steps) step.remember(model);
      const claimed = { lines: edit.claims.map((it) => linesOf([it])[0]), isTracking: model.file.isTracking };
      return { claimed, adds: this.adds, removes: [], moves: [], sets: [], ...edit };
    }
    return undefined;
  }

  #madeUp(count = 1) {
    const words = Array.from({ length: count }, () => `ours${++this.#count}x`);
    this.adds.push(...words);
    return words.join(" ");
  }

  /** Up to `most` ordinary words in a row, which read like nothing else in their paragraph. */
  #someWords(paragraph, most) {
    const all = present(paragraph.words);
    const start = this.random(all.length || 1);
    const words = all.slice(start, start + 1 + this.random(most));
    const isFit = words.every((word, at) => isOrdinary(word) && (at === 0 || word.seen.isSpaced));
    const isClear = words.length > 0 && isFit && occurrences(paragraph.seen.text, phrase(words)) === 1;
    return isClear ? words : undefined;
  }

  #replace(paragraph, removed, text) {
    const added = text.split(" ").map((word) => newWord(word, true));
    paragraph.words.splice(paragraph.words.indexOf(removed.at(-1)) + 1, 0, ...added);
    return new WordsStep({ added, removed });
  }

  #rewriteOne(paragraph) {
    const words = this.#someWords(paragraph, 2);
    // Words that fill a comment come back beside it, as the card says.
    if (!words || words.some((word) => commentsOn(word).length > 0)) return undefined;
    const [old_text, kind] = [phrase(words), this.random.pick(["replace", "replace", "insert", "delete"])];
    if (kind === "delete" && words.length === 2 && words[0].text !== words[1].text)
      return { old_text, new_text: words[1].text, step: new WordsStep({ removed: [words[0]] }) };
    // New words may go before or after the mark of a note.
    const next = present(paragraph.words).find((word) => word.seen.start >= words.at(-1).seen.end);
    if (kind === "insert" && next?.text === "▣") return undefined;
    const text = this.#madeUp(this.random.pick([1, 1, 2]));
    const step = this.#replace(paragraph, words, text);
    if (kind === "insert") step.removed = [];
    return { old_text, new_text: kind === "insert" ? `${old_text} ${text}` : text, step };
  }

  rewrite() {
    const paragraphs = new Set(
      Array.from({ length: this.random.pick([1, 1, 2, 3]) }, () => this.random.pick(this.free)),
    );
    const rewrites = [...paragraphs]
      .map((paragraph) => ({ paragraph, ...this.#rewriteOne(paragraph) }))
      .filter(({ step }) => step);
    if (rewrites.length === 0) return undefined;
    const edits = rewrites.map(({ old_text, new_text, paragraph }) => {
      const isUnique = this.model.file.paragraphs.filter(({ text }) => text.includes(old_text)).length === 1;
      const where = isUnique && this.random(2) ? { part: "body" } : { paragraph: paragraph.seen.number };
      return { old_text, new_text, ...where };
    });
    const steps = rewrites.map(({ step }) => step);
    const removes = steps.flatMap(({ removed }) => removed.map(({ text }) => text));
    return { name: "edit_doc_text", input: { edits }, steps, removes, claims: [...paragraphs] };
  }

  /** The same edit in several paragraphs, which may be twins before and after it. */
  replaceAll() {
    const [{ text } = {}] = this.#someWords(this.random.pick(this.free), 1) ?? [];
    const holders = this.model.paragraphs.filter(({ seen }) => text && seen.text.includes(text));
    const words = holders.map((paragraph) => present(paragraph.words).find((word) => word.text === text));
    const isFit = (paragraph, at) =>
      this.free.includes(paragraph) &&
      occurrences(paragraph.seen.text, text) === 1 &&
      words[at] &&
      isOrdinary(words[at]) &&
      commentsOn(words[at]).length === 0;
    if (this.earlier.length > 0 || holders.length < 2 || holders.length > 5 || !holders.every(isFit)) return undefined;
    const new_text = this.#madeUp();
    const steps = holders.map((paragraph, at) => this.#replace(paragraph, [words[at]], new_text));
    const input = { edits: [{ old_text: text, new_text, all: true, part: "body" }] };
    return { name: "edit_doc_text", input, steps, removes: [text], claims: holders };
  }

  /** A style can give a look that is then not written, so only paragraphs without one are formatted. */
  #unstyled() {
    return this.random.pick(this.free.filter(({ looks }) => !looks.style));
  }

  formatWords() {
    const paragraph = this.#unstyled();
    const words = paragraph && this.#someWords(paragraph, 2);
    if (!words) return undefined;
    const key = paragraph.cell ? "color" : this.random.pick(["bold", "italic", "color"]);
    const value = key === "color" ? this.random.pick(["C00000", "0070C0"]) : !words[0].looks[key];
    if (words.some(({ looks }) => (looks[key] ?? false) === value)) return undefined;
    const edit = { paragraphs: `${paragraph.seen.number}`, text: phrase(words) };
    const input = { edits: [{ ...edit, [key]: key === "color" ? `#${value}` : value }] };
    return { name: "format_doc", input, steps: [new LookStep(words, key, value)], sets: [key], claims: [paragraph] };
  }

  formatParagraph() {
    const paragraph = this.#unstyled();
    if (!paragraph || paragraph.cell || paragraph.looks.alignment) return undefined;
    // A style takes direct formatting away.
    const isBare = present(paragraph.words).every(({ looks }) => !looks.bold && !looks.italic && !looks.color);
    const [key, value, given] =
      isBare && this.random(3) === 0 ? ["style", "Heading1", "Heading 1"] : ["alignment", "center", "center"];
    const input = { edits: [{ paragraphs: `${paragraph.seen.number}`, [key]: given }] };
    const steps = [new LookStep([paragraph], key, value)];
    return { name: "format_doc", input, steps, sets: [key], claims: [paragraph] };
  }

  #anchor() {
    return this.random.pick(this.free.filter(({ cell }) => !cell));
  }

  insertParagraphs() {
    const anchor = this.#anchor();
    if (!anchor) return undefined;
    const lines = Array.from({ length: 1 + this.random(3) }, () => this.#madeUp(2 + this.random(3)));
    const added = lines.map((line) => newSlot(newParagraph(line), true));
    this.model.insertAfter(this.model.slotOf(anchor), added);
    const markdown = `${this.random(3) ? "" : "# "}${lines.join("\n\n")}`;
    const input = { markdown, after_paragraph: anchor.seen.number };
    return { name: "insert_doc_content", input, steps: [new BlocksStep({ added })], claims: [anchor] };
  }

  /** One or two paragraphs in a row whose marks Word can delete, and which do not keep two tables apart. */
  #removable() {
    const { paragraphs } = this.model;
    const start = paragraphs.indexOf(this.#anchor());
    const some = start < 0 ? [] : paragraphs.slice(start, start + 1 + this.random(2));
    const isFit = (paragraph, at) =>
      this.free.includes(paragraph) &&
      paragraph.seen.isFollowed &&
      paragraph.seen.number === some[0].seen.number + at &&
      !paragraph.cell;
    const next = paragraphs[start + some.length];
    return some.length > 0 && some.every(isFit) && this.free.includes(next) && !next.cell ? some : undefined;
  }

  deleteParagraphs() {
    const claims = this.#removable();
    if (!claims) return undefined;
    const steps = [new BlocksStep({ removed: claims.map((paragraph) => this.model.slotOf(paragraph)) })];
    const input = { action: "delete", paragraphs: numbers(claims) };
    return { name: "edit_doc_structure", input, steps, removes: textsIn(claims), claims };
  }

  moveParagraphs() {
    const [moved, anchor, { paragraphs }] = [this.#removable(), this.#anchor(), this.model];
    if (!moved || moved.includes(anchor) || paragraphs[paragraphs.indexOf(anchor) + 1] === moved[0]) return undefined;
    const removed = moved.map((paragraph) => this.model.slotOf(paragraph));
    const added = moved.map((paragraph) => newSlot(paragraph, true));
    this.model.insertAfter(this.model.slotOf(anchor), added);
    const input = { action: "move", paragraphs: numbers(moved), after_paragraph: anchor.seen.number };
    const steps = [new BlocksStep({ added, removed })];
    return { name: "edit_doc_structure", input, steps, moves: textsIn(moved), claims: [...moved, anchor] };
  }

  /** A row of a regular table that no other call of the reply is in, with that table's paragraphs as `claims`. */
  #someRow() {
    const { file, paragraphs } = this.model;
    const table = this.random.pick(file.tables.filter(({ isRegular, rows }) => isRegular && rows.length > 0));
    if (!table || file.hasNestedTables) return undefined;
    const claims = paragraphs.filter(({ seen }) => seen.cell?.row.table === table);
    return claims.every((it) => this.free.includes(it))
      ? { table, row: this.random.pick(table.rows), claims }
      : undefined;
  }

  #tableEdit({ table, claims }, input, step, removed = []) {
    const edit = { name: "edit_doc_table", input: { table: table.number, ...input }, steps: [step] };
    return { ...edit, removes: textsIn(removed), claims, isApproximate: step.isApproximate };
  }

  setCell() {
    const place = this.#someRow();
    if (!place) return undefined;
    const column = this.random(place.table.width);
    const [paragraph, more] = paragraphsOf(this.model.slotsOfRow(place.row)).filter(
      (it) => it.seen.cell.column === column,
    );
    const words = present(paragraph?.words ?? []);
    if (!paragraph || more || !words.every((word) => isOrdinary(word) && commentsOn(word).length === 0))
      return undefined;
    const text = this.#madeUp();
    const input = { action: "set_cells", row: place.row.number, column: column + 1, values: [[text]] };
    return this.#tableEdit(place, input, this.#replace(paragraph, words, text), [paragraph]);
  }

  insertRows() {
    const place = this.#someRow();
    if (!place) return undefined;
    const cells = () => Array.from({ length: place.table.width }, () => this.#madeUp());
    const values = Array.from({ length: 1 + this.random(2) }, cells);
    const added = values.flatMap((texts) => newRow(texts, true));
    this.model.insertAfter(this.model.slotsOfRow(place.row).at(-1), added);
    const input = { action: "insert_rows", row: place.row.number + 1, count: values.length, values };
    return this.#tableEdit(place, input, new BlocksStep({ added }));
  }

  /** Rows and columns come back as plain text, so none is deleted that holds more. */
  #deleteCells(place, removed, input, isColumn) {
    const paragraphs = paragraphsOf(removed);
    const isText = (word) => word.seen.isPlain && commentsOn(word).length === 0;
    if (!paragraphs.every(({ words }) => present(words).every(isText))) return undefined;
    return this.#tableEdit(place, input, new BlocksStep({ removed }, { isApproximate: true, isColumn }), paragraphs);
  }

  deleteRow() {
    const place = this.#someRow();
    if (!place || place.table.rows.length < 3) return undefined;
    const input = { action: "delete_rows", row: place.row.number };
    return this.#deleteCells(place, this.model.slotsOfRow(place.row), input, false);
  }

  /** The slots of one column, row by row, of a table none of whose rows is tracked as deleted. */
  #someColumn() {
    const place = this.#someRow();
    if (!place || place.table.hasDeletedRows) return undefined;
    const column = this.random(place.table.width);
    const inColumn = (row) =>
      this.model.slotsOfRow(row).filter(({ paragraph }) => paragraph.seen.cell.column === column);
    return { ...place, column, cells: place.table.rows.map(inColumn) };
  }

  insertColumn() {
    const place = this.#someColumn();
    if (!place) return undefined;
    const values = place.cells.map(() => [this.#madeUp()]);
    const added = place.cells.map((slots, at) => {
      const slot = newSlot(newParagraph(values[at][0], { row: slots[0].paragraph.cell.row }), true);
      this.model.insertAfter(slots.at(-1), [slot]);
      return slot;
    });
    const input = { action: "insert_columns", column: place.column + 2, values };
    return this.#tableEdit(place, input, new BlocksStep({ added }, { isColumn: true }));
  }

  deleteColumn() {
    const place = this.#someColumn();
    if (!place || place.table.width < 3) return undefined;
    return this.#deleteCells(place, place.cells.flat(), { action: "delete_columns", column: place.column + 1 }, true);
  }

  #commentEdit(edit, words, text, claims) {
    const [key, isAdded] = [`comment ${text}`, edit.action === "add"];
    const steps = [new LookStep(words, key, isAdded)];
    const about = { sets: [key], removes: isAdded ? [] : [text], claims };
    return { name: "edit_doc_comments", input: { edits: [edit] }, steps, ...about };
  }

  addComment() {
    const paragraph = this.random.pick(this.free);
    const words = this.#someWords(paragraph, 2);
    if (!words || words.some((word) => commentsOn(word).length > 0)) return undefined;
    const edit = { action: "add", paragraph: paragraph.seen.number, quote: phrase(words), text: this.#madeUp() };
    return this.#commentEdit(edit, words, edit.text, [paragraph]);
  }

  /** A comment within one paragraph, which shares its words with no reply and no other comment. */
  deleteComment() {
    const { comments } = this.model.file;
    const [number, hasOthers] = [1 + this.random(comments.length || 1), this.earlier.length > 0];
    const text = comments[number - 1];
    const isOn = (word) => word.looks[`comment ${text}`];
    const [paragraph, more] = this.model.paragraphs.filter(({ words }) => present(words).some(isOn));
    if (hasOthers || !this.free.includes(paragraph) || more) return undefined;
    const words = present(paragraph.words).filter(isOn);
    if (words.some((word) => commentsOn(word).length > 1)) return undefined;
    return this.#commentEdit({ action: "delete", comment: number }, words, text, [paragraph]);
  }
}
