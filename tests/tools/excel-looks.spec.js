// "Exact" is said only where it is true: theme colours and fitted heights come back, or their loss is named.

import { expect, test } from "../support/desk.js";
import { FRUIT, pressAndAnswer } from "../support/excel-objects.js";
import { altered, part } from "../support/files.js";
import { done, rows, sheetOf, state, workbook } from "../support/workbooks.js";

const THEME_FONT = '<font><sz val="11"/><color theme="1"/><name val="Calibri"/><scheme val="minor"/></font>';
const THEME_FILL = '<fill><patternFill patternType="solid"><fgColor theme="4"/></patternFill></fill>';
const STYLES = `<styleSheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main">
<fonts count="2">${THEME_FONT}${THEME_FONT.replace("<sz", "<b/><sz")}</fonts>
<fills count="3"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>${THEME_FILL}</fills>
<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>
<cellStyleXfs count="2"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/><xf numFmtId="0" fontId="0" fillId="2" borderId="0"/></cellStyleXfs>
<cellXfs count="4"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/><xf numFmtId="0" fontId="0" fillId="2" borderId="0" xfId="0"/>
<xf numFmtId="2" fontId="1" fillId="0" borderId="0" xfId="0"/><xf numFmtId="0" fontId="0" fillId="2" borderId="0" xfId="1"/></cellXfs>
<cellStyles count="2"><cellStyle name="Normal" xfId="0" builtinId="0"/><cellStyle name="Accent1" xfId="1" builtinId="29"/></cellStyles>
</styleSheet>`;

/** A2 has a fill of the theme, B2 is bold with two decimals, and A4 has a style with that fill. */
async function themed(open, profile) {
  const styled = rows(FRUIT)
    .replace('r="A2"', 'r="A2" s="1"')
    .replace('r="B2"', 'r="B2" s="2"')
    .replace('r="A4"', 'r="A4" s="3"');
  const file = await workbook({ Data: styled, Tab: '<sheetPr><tabColor theme="5"/></sheetPr><sheetData/>' });
  return open(await altered(file, "xl/styles.xml", () => STYLES), { mode: "accept", profile });
}

/** The XML of a cell's font or fill in the saved file. */
async function savedLook(desk, address, kind) {
  const bytes = await desk.workbench.file();
  const styles = part(bytes, "xl/styles.xml");
  const [, index] = part(bytes, "xl/worksheets/sheet1.xml").match(`<c r="${address}" s="(\\d+)"`) ?? [0, 0];
  const [, id] = styles
    .match(/<cellXfs.*/s)[0]
    .match(/<xf [^>]*>/g)
    [index].match(`${kind}Id="(\\d+)"`);
  return styles.match(new RegExp(`<${kind}>.*?</${kind}>`, "gs"))[id];
}

test("plain text gets the theme's colour and font back, and its undo is exact", async ({ open }) => {
  const desk = await themed(open);
  const before = await state(desk);
  await done(desk, ["format_range", { range: "B1:B4", font_color: "red", font_name: "Arial", fill: "#FFFF00" }]);
  expect(await desk.promises()).toEqual([]);
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
  for (const address of ["B1", "B2"])
    expect(await savedLook(desk, address, "font")).toMatch(/<color theme="1".*<scheme/s);
});

test("text that comes back as fixed black, because the user has filled its cell, is named", async ({ open }) => {
  const desk = await themed(open);
  await done(desk, ["format_range", { range: "B3:B4", font_color: "red" }]);
  await desk.workbench.act({ do: "format", ref: "Data!B3", fill: "#FFFF00" });
  const { lines } = await desk.press("Undo");
  expect(lines[0].details).toEqual(["Any automatic text colour in B3 came back as fixed black."]);
  expect(await savedLook(desk, "B3", "fill")).toContain("FFFF00");
  expect(await savedLook(desk, "B4", "font")).toContain('<color theme="1"');
});

test("a colour of the user's that Undo writes over is asked about again, and its loss is named", async ({ open }) => {
  const desk = await themed(open);
  await done(desk, ["format_range", { range: "B3", fill: "#FF0000", bold: true }]);
  await desk.workbench.act({ do: "format", ref: "Data!B3", fill: "#FFFF00" });
  const { receipt } = await pressAndAnswer(desk, "Undo", "overwrite");
  expect(receipt.lines[0].details.join()).toContain("in B3 would come back as a fixed colour");
  await desk.press("Redo");
  await pressAndAnswer(desk, "Undo", "approve");
  expect(await savedLook(desk, "B3", "fill")).toContain("FFFF00");
  expect(await savedLook(desk, "B3", "font")).not.toContain("<b");
});

test("a cell style brings its theme colour back", async ({ open }) => {
  const desk = await themed(open);
  await done(desk, ["clear_range", { range: "A4", what: "formats" }]);
  await desk.press("Undo");
  expect(await savedLook(desk, "A4", "fill")).toContain('theme="4"');
});

test("wherever undo has to write a colour, the promise and the notice name the loss", async ({ open }) => {
  const desk = await themed(open);
  for (const [use, place] of [
    [["format_range", { range: "A2", fill: "#FF0000" }], "A2"],
    [["format_range", { range: "A2", font_color: "#FF0000" }], "A2"],
    [["clear_range", { range: "A1:B3", what: "formats" }], "A2"],
    [["delete_rows_columns", { range: "2:2" }], "A2"],
    [["sort_range", { range: "A1:B3", has_header: true, keys: [{ column: "A" }] }], "A2"],
    [["merge_cells", { range: "A1:A2", discard: true }], "A2"],
    [["edit_sheets", { sheets: [{ name: "Tab", tab_color: "red" }] }], "the tab of “Tab”"],
  ]) {
    await done(desk, use);
    const loss = `any theme or automatic colour or gradient in ${place} would come back as a fixed colour`;
    expect((await desk.promises()).join(), use[0]).toContain(loss);
    expect((await desk.turn("undo", [])).notices.join(), use[0]).toContain("theme");
  }
});

test("an edit that leaves the colours alone stays exact", async ({ open }) => {
  const desk = await themed(open);
  await done(
    desk,
    ["format_range", { range: "A1:B4", italic: true, number_format: "0.0" }],
    ["format_range", { range: "B1:B4", fill: "#FF0000", borders: ["right"] }],
    ["write_range", { range: "A2", values: [["plum"]] }],
    ["edit_sheets", { sheets: [{ name: "Data", tab_color: "red" }] }],
  );
  expect(await desk.promises()).toEqual([]);
  await desk.press("Undo");
  expect(await savedLook(desk, "A2", "fill")).toContain('theme="4"');
});

for (const profile of ["web", "365-mac"]) {
  test(`fills are told from none, and come back, on ${profile}`, async ({ open }) => {
    const desk = await themed(open, profile);
    await done(desk, ["format_range", { range: "B3", fill: "#FFFFFF" }]);
    const before = await state(desk);
    await done(desk, ["clear_range", { range: "A1:B4", what: "formats" }]);
    await desk.press("Undo");
    expect(await state(desk)).toEqual(before);
  });
}

test("a row whose height was fitted is fitted again, and one that was chosen stays chosen", async ({ open }) => {
  const desk = await open(
    await workbook({ Data: rows(FRUIT, (row) => (row === 3 ? ' ht="33" customHeight="1"' : "")) }),
    { mode: "accept" },
  );
  await done(desk, ["format_range", { range: "A2", font_size: 22 }], ["set_row_height", { range: "2:2" }]);
  const before = await sheetOf(desk, "Data");
  for (const use of [
    ["set_row_height", { range: "2:3", height: 60 }],
    ["delete_rows_columns", { range: "2:3" }],
  ]) {
    await done(desk, use);
    await desk.press("Undo");
    expect(await sheetOf(desk, "Data")).toEqual(before);
    const xml = part(await desk.workbench.file(), "xl/worksheets/sheet1.xml");
    expect([2, 3].map((row) => xml.match(`<row[^>]* r="${row}"[^>]*>`)[0].includes("customHeight"))).toEqual([
      false,
      true,
    ]);
  }
});
