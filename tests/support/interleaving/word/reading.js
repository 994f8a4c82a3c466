// Reads a saved Word file as paragraphs of words, with its tracked changes accepted. It shares nothing with the add-in.
//
// A paragraph has its `number` in the file, its `words`, its `text`, its `looks` and, in a table, its `cell`. A word has
// its `text`, its `looks`, and the offsets `start` and `end` by which the workbench knows it. Looks hold only what is
// set: direct formatting, `inserted` for a tracked insertion, and `comment TEXT` for each comment on the word.

import { strFromU8, unzipSync } from "fflate";
import { descendants, elementsIn, parseXml, textIn } from "../../xml.js";

const PARTS = ["word/document.xml", "word/comments.xml", "word/settings.xml"];
const BLANKS = ["w:tab", "w:ptab", "w:br", "w:cr", "w:noBreakHyphen", "w:softHyphen"];
const OBJECTS =
  /^(w:(sym|footnoteReference|endnoteReference|drawing|pict|object|ruby)|mc:AlternateContent|m:oMath(Para)?)$/;
const FIELD_DEPTHS = { begin: 1, end: -1 };

const child = (parent, name) => parent?.children.find((it) => it.name === name);
const setting = (properties, name) => child(properties, name)?.attributes["w:val"];
const isOn = (properties, name) => child(properties, name) && !["0", "false"].includes(setting(properties, name));
const unless = (value, ...defaults) => (defaults.includes(value) ? undefined : value);
const onlySet = (looks) => Object.fromEntries(Object.entries(looks).filter(([, value]) => value));

/** The rows of a table or the cells of a row, looking through content controls. */
const members = (parent, name) =>
  elementsIn(parent).flatMap((it) => {
    if (it.name === name) return [it];
    return /^w:(sdt|sdtContent|customXml)$/.test(it.name) ? members(it, name) : [];
  });

class Reader {
  paragraphs = [];
  tables = [];
  /** The texts of the comments and the replies, in the order of their marks. */
  comments = [];
  /** All that is tracked as deleted. */
  struck = "";
  hasNestedTables = false;
  #count = 0;
  #fieldDepth = 0;
  #openComments = new Set();
  #commentTexts;
  #atoms;

  constructor(comments) {
    const text = (comment) => descendants(comment, "w:t").map(textIn).join("").trim();
    this.#commentTexts = new Map(comments.map((comment) => [comment.attributes["w:id"], text(comment)]));
  }

  blocks(parent, within = {}) {
    const blocks = elementsIn(parent).filter((it) => !/Pr$|Start$|End$/.test(it.name));
    for (const block of elementsIn(parent)) {
      const isFollowed = blocks[blocks.indexOf(block) + 1]?.name === "w:p";
      if (block.name === "w:p") this.#paragraph(block, within, isFollowed);
      else if (block.name === "w:tbl") this.#table(block, within);
      else if (/^w:(sdt|sdtContent|customXml)$/.test(block.name)) this.blocks(block, { ...within, isControl: true });
      else this.#marker(block);
    }
  }

  #table(element, within) {
    const rows = members(element, "w:tr");
    const widths = rows.map((row) => members(row, "w:tc").length);
    const isOdd = ["w:gridSpan", "w:vMerge", "w:sdt"].some((name) => descendants(element, name).length > 0);
    const isRegular = !isOdd && !within.isControl && widths.every((width) => width === widths[0]);
    const table = { number: this.tables.length + 1, width: widths[0], isRegular, rows: [] };
    this.tables.push(table);
    this.hasNestedTables ||= Boolean(within.cell);
    for (const [index, tr] of rows.entries()) {
      const row = { table, number: index + 1, paragraphs: [] };
      const isDeleted = Boolean(within.isDeleted || child(child(tr, "w:trPr"), "w:del"));
      if (isDeleted) table.hasDeletedRows = true;
      else table.rows.push(row);
      for (const [column, tc] of members(tr, "w:tc").entries())
        this.blocks(tc, { ...within, isDeleted, cell: { row, column } });
    }
  }

  #marker({ name, attributes }) {
    if (name === "w:commentRangeStart") this.#openComments.add(attributes["w:id"]);
    if (name === "w:commentRangeEnd") this.#openComments.delete(attributes["w:id"]);
  }

  #paragraph(element, { cell, isDeleted, isControl }, isFollowed) {
    const [number, wasInField] = [++this.#count, this.#fieldDepth > 0];
    this.#atoms = [];
    const earlierComments = this.comments.length;
    this.#inlines(element, { isWrapped: isControl });
    const properties = child(element, "w:pPr");
    const mark = child(properties, "w:rPr");
    const isJoined = Boolean(child(mark, "w:del") || child(mark, "w:moveFrom"));
    const words = wordsOf(this.#atoms);
    if (isDeleted || (isJoined && words.length === 0)) return;

    const style = unless(setting(properties, "w:pStyle"), "Normal");
    const looks = onlySet({ style, alignment: unless(setting(properties, "w:jc"), "left", "start"), isJoined });
    const text = this.#atoms.map((atom) => atom.character ?? "").join("");
    const isTangled = wasInField || this.#fieldDepth > 0 || isControl || isJoined || child(properties, "w:sectPr");
    const paragraph = { number, words, text, looks, cell, length: this.#atoms.length, isPlain: !isTangled, isFollowed };
    paragraph.comments = this.comments.slice(earlierComments);
    this.paragraphs.push(paragraph);
    cell?.row.paragraphs.push(paragraph);
  }

  #inlines(parent, within) {
    for (const element of elementsIn(parent)) {
      const { name } = element;
      if (name === "w:r") this.#run(element, within);
      else if (OBJECTS.test(name)) this.#atoms.push(within.isDeleted ? {} : { character: "▣", looks: {} });
      else if (["w:del", "w:moveFrom"].includes(name)) this.#inlines(element, { ...within, isDeleted: true });
      else if (["w:ins", "w:moveTo"].includes(name)) this.#inlines(element, { ...within, inserted: true });
      else if (name.startsWith("w:commentRange")) this.#marker(element);
      else if (name.startsWith("w:") && !name.endsWith("Pr")) this.#inlines(element, { ...within, isWrapped: true });
    }
  }

  /** As in the workbench, each character, mark and picture is one atom, whether it shows or not. */
  #run(run, { isDeleted, inserted, isWrapped }) {
    const format = child(run, "w:rPr");
    const looks = onlySet({
      bold: isOn(format, "w:b"),
      italic: isOn(format, "w:i"),
      color: unless(setting(format, "w:color")?.toUpperCase(), "AUTO", "000000"),
      inserted,
      ...Object.fromEntries([...this.#openComments].map((id) => [`comment ${this.#commentTexts.get(id)}`, true])),
    });
    const isSpecial = isWrapped || child(format, "w:vanish") || child(format, "w:rStyle");
    const add = (character, isPlain) => this.#atoms.push(isDeleted ? {} : { character, looks, isPlain });
    for (const element of elementsIn(run)) {
      const { name, attributes } = element;
      if (name === "w:t" || name === "w:delText") {
        for (const character of textIn(element)) add(character, !isSpecial && this.#fieldDepth === 0);
        if (isDeleted) this.struck += textIn(element);
      } else if (BLANKS.includes(name)) add("\t");
      else if (OBJECTS.test(name)) add("▣");
      else if (/^w:(fldChar|instrText|delInstrText|commentReference)$/.test(name)) this.#atoms.push({});
      this.#fieldDepth += FIELD_DEPTHS[attributes["w:fldCharType"]] ?? 0;
      if (name === "w:commentReference") this.comments.push(this.#commentTexts.get(attributes["w:id"]));
    }
  }
}

/** A word looks like its first character. `isSpaced` says that just one ordinary space parts it from the word before. */
function wordsOf(atoms) {
  const words = [];
  let [word, gap] = [undefined, []];
  for (const [offset, atom] of atoms.entries()) {
    const { character, looks, isPlain } = atom;
    if (character === undefined) continue;
    if (/\s/.test(character)) {
      word = undefined;
      gap.push(atom);
      continue;
    }
    if (!word || character === "▣" || word.text === "▣") {
      const isSpaced = gap.length === 1 && gap[0].character === " " && gap[0].isPlain;
      word = { text: "", start: offset, looks, isPlain: true, isSpaced };
      words.push(word);
    }
    Object.assign(word, { text: word.text + character, end: offset + 1, isPlain: word.isPlain && isPlain });
    gap = [];
  }
  return words;
}

export function readDocument(bytes) {
  const parts = unzipSync(bytes, { filter: ({ name }) => PARTS.includes(name) });
  const [main, comments, settings] = PARTS.map((name) => parts[name] && strFromU8(parts[name]));
  const reader = new Reader(comments ? descendants(parseXml(comments), "w:comment") : []);
  reader.blocks(child(parseXml(main), "w:body"));
  return { ...reader, isTracking: /<w:trackRevisions(?! w:val="(0|false)")/.test(settings ?? "") };
}
