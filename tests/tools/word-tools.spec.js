// Each tool that writes, under each profile: its result, its undo against the card's promise, and its redo.

import { readFile } from "node:fs/promises";
import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { altered, documentWith, expectNoNewErrors, part } from "../support/files.js";

const { paragraph, run } = w;
const CHECKBOX =
  '<w14:checkbox xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"><w14:checked w14:val="0"/></w14:checkbox>';
const CHOICES =
  '<w:dropDownList><w:listItem w:displayText="Net" w:value="n"/><w:listItem w:displayText="Gross" w:value="g"/></w:dropDownList>';
const fixture = () =>
  w.document(
    [
      /* 1 */ w.heading("Terms"),
      /* 2 */ paragraph(run("Sales "), run("rose", "<w:b/>"), w.noted(1), run(" in "), w.linked("spring"), run(".")),
      /* 3-5 */ ...["One", "Two", "Three"].map((words) => w.item(2, run(words))),
      /* 6-8 */ paragraph() + paragraph(run(" ")) + paragraph(),
      /* 9 */ paragraph(run("- typed")),
      /* 10 */ paragraph(run("Figure 1: Sales")),
      /* 11 */ paragraph(run("See Figure 1 and clause 2, "), w.commented(1, run("please")), run(".")),
      /* 12-17 */ w.table(["Item", "Cost"], ["Rent", "10"], ["Staff", "20"]),
      /* 18 */ paragraph(
        w.control("client", "", run("Name")),
        run(" "),
        w.control("agreed", CHECKBOX, run("☐")),
        run(" "),
        w.control("basis", CHOICES, run("Net")),
      ),
      /* 19 */ w.heading("End"),
      /* 20 */ paragraph(run("Last words.")),
    ].join(""),
    { notes: ["Net of tax."], comments: ["Why?"], header: "Draft" },
  );

const insert = (markdown, after_paragraph) => ["insert_doc_content", { markdown, after_paragraph }];
const structure = (action, paragraphs, after_paragraph) => [
  "edit_doc_structure",
  { action, paragraphs, after_paragraph },
];
const list = (action, paragraphs, level) => ["edit_doc_list", { action, paragraphs, level }];
const format = (...edits) => ["format_doc", { edits }];
const grid = (action, more) => ["edit_doc_table", { table: 1, action, ...more }];
const comments = (...edits) => ["edit_doc_comments", { edits }];
const refer = (action, ...items) => ["edit_doc_references", { action, items }];
const fill = (control, value) => ["fill_doc_controls", { values: [{ control, value }] }];
const layout = (input) => ["edit_doc_layout", input];
const RICH = "## Plan\n\nA *b*[^n] <&>\n\n- c\n  1. d\n\n|h|i|\n|-|-:|\n|j|k|\n\n⟦page break⟧\n\n[^n]: Note";

// The call; what <doc_state> then shows; the profiles that refuse it or lack the tool; whether Word tracks all of it.
const STEPS = [
  [["edit_doc_text", { edits: [{ old_text: "of tax", new_text: "of VAT" }] }], "Net of VAT.", "2021", true],
  [
    ["edit_doc_text", { edits: [{ old_text: "Draft", new_text: "Final", part: "headers" }] }],
    "[header 1] Final",
    "",
    true,
  ],
  [
    insert(RICH, 2),
    /⟦Heading 2⟧Plan\n.*A ⟦i⟧b⟦\/i⟧⟦footnote 2⟧ .&>\n.*⟦bullet⟧c\n.*⟦numbered a., level 2⟧d\n.*row 1.*⟦b⟧h/,
    "",
    true,
  ],
  [insert("- a\n- b", 4), /2\.⟧Two\n.*⟦bullet⟧a\n.*⟦bullet⟧b\n.*3\.⟧Three\n\[8\] \n/, "", true],
  [insert("1. New", 4), /3\.⟧New\n.*4\.⟧Three/, "", true],
  [insert("More.\n\n# Annex"), /Last words.\n\[21\] More.\n\[22\] ⟦Heading 1⟧Annex\n\[header/, "", true],
  [insert("Below", 17), "20\n[18] Below", "", true],
  [insert("Above", 11), "[12] Above\n[13] ⟦table 1", "", true],
  [structure("delete", "2,4"), /Terms\n.*1\.⟧One\n.*2\.⟧Three/, "", true],
  [structure("delete", "12-17"), /⟦comment 1⟧.\n.*⟦control client/, "", true],
  [
    structure("move", "1-2", 10),
    /Figure 1: Sales\n.*Terms\n.*Sales ⟦b⟧rose⟦\/b⟧⟦footnote \d⟧ in ⟦link https/,
    "",
    true,
  ],
  [["edit_doc_structure", { action: "delete", heading: "End" }], /Net⟦\/control⟧\n(\[\d+\] \n)?\[header/, "", true],
  [["collapse_blank_paragraphs", {}], /Three\n\[\d\] \n\[\d\] - typed/, "", true],
  [list("bullets", "9"), "⟦bullet⟧typed", "", true],
  [list("extend", "9"), "⟦numbered 4.⟧typed", "", true],
  [list("set_level", "4", 2), "⟦numbered 1.1, level 2⟧Two", "", true],
  [list("remove", "4"), "[4] Two\n[5] ⟦numbered 2.⟧Three", "", true],
  [format({ paragraphs: "20", style: "Heading 3" }), "⟦Heading 3⟧Last words.", "", true],
  [
    format({ text: "Sales", italic: true, size: 14 }, { paragraphs: 2, alignment: "center" }),
    "1: ⟦i⟧Sales⟦/i⟧",
    "",
    true,
  ],
  [format({ text: "words", style: "Strong" }), "Last ⟦b⟧words⟦/b⟧", "", true],
  [format({ define: "Note", size: 9, space_after: 3 }, { paragraphs: "20", style: "Note" }), "⟦Note⟧Last", "2021"],
  [grid("set_cells", { row: 2, values: [[null, 11], ["Wages"]] }), /cell 2⟧11\n.*Wages\n.*20/, "", true],
  [
    grid("set_cells", { row: 3, column: 2, values: [["21"], ["7"]] }),
    /cell 2⟧21\n.*row 4 cell 1⟧\n.*row 4 cell 2⟧7/,
    "",
    true,
  ],
  [grid("insert_rows", { row: 2, values: [["Tax", "5"]] }), /row 2 cell 1⟧Tax\n.*5\n.*row 3 cell 1⟧Rent/, "", true],
  [grid("insert_rows", { values: [["Sum"]] }), /row 4 cell 1⟧Sum\n.*row 4 cell 2⟧\n/, "", true],
  [grid("delete_rows", { row: 2 }), /Cost\n.*Staff/, "", true],
  [grid("insert_columns", { column: 2, values: [["Who"], ["Al"]] }), /cell 2⟧Who\n.*cell 3⟧Cost/, ""],
  [grid("delete_columns", { column: 1 }), /cell 1⟧Cost\n.*cell 1⟧10/, ""],
  [grid("style", { style: "Grid Table 4 Accent 1", header_rows: 1 }), "1 table", ""],
  [comments({ action: "add", quote: "Last", text: "End?" }), "Last⟦comment 2⟧ words", "2021"],
  [
    comments({ action: "reply", comment: 1, text: "So." }, { action: "resolve", comment: 1 }),
    "Workbench User] So.",
    "2021",
  ],
  [refer("footnote", { paragraph: 20, words: "Last", text: "Or so" }), /Last⟦footnote 2⟧ words.*Or so/s, "2021", true],
  [
    refer("caption", { paragraph: 10 }, { paragraph: 13, text: "Costs" }),
    /⟦Caption⟧Figure ⟦field SEQ Figure.*⟦Caption⟧Table ⟦field SEQ Table.*Costs\n.*row 1/s,
    "2021 web",
    true,
  ],
  [
    refer("cross_reference", { paragraph: 11, words: "2", target: 4 }),
    /clause ⟦field REF _Ref\d+ \\n \\h⟧2⟦\/field⟧,/,
    "2021 web",
  ],
  [refer("contents", { paragraph: 0, text: "Contents" }), /Contents\n.*⟦field TOC.*Terms.*\n.*End/, "2021 web", true],
  [layout({ header: "Page {page} of {pages}" }), "Page ⟦field PAGE⟧1⟦/field⟧ of ⟦field NUMPAGES⟧", "", true],
  [layout({ page_numbers: "arabic" }), "[footer 1] ⟦Footer⟧⟦field PAGE⟧", "", true],
  [layout({ break_after_paragraph: 18 }), "[19] ⟦section break⟧\n[20] ⟦Heading 1⟧End", "", true],
  [layout({ landscape: true, margins: [36] }), "20 paragraphs", "2021 2024 web"],
  [fill("client", "Acme & Co"), "⟦control client⟧Acme & Co⟦/control⟧", "2021"],
  [fill("agreed", true), "☒", "2021"],
  [fill("basis", "gross"), "⟦control basis⟧Gross", "2021 2024"],
  [refer("remove_note", { paragraph: 2, words: "footnote 1" }), "rose⟦/b⟧ in", "2021", true],
  [comments({ action: "delete", comment: 1 }), "please.", "2021"],
];

/** As if every change were accepted. */
const current = (state) =>
  state
    .replace(/\n\[\d+\] (⟦[^⟧]*⟧)*⟦has tracked changes⟧(?=\n)/g, (line) => (/row 4/.test(line) ? line : ""))
    .replaceAll("⟦has tracked changes⟧", "");
const whole = (bytes) =>
  [w.body(bytes), w.story(part(bytes, "word/header1.xml")), w.story(part(bytes, "word/footnotes.xml"))].join("\n");

/** The first step of each tool, and those that a profile refuses. ROUNDS=2 takes every step under every profile. */
const briefly = (profile) =>
  STEPS.filter(
    (step) =>
      process.env.ROUNDS > 1 || step[2].includes(profile) || STEPS.find((it) => it[0][0] === step[0][0]) === step,
  );

/** A chat is saved whole after each change, so all steps in one chat would cost far more than in several. */
const PARTS = 4;
const inParts = (profile, isTracking) => Array.from({ length: PARTS }, (_, index) => [profile, isTracking, index + 1]);

for (const [profile, isTracking, nth] of [
  ...inParts("365-windows", false),
  ...inParts("365-mac", true),
  ["web", false],
  ["2024", true],
  ["2021", false],
]) {
  const isFull = Boolean(nth);
  const steps = isFull ? STEPS.filter((_, index) => index % PARTS === nth - 1) : briefly(profile);
  const title = `${profile}, tracking ${isTracking ? "on" : "off"}${isFull ? `, ${nth} of ${PARTS}` : ""}`;
  test(`every tool works or says why not (${title})`, async ({ open }) => {
    test.slow();
    const file = await fixture();
    const desk = await open(file, { profile });
    desk.provider.improvise = () => ({ text: "Noted." });
    await desk.workbench.ask("track", { on: isTracking });
    for (const [[name, input], expected, refusers, isTracked = false] of steps) {
      const step = `${name} ${JSON.stringify(input)}`;
      const before = await desk.workbench.file();
      const call = await desk.use(name, input);
      if (refusers.includes(profile)) {
        expect.soft(call, step).toMatchObject({ status: "failed", asked: false });
        expect.soft(call.result, step).toMatch(/version of Word|on the web|cannot edit/);
        continue;
      }
      expect(call.status, `${step}: ${call.result}`).toBe("done");
      expect.soft(call.result, step).not.toMatch(/unchanged, without an error|could not be read back/);
      expect.soft(call.asked, step).toBe(!(isTracking && isTracked));
      const [promise, after] = [await w.promised(desk), await desk.workbench.file()];
      if (isFull) {
        await test.step(step, async () => {
          await w.reverse(desk, "Undo");
          await w.reverse(desk, "Redo");
        });
        expect
          .soft(w.texts(whole(await desk.workbench.file())).join("|"), `redo of ${step}`)
          .toBe(w.texts(whole(after)).join("|"));
      }
      const { state } = await desk.context();
      expect.soft(isTracking ? current(state) : state, step).toMatch(expected);
      if (input.markdown === RICH || name === "edit_doc_references") await expectNoNewErrors(file, after);
      await test.step(step, () => w.reverse(desk, "Undo"));
      const compared = (bytes) => (promise ? w.texts(whole(bytes)).filter(Boolean) : whole(bytes).split("</w:p>"));
      expect.soft(compared(await desk.workbench.file()), `undo of ${step}: ${promise}`).toEqual(compared(before));
    }
    await expectNoNewErrors(file, await desk.workbench.file());
  });
}

for (const profile of ["365-windows", "2021"]) {
  test(`built-in styles work in Dutch Word, and so does taking them off (${profile})`, async ({ open }) => {
    const styled = (id, words) => paragraph(w.properties(`<w:pStyle w:val="${id}"/>`), run(words));
    const plainTable = w.table(["a"]).replace(/<w:tblStyle[^>]*>/, '<w:tblW w:w="0" w:type="auto"/>');
    const content = [
      w.heading("Een"),
      styled("BodyText", "Twee"),
      paragraph(run("Drie vier")),
      plainTable,
      paragraph(),
    ];
    const style = (id, name) => `<w:style w:type="paragraph" w:styleId="${id}"><w:name w:val="${name}"/></w:style>`;
    const file = await altered(await w.document(content.join("")), "word/styles.xml", (xml) =>
      xml.replace("</w:styles>", `${style("BodyText", "Body Text")}${style("Lijst", "List")}</w:styles>`),
    );
    const desk = await open(file, { profile, locale: "nl-NL", mode: "accept" });
    const before = w.body(await readFile(file));
    for (const [[name, input], expected, needsStyles] of [
      [format({ paragraphs: "3", style: "Body Text" }), /"BodyText".*"BodyText"/],
      [format({ paragraphs: "2", style: "Heading 3" }), '<w:pStyle w:val="Kop3"/>'],
      [format({ paragraphs: "3", style: "List" }), '<w:pStyle w:val="Lijst"/>', true],
      [format({ text: "vier", style: "Strong" }), '<w:rStyle w:val="Zwaar"/>', true],
      [grid("style", { style: "Grid Table 4 - Accent 1" }), '<w:tblStyle w:val="Rastertabel4Accent1"/>'],
      [insert("### Vijf\n\n> Zes", 3), /"Kop3".*Vijf.*"Citaat".*Zes/],
      [format({ define: "Heading 1", size: 20 }), /w:styleId="Heading1"(?:(?!<\/w:style>).)*w:sz w:val="40"/, true],
    ]) {
      if (needsStyles && profile === "2021") continue;
      await w.done(desk, name, input);
      const saved = await desk.workbench.file();
      expect(input.edits?.[0].define ? part(saved, "word/styles.xml") : w.body(saved)).toMatch(expected);
      await w.reverse(desk, "Undo");
      expect(w.body(await desk.workbench.file()), JSON.stringify(input)).toBe(before);
    }
  });
}

test("blank paragraphs go, and whatever only looks blank stays", async ({ open }) => {
  const spared = [
    paragraph(w.properties(`<w:sectPr>${w.PAGE}</w:sectPr>`)),
    paragraph('<w:r><w:br w:type="page"/></w:r>'),
    paragraph(w.PICTURE),
    paragraph(w.bookmarked("here", "")),
    paragraph(w.deleted("old")),
    paragraph(w.control("empty", "", "")),
    paragraph(w.properties('<w:pBdr><w:bottom w:val="single"/></w:pBdr>')),
  ];
  const tables = [w.table(["", ""]), w.table(["a"])];
  const file = await w.document(
    [...spared, ...tables].join(paragraph().repeat(2)) + paragraph(run("End")) + paragraph().repeat(2),
  );
  const desk = await open(file, { mode: "accept" });
  await w.done(desk, "collapse_blank_paragraphs", { max_consecutive: 0 });
  const expected = await w.document(spared.join("") + paragraph() + tables.join(paragraph()) + paragraph(run("End")));
  expect(w.body(await desk.workbench.file())).toBe(w.body(await readFile(expected)));
  await w.reverse(desk, "Undo");
  expect(w.body(await desk.workbench.file())).toBe(w.body(await readFile(file)));
});

test("an empty document is filled, a link asks, and what is unclear is refused", async ({ open }) => {
  const desk = await open(await documentWith(paragraph()), { mode: "accept" });
  const { card, finish } = await desk.propose(
    ...insert("# Title\n\nSee [this](https://example.com/?a=1&b).\n\n|a|b|\n|-|-|"),
  );
  expect(card.reaches).toContain("A link to https://example.com/?a=1&b");
  await finish("approve");
  expect(await w.read(desk)).toMatch(/^\[1\] ⟦Heading 1⟧Title\n\[2\] See ⟦link https.*\n.*\n.*\n\[5\] $/);
  const before = w.body(await desk.workbench.file());
  const refusals = [
    [structure("delete", "2-3"), "only part of a table"],
    [structure("delete", "9"), "they run from 1 to 5"],
    [structure("move", "1", 1), "there already"],
    [list("bullets", "two"), "no list of paragraphs"],
    [format({ paragraphs: "1", style: "Heding" }), "There is no style"],
    [format({ paragraphs: "1", size: 0 }), "from 1 to 1638"],
    [format({ bold: true }), "It needs paragraphs"],
    [grid("delete_rows", { row: 2 }), "which has 1 row"],
    [insert("|c|\n|-|", 4), "join the new table"],
    [comments({ action: "reply", comment: 1, text: "a" }), "has 0 threads"],
    [refer("cross_reference", { paragraph: 2, words: "See", target: 3 }), "no heading or live caption"],
    [["resolve_doc_changes", { action: "accept", all: true }], "no tracked changes"],
    [layout({ margins: [900] }), "no room"],
    [fill("name", "a"), "There is no control"],
  ];
  const calls = await desk.useAll(refusals.map(([use]) => use));
  expect(calls.map((it) => it.result)).toEqual(refusals.map(([, cause]) => expect.stringContaining(cause)));
  expect(w.body(await desk.workbench.file())).toBe(before);
});

test("the model hears of the pages that a footer leaves out", async ({ open }) => {
  const plain = await w.document(paragraph(run("Cover")));
  const covered = await altered(plain, "word/document.xml", (xml) => xml.replace("</w:sectPr>", "<w:titlePg/>$&"));
  const file = await altered(covered, "word/settings.xml", (xml) =>
    xml.replace(/<w:(footnotePr|compat)\b|<\/w:settings>/, "<w:evenAndOddHeaders/>$&"),
  );
  const desk = await open(file, { mode: "accept" });
  expect((await desk.context()).state).toContain("different on the first page of section 1 and even pages.");
  const { result } = await w.done(desk, ...layout({ footer: "Page {page}" }));
  expect(result).toContain("This footer does not show on the first page of section 1");
  expect(result).toContain("This footer does not show on even pages");
  for (const pages of ["first", "even"])
    expect((await w.done(desk, ...layout({ footer: "Page {page}", pages }))).result).not.toMatch(/not show|only where/);
});

test("a style that comes with new content is based on the document's Normal, and leaves that alone", async ({
  open,
}) => {
  const definition = (xml, name) =>
    xml.match(new RegExp(`<w:style [^>]*><w:name w:val="${name}"/>.*?</w:style>`, "s"))?.[0];
  const file = await altered(await documentWith(paragraph()), "word/styles.xml", (xml) =>
    xml.replace(definition(xml, "List Paragraph"), "").replace(definition(xml, "footnote text"), ""),
  );
  const desk = await open(file, { mode: "accept" });
  await w.done(desk, ...insert("- One[^1]\n\n[^1]: Note"));
  const [before, after] = [await readFile(file), await desk.workbench.file()].map((it) => part(it, "word/styles.xml"));
  for (const name of ["List Paragraph", "footnote text"])
    expect(definition(after, name)).toContain('<w:basedOn w:val="Normal"/>');
  expect(definition(after, "Normal")).toBe(definition(before, "Normal"));
  await expectNoNewErrors(file, await desk.workbench.file());
});

test("results give comments and notes under the numbers that they now have", async ({ open }) => {
  const content = paragraph(w.commented(1, run("One")), run(" and "), w.commented(2, run("two")), w.noted(1));
  const desk = await open(await w.document(content, { comments: ["A?", "B?"], notes: ["Old"] }), { mode: "accept" });
  const replies = [1, 2].map((comment) => ({ action: "reply", comment, text: `To ${comment}` }));
  const { result } = await w.done(desk, ...comments(...replies));
  expect(result).toContain("“B?”: now comment 3, open; reply 4: “To 2”");
  expect((await desk.use("read_doc_review", {})).result).toMatch(/comment 3 [^\n]*B\?\n {2}reply 4, [^\n]*To 2/);
  const noted = await w.done(desk, ...refer("footnote", { paragraph: 1, words: "and", text: "New" }));
  expect(noted.result).toMatch(/\[footnote 1\] New\n.*\[footnote 2\] Old/);
});
