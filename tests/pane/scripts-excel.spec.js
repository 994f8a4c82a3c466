// Undo of a script's writes in Excel, and the formulas that it may not write unasked.

import { expect, test } from "../support/desk.js";
import { expectUndoable, pressed, script, started, withoutPauses } from "../support/scripts.js";
import { f, sheetOf, state, valuesOf, workbook } from "../support/workbooks.js";

const FRUIT = [
  ["Name", "Units", "Double"],
  ["pear", 3, f("B2*2")],
  ["apple", 1, f("B3*2")],
  ["kiwi", 4, f("B4*2")],
  ["fig", 2, f("B5*2")],
];
const book = (other = [[f("SUM(Data!B2:B5)"), f("Data!B3")]], names = "") =>
  workbook({ Data: FRUIT, Other: other }, { names: `<definedName name="Units">Data!$B$2:$B$5</definedName>${names}` });
const on = (code, sheet = "Data") =>
  `const book = context.workbook, sheet = book.worksheets.getItem("${sheet}"), at = (a) => sheet.getRange(a);\n${code}`;
const SYNC = "await context.sync();";
const units = async (desk) => (await valuesOf(desk, "Data")).values.map((row) => `${row[0]} ${row[1]}`.trim()).join();

/** The workbook without what is no part of its content. A sheet that comes back has a new id. */
const look = (desk) => async () => {
  const { sheets, names } = await state(desk);
  return { names, sheets: sheets.map(({ id, selection, ...rest }) => rest) };
};

for (const [subject, scripts] of Object.entries({
  "contents, however it got their range": [
    'at("B2:B3").values = [[0], [0]]',
    'sheet.getCell(1, 0).getOffsetRange(1, 2).getResizedRange(0, 1).formulas = [["=1+1", "a\\nb"]]',
    'at("E8").values = [[1]]; sheet.getUsedRange().getLastRow().getCell(0, 0).values = [["last"]]',
    'book.names.getItem("Units").getRange().numberFormat = Array(4).fill(["0.00"]); at("A3").select(); book.getSelectedRange().values = [["x"]]',
    `const row = sheet.getUsedRange().getRow(2); row.load("values"); ${SYNC} row.clear("Contents"); at("C:C").clear("Contents")`,
  ],
  "formats and sizes": [
    `const { format } = at("A1:C2"); format.font.set({ bold: true, size: 14 }); format.fill.color = "#FFFF00";
     format.horizontalAlignment = "Center"; format.borders.getItem("EdgeBottom").style = "Continuous"`,
    'at("B2").numberFormat = [["0.0"]]; at("B2").setCellProperties([[{ style: "Normal", format: { font: { italic: true } } }]])',
    'at("A:B").format.columnWidth = 90; at("3:3").format.rowHeight = 40; at("4:4").rowHidden = true; at("C1").format.autofitColumns()',
  ],
  "sorts, copies and clearings": [
    'at("A1:C5").sort.apply([{ key: 1, ascending: false }], false, true)',
    'at("A1").format.font.bold = true; at("E2").copyFrom("A1:C3"); book.worksheets.getItem("Other").getRange("A1").copyFrom(at("A2:B2"), "Values")',
    'at("A2:C3").format.fill.color = "#FF0000"; at("A3:C4").clear(); at("A5:B5").merge()',
  ],
  "replacements, fills and removals of duplicates": [
    'sheet.replaceAll("i", "y", {}); at("B2:C5").replaceAll("2", "5", { completeMatch: false })',
    'at("C5").format.font.bold = true; at("C5").autoFill("C5:C8", "FillDefault"); at("A2").autoFill(at("A2:A4"), "FillCopy")',
    `at("A3").values = [["PEAR"]]; at("A4").format.fill.color = "#FFFF00"; ${SYNC} at("A:C").removeDuplicates([0], true)`,
  ],
  "rows, columns and sheets": [
    'at("3:3").insert("Down").getCell(0, 0).values = [["plum"]]; at("B:B").insert("Right")',
    'for (const row of [5, 3]) at(row + ":" + row).delete("Up"); at("A2").values = [["quince"]]',
    'sheet.getUsedRange().getRow(1).delete("Up")',
    'const added = book.worksheets.add("Sums"); added.getRange("A1:B1").values = [["All", "=SUM(Units)"]]; sheet.name = "Fruit"; book.names.add("Top", at("A2"))',
  ],
}))
  test(`a script's ${subject} are undone and redone`, async ({ open }) => {
    const desk = await open(await book());
    await expectUndoable(
      desk,
      look(desk),
      scripts.map((code) => on(code)),
    );
  });

test("a script's writes to a table are undone, with the rows that it gained", async ({ open }) => {
  const desk = await open(await book());
  await desk.use("edit_table", { action: "create", range: "Data!A1:C5", table: "Fruit" });
  const table = 'const table = book.tables.getItem("Fruit");';
  await expectUndoable(desk, look(desk), [
    on(
      `${table} table.rows.add(null, [["plum", 9, 18]]); table.columns.getItem("Units").getDataBodyRange().values = Array(5).fill([7])`,
    ),
    on(`at("D1").values = [["Half"]]; ${SYNC} at("D2").formulas = [["=B2/2"]]`),
  ]);
});

test("Undo of a script finds its cells after the user's rows, and keeps what the user typed meanwhile", async ({
  open,
}) => {
  const desk = await open(await book());
  const code = `at("B2:B3").values = [[10], [11]]; ${SYNC} at("E1").formulas = [['=HYPERLINK("https://a.test")']]; at("B4").values = [[12]]`;
  const turn = await started(desk, on(code));
  expect((await desk.card()).reaches).toContain("a.test");
  await desk.workbench.act({ do: "type", ref: "Data!B4", text: "44" }, { do: "type", ref: "Data!B5", text: "55" });
  await desk.finish(turn, "approve");
  await desk.workbench.act({ do: "insert", ref: "Data!2:2" }, { do: "type", ref: "Data!A2", text: "mine" });
  expect(await units(desk)).toBe("Name Units,mine,pear 10,apple 11,kiwi 12,fig 55");
  expect(await pressed(desk, "Undo")).toBe("undone.");
  expect(await units(desk)).toBe("Name Units,mine,pear 3,apple 1,kiwi 44,fig 55");
});

test("what a script wrote before an error or Stop is undone, also the batch that was on its way", async ({ open }) => {
  const desk = await open(await book());
  const before = await units(desk);
  const failing =
    'at("B2").values = [[0]]; book.worksheets.getItem("None").getRange("A1").values = [[0]]; at("B3").values = [[0]]';
  expect((await script(desk, on(failing), "failed")).status).toBe("only part of it is in the document.");
  expect(await units(desk)).toBe("Name Units,pear 0,apple 1,kiwi 4,fig 2");
  expect([await pressed(desk, "Undo"), await units(desk)]).toEqual(["undone.", before]);

  await desk.workbench.ask("faults", { hang: "write" });
  const turn = await started(desk, on(`at("B2").values = [[0]]; ${SYNC} at("B3").values = [[0]]`));
  await expect.poll(async () => (await desk.workbench.stats()).held).toBe(1);
  await desk.stop();
  await expect(turn.locator(".receipt")).toContainText("Office has not answered yet.");
  await desk.workbench.ask("faults", {});
  await expect(turn.locator(".receipt")).toContainText("only part of it is in the document.");
  expect(await units(desk)).toBe("Name Units,pear 0,apple 1,kiwi 4,fig 2");
  expect([await pressed(desk, "Undo"), await units(desk)]).toEqual(["undone.", before]);
});

test("a write that is not recorded is named, and rules out Undo where the rest could lose data", async ({ open }) => {
  const desk = await open(await book());
  const before = await units(desk);
  const chart = 'at("B2").values = [[0]]; sheet.charts.add("ColumnClustered", at("A1:B5")).title.text = "Units"';
  const line = await script(desk, on(chart));
  expect(line.details.at(-1)).toBe("Undo does not cover adding a chart.");
  expect(line.result).toContain("Undo does not cover adding a chart.");
  expect([await pressed(desk, "Undo"), await units(desk)]).toEqual(["partly undone.", before]);
  expect((await sheetOf(desk, "Data")).charts).toHaveLength(1);

  const tab = await script(desk, on('sheet.visibility = "Hidden"; sheet.tabColor = "#FF0000"', "Other"));
  expect(tab.details.at(-1)).toBe("Undo does not cover a change to Sheet “Other”.");

  for (const [code, reason] of [
    ['at("E1").copyFrom("A2"); at("A2").delete("Up")', "deleting a range cannot be taken back"],
    ['at("A10:Z10000").format.font.bold = true', "it writes to more than 200000 cells"],
  ]) {
    const { details, promise } = await script(desk, on(code));
    expect([details.at(-1), promise]).toEqual([expect.stringContaining(reason), "This cannot be undone."]);
    expect((await desk.receipt()).buttons).toEqual([]);
  }
});

test("a script that syncs in a loop costs few round trips for each write, and is undone", async ({ open }) => {
  const desk = await open(await book());
  const before = await look(desk)();
  await withoutPauses(desk);
  const { syncs } = await desk.workbench.stats();
  await script(desk, on(`for (let row = 1; row <= 120; row++) { sheet.getCell(row, 4).values = [[row]]; ${SYNC} }`));
  // Each write takes three, and the first few batches take more.
  expect((await desk.workbench.stats()).syncs - syncs).toBeLessThan(120 * 4);
  expect(await pressed(desk, "Undo")).toBe("undone.");
  expect(await look(desk)()).toEqual(before);
});

test("a row that the user inserts into such a loop rules out Undo, which would guess", async ({ open }) => {
  const desk = await open(await book());
  await withoutPauses(desk);
  let hasInserted = false;
  await desk.intercept(async (body) => {
    if (hasInserted || !body.includes("Line 20")) return;
    hasInserted = true;
    await desk.workbench.act({ do: "insert", ref: "Data!1:1" });
  });
  const loop = `for (let row = 1; row <= 25; row++) { at("E" + row).values = [["Line " + row]]; ${SYNC} }`;
  expect((await script(desk, on(loop))).details.at(-1)).toBe(
    "Undo is not offered, because its cells also changed in another way while it ran.",
  );
});

test("what the user types while a long script pauses is not taken for the script's", async ({ open }) => {
  const desk = await open(await book());
  const code = `for (let units = 10; units < 20; units++) { at("B2:B3").values = [[units], [null]]; ${SYNC} }
    const go = at("B3");
    do { await new Promise((resolve) => setTimeout(resolve, 400)); go.load("values"); ${SYNC} } while (go.values[0][0] !== 77);`;
  let polls = 0;
  await desk.intercept(async (body) => {
    if (/"Select":\["values"\]/.test(body) && ++polls === 2)
      await desk.workbench.act({ do: "type", ref: "Data!B3", text: "77" });
  });
  await script(desk, on(code));
  expect([await pressed(desk, "Undo"), await units(desk)]).toEqual([
    "undone.",
    "Name Units,pear 3,apple 77,kiwi 4,fig 2",
  ]);
});

test("recording that takes too long is given up, so that the script ends in time", async ({ open }) => {
  const desk = await open(await book(), { hasFakeClock: true });
  const { finish } = await desk.propose("execute_office_js", {
    code: on('at("5:5").delete("Up"); at("3:3").delete("Up")'),
  });
  await desk.workbench.ask("faults", { hang: "any" });
  await desk.answer("approve");
  await expect.poll(async () => (await desk.workbench.stats()).held).toBe(1);
  await desk.fastForward(61_000);
  await desk.workbench.ask("faults", {});
  expect((await finish()).calls[0].result).toContain("Undo is not offered, because recording its writes took more");
  expect(await units(desk)).toBe("Name Units,pear 3,kiwi 4");
});

test("every route of a script to a formula that reaches outside asks", async ({ open }) => {
  const other = [['=WEBSERVICE("https://text.test")', f('HYPERLINK("https://copy.test/"&C1)')]];
  const desk = await open(await book(other, '<definedName name="Out">WEBSERVICE("https://name.test")</definedName>'));
  const list = (source) => `at("E1").dataValidation.rule = { list: { inCellDropDown: true, source: ${source} } }`;
  for (const [code, shown] of [
    ['book.names.add("nx", "=EVALUATE(Data!A2)")', "EVALUATE"],
    ['at("E1").formulas = [["=LEN(Out)"]]', "=LEN(Out)"],
    [list('"yes,=IMAGE(A1)"'), "IMAGE"],
    [list('"=Other!$A$1"'), "text.test"],
    ['at("E1").conditionalFormats.add("Custom").custom.rule.formula = "WEBSERVICE(A1)"', "WEBSERVICE"],
    ['at("A2").replaceAll("pear", "=WEB", {})', "replaceAll"],
    ['at("E1").copyFrom("Other!A1", "Formulas")', "text.test"],
    ['at("E1").copyFrom(book.worksheets.getItem("Other").getRange("B1"))', "copy.test"],
    ['book.worksheets.getItem("Other").getRange("B1").autoFill("B1:B3")', "copy.test"],
    ['book.worksheets.getItem("Other").copy()', "copy.test"],
  ]) {
    const turn = await started(desk, on(code));
    expect((await desk.card())?.reaches, code).toContain(shown);
    await desk.finish(turn, "reject");
  }
  const { cells, validations } = await sheetOf(desk, "Data");
  expect([cells.E1, validations, (await state(desk)).sheets.length]).toEqual([undefined, [], 2]);
});
