// Undo of adding and of deleting a whole sheet.

import { expect, never, test, text } from "../support/desk.js";
import { FRUIT, pressAndAnswer, setByHand } from "../support/excel-objects.js";
import { expectNoNewErrors } from "../support/files.js";
import { done, f, rows, sheetOf, state, valuesOf, workbook } from "../support/workbooks.js";

async function start(open, sheets = { Data: FRUIT }) {
  const desk = await open(await workbook(sheets), { mode: "accept" });
  // The errors that a deletion leaves go back to the model.
  desk.provider.improvise = () => text("That is meant.");
  return desk;
}
const adding = (name, more) => ["edit_sheets", { sheets: [{ name, action: "add", ...more }] }];
const deleting = (...names) => ["edit_sheets", { sheets: names.map((name) => ({ name, action: "delete" })) }];
const sheetNames = async (desk) => (await state(desk)).sheets.map((sheet) => sheet.name);
const WRITING = ["write_range", { range: "New!A1", values: [["Ours", "=Data!B2"]] }];

test("a deleted sheet comes back with all that it held, and all that referred to it", async ({ open }) => {
  const file = await workbook({ Gone: FRUIT, Data: FRUIT });
  const desk = await open(file, { mode: "accept" });
  desk.provider.improvise = () => text("That is meant.");
  await done(
    desk,
    ["edit_table", { action: "create", range: "Gone!A1:B4", table: "Fruit", totals: true, style: "TableStyleLight1" }],
    [
      "edit_sheets",
      {
        sheets: [
          { name: "Gone", freeze: "A2", tab_color: "red", gridlines: false, print: { landscape: true, area: "A1:E9" } },
        ],
        names: [
          { name: "Amounts", refers_to: "Gone!B2:B4" },
          { name: "Gone!Rate", refers_to: "Data!B2" },
        ],
      },
    ],
    [
      "write_range",
      { range: "Gone!D1", values: [["007"], ["2025-04-03"], ["=SUM(Fruit[Qty])*Rate"], ["=Data!B3+Gone!B2"]] },
    ],
    ["write_range", { range: "Data!D1", values: [["=Gone!B2*B2"], ["=SUM(Amounts)"], ["=SUM(Fruit[Qty])"]] }],
    ["format_range", { range: "Gone!D1:D2", bold: true, fill: "#FFFF00", borders: ["outline"] }],
    ["merge_cells", { range: "Gone!D7:E7" }],
    ["set_column_width", { range: "Gone!D:D", width: 30 }],
    ["set_row_height", { range: "Gone!3:3", height: 33 }],
    [
      "edit_rules",
      { range: "Gone!B2:B4", formats: [{ formula: "=B2>1", bold: true }], validation: { type: "whole", min: 0 } },
    ],
    ["edit_rules", { range: "Data!A2:A4", validation: { list_range: "Gone!A2:A4" } }],
    ["edit_chart", { type: "column", data: "Gone!A1:B4", title: "Fruit" }],
  );
  const before = await state(desk);
  expect(await desk.use(...deleting("Gone"))).toMatchObject({ status: "done", asked: false });
  expect((await desk.promises()).join()).toContain("the charts on “Gone” would come back in Excel's default look");
  const after = await state(desk);
  for (let round = 0; round < 2; round++) {
    await desk.press("Undo");
    expect(await state(desk)).toEqual(before);
    await expectNoNewErrors(file, await desk.workbench.file());
    await desk.press("Redo");
    expect(await state(desk)).toEqual(after);
  }
});

test("sheets that refer to each other come back together, in their places", async ({ open }) => {
  const desk = await start(open, { One: [[1, f("Two!A1")]], Two: [[2, f("One!A1")]] });
  await desk.workbench.act({ do: "addSheet", name: "Stays", before: 2 });
  const before = await state(desk);
  await done(desk, deleting("One", "Two"));
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
});

test("references to and from a deleted sheet follow what the user has moved and changed", async ({ open }) => {
  const data = FRUIT.map((row, index) => [...row, index ? f(`B${index + 1}*Gone!$A$${index}`) : "Net"]);
  const desk = await start(open, { Data: data, Gone: [[10, f("Data!B2")], [20], [30]] });
  await done(desk, deleting("Gone"));
  await desk.workbench.act(
    { do: "insert", ref: "Data!1:1" },
    { do: "type", ref: "Data!C5", text: "mine" },
    { do: "rename", ref: "Data", name: "Mine" },
  );
  expect((await pressAndAnswer(desk, "Undo", "approve")).shown).toContain("mine");
  expect((await valuesOf(desk, "Mine")).formulas.map((row) => row[2])).toEqual([
    "",
    "Net",
    "=B3*Gone!$A$1",
    "=B4*Gone!$A$2",
    "mine",
  ]);
  expect((await valuesOf(desk, "Gone")).formulas[0]).toEqual([10, "=Mine!B3"]);
});

test("a deleted sheet does not take the place of the user's new one of that name", async ({ open }) => {
  const desk = await start(open, { Data: FRUIT, Gone: FRUIT });
  await done(desk, deleting("Gone"));
  await desk.workbench.act({ do: "addSheet", name: "Gone" }, { do: "type", ref: "Gone!A1", text: "mine" });
  const before = await state(desk);
  const turn = await desk.reverse("Undo");
  expect(await desk.card()).toBeUndefined();
  expect(JSON.stringify(await desk.receipt(turn))).toContain("There is another sheet “Gone”");
  expect(await state(desk)).toEqual(before);
  await desk.workbench.act({ do: "rename", ref: "Gone", name: "Mine" });
  await desk.press("Undo");
  expect((await valuesOf(desk, "Gone")).values).toEqual(FRUIT);
});

test("a turn that wrote to a sheet and then deleted it is undone and redone", async ({ open }) => {
  const desk = await start(open, { Data: FRUIT, Gone: FRUIT });
  const before = await state(desk);
  await done(
    desk,
    ["write_range", { range: "Gone!B2", values: [[9]] }],
    ["delete_rows_columns", { range: "Gone!3:3" }],
    deleting("Gone"),
  );
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
  await desk.press("Redo");
  expect(await sheetNames(desk)).toEqual(["Data"]);
});

test("what cannot be rebuilt is named, and a sheet that is too large to keep asks", async ({ open }) => {
  const far = '<row r="2000"><c r="ZZ2000"><v>1</v></c></row></sheetData>';
  const desk = await start(open, { Data: FRUIT, Large: rows(FRUIT).replace("</sheetData>", far) });
  await done(desk, adding("Report"), [
    "edit_pivot",
    { pivot: "Sums", source: "Data!A1:B4", at: "Report!A1", rows: ["Name"] },
  ]);
  await done(desk, deleting("Report"));
  expect((await desk.promises()).join()).toContain("without these: Pivot table “Sums”");
  const { card, finish } = await desk.propose(...deleting("Large"));
  expect(card.notes).toContain("This cannot be undone.");
  await finish("reject");
});

test("a sheet that changed while its card was open is not deleted", async ({ open }) => {
  const desk = await open(await workbook({ Data: FRUIT, Gone: FRUIT }));
  const { finish } = await desk.propose(...deleting("Gone"));
  await desk.workbench.act({ do: "type", ref: "Gone!C1", text: "mine" });
  expect((await finish("approve")).calls[0].result).toContain("changed in the meantime");
  expect(await sheetNames(desk)).toEqual(["Data", "Gone"]);
});

test("the user's cells on our new sheet are asked about before anything goes, and come back with Redo", async ({
  open,
}) => {
  const desk = await start(open);
  await done(desk, adding("New"), WRITING, ["format_range", { range: "New!A1", bold: true }]);
  await desk.workbench.act({ do: "type", ref: "New!A3", text: "mine" }, { do: "format", ref: "New!A3", italic: true });
  const typed = await state(desk);
  const { shown } = await pressAndAnswer(desk, "Undo", "reject");
  expect(shown).toContain("A3 mine");
  expect(shown).not.toContain("Ours");
  expect(await state(desk)).toEqual(typed);
  await pressAndAnswer(desk, "Undo", "overwrite");
  expect(await sheetNames(desk)).toEqual(["Data", "Other"]);
  await desk.press("Redo");
  expect(await state(desk)).toEqual(typed);
});

for (const [what, work, shows] of [
  ["a cell", (desk) => desk.workbench.act({ do: "type", ref: "New!A3", text: "mine" }), "A3 mine"],
  ["a formula elsewhere", (desk) => desk.workbench.act({ do: "type", ref: "Data!D1", text: "=New!C1" }), "Data!D1"],
  ["a fill", (desk) => desk.workbench.act({ do: "format", ref: "New!C3", fill: "#FF0000" }), "C3"],
  [
    "a rule",
    (desk) =>
      setByHand(desk, "Worksheets[New].GetRange(C1).ConditionalFormats.Add(Custom).Custom.Rule.Formula", "=C1>1"),
    "Conditional formats",
  ],
]) {
  test(`${what} of the user's keeps our new sheet, or comes back with it and keeps it then`, async ({ open }) => {
    const workedOn = async () => {
      const desk = await start(open);
      await done(desk, adding("New"), WRITING);
      await work(desk);
      return desk;
    };
    const overwritten = await workedOn();
    const worked = await state(overwritten);
    expect((await pressAndAnswer(overwritten, "Undo", "overwrite")).shown).toContain(shows);
    expect(await sheetNames(overwritten)).toEqual(["Data", "Other"]);
    await overwritten.press("Redo");
    expect(await state(overwritten)).toEqual(worked);
    const { A1, B1, ...theirs } = worked.sheets[2].cells;
    expect((await pressAndAnswer(overwritten, "Undo", "approve")).shown).toContain(shows);
    expect(await sheetOf(overwritten, "New")).toEqual({ ...worked.sheets[2], cells: theirs });
    const kept = await workedOn();
    await pressAndAnswer(kept, "Undo", "approve");
    expect(await sheetOf(kept, "New")).toEqual({ ...worked.sheets[2], cells: theirs });
  });
}

test("our new sheet goes without a card where the user only renamed it and moved rows", async ({ open }) => {
  const desk = await start(open);
  await done(desk, adding("New"), WRITING, ["write_range", { range: "Data!D1", values: [["=New!B1"]] }]);
  await desk.workbench.act({ do: "insert", ref: "New!1:1" }, { do: "rename", ref: "New", name: "Mine" });
  const renamed = await state(desk);
  await desk.press("Undo");
  expect(await sheetNames(desk)).toEqual(["Data", "Other"]);
  await desk.press("Redo");
  expect(await state(desk)).toEqual(renamed);
});

test("a copy goes without a card after its original changed, and comes back as it was", async ({ open }) => {
  const desk = await start(open);
  await done(desk, adding("Copy", { copy_of: "Data" }));
  await desk.workbench.act({ do: "type", ref: "Data!B2", text: "77" }, { do: "format", ref: "Data!A1", bold: true });
  const before = await state(desk);
  await desk.press("Undo");
  await desk.press("Redo");
  expect(await state(desk)).toEqual(before);
  await desk.workbench.act({ do: "type", ref: "Copy!B3", text: "88" });
  expect((await pressAndAnswer(desk, "Undo", "approve")).shown).toContain("B3 88");
});

test("a sheet that is half rebuilt when the pane closes is completed by the next Undo", async ({ open }) => {
  const desk = await start(open, { Gone: FRUIT, Data: [[f("Gone!B2")]] });
  const before = await state(desk);
  await done(desk, deleting("Gone"));
  let isCut = false;
  await desk.intercept((body) => {
    isCut ||= /"ActionType":4,"Name":"Formulas"/.test(body);
    return isCut ? never : undefined;
  });
  await desk.reverse("Undo");
  await expect.poll(() => isCut).toBe(true);
  await desk.intercept();
  await desk.reload();
  await expect.poll(async () => (await desk.receipt()).lines[0].status).toBe("partly undone.");
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
  await desk.press("Redo");
  expect(await sheetNames(desk)).toEqual(["Data"]);
});

test("a new sheet goes behind the one that its card meant", async ({ open }) => {
  const desk = await open(await workbook({ Data: FRUIT }));
  const { finish } = await desk.propose(...adding("New", { position: 2 }));
  await desk.workbench.act({ do: "addSheet", name: "First", before: 1 });
  await finish("approve");
  expect(await sheetNames(desk)).toEqual(["First", "Data", "New", "Other"]);
});

test("a deleted sheet comes back between its neighbours", async ({ open }) => {
  const desk = await start(open, { Data: FRUIT, Gone: FRUIT });
  await desk.workbench.act({ do: "addSheet", name: "Last" });
  await done(desk, deleting("Gone"));
  await desk.workbench.act({ do: "addSheet", name: "First", before: 1 }, { do: "rename", ref: "Data", name: "Mine" });
  await desk.press("Undo");
  expect(await sheetNames(desk)).toEqual(["First", "Mine", "Gone", "Last"]);
});
