// The cards, buttons and switches with which a person steers a turn.

import { readFile } from "node:fs/promises";
import { call, expect, FIX, refusal, test, text } from "../support/desk.js";
import { body, edit, paragraph, read, run } from "../support/documents.js";
import { documentWith, part, sample } from "../support/files.js";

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

test("the switch shows and sets Track Changes, and only a tracked edit skips its card", async ({ open, page }) => {
  const file = await documentWith(paragraph(run("a fee")));
  const desk = await open(file);
  const toggle = page.getByRole("switch", { name: "Track changes" });
  await expect(toggle).not.toBeChecked();
  await toggle.click();
  await expect(toggle).toBeChecked();
  expect(part(await desk.workbench.file(), "word/settings.xml")).toContain("<w:trackRevisions");
  expect(await edit(desk, "fee", "cost")).toMatchObject({ asked: false, status: "done" });
  expect([await read(desk), await read(desk, { view: "original" })]).toEqual([
    "[1] ⟦has tracked changes⟧a cost",
    "[1] ⟦has tracked changes⟧a fee",
  ]);
  const comment = { edits: [{ action: "add", paragraph: 1, text: "Why?" }] };
  expect(await desk.use("edit_doc_comments", comment, "reject")).toMatchObject({ asked: true, status: "rejected" });

  // The user switches it off in Word. Undo still leaves no trace.
  await desk.workbench.ask("track", { on: false });
  await page.evaluate(() => window.dispatchEvent(new Event("focus")));
  await expect(toggle).not.toBeChecked();
  await desk.press("Undo");
  expect(body(await desk.workbench.file())).toBe(body(await readFile(file)));
  await expect(toggle).not.toBeChecked();
});

test("a long turn pauses on a card, and a meter shows once the provider has told its context size", async ({
  open,
  page,
}) => {
  const desk = await open(sample("docx"));
  desk.provider.script(refusal(400, "This model's maximum context length is 900000 tokens."));
  desk.provider.allowsRewriting = true;
  desk.provider.improvise = ({ raw, body }) =>
    !body.tools || raw.includes("No further tool call will run") ? text("Wrapped up.") : READ;
  const turn = await desk.pane.say("Review the whole document, word for word.");
  await expect(desk.pane.card).toContainText("This turn has taken 100 steps");
  await desk.pane.button("Wrap up").click();
  await expect(turn).toHaveAttribute("data-end", "answered");
  await expect(page.getByRole("meter")).toBeVisible();
});
