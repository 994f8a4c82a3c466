// What the document ought to be, as things with an identity: slots that hold paragraphs, which hold words. Whatever is
// deleted, or planned and not yet written, keeps its place with `isGone` set. After `adopt`, each paragraph and word
// that is there has `seen`, which is how the file has it.

/** A look that cannot be foreseen, and is taken from the file. Looks that are `undefined` are all of this kind. */
export const UNFORESEEN = Symbol("unforeseen");

let lastId = 0;

export const newWord = (text, isGone = false) => ({ id: ++lastId, text, isGone });
export const present = (things) => things.filter(({ isGone }) => !isGone);

export function newParagraph(text, cell) {
  const words = text.split(" ").filter(Boolean);
  return { id: ++lastId, words: words.map((word) => newWord(word)), cell, version: 0, copies: 0 };
}

export const newSlot = (paragraph, isGone = false) => ({ id: ++lastId, paragraph, isGone, moves: 0 });

/** The slots of a new row, which has a paragraph in each cell. */
export function newRow(texts, isGone) {
  const row = {};
  return texts.map((text) => newSlot(newParagraph(text, { row }), isGone));
}

export const looksText = (looks = {}) =>
  Object.entries(looks)
    .filter(([, value]) => value)
    .map(([key, value]) => (value === true ? key : `${key} ${String(value)}`))
    .sort()
    .join(", ");

function hasLooks({ looks }, seen) {
  const keys = Object.keys({ ...looks, ...seen.looks });
  return (
    !looks || keys.every((key) => looks[key] === UNFORESEEN || (looks[key] || false) === (seen.looks[key] || false))
  );
}

/** Whether a paragraph starts a row or a cell, goes on in a cell, or is outside any table. */
function placing({ cell }, previous) {
  if (!cell) return "";
  if (cell === previous?.cell) return "  + ";
  return cell.row === previous?.cell?.row ? "  | " : "| ";
}

/** Paragraphs of the model or of the file, a line each. */
export function linesOf(paragraphs, { withLooks = true } = {}) {
  const shown = ({ looks }) => (withLooks && looksText(looks) ? `{${looksText(looks)}}` : "");
  return paragraphs.map((paragraph, index) => {
    const words = present(paragraph.words).map((word) => word.text + shown(word));
    return `${placing(paragraph, paragraphs[index - 1])}${words.join(" ")} ¶${shown(paragraph)}`;
  });
}

/** The lines around the first difference between two documents. */
export function difference(wanted, found, [first, second] = ["wanted", "found"]) {
  let [start, tail] = [0, 1];
  while (start < wanted.length && wanted[start] === found[start]) start++;
  while (tail < Math.min(wanted.length, found.length) - start && wanted.at(-tail) === found.at(-tail)) tail++;
  const excerpt = (lines) =>
    lines
      .slice(Math.max(0, start - 1), lines.length - tail + 2)
      .slice(0, 12)
      .map((line) => `    ${line.slice(0, 300)}\n`);
  return `\n  ${first}:\n${excerpt(wanted).join("")}  ${second}:\n${excerpt(found).join("")}`;
}

/** The lines around the first change from one file to the next. */
export const change = (before, after) =>
  difference(linesOf(before.paragraphs), linesOf(after.paragraphs), ["before", "after"]);

export class Model {
  /** How often the user has moved or sorted something, after which twins may have changed places unseen. */
  reorders = 0;

  constructor(file) {
    const copies = new Map();
    const copy = (thing, make) => copies.get(thing) ?? copies.set(thing, make()).get(thing);
    this.slots = file.paragraphs.map(({ words, cell }) => {
      const own = cell && copy(cell, () => ({ row: copy(cell.row, () => ({})) }));
      return newSlot({ ...newParagraph("", own), words: words.map(({ text }) => newWord(text)) });
    });
    this.adopt(file);
  }

  get paragraphs() {
    return present(this.slots).map(({ paragraph }) => paragraph);
  }

  slotOf(paragraph) {
    return this.slots.find((slot) => !slot.isGone && slot.paragraph === paragraph);
  }

  /** The paragraph that a word is or was in, unless that is gone. */
  homeOf(word) {
    return this.paragraphs.find(({ words }) => words.includes(word));
  }

  /** Puts new slots right after the slot `previous`, or at the start. */
  insertAfter(previous, slots) {
    this.slots.splice(this.slots.indexOf(previous) + 1, 0, ...slots);
  }

  insertBefore(next, slots) {
    this.slots.splice(this.slots.indexOf(next), 0, ...slots);
  }

  /** The slots of a row as the file has it. */
  slotsOfRow(row) {
    return present(this.slots).filter(({ paragraph }) => paragraph.seen.cell?.row === row);
  }

  /** The paragraphs that read like this one, itself included. In a table, their whole rows do. */
  twinsOf(paragraph) {
    const wording = ({ words }) => words.map(({ text }) => text).join(" ");
    const key = ({ seen }) => (seen.cell ? [seen.cell.column, ...seen.cell.row.paragraphs.map(wording)].join("|") : "");
    const own = wording(paragraph.seen);
    return this.paragraphs.filter((other) => wording(other.seen) === own && key(other) === key(paragraph));
  }

  matches(file, { withLooks = true } = {}) {
    const { paragraphs } = this;
    if (paragraphs.length !== file.paragraphs.length) return false;
    return paragraphs.every((paragraph, index) => {
      const [seen, words] = [file.paragraphs[index], present(paragraph.words)];
      const isSame = (word, at) => word.text === seen.words[at].text && (!withLooks || hasLooks(word, seen.words[at]));
      return (
        placing(paragraph, paragraphs[index - 1]) === placing(seen, file.paragraphs[index - 1]) &&
        words.length === seen.words.length &&
        words.every(isSame) &&
        (!withLooks || hasLooks(paragraph, seen))
      );
    });
  }

  /** Where a file that does not match differs: in its words, or else in its looks. */
  differenceFrom(file) {
    const withLooks = this.matches(file, { withLooks: false });
    const agreed = (thing, seen) => (withLooks && hasLooks(thing, seen()) ? { ...thing, looks: seen().looks } : thing);
    const wanted = this.paragraphs.map((paragraph, index) => ({
      ...agreed(paragraph, () => file.paragraphs[index]),
      words: present(paragraph.words).map((word, at) => agreed(word, () => file.paragraphs[index].words[at])),
    }));
    return difference(linesOf(wanted, { withLooks }), linesOf(file.paragraphs, { withLooks }));
  }

  /** Takes the looks and the numbers from a file that matches. */
  adopt(file) {
    this.file = file;
    for (const [index, paragraph] of this.paragraphs.entries()) {
      const seen = file.paragraphs[index];
      Object.assign(paragraph, { seen, looks: seen.looks });
      for (const [at, word] of present(paragraph.words).entries())
        Object.assign(word, { seen: seen.words[at], looks: seen.words[at].looks });
    }
  }
}
