import { readFile } from "node:fs/promises";
import { call, expect, test, text } from "./support/desk.js";
import { corpus, documentWith, expectNoNewErrors, part, sample, withRunsJoined } from "./support/files.js";

const run = (words, format = "") =>
  `<w:r>${format && `<w:rPr>${format}</w:rPr>`}<w:t xml:space="preserve">${words}</w:t></w:r>`;
const paragraph = (...content) => `<w:p>${content.join("")}</w:p>`;
const deleted = (words) =>
  `<w:del w:id="90" w:author="Ann" w:date="2025-01-01T00:00:00Z"><w:r><w:delText xml:space="preserve">${words}</w:delText></w:r></w:del>`;

const body = (bytes) => withRunsJoined(part(bytes, "word/document.xml"));
const edit = (desk, old_text, new_text, more) =>
  desk.use("edit_doc_text", { edits: [{ old_text, new_text, ...more }] });
const read = async (desk, input = {}) => (await desk.use("read_doc_section", input)).result;

test("fixing one word keeps both footnotes and the formatting around them", async ({ open }) => {
  const file = corpus("footnotes.docx");
  const desk = await open(file);
  expect((await edit(desk, "Ouch.", "Oops.")).result).toContain("[1] Oops⟦footnote 1⟧.⟦footnote 2⟧");
  const [before, after] = [await readFile(file), await desk.workbench.file()];
  expect(body(after)).toBe(body(before).replace("Ouch", "Oops"));
  expect(body(after).match(/<w:footnoteReference /g)).toHaveLength(2);
  expect(part(after, "word/footnotes.xml")).toBe(part(before, "word/footnotes.xml"));
  await expectNoNewErrors(file, after);
});

for (const profile of ["365-windows", "365-mac", "web", "2021"]) {
  test(`text is replaced across a tracked deletion, which stays (${profile})`, async ({ open }) => {
    const desk = await open(await documentWith(paragraph(run("World. Hello "), deleted("big World "), run("World"))), {
      profile,
    });
    expect(await edit(desk, "Hello World", "Hello Team")).toMatchObject({ status: "done" });
    expect(await read(desk, { view: "markup" })).toBe("[1] World. Hello ⟦deleted by Ann⟧big World ⟦/deleted⟧Team");
  });
}

test("a long passage with carets is replaced, and its near twin is not", async ({ open }) => {
  const start = Array.from({ length: 45 }, (_, index) => `x^${index} a`).join(" ");
  const file = await documentWith(paragraph(run(`${start} first`)) + paragraph(run(`${start} second`)));
  const desk = await open(file);
  await edit(desk, `${start} second`, "短");
  expect(await read(desk)).toBe(`[1] ${start} first\n[2] 短`);
  await desk.press("Undo");
  expect(body(await desk.workbench.file())).toBe(body(await readFile(file)));
});

test("emphasis stays on its words, and what is written stays text", async ({ open }) => {
  const content = [run("Pay "), run("within 30 days", "<w:b/>"), run(" of "), run("delivery", "<w:i/>")];
  const desk = await open(await documentWith(paragraph(...content) + paragraph()));
  const edits = [
    { old_text: "Pay within 30 days of delivery", new_text: "Please pay within 45 working days of receipt" },
    { old_text: "", new_text: "C:\\new <w:b/> & ^p 😀⟦br⟧next", paragraph: 2 },
  ];
  await desk.use("edit_doc_text", { edits });
  expect(await read(desk)).toBe(
    "[1] Please pay ⟦b⟧within 45 working days⟦/b⟧ of ⟦i⟧receipt⟦/i⟧\n[2] C:\\new <w:b/> & ^p 😀⟦br⟧next",
  );
});

for (const [name, old_text = "e", new_text = "ë", isExact = true] of [
  ["Comment024.docx"],
  ["Comment028.docx"],
  ["ComplexNumberedLists.docx"],
  ["HC031-Complicated-Document.docx"],
  ["TableOfContents.docx"],
  ["TaskPlanTemplate.docx", "任务", "工作"],
  ["footnotes.docx", "c", "cc"],
  ["tbl-cell-access.docx", "1", "one"],
  // These two change words inside tracked insertions.
  ["RP015-MoveFrom-MoveTo.docx", "e", "ë", false],
  ["RP047-Inserted-and-Deleted-Paragraph-Mark.docx", "d", "ð", false],
]) {
  test(`${name} is edited all over, and Undo keeps its promise`, async ({ open }) => {
    const desk = await open(corpus(name), { mode: "accept" });
    await desk.workbench.ask("track", { on: false });
    expect(await edit(desk, old_text, new_text, { all: true })).toMatchObject({ status: "done" });
    await expect(desk.page.getByText("Undo is approximate: words of a tracked insertion")).toHaveCount(isExact ? 0 : 1);
    expect(body(await desk.workbench.file())).toContain(new_text);
    await expectNoNewErrors(corpus(name), await desk.workbench.file());
    await desk.press("Undo");
    const compared = (bytes) => (isExact ? body(bytes).split("<w:r>") : body(bytes).replace(/<.*?>/g, ""));
    expect(compared(await desk.workbench.file())).toEqual(compared(await readFile(corpus(name))));
  });
}

test("an edit follows its paragraph when others are typed above it", async ({ open }) => {
  const desk = await open(await documentWith(paragraph(run("Title")) + paragraph(run("a fee")).repeat(2)));
  const { finish } = await desk.propose("edit_doc_text", {
    edits: [{ old_text: "fee", new_text: "cost", paragraph: 3 }],
  });
  await desk.workbench.ask("type", { ref: "1:Title", text: "One\nTwo" });
  expect((await finish("approve")).receipt).toContain("Paragraph 4");
  expect(await read(desk)).toBe("[1] One\n[2] Two\n[3] a fee\n[4] a cost");
});

test("a paragraph that is gone does not keep the rest of its turn from being undone", async ({ open }) => {
  const desk = await open(await documentWith(paragraph(run("a fee")) + paragraph(run("the tax"))), { mode: "accept" });
  const change = (old_text, new_text) => call("edit_doc_text", { edits: [{ old_text, new_text }] });
  await desk.turn("Go on", [change("fee", "cost"), change("tax", "levy"), text("Done.")]);
  await desk.workbench.ask("type", { ref: "2:the levy", text: "Other\nwords" });
  await desk.pane.button("Undo").click();
  await expect(desk.page.getByRole("alert")).toHaveText(
    "Undone: Edit 1 paragraph (Paragraph 1). The rest: Cannot undo: Paragraph 2 cannot be found any more.",
  );
  expect(await read(desk)).toBe("[1] a fee\n[2] Other\n[3] words");
});

test("Redo brings back all of a change that was undone in two goes", async ({ open }) => {
  const desk = await open(await documentWith(paragraph(run("a fee")) + paragraph(run("the fee"))), { mode: "accept" });
  await edit(desk, "fee", "cost", { all: true });
  await desk.workbench.ask("type", { ref: "1:cost", text: "fee" });
  await desk.press("Undo");
  await desk.press("Redo");
  expect(await read(desk)).toBe("[1] a cost\n[2] the cost");
});

test("with Track Changes on, an edit needs no card, and the receipt does not promise an exact undo", async ({
  open,
}) => {
  const desk = await open(await documentWith(paragraph(run("a fee"))));
  await desk.workbench.ask("track", { on: true });
  expect(await edit(desk, "fee", "cost")).toMatchObject({ asked: false, status: "done" });
  await expect(desk.page.locator(".receipt")).toContainText("Undo is approximate: Track Changes is on");
  expect([await read(desk), await read(desk, { view: "original" })]).toEqual([
    "[1] ⟦has tracked changes⟧a cost",
    "[1] ⟦has tracked changes⟧a fee",
  ]);
  await desk.press("Undo");
  expect(await read(desk)).toBe("[1] ⟦has tracked changes⟧a fee");
});

test("without Word's XML the document can be read but not edited", async ({ open }) => {
  const desk = await open(sample("docx"));
  await desk.workbench.ask("faults", { fail_member: "Body.getOoxml" });
  expect((await desk.context()).state).toContain("in teh spring");
  expect(await edit(desk, "teh", "the")).toMatchObject({
    asked: false,
    result: expect.stringContaining("cannot be edited without risk"),
  });
});

test("the selection says where it is, and a paragraph that a reply names is a link", async ({ open }) => {
  const desk = await open(sample("docx"));
  await desk.workbench.ask("select", { ref: "4:five-year lease" });
  expect((await desk.context()).selection).toContain("Selected: “five-year lease”, in paragraph 4.\n[4] The landlord");
  await desk.workbench.ask("select", { ref: "6-7" });
  expect((await desk.context()).selection).toMatch(/all of paragraphs 6 to 7.\n\[6\] .*Serve.*\n\[7\] .*Hire/);
  await desk.turn("Where?", [text("See paragraph 9.")]);
  await desk.pane.button("paragraph 9").click();
  await expect.poll(async () => (await desk.workbench.stats()).selection).toBe("9");
});

test("notes and headers are read and searched", async ({ open }) => {
  const desk = await open(corpus("HC031-Complicated-Document.docx"));
  for (const [name, label] of [
    ["footnotes", "footnote"],
    ["endnotes", "endnote"],
    ["headers", "header"],
    ["comments", "comment"],
    ["text_boxes", "text box"],
  ]) {
    expect(await read(desk, { part: name })).toMatch(new RegExp(`^\\[${label} \\d`));
  }
  expect((await desk.use("search_doc_text", { query: "FOOTNOTE" })).result).toContain("[footnote 1]");
});
