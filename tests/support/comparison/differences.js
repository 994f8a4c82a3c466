// Looks for each word, figure and list label that LibreOffice shows in what the model is shown.

/** Letters and digits alone, in one case and one form, since a page wraps words and draws them in capitals. */
const squashed = (text) =>
  text
    .normalize("NFKD")
    .toUpperCase()
    .replace(/[^\p{L}\p{N}]/gu, "");

const wordsOf = (text) => text.match(/[\p{L}\p{N}\p{M}]+(?:[.,]\p{N}+)*/gu) ?? [];

/** LibreOffice indents a numbered paragraph, and puts a space after its label. */
const LABELLED = /^ {4,}(\S*[\p{L}\p{N}]\S*) +(\S.*)/u;

class Reading {
  /** @param {string} text All results of `read_attachment`. */
  constructor(text) {
    this.text = text;
    const unescaped = text.replace(/\\[nrt]/g, " ");
    // A marker may lie inside a word, or hold words of its own.
    this.squashed = `${squashed(unescaped.replace(/⟦[^⟧]*⟧/g, ""))} ${squashed(unescaped)}`;
    this.numbers = [...new Set(text.match(/-?\d+(\.\d+)?/g))].map(Number);
  }

  has(words) {
    return this.squashed.includes(squashed(words));
  }

  /** The model gets a whole date in ISO form. */
  hasDate(cell) {
    const date = /\d.*[-/. ].*[-/. ].*\d/.test(cell) && new Date(`${cell} UTC`);
    return date && !Number.isNaN(date.getTime()) && this.text.includes(date.toISOString().slice(0, 10));
  }

  /** The model gets all 15 digits of a number that has no format. */
  hasNumber(cell) {
    const [, decimals = "", exponent = 0] = cell.match(/^-?\d+(?:\.(\d+))?(?:E([-+]\d+))?$/) ?? [];
    const margin = 0.51 * 10 ** (Number(exponent) - decimals.length);
    return Boolean(decimals || exponent) && this.numbers.some((own) => Math.abs(own - Number(cell)) <= margin);
  }
}

/**
 * Sorts all that LibreOffice shows into `found`, `drawn` and `named`, which are counts, and the list `missing`.
 * `drawn` is what a program adds as it lays a file out: page numbers, the day's date and the ticks of an axis.
 * `named` is what is in a picture or an embedded file that our reading says it leaves out.
 *
 * @param {{pages?: string[], paragraphs?: string[], cells?: string[]}} shown
 * @param {string} text
 * @param {Record<string, string>} parts The file's parts by name, with the text of those that are XML.
 */
export function differences({ pages = [], paragraphs = [], cells = [] }, text, parts) {
  const ours = new Reading(text);
  const xml = Object.values(parts).join("");
  const stored = squashed(xml.replace(/<[^>]*>/g, ""));
  const hasPart = (pattern) => Object.keys(parts).some((name) => pattern.test(name));
  const today = /DATE|TIME|type="datetime/.test(xml) ? spellingsOfToday() : [];
  const isDrawn = (word) =>
    (/^\d+$/.test(word) && Number(word) <= pages.length) ||
    today.includes(word) ||
    (hasPart(/charts\/chart/) && /^[\d.,]+$/.test(word));
  const namesPictures = hasPart(/\.(emf|wmf|svg|pict|pdf)$/i) && /picture|embedded/i.test(text);

  const result = { found: 0, labels: 0, drawn: 0, named: 0, missing: [] };
  for (const word of new Set(pages.flatMap(wordsOf))) {
    if (ours.has(word)) result.found++;
    else if (isDrawn(word)) result.drawn++;
    else if (namesPictures && !stored.includes(squashed(word))) result.named++;
    else result.missing.push(word);
  }
  for (const [, label, rest] of paragraphs.map((line) => line.match(LABELLED)).filter(Boolean)) {
    const opening = `${label} ${wordsOf(rest)[0] ?? ""}`;
    if (ours.has(opening)) result.labels++;
    else result.missing.push(opening);
  }
  for (const cell of new Set(cells)) {
    if (ours.has(cell) || ours.hasDate(cell) || ours.hasNumber(cell)) result.found++;
    else if (/without a saved result/.test(text)) result.named++;
    else result.missing.push(cell);
  }
  return result;
}

function spellingsOfToday() {
  const styles = ["full", "medium", "short"].map((dateStyle) => new Date().toLocaleString("en-US", { dateStyle }));
  const twoDigits = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, "0"));
  return [...styles.flatMap(wordsOf), ...twoDigits, "AM", "PM"];
}
