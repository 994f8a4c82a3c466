import { readFile } from "node:fs/promises";
import { ALSO_IN_BROWSER, call, expect, test, text } from "../support/desk.js";
import { body, deleted, edit, paragraph, read, run } from "../support/documents.js";
import { corpus, documentWith, expectNoNewErrors, part, sample } from "../support/files.js";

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

test("an edit follows its paragraph when others are typed above it", async ({ open }) => {
  const desk = await open(await documentWith(paragraph(run("Title")) + paragraph(run("a fee")).repeat(2)));
  const { finish } = await desk.propose("edit_doc_text", {
    edits: [{ old_text: "fee", new_text: "cost", paragraph: 3 }],
  });
  await desk.workbench.ask("type", { ref: "1:Title", text: "One\nTwo" });
  expect((await finish("approve")).receipt).toContain("Paragraph 4");
  expect(await read(desk)).toBe("[1] One\n[2] Two\n[3] a fee\n[4] a cost");
});

test(
  "a paragraph that is gone does not keep the rest of its turn from being undone",
  ALSO_IN_BROWSER,
  async ({ open }) => {
    const desk = await open(await documentWith(paragraph(run("a fee")) + paragraph(run("the tax"))), {
      mode: "accept",
    });
    const change = (old_text, new_text) => call("edit_doc_text", { edits: [{ old_text, new_text }] });
    await desk.turn("Go on", [change("fee", "cost"), change("tax", "levy"), text("Done.")]);
    await desk.workbench.ask("type", { ref: "2:the levy", text: "Other\nwords" });
    const turn = await desk.reverse("Undo");
    expect((await desk.card()).notes).toBe(
      "Paragraph 2 cannot be found any more, or not for certain. That part is left alone.",
    );
    await desk.answer("approve");
    expect(await desk.card()).toBeUndefined();
    expect((await desk.receipt(turn)).lines.map((line) => line.status)).toEqual(["undone.", "done."]);
    expect(await read(desk)).toBe("[1] a fee\n[2] Other\n[3] words");
  },
);

test("Redo brings back what Undo took, and not what the user took back", async ({ open }) => {
  const desk = await open(await documentWith(paragraph(run("a fee")) + paragraph(run("the fee"))), { mode: "accept" });
  await edit(desk, "fee", "cost", { all: true });
  await desk.workbench.ask("type", { ref: "1:cost", text: "fee" });
  await desk.press("Undo");
  await desk.press("Redo");
  expect(await read(desk)).toBe("[1] a fee\n[2] the cost");
});

test("an edit that skipped its card is not written once Track Changes has gone off", async ({ open }) => {
  const file = await documentWith(paragraph(run("a fee")));
  const desk = await open(file);
  await desk.workbench.ask("track", { on: true });
  const { syncs } = await desk.workbench.stats();
  // The message takes three round trips and the plan one. The fifth is the recheck.
  await desk.intercept(async (batch) => {
    const sent = (await desk.workbench.stats()).syncs - syncs;
    if (sent === 4 && /getOoxml/i.test(batch)) await desk.workbench.ask("track", { on: false });
  });
  expect(await edit(desk, "fee", "cost")).toMatchObject({
    asked: false,
    result: expect.stringContaining("Track Changes was switched off in the meantime"),
  });
  expect(body(await desk.workbench.file())).toBe(body(await readFile(file)));
});

test("a translation moves emphasis to the matching words", async ({ open }) => {
  const content = [run("Pay "), run("within 30 days", "<w:b/>"), run(" of "), run("delivery", "<w:i/>")];
  const file = await documentWith(paragraph(...content));
  const desk = await open(file, { mode: "accept" });
  const german = "Nach ⟦i⟧Lieferung⟦/i⟧ ⟦b⟧innerhalb von 30 Tagen⟦/b⟧ zahlen";
  for (const on of [false, true]) {
    await desk.workbench.ask("track", { on });
    const { result } = await edit(desk, "Pay within 30 days of delivery", german);
    expect(result).toContain(`${on ? "⟦has tracked changes⟧" : "[1] "}${german}`);
    await desk.press("Undo");
    expect(body(await desk.workbench.file())).toBe(body(await readFile(file)));
  }
});

test("a write that fails half-way is taken back, whatever its kind", async ({ open }) => {
  const desk = await open(sample("docx"), { mode: "accept" });
  const before = body(await readFile(sample("docx")));
  for (const [name, input] of [
    ["edit_doc_text", { edits: [{ old_text: "We", new_text: "They", all: true }] }],
    ["format_doc", { edits: [{ text: "lease", bold: true }] }],
    ["edit_doc_structure", { action: "move", paragraphs: "4", after_paragraph: 10 }],
    ["edit_doc_comments", { edits: [3, 4].map((paragraph) => ({ action: "add", paragraph, text: "Why?" })) }],
  ]) {
    await desk.workbench.ask("faults", { fail_write: { after: 1 } });
    expect((await desk.use(name, input)).result).toContain("What had been written was taken back.");
    expect(body(await desk.workbench.file()), name).toBe(before);
  }
});

test("the checker sends back what a turn did to the structure", async ({ open }) => {
  const desk = await open(sample("docx"), { mode: "accept" });
  const insert = call("insert_doc_content", { markdown: "### Deep\n\n• typed", after_paragraph: 4 });
  await desk.turn("Add it", [insert, text("Done."), text("I will leave it.")]);
  expect(desk.provider.lastMessage).toContain("paragraph 5 now has a skipped heading level, 1 to 3");
  expect(desk.provider.lastMessage).toContain("paragraph 6 now has a typed bullet or number");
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

test(
  "the selection says where it is, and a paragraph that a reply names is a link",
  ALSO_IN_BROWSER,
  async ({ open }) => {
    const desk = await open(sample("docx"));
    await desk.workbench.ask("select", { ref: "4:five-year lease" });
    expect((await desk.context()).selection).toContain(
      "Selected: “five-year lease”, in paragraph 4.\n[4] The landlord",
    );
    await desk.workbench.ask("select", { ref: "6-7" });
    expect((await desk.context()).selection).toMatch(/all of paragraphs 6 to 7.\n\[6\] .*Serve.*\n\[7\] .*Hire/);
    await desk.turn("Where?", [text("See paragraph 9.")]);
    await desk.follow(desk.turnAt(2), "paragraph 9");
    await expect.poll(async () => (await desk.workbench.stats()).selection).toBe("9");
  },
);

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
