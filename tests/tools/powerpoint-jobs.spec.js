// Whole jobs, each judged from the saved file. They prove the tools, and not any model's skill.

import { readFile } from "node:fs/promises";
import { answering, file as attachment, itemsOf } from "../support/attachments.js";
import {
  all,
  body,
  box,
  chart,
  content,
  deck,
  frameOf,
  group,
  jump,
  LOGO,
  link,
  picture,
  run,
  saved,
  solid,
  table,
  title,
  work,
} from "../support/decks.js";
import { ALSO_IN_BROWSER, call, expect, test } from "../support/desk.js";
import { corpus, documentWith, expectNoNewErrors } from "../support/files.js";
import { workbook } from "../support/workbooks.js";

const numbers = (count) => Array.from({ length: count }, (_, index) => index + 1);
const REVENUE = { name: "Revenue", categories: ["July", "August"], values: [4, 5] };

/** The saved file is valid, and Undo brings back the original. */
async function expectValidAndUndone(desk, file, seen = content) {
  await expectNoNewErrors(file, await desk.workbench.file());
  await desk.press("Undo");
  expect(seen(await saved(desk))).toEqual(seen(await saved(file)));
}

const paragraph = (text) => `<w:p><w:r><w:t>${text}</w:t></w:r></w:p>`;
const grid = (rows) =>
  `<w:tbl>${rows.map((row) => `<w:tr>${row.map((it) => `<w:tc>${paragraph(it)}</w:tc>`).join("")}</w:tr>`).join("")}</w:tbl>`;

for (const source of ["typed", "attached"]) {
  test(`ten slides are built on a template, with an editable chart and notes (${source})`, async ({ open }) => {
    const file = corpus("layouts.pptx");
    const desk = await open(file, { mode: "accept" });
    const revenue = { kind: "column", categories: ["Q1", "Q2 & Q3"], series: [{ name: "Revenue", values: [4.2, 5] }] };
    let [sales, costs] = [
      { chart: revenue },
      {
        table: [
          ["Item", "Cost"],
          ["Rent", 12],
        ],
      },
    ];
    if (source === "attached") {
      const tables = [
        [
          ["Quarter", "Revenue"],
          ["Q1", "4.2"],
          ["Q2 &amp; Q3", "5"],
        ],
        costs.table,
      ];
      const memo = await documentWith(tables.map((it) => grid(it) + paragraph("Revenue is up 18% so far.")).join(""));
      expect(await desk.attach(attachment("memo.docx", await readFile(memo)))).toEqual([]);
      expect((await work(desk, ["read_attachment", { name: "memo.docx" }]))[0]).toContain("Revenue is up 18% so far.");
      const [first, second] = new Set(desk.provider.requests.at(-1).raw.match(/file:memo.docx#[^\]]+/g));
      [sales, costs] = [{ chart: { kind: "column" }, from: { file: first } }, { from: { file: second } }];
    }
    const slides = [
      { layout: "Title Slide", title: "Board update", texts: ["October"] },
      { layout: "Title and Content", title: "Revenue grew", ...sales },
      { layout: "Two Content", title: "Costs held", texts: ["Rent is flat"], ...costs },
      ...numbers(7).map((it) => ({
        layout: "Two Content",
        title: `Point ${it}`,
        texts: ["Up ⟦b⟧18%⟦/b⟧ <so far>\n⟦level 2⟧In spring"],
      })),
    ].map((slide, index) => ({ ...slide, notes: `Say ${index}` }));
    const original = await saved(file);
    const results = await work(
      desk,
      ["list_masters", {}],
      ["build_slides", { slides }],
      ["modify_presentation_structure", { operation: "delete", slide: `1-${original.length}` }],
      ["verify_slides", {}],
    );
    expect(results[0]).toMatch(
      /accent1 #\w{6}.*Layout “Two Content”, id \d+: Title at [^\n]*; Content at [^\n]*; Content at /s,
    );
    expect([results[3], results.findings]).toEqual([expect.stringContaining("Checked 10 slides: no problem"), ""]);
    const built = await saved(desk);
    expect(built.masters).toBe(original.masters);
    expect(built.map((it) => [it.layout, it.texts[0], it.notes])).toEqual(
      slides.map((it) => [it.layout, it.title, it.notes]),
    );
    for (const { xml } of built) {
      for (const shape of all(xml, /<p:(?:sp|graphicFrame)>(.*?)<\/p:(?:sp|graphicFrame)>/gs))
        expect(shape).toMatch(/<p:ph.*<(a:t>|c:chart )/s);
      expect(xml).not.toMatch(/srgbClr|<a:latin/);
    }
    expect(built[3].xml).toMatch(/b="1"\/><a:t>18%<.*&lt;so far.*<a:pPr lvl="1"\/>/);
    expect(built[2].texts).toEqual(expect.arrayContaining(["Item", "Cost", "Rent", "12"]));
    const [{ cache, cells, xml }] = built[1].charts;
    expect([cache, cells]).toEqual([
      ["Revenue", "Q1", "Q2 &amp; Q3", "4.2", "5"],
      ["Revenue", "Q1", "4.2", "Q2 &amp; Q3", "5"],
    ]);
    expect(xml).not.toMatch(/srgbClr|<a:latin/);
    await expectValidAndUndone(desk, file);
  });
}

for (const [tool, length] of [
  ["map_with_model", 40],
  ["edit_slide_text", 2],
]) {
  test(`${length} slides are translated, with groups, tables, charts and notes (${tool})`, async ({
    open,
    provider,
  }) => {
    const slide = (number) => ({
      shapes: [
        title(`Plan ${number}`),
        box(4, [60, 130, 800, 60], [run("Try ") + run("Deskhand", 'b="1"') + run(" and ") + link("read on")]),
        group(5, [60, 200, 400, 60], [0, 0, 200, 30], box(6, [0, 0, 200, 30], "Sales up 18%")),
        table(
          7,
          [60, 280, 400, 80],
          [
            ["Item", "42"],
            [run("Net ") + run("cost", number % 10 === 1 ? 'i="1"' : ""), "Rent"],
          ],
        ),
        ...(number === 1 ? [chart(8, [500, 200, 300, 250])] : []),
      ],
      chart: number === 1 && REVENUE,
      notes: number % 10 === 1 && "Speak slowly",
      animated: 4,
    });
    const file = await deck(numbers(length).map(slide));
    const desk = await open(file, { mode: "accept" });
    const german = (text) => text.replace(/⟦[^⟧]*⟧|Deskhand|([A-Za-z]+)/g, (same, word) => (word ? `${word}ä` : same));
    if (tool === "map_with_model") {
      provider.allowsRewriting = true;
      provider.improvise = (request) =>
        itemsOf(request) ? answering(itemsOf(request), (it) => ({ text: german(it) })) : { text: "Done." };
      const { calls, receipt } = await desk.turn("Translate", [
        call(tool, { instruction: "Into German. Keep product names." }),
      ]);
      expect([calls.length, calls[0].status, calls[0].asked]).toEqual([1, "done", true]);
      expect(receipt).toContain("Rewrite 247 texts: done.");
      // Only a slide with notes, a chart or mixed formatting in a cell is imported.
      expect((await saved(desk)).filter((it, at) => it.id !== `${256 + at}`)).toHaveLength(4);
    } else {
      const edits = [];
      for (const part of (await work(desk, ["read_slide_text", {}]))[0].split("\nSlide ").slice(1)) {
        for (const [, shape_id = "notes", row, column, text] of part.matchAll(
          /^ {2}(?:Notes|Shape (\d+), [\w ]+?(?:, row (\d+), column (\d+))?): "(.*)"$/gm,
        )) {
          edits.push({
            slide: Number.parseInt(part, 10),
            shape_id,
            ...(row && { row: +row, column: +column }),
            paragraphs: [german(text)],
          });
        }
      }
      const series = [{ name: german("Revenue"), values: REVENUE.values }];
      await work(
        desk,
        ["edit_slide_text", { edits }],
        ["edit_slide_chart", { slide: 1, shape_id: 8, categories: REVENUE.categories.map(german), series }],
      );
    }
    expect((await work(desk, ["verify_slides", {}]))[0]).toContain("no problem");
    const [before, after] = [await saved(file), await saved(desk)];
    const bare = (slides) => content(slides).map((it) => it.xml.replace(/<a:t>[^<]*/g, ""));
    expect(after.map((it) => [it.texts, it.notes])).toEqual(
      before.map((it) => [it.texts.map(german), german(it.notes)]),
    );
    expect(bare(after)).toEqual(bare(before));
    expect(after[0].charts[0].cache).toEqual(["Revenueä", "Julyä", "Augustä", "4", "5"]);
    await expectValidAndUndone(desk, file);
  });
}

test("thirty slides move to a new master, and lose their stray fonts and colours", async ({ open }) => {
  const stray = run("Stray", "", `${solid("0A5595")}<a:latin typeface="Comic Sans MS"/>`);
  const slide = (number) => ({
    shapes: [
      title(`Topic ${number}`),
      body([number % 5 ? "Plain" : stray]),
      picture(4, [900, 0, 40, 20]),
      ...(number % 10 ? [] : [box(5, [60, 500, 99, 30], "", solid("C89600"))]),
    ],
    notes: `Note ${number}`,
  });
  const file = await deck(numbers(30).map(slide), { rebranded: true });
  const desk = await open(file, { mode: "accept" });
  await work(
    desk,
    ["modify_presentation_structure", { operation: "change_layout", slide: "all", master: "Summit" }],
    ["format_shape", { edits: [{ slide: "all", to_theme: true }] }],
  );
  const [before, after] = [await saved(file), await saved(desk)];
  const kept = (slides) => slides.map((it) => [it.texts, it.notes, it.pictures]);
  expect([after.masters, ...new Set(after.map((it) => `${it.theme}: ${it.layout}`))]).toEqual([2, "Summit: Content"]);
  expect(kept(after)).toEqual(kept(before));
  expect(after.map((it) => it.xml).join()).not.toMatch(/srgbClr|<a:latin|idx="1"/);
  expect(all(after[9].xml, /schemeClr val="(\w+)"/g)).toEqual(["accent1", "accent4"]);
  expect(after.filter((it, at) => it.id !== before[at].id)).toHaveLength(6);
  await expectValidAndUndone(desk, file);
});

for (const source of ["typed", "attached"]) {
  test(`charts, a table and a headline are refreshed, and a linked chart is reported (${source})`, async ({ open }) => {
    const file = await deck([
      { shapes: [title("Revenue reached 5"), chart(4, [60, 130, 500, 300])], chart: REVENUE, notes: "It is 5 now" },
      {
        shapes: [
          title("Figures"),
          table(
            4,
            [60, 130, 500, 80],
            [
              ["Month", "Revenue"],
              ["August", run("5", 'b="1"')],
            ],
          ),
        ],
      },
      {
        shapes: [title("Linked"), chart(4, [60, 130, 500, 300])],
        chart: { ...REVENUE, source: "file:///C:/Plans.xlsx" },
      },
    ]);
    const desk = await open(file, { mode: "accept" });
    let data = {
      shape_id: 4,
      categories: ["July", "August", "October"],
      series: [{ name: "Revenue", values: [4, 5, 7.5] }],
    };
    let figures = {
      rows: [
        ["Month", "Revenue"],
        ["August", 5],
        ["October", 7.5],
      ],
    };
    if (source === "attached") {
      const Months = [
        ["Our year"],
        [],
        ["Month", "Owner", "Revenue"],
        ["July", "Ann", 4],
        ["August", "Ann", 5],
        ["October", "Bo", 7.5],
      ];
      expect(
        await desk.attach(
          attachment("October.xlsx", await readFile(await workbook({ Months, Staff: [["Name"], ["Ann"]] }))),
        ),
      ).toEqual([]);
      const from = { file: "file:October.xlsx#Months", columns: ["Month", "Revenue"] };
      [data, figures] = [{ shape_id: 4, from }, { from: { ...from, rows: [3, 4] } }];
    }
    expect((await desk.use("edit_slide_chart", { slide: 3, ...data })).result).toContain(
      "linked to file:///C:/Plans.xlsx",
    );
    const [read] = await work(
      desk,
      ["read_slide", { slide: 1 }],
      ["edit_slide_chart", { slide: 1, ...data }],
      ["edit_slide_table", { slide: 2, shape_id: 4, ...figures }],
      ["edit_slide_text", { edits: [{ slide: 1, old_text: "5", new_text: "7.5", all: true }] }],
    );
    expect(read).toMatch(
      /kind: pie\n {2}categories: "July", "August"\n {2}series "Revenue": 4, 5\nNotes: "It is 5 now"/,
    );
    const [before, after] = [await saved(file), await saved(desk)];
    expect(after[0]).toMatchObject({ texts: ["Revenue reached 7.5"], notes: "It is 7.5 now" });
    expect(after[0].charts[0]).toMatchObject({
      cache: ["Revenue", "July", "August", "October", "4", "5", "7.5"],
      cells: ["Revenue", "July", "4", "August", "5", "October", "7.5"],
    });
    const look = ([{ charts }]) =>
      charts[0].xml.replace(/.*?<c:chart>|<c:(tx|cat|val|externalData)\b.*?<\/c:\1>/gs, "");
    expect(look(after)).toBe(look(before));
    expect(after[1]).toMatchObject({ id: before[1].id, xml: expect.stringContaining('b="1"/><a:t>7.5<') });
    expect(after[2]).toEqual(before[2]);
    await expectValidAndUndone(desk, file);
  });
}

test("three boxes are lined up in place, and a logo is copied with alt text", ALSO_IN_BROWSER, async ({ open }) => {
  const boxes = [
    [60, 200, 150, 80],
    [250, 230, 100, 80],
    [700, 180, 200, 80],
  ].map((frame, at) => box(4 + at, frame, "Step", solid("bg2")));
  const file = await deck([
    { shapes: [title("Start"), picture(4, [60, 400, 200, 100])] },
    { shapes: [title("Steps"), ...boxes, box(7, [60, 450, 300, 40], "Source")] },
  ]);
  const desk = await open(file);
  await work(
    desk,
    ["arrange_shapes", { slide: 2, shape_ids: [4, 5, 6], align: "top", distribute: "horizontal" }],
    ["format_shape", { edits: [{ slide: 2, shape_id: 4, alt_text: 'The "first" <step>' }] }],
  );
  const [before, lined] = [await saved(file), await saved(desk)];
  expect(lined[1].id).toBe(before[1].id);
  expect([4, 5, 6, 7].map((id) => frameOf(lined[1], id))).toEqual([
    [60, 180, 150, 80],
    [405, 180, 100, 80],
    [700, 180, 200, 80],
    [60, 450, 300, 40],
  ]);
  const logo = {
    slide: 2,
    kind: "picture",
    from_slide: 1,
    from_shape_id: 4,
    left: 905,
    top: 4,
    width: 50,
    alt_text: "Our logo",
  };
  const { card, finish } = await desk.propose("insert_slide_element", { elements: [logo] });
  expect(card.notes).toContain("a checked copy replaces slide 2. A copy has a new id");
  expect(card.slides.after.filter((shape) => shape.isChanged).map((shape) => shape.label)).toEqual(["Picture"]);
  expect(card.slides.before.map((shape) => shape.label)).toEqual(["Steps", "Step", "Step", "Step", "Source"]);
  await finish("approve");
  const after = await saved(desk);
  expect([frameOf(after[1], 8), after[1].pictures, after[0]]).toEqual([
    [905, 4, 50, 25],
    [LOGO.toString("base64")],
    before[0],
  ]);
  expect(all(after[1].xml, /descr="([^"]*)"/g).map((it) => it.replace("&gt;", ">"))).toEqual([
    "The &quot;first&quot; &lt;step>",
    "Our logo",
  ]);
  await desk.turn("undo", []);
  await expectNoNewErrors(file, await desk.workbench.file());
  await desk.turn("undo", []);
  const plain = (slides) => content(slides).map((it) => ({ ...it, xml: it.xml.replace(' descr=""', "") }));
  expect(plain(await saved(desk))).toEqual(plain(before));
});

test("a deck is cut, reordered and given an agenda, and its links still resolve", async ({ open }) => {
  const links = { 2: 17, 17: 5, 9: 2 };
  const file = await deck(
    numbers(18).map((it) => ({
      shapes: [title(`Topic ${it}`), body([links[it] ? jump("See", links[it]) : "Facts"])],
      notes: `Note ${it}`,
    })),
  );
  const desk = await open(file, { mode: "accept" });
  const main = [17, 1, 2, 3, 4, 6, 8, 10, 11, 12, 18];
  const titles = main.map((it) => `Topic ${it} matters`);
  await work(
    desk,
    ["edit_slide_text", { edits: main.map((slide, at) => ({ slide, shape_id: 2, paragraphs: [titles[at]] })) }],
    ["edit_slide_text", { edits: [{ slide: 17, shape_id: "notes", old_text: "Note 17", new_text: "Note 17, first" }] }],
    ["modify_presentation_structure", { operation: "move", slides: main, position: 1 }],
    ["build_slides", { position: 12, slides: [{ layout: "Title Only", title: "Appendix" }] }],
    [
      "build_slides",
      { position: 2, slides: [{ layout: "Title and Content", title: "Agenda", texts: [titles.slice(1).join("\n")] }] },
    ],
  );
  const after = await saved(desk);
  const order = [17, 0, ...main.slice(1), 0, ...numbers(18).filter((it) => !main.includes(it))];
  expect(after.map((it) => it.notes.replace(", first", ""))).toEqual(order.map((it) => (it ? `Note ${it}` : "")));
  expect([after[12].texts, after[1].texts.slice(1)]).toEqual([
    ["Appendix"],
    after.slice(2, 12).map((it) => it.texts[0]),
  ]);
  expect(after.map((it) => it.jumps.map((number) => order[number - 1]))).toEqual(
    order.map((it) => (links[it] ? [links[it]] : [])),
  );
  await expectValidAndUndone(desk, file);
});
