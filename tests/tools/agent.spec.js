// The loop's limits, retries and checks.

import { readFile } from "node:fs/promises";
import { call, expect, FIX, refusal, test, text } from "../support/desk.js";
import { part, sample } from "../support/files.js";

test("300 steps go on against a small context, through the Deep question", async ({ open }) => {
  test.slow();
  const desk = await open(sample("docx"), { mode: "accept" });
  const { provider } = desk;
  const REQUEST = "Review the whole document, word for word.";
  let steps = 0;
  provider.allowsRewriting = true;
  provider.improvise = ({ raw, body }) => {
    if (raw.length > 30_000) return refusal(400, "This model's maximum context length is 8000 tokens.");
    if (!body.tools) return text("The summary so far.");
    expect(body.messages[1].content.endsWith(REQUEST)).toBe(true);
    if (raw.includes("No further tool call will run")) return text("Wrapped up.");
    return ++steps === 1 ? call("edit_doc_text", FIX) : call("read_doc_section", { from: 3, to: 4 });
  };
  const turn = await desk.say(REQUEST);
  for (const [taken, choice] of [
    [100, "continue"],
    [200, "continue"],
    [300, "wrap up"],
  ]) {
    expect(await desk.card()).toMatchObject({ kind: "pause", title: `This turn has taken ${taken} steps` });
    await desk.answer(choice);
  }
  expect(await desk.ended(turn)).toMatchObject({
    end: "answered",
    size: "deep",
    text: "Wrapped up.",
    calls: Array(300).fill({ status: "done" }),
  });
  expect(provider.requests.at(-1).raw).toMatch(/The summary so far.*Edit 1 paragraph \(Paragraph 3\): done/);
  expect(await desk.knowsContextSize()).toBe(true);
});

test("a slip that an edit leaves goes back to the model, and a clean edit costs no request", async ({ open }) => {
  const desk = await open(sample("docx"), { mode: "accept" });
  const edit = (old_text, new_text) => call("edit_doc_text", { edits: [{ old_text, new_text }] });
  const turn = await desk.turn("Fix the typo", [
    edit("teh", "the the"),
    text("Fixed."),
    edit("the the", "the"),
    text("Mended."),
  ]);
  expect(turn).toMatchObject({ size: "quick", end: "answered", text: "Fixed.\n\nMended.", notices: [] });
  expect(desk.provider.requests[2].body.messages.at(-1).content).toContain("paragraph 3 now has a doubled word");
});

test("a write that fails half-way on a busy host is tried again, and nothing is applied twice", async ({ open }) => {
  const desk = await open(sample("docx"));
  const edits = [
    { old_text: "teh spring", new_text: "teh early spring" },
    { old_text: "June meeting", new_text: "June board meeting" },
  ];
  await desk.workbench.ask("faults", { fail_write: { after: 1, times: 1, code: "ServiceNotAvailable" } });
  const turn = await desk.turn("Go on", [call("edit_doc_text", { edits }), text("Done.")]);
  expect(turn).toMatchObject({
    calls: [{ status: "done" }],
    receipt: "Edit 2 paragraphs: done.\nParagraph 3\nParagraph 24",
  });
  expect(part(await desk.workbench.file(), "word/document.xml").match(/early|board (?=<|meeting)/g)).toHaveLength(2);
});

test("a call is stopped after 120 seconds, not counting the card, and starts no write later", async ({ open }) => {
  const desk = await open(sample("docx"), { hasFakeClock: true });
  const { turn } = await desk.propose("edit_doc_text", FIX);
  await desk.fastForward(600_000);
  await desk.workbench.ask("faults", { hang: "any" });
  await desk.answer("approve");
  await expect.poll(async () => (await desk.workbench.stats()).held).toBeGreaterThan(0);
  await desk.fastForward(121_000);
  expect((await desk.ended(turn)).end).toBe("answered");
  expect(desk.provider.lastMessage).toContain("stopped after 120 seconds without an answer. The outcome is unknown.");
  await desk.workbench.ask("faults", {});
  await expect.poll(async () => (await desk.read(turn)).receipt).toContain("Nothing was changed.");
  expect(await desk.workbench.file()).toEqual(await readFile(sample("docx")));
});
