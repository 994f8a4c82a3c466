// Saved chats, the debug export and what was sent.

import { readFile } from "node:fs/promises";
import { Pane } from "../../crates/xtask/js/pane.js";
import { call, expect, FIX, never, saved, savedWhole, test, text } from "../support/desk.js";
import { part, sample, withRunsJoined } from "../support/files.js";

const body = (bytes) => withRunsJoined(part(bytes, "word/document.xml"));
const titles = (page) => page.locator(".chats .title");

/** Reloads the pane while Office holds its write, and waits until that has landed all the same. */
async function reloadDuringWrite(desk) {
  const { page, workbench } = desk;
  await expect.poll(async () => (await workbench.stats()).held).toBeGreaterThan(0);
  const { writes } = await workbench.stats();
  // The new pane's batches wait behind the one that is held.
  let release;
  const hasLanded = new Promise((resolve) => {
    release = resolve;
  });
  await desk.intercept(() => hasLanded);
  await page.reload();
  await workbench.ask("faults", {});
  await expect.poll(async () => (await workbench.stats()).writes).toBeGreaterThan(writes);
  release();
}

test("chats are listed, searched, renamed, reopened after a reload with Undo, and deleted", async ({ open }) => {
  const desk = await open(sample("docx"));
  const { pane, page } = desk;
  const first = await desk.turn("Fix the typo", [
    call("edit_doc_text", FIX),
    { reasoning: "Easy.", text: "Mended it." },
  ]);
  await savedWhole(page);
  await pane.button("New chat").click();
  await desk.turn("Another matter", [text("Yes?")]);
  await savedWhole(page);
  await page.reload();
  await expect(page.locator(".reply")).toHaveText("Yes?");

  await pane.button("Chats").click();
  await expect(page.locator(".chats h2")).toHaveText(["This document"]);
  await expect(titles(page)).toHaveText(["Another matter", "Fix the typo"]);
  await pane.field("Search chats").fill("MENDED");
  await pane.button("Rename").click();
  await pane.field("Name of the chat").fill("Proofs");
  await pane.button("Save").click();
  await pane.button("Proofs").click();
  await expect(page.locator(".reply")).toHaveText("Mended it.");
  expect(await pane.read(pane.turns)).toEqual(first);
  await desk.press("Undo");
  expect(body(await desk.workbench.file())).toBe(body(await readFile(sample("docx"))));
  desk.provider.allowsRewriting = true;
  await desk.context();
  expect(desk.provider.requests.at(-1).history.slice(0, 3)).toEqual(desk.provider.requests[1].history);

  await pane.button("Chats").click();
  await expect(titles(page)).toHaveText(["Proofs", "Another matter"]);
  await pane.button("Delete").first().click();
  await pane.button("Delete it").click();
  await expect(titles(page)).toHaveText(["Another matter"]);
  await pane.button("Back to the chat").click();
  await expect(pane.turns).toHaveCount(0);
});

test("a turn that a reload cuts off shows what was applied, and offers to continue", async ({ open }) => {
  const desk = await open(sample("docx"), { mode: "accept" });
  const { pane, page, provider } = desk;
  provider.script(call("edit_doc_text", FIX), { text: "Next", until: never });
  await pane.say("Fix all typos");
  await expect(page.locator(".reply")).toHaveText("Next");
  await saved(page, '"standing":"Applied"');
  await page.reload();
  await expect(page.locator(".notice")).toContainText("closed or reloaded before this turn ended");
  await expect(page.locator(".receipt")).toContainText("Edit 1 paragraph: done.");
  provider.script(text("That was all."));
  await pane.button("Continue").click();
  await expect(page.locator(".reply").last()).toHaveText("That was all.");
  expect(provider.lastMessage).toMatch(/in the spring.*Fix all typos$/s);
});

test("a write that a reload interrupts is on the receipt, and can be undone", async ({ open }) => {
  const desk = await open(sample("docx"), { mode: "accept" });
  await desk.workbench.ask("faults", { hang: "write" });
  desk.provider.script(call("edit_doc_text", FIX));
  await desk.pane.say("Fix it");
  await reloadDuringWrite(desk);
  await expect(desk.page.locator(".receipt")).toContainText("Edit 1 paragraph: done.");
  await desk.press("Undo");
  expect(body(await desk.workbench.file())).toBe(body(await readFile(sample("docx"))));
  await desk.context();
});

test("a Redo that a reload interrupts is found in the document", async ({ open }) => {
  const desk = await open(sample("docx"), { mode: "accept" });
  await desk.use("edit_doc_text", FIX);
  await desk.press("Undo");
  await desk.workbench.ask("faults", { hang: "write" });
  await desk.pane.button("Redo").click();
  await reloadDuringWrite(desk);
  await expect(desk.page.locator(".receipt")).toContainText("Edit 1 paragraph: done.");
  await desk.press("Undo");
  expect(body(await desk.workbench.file())).toBe(body(await readFile(sample("docx"))));
});

test("a slide that arrives after a reload is found, and can be undone", async ({ open }) => {
  const desk = await open(sample("pptx"), { mode: "accept" });
  await desk.workbench.ask("faults", { hang: "write" });
  desk.provider.script(
    call("build_slides", { slides: [{ layout: "Title and Content", title: "Late", texts: ["x"] }] }),
  );
  await desk.pane.say("Add it");
  await reloadDuringWrite(desk);
  await expect(desk.page.locator(".receipt")).toContainText("Add 1 slide: done.");
  const slides = async () => (await (await desk.workbench.ask("view")).json()).document.slides;
  expect(await slides()).toHaveLength(4);
  await desk.press("Undo");
  expect(await slides()).toHaveLength(3);
});

test("in a chat of another document, Undo says why it does not work", async ({ open }) => {
  const desk = await open(sample("docx"));
  await desk.use("edit_doc_text", FIX);
  await savedWhole(desk.page);
  // Each workbench has an origin of its own, so the stored chat is moved instead.
  await desk.page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const listings = (await done(indexedDB.open("deskhand")))
      .transaction("listings", "readwrite")
      .objectStore("listings");
    const [listing] = await done(listings.getAll());
    await done(listings.put(listing.replace("sample.docx", "other.docx"), JSON.parse(listing).value.id));
  });
  await desk.page.reload();
  await desk.pane.button("Chats").click();
  await expect(desk.page.locator(".chats h2")).toHaveText(["other.docx"]);
  await desk.pane.button("Go on").click();
  await desk.pane.button("Undo").click();
  await expect(desk.page.getByRole("alert")).toHaveText(
    "Cannot undo. This chat belongs to another document, “other.docx”.",
  );
  expect((await desk.workbench.stats()).writes).toBe(1);
});

test("two panes that go on with one chat, and change the settings, lose nothing", async ({ open, context }) => {
  const desk = await open(sample("docx"));
  desk.provider.allowsRewriting = true;
  await desk.turn("Shared", [text("Start.")]);
  await savedWhole(desk.page);
  const page = await context.newPage();
  await page.goto(desk.page.url());
  const second = new Pane(page);
  await second.button("Chats").click();
  await second.button("Shared").click();
  await expect(page.locator(".reply")).toHaveText("Start.");

  await desk.set("Behavior", "Pause a turn after this many tokens", "5000");
  await second.openSettings("Behavior");
  await page.getByLabel("Accept all edits").check();
  await second.button("Back to the chat").click();
  await desk.turn("Left", [text("From the first.")]);
  await savedWhole(desk.page);
  desk.provider.script(text("From the second."));
  await second.finish(await second.say("Right"));
  await savedWhole(page);
  await saved(page, "From the second.");
  await saved(page, "From the first.");

  await desk.page.reload();
  await expect(desk.page.locator(".reply")).toHaveText(["Start.", "From the first."]);
  await desk.pane.button("Chats").click();
  await expect(titles(desk.page)).toHaveText(["Shared (copy)", "Shared"]);
  await desk.pane.button("Back to the chat").click();
  await desk.pane.openSettings("Behavior");
  await expect(desk.page.getByLabel("Accept all edits")).toBeChecked();
  await expect(desk.pane.field("Pause a turn after this many tokens")).toHaveValue("5000");
});

test("one click copies a debug export without the key, and another one without the document", async ({
  open,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const desk = await open(sample("docx"), { key: "sk-secret" });
  await desk.turn("My key is sk-secret", [
    { reasoning: "About teh.", ...call("edit_doc_text", FIX) },
    text("Now “the spring”."),
  ]);
  const clipboard = () => desk.page.evaluate(() => navigator.clipboard.readText());
  await desk.pane.button("Copy a debug export").click();
  await expect(desk.page.getByRole("status")).toHaveText("Copied to the clipboard.");
  await expect(desk.page.getByText("It holds text from your document")).toBeVisible();
  expect(await clipboard()).toMatch(
    /^# Deskhand Debug Export.*1 from the user.*\dZ Reply after.*cache: 40 read.*Tool edit_doc_text: done.*My key is \[secret\].*<details>.*About teh/s,
  );
  await desk.pane.button("Copy without document text").click();
  await expect.poll(clipboard).toContain("characters left out");
  expect(await clipboard()).not.toMatch(/teh|spring|secret/);
});

test("where the clipboard is blocked, the export is shown for selection", async ({ open, page }) => {
  await page.addInitScript(() => {
    navigator.clipboard.writeText = () => Promise.reject(new DOMException("blocked", "NotAllowedError"));
  });
  const desk = await open(sample("docx"));
  await desk.context();
  await desk.pane.button("Copy a debug export").click();
  await expect(page.getByRole("status")).toContainText("The clipboard is blocked");
  await expect(desk.pane.field("Debug export")).toBeFocused();
  await expect(desk.pane.field("Debug export")).toHaveValue(/^# Deskhand Debug Export/);
});

test("each request's exact body can be seen from its turn", async ({ open }) => {
  const desk = await open(sample("docx"));
  await desk.context();
  await desk.use("read_doc_section", {});
  const turn = desk.pane.turns.last();
  await turn.getByText("What was sent").click();
  for (const index of [1, 0]) {
    await turn.getByLabel("Request").selectOption({ index });
    await expect.poll(() => turn.locator(".sent pre").textContent()).toBe(desk.provider.requests[index + 1].raw);
  }
});

test("a long chat opens at its end, and shows earlier messages without moving", async ({ open, page }) => {
  const desk = await open(sample("docx"));
  for (let turn = 1; turn <= 12; turn++) await desk.turn(`Message ${turn}`, [text(`Reply ${turn}.`)]);
  await savedWhole(page);
  await page.reload();
  await expect(page.locator(".reply").last()).toBeInViewport();
  await expect(desk.pane.turns).toHaveCount(10);
  const [earlier, third] = [desk.pane.button("Show earlier messages"), page.getByText("Message 3")];
  await earlier.scrollIntoViewIfNeeded();
  const { y } = await third.boundingBox();
  await earlier.click();
  await expect(page.locator(".message")).toHaveText(Array.from({ length: 12 }, (_, index) => `Message ${index + 1}`));
  await expect(earlier).toBeHidden();
  await expect.poll(async () => Math.abs((await third.boundingBox()).y - y)).toBeLessThan(2);
});
