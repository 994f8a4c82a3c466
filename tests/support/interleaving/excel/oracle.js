// Excel's oracle. A sheet is one or more tables side by side, called blocks, each with rows and columns of its own, so
// that a record stays itself when only its table is sorted. A block ends in a spare column, for notes beside its
// records, and a column that stays empty.

import assert from "node:assert/strict";
import { letters, state } from "../../workbooks.js";
import { Oracle } from "../model/oracle.js";
import { isReordered, kindOf, listOf, ownersOf, parentOf, propertyOf } from "../model/world.js";
import { addressOf, columnIndex, columnsOf } from "./addresses.js";
import { isSameFormula, withIds, withReferents } from "./formulas.js";
import { ourMove, userMove } from "./moves.js";

const FORMATS = { bold: "font.bold", italic: "font.italic", fill: "fill.color", numberFormat: "numberFormat" };
/** Enough for all that a round writes below a table. */
const BLANK_ROWS = 12;

function indexesOf(address) {
  const [, column, row] = address.match(/([A-Z]+)(\d+)/);
  return { row: row - 1, column: columnIndex(column) };
}

export class ExcelOracle extends Oracle {
  /** The sheets that are edited. The others only have to stay as they are. */
  playable = new Set();
  /** The rows and columns that have been sorted, moved or deleted. */
  #shaken = new Set();

  /** `widths` are those of the first sheet's blocks but its last. `sheets` names those to edit; by default all. */
  static async start(desk, { widths = [], sheets }) {
    const oracle = new ExcelOracle(desk);
    oracle.seen = await oracle.look();
    const ids = oracle.seen.sheets.map(({ name, cells }, at) => {
      const used = Object.keys(cells).map(indexesOf);
      const [height, width] = ["row", "column"].map((axis) => Math.max(2, ...used.map((cell) => cell[axis])) + 1);
      const own = at === 0 ? widths : [];
      const last = own.reduce((rest, other) => rest - other - 2, width);
      const { id, lists } = oracle.newSheet(height, [...own, last]);
      for (const [list, members] of lists) oracle.world.lists.set(list, members);
      if (sheets && !sheets.includes(name)) oracle.playable.delete(id);
      return id;
    });
    oracle.world.lists.set("sheets", ids);
    oracle.world.facts = oracle.factsIn(oracle.seen, oracle.world);
    return oracle;
  }

  constructor(desk) {
    super(desk);
    const { same } = this.rules;
    Object.assign(this.rules, {
      isEndless: true,
      same: (one, other) => same(one, other) || isSameFormula(one, other, this.#shaken),
      isContent: (key) => propertyOf(key) === "value",
      withReferents,
      officeChooses: inheritedFormats,
      isShuffled: (base, now, id) =>
        kindOf(id) === "rows" &&
        now
          .list(listOf(parentOf(id)))
          .some((block) => isReordered(base.list(`${block}.rows`), now.list(`${block}.rows`))),
    });
  }

  newSheet(height, widths) {
    const id = this.newId("sheets");
    const fresh = (list, length) => [list, Array.from({ length }, () => this.newId(list))];
    const blocks = fresh(`${id}.blocks`, widths.length);
    const lines = blocks[1].flatMap((block, at) => [
      fresh(`${block}.rows`, height + BLANK_ROWS),
      fresh(`${block}.columns`, widths[at] + 2),
    ]);
    this.playable.add(id);
    return { id, lists: [blocks, ...lines] };
  }

  look() {
    return state(this.desk);
  }

  expectUnits(units) {
    for (const { remove, move, sort, order } of units)
      for (const id of sort ? order : [remove ?? move]) this.#shaken.add(id);
  }

  factsIn({ sheets }, world) {
    const facts = new Map();
    for (const [at, sheet] of sheets.entries()) {
      const id = world.list("sheets")[at] ?? `sheet-${at + 1}`;
      facts.set(`${id} name`, sheet.name);
      const columns = columnsOf(world, id);
      const rows = columns.map((column) => world.list(`${parentOf(column)}.rows`));
      const cellAt = (row, column) => ({ row: rows[column]?.[row], column: columns[column] });
      const note = (indexes, cell) => {
        const { row, column } = cellAt(indexes.row, indexes.column);
        const owners = row ? `${row} ${column}` : `${sheet.name}!${letters(indexes.column)}${indexes.row + 1}`;
        const value = cell.formula ? withIds(cell.formula, indexes.row, cellAt) : cell.value;
        if ((value ?? "") !== "") facts.set(`${owners} value`, value);
        const format = { numberFormat: cell.numberFormat, ...cell.format };
        for (const [property, path] of Object.entries(row ? FORMATS : {}))
          if (format[path] && format[path] !== "General") facts.set(`${owners} ${property}`, format[path]);
      };
      for (const [address, cell] of Object.entries(sheet.cells)) note(indexesOf(address), cell);
    }
    return facts;
  }

  nameOf(key, world) {
    const [row, column] = ownersOf(key);
    if (!column || !world.has(column)) return key;
    return `The ${propertyOf(key)} of ${addressOf(world, [row], [column])}`;
  }

  picture({ sheets }) {
    const ids = this.world.list("sheets");
    const edited = sheets.filter((_, at) => ids.length !== sheets.length || this.playable.has(ids[at]));
    const lines = edited.flatMap(({ name, cells }) => {
      const rows = [];
      for (const [address, { formula, value, format }] of Object.entries(cells)) {
        const { row, column } = indexesOf(address);
        const marks = ["bold", "italic", "fill"].filter((property) => format[FORMATS[property]]).map((it) => it[0]);
        rows[row] ??= [];
        rows[row][column] = `${formula ?? value ?? ""}`.slice(0, 20) + (marks.length ? `*${marks.join("")}` : "");
      }
      return [`  ${name}`, ...rows.flatMap((row, at) => `  ${String(at + 1).padStart(4)} ${row.join("|")}`)];
    });
    return lines.slice(0, 60).join("\n");
  }

  /** What was written over is still its author's once the other button has brought it back, so a card may come. */
  foresee(edits, direction) {
    const foreseen = super.foresee(edits, direction);
    return foreseen === "apart" && edits.some((edit) => edit.overwroteIn?.[direction]) ? "open" : foreseen;
  }

  async reversed(step) {
    const { direction, answer, outcomes } = step;
    const opposite = direction === "undo" ? "redo" : "undo";
    const due = outcomes.map(({ edit }) => edit[direction]);
    await super.reversed(step);
    for (const [at, { edit }] of outcomes.entries()) {
      if (answer === "overwrite") edit.overwroteIn = { ...edit.overwroteIn, [direction]: true };
      // Where the user had taken all of it back already, the other button makes it again.
      if (edit.undo.length + edit.redo.length === 0) edit[opposite] = due[at].map(madeAgain);
    }
  }

  ourEdit(random, earlier) {
    return this.proposed(ourMove(this, random, earlier));
  }

  async userEdit(random, near) {
    const move = userMove(this, random, near);
    if (move) await this.userDid(move.units, ...move.actions);
    return move && `does ${move.actions.map((action) => JSON.stringify(action)).join(", ")}`;
  }

  /** A link to cells has to select some of them, and none outside the rectangle that holds them all. */
  async followed({ edit, alert, status }) {
    const { world } = this;
    const { rows = [], columns = [] } = edit.place ?? {};
    if (rows.length === 0 || status !== "done" || !this.isTold(edit, [...rows, ...columns])) return false;
    const [left, across] = [rows, columns].map((ids) => ids.filter((id) => world.has(id)));
    if (left.length === 0 || across.length === 0) {
      assert.ok(alert, "the link's cells are gone, and it does not say so");
      return false;
    }
    if (alert) return left.length === 1 && rows.length === 1 && across.length === columns.length;
    const { selection } = await this.desk.workbench.stats();
    const wanted = addressOf(world, left, across);
    const [own, all] = [selection, wanted].map(rectangleOf);
    const isInside = own.top >= all.top && own.bottom <= all.bottom && own.left >= all.left && own.right <= all.right;
    const holdsOne = left.some((row) => world.indexOf(row) >= own.top && world.indexOf(row) <= own.bottom);
    assert.ok(
      own.sheet === all.sheet && isInside && holdsOne,
      `the link is wrong\nIt selects ${selection}, not ${wanted}`,
    );
    return true;
  }
}

/** The opposite of the facts that a change sets. */
function madeAgain({ base, units }) {
  const [sets, world] = [units.filter((unit) => unit.set), base.copy()];
  for (const { set, to } of sets) world.set(set, to);
  return { base: world, units: sets.map(({ set }) => ({ set, to: base.get(set), isLeftOver: true })) };
}

function rectangleOf(reference) {
  const at = reference.lastIndexOf("!");
  const corners = reference
    .slice(at + 1)
    .split(/[:,]/)
    .map(indexesOf);
  const [rows, columns] = [corners.map(({ row }) => row), corners.map(({ column }) => column)];
  const [top, bottom, left, right] = [rows, columns].flatMap((all) => [Math.min(...all), Math.max(...all)]);
  return { sheet: reference.slice(0, at).replaceAll("'", ""), top, bottom, left, right };
}

/** A new line takes the formats of the one before it. One that comes back does so only where it has none of its own. */
function inheritedFormats({ add: id, source }, { world }) {
  if (!id || !["rows", "columns"].includes(kindOf(id))) return [];
  const isRow = kindOf(id) === "rows";
  const across = world.list(`${parentOf(id)}.${isRow ? "columns" : "rows"}`).filter((line) => !source?.has(line));
  const cells = across.map((line) => (isRow ? `${id} ${line}` : `${line} ${id}`));
  return cells.flatMap((cell) => Object.keys(FORMATS).map((property) => `${cell} ${property}`));
}
