// What a slide shows is read, open or attached, and a rewording keeps it.

import { readFile, writeFile } from "node:fs/promises";
import { strToU8, unzipSync, zipSync } from "fflate";
import { file, readWhole } from "../support/attachments.js";
import { body, box, chart, deck, run, saved, title, work } from "../support/decks.js";
import { expect, test } from "../support/desk.js";
import { altered, expectNoNewErrors, part } from "../support/files.js";

const FRAME = [60, 140, 600, 300];
const RAISED = 'baseline="30000"';
const MATH = `<a14:m xmlns:a14="http://schemas.microsoft.com/office/drawing/2010/main"><m:oMath xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"><m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f></m:oMath></a14:m>`;
const DOSE = `${run("Give 50 ")}${run("\uF06D", "", '<a:sym typeface="Symbol"/>')}${run("g to 10")}${run("6", RAISED)}${run(" cells")}`;

/** The readings of the first slide while its deck is open, and of the deck as an attachment. */
async function readings(open, path) {
  const desk = await open(path);
  expect(await desk.attach(file("it.pptx", await readFile(path)))).toEqual([]);
  return [(await desk.use("read_slide", { slide: 1 })).result, await readWhole(desk, "it.pptx")];
}

test("symbols, exponents and equations are read", async ({ open }) => {
  const [opened, attached] = await readings(
    open,
    await deck([{ shapes: [box(4, FRAME, [DOSE, run("Half: ") + MATH])] }]),
  );
  expect(opened).toMatch(/Give 50 [µμ]g to 10⟦sup⟧6⟦\/sup⟧ cells/);
  expect(attached).toMatch(/Give 50 [µμ]g to 10⁶ cells/);
  for (const reading of [opened, attached]) expect(reading).toMatch(/Half: .*\\+frac\{1\}\{2\}/);
});

test("comments are read", async ({ open }) => {
  const path = await deck([{ shapes: [title("Plan")] }]);
  const bytes = await readFile(path);
  const parts = unzipSync(bytes);
  const space = 'xmlns:p="http://schemas.openxmlformats.org/presentationml/2006/main"';
  const add = (from, kind, target, name, xml) => {
    const type = `http://schemas.openxmlformats.org/officeDocument/2006/relationships/${kind}`;
    const link = `<Relationship Id="rNew" Type="${type}" Target="${target}"/>`;
    parts[from] = strToU8(part(bytes, from).replace("</Relationships>", `${link}$&`));
    parts[name] = strToU8(xml);
  };
  const authors = `<p:cmAuthorLst ${space}><p:cmAuthor id="0" name="Ann" initials="A" lastIdx="1" clrIdx="0"/></p:cmAuthorLst>`;
  const comments = `<p:cmLst ${space}><p:cm authorId="0" idx="1"><p:pos x="1" y="1"/><p:text>Not agreed yet</p:text></p:cm></p:cmLst>`;
  add("ppt/_rels/presentation.xml.rels", "commentAuthors", "commentAuthors.xml", "ppt/commentAuthors.xml", authors);
  add(
    "ppt/slides/_rels/slide1.xml.rels",
    "comments",
    "../comments/comment1.xml",
    "ppt/comments/comment1.xml",
    comments,
  );
  await writeFile(path, zipSync(parts));
  for (const reading of await readings(open, path)) expect(reading).toMatch(/Ann.*Not agreed yet/);
});

const points = (all) =>
  all.map((value, index) => (value === null ? "" : `<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`)).join("");
const numbers = (tag, all, format = "General") =>
  `<c:${tag}><c:numLit><c:formatCode>${format}</c:formatCode><c:ptCount val="${all.length}"/>${points(all)}</c:numLit></c:${tag}>`;
const series = (index, name, data) =>
  `<c:ser><c:idx val="${index}"/><c:order val="${index}"/><c:tx><c:v>${name}</c:v></c:tx>${data}</c:ser>`;

async function withPlot(plot) {
  const path = await deck([{ shapes: [chart(4, FRAME)], chart: { name: "A", categories: ["a"], values: [1] } }]);
  const name = Object.keys(unzipSync(await readFile(path))).find((own) => /charts\/chart\d+\.xml$/.test(own));
  return altered(path, name, (xml) => xml.replace(/<c:pieChart>.*<\/c:pieChart>/, () => plot));
}

test("each series of a scatter chart keeps its own x values", async ({ open }) => {
  const north = series(0, "North", numbers("xVal", [1, 2]) + numbers("yVal", [10, 20]));
  const south = series(1, "South", numbers("xVal", [71, 82]) + numbers("yVal", [30, 40]));
  const path = await withPlot(`<c:scatterChart><c:scatterStyle val="lineMarker"/>${north}${south}</c:scatterChart>`);
  const [opened, attached] = await readings(open, path);
  expect(opened).toContain('series "South": 30, 40; at its own x: "71", "82"');
  expect(attached).toMatch(/71\D+30\D.*82\D+40/s);
});

test("dates on an axis are dates", async ({ open }) => {
  const visits = series(0, "Visits", numbers("cat", [45717, 45748], "yyyy\\-mm\\-dd") + numbers("val", [5000, 6000]));
  const path = await withPlot(`<c:lineChart><c:grouping val="standard"/>${visits}</c:lineChart>`);
  for (const reading of await readings(open, path)) expect(reading).toMatch(/2025-03-01.*2025-04-01/s);
});

test("nested categories keep their groups", async ({ open }) => {
  const levels = `<c:lvl>${points(["H1", "H2", "H1"])}</c:lvl><c:lvl>${points(["Oslo", null, "Rome"])}</c:lvl>`;
  const categories = `<c:cat><c:multiLvlStrRef><c:f>A</c:f><c:multiLvlStrCache><c:ptCount val="3"/>${levels}</c:multiLvlStrCache></c:multiLvlStrRef></c:cat>`;
  const sales = series(0, "Sales", categories + numbers("val", [1, 2, 3]));
  const path = await withPlot(`<c:lineChart><c:grouping val="standard"/>${sales}</c:lineChart>`);
  for (const reading of await readings(open, path)) expect(reading).toMatch(/Oslo\W+H1.*Oslo\W+H2.*Rome\W+H1/s);
});

for (const profile of ["2021", "365-windows"]) {
  test(`a font reaches East Asian and complex scripts (${profile})`, async ({ open }) => {
    const path = await deck([{ shapes: [box(4, FRAME, ["売上の報告", "تقرير"])] }]);
    const desk = await open(path, { profile });
    await work(desk, ["format_shape", { edits: [{ slide: 1, font: "Meiryo" }] }]);
    const [{ xml }] = await saved(desk);
    expect(xml).toMatch(/<a:ea typeface="Meiryo"\/>(<a:cs [^>]*>)?<\/a:rPr><a:t>売上/);
    expect(xml).toMatch(/<a:cs typeface="Meiryo"\/><\/a:rPr><a:t>تقرير/);
    await expectNoNewErrors(path, await desk.workbench.file());
  });

  test(`a rewording keeps the exponent and the symbol on their words (${profile})`, async ({ open }) => {
    const desk = await open(await deck([{ layout: 2, shapes: [title("Dose"), body([DOSE])] }]), { profile });
    const edit = {
      slide: 1,
      old_text: "Give 50 µg to 10⟦sup⟧6⟦/sup⟧ cells",
      new_text: "To 10⟦sup⟧6⟦/sup⟧ cells, give 50 µg",
    };
    await work(desk, ["edit_slide_text", { edits: [edit] }]);
    const [{ xml }] = await saved(desk);
    expect([...xml.matchAll(/baseline="[1-9]\d*"(?:(?!<a:t>).)*<a:t>([^<]*)/g)].map(([, words]) => words)).toEqual([
      "6",
    ]);
    expect((await desk.use("read_slide", { slide: 1 })).result).toMatch(/To 10⟦sup⟧6⟦\/sup⟧ cells, give 50 [µμ]g/);
  });
}

test("a font for a whole slide says that its chart keeps its own", async ({ open }) => {
  const pie = { name: "A", categories: ["a"], values: [1] };
  const desk = await open(await deck([{ shapes: [title("Sales"), chart(4, FRAME)], chart: pie }]));
  const [result] = await work(desk, ["format_shape", { edits: [{ slide: 1, font: "Georgia" }] }]);
  expect(result).toContain("Charts and SmartArt keep their fonts.");
});
