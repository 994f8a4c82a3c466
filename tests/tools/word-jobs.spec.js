// Whole jobs with a scripted model, each judged from the saved file.

import { readFile } from "node:fs/promises";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { expectNoNewErrors, part } from "../support/files.js";

const { job, paragraph, run } = w;
const range = (length) => Array.from({ length }, (_, index) => index);
const rejectOurs = (desk) => w.done(desk, "resolve_doc_changes", { action: "reject", authors: [w.US] });

test("a contract is redlined, and the other side's comments are answered", async ({ open }) => {
  const clauses = [
    w.item(2, w.bookmarked("_Ref1", run("The Supplier’s liability is unlimited")), w.noted(1), run(".")),
    w.item(
      2,
      run("The Customer shall indemnify the Supplier under clause "),
      w.field("REF _Ref1 \\r \\h", "1"),
      run("."),
    ),
    w.item(2, run("Fees are due in "), w.deleted("60"), w.inserted("10"), run(" days of each invoice.")),
    ...range(18).map((it) => w.item(2, run(`Term ${it} binds `), w.commented(it + 1, run("the parties")), run("."))),
  ];
  const file = await w.document(clauses.join(""), {
    notes: ["As agreed."],
    comments: range(18).map((it) => `Point ${it}?`),
  });
  const [desk, input] = [await open(file), await readFile(file)];
  const edits = [
    { old_text: "Supplier's liability is unlimited", new_text: "Supplier's liability is capped at 12 months' fees" },
    { old_text: "The Customer shall indemnify the Supplier", new_text: "Each party shall indemnify the other" },
    { old_text: "each invoice", new_text: "each undisputed invoice" },
    { old_text: "Term 3 binds", new_text: "Term 3 guides" },
  ];
  const { calls } = await job(
    desk,
    ["read_doc_review", {}],
    ["resolve_doc_changes", { action: "track_on" }],
    ["edit_doc_text", { edits }],
    ["insert_doc_content", { markdown: "1. Neither party is liable for indirect loss.", after_paragraph: 1 }],
    [
      "edit_doc_comments",
      { edits: range(18).map((it) => ({ action: "reply", comment: it + 1, text: `Answer ${it}` })) },
    ],
  );
  expect(calls.map((it) => it.asked)).toEqual([false, true, false, false, true]);
  expect(calls[0].result).toContain("comment 18 in paragraph 21, on “the parties”, by Ann 2025-01-01: Point 17?");
  expect(calls[0].result).toContain("change 1 in paragraph 3, after “Fees are due in ”, deleted by Ann: “60”");
  const saved = await desk.workbench.file();
  const xml = w.body(saved);
  const removed = [...xml.matchAll(/<w:delText>([^<]*)/g)].map((it) => it[1]);
  expect(removed).toEqual(["unlimited", "The Customer", "Supplier", "60", "binds"]);
  expect(w.texts(xml)[0]).toBe("The Supplier’s liability is capped at 12 months’ fees.");
  expect(xml.match(/<w:(ins|del) [^>]*"Ann".*?<\/w:\1>/g)).toEqual(w.body(input).match(/<w:(ins|del) .*?<\/w:\1>/g));
  expect([w.count(xml, '<w:numId w:val="2"/>'), w.count(xml, "REF _Ref1")]).toEqual([22, 1]);
  const parents = part(saved, "word/commentsExtended.xml").match(/paraIdParent="\w+"/g);
  expect([parents.length, new Set(parents).size]).toEqual([18, 18]);
  await expectNoNewErrors(file, saved);

  await w.reverse(desk, "Undo");
  expect(w.body(await desk.workbench.file())).toBe(w.body(input));
  await w.reverse(desk, "Redo");
  await rejectOurs(desk);
  const withoutComments = (xml) =>
    xml.replace(/<w:commentRange[^>]*>|<w:r>(<w:rPr><w:rStyle [^>]*><\/w:rPr>)?<w:commentReference[^>]*><\/w:r>/g, "");
  expect(withoutComments(w.body(await desk.workbench.file()))).toBe(withoutComments(w.body(input)));

  // One of theirs, by its number.
  await w.done(desk, "resolve_doc_changes", { action: "accept", changes: [2] });
  expect(await w.read(desk, { from: 3, to: 3, view: "markup" })).toContain("⟦deleted by Ann⟧60⟦/deleted⟧10 days");
});

for (const [profile, chapters] of [
  ["365-windows", 100],
  ["web", 3],
]) {
  test(`five people's formatting becomes styles, and no word changes (${profile})`, async ({ open }) => {
    test.slow();
    const font = (name) => `<w:rFonts w:ascii="${name}" w:hAnsi="${name}"/>`;
    const size = (halves) => `<w:sz w:val="${halves}"/>`;
    const prose = (chapter, nth) => {
      const [name, halves] = [
        ["Arial", 20],
        ["Georgia", 24],
        ["Verdana", 21],
        ["Cambria", 22],
        ["Tahoma", 23],
      ][nth % 5];
      const styled = (words, emphasis = "") => run(words, font(name) + emphasis + size(halves));
      return paragraph(
        styled(`Text ${chapter}.${nth} is `),
        styled("strong", "<w:b/>"),
        styled(" and "),
        styled("slanted", "<w:i/>"),
        styled("."),
      );
    };
    const chapter = (number) => [
      paragraph(run(`Chapter ${number}`, `<w:b/>${size(36)}`)),
      paragraph(run(`Part ${number}`, `<w:b/>${size(28)}`)),
      ...range(8).map((nth) => prose(number, nth)),
      paragraph(w.properties(number === 1 ? `<w:sectPr>${w.PAGE}</w:sectPr>` : '<w:jc w:val="center"/>'), w.PICTURE),
    ];
    const file = await w.document(range(chapters).flatMap(chapter).join(""));
    const [desk, before] = [await open(file, { profile, mode: "accept" }), w.body(await readFile(file))];
    const found = (await desk.use("verify_doc", {})).result;
    const fakes = (points) => found.match(new RegExp(`fake heading \\(bold, size ${points}\\): ([\\d, ]+) `))[1];
    const edits = [
      { paragraphs: fakes(18), style: "Heading 1" },
      { paragraphs: fakes(14), style: "Heading 2" },
      { with_style: "Normal", reset: true },
    ];
    const turn = await job(desk, ["format_doc", { edits }]);
    const saved = await desk.workbench.file();
    const xml = w.body(saved);
    expect(w.texts(xml)).toEqual(w.texts(before));
    for (const [style, words] of [
      ["Heading1", "Chapter"],
      ["Heading2", "Part"],
    ]) {
      expect(xml.split("</w:p>").filter((it) => it.includes(`"${style}"`) && it.includes(words))).toHaveLength(
        chapters,
      );
    }
    const kept = (xml) =>
      [/<w:b\/>[^t]*t>strong/, /<w:i\/>[^t]*t>slanted/, "<w:pict", "<w:sectPr", '"center"'].map((it) =>
        w.count(xml, it),
      );
    expect(kept(xml)).toEqual(kept(before));
    await expectNoNewErrors(file, saved);
    if (profile === "web") {
      expect(turn.calls[0].result).toContain("cannot be reset here: font, size");
      expect(xml).not.toMatch(/Arial|Georgia|Verdana|Cambria|Tahoma/);
    } else {
      expect(xml).not.toMatch(/<w:rFonts|<w:sz /);
    }
    await w.reverse(desk, "Undo");
    expect(w.body(await desk.workbench.file()).split("</w:p>")).toEqual(before.split("</w:p>"));
  });
}

test("a thesis gets captions, live references, contents and roman numbers up front", async ({ open }) => {
  const chapter = (it) => [
    w.heading(`Chapter ${it + 1}`),
    paragraph(run(`For this, see Figure ${it + 1}, and again Figure ${it + 1}.`)),
    paragraph(w.PICTURE),
    paragraph(run(it === 2 ? "Figure 7" : `Figure ${it + 1}: Result`)),
  ];
  const file = await w.document(
    [paragraph(run("Thesis")), paragraph(run("Thanks.")), ...range(3).flatMap(chapter), paragraph(run("End."))].join(
      "",
    ),
  );
  const desk = await open(file, { mode: "accept" });
  const { calls } = await job(
    desk,
    ["edit_doc_references", { action: "caption", items: range(3).map((it) => ({ paragraph: 6 + 4 * it })) }],
    [
      "edit_doc_references",
      {
        action: "cross_reference",
        items: range(3).map((it) => ({ paragraph: 4 + 4 * it, words: `Figure ${it + 1}`, target: 6 + 4 * it })),
      },
    ],
    ["edit_doc_layout", { page_numbers: "arabic" }],
    ["edit_doc_layout", { break_after_paragraph: 2, page_numbers: "roman" }],
    ["edit_doc_references", { action: "contents", items: [{ paragraph: 2, text: "Contents" }] }],
  );
  expect(calls[3].result).toContain("By hand: click in the section");
  const saved = await desk.workbench.file();
  const xml = w.body(saved);
  expect([w.count(xml, "SEQ Figure"), w.count(xml, " TOC "), w.count(xml, " REF ")]).toEqual([3, 1, 6]);
  for (const [, name] of xml.matchAll(/REF (\w+)/g)) expect(xml).toContain(`w:name="${name}"`);
  expect(w.texts(xml)).toEqual(expect.arrayContaining(["Figure 3", "For this, see Figure 3, and again Figure 3."]));
  const footers = [...xml.matchAll(/footerReference[^>]*r:id="(\w+)"/g)].map(([, id]) => {
    const link = part(saved, "word/_rels/document.xml.rels")
      .split("<")
      .find((it) => it.includes(`Id="${id}"`));
    return part(saved, `word/${link.match(/Target="(?:\/word\/)?(.*?)"/)[1]}`)
      .match(/PAGE[^<]*/)[0]
      .trim();
  });
  expect(footers).toEqual(["PAGE \\* roman", "PAGE"]);
  await expectNoNewErrors(file, saved);
  await w.reverse(desk, "Undo");
  expect(w.texts(w.body(await desk.workbench.file()))).toEqual(w.texts(w.body(await readFile(file))));

  // The references follow when a figure is added before them.
  await w.reverse(desk, "Redo");
  const first = w.texts(w.body(await desk.workbench.file())).lastIndexOf("Chapter 1") + 1;
  await job(
    desk,
    ["edit_doc_references", { action: "caption", items: [{ paragraph: first, text: "Map" }] }],
    ["edit_doc_references", { action: "update_fields" }],
  );
  expect(w.texts(w.body(await desk.workbench.file()))).toContain("For this, see Figure 4, and again Figure 4.");
});

test("eighty pages are proofread as tracked changes, notes too", async ({ open }) => {
  const planted = [5, 400, 795];
  const line = (it) =>
    paragraph(
      run(`Line ${it} has the ${planted.includes(it) ? "color" : "shade"} of “my favorite color”`),
      it % 100 === 5 ? w.noted((it + 95) / 100) + w.linked(" site") + w.field("CITATION Ada1", "(Ada)") : "",
      run("."),
    );
  const file = await w.document(range(800).map(line).join(""), {
    notes: range(8).map((it) => `Note ${it} on behavior.`),
  });
  const [desk, input] = [await open(file), await readFile(file)];
  await desk.turnSwitchOn();
  const edits = [
    ...planted.map((it) => ({ old_text: "the color", new_text: "the colour", paragraph: it + 1 })),
    { old_text: "behavior", new_text: "behaviour", part: "footnotes", all: true },
  ];
  expect((await job(desk, ["edit_doc_text", { edits }])).calls[0].asked).toBe(false);
  const saved = await desk.workbench.file();
  expect(w.texts(w.body(saved))).toEqual(w.texts(w.body(input)).map((it) => it.replace("the color", "the colour")));
  const notes = (bytes) => w.story(part(bytes, "word/footnotes.xml"));
  expect([w.count(notes(saved), "<w:t>behaviour"), w.count(notes(saved), "<w:delText>behavior")]).toEqual([8, 8]);
  expect(["<w:footnoteReference", "<w:hyperlink", "CITATION"].map((it) => w.count(w.body(saved), it))).toEqual([
    8, 8, 8,
  ]);
  await expectNoNewErrors(file, saved);
  for (const takeBack of [
    () => w.reverse(desk, "Undo"),
    () => w.reverse(desk, "Redo").then(() => w.done(desk, "resolve_doc_changes", { action: "reject", all: true })),
  ]) {
    await takeBack();
    const now = await desk.workbench.file();
    expect([w.body(now), notes(now)]).toEqual([w.body(input), notes(input)]);
  }
});

for (const profile of ["365-windows", "web"]) {
  test(`a document is made safe to send, or what survives is named (${profile})`, async ({ open }) => {
    const hidden = "<w:vanish/>";
    const content = [
      paragraph(run("Ac"), run("me", "<w:b/>"), run(" pays "), w.deleted("Acme twice"), w.inserted("once"), w.noted(1)),
      paragraph(
        w.commented(1, run("We accept")),
        run(" (bluff)", hidden),
        run(" the offer"),
        run(" for now", hidden),
        run("."),
      ),
      paragraph(w.properties(`<w:rPr>${hidden}</w:rPr>`), run("Our floor is 10.", hidden)),
      w.table(["Acme", "Us"]),
      paragraph(run("Signed."), profile === "web" ? w.textBox("For Acme") : ""),
    ];
    const file = await w.document(content.join(""), {
      notes: ["Acme Ltd."],
      comments: ["Acme is slow"],
      header: "Acme deal",
    });
    const desk = await open(file, { profile, mode: "accept" });
    const { calls, receipt } = await job(
      desk,
      ["resolve_doc_changes", { action: "accept", all: true }],
      ["edit_doc_comments", { edits: [{ action: "delete_all" }] }],
      ["edit_doc_structure", { action: "delete_hidden" }],
      ["edit_doc_text", { edits: [{ old_text: "Acme", new_text: "the Client", all: true }] }],
      ["verify_doc", {}],
    );
    expect(receipt).toContain("This cannot be undone.");
    const saved = await desk.workbench.file();
    const all = Object.values(unzipSync(saved))
      .map((it) => strFromU8(it))
      .join("");
    expect(all).not.toMatch(/<w:(ins|del|comment|commentReference) |Our floor/);
    await expectNoNewErrors(file, saved);
    if (profile === "web") {
      expect(receipt).toContain("“Acme” remains in “text box 1”.");
      expect(calls[2].result).toContain("remains in paragraph 2");
      expect(calls[4].result).toContain("hidden text in paragraph 2: “ (bluff) for now”");
      expect(w.count(all.replace(/<.*?>/gs, ""), "Acme")).toBe(1);
    } else {
      expect(all.replace(/<.*?>/gs, "")).not.toContain("Acme");
      expect(all).not.toContain("<w:vanish");
      expect(w.texts(w.body(saved))).toEqual([
        "the Client pays once",
        "We accept the offer.",
        "the Client",
        "Us",
        "Signed.",
      ]);
      await w.reverse(desk, "Undo");
      expect(await w.read(desk)).toContain(
        "⟦hidden⟧ (bluff)⟦/hidden⟧ the offer⟦hidden⟧ for now⟦/hidden⟧.\n[3] ⟦hidden⟧Our floor",
      );
    }
  });
}
