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
    const [, first, second, third] = cell.match(/^(\d+)[-/.](\d+)[-/.](\d+)$/) ?? [];
    const spellings = /\.|\D\d\d$/.test(cell) && third ? [cell, `${second}/${first}/${third}`] : [cell];
    const dates = /\d.*[-/. ].*[-/. ].*\d|\d, \d{4}$/.test(cell) ? spellings.map((own) => new Date(`${own} UTC`)) : [];
    return dates.some((date) => !Number.isNaN(date.getTime()) && this.text.includes(date.toISOString().slice(0, 10)));
  }

  /** The model gets all 15 digits of a number that has no format. */
  hasNumber(cell, mayBeRounded = false) {
    const [, decimals = "", exponent = 0] = cell.match(/^-?\d+(?:\.(\d+))?(?:E([-+]\d+))?$/) ?? [];
    const margin = 0.51 * 10 ** (Number(exponent) - decimals.length);
    return (
      Boolean(decimals || exponent || mayBeRounded) &&
      this.numbers.some((own) => Math.abs(own - Number(cell)) <= margin)
    );
  }
}

/** Tells why LibreOffice may show something that is not in our reading. */
class Excuses {
  /** @param {Record<string, string>} parts The file's parts by name, with the text of those that are XML. */
  constructor(parts, text, pageCount) {
    Object.assign(this, { names: Object.keys(parts).join("\n"), xml: Object.values(parts).join(""), text, pageCount });
    this.stored = new Set(wordsOf(this.xml.replace(/<\/\w:p>/g, " ").replace(/<[^>]*>/g, "")));
    const deletions = this.xml.match(/<w:(del|moveFrom) [^>]*[^/]>.*?<\/w:\1>/gs) ?? [];
    this.deleted = squashed(deletions.join("").replace(/<[^>]*>/g, ""));
  }

  /** A program adds page numbers, the day's date, the ticks of an axis and a title for a chart that has none. */
  isDrawn(word) {
    return (
      (/^\d+$/.test(word) && Number(word) <= this.pageCount) ||
      (/DATE|TIME|type="datetime/.test(this.xml) && spellingsOfToday().includes(word)) ||
      (/charts\/chart/.test(this.names) && /^([\d.,]+|Title)$/.test(word))
    );
  }

  /** LibreOffice calculates anew: it has its own errors, today's date, and its own labels and formats in a pivot table. */
  isCalculated(cell, ours) {
    const figure = cell.replace(/[^\d.-]/g, "");
    const isOfPivot = / Result$|^SUM of /.test(cell) || (figure !== "" && ours.hasNumber(figure, true));
    return (
      (/^Err:\d+$|^#NAME\?$/.test(cell) && !this.xml.includes(cell)) ||
      (/\b(TODAY|NOW|RAND\w*)\(/.test(this.xml) && /^[\d\W]+( [AP]M)?$/.test(cell)) ||
      (/pivotTables\//.test(this.names) && isOfPivot)
    );
  }

  /** Whether it is in something that our reading says it leaves out. */
  isNamed(word) {
    const hasDrawnWords = /\.(emf|wmf|svg)$|embeddings\//im.test(this.names);
    return (
      (hasDrawnWords && /picture|embedded/.test(this.text) && !this.stored.has(word)) ||
      (/tracked changes are read as accepted/.test(this.text) && this.deleted.includes(squashed(word))) ||
      /without a saved result/.test(this.text)
    );
  }
}

/**
 * Sorts all that LibreOffice shows into the list `missing` and these counts: words and cells that are `found`, list
 * `labels` that are found, what LibreOffice has `added` to the file, and what we have `named` as left out.
 *
 * @param {{pages?: string[], paragraphs?: string[], cells?: string[]}} shown
 * @param {string} text
 * @param {Record<string, string>} parts
 */
export function differences({ pages = [], paragraphs = [], cells = [] }, text, parts) {
  const [ours, excuses] = [new Reading(text), new Excuses(parts, text, pages.length)];
  const result = { found: 0, labels: 0, added: 0, named: 0, missing: [] };
  const sort = (words, isFound, isAdded) => {
    if (isFound) result.found++;
    else if (isAdded()) result.added++;
    else if (excuses.isNamed(words)) result.named++;
    else result.missing.push(words);
  };
  for (const word of new Set(pages.flatMap(wordsOf))) sort(word, ours.has(word), () => excuses.isDrawn(word));
  for (const cell of new Set(cells))
    sort(cell, ours.has(cell) || ours.hasDate(cell) || ours.hasNumber(cell), () => excuses.isCalculated(cell, ours));
  for (const [, label, rest] of paragraphs.map((line) => line.match(LABELLED)).filter(Boolean)) {
    const opening = `${label} ${wordsOf(rest)[0] ?? ""}`;
    if (ours.has(opening)) result.labels++;
    else result.missing.push(opening);
  }
  return result;
}

function spellingsOfToday() {
  const styles = ["full", "medium", "short"].map((dateStyle) => new Date().toLocaleString("en-US", { dateStyle }));
  const twoDigits = Array.from({ length: 60 }, (_, number) => String(number).padStart(2, "0"));
  return [...styles.flatMap(wordsOf), ...twoDigits, "AM", "PM"];
}
