// What a sheet shows beside its values is read, open or attached, and a figure leaves it as it is shown.

import { readFile, writeFile } from "node:fs/promises";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { answering, file, itemsOf, readWhole } from "../support/attachments.js";
import { saved } from "../support/decks.js";
import { call, expect, test, text } from "../support/desk.js";
import { body, texts } from "../support/documents.js";
import { sample } from "../support/files.js";
import { done, rows, valuesOf, workbook } from "../support/workbooks.js";

const MAIN = 'xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"';
const THREADS = 'xmlns="http://schemas.microsoft.com/office/spreadsheetml/2018/threadedcomments"';
const OFFICE = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
const MICROSOFT = "http://schemas.microsoft.com/office/2017/10/relationships";

/** A sheet with a note, a note on an empty cell, a thread, a link, an exponent, a hidden row and a hidden column. */
async function annotated() {
  const table = [
    ["Item", "Cost", "SSN"],
    ["Rent", 700, "111-22"],
    ["Invoice", 80, "222-33"],
    ["RICH", 5, "333-44"],
  ];
  const exponent = '<r><t>10</t></r><r><rPr><vertAlign val="superscript"/></rPr><t>6</t></r>';
  const cells = rows(table, (row) => (row === 3 ? ' hidden="1"' : "")).replace(/<t [^>]*>RICH<\/t>/, exponent);
  const link = `<hyperlinks><hyperlink xmlns:r="${OFFICE}" ref="A2" r:id="web"/></hyperlinks>`;
  const path = await workbook({ Costs: `<cols><col min="3" max="3" width="9" hidden="1"/></cols>${cells}${link}` });
  const parts = unzipSync(await readFile(path));
  const append = (name, xml) => (parts[name] = strToU8(strFromU8(parts[name]).replace(/<\/\w+>\s*$/, `${xml}$&`)));
  const add = (name, type, xml) => {
    parts[`xl/${name}`] = strToU8(xml);
    append("[Content_Types].xml", `<Override PartName="/xl/${name}" ContentType="application/vnd.${type}+xml"/>`);
  };
  const note = (cell, words) => `<comment ref="${cell}" authorId="0"><text><t>${words}</t></text></comment>`;
  const notes =
    note("B2", "Provisional until audited") + note("B4", "[Threaded comment]") + note("E9", "Ask the auditor");
  const post = (id, more, words) =>
    `<threadedComment ref="B4" personId="{P}" id="{${id}}" ${more}><text>${words}</text></threadedComment>`;
  const thread = post(1, 'done="1"', "Too low?") + post(2, 'parentId="{1}"', "It is per gram");
  add(
    "comments1.xml",
    "openxmlformats-officedocument.spreadsheetml.comments",
    `<comments ${MAIN}><authors><author>Ann</author></authors><commentList>${notes}</commentList></comments>`,
  );
  add("threads1.xml", "ms-excel.threadedcomments", `<ThreadedComments ${THREADS}>${thread}</ThreadedComments>`);
  add("person.xml", "ms-excel.person", `<personList ${THREADS}><person displayName="Bob" id="{P}"/></personList>`);
  append("xl/_rels/workbook.xml.rels", `<Relationship Id="people" Type="${MICROSOFT}/person" Target="person.xml"/>`);
  parts["xl/worksheets/_rels/sheet1.xml.rels"] = strToU8(
    `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">
      <Relationship Id="notes" Type="${OFFICE}/comments" Target="../comments1.xml"/>
      <Relationship Id="threads" Type="${MICROSOFT}/threadedComment" Target="../threads1.xml"/>
      <Relationship Id="web" Type="${OFFICE}/hyperlink" Target="https://example.com/lease" TargetMode="External"/>
    </Relationships>`,
  );
  await writeFile(path, zipSync(parts));
  return path;
}

const NOTE = 'note by Ann "Provisional until audited"';
const THREAD = ['comment by Bob, resolved "Too low?"', 'reply by Bob "It is per gram"'];
const LINK = 'link to "https://example.com/lease"';
const search = (query) => ["search_workbook", { query }];

test("an open sheet's notes, comments, links and exponents are read and searched", async ({ open }) => {
  const desk = await open(await annotated());
  const [cells, ...found] = await done(
    desk,
    ["read_range", { range: "Costs" }],
    ...["audit", "gram", "example.com", "invoice", "111"].map(search),
  );
  expect(cells.split("\n").slice(2)).toEqual([
    `A2 "Rent" (${LINK}) | B2 700 (${NOTE}) | C2 "111-22"`,
    'A3 "Invoice" | B3 80 | C3 "222-33"',
    `A4 "106" (shown "10⁶") | B4 5 (${THREAD.join("; ")}) | C4 "333-44"`,
    'E9 is empty (note by Ann "Ask the auditor")',
    "Hidden or filtered rows: 3",
    "Hidden columns: C",
  ]);
  expect(found).toEqual([
    `2 hits.\nCosts!B2 700 (${NOTE})\nCosts!E9 is empty (note by Ann "Ask the auditor")`,
    `1 hit.\nCosts!B4 5 (${THREAD.join("; ")})`,
    `1 hit.\nCosts!A2 "Rent" (${LINK})`,
    '1 hit.\nCosts!A3 (hidden row) "Invoice"',
    '1 hit.\nCosts!C2 (hidden column) "111-22"',
  ]);
});

test("the state and a query say what is hidden, and the state counts notes and comments", async ({ open }) => {
  const desk = await open(await annotated());
  const { state } = await desk.context();
  for (const fact of ["1 comment; 2 notes", "Hidden or filtered rows: 3", "Hidden columns: C", '(shown "10⁶")'])
    expect(state).toContain(fact);
  const [profile] = await done(desk, ["query_data", { range: "Costs!A1:C4" }]);
  expect(profile).toContain("It has hidden rows and columns, which are included.");
});

test("an Excel that shows an add-in no notes or runs says so", async ({ open }) => {
  const desk = await open(await annotated(), { profile: "2021" });
  const [cells, found] = await done(desk, ["read_range", { range: "A4:B4" }], search("audit"));
  expect(cells).toContain(`A4 "106" (raised in part) | B4 5 (${THREAD.join("; ")})`);
  expect(found).toBe("0 hits.\nThis Excel shows an add-in comments, but no notes.");
});

test("an attached sheet's notes, comments and links are read and searched, and hidden lines marked", async ({
  open,
}) => {
  const desk = await open(sample("docx"));
  await desk.attach(file("costs.xlsx", await readFile(await annotated())));
  const reading = await readWhole(desk, "costs.xlsx");
  for (const fact of [`B2 (row 2, “Cost”): ${NOTE}`, ...THREAD, LINK, '3 (hidden) | "Invoice"', '"10⁶"'])
    expect(reading).toContain(fact);
  expect(reading).toMatch(/[Hh]idden.*“SSN”/);
  expect(reading).not.toContain("[Threaded comment]");
  expect((await desk.use("read_attachment", { name: "costs.xlsx", query: "AUDITOR" })).result).toContain("E9");
});

for (const [profile, sent, warning] of [
  ["365-windows", ["Rent", "Invoice", "10⁶"], undefined],
  ["2021", ["Rent", "Invoice"], "does not tell which characters are raised or lowered: row 4."],
]) {
  test(`a bulk job gets an exponent as it is shown, or leaves its row out (${profile})`, async ({ open, provider }) => {
    const desk = await open(await annotated(), { profile });
    provider.allowsRewriting = true;
    provider.improvise = (request) =>
      itemsOf(request) ? answering(itemsOf(request), (words) => ({ Copy: words })) : text("Done.");
    const job = { range: "Costs!A1:B4", columns: ["Item"], instruction: "Copy it.", outputs: [{ name: "Copy" }] };
    const { calls } = await desk.turn("Copy the items", [call("map_with_model", job)]);
    expect(provider.requests.flatMap((request) => itemsOf(request) ?? []).map((item) => item.text)).toEqual(sent);
    if (warning) expect(calls[0].result).toContain(warning);
  });
}

/** A sheet whose figures have these formats. */
async function formatted(figures) {
  const cells = rows([["Item", "Figure"], ...figures.map(([value], index) => [`Item ${index}`, value])]);
  const styled = cells.replace(/r="B(\d+)"(?=><v>)/g, (found, row) => `${found} s="${row - 1}"`);
  const parts = unzipSync(await readFile(await workbook({ Figures: styled })));
  const each = (write) => figures.map(([, format], index) => write(200 + index, format)).join("");
  const formats = each((id, format) => `<numFmt numFmtId="${id}" formatCode="${format.replaceAll('"', "&quot;")}"/>`);
  const styles = each((id) => `<xf numFmtId="${id}"/>`);
  const xml = `<styleSheet ${MAIN}><numFmts>${formats}</numFmts><cellXfs><xf numFmtId="0"/>${styles}</cellXfs></styleSheet>`;
  return file("figures.xlsx", zipSync({ ...parts, "xl/styles.xml": strToU8(xml) }));
}

test("a value that its format conceals does not read as one that shows", async ({ open }) => {
  const desk = await open(await workbook({ Costs: [[0.55, 0.55]] }));
  await done(desk, ["format_range", { range: "Costs!A1", number_format: ";;;" }]);
  const [cells] = await done(desk, ["read_range", { range: "Costs!A1:B1" }]);
  expect(cells).toContain('A1 0.55 shown "" | B1 0.55');
});

const FIGURES = [
  [0.93756, "0.0%", "93.8%"],
  [1234567.891, '"£"#,##0.00', "£1,234,567.89"],
  [-1250, "#,##0;(#,##0)", "(1,250)"],
  [45717, "d mmmm yyyy", "1 March 2025"],
  [3.5, "0.000", "3.500"],
];
const SHOWN = FIGURES.map(([, , shown]) => shown);

test("a figure goes from a sheet into Word as it is shown", async ({ open }) => {
  const desk = await open(sample("docx"));
  await desk.attach(await formatted(FIGURES));
  await done(desk, ["insert_doc_content", { table: { file: "file:figures.xlsx" } }]);
  expect(texts(body(await desk.workbench.file()))).toEqual(expect.arrayContaining(SHOWN));
});

test("a figure goes from a sheet onto a slide as it is shown", async ({ open }) => {
  const desk = await open(sample("pptx"));
  await desk.attach(await formatted(FIGURES));
  await done(desk, [
    "build_slides",
    { slides: [{ layout: "Title Only", title: "Figures", from: { file: "file:figures.xlsx" } }] },
  ]);
  expect((await saved(desk)).flatMap((slide) => slide.texts)).toEqual(expect.arrayContaining(SHOWN));
});

test("a figure goes into Excel with its whole value", async ({ open }) => {
  const desk = await open(await workbook({ In: [] }));
  await desk.attach(await formatted(FIGURES));
  await done(desk, ["transform_data", { range: "file:figures.xlsx", to: "In!A1" }]);
  expect((await valuesOf(desk, "In")).values.slice(1).map((row) => row[1])).toEqual(FIGURES.map(([value]) => value));
  const [cells] = await done(desk, ["read_range", { range: "In" }]);
  for (const shown of SHOWN) expect(cells).toContain(`shown "${shown}"`);
});

test("codes and ragged rows are imported whole, and the card and the receipt name a title", async ({ open }) => {
  const desk = await open(await workbook({ In: [] }));
  const list = "Payments in May\n\nPayee,Sort code\nAda,20-11-45\nBen,30-09-12,left in May,call first\nCy,40-47-84\n";
  await desk.attach(file("pay.csv", list));
  const { card, finish } = await desk.propose("transform_data", { range: "file:pay.csv", to: "In!A1" });
  const { calls } = await finish();
  for (const said of [card, calls[0].result, await desk.receipt()])
    expect(JSON.stringify(said)).toContain("Not imported: 1 line above the header, “Payments in May”.");
  expect((await valuesOf(desk, "In")).values.map((row) => row.filter(Boolean).join())).toEqual(
    list.split("\n").slice(2, 6),
  );
});

for (const [format, use] of [
  ["docx", ["insert_doc_content", { table: { file: "file:pay.csv" } }]],
  ["pptx", ["build_slides", { slides: [{ layout: "Title Only", title: "Pay", from: { file: "file:pay.csv" } }] }]],
]) {
  test(`the card and the receipt name a title that is not imported (${format})`, async ({ open }) => {
    const desk = await open(sample(format));
    await desk.attach(file("pay.csv", "Payments in May\n\nPayee,Sum\nAda,20\nBen,30\n"));
    const { card, finish } = await desk.propose(...use);
    const { calls } = await finish();
    for (const said of [card, calls[0].result, await desk.receipt()])
      expect(JSON.stringify(said)).toContain("Not imported: 1 line above the header, “Payments in May”.");
  });
}
