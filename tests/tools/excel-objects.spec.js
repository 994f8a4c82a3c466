// Undo of Excel's objects while the user works on: they move with their cells, are found after renaming, and are merged
// property by property.

import { expect, test } from "../support/desk.js";
import { FRUIT, pressAndAnswer, setByHand } from "../support/excel-objects.js";
import { done, rows, sheetOf, state, valuesOf, workbook } from "../support/workbooks.js";

const start = async (open, sheets = { Data: FRUIT }, options) =>
  open(await workbook(sheets, options), { mode: "accept" });
const CHART = ["edit_chart", { type: "column", data: "A1:B4", title: "Fruit", new_name: "Fruit" }];
const TABLE = ["edit_table", { action: "create", range: "A1:B4", table: "Fruit" }];
const RULE = ["edit_rules", { range: "B2:B4", formats: [{ formula: "=B2>1", bold: true }] }];
const SHIFTS = [
  { do: "insert", ref: "Data!1:2" },
  { do: "insert", ref: "Data!A:A" },
  { do: "insert", ref: "Data!5:5" },
  { do: "type", ref: "Data!B5", text: "fig" },
  { do: "type", ref: "Data!C5", text: "5" },
  { do: "rename", ref: "Data", name: "My data" },
];

/** The state without where things float, which rows and columns push about. */
const settled = async (desk) =>
  JSON.parse(JSON.stringify(await state(desk), (key, value) => (["left", "top"].includes(key) ? undefined : value)));

for (const [what, ...uses] of [
  ["a chart", CHART],
  ["a table with totals", ["edit_table", { ...TABLE[1], totals: true }]],
  ["a conditional format", RULE],
  ["a validation", ["edit_rules", { range: "B2:B4", validation: { formula: "=B2>0" } }]],
  ["a filter", ["edit_table", { action: "filter", range: "A1:B4", filters: [{ column: "Qty", conditions: [">0"] }] }]],
  ["a merge", ["merge_cells", { range: "C2:D2" }]],
  ["a name", ["edit_sheets", { names: [{ name: "Amounts", refers_to: "B2:B4" }] }]],
  ["a print area", ["edit_sheets", { sheets: [{ name: "Data", print: { area: "A1:B4", repeat_rows: "1:1" } }] }]],
  [
    "a pivot table with a slicer",
    [
      "edit_pivot",
      {
        pivot: "Sums",
        source: "A1:B4",
        at: "Other!A3",
        rows: ["Name"],
        values: [{ field: "Qty" }],
        slicers: [{ field: "Name" }],
      },
    ],
  ],
]) {
  test(`${what} is undone and redone after rows and columns moved and its sheet was renamed`, async ({ open }) => {
    const [untouched, desk] = [await start(open), await start(open)];
    await done(desk, ...uses);
    for (const one of [desk, untouched]) await one.workbench.act(...SHIFTS);
    const shifted = await settled(desk);
    await desk.press("Undo");
    expect(await settled(desk)).toEqual(await settled(untouched));
    await desk.press("Redo");
    const objects = ({ names, sheets }) => [names, sheets.map(({ cells, columns, pivotTables, ...rest }) => rest)];
    expect(objects(await settled(desk))).toEqual(objects(shifted));
  });
}

test("a chart's title goes back, and the user's name and axis title for it stay", async ({ open }) => {
  const desk = await start(open);
  await done(desk, CHART);
  await done(desk, ["edit_chart", { chart: "Fruit", title: "Harvest" }]);
  await setByHand(desk, "Worksheets[Data].Charts[Fruit].Axes.ValueAxis.Title.Text", "Crates");
  await setByHand(desk, "Worksheets[Data].Charts[Fruit].Name", "Mine");
  await desk.press("Undo");
  expect((await sheetOf(desk, "Data")).charts).toMatchObject([{ name: "Mine", title: "Fruit", valueTitle: "Crates" }]);
  await desk.press("Redo");
  await setByHand(desk, "Worksheets[Data].Charts[Mine].Title.Text", "Ours and mine");
  const { shown } = await pressAndAnswer(desk, "Undo", "overwrite");
  expect(shown).toContain("Ours and mine");
  expect(shown).not.toContain("Crates");
  expect((await sheetOf(desk, "Data")).charts[0].title).toBe("Fruit");
  await desk.press("Redo");
  expect((await sheetOf(desk, "Data")).charts[0].title).toBe("Ours and mine");
});

test("a new chart that the user has worked on stays, or comes back with that work", async ({ open }) => {
  const desk = await start(open);
  await done(desk, CHART);
  await setByHand(desk, "Worksheets[Data].Charts[Fruit].Axes.ValueAxis.Title.Text", "Crates");
  const before = await state(desk);
  expect((await pressAndAnswer(desk, "Undo", "approve")).shown).toContain("Crates");
  expect(await state(desk)).toEqual(before);
  await pressAndAnswer(desk, "Undo", "overwrite");
  expect((await sheetOf(desk, "Data")).charts).toEqual([]);
  await desk.press("Redo");
  expect(await state(desk)).toEqual(before);
});

test("a chart that the user changed is asked about again, once Redo has brought it back", async ({ open }) => {
  const desk = await start(open);
  await done(desk, CHART);
  await setByHand(desk, "Worksheets[Data].Charts[Fruit].Title.Text", "Mine");
  await pressAndAnswer(desk, "Undo", "overwrite");
  await desk.press("Redo");
  expect((await pressAndAnswer(desk, "Undo", "approve")).shown).toContain("Mine");
  expect((await sheetOf(desk, "Data")).charts).toHaveLength(1);
});

test("a name that the user renamed is asked about, and an older one for its cell is not taken for it", async ({
  open,
}) => {
  const desk = await start(open, { Data: FRUIT }, { names: '<definedName name="Older">Data!$B$2</definedName>' });
  const names = async () => Object.keys((await state(desk)).names).sort();
  await done(desk, ["edit_sheets", { names: [{ name: "Pears", refers_to: "Data!B2" }] }]);
  await setByHand(desk, "Names[Pears].Delete()", []);
  await setByHand(desk, "Names.Add()", ["Mine", "=Data!$B$2"]);
  await desk.workbench.act({ do: "insert", ref: "Data!1:1" });
  const { shown, receipt } = await pressAndAnswer(desk, "Undo", "approve");
  expect(shown).toContain("Mine");
  expect(receipt.lines[0].status).toBe("left as it is.");
  await pressAndAnswer(desk, "Undo", "overwrite");
  expect(await names()).toEqual(["Older"]);
  await desk.press("Redo");
  expect(await names()).toEqual(["Mine", "Older"]);
  await setByHand(desk, "Names[Mine].Delete()", []);
  await desk.press("Undo");
  expect(await names()).toEqual(["Older"]);
});

test("a renamed table loses our style and keeps the user's name and records", async ({ open }) => {
  const desk = await start(open);
  await done(desk, TABLE);
  const [{ style }] = (await sheetOf(desk, "Data")).tables;
  await done(desk, ["edit_table", { action: "change", table: "Fruit", style: "TableStyleLight1" }]);
  await setByHand(desk, "Tables[Fruit].Name", "Mine");
  await desk.workbench.act({ do: "type", ref: "Data!A5", text: "kiwi" });
  await desk.press("Undo");
  expect((await sheetOf(desk, "Data")).tables).toMatchObject([{ name: "Mine", style, range: "A1:B5" }]);
});

for (const [what, action, names] of [
  ["added under", { do: "type", ref: "Data!A6", text: "plum" }, ["pear", "apple", "fig", "", "plum"]],
  ["sorted past", { do: "sort", ref: "Data!A1:B5", by: 1, header: true }, ["apple", "fig", "", "pear"]],
]) {
  test(`a record that the user ${what} ours stays in the table`, async ({ open }) => {
    const desk = await start(open);
    await done(desk, TABLE);
    await done(desk, ["write_range", { range: "A5", values: [["kiwi", 4]] }]);
    await desk.workbench.act(action);
    await desk.press("Undo");
    expect((await valuesOf(desk, "Data")).values.slice(1).map(([name]) => name)).toEqual(names);
    expect((await sheetOf(desk, "Data")).tables[0].range).toBe(`A1:B${names.length + 1}`);
  });
}

test("a sheet's settings go back, and the user's name and colour for it stay", async ({ open }) => {
  const desk = await start(open);
  await done(desk, ["edit_sheets", { sheets: [{ name: "Data", gridlines: false, print: { landscape: true } }] }]);
  await setByHand(desk, "Worksheets[Data].TabColor", "#00FF00");
  await setByHand(desk, "Worksheets[Data].PageLayout.PaperSize", "A3");
  await desk.workbench.act({ do: "rename", ref: "Data", name: "Mine" });
  await desk.press("Undo");
  const expected = { showGridlines: true, orientation: "Portrait", tabColor: "#00FF00", paperSize: "A3" };
  expect(await sheetOf(desk, "Mine")).toMatchObject(expected);
});

test("where both renamed a sheet, the user's name stays and the rest goes back", async ({ open }) => {
  const desk = await start(open);
  await done(desk, ["edit_sheets", { sheets: [{ name: "Data", new_name: "Ours", gridlines: false }] }]);
  await desk.workbench.act({ do: "rename", ref: "Ours", name: "Mine" });
  const { shown } = await pressAndAnswer(desk, "Undo", "approve");
  expect(shown).toMatch(/Mine.*Data/);
  expect(await sheetOf(desk, "Mine")).toMatchObject({ showGridlines: true });
});

test("the order of sheets goes back around one that the user added and one that they renamed", async ({ open }) => {
  const desk = await start(open);
  await desk.workbench.act({ do: "addSheet", name: "Third" });
  await done(desk, ["edit_sheets", { order: ["Third"] }]);
  await desk.workbench.act({ do: "addSheet", name: "New", before: 1 }, { do: "rename", ref: "Third", name: "Last" });
  await desk.press("Undo");
  expect((await state(desk)).sheets.map((sheet) => sheet.name)).toEqual(["New", "Data", "Other", "Last"]);
});

test("the user's conditional format beside ours stays, and their change to ours asks", async ({ open }) => {
  const desk = await start(open);
  const formulas = async () => (await sheetOf(desk, "Data")).conditionalFormats.flatMap((rule) => rule.formulas);
  await done(desk, RULE);
  await setByHand(desk, "Worksheets[Data].GetRange(B2:B4).ConditionalFormats.Add(Custom).Custom.Rule.Formula", "=B2=2");
  await desk.workbench.act({ do: "delete", ref: "Data!2:2" });
  await desk.press("Undo");
  expect((await formulas()).join()).toMatch(/^=?B2=2$/);
  await desk.press("Redo");
  expect(await formulas()).toHaveLength(2);
  await setByHand(
    desk,
    "Worksheets[Data].GetRange(B2:B3).ConditionalFormats.GetItemAt(0).Custom.Rule.Formula",
    "=B2>7",
  );
  await pressAndAnswer(desk, "Undo", "approve");
  expect((await formulas()).join()).toMatch(/B2>7,.*B2=2/);
});

test("a validation goes back cell by cell, around the user's own", async ({ open }) => {
  const desk = await start(open);
  await done(desk, ["edit_rules", { range: "C2:C6", validation: { list: ["a", "b"] } }]);
  await setByHand(desk, "Worksheets[Data].GetRange(C4).DataValidation.Rule", {
    list: { inCellDropDown: true, source: "x,y" },
  });
  await pressAndAnswer(desk, "Undo", "approve");
  expect((await sheetOf(desk, "Data")).validations).toMatchObject([{ range: "C4", rule: { list: { source: "x,y" } } }]);
});

test("neighbouring validations that differ only in ignoring blanks come back apart", async ({ open }) => {
  const rule = (cell, blanks) =>
    `<dataValidation type="whole" operator="greaterThan" allowBlank="${blanks}" sqref="${cell}"><formula1>0</formula1></dataValidation>`;
  const desk = await start(open, {
    Data: `${rows(FRUIT)}<dataValidations>${rule("B2", 1)}${rule("B3", 0)}</dataValidations>`,
  });
  const before = await state(desk);
  await done(desk, ["edit_rules", { range: "B2:B3", remove: "validation" }]);
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
});

test("our filter of one column goes, and the user's of another stays", async ({ open }) => {
  const desk = await start(open);
  const filtering = (...filters) => ["edit_table", { action: "filter", table: "Fruit", filters }];
  const [ours, theirs] = [
    { column: "Qty", conditions: [">1"] },
    { column: "Name", conditions: ["<>fig"] },
  ];
  await done(desk, TABLE);
  await done(desk, filtering(ours));
  await done(desk, filtering(ours, theirs));
  await desk.press("Undo", desk.turnAt(1));
  expect(Object.keys((await sheetOf(desk, "Data")).rows)).toEqual(["4"]);
});

test("merging again spares what the user typed in a cell that was under the merge", async ({ open }) => {
  const desk = await start(open, {
    Data: `${rows([["Title"], ...FRUIT])}<mergeCells><mergeCell ref="A1:B1"/></mergeCells>`,
  });
  await done(desk, ["merge_cells", { range: "A1:B1", unmerge: true }]);
  await desk.workbench.act({ do: "type", ref: "Data!B1", text: "mine" });
  const typed = await state(desk);
  expect((await pressAndAnswer(desk, "Undo", "approve")).shown).toContain("mine");
  expect(await state(desk)).toEqual(typed);
  await pressAndAnswer(desk, "Undo", "overwrite");
  expect((await sheetOf(desk, "Data")).merges).toEqual(["A1:B1"]);
  await desk.press("Redo");
  expect(await state(desk)).toEqual(typed);
});

test("a change to a chart lands after the user renamed it, and is refused after they retitled it", async ({ open }) => {
  const desk = await open(await workbook({ Data: FRUIT }));
  await done(desk, CHART);
  const first = await desk.propose("edit_chart", { chart: "Fruit", title: "Harvest" });
  await setByHand(desk, "Worksheets[Data].Charts[Fruit].Name", "Mine");
  expect((await first.finish("approve")).calls[0].status).toBe("done");
  const second = await desk.propose("edit_chart", { chart: "Mine", title: "Crop" });
  await setByHand(desk, "Worksheets[Data].Charts[Mine].Title.Text", "Typed");
  expect((await second.finish("approve")).calls[0].result).toContain("changed in the meantime");
  expect((await sheetOf(desk, "Data")).charts).toMatchObject([{ name: "Mine", title: "Typed" }]);
});

test("a sheet that is called None is shown by that name", async ({ open }) => {
  const desk = await start(open);
  const [result] = await done(desk, ["edit_sheets", { sheets: [{ name: "None", action: "add" }] }]);
  expect(result).toContain("Sheet “None”");
  expect(result).not.toContain("none");
});

test("a name that the user's formula has come to use is asked about, and our own formula is not", async ({ open }) => {
  const desk = await start(open);
  const naming = ["edit_sheets", { names: [{ name: "Rate", refers_to: "B2" }] }];
  await done(desk, naming, ["write_range", { range: "D1", values: [["=Rate"]] }]);
  await desk.press("Undo");
  await desk.press("Redo");
  await desk.workbench.act({ do: "type", ref: "Data!D2", text: "=Rate*2" });
  expect((await pressAndAnswer(desk, "Undo", "approve")).shown).toContain("Data!D2");
  const { cells } = await sheetOf(desk, "Data");
  expect([cells.D1, cells.D2.value]).toEqual([undefined, 6]);
});

test("the user's work on a chart that one turn made and then changed is asked about", async ({ open }) => {
  const desk = await start(open);
  await done(desk, CHART, ["edit_chart", { chart: "Fruit", title: "Harvest" }]);
  await desk.press("Undo");
  await desk.press("Redo");
  await setByHand(desk, "Worksheets[Data].Charts[Fruit].Axes.ValueAxis.Title.Text", "Crates");
  expect((await pressAndAnswer(desk, "Undo", "approve")).shown).toContain("Crates");
  expect((await sheetOf(desk, "Data")).charts).toMatchObject([{ title: "Fruit", valueTitle: "Crates" }]);
});

test("a slicer is found after the user renamed it", async ({ open }) => {
  const desk = await start(open);
  const pivot = { pivot: "Sums", source: "A1:B4", at: "Other!A3", rows: ["Name"], slicers: [{ field: "Name" }] };
  await done(desk, ["edit_pivot", pivot]);
  await setByHand(desk, "Worksheets[Other].Slicers.GetItem(Name).Name", "My slicer");
  await desk.press("Undo");
  expect(await sheetOf(desk, "Other")).toMatchObject({ pivotTables: [], slicers: [] });
  await desk.press("Redo");
  const expected = { pivotTables: [{ name: "Sums" }], slicers: [{ name: "My slicer", source: "Sums" }] };
  expect(await sheetOf(desk, "Other")).toMatchObject(expected);
});
