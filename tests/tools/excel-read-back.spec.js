// What Excel does besides a write is journalled, mended and told, and a write that is stopped leaves a true receipt.

import { call, expect, test, text } from "../support/desk.js";
import { FRUIT, setByHand } from "../support/excel-objects.js";
import { done, sheetOf, state, valuesOf, workbook } from "../support/workbooks.js";

const start = async (open, table = FRUIT) => open(await workbook({ Data: table }), { mode: "accept" });
const WRITE = /"ActionType":4,"Name":"Formulas"/;

/** Makes one call, whose result and receipt must both say `sentence`, and undoes it. */
async function expectTold(desk, use, sentence, check) {
  const before = await state(desk);
  const [result] = await done(desk, use);
  expect(result).toContain(sentence);
  expect(JSON.stringify(await desk.receipt())).toContain(sentence);
  await check?.();
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
}

test("a value, a format and a spill that are Excel's own doing are told and undone", async ({ open }) => {
  const desk = await start(open);
  desk.provider.improvise = () => text("That is meant.");
  const writing = (range, value) => ["write_range", { range, values: [[value]] }];
  await expectTold(desk, writing("D1", "=DATE(2025,4,3)"), "Excel formatted D1 as m/d/yyyy");
  await expectTold(desk, writing("D1", "=SEQUENCE(3)"), "results spill over D1:D3");
  await expectTold(desk, writing("A1", "=SEQUENCE(3)"), "the result of A1 has no room to spill");
  await desk.intercept(async (body) => ({ body: body.replace(`"'007"`, '"007"') }));
  await expectTold(desk, writing("D1", "007"), "Excel stored D1 as 7");
});

test("a table that grows, and a header that it renames, are told and undone", async ({ open }) => {
  const desk = await start(open);
  await done(desk, ["edit_table", { action: "create", range: "A1:B4", table: "Fruit" }]);
  await expectTold(desk, ["write_range", { range: "A5", values: [["kiwi", 4]] }], "The table Fruit grew to A1:B5.");
  await expectTold(desk, ["write_range", { range: "C2:C3", values: [[1], [2]] }], "Excel also filled C1 with");
  await expectTold(desk, ["write_range", { range: "B1", values: [["Name"]] }], "Excel stored B1 as");
});

test("a formula that a table copies down its column is put back in its one cell, also on Redo", async ({ open }) => {
  const desk = await start(open, [[...FRUIT[0], "Twice"], ...FRUIT.slice(1)]);
  await done(desk, ["edit_table", { action: "create", range: "A1:C4", table: "Fruit" }]);
  const expectOneCell = async () =>
    expect((await valuesOf(desk, "Data")).formulas.map((row) => row[2])).toEqual(["Twice", "", "=B3*2", ""]);
  const use = ["write_range", { range: "C3", values: [["=B3*2"]] }];
  await expectTold(desk, use, "Excel copied the formula down the table's column, and C2, C4", expectOneCell);
  await desk.press("Redo");
  await expectOneCell();
});

test("a link that Excel makes of an address is taken away", async ({ open }) => {
  const desk = await start(open);
  let hasWritten = false;
  await desk.intercept(async (body) => {
    if (hasWritten)
      await setByHand(desk, "Worksheets[Data].GetRange(D1).SetCellProperties()", [
        [[{ hyperlink: { address: "https://a.test/" } }]],
      ]);
    hasWritten = WRITE.test(body) && body.includes("a.test");
  });
  await expectTold(
    desk,
    ["write_range", { range: "D1", values: [["https://a.test/"]] }],
    "Excel made a link of D1",
    async () => {
      const { links, cells } = await sheetOf(desk, "Data");
      expect([links, cells.D1.format]).toEqual([{}, {}]);
    },
  );
});

test("ordinary edits, and Excel's own spelling of them, are no differences", async ({ open }) => {
  const desk = await start(open);
  const values = [["=sum( b2:b4 )", "='Data'!b2", 0.1 + 0.2, "2025-04-03", "007", true, "a@b.test", "=B2"]];
  const results = await done(
    desk,
    ["write_range", { range: "D7", values }],
    ["format_range", { range: "A1:B4", number_format: "yyyy-mm-dd", indent: 1, borders: ["all"], font_color: "red" }],
    ["merge_cells", { range: "D9:E9" }],
    ["set_column_width", { range: "A:A", width: 12.34 }],
    [
      "edit_rules",
      { range: "B2:B4", formats: [{ formula: "b2 > 1", bold: true }], validation: { type: "date", min: "2025-01-01" } },
    ],
    ["edit_table", { action: "create", range: "A1:B4", totals: true }],
    ["edit_chart", { type: "line", data: "A1:B4" }],
    [
      "edit_sheets",
      {
        sheets: [{ name: "Other", hidden: true, tab_color: "red" }],
        names: [{ name: "n", refers_to: "=sum(data!$b$2)" }],
      },
    ],
  );
  const { lines } = await desk.receipt();
  expect(lines.map((line) => line.status)).toEqual(results.map(() => "done."));
  expect(JSON.stringify([results, lines])).not.toMatch(
    /Excel (stored|formatted|also|made|copied)|The table \w+ (grew|is in)/,
  );
});

/** Presses Stop while the next batch that matches is on its way. */
async function stopAt(desk, pattern, start) {
  let release;
  await desk.intercept((body) => {
    if (release || !pattern.test(body)) return undefined;
    return new Promise((resolve) => {
      release = () => resolve(undefined);
    });
  });
  const turn = await start();
  await expect.poll(() => Boolean(release), { timeout: 30_000 }).toBe(true);
  await desk.stop();
  release();
  await desk.intercept();
  await expect
    .poll(async () => (await desk.receipt(turn)).lines[0].status, { timeout: 30_000 })
    .not.toContain("not answered");
  return desk.receipt(turn);
}

test("a write of 20,000 rows that is stopped stays a part through Undo and Redo", async ({ open }) => {
  const desk = await start(open, [["x"]]);
  const countRows = async () => (await valuesOf(desk, "Data")).values.length - 1;
  desk.provider.script(call("write_range", { range: "A2:J20001", values: [[1]], fill: true }), text("Done."));
  const { lines } = await stopAt(desk, WRITE, () => desk.say("Fill it"));
  const written = await countRows();
  expect(written).toBeGreaterThan(0);
  expect(written).toBeLessThan(20_000);
  expect(lines[0].status).toContain("only part");
  await desk.press("Undo");
  expect(await countRows()).toBe(0);
  const redone = await desk.press("Redo");
  expect(await countRows()).toBe(written);
  expect(redone.lines[0].status).toContain("only part");
});

test("an undo that is stopped is partly undone, and can be finished", async ({ open }) => {
  const desk = await start(open, [["x"]]);
  const before = await state(desk);
  await done(desk, ["write_range", { range: "B1:B5000", values: [["y".repeat(1000)]], fill: true }]);
  const { lines } = await stopAt(desk, WRITE, () => desk.reverse("Undo"));
  expect(lines[0].status).toBe("partly undone.");
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
});

for (const [what, use, pattern] of [
  ["rows", ["delete_rows_columns", { range: "2:3" }], /"Name":"Insert"/],
  ["a sheet", ["edit_sheets", { sheets: [{ name: "Data", action: "delete" }] }], /"Name":"Add"/],
]) {
  test(`Stop in the undo of deleting ${what} leaves nothing blank`, async ({ open }) => {
    const desk = await start(open);
    const before = await state(desk);
    await done(desk, use);
    const { lines } = await stopAt(desk, pattern, () => desk.reverse("Undo"));
    expect(await state(desk)).toEqual(before);
    expect(lines[0].status).toBe("undone.");
  });
}
