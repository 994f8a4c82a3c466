// Undo, Redo, Approve and links in Excel, when the user has worked on in between.

import { expect, test, text } from "../support/desk.js";
import { pressAndAnswer } from "../support/excel-objects.js";
import { f, sheetOf, valuesOf, workbook } from "../support/workbooks.js";

const FRUIT = [
  ["Name", "Amount"],
  ["pear", 30],
  ["apple", 10],
  ["fig", 40],
  ["kiwi", 20],
];
const AS_IT_WAS = "Name Amount / pear 30 / apple 10 / fig 40 / kiwi 20";

const on = (ref) => (ref.includes("!") ? ref : `Data!${ref}`);
const type = (ref, typed) => ({ do: "type", ref: on(ref), text: String(typed) });
const insert = (ref, shift) => ({ do: "insert", ref: on(ref), shift });
const remove = (ref, shift) => ({ do: "delete", ref: on(ref), shift });
const sort = (ref, by = 1, descending = false) => ({ do: "sort", ref: on(ref), by, descending });
const move = (ref, before) => ({ do: "move", ref: on(ref), before });
const format = (ref, how) => ({ do: "format", ref: on(ref), ...how });
const rename = (ref, name) => ({ do: "rename", ref, name });

const write = (range, ...values) => ["write_range", { range: on(range), values }];
const deleteLines = (range) => ["delete_rows_columns", { range: on(range) }];
const insertLines = (range) => ["insert_rows_columns", { range: on(range) }];
const sortBy = (column, range = "A1:B5") => ["sort_range", { range: on(range), keys: [{ column }], has_header: true }];
const transform = (range, ...steps) => ["transform_data", { range: on(range), steps }];

/** What is entered on a sheet: ` / ` between rows, and `_` for an empty cell before a filled one. */
async function entered(desk, name = "Data") {
  const lines = [];
  for (const [address, cell] of Object.entries((await sheetOf(desk, name)).cells)) {
    const [, letter, row] = address.match(/([A-Z])(\d+)/);
    const content = cell.formula ?? cell.value ?? "";
    if (content === "") continue;
    lines[row - 1] ??= [];
    lines[row - 1][letter.charCodeAt(0) - 65] = content;
  }
  return Array.from(lines, (line) => Array.from(line ?? ["_"], (cell) => cell ?? "_").join(" ")).join(" / ");
}

async function start(open, sheets = FRUIT) {
  const desk = await open(await workbook(Array.isArray(sheets) ? { Data: sheets } : sheets));
  desk.provider.improvise = () => text("That is meant.");
  return desk;
}

/** Makes the calls in one turn, each in a reply of its own, and gives that turn. */
async function made(desk, ...calls) {
  const replies = calls.map(([name, input]) => ({ calls: [{ name, input }] }));
  const turn = await desk.turn("Go on", [...replies, text("Done.")]);
  expect(turn.calls.filter((call) => call.status !== "done")).toEqual([]);
  return desk.turnAt((await desk.transcript()).length - 1);
}

/** Presses Undo, which has to ask before it writes anything. */
async function undoAsking(desk, answer, turn) {
  const { writes } = await desk.workbench.stats();
  const pressed = await desk.reverse("Undo", turn);
  const card = await desk.card();
  expect(card).toBeDefined();
  expect((await desk.workbench.stats()).writes).toBe(writes);
  await desk.answer(answer);
  expect(await desk.card()).toBeUndefined();
  return { card, receipt: await desk.receipt(pressed) };
}

const PAID = [
  ["Name", "Paid"],
  ["pear", null],
  ["apple", "yes"],
  ["fig", null],
];
const SIDE_BY_SIDE = FRUIT.map((row, index) => [
  ...row,
  null,
  ...[
    ["City", "Zip"],
    ["Oslo", 4],
    ["Bern", 3],
    ["Rome", 2],
    ["Kyiv", 1],
  ][index],
]);
const BETWEEN_TABLES = SIDE_BY_SIDE.map((row, index) => [
  ...row.slice(0, 3),
  ["Code", "a", "b", "c", null][index],
  ...row.slice(2),
]);
const STACKED = [...FRUIT.slice(0, 3), [], ["City", "Zip", "Size"], ["Oslo", 4, "big"], ["Bern", 3, "small"]];
const DOUBLED = FRUIT.map((row, index) => [...row, index ? f(`B${index + 1}*2`) : "Twice"]);
const TOTALLED = [...FRUIT, ["Total", f("SUM(B2:B5)")]];
const REPEATED = [FRUIT[0], [" pear", 30], ["fig", 40], ["pear ", 30], ["kiwi", 20]];
const CLEAN = transform("A1:B5", { op: "trim" }, { op: "dedupe" });
const TOTAL = write("A6", ["Total", "=SUM(B2:B5)"]);

// Each case has the sheet, our calls, what the user then does, and the sheet after Undo.
const WITHOUT_A_CARD = {
  "a cell, after a row was inserted above": [
    FRUIT,
    [write("B4", [500])],
    [insert("2:2")],
    "Name Amount / _ / pear 30 / apple 10 / fig 40 / kiwi 20",
  ],
  "a cell, after a row was deleted above": [
    FRUIT,
    [write("B4", [500])],
    [remove("2:2")],
    "Name Amount / apple 10 / fig 40 / kiwi 20",
  ],
  "a cell, after a sort": [PAID, [write("B2", ["yes"])], [sort("A2:B4")], "Name Paid / apple yes / fig / pear"],
  "a cell, after a sort that took the header in": [
    FRUIT,
    [write("B4", [500])],
    [sort("A1:B5")],
    "apple 10 / fig 40 / kiwi 20 / Name Amount / pear 30",
  ],
  "a cell, after its row was moved and typed in": [
    DOUBLED,
    [write("B4", [500])],
    [move("4:4", 2), type("D2", 80)],
    "Name Amount Twice / fig 40 =B2*2 80 / pear 30 =B3*2 / apple 10 =B4*2 / kiwi 20 =B5*2",
  ],
  "a cell, after a column was inserted and filled": [
    FRUIT,
    [write("B4", [500])],
    [insert("B:B"), ...[1, 2, 3, 4, 5].map((row) => type(`B${row}`, `n${row}`)), sort("A2:C5")],
    "Name n1 Amount / apple n3 10 / fig n4 40 / kiwi n5 20 / pear n2 30",
  ],
  "a cell, after its column was moved": [
    FRUIT,
    [write("B4", [500])],
    [move("B:B", "A")],
    "Amount Name / 30 pear / 10 apple / 40 fig / 20 kiwi",
  ],
  "a column of repeated values, after the right one of two tables was sorted": [
    SIDE_BY_SIDE.map((row, index) => [
      ...row.slice(0, 3),
      ["Code", "a", "b", "c", "d"][index],
      index ? "EU" : "Zone",
      row[4],
    ]),
    [write("D2", ["x"], ["x"], ["x"], ["x"])],
    [sort("D2:F5", 3)],
    "Name Amount _ Code Zone Zip / pear 30 _ d EU 1 / apple 10 _ c EU 2 / fig 40 _ b EU 3 / kiwi 20 _ a EU 4",
  ],
  "the first column of the right one of two tables, after that was sorted": [
    SIDE_BY_SIDE.map((row, index) => [...row, ["Size", 10, 20, 30, 40][index]]),
    [deleteLines("D:D")],
    [sort("D2:E5")],
    "Name Amount _ City Zip Size / pear 30 _ Kyiv 1 40 / apple 10 _ Rome 2 30 / fig 40 _ Bern 3 20 / kiwi 20 _ Oslo 4 10",
  ],
  "a column of repeated values between two tables, after the left one was sorted": [
    BETWEEN_TABLES,
    [write("D2", ["x"], ["x"], ["x"])],
    [sort("A2:B5")],
    "Name Amount _ Code _ City Zip / apple 10 _ a _ Oslo 4 / fig 40 _ b _ Bern 3 / kiwi 20 _ c _ Rome 2 / pear 30 _ _ _ Kyiv 1",
  ],
  "a column of repeated values between two tables, after it was sorted with the left one": [
    BETWEEN_TABLES,
    [write("D2", ["x"], ["x"], ["x"])],
    [sort("A2:D5")],
    "Name Amount _ Code _ City Zip / apple 10 _ b _ Oslo 4 / fig 40 _ c _ Bern 3 / kiwi 20 _ _ _ Rome 2 / pear 30 _ a _ Kyiv 1",
  ],
  "a column of repeated values between two tables, after it was sorted with the right one": [
    BETWEEN_TABLES,
    [write("D2", ["x"], ["x"], ["x"])],
    [sort("D2:G5", 4)],
    "Name Amount _ Code _ City Zip / pear 30 _ _ _ Kyiv 1 / apple 10 _ c _ Rome 2 / fig 40 _ b _ Bern 3 / kiwi 20 _ a _ Oslo 4",
  ],
  "cells of two tables, after one was sorted": [
    SIDE_BY_SIDE,
    [write("B2", [500, null, null, 9])],
    [sort("D2:E5")],
    "Name Amount _ City Zip / pear 30 _ Bern 3 / apple 10 _ Kyiv 1 / fig 40 _ Oslo 4 / kiwi 20 _ Rome 2",
  ],
  "cells of two tables, after one was shifted down": [
    SIDE_BY_SIDE,
    [write("B4", [500, null, null, 9])],
    [insert("A3:B3", "down")],
    "Name Amount _ City Zip / pear 30 _ Oslo 4 / _ _ _ Bern 3 / apple 10 _ Rome 2 / fig 40 _ Kyiv 1 / kiwi 20",
  ],
  "cells of two tables, after the lower one got a column": [
    STACKED,
    [write("B2", [500]), write("C6", ["huge"])],
    [insert("B5:B7", "right")],
    "Name Amount / pear 30 / apple 10 / _ / City _ Zip Size / Oslo _ 4 big / Bern _ 3 small",
  ],
  "a note that a sort left behind": [
    FRUIT,
    [write("D2", ["look"])],
    [sort("A2:B5")],
    "Name Amount / apple 10 / fig 40 / kiwi 20 / pear 30",
  ],
  "a total, after a row was inserted at the top": [FRUIT, [TOTAL], [insert("1:1")], `_ / ${AS_IT_WAS}`],
  "a total, after a row was inserted right above it": [FRUIT, [TOTAL], [insert("6:6")], AS_IT_WAS],
  "a total, after a record was added and all were sorted": [
    FRUIT,
    [TOTAL],
    [insert("3:3"), type("A3", "plum"), sort("A2:B6")],
    "Name Amount / apple 10 / fig 40 / kiwi 20 / pear 30 / plum",
  ],
  "a filled column, after the user's own formula in a new row": [
    FRUIT,
    [write("C2:C5", ["=B2*2"])],
    [insert("4:4"), type("C4", "=1+1")],
    "Name Amount / pear 30 / apple 10 / _ _ =1+1 / fig 40 / kiwi 20",
  ],
  "a filled column, after a record was deleted": [
    FRUIT,
    [write("C2:C5", ["=B2*2"])],
    [remove("3:3")],
    "Name Amount / pear 30 / fig 40 / kiwi 20",
  ],
  "a filled column of repeated rows, after a sort": [
    [FRUIT[0], ["b", 1], ["a", 1], ["b", 1], ["a", 1], ["c", 1]],
    [write("C2:C6", ["=B2*2"])],
    [sort("A2:C6", 1, true)],
    "Name Amount / c 1 / b 1 / b 1 / a 1 / a 1",
  ],
  "a table on an empty sheet, after it was shifted": [
    [],
    [write("A1", ...FRUIT)],
    [insert("1:1"), insert("A:A"), type("A1", "mine")],
    "mine",
  ],
  "a cleared record, after a row was inserted": [
    FRUIT,
    [["clear_range", { range: "Data!A4:B4", what: "contents" }]],
    [insert("2:2")],
    "Name Amount / _ / pear 30 / apple 10 / fig 40 / kiwi 20",
  ],
  "a formula that comes back, after a sort and a new column": [
    DOUBLED,
    [write("C2", [7])],
    [sort("A2:C5"), insert("A:A")],
    "_ Name Amount Twice / _ apple 10 =C2*2 / _ fig 40 =C3*2 / _ kiwi 20 =C4*2 / _ pear 30 =C5*2",
  ],
  "a total that comes back, after a new record": [
    TOTALLED,
    [write("B6", [0])],
    [insert("3:3"), type("A3", "plum")],
    "Name Amount / pear 30 / plum / apple 10 / fig 40 / kiwi 20 / Total =SUM(B2:B6)",
  ],
  "a deleted row, after a row was inserted above": [FRUIT, [deleteLines("4:4")], [insert("1:1")], `_ / ${AS_IT_WAS}`],
  "the last row of a sum, after a sort and a shift": [
    TOTALLED,
    [deleteLines("5:5")],
    [sort("A2:B4"), insert("1:1")],
    "_ / Name Amount / apple 10 / fig 40 / pear 30 / kiwi 20 / Total =SUM(B3:B6)",
  ],
  "a deleted column, after a sort": [
    DOUBLED,
    [deleteLines("B:B")],
    [sort("A2:B5")],
    "Name Amount Twice / apple 10 =B2*2 / fig 40 =B3*2 / kiwi 20 =B4*2 / pear 30 =B5*2",
  ],
  "inserted rows, after the user's own came between them": [
    FRUIT,
    [insertLines("3:4"), write("A3", ["a"], ["b"])],
    [insert("4:4"), type("A4", "mine")],
    "Name Amount / pear 30 / mine / apple 10 / fig 40 / kiwi 20",
  ],
  "an inserted column, after another": [
    FRUIT,
    [insertLines("B:B")],
    [insert("A:A"), type("A1", "No")],
    "No Name Amount / _ pear 30 / _ apple 10 / _ fig 40 / _ kiwi 20",
  ],
  "a sort, after a note beside a record": [
    FRUIT,
    [sortBy("A")],
    [type("C2", "sour")],
    "Name Amount / pear 30 / apple 10 sour / fig 40 / kiwi 20",
  ],
  "a sort, after typing in its records": [
    DOUBLED,
    [sortBy("A", "A1:C5")],
    [type("B2", 11), type("C3", "=B3*3")],
    "Name Amount Twice / pear 30 =B2*2 / apple 11 =B3*2 / fig 40 =B4*3 / kiwi 20 =B5*2",
  ],
  "a sort, after rows were added and deleted": [
    FRUIT,
    [sortBy("A")],
    [remove("3:3"), insert("3:3"), insert("3:3"), type("A3", "plum"), type("A4", "lime")],
    "Name Amount / pear 30 / plum / lime / apple 10 / kiwi 20",
  ],
  "a sort, after a table was built beside it": [
    FRUIT,
    [sortBy("A")],
    [type("D2", "a"), type("E2", 1), type("D3", "b"), type("E3", 2)],
    "Name Amount / pear 30 _ a 1 / apple 10 _ b 2 / fig 40 / kiwi 20",
  ],
  "a cleaning, after a note and a shift": [
    REPEATED,
    [CLEAN],
    [type("C4", "hairy"), insert("1:1")],
    "_ / Name Amount /  pear 30 / fig 40 / pear  30 / kiwi 20 hairy",
  ],
  "a cleaning, after a record was put in the row that it freed": [
    REPEATED,
    [CLEAN],
    [type("A5", "plum")],
    "Name Amount /  pear 30 / fig 40 / pear  30 / plum / kiwi 20",
  ],
  "a whole turn that rewrote every key": [
    FRUIT,
    [write("B4", [500]), transform("A1:B5", { op: "upper" }), sortBy("B"), deleteLines("2:2"), write("B4", [7])],
    [insert("1:1"), type("C3", "mine")],
    "_ / Name Amount / pear 30 / apple 10 / fig 40 / kiwi 20 mine",
  ],
};

for (const [name, [sheet, calls, actions, expected]] of Object.entries(WITHOUT_A_CARD))
  test(`Undo and Redo need no card for ${name}`, async ({ open }) => {
    const desk = await start(open, sheet);
    await made(desk, ...calls);
    await desk.workbench.act(...actions);
    const before = await entered(desk);
    const { lines } = await desk.press("Undo");
    expect(await entered(desk)).toBe(expected);
    expect(new Set(lines.map((line) => line.status))).toEqual(new Set(["undone."]));
    await desk.press("Redo");
    expect(await entered(desk)).toBe(before);
  });

// Each case has the sheet, our calls, what the user then does, and the sheet after Undo with and without their work.
const WITH_A_CARD = {
  "a cell that was typed over": [
    FRUIT,
    [write("B3", [1], [2])],
    [insert("2:2"), type("B5", 99)],
    "Name Amount / _ / pear 30 / apple 10 / fig 99 / kiwi 20",
    "Name Amount / _ / pear 30 / apple 10 / fig 40 / kiwi 20",
  ],
  "a formula whose range was changed": [
    FRUIT,
    [TOTAL],
    [insert("1:1"), type("B7", "=SUM(B3:B5)")],
    `_ / ${AS_IT_WAS} / _ =SUM(B3:B5)`,
    `_ / ${AS_IT_WAS}`,
  ],
  "inserted rows that were typed in": [
    FRUIT,
    [insertLines("3:5")],
    [type("A4", "mine")],
    "Name Amount / pear 30 / mine / apple 10 / fig 40 / kiwi 20",
    AS_IT_WAS,
  ],
  "an inserted row that was typed in, after its neighbour was deleted": [
    FRUIT,
    [insertLines("3:3")],
    [type("A3", "mine"), remove("2:2")],
    "Name Amount / mine / apple 10 / fig 40 / kiwi 20",
    "Name Amount / apple 10 / fig 40 / kiwi 20",
  ],
  "a deleted row whose sum was written anew": [
    TOTALLED,
    [deleteLines("5:5")],
    [type("B5", "=MAX(B2:B4)")],
    `${AS_IT_WAS} / Total =MAX(B2:B4)`,
    `${AS_IT_WAS} / Total =SUM(B2:B5)`,
  ],
  "a cleaned cell that was typed over": [
    REPEATED,
    [CLEAN],
    [type("A2", "quince")],
    "Name Amount / quince 30 / fig 40 / pear  30 / kiwi 20",
    "Name Amount /  pear 30 / fig 40 / pear  30 / kiwi 20",
  ],
  "a sort that was sorted again": [
    FRUIT,
    [sortBy("A")],
    [sort("A2:B5", 2)],
    "Name Amount / apple 10 / kiwi 20 / pear 30 / fig 40",
    AS_IT_WAS,
  ],
};

for (const [name, [sheet, calls, actions, theirs, ours]] of Object.entries(WITH_A_CARD))
  for (const [answer, expected] of Object.entries({ approve: theirs, overwrite: ours }))
    test(`Undo asks about ${name}, and Redo brings back all that “${answer}” took`, async ({ open }) => {
      const desk = await start(open, sheet);
      await made(desk, ...calls);
      await desk.workbench.act(...actions);
      const before = await entered(desk);
      await undoAsking(desk, answer);
      expect(await entered(desk)).toBe(expected);
      if (expected !== before) await desk.press("Redo");
      expect(await entered(desk)).toBe(before);
    });

// The last case is left out: the journal keeps whose a cell is, but not whose an order of rows is.
for (const [name, [sheet, calls, actions, theirs]] of Object.entries(WITH_A_CARD).slice(0, -1))
  test(`Undo asks again about ${name}, once Redo has brought that back`, async ({ open }) => {
    const desk = await start(open, sheet);
    await made(desk, ...calls);
    await desk.workbench.act(...actions);
    for (let round = 0; round < 2; round++) {
      await undoAsking(desk, "overwrite");
      await desk.press("Redo");
    }
    await undoAsking(desk, "approve");
    expect(await entered(desk)).toBe(theirs);
  });

for (const [name, call, actions, expected] of [
  ["an inserted column", insertLines("B:B"), [type("B2", "mine")], "Name _ Amount / pear mine 30"],
  ["a reference to an inserted row", insertLines("2:2"), [type("C1", "=A2")], "Name Amount =A2 / _ / pear 30"],
])
  test(`${name} stays the user's through Undo anyway and Redo`, async ({ open }) => {
    const desk = await start(open, FRUIT.slice(0, 2));
    await made(desk, call);
    await desk.workbench.act(...actions);
    await undoAsking(desk, "overwrite");
    await desk.press("Redo");
    await desk.reload();
    await undoAsking(desk, "approve");
    expect(await entered(desk)).toBe(expected);
  });

for (const [name, call] of Object.entries({ cell: write("B4", [500]), row: deleteLines("4:4") }))
  test(`a ${name} stays the user's through Redo anyway and Undo`, async ({ open }) => {
    const desk = await start(open);
    await made(desk, call);
    await desk.press("Undo");
    await desk.workbench.act(type("B4", "mine"));
    await pressAndAnswer(desk, "Redo", "overwrite");
    await desk.workbench.act(insert("1:1"));
    await desk.press("Undo");
    expect((await pressAndAnswer(desk, "Redo", "approve")).shown).toContain("mine");
    expect(await entered(desk)).toBe("_ / Name Amount / pear 30 / apple 10 / fig mine / kiwi 20");
  });

test("deleted blank rows do not come back with the format of the row above", async ({ open }) => {
  const desk = await start(open);
  await desk.workbench.act(format("A4:B5", { bold: true }));
  const before = await sheetOf(desk, "Data");
  await made(desk, deleteLines("5:7"));
  await desk.press("Undo");
  expect(await sheetOf(desk, "Data")).toEqual(before);
});

test("an earlier turn is undone through later ones that shifted, sorted and rewrote its record", async ({ open }) => {
  const desk = await start(open);
  const first = await made(desk, write("C4", ["ripe"]), TOTAL);
  await made(desk, insertLines("1:1"), write("A3", ["a", 4], ["b", 3], ["c", 2], ["d", 1]));
  await made(desk, sortBy("B", "A2:C6"));
  await desk.press("Undo", first);
  expect(await entered(desk)).toBe("_ / Name Amount / d 1 / c 2 / b 3 / a 4");
  await desk.press("Redo", first);
  expect(await entered(desk)).toBe("_ / Name Amount / d 1 / c 2 ripe / b 3 / a 4 / Total =SUM(B3:B6)");
});

test("Redo fills an emptied column beside the records that a later turn has sorted", async ({ open }) => {
  const desk = await start(open);
  const first = await made(desk, write("C2", ["=B2*2"], ["=B3*3"]));
  await desk.press("Undo");
  await made(desk, sortBy("A"));
  await desk.press("Redo", first);
  expect(await entered(desk)).toBe("Name Amount / apple 10 =B2*3 / fig 40 / kiwi 20 / pear 30 =B5*2");
});

test("formulas follow the records of another sheet, also under its new name", async ({ open }) => {
  const desk = await start(open, {
    Data: FRUIT,
    Report: [
      ["Fig", f("Data!B4")],
      ["All", f("SUM(Data!$B$2:$B$5)")],
    ],
  });
  await made(desk, write("Report!B1", ["=Data!B2"], [0]));
  await desk.workbench.act(insert("3:3"), insert("A:A"), rename("Data", "My fruit"), rename("Report", "Sums"));
  await desk.press("Undo");
  expect(await entered(desk, "Sums")).toBe("Fig ='My fruit'!C5 / All =SUM('My fruit'!$C$2:$C$6)");
});

test("a deleted row gets back the formulas that referred to it, wherever they have gone", async ({ open }) => {
  const desk = await start(open, { Data: FRUIT, Report: [["Fig", f("Data!B4")]] });
  await made(desk, deleteLines("4:4"));
  await desk.workbench.act(insert("1:2"), insert("Report!1:1"));
  await desk.press("Undo");
  expect(await entered(desk, "Report")).toBe("_ / Fig =Data!B6");
});

test("an inserted row that the user's formula refers to is not deleted unasked", async ({ open }) => {
  const desk = await start(open);
  await made(desk, insertLines("3:3"));
  await desk.workbench.act(type("Other!A1", "=Data!B3"));
  await undoAsking(desk, "approve");
  expect(await entered(desk, "Other")).toBe("=Data!B3");
});

test("what the user has taken back is not taken back twice", async ({ open }) => {
  const desk = await start(open);
  await made(desk, deleteLines("4:4"));
  await desk.workbench.act(insert("4:4"), type("A4", "fig"), type("B4", 40));
  await desk.press("Undo");
  expect(await entered(desk)).toBe(AS_IT_WAS);
});

test("a blank row of the user's is not taken for the one that we deleted", async ({ open }) => {
  const desk = await start(open, [[], [], ...FRUIT]);
  await made(desk, deleteLines("2:2"));
  await desk.workbench.act(insert("1:1"));
  await desk.press("Undo");
  expect(await entered(desk)).toBe(`_ / _ / _ / ${AS_IT_WAS}`);
});

test("a format in a blank column that has moved is not said to be undone", async ({ open }) => {
  const desk = await start(open);
  await made(desk, ["format_range", { range: "Data!E2", bold: true }]);
  await desk.workbench.act(insert("C:C"), insert("1:1"));
  const turn = await desk.reverse("Undo");
  expect(await desk.card()).toBeUndefined();
  expect(await desk.receipt(turn)).toMatchObject({
    alert: expect.stringContaining("cannot be found"),
    lines: [{ status: "done." }],
  });
});

test("twins that cannot be told apart are not guessed", async ({ open }) => {
  const desk = await start(
    open,
    PAID.map(([name, paid]) => [name === "pear" ? "apple" : name, paid]),
  );
  await made(desk, write("B2", ["yes"]));
  await desk.workbench.act(remove("3:3"));
  const receipt = await desk.receipt(await desk.reverse("Undo").then(async (turn) => (await desk.card()) ?? turn));
  expect(receipt.alert).toContain("Data!B2 cannot be found");
  expect(await entered(desk)).toBe("Name Paid / apple yes / fig");
});

test("formats are undone by property, with their records, and borders where a sort left them", async ({ open }) => {
  const desk = await start(open);
  await made(
    desk,
    ["format_range", { range: "Data!A2:B2", bold: true, borders: ["bottom"] }],
    ["set_column_width", { range: "Data!B:B", width: 30 }],
  );
  await desk.workbench.act(format("A2", { italic: true }), sort("A2:B5"), insert("A:A"));
  await desk.press("Undo");
  const plain = await start(open);
  await plain.workbench.act(format("A2", { italic: true }), sort("A2:B5"), insert("A:A"));
  expect(await sheetOf(desk, "Data")).toEqual(await sheetOf(plain, "Data"));
});

test("the undo of a sort takes the user's formatting along", async ({ open }) => {
  const [plain, desk] = [await start(open), await start(open)];
  await made(desk, sortBy("A"));
  await desk.workbench.act(format("A2:B2", { bold: true }));
  await desk.press("Undo");
  await plain.workbench.act(format("A3:B3", { bold: true }));
  expect(await sheetOf(desk, "Data")).toEqual(await sheetOf(plain, "Data"));
});

// Each case has our call, what the user does while its card is open, and the sheet once it is approved.
const APPROVED = {
  "a cell, after an insertion": [
    write("B4", [500]),
    [insert("2:2")],
    "Name Amount / _ / pear 30 / apple 10 / fig 500 / kiwi 20",
  ],
  "a new column, after a sort": [
    write("C2", ["=B2*2"], ["a"]),
    [sort("A2:B5")],
    "Name Amount / apple 10 a / fig 40 / kiwi 20 / pear 30 =B5*2",
  ],
  "a total, after a new record": [
    TOTAL,
    [insert("3:3"), type("A3", "plum")],
    "Name Amount / pear 30 / plum / apple 10 / fig 40 / kiwi 20 / Total =SUM(B2:B6)",
  ],
  "a format of a blank row, after it was typed in": [
    ["format_range", { range: "Data!A6:B6", bold: true }],
    [type("A6", "plum")],
    `${AS_IT_WAS} / plum`,
  ],
  "a deletion, after a sort": [deleteLines("2:2"), [sort("A2:B5")], "Name Amount / apple 10 / fig 40 / kiwi 20"],
  "an insertion, after another": [
    insertLines("4:4"),
    [insert("1:1")],
    "_ / Name Amount / pear 30 / apple 10 / _ / fig 40 / kiwi 20",
  ],
  "a sort, after a shift": [
    sortBy("B"),
    [insert("A:A")],
    "_ Name Amount / _ apple 10 / _ kiwi 20 / _ pear 30 / _ fig 40",
  ],
};

for (const [name, [call, actions, expected]] of Object.entries(APPROVED))
  test(`Approve finds the place of ${name}`, async ({ open }) => {
    const desk = await start(open);
    const { finish } = await desk.propose(...call);
    await desk.workbench.act(...actions);
    expect((await finish("approve")).calls[0].status).toBe("done");
    expect(await entered(desk)).toBe(expected);
    await desk.press("Undo");
  });

const REFUSED = {
  "a cell whose record was deleted": [write("B4", [500]), [remove("4:4")]],
  "a cell that was typed in": [write("B4", [500]), [insert("2:2"), type("B5", 41)]],
  "a row under the data that has got a record": [write("B6", ["=SUM(B2:B5)"]), [type("A6", "plum")]],
  "a deletion of a row that was typed in": [deleteLines("3:3"), [type("C3", "keep")]],
  "a deletion of rows that have got another between them": [deleteLines("3:4"), [insert("4:4"), type("A4", "plum")]],
  "a sort of rows that have got another between them": [sortBy("A"), [insert("4:4"), type("A4", "plum")]],
  "a sort of rows that have got a note beside them": [sortBy("A"), [type("C2", "ripe")]],
  "a merge over a new row": [
    ["merge_cells", { range: "Data!C2:C3" }],
    [insert("3:3"), type("C3", "keep")],
  ],
};

for (const [name, [call, actions]] of Object.entries(REFUSED))
  test(`Approve refuses ${name}`, async ({ open }) => {
    const desk = await start(open);
    const { finish } = await desk.propose(...call);
    await desk.workbench.act(...actions);
    const before = await sheetOf(desk, "Data");
    expect((await finish("approve")).calls[0].result).toContain("changed in the meantime");
    expect(await sheetOf(desk, "Data")).toEqual(before);
  });

test("Redo asks about a row that came back, after every row was typed in and another deleted", async ({ open }) => {
  const desk = await start(open);
  const turn = await made(desk, deleteLines("3:3"));
  await desk.press("Undo", turn);
  await desk.workbench.act(...[2, 3, 4, 5].map((row) => type(`C${row}`, `n${row}`)), remove("4:4"));
  await desk.reverse("Redo", turn);
  expect(JSON.stringify(await desk.card())).toContain("n3");
  await desk.answer("overwrite");
  await desk.card();
  expect(await entered(desk)).toBe("Name Amount / pear 30 n2 / kiwi 20 n5");
});

test("cleared rows come back in their place after a sort that was undone out of turn", async ({ open }) => {
  const desk = await start(open, [...FRUIT, ["plum", 50]]);
  const insertion = await made(desk, insertLines("1:1"));
  const clearing = await made(desk, ["clear_range", { range: "Data!A4:B5" }]);
  const sorting = await made(desk, sortBy("A", "A2:B7"));
  for (const turn of [insertion, sorting, clearing]) await desk.press("Undo", turn);
  expect(await entered(desk)).toBe(`${AS_IT_WAS} / plum 50`);
});

test("Undo does not guess with which of two tables a column of one value was sorted", async ({ open }) => {
  const desk = await start(open, BETWEEN_TABLES);
  await made(desk, write("D2", ["x"], ["x"], ["x"], ["x"]));
  await desk.workbench.act(sort("A2:B5"));
  const sorted = await entered(desk);
  const pressed = await desk.reverse("Undo");
  expect(await desk.card()).toBeUndefined();
  expect((await desk.receipt(pressed)).alert).toContain("Data!D2:D5 cannot be found any more, or not for certain");
  expect(await entered(desk)).toBe(sorted);
});

test("a record whose first cells were copied to a new row is not taken for that copy", async ({ open }) => {
  const rows = FRUIT.map((row, index) => [...row, `town ${index}`, `note ${index}`, `code ${index}`]);
  const desk = await start(open, rows);
  await made(desk, write("B3", [500]));
  await desk.workbench.act(insert("3:3"), type("A3", "apple"), type("B3", 500), type("B4", 7));
  const worked = await entered(desk);
  const { card } = await undoAsking(desk, "approve");
  expect(JSON.stringify(card)).toContain("7");
  expect(await entered(desk)).toBe(worked);
});

test("the format of a blank row goes, after that row was filled and emptied again", async ({ open }) => {
  const desk = await start(open);
  const turn = await made(desk, ["format_range", { range: "Data!B5:B7", bold: true }], write("B6", [5]));
  await made(desk, write("A2", ["plum"]));
  const bold = async () => {
    const { cells } = await sheetOf(desk, "Data");
    return Object.keys(cells).filter((address) => cells[address].format?.["font.bold"]);
  };
  expect(await bold()).toEqual(["B5", "B6", "B7"]);
  await desk.press("Undo", turn);
  expect(await bold()).toEqual([]);
});

test("a link leaves out the blank row that a sort has taken from between its records", async ({ open }) => {
  const desk = await start(open, [...FRUIT.slice(0, 3), [], ...FRUIT.slice(3), ["zest", 5]]);
  const turn = await made(desk, write("B2", [1], [2], [null], [3], [4]));
  await desk.workbench.act(sort("A2:B7"));
  await desk.follow(turn, "Data!B2:B6");
  await expect.poll(async () => (await desk.workbench.stats()).selection).toBe("Data!B2:B5");
});

test("the links of a receipt and of a reply follow their records", async ({ open }) => {
  const desk = await start(open);
  const [name, input] = write("B4", [500]);
  await desk.turn("Go on", [{ calls: [{ name, input }] }, text("It is more than Data!A2:B2.")]);
  await desk.workbench.act(sort("A2:B5"), insert("1:1"), rename("Data", "Fruit"));
  for (const [label, selection] of Object.entries({ "Data!B4": "Fruit!B4", "Data!A2:B2": "Fruit!A6:B6" })) {
    await desk.follow(desk.turnAt(0), label);
    await expect.poll(async () => (await desk.workbench.stats()).selection).toBe(selection);
  }
});

test("a call is refused if an earlier one of its reply has moved what its address means", async ({ open }) => {
  const desk = await start(open);
  const calls = await desk.useAll([deleteLines("3:3"), deleteLines("4:4"), write("C1", ["=B5"]), write("B2", [31])]);
  expect(calls.map((call) => call.status)).toEqual(["done", "failed", "failed", "done"]);
  expect(calls[1].result).toContain("an earlier call of the same reply deleted row 3");
  const bold = ["format_range", { range: "Data!A1:B4", bold: true }];
  const later = await desk.useAll([sortBy("A", "A1:B4"), write("B2", [0]), bold, write("C2:C4", ["=B2*2"])]);
  expect(later.map((call) => call.status)).toEqual(["done", "failed", "done", "done"]);
  expect(await entered(desk)).toBe("Name Amount / fig 40 =B2*2 / kiwi 20 =B3*2 / pear 31 =B4*2");
});

test("letters and the addresses of a view are refused after a shift in the same reply", async ({ open }) => {
  const desk = await start(open);
  const view = (settings) => ["edit_sheets", { sheets: [{ name: "Data", ...settings }] }];
  const dedupe = (column) => transform("Data!1:5", { op: "dedupe", columns: [column] });
  const calls = await desk.useAll([
    insertLines("B:B"),
    dedupe("B"),
    view({ freeze: "C2" }),
    view({ print: { area: "A1:B5" } }),
    view({ freeze: "A2" }),
  ]);
  for (const { result } of calls.slice(1, -1)) expect(result).toContain("the same reply inserted column B");
  expect(calls.at(-1).status).toBe("done");
});

/** What the user does while an earlier card is open, and what the model is then told of its write to B4. */
const SINCE_THE_LOOK = [
  [insert("2:2"), "have moved to Data!B5"],
  [sort("A2:B5"), "have moved to Data!B3"],
  [remove("4:4"), "have been deleted"],
  [insert("5:5"), "B4 500"],
  [type("B3", 11), "B4 500"],
];
for (const [action, told] of SINCE_THE_LOOK)
  test(`an address means what the model saw, after the user's ${action.do} at ${action.ref}`, async ({ open }) => {
    const desk = await start(open);
    const reply = (...uses) => ({ calls: uses.map(([name, input]) => ({ name, input })) });
    const replies = [reply(write("B1", ["Sum"]), write("B4", [500])), reply(write("B4", [501]))];
    desk.provider.improvise = () => replies.shift() ?? text("Done.");
    const turn = await desk.say("Go on");
    await desk.card();
    await desk.workbench.act(action);
    while (await desk.card()) await desk.answer("approve");
    const [, second, third] = (await desk.read(turn)).calls;
    expect(second.result).toContain(told);
    expect(third.status).toBe("done");
  });

test.describe("in a long sheet", () => {
  const ROWS = 8000;
  const long = (name) => [["Name", "Amount"], ...Array.from({ length: ROWS }, (_, index) => [name(index), index % 7])];
  const rowsWith = async (desk, amount) =>
    (await valuesOf(desk, "Data")).values.flatMap((row, index) => (row[1] === amount ? [index + 1] : []));

  test("a small edit is undone without reading rows that are far from it", async ({ open }) => {
    const desk = await start(
      open,
      long((index) => `n${index}`),
    );
    const asked = [];
    await desk.intercept(async (body) => void asked.push(...body.matchAll(/"[A-Z]+(\d+):[A-Z]+(\d+)"/g)));
    await made(desk, write("B4000", [500]));
    await desk.workbench.act(type("A3999", "mine"), type(`A${ROWS + 2}`, "last"));
    asked.length = 0;
    await desk.press("Undo");
    expect(await rowsWith(desk, 500)).toEqual([]);
    expect(Math.max(...asked.map(([, first, last]) => last - first))).toBeLessThan(1000);
  });

  test("a record is found after a sort and a shift", async ({ open }) => {
    const desk = await start(
      open,
      long((index) => `n${index}`),
    );
    await made(desk, write("B4000", [500]), deleteLines("6000:6000"));
    await desk.workbench.act(sort(`A2:B${ROWS}`, 1, true), insert("1:1"));
    await desk.press("Undo");
    const { values } = await valuesOf(desk, "Data");
    const records = values.filter(([name]) => /^n\d/.test(name));
    expect(records).toHaveLength(ROWS);
    expect(records.filter(([name, amount]) => name.slice(1) % 7 !== amount)).toEqual([]);
  });

  test("a few records are followed through one sort to Approve, and through another to Undo", async ({ open }) => {
    const desk = await start(
      open,
      long((index) => `n${(index * 7919) % 10007}`),
    );
    const { finish } = await desk.propose(...write("B4000", [500], [500], [500]));
    await desk.workbench.act(sort(`A2:B${ROWS + 1}`));
    await finish("approve");
    expect(await rowsWith(desk, 500)).toHaveLength(3);
    await desk.workbench.act(sort(`A2:B${ROWS + 1}`, 1, true));
    await desk.press("Undo");
    expect(await rowsWith(desk, 500)).toEqual([]);
  });

  test("a twin far away is not taken for a record that was deleted", async ({ open }) => {
    const sheet = long((index) => `n${index}`);
    sheet[6999] = sheet[3999];
    const desk = await start(open, sheet);
    const { finish } = await desk.propose(...write("B4000", [500]));
    await desk.workbench.act(remove("4000:4000"));
    expect((await finish("approve")).calls[0].result).toContain("changed in the meantime");
    expect(await rowsWith(desk, 500)).toEqual([]);
  });
});
