// Where the things of Excel's oracle are at present, as A1 addresses.

import { letters } from "../../workbooks.js";

export const columnIndex = (name) => [...name].reduce((sum, it) => sum * 26 + it.charCodeAt(0) - 64, 0) - 1;
export const sheetOf = (id) => id.split(".")[0];
export const columnsOf = (world, sheet) =>
  world.list(`${sheet}.blocks`).flatMap((block) => world.list(`${block}.columns`));
export const quoted = (world, sheet) => `'${world.get(`${sheet} name`)}'`;

/** Of the rectangle that holds these rows and columns. Without either, it is whole lines. */
export function addressOf(world, rows, columns) {
  const sheet = sheetOf(rows[0] ?? columns[0]);
  const numbers = rows.map((row) => world.indexOf(row) + 1);
  const indexes = columns.map((column) => columnsOf(world, sheet).indexOf(column));
  const corner = (end) => (columns.length ? letters(end(...indexes)) : "") + (rows.length ? end(...numbers) : "");
  const isOneCell = rows.length === 1 && columns.length === 1;
  return `${quoted(world, sheet)}!${isOneCell ? corner(Math.min) : `${corner(Math.min)}:${corner(Math.max)}`}`;
}
