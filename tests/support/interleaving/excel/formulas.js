// Formulas with their references as the ids of rows and columns, so that one stays the same while its cells move.
//
// `{COLUMN@}` is a cell of the formula's own row, `{COLUMN@ROW}` any other, and a range joins two with a colon.

import { columnIndex } from "./addresses.js";

const CELL = String.raw`\$?[A-Z]{1,3}\$?\d+`;
const LINES = String.raw`\$?[A-Z]{1,3}:\$?[A-Z]{1,3}|\$?\d+:\$?\d+`;
const SHEET = String.raw`(?:'(?:[^']|'')+'|[\w.]+|#REF)!`;
const TOKEN = new RegExp(
  String.raw`("(?:[^"]|"")*")|(?<![\w.])(${SHEET})?(?:(${CELL}(?::${CELL})?)(?![\w(])|${LINES}|#REF!)`,
  "g",
);
const UNKNOWN = "?";

/** `cellAt(row, column)` gives the ids at two indexes of the formula's sheet, and `ownRow` is the index of its row. */
export function withIds(formula, ownRow, cellAt) {
  return formula.replace(TOKEN, (token, string, sheet, cells) => {
    if (string) return token;
    if (token === "#REF!") return "{lost}";
    if (sheet || !cells) return `{${UNKNOWN}}`;
    const corners = cells.split(":").map((address, _, all) => {
      const [, letters, isFixed, number] = address.match(/([A-Z]+)(\$?)(\d+)/);
      const { row, column } = cellAt(number - 1, columnIndex(letters));
      const isOwn = all.length === 1 && !isFixed && number - 1 === ownRow;
      return `${column ?? UNKNOWN}@${isOwn ? "" : (row ?? UNKNOWN)}`;
    });
    return `{${corners.join(":")}}`;
  });
}

const isFormula = (value) => typeof value === "string" && value.startsWith("=");

export const withReferents = (value, referent) =>
  isFormula(value) ? value.replace(/sheets\/[^@:}]+/g, (id) => referent(id)) : value;

/**
 * Excel itself bends a reference to a line that is sorted, moved or deleted, so one to a line that has been `shaken`
 * so is not judged. Nor is one to another sheet.
 */
export function isSameFormula(one, other, shaken) {
  if (!isFormula(one) || !isFormula(other)) return false;
  const [parts, others] = [one.split(/[{}]/), other.split(/[{}]/)];
  const isFree = (reference) => reference.split(/[@:]/).some((id) => id === UNKNOWN || shaken.has(id));
  const agrees = (part, at) => part === others[at] || (at % 2 === 1 && (isFree(part) || isFree(others[at])));
  return parts.length === others.length && parts.every(agrees);
}
