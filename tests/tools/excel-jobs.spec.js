// Whole jobs, with a scripted model. They prove the tools, not any model's skill.

import { call, expect, test, text } from "../support/desk.js";
import { converted, expectNoNewErrors } from "../support/files.js";
import { done, f, seeded, sheetOf, state, valuesOf, workbook } from "../support/workbooks.js";

/** Runs `job`, which makes one turn of changes, and checks the saved file, Undo and Redo. */
async function undoably(desk, file, job) {
  const before = await state(desk);
  await job();
  const after = await state(desk);
  await expectNoNewErrors(file, await desk.workbench.file());
  for (const number of (await desk.transcript()).keys()) expect(await desk.promises(desk.turnAt(number))).toEqual([]);
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
  await desk.press("Redo");
  expect(await state(desk)).toEqual(after);
  return { before, after };
}

test("a three-statement model is live, consistent and in balance", async ({ open }) => {
  const history = [
    ["", 2024],
    ["Revenue", 1000],
    ["Cash", 100],
    ["Receivables", 150],
    ["Plant", 500],
    ["Debt", 300],
    ["Equity", 450],
  ];
  const file = await workbook({ Historicals: history });
  const desk = await open(file, { mode: "accept", profile: "365-mac" });
  const lines = [
    ["Year", "=Historicals!B1", "=B1+1"],
    ["Revenue", "=Historicals!B2", "=B2*(1+Growth)"],
    ["Depreciation", null, "=B10*Inputs!$B$3"],
    ["Profit", null, "=(C2*Inputs!$B$2-C3)*(1-Inputs!$B$4)"],
    ["Operating cash flow", null, "=C4+C3-(C9-B9)"],
    ["Investment", null, "=-C2*Inputs!$B$5"],
    ["Net cash flow", null, "=C5+C6"],
    ["Cash", "=Historicals!B3", "=B8+C7"],
    ["Receivables", "=Historicals!B4", "=B9*C2/B2"],
    ["Plant", "=Historicals!B5", "=B10-C6-C3"],
    ["Debt", "=Historicals!B6", "=B11"],
    ["Equity", "=Historicals!B7", "=B12+C4"],
    ["Check", null, "=SUM(C8:C10)-C11-C12"],
  ];
  const inputs = [
    ["Growth", 0.05],
    ["Margin", 0.3],
    ["Depreciation", 0.1],
    ["Tax", 0.25],
    ["Investment", 0.06],
  ];
  const { before, after } = await undoably(desk, file, async () => {
    const results = await done(
      desk,
      [
        "edit_sheets",
        {
          sheets: [
            { name: "Inputs", action: "add" },
            { name: "Model", action: "add", freeze: "B2", print: { landscape: true, pages_wide: 1 } },
          ],
          names: [{ name: "Growth", refers_to: "Inputs!B1" }],
        },
      ],
      [
        "write_range",
        {
          range: "Inputs!A1",
          values: inputs,
          more: [
            { range: "Model!A1", values: lines.map((line) => line.slice(0, 2)) },
            { range: "Model!C1:G13", values: lines.map((line) => [line[2]]), fill: true },
          ],
        },
      ],
      ["format_range", { range: "Inputs!B1:B5", font_color: "blue", number_format: "0.0%" }],
      ["format_range", { range: "Model!B2:G13", number_format: "#,##0" }],
      ["set_column_width", { range: "Model!A:A" }],
      ["verify_workbook", {}],
    );
    expect(results.at(-1)).toBe("No problems found.");
  });
  expect(after.sheets[0]).toEqual(before.sheets[0]);
  expect((await sheetOf(desk, "Inputs")).cells.B1.format["font.color"]).toBe("#0000FF");
  const model = await valuesOf(desk, "Model");
  expect(model.formulas.flatMap((row) => row.slice(2)).filter((cell) => !`${cell}`.startsWith("="))).toEqual([]);
  expect(model.formulas[7].slice(2)).toEqual(["=B8+C7", "=C8+D7", "=D8+E7", "=E8+F7", "=F8+G7"]);
  await desk.workbench.ask("type", { ref: "Inputs!B1", text: "0.2" });
  const grown = await valuesOf(desk, "Model");
  expect(grown.values[3][6]).toBeGreaterThan(model.values[3][6] + 100);
  for (const { values } of [model, grown])
    for (const gap of values[12].slice(2)) expect(Math.abs(gap)).toBeLessThan(0.01);
  expect(await converted(await desk.workbench.file(), "xlsx", "html")).toContain("2,488");
});

test("an error is traced to its root and mended, and a reference that nobody can know becomes a question", async ({
  open,
}) => {
  const data = [
    ["Units", "Price", "Net"],
    ...[2, 3, 4, 5].map((row) => [row, 10, f(row === 4 ? "A4*#REF!" : `A${row}*B${row}`)]),
  ];
  const summary = Array.from({ length: 20 }, () => []);
  summary[1] = ["Net", f("SUM(Data!C2:C5)"), "Bonus", f("#REF!*2")];
  summary[19] = [null, null, null, null, "Gross", f("Net*1.2")];
  const file = await workbook(
    { Summary: summary, Data: data },
    { names: '<definedName name="Net">Summary!$B$2</definedName>' },
  );
  const desk = await open(file, { mode: "accept", profile: "2024" });
  const question = {
    header: "Bonus",
    question: "What did D2 double?",
    options: [{ label: "Net" }, { label: "Gross" }],
  };
  const { before, after } = await undoably(desk, file, async () => {
    const [trace, users, found, , , , clean] = await done(
      desk,
      ["trace_cell", { range: "Summary!F20" }],
      ["trace_cell", { range: "B2" }],
      ["verify_workbook", {}],
      ["write_range", { range: "Data!C4", values: [["=A4*B4"]] }],
      ["ask_user_question", { questions: [question] }],
      ["write_range", { range: "Summary!D2", values: [["=Net*2"]] }],
      ["verify_workbook", {}],
    );
    expect(trace.match(/An error starts in .*/g)).toEqual(["An error starts in Data!C4 =A4*#REF! → #REF!"]);
    expect(users).toContain("used directly by 1 formula: Summary!F20");
    expect(found).toMatch(/lost a reference \(1\): D2 .*lost a reference \(1\): C4 /s);
    expect(clean).toBe("No problems found.");
  });
  const formulas = ({ sheets }) =>
    sheets.flatMap(({ cells }) => Object.entries(cells).map(([at, it]) => `${at} ${it.formula ?? it.value}`));
  expect(
    formulas(after)
      .filter((it) => !formulas(before).includes(it))
      .sort(),
  ).toEqual(["C4 =A4*B4", "D2 =Net*2"]);
  expect(after.sheets[0].cells.F20.value).toBe(168);
});

test("a table is pivoted on a new sheet, with a chart and a slicer that cover nothing", async ({ open }) => {
  const random = seeded(4);
  const sales = Array.from({ length: 200 }, () => [
    ["East", "North", "West"][random(3)],
    `Q${1 + random(4)}`,
    ["Tea", "Jam"][random(2)],
    random(900),
  ]);
  const file = await workbook({ Data: [["Sales 2025"], [], ["Region", "Quarter", "Product", "Revenue"], ...sales] });
  const desk = await open(file, { mode: "accept", profile: "web" });
  const { after } = await undoably(desk, file, () =>
    done(
      desk,
      ["edit_table", { action: "create", range: "Data", table: "Sales" }],
      ["edit_sheets", { sheets: [{ name: "Report", action: "add" }] }],
      [
        "edit_pivot",
        {
          pivot: "Revenue",
          source: "Sales",
          at: "Report!A3",
          rows: ["region"],
          columns: ["Quarter"],
          values: [{ field: "Revenue" }],
          slicers: [{ field: "Product" }],
        },
      ],
      ["edit_chart", { type: "column", data: "Revenue", title: "Revenue by region" }],
      ["render", { chart: "Chart1" }],
    ),
  );
  expect(JSON.stringify(desk.provider.requests.at(-1).body)).toContain("data:image/png;base64,");
  const { pivotTables, charts, slicers, columns } = after.sheets.at(-1);
  expect(after.sheets[0].tables).toMatchObject([{ name: "Sales", range: "A3:D203" }]);
  expect(pivotTables).toMatchObject([{ source: "Sales", rows: ["Region"], columns: ["Quarter"] }]);
  expect(slicers).toMatchObject([{ source: "Revenue", field: "Product" }]);
  expect(charts[0].series.map((series) => series.values)).toEqual(
    [..."BCDE"].map((at) => expect.stringMatching(`Report!\\$${at}\\$5:\\$${at}\\$7`)),
  );
  const width = [..."ABCDEF"].reduce((sum, column) => sum + (columns[column]?.size ?? 48), 0);
  expect(Math.min(charts[0].left, slicers[0].left)).toBeGreaterThanOrEqual(width);
  expect(
    charts[0].top >= slicers[0].top + 198 ||
      charts[0].left >= slicers[0].left + 144 ||
      charts[0].left + charts[0].width <= slicers[0].left,
  ).toBe(true);

  const expectTotals = async (rows) => {
    const sum = (region, quarter) =>
      rows.filter((row) => row[0] === region && row[1] === quarter).reduce((all, row) => all + row[3], 0);
    const expected = ["East", "North", "West"].map((region) => [
      region,
      ...[1, 2, 3, 4].map((quarter) => sum(region, `Q${quarter}`)),
    ]);
    expect((await valuesOf(desk, "Report")).values.slice(4, 7).map((row) => row.slice(0, 5))).toEqual(expected);
  };
  await expectTotals(sales);
  await done(desk, ["edit_pivot", { pivot: "Revenue", slicers: [{ field: "Product", show: ["tea"] }] }]);
  await expectTotals(sales.filter((row) => row[2] === "Tea"));
  await desk.press("Undo");
  await expectTotals(sales);
});

test("Stop ends a large write between its pieces, and what landed is undone", async ({ open }) => {
  const desk = await open(await workbook({ Data: [["x"]] }), { mode: "accept", profile: "web" });
  const before = await state(desk);
  await desk.workbench.ask("faults", { hang: "write" });
  desk.provider.script(
    call("write_range", { range: "B1:B6000", values: [["y".repeat(1000)]], fill: true }),
    text("Done."),
  );
  const turn = await desk.say("Fill it");
  await expect.poll(async () => (await desk.workbench.stats()).held).toBe(1);
  await desk.stop();
  await desk.workbench.ask("faults", {});
  await expect.poll(async () => (await desk.receipt(turn)).buttons).toContain("Undo");
  const { values } = await valuesOf(desk, "Data");
  expect(values.length).toBeGreaterThan(1000);
  expect(values.length).toBeLessThan(3000);
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
});
