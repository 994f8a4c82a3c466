// Workbooks that Excel saved. ROUNDS=20 runs the random edits for longer.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { WORKBOOKS } from "../support/corpus.js";
import { expect, test, text } from "../support/desk.js";
import { corpus, expectNoNewErrors } from "../support/files.js";
import { f, letters, seeded, state, workbook } from "../support/workbooks.js";

const ROUNDS = Number(process.env.ROUNDS ?? 1);
const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const decoded = (xml) =>
  xml
    .replace(/\r\n/g, "\n")
    .replace(/&(#?)(\w+);/g, (_, isCode, name) => (isCode ? String.fromCodePoint(Number(`0${name}`)) : ENTITIES[name]))
    .replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number(`0x${code}`)));
const words = (xml) =>
  decoded([...xml.replace(/<rPh.*?<\/rPh>/gs, "").matchAll(/<t(?: [^>]*)?>([^<]*)/g)].map((it) => it[1]).join(""));

/** The values that the file itself stores, by sheet and address. */
async function stored(file) {
  const parts = unzipSync(await readFile(file));
  const xml = (name) => strFromU8(parts[name] ?? new Uint8Array());
  const strings = [...xml("xl/sharedStrings.xml").matchAll(/<si\/>|<si>.*?<\/si>/gs)].map(([item]) => words(item));
  const sheets = [];
  for (const [, name, id] of xml("xl/workbook.xml").matchAll(/<sheet [^>]*?name="([^"]*)"[^>]*?r:id="(\w+)"/g)) {
    const link = xml("xl/_rels/workbook.xml.rels").match(`<Relationship [^>]*Id="${id}"[^>]*>`)[0];
    const target = link.match(/worksheets\/[^"]*/);
    const cells = new Map();
    for (const [, at, attributes, inside] of xml(`xl/${target}`).matchAll(/<c r="(\w+)"([^>]*)(?<!\/)>(.*?)<\/c>/gs)) {
      const [kind, value] = [attributes.match(/ t="(\w+)"/)?.[1], inside.match(/<v[^>]*>([^<]*)/)?.[1]];
      if ((!value && kind !== "inlineStr") || /NOW\(|TODAY\(|RAND/.test(inside)) continue;
      const as = {
        s: () => strings[value],
        str: () => decoded(value),
        inlineStr: () => words(inside),
        b: () => ({ word: value === "1" ? "TRUE" : "FALSE" }),
        e: () => ({ word: value }),
      };
      cells.set(at, as[kind] ? as[kind]() : Number(value));
    }
    // What a random formula spills is as random as its first cell.
    for (const [, left, top, right, bottom] of xml(`xl/${target}`).matchAll(/ref="(\D)(\d+):(\D)(\d+)"[^<]*RAND/g))
      for (let row = Number(top); row <= bottom; row++)
        for (let code = left.charCodeAt(0); code <= right.charCodeAt(0); code++)
          cells.delete(String.fromCharCode(code) + row);
    if (target) sheets.push({ name: decoded(name), cells });
  }
  return { sheets, epoch: /date1904="(1|true)"/.test(xml("xl/workbook.xml")) ? 24107 : 25569 };
}

function agrees(told, value, epoch) {
  const shown = told.startsWith("=") ? told.slice(told.indexOf(" → ") + 3) : told;
  if (typeof value === "string")
    return (
      value === "" ||
      shown.startsWith(JSON.stringify(value.slice(0, 400)).slice(0, value.length > 400 ? -1 : undefined))
    );
  const [first] = shown.split(" ");
  if (value.word) return first === value.word;
  const isDate = /^\d{4}-/.test(first);
  const number = isDate ? Date.parse(`${first}${first.includes("T") ? "Z" : ""}`) / 864e5 + epoch : Number(first);
  return Math.abs(number - value) <= (isDate ? 1 / 86400 : Math.abs(value) * 1e-9);
}

async function expectStoredValues(desk, file) {
  const { sheets, epoch } = await stored(file);
  const told = sheets.map(() => new Map());
  for (let open = sheets.map(({ name }, index) => [index, `'${name.replaceAll("'", "''")}'!A:XFD`]); open.length; ) {
    const calls = await desk.useAll(open.map(([, range]) => ["read_range", { range }]));
    open = calls.flatMap(({ result }, nth) => {
      const [index] = open[nth];
      for (const [, at, cell] of result.matchAll(/(?:\n| \| )([A-Z]+\d+) (.*?)(?= \| [A-Z]+\d+ |\n|$)/g))
        told[index].set(at, cell);
      return [...result.matchAll(/Not shown: (.*)\. Read that/g)].map(([, rest]) => [index, rest]);
    });
  }
  const wrong = sheets.flatMap(({ name, cells }, index) =>
    [...cells]
      .filter(([at, value]) => !agrees(told[index].get(at) ?? "", value, epoch))
      .map(([at, value]) => [name, at, value, told[index].get(at)]),
  );
  expect.soft(wrong.slice(0, 5), basename(file)).toEqual([]);
  return sheets.reduce((all, { cells }) => all + cells.size, 0);
}

const VALUES = [1.5, "007", "=1+1", "2025-04-03", true, "", "two\nlines", "'=x", null, "+44 20"];

function randomCall(random, sheets, isPlain) {
  const pick = (all) => all[random(all.length)];
  const filled = sheets.filter((it) => Object.keys(it.cells).length > 0);
  const sheet = pick(filled.length ? filled : sheets);
  const [, column, row] = pick([...Object.keys(sheet.cells).slice(0, 300), "A1"]).match(/(\D+)(\d+)/);
  const [left, top, width, height] = [
    [...column].reduce((sum, it) => sum * 26 + it.charCodeAt(0) - 64, 0) - 1,
    Number(row),
    1 + random(3),
    2 + random(4),
  ];
  const on = (address) => `'${sheet.name.replaceAll("'", "''")}'!${address}`;
  const range = on(`${column}${top}:${letters(left + width - 1)}${top + height - 1}`);
  const band = () => on(pick([`${top}:${top + random(2)}`, `${column}:${letters(left + random(2))}`]));
  const look = () =>
    pick([
      { bold: true, fill: "#FFFF00" },
      { number_format: pick(["@", "0.0%"]) },
      { borders: [pick(["outline", "all"])], border_style: pick(["double", "none"]) },
      { horizontal: "center", wrap: true },
      { indent: 2, fill: "none", font_size: 20 },
    ]);
  const plain = [
    () => [
      "write_range",
      { range, values: Array.from({ length: height }, () => Array.from({ length: width }, () => pick(VALUES))) },
    ],
    () => ["format_range", { range, ...look() }],
    () => ["clear_range", { range, what: pick(["contents", "formats", "all"]) }],
    () => ["sort_range", { range, keys: [{ column, descending: !random(2) }], has_header: false }],
    () => ["insert_rows_columns", { range: band() }],
    () => ["delete_rows_columns", { range: band() }],
    () =>
      pick([
        ["set_column_width", { range, width: pick([30, undefined]) }],
        ["set_row_height", { range, height: 33 }],
      ]),
  ];
  const fresh = `New${random(1e6)}`;
  const others = [
    () => ["merge_cells", { range, discard: true, unmerge: !random(2) }],
    () => [pick(["set_row_height", "set_column_width"]), { range, hidden: !random(2) }],
    () => [
      "transform_data",
      { range, has_header: false, steps: [{ op: "upper" }, { op: "dedupe", columns: [column] }] },
    ],
    () => [
      "edit_table",
      pick([
        { action: "create", range, totals: !random(2) },
        { action: "filter", range, filters: [{ column, conditions: [">1"] }] },
      ]),
    ],
    () => [
      "edit_rules",
      {
        range,
        ...pick([
          { formats: [{ formula: "=TRUE", bold: true }] },
          { validation: { list: ["a", "b"] } },
          { remove: "validation" },
        ]),
      },
    ],
    () => ["edit_chart", { type: "line", data: range }],
    () => [
      "edit_sheets",
      pick([
        { sheets: [{ name: fresh, action: "add", copy_of: sheet.name }] },
        {
          sheets: [
            {
              name: sheet.name,
              new_name: fresh,
              freeze: "B3",
              print: { landscape: true, area: "A1:C9", pages_wide: 1 },
            },
          ],
        },
        { order: [sheets.at(-1).name] },
        { names: [{ name: fresh, refers_to: range }] },
      ]),
    ],
  ];
  return pick(isPlain || random(3) ? plain : others)();
}

function differences(a, b, path = "") {
  if (!a || !b || typeof a !== "object" || typeof b !== "object")
    return a === b ? [] : [`${path}: ${JSON.stringify(a)} became ${JSON.stringify(b)}`];
  return Object.keys({ ...a, ...b }).flatMap((key) => differences(a[key], b[key], `${path}/${key}`));
}

/** Gives how many calls were undone with a promise of exactness. */
async function editAndUndo(desk, seed, rounds, isPlain) {
  let [random, exact] = [seeded(seed), 0];
  desk.provider.improvise = () => text("Those errors are meant.");
  for (let round = 0; round < rounds; round++) {
    const before = await state(desk);
    const calls = await desk.useAll(Array.from({ length: 4 }, () => randomCall(random, before.sheets, isPlain)));
    const story = JSON.stringify(calls.map((it) => [it.name, it.arguments, it.result.slice(0, 150)]));
    // Whatever fails is refused by the plan, and not by Excel half-way.
    expect
      .soft(
        calls.filter(
          (it) => it.status !== "done" && /Office reported|in the meantime|Part of the change/.test(it.result),
        ),
        story,
      )
      .toEqual([]);
    const made = calls.filter((it) => it.status === "done").length;
    const turn = desk.turnAt((await desk.transcript()).length - 1);
    const promises = await desk.promises(turn);
    if (isPlain) expect(promises, story).toEqual([]);
    if (made > 0 && promises.length === 0) {
      await test.step(story, () => desk.press("Undo", turn));
      exact += made;
    }
    if (promises.length === 0) expect.soft(differences(before, await state(desk)).slice(0, 8), story).toEqual([]);
  }
  return exact;
}

/** How many values `stored` finds in each file, so that none goes uncompared. */
const STORED_CELLS = {
  "51519.xlsx": 72,
  "62834.xlsx": 5,
  "DateFormatTests.xlsx": 194,
  "DynamicArrays.xlsx": 41,
  "WithThreeCharts.xlsx": 24,
  "XSSFSheet.copyRows.xlsx": 90,
  "any_sheets.xlsx": 7,
  "defined_names.xlsx": 84,
  "example.xlsx": 154,
  "merged_range.xlsx": 31,
  "tables.xlsx": 831,
};

for (const [index, name] of WORKBOOKS.entries()) {
  test(`a workbook reads as it is stored, and random edits are undone as promised (${name})`, async ({ open }) => {
    test.setTimeout(100_000 * (ROUNDS + 1));
    const file = corpus(name);
    const desk = await open(file, {
      mode: "accept",
      profile: ["365-windows", "web", "2021", "365-mac", "2024"][index % 5],
    });
    const [fullest] = (await stored(file)).sheets.sort((a, b) => b.cells.size - a.cells.size);
    const { selection: start } = await desk.workbench.stats();
    await desk.workbench.ask("select", { ref: `'${fullest.name.replaceAll("'", "''")}'!A1:Z500` });
    const { state: told, selection } = await desk.context();
    expect(told).toContain("<doc_state>\nExcel workbook");
    expect(told.length).toBeLessThanOrEqual(8000);
    expect(selection).toMatch(/Selected: .*!A1:Z500/);
    expect(selection.length).toBeLessThanOrEqual(4000);
    expect((await desk.workbench.stats()).writes).toBe(0);
    await desk.workbench.ask("select", { ref: start });
    expect(await expectStoredValues(desk, file)).toBe(STORED_CELLS[name]);

    // A product that always doubted its undo would otherwise pass.
    let exact = 0;
    for (let tries = 0; tries < 4 && exact < 2; tries++)
      exact += await editAndUndo(desk, index + 1 + 100 * tries, ROUNDS, false);
    expect(exact).toBeGreaterThanOrEqual(2);
    await expectNoNewErrors(file, await desk.workbench.file());
  });
}

test("edits to plain cells, formats, rows and columns are always undone exactly", async ({ open }) => {
  test.setTimeout(100_000 * (ROUNDS + 1));
  const table = Array.from({ length: 8 }, (_, row) => [
    `00${8 - row}`,
    (row * 5) % 7,
    "=text",
    f(`B${row + 1}*Rate`),
    f("SUM($B$1:$B$8)"),
  ]);
  const names = '<definedName name="Rate">Other!$A$1</definedName><definedName name="All">Data!$B$1:$B$8</definedName>';
  const file = await workbook({ Data: table, Other: [[2, f("Data!B3+SUM(All)")], [f("SUM(Data!B2:D4)")]] }, { names });
  expect(await editAndUndo(await open(file, { mode: "accept" }), 1, 5 * ROUNDS, true)).toBeGreaterThan(10);
});
