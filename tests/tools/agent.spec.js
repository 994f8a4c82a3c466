// The loop's cards, limits and retries, through the pane.

import { readFile } from "node:fs/promises";
import { call, expect, FIX, refusal, test, text } from "../support/desk.js";
import { part, sample } from "../support/files.js";

const READ = call("read_doc_section", { from: 1, to: 1 });
const options = (...labels) => labels.map((label) => ({ label }));

test("questions take one choice, several, or the user's own words", async ({ open }) => {
  const desk = await open(sample("docx"));
  const { pane, page } = desk;
  const questions = [
    {
      header: "Tone",
      question: "How formal?",
      options: [{ label: "Formal", description: "For the board" }, { label: "<b>Casual</b>" }],
    },
    { header: "Parts", question: "Which parts?", options: options("Summary", "Goals", "Budget"), multi_select: true },
    { header: "Length", question: "How long?", options: options("Short", "Long") },
  ];
  const { turn } = await desk.propose("ask_user_question", { questions });
  await expect(pane.button("Answer")).toBeDisabled();
  for (const label of ["Formal", "<b>Casual</b>", "Budget", "Summary", "Short"]) await page.getByLabel(label).check();
  await pane.field("Other").nth(1).fill("the title");
  await pane.field("Other").nth(2).fill("One page");
  await pane.button("Answer").click();
  await expect(turn).toHaveAttribute("data-end", "answered");
  expect(desk.provider.lastMessage).toBe("[Tone] <b>Casual</b>\n[Parts] Summary, Budget, the title\n[Length] One page");
});

test("the second half of a double click approves nothing", async ({ open }) => {
  const desk = await open(sample("docx"));
  const { finish } = await desk.propose("edit_doc_text", FIX);
  await desk.pane.button("Approve").dispatchEvent("click", { detail: 2 });
  expect((await finish("reject")).calls[0].status).toBe("rejected");
});

test("a fixed limit ends the turn with a Continue button", async ({ open }) => {
  const desk = await open(sample("docx"), { stepLimit: 2 });
  expect(await desk.turn("Read on", [READ, READ])).toMatchObject({ end: "step_limit" });
  desk.provider.script(READ, text("Done."));
  await desk.pane.button("Continue").click();
  await expect(desk.pane.turns).toHaveAttribute("data-end", "answered");
  await expect(desk.pane.button("Continue")).toBeHidden();
});

test("300 steps go on against a small context, through the Deep question", async ({ open }) => {
  test.slow();
  const desk = await open(sample("docx"), { mode: "accept" });
  const { pane, provider } = desk;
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
  const turn = await pane.say(REQUEST);
  for (const [taken, choice] of [
    [100, "Continue"],
    [200, "Continue"],
    [300, "Wrap up"],
  ]) {
    await expect(pane.card).toContainText(`This turn has taken ${taken} steps`, { timeout: 100_000 });
    await pane.button(choice).click();
  }
  await expect(turn).toHaveAttribute("data-end", "answered");
  expect(await pane.read(turn)).toMatchObject({
    size: "deep",
    text: "Wrapped up.",
    calls: Array(300).fill({ status: "done" }),
  });
  expect(provider.requests.at(-1).raw).toMatch(/The summary so far.*Edit 1 paragraph \(Paragraph 3\): done/);
  await expect(desk.page.getByRole("meter")).toBeVisible();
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

test("a call is stopped after 120 seconds, not counting the card, and starts no write later", async ({
  open,
  page,
}) => {
  await page.clock.install();
  const desk = await open(sample("docx"));
  const { turn } = await desk.propose("edit_doc_text", FIX);
  await page.clock.fastForward(600_000);
  await desk.workbench.ask("faults", { hang: "any" });
  await desk.pane.button("Approve").click();
  await expect.poll(async () => (await desk.workbench.stats()).held).toBeGreaterThan(0);
  await page.clock.fastForward(121_000);
  await expect(turn).toHaveAttribute("data-end", "answered");
  expect(desk.provider.lastMessage).toContain("stopped after 120 seconds without an answer. The outcome is unknown.");
  await desk.workbench.ask("faults", {});
  await expect(turn.locator(".receipt")).toContainText("Nothing was changed.");
  expect(await desk.workbench.file()).toEqual(await readFile(sample("docx")));
});

test("a card is refused when the pane is closed", async ({ open }) => {
  const desk = await open(sample("docx"));
  desk.provider.script({ calls: Array(2).fill({ name: "edit_doc_text", input: FIX }) }, text("Nobody was there."));
  const turn = await desk.pane.say("Fix it");
  await expect(desk.pane.card).toBeVisible();
  await desk.workbench.ask("visibility", { visible: false });
  await expect(turn).toHaveAttribute("data-end", "answered");
  expect((await desk.pane.read(turn)).calls).toMatchObject([
    { asked: true, status: "refused" },
    { asked: false, status: "refused" },
  ]);
  expect((await desk.workbench.stats()).writes).toBe(0);
});

test("after 20 rejections the pane blocks, says so, and offers a reset", async ({ open }) => {
  const desk = await open(sample("docx"));
  const edit = call("edit_doc_text", FIX);
  for (let turns = 0; turns < 6; turns++)
    expect((await desk.turn("Fix it", [edit, edit, edit], "reject")).end).toBe("denied");
  const turn = await desk.turn("Fix it", [edit, edit, edit, text("Blocked.")], "reject");
  expect(turn.calls.map((call) => call.status)).toEqual(["rejected", "rejected", "refused"]);
  await expect(desk.page.getByRole("alert")).toContainText("whatever would ask is blocked");
  await desk.pane.button("Reset").click();
  expect(await desk.use("edit_doc_text", FIX)).toMatchObject({ asked: true, status: "done" });
});
