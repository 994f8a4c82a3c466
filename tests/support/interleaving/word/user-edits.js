// What the user does. Each edit is an `action` for the workbench, and `follow`, which does the same in the model. The
// words and the comments that the user makes up occur nowhere else.

import { newParagraph, newRow, newSlot, newWord, present } from "./model.js";
import { commentsOn, isOrdinary } from "./our-edits.js";

const KINDS = {
  typeBeside: 5,
  typeOver: 4,
  typeAtEnd: 4,
  deleteWord: 2,
  enter: 2,
  backspace: 2,
  formatWord: 3,
  formatParagraph: 2,
  insertParagraph: 5,
  deleteParagraph: 2,
  moveParagraphs: 2,
  sortParagraphs: 1,
  insertRow: 3,
  deleteRow: 1,
  sortRows: 2,
  comment: 1,
  reply: 1,
  switchTracking: 1,
};
/** What is most likely to change the very thing that we did. */
const COLLIDING_KINDS = { typeOver: 4, typeBeside: 1, formatWord: 2, formatParagraph: 1, reply: 2 };
const ATTEMPTS = 12;

const ref = ({ seen }) => `${seen.number}`;
const offsets = ({ seen }, start, end) => `${seen.number}@${start}-${seen.number}@${end}`;
const wording = ({ words }) => words.map(({ text }) => text).join(" ");

/** As Word sorts: numbers by their value and first, then text without case. */
function compareTexts(one, other) {
  const [a, b] = [one, other].map((text) => (text.trim() && !Number.isNaN(Number(text)) ? Number(text) : undefined));
  if (a !== undefined || b !== undefined) return (a ?? Number.MAX_VALUE) - (b ?? Number.MAX_VALUE);
  return Number(one.toLowerCase() > other.toLowerCase()) - Number(one.toLowerCase() < other.toLowerCase());
}

export class UserEdits {
  #count = 0;

  /** `near` are steps of ours, at or beside which half of the edits are made. */
  choose(model, random, near) {
    Object.assign(this, { model, random });
    const { paragraphs } = model;
    for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
      const step = random(2) ? random.pick(near) : undefined;
      const place = step && random.pick(step.places(model));
      const index = place ? paragraphs.indexOf(place) + random.pick([-1, 0, 0, 0, 1]) : random(paragraphs.length);
      this.wanted = step?.targets ?? step?.standing ?? [];
      const kinds = paragraphs[index] === place && random(2) ? COLLIDING_KINDS : KINDS;
      const edit = paragraphs[index]?.seen.isPlain && this[random.weighted(kinds)](paragraphs[index]);
      if (edit) return { follow: () => {}, ...edit };
    }
    return undefined;
  }

  #madeUp(count = 1) {
    return Array.from({ length: count }, () => `mine${++this.#count}x`).join(" ");
  }

  #someWord(paragraph) {
    const words = present(paragraph.words).filter(isOrdinary);
    const ours = words.filter((word) => this.wanted.includes(word));
    const word = this.random.pick(ours.length > 0 && this.random(3) ? ours : words);
    return word && { word, ref: offsets(paragraph, word.seen.start, word.seen.end), about: `“${word.text}”` };
  }

  #put(paragraph, index, text) {
    paragraph.words.splice(index, 0, ...text.split(" ").map((word) => newWord(word)));
  }

  typeBeside(paragraph) {
    const [place, text, isAfter] = [this.#someWord(paragraph), this.#madeUp(), this.random(2)];
    if (!place) return undefined;
    const typed = isAfter ? { at: "end", text: ` ${text}` } : { at: "start", text: `${text} ` };
    const follow = () => this.#put(paragraph, paragraph.words.indexOf(place.word) + isAfter, text);
    return { action: { do: "type", ref: place.ref, ...typed }, about: place.about, follow };
  }

  typeOver(paragraph) {
    const [place, text] = [this.#someWord(paragraph), this.#madeUp()];
    if (!place) return undefined;
    const follow = () => {
      const index = paragraph.words.indexOf(place.word) + 1;
      this.#put(paragraph, index, text);
      Object.assign(place.word, { isGone: true, typedOverBy: paragraph.words[index] });
    };
    return { action: { do: "type", ref: place.ref, text }, about: place.about, follow };
  }

  typeAtEnd(paragraph) {
    const text = this.#madeUp(1 + this.random(3));
    const action = { do: "type", ref: ref(paragraph), at: "end", text: paragraph.seen.text ? ` ${text}` : text };
    return { action, follow: () => this.#put(paragraph, paragraph.words.length, text) };
  }

  /** A word that is not its paragraph's first, and the word before it. */
  #laterWord(paragraph) {
    const [{ word, about } = {}, words] = [this.#someWord(paragraph), present(paragraph.words)];
    const previous = words[words.indexOf(word) - 1];
    return previous && isOrdinary(previous) && word.seen.isSpaced ? { word, previous, about } : undefined;
  }

  deleteWord(paragraph) {
    const { word, previous, about } = this.#laterWord(paragraph) ?? {};
    if (!word) return undefined;
    const action = { do: "type", ref: offsets(paragraph, previous.seen.end, word.seen.end), text: "" };
    return { action, about, follow: () => Object.assign(word, { isGone: true }) };
  }

  enter(paragraph) {
    const { word, about } = this.#laterWord(paragraph) ?? {};
    if (!word) return undefined;
    const follow = () => {
      const words = paragraph.words.splice(paragraph.words.indexOf(word));
      paragraph.version++;
      this.model.insertAfter(this.model.slotOf(paragraph), [newSlot({ ...newParagraph("", paragraph.cell), words })]);
    };
    return { action: { do: "enter", ref: offsets(paragraph, word.seen.start, word.seen.start) }, about, follow };
  }

  /** The user first types a space, so that two words do not become one. */
  backspace(paragraph) {
    const { paragraphs, file } = this.model;
    const previous = paragraphs[paragraphs.indexOf(paragraph) - 1];
    const isBeside = previous?.seen.number === paragraph.seen.number - 1 && previous.cell === paragraph.cell;
    if (!isBeside || !previous.seen.isPlain || file.isTracking) return undefined;
    const follow = () => {
      this.model.slotOf(paragraph).isGone = true;
      previous.words.push(...paragraph.words.splice(0));
      previous.version++;
    };
    const before = { do: "type", ref: ref(previous), at: "end", text: " " };
    return { before, action: { do: "backspace", ref: ref(paragraph) }, follow };
  }

  formatWord(paragraph) {
    const { word, ref, about } = this.#someWord(paragraph) ?? {};
    if (!word) return undefined;
    const looks = [{ bold: !word.looks.bold }, { italic: !word.looks.italic }, { color: "#00B050" }];
    return { action: { do: "format", ref, ...this.random.pick(looks) }, about };
  }

  formatParagraph(paragraph) {
    const looks = this.random.pick([{ alignment: "right" }, { alignment: "right" }, { italic: true }]);
    return { action: { do: "format", ref: ref(paragraph), ...looks } };
  }

  /** One time in four, it is a twin of the paragraph beside it. */
  insertParagraph(paragraph) {
    const isTwin = this.random(4) === 0 && !/▣|ours|mine/.test(paragraph.seen.text);
    const [text, isAfter] = [isTwin ? wording(paragraph.seen) : this.#madeUp(3), this.random(2)];
    const follow = () => {
      if (isTwin) paragraph.copies++;
      this.model[isAfter ? "insertAfter" : "insertBefore"](this.model.slotOf(paragraph), [
        newSlot(newParagraph(text, paragraph.cell)),
      ]);
    };
    return { action: { do: "insert", ref: ref(paragraph), at: isAfter ? "end" : "start", text }, follow };
  }

  deleteParagraph(paragraph) {
    if (!paragraph.seen.isFollowed) return undefined;
    const follow = () => Object.assign(this.model.slotOf(paragraph), { isGone: true });
    return { action: { do: "delete", ref: ref(paragraph) }, follow };
  }

  /** Up to `most` paragraphs from this one on, outside any table, whose marks Word can delete. */
  #span(paragraph, most) {
    const { paragraphs } = this.model;
    const some = paragraphs.slice(paragraphs.indexOf(paragraph)).slice(0, most);
    const end = some.findIndex(({ seen }) => seen.cell || !seen.isPlain || !seen.isFollowed);
    const fit = end < 0 ? some : some.slice(0, end);
    return { slots: fit.map((it) => this.model.slotOf(it)), ref: `${ref(paragraph)}-${fit.at(-1)?.seen.number}` };
  }

  /** Takes `slots` out of the model, and puts them in this order before the slot `next`. */
  #reorder(slots, next) {
    const { model } = this;
    const spot = {};
    model.insertBefore(next, [spot]);
    model.slots = model.slots.flatMap((slot) => (slot === spot ? slots : slots.includes(slot) ? [] : [slot]));
    for (const slot of slots) slot.moves++;
    model.reorders++;
  }

  moveParagraphs(paragraph) {
    const span = this.#span(paragraph, 1 + this.random(2));
    const target = this.random.pick(this.model.paragraphs.filter(({ seen }) => !seen.cell && seen.isPlain));
    const next = this.model.slotOf(target);
    if (span.slots.length === 0 || span.slots.includes(next)) return undefined;
    const action = { do: "move", ref: span.ref, before: target.seen.number };
    return { action, follow: () => this.#reorder(span.slots, next) };
  }

  /** `groups` are lists of slots that stay together, and `keyOf` gives the text by which one is sorted. */
  #sorting(groups, keyOf, action) {
    const descending = Boolean(this.random(2));
    const sorted = groups.toSorted((one, other) => compareTexts(keyOf(one), keyOf(other)) * (descending ? -1 : 1));
    if (sorted.every((group, at) => group === groups[at])) return undefined;
    return { action: { ...action, descending }, follow: () => this.#reorder(sorted.flat(), groups[0][0]) };
  }

  sortParagraphs(paragraph) {
    const { slots, ref } = this.#span(paragraph, 5);
    const groups = slots.map((slot) => [slot]);
    return this.#sorting(groups, ([slot]) => slot.paragraph.seen.text, { do: "sort", ref });
  }

  #rowOf({ seen }) {
    return seen.cell?.row.table.isRegular && !this.model.file.hasNestedTables ? seen.cell.row : undefined;
  }

  /** One time in four, it is a twin of the row beside it. */
  insertRow(paragraph) {
    const row = this.#rowOf(paragraph);
    if (!row) return undefined;
    const [own, isAfter] = [row.paragraphs.map(wording), this.random(2)];
    const isTwin = this.random(4) === 0 && own.length === row.table.width && !/▣|ours|mine/.test(own.join());
    const cells = isTwin ? own : Array.from({ length: row.table.width }, () => this.#madeUp());
    const slots = this.model.slotsOfRow(row);
    const follow = () => {
      if (isTwin) for (const slot of slots) slot.paragraph.copies++;
      if (isAfter) this.model.insertAfter(slots.at(-1), newRow(cells));
      else this.model.insertBefore(slots[0], newRow(cells));
    };
    return { action: { do: "insertRow", ref: ref(paragraph), at: isAfter ? "end" : "start", cells }, follow };
  }

  deleteRow(paragraph) {
    const row = this.#rowOf(paragraph);
    if (!row || row.table.rows.length < 3) return undefined;
    const follow = () => {
      for (const slot of this.model.slotsOfRow(row)) slot.isGone = true;
    };
    return { action: { do: "deleteRow", ref: ref(paragraph) }, follow };
  }

  sortRows(paragraph) {
    const row = this.#rowOf(paragraph);
    if (!row || row.table.rows[0].number > 1) return undefined;
    const { column } = paragraph.seen.cell;
    const groups = row.table.rows.slice(1).map((it) => this.model.slotsOfRow(it));
    const keyOf = (slots) =>
      slots.map(({ paragraph: { seen } }) => (seen.cell.column === column ? seen.text : "")).join("");
    return this.#sorting(groups, keyOf, { do: "sortRows", ref: ref(paragraph), by: column + 1, header: true });
  }

  comment(paragraph) {
    const { ref, about } = this.#someWord(paragraph) ?? {};
    return ref && { action: { do: "comment", ref, text: this.#madeUp() }, about };
  }

  reply(paragraph) {
    const hasComment = present(paragraph.words).some((word) => commentsOn(word).length > 0);
    return hasComment && { action: { do: "reply", ref: ref(paragraph), text: this.#madeUp() } };
  }

  switchTracking() {
    return { tracking: !this.model.file.isTracking };
  }
}
