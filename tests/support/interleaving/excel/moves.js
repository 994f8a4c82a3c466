// What we and the user do in a workbook. Each move gives its units, and either our call or the user's actions.

import { letters } from "../../workbooks.js";
import { adding, moving, setting, together } from "../model/units.js";
import { kindOf, parentOf } from "../model/world.js";
import { addressOf, columnsOf, quoted, sheetOf } from "./addresses.js";

const FILLS = ["#FFFF00", "#00B0F0", "#92D050"];
const call = (name, input, units, place) => units.length > 0 && { name, input, units, place };
const act = (units, ...actions) => units.length > 0 && { units, actions };

/** A cell that was chosen, with all that a move needs to know around it. */
class Spot {
  /** `near` are the rows and columns of an edit to stay close to, and `earlier` the calls before it in the reply. */
  constructor(oracle, random, near, earlier) {
    const { world } = oracle;
    Object.assign(this, { oracle, random, world, earlier });
    this.sheets = world.list("sheets").filter((sheet) => oracle.playable.has(sheet));
    const [row, column] = [near?.rows, near?.columns].map((ids = []) => random.pick(ids.filter((id) => world.has(id))));
    const sheet =
      near?.sheet && world.has(near.sheet) ? near.sheet : random(3) ? this.sheets[0] : random.pick(this.sheets);
    this.block = (row ?? column) ? parentOf(row ?? column) : random.pick(world.list(`${sheet}.blocks`));
    this.sheet = sheetOf(this.block);
    this.blocks = world.list(`${this.sheet}.blocks`);
    this.rows = world.list(`${this.block}.rows`);
    const all = world.list(`${this.block}.columns`);
    [this.columns, this.spare] = [all.slice(0, -2), all.at(-2)];
    this.height = this.rows.findLastIndex((id) => all.some((other) => this.valueAt(id, other) !== undefined)) + 1;
    const nearRow = row && Math.max(0, this.rows.indexOf(row) + random.pick([-1, 0, 0, 0, 1]));
    this.top = Math.min(row ? nearRow : random(Math.max(this.height, 2)), this.rows.length - 4);
    this.left = this.columns.includes(column) && random(2) ? this.columns.indexOf(column) : random(this.columns.length);
    [this.row, this.column] = [this.rows[this.top], this.columns[this.left]];
  }

  valueAt(row, column) {
    return this.world.get(`${row} ${column} value`);
  }

  /** The rows and columns of a small range from here. */
  range() {
    const [height, width] = [this.random.pick([1, 1, 1, 2, 3]), this.random.pick([1, 1, 2])];
    return {
      rows: this.rows.slice(this.top, this.top + height),
      columns: this.columns.slice(this.left, this.left + width),
    };
  }

  address({ rows = [], columns = [] }) {
    return addressOf(this.world, rows, columns);
  }

  /** The units that give each cell of a range these facts. `facts` is called for each. */
  set({ rows, columns }, facts) {
    const entries = (row, column) =>
      Object.entries(facts(row, column)).map(([name, to]) => [`${row} ${column} ${name}`, to]);
    const all = rows.flatMap((row) => columns.flatMap((column) => entries(row, column)));
    const units = setting(this.world, all);
    // What is so already may have been changed by an earlier call of the reply.
    const sets = (others, key) => others.some(({ set }) => set === key);
    const again = all.filter(([key]) => !sets(units, key) && this.earlier.some((edit) => sets(edit.units, key)));
    return units.length > 0 ? [...units, ...again.map(([set, to]) => ({ set, to }))] : [];
  }

  /** Mostly a value that is nowhere else, and at times one of the same column, which can make two records equal. */
  newValue(prefix, column) {
    const other = this.valueAt(this.random.pick(this.rows.slice(0, this.height + 1)), column);
    if (this.random(6) === 0 && /^([a-z]+|\d+)$/.test(other ?? "") && !/true|false/.test(other)) return other;
    const word = this.oracle.newWord(prefix);
    return this.random(3) ? word : 1000 + Number(word.match(/\d+/)[0]);
  }

  /** A formula on another cell of its own row: its `text` for this row, and its `fact`. */
  newFormula(row, column) {
    const source = this.random.pick(this.columns.filter((other) => other !== column));
    if (!source) return undefined;
    const ending = `&"${this.oracle.newWord("f")}"`;
    return {
      text: `=${this.address({ rows: [row], columns: [source] }).split("!")[1]}${ending}`,
      fact: `={${source}@}${ending}`,
    };
  }

  /** The rows below the title and the header, and above a total. */
  get records() {
    const isTotal = (row) => this.columns.some((column) => /^=SUM/.test(this.valueAt(row, column)));
    const isHeader = (row) => this.columns.some((column) => /^[A-Z][a-z]+$/.test(this.valueAt(row, column) ?? ""));
    const used = this.rows.slice(0, this.height);
    const below = used.slice(used.slice(0, 5).findIndex(isHeader) + 1);
    return below.slice(0, below.some(isTotal) ? below.findIndex(isTotal) : undefined).slice(0, 20);
  }

  /** A sort of the records by this column, through the last column in use. Its keys are ones of a plain order. */
  sort() {
    const { records, column, world } = this;
    // The tool leaves out empty rows at the ends of its range.
    const isFilled = (row) => [...this.columns, this.spare].some((other) => this.valueAt(row, other) !== undefined);
    const rows = records.slice(records.findIndex(isFilled), records.findLastIndex(isFilled) + 1);
    if (!rows.every((row) => /^[a-z\d ]*$/i.test(this.valueAt(row, column) ?? ""))) return undefined;
    if (rows.some((row) => typeof this.valueAt(row, column) === "boolean")) return undefined;
    const descending = this.random(2) === 0;
    const order = rows.toSorted((one, other) =>
      compared(this.valueAt(one, column), this.valueAt(other, column), descending),
    );
    if (order.every((row, at) => row === rows[at])) return undefined;
    const isSpareUsed = world.keysUnder(this.spare).length > 0;
    const columns = isSpareUsed ? [...this.columns, this.spare] : this.columns;
    return { rows, columns, descending, units: [{ sort: `${this.block}.rows`, order }] };
  }

  /** For each of some rows of the sheet, the units that `make(block, offset)` gives in its blocks. */
  #acrossBlocks(count, make) {
    const byBlock = this.blocks.map(make);
    return Array.from({ length: count }, (_, offset) => {
      const units = byBlock.map((all) => all[offset]);
      const beside = units.length > 1 ? units.map((unit) => unit.add ?? unit.remove) : undefined;
      return together(units.map((unit) => ({ ...unit, beside })));
    }).flat();
  }

  insertRows(count) {
    const fresh = (block) => Array.from({ length: count }, () => ({ id: this.oracle.newId(`${block}.rows`) }));
    const units = this.#acrossBlocks(count, (block) => adding(this.world, this.top, fresh(block)));
    return { units, ref: this.address({ rows: this.rows.slice(this.top, this.top + count) }) };
  }

  deleteRows(count) {
    const band = (block) => this.world.list(`${block}.rows`).slice(this.top, this.top + count);
    const units = this.#acrossBlocks(count, (block) => band(block).map((remove) => ({ remove })));
    return { units: this.height > 3 ? units : [], ref: this.address({ rows: band(this.block) }) };
  }

  insertColumn() {
    const units = adding(this.world, this.left, [{ id: this.oracle.newId(`${this.block}.columns`) }]);
    return { units: this.left > 0 ? units : [], ref: this.address({ columns: [this.column] }) };
  }

  deleteColumn() {
    const units = this.columns.length > 2 ? [{ remove: this.column }] : [];
    return { units, ref: this.address({ columns: [this.column] }) };
  }

  addSheet(prefix) {
    const [{ id, lists }, name] = [this.oracle.newSheet(3, [3]), this.oracle.newWord(prefix)];
    const index = this.random(this.world.list("sheets").length + 1);
    return { id, name, index, lists, units: adding(this.world, index, [{ id, lists, facts: [[`${id} name`, name]] }]) };
  }

  get name() {
    return this.world.get(`${this.sheet} name`);
  }
}

/** Excel's order: numbers, then text without regard to case, and blanks last either way. */
function compared(one, other, descending) {
  if (one === undefined || other === undefined) return Number(one === undefined) - Number(other === undefined);
  const [first, second] = [one, other].map((value) => (typeof value === "string" ? value.toLowerCase() : value));
  const order =
    typeof first === typeof second
      ? Number(first > second) - Number(first < second)
      : typeof first === "number"
        ? -1
        : 1;
  return descending ? -order : order;
}

function write(spot, place) {
  const values = place.rows.map(() => place.columns.map((column) => spot.newValue("ours", column)));
  const planned = (row, column) => values[place.rows.indexOf(row)][place.columns.indexOf(column)];
  const units = spot.set(place, (row, column) => ({ value: planned(row, column) }));
  return call("write_range", { range: spot.address(place), values }, units, place);
}

function band(name, { units, ref }) {
  const ids = units.map((unit) => unit.add ?? unit.remove);
  const edit = call(name, { range: ref }, units);
  return edit && { ...edit, near: { [kindOf(ids[0])]: ids } };
}

const OURS = {
  write: (spot) => write(spot, spot.range()),
  append: (spot) => write(spot, { rows: spot.rows.slice(spot.height, spot.height + 1), columns: spot.columns }),
  total(spot) {
    const { records, column } = spot;
    if (records.length < 2 || spot.height >= spot.rows.length) return undefined;
    const place = { rows: [spot.rows[spot.height]], columns: [column] };
    const ending = `+${spot.oracle.newWord("").slice(0, -1)}`;
    const formula = `=SUM(${spot.address({ rows: records, columns: [column] }).split("!")[1]})${ending}`;
    const fact = `=SUM({${column}@${records[0]}:${column}@${records.at(-1)}})${ending}`;
    return call(
      "write_range",
      { range: spot.address(place), values: [[formula]] },
      spot.set(place, () => ({ value: fact })),
      place,
    );
  },
  fill(spot) {
    const place = { rows: spot.records, columns: [spot.random(2) ? spot.spare : spot.column] };
    const formula = place.rows.length > 0 && spot.newFormula(place.rows[0], place.columns[0]);
    if (!formula) return undefined;
    const units = spot.set(place, () => ({ value: formula.fact }));
    return call("write_range", { range: spot.address(place), values: [[formula.text]] }, units, place);
  },
  format(spot) {
    const [place, look] = [spot.range(), spot.random.pick([{ bold: true }, { fill: spot.random.pick(FILLS) }])];
    return call(
      "format_range",
      { range: spot.address(place), ...look },
      spot.set(place, () => look),
      place,
    );
  },
  clear(spot) {
    const place = spot.range();
    return call(
      "clear_range",
      { range: spot.address(place) },
      spot.set(place, () => ({ value: undefined })),
      place,
    );
  },
  insertRows: (spot) => band("insert_rows_columns", spot.insertRows(1 + spot.random(2))),
  deleteRows: (spot) => band("delete_rows_columns", spot.deleteRows(1 + spot.random(2))),
  insertColumn: (spot) => band("insert_rows_columns", spot.insertColumn()),
  deleteColumn: (spot) => band("delete_rows_columns", spot.deleteColumn()),
  sort(spot, earlier) {
    // What an earlier call of the reply writes could change the order.
    const sort = earlier.length === 0 && spot.sort();
    if (!sort) return undefined;
    const keys = [
      { column: letters(columnsOf(spot.world, spot.sheet).indexOf(spot.column)), descending: sort.descending },
    ];
    return { ...call("sort_range", { range: spot.address(sort), keys, has_header: false }, sort.units), near: sort };
  },
  addSheet(spot, earlier) {
    // After another change to the sheets, its position could be meant in either order of them.
    if (earlier.some(({ name }) => name === "edit_sheets")) return undefined;
    const { id, name, index, lists, units } = spot.addSheet("Ours");
    const edit = call("edit_sheets", { sheets: [{ name, action: "add", position: index + 1 }] }, units);
    return { ...edit, near: { sheet: id }, newSheet: { name, lists } };
  },
  renameSheet(spot) {
    const name = spot.oracle.newWord("Ours");
    const units = setting(spot.world, [[`${spot.sheet} name`, name]]);
    return {
      ...call("edit_sheets", { sheets: [{ name: spot.name, new_name: name }] }, units),
      near: { sheet: spot.sheet },
    };
  },
  deleteSheet(spot, earlier) {
    const isAllowed = spot.sheets.length > 1 && !earlier.some(({ name }) => name === "edit_sheets");
    const units = isAllowed ? [{ remove: spot.sheet }] : [];
    return call("edit_sheets", { sheets: [{ name: spot.name, action: "delete" }] }, units);
  },
};
const OUR_WEIGHTS = {
  ...{ write: 8, append: 2, total: 2, fill: 2, format: 3, clear: 2, sort: 4 },
  ...{ insertRows: 2, deleteRows: 3, insertColumn: 1, deleteColumn: 1, addSheet: 2, renameSheet: 1, deleteSheet: 1 },
};

function writeOnNewSheet(oracle, { name, lists }) {
  const [, [, rows], [, columns]] = lists;
  const values = [[oracle.newWord("ours"), oracle.newWord("ours")]];
  const units = values[0].map((to, at) => ({ set: `${rows[0]} ${columns[at]} value`, to }));
  return call("write_range", { range: `${name}!A1`, values }, units, { rows: [rows[0]], columns: columns.slice(0, 2) });
}

function type(spot, column, value = spot.newValue("user", column), text = String(value)) {
  const place = { rows: [spot.row], columns: [column] };
  return act(
    spot.set(place, () => ({ value: text ? value : undefined })),
    { do: "type", ref: spot.address(place), text },
  );
}

const banded = (verb, { units, ref }) => act(units, { do: verb, ref });

/** Inserts a row and types a record into it, which is a copy of the one below if `isCopy`. */
function insertRecord(spot, isCopy) {
  const { units, ref } = spot.insertRows(1);
  const row = units.find(({ add }) => parentOf(add) === spot.block).add;
  const typed = spot.columns.flatMap((column) => {
    const value = isCopy ? spot.valueAt(spot.row, column) : spot.newValue("user", column);
    return /^([a-z][a-z\d]*|\d+)$/.test(value ?? "") ? [{ column, value }] : [];
  });
  const actions = typed.map(({ column, value }) => ({
    do: "type",
    ref: spot.address({ rows: [spot.row], columns: [column] }),
    text: String(value),
  }));
  const values = typed.map(({ column, value }) => ({ set: `${row} ${column} value`, to: value }));
  return act([...units, ...values], { do: "insert", ref }, ...actions);
}

const USERS = {
  type: (spot) => type(spot, spot.column),
  note: (spot) => type(spot, spot.spare),
  clear: (spot) => type(spot, spot.column, "", ""),
  formula(spot) {
    const formula = spot.newFormula(spot.row, spot.column);
    return formula && type(spot, spot.column, formula.fact, formula.text);
  },
  format(spot) {
    const place = { rows: [spot.row], columns: [spot.column] };
    const look = spot.random.pick([{ italic: true }, { bold: true }, { fill: spot.random.pick(FILLS) }]);
    return act(
      spot.set(place, () => look),
      { do: "format", ref: spot.address(place), ...look },
    );
  },
  insertRow: (spot) => banded("insert", spot.insertRows(1)),
  insertRecord: (spot) => insertRecord(spot, false),
  copyRecord: (spot) => insertRecord(spot, true),
  deleteRow: (spot) => banded("delete", spot.deleteRows(1)),
  insertColumn: (spot) => banded("insert", spot.insertColumn()),
  deleteColumn: (spot) => banded("delete", spot.deleteColumn()),
  sort(spot) {
    const sort = spot.sort();
    return (
      sort && act(sort.units, { do: "sort", ref: spot.address(sort), by: spot.left + 1, descending: sort.descending })
    );
  },
  moveRow(spot) {
    const { world, top } = spot;
    const index = spot.rows.indexOf(spot.random.pick(spot.records));
    if (index < 0 || index === top) return undefined;
    const units = spot.blocks.map((block) => moving(world, world.list(`${block}.rows`)[top], index));
    return act(units, { do: "move", ref: spot.address({ rows: [spot.row] }), before: index + (index > top ? 2 : 1) });
  },
  addSheet(spot) {
    const { name, index, units } = spot.addSheet("User");
    return act(units, { do: "addSheet", name, before: index + 1 });
  },
  renameSheet(spot) {
    const name = spot.oracle.newWord("User");
    return act(setting(spot.world, [[`${spot.sheet} name`, name]]), {
      do: "rename",
      ref: quoted(spot.world, spot.sheet),
      name,
    });
  },
  deleteSheet: (spot) =>
    spot.sheet !== spot.sheets[0] &&
    act([{ remove: spot.sheet }], { do: "delete", ref: quoted(spot.world, spot.sheet) }),
};
const USER_WEIGHTS = {
  ...{ type: 10, note: 4, clear: 2, formula: 2, format: 3, insertRow: 5, insertRecord: 4, copyRecord: 1, deleteRow: 4 },
  ...{ insertColumn: 2, deleteColumn: 1, sort: 5, moveRow: 2, addSheet: 1, renameSheet: 2, deleteSheet: 1 },
};

/** Tries a few times, as a move may find nothing to change. */
function someMove(oracle, random, { near, earlier = [] }, move) {
  if (!oracle.world.list("sheets").some((sheet) => oracle.playable.has(sheet))) return undefined;
  for (let tries = 0; tries < 5; tries++) {
    const edit = random(2) ? random.pick(near) : undefined;
    const made = move(new Spot(oracle, random, edit?.near ?? edit?.place, earlier));
    if (made) return made;
  }
  return undefined;
}

export function ourMove(oracle, random, earlier) {
  const newSheet = earlier.at(-1)?.newSheet;
  if (newSheet) return writeOnNewSheet(oracle, newSheet);
  return someMove(oracle, random, { near: earlier, earlier }, (spot) =>
    OURS[random.weighted(OUR_WEIGHTS)](spot, earlier),
  );
}

export const userMove = (oracle, random, near) =>
  someMove(oracle, random, { near }, (spot) => USERS[random.weighted(USER_WEIGHTS)](spot));
