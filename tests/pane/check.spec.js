import { unzipSync } from "fflate";
import { batchesOf, expectSameBatches } from "../support/batches.js";
import { blank, NO_BODY, NO_CELLS, ONE_SLIDE, rewritten } from "../support/blank.js";
import { expect, never, test, text } from "../support/desk.js";
import { expectNoNewErrors, part, sample } from "../support/files.js";

async function enter({ pane }) {
  await pane.button("Settings").click();
  await pane.button("Check this Office").click();
}

async function run(desk) {
  await desk.pane.button("Run the check").click();
  await expect(desk.page.locator(".check :is(textarea, [role=alert])").first()).toBeVisible({ timeout: 150_000 });
  const [report] = await desk.pane.field("Report").evaluateAll((fields) => fields.map((field) => field.value));
  return report ?? desk.page.getByRole("alert").textContent();
}

/** The profile under which each host's run is also the contract between office.js and the native backend. */
const COMPARED = { docx: "365-mac", xlsx: "web", pptx: "365-windows" };

async function nativeBatches(openHeadless, file, profile) {
  const desk = await openHeadless(file, { profile, connect: false });
  const batches = [];
  await desk.interceptAll((body) => void batches.push(body));
  await desk.selfTest();
  return batches;
}

const observed = (report) =>
  Object.fromEntries([...report.matchAll(/^- (.*)\n {2}Observed: (.*)/gm)].map(([, name, seen]) => [name, seen]));

const WORD = {
  "A page break in a paragraph's text": "U+000C",
  "A section break in a paragraph's text": "U+000C",
  "A column break in a paragraph's text": "U+000E",
  "An inline picture in a paragraph's text": "nothing",
  "Deleting the body's last paragraph": "it is emptied",
  "Deleting a cell's last paragraph": "it is emptied",
  "Deleting the paragraph between two tables": "1 table",
  "Searching for hidden text": "0 matches",
  "Replacing a word by XML with a tracked insertion": "1 paragraph, 1 insertion",
};
const EXCEL = {
  "Writing “007”, “50%” and “TRUE”": "7, 0.5, TRUE",
  "Writing 16 digits as a string": "1234567890123450",
  "Writing “007” and “=1” to cells formatted as text": '"007", "=1"',
  "Writing into a spill": "#SPILL!, 9",
  "Writing to a locked cell": "it is refused as AccessDenied",
  "The serial number of 1 January 2000": "36526",
};
const slideProbes = (separator, comment) => ({
  "Formatting of a replaced substring": "bold is kept, and does not spread",
  "Between a shape's paragraphs": separator,
  "Exporting a slide and importing it again": `notes kept, comment ${comment}, link to it lost`,
});

for (const [kind, profile, skipped, probes, line] of [
  ["docx", "365-mac", 0, { ...WORD, "Deleting one's own tracked insertion": "it leaves no trace" }, "Platform: Mac"],
  ["docx", "2021", 12, WORD, "Edit with Track Changes on: skipped\n  It needs WordApi 1.6."],
  ["xlsx", "web", 0, EXCEL, "ExcelApi 1.21"],
  ["xlsx", "2021", 0, EXCEL, "ExcelApi 1.14"],
  ["pptx", "365-windows", 0, slideProbes("U+000D", "kept"), "PowerPointApi 1.10"],
  ["pptx", "web", 0, slideProbes("U+000A", "lost"), "Platform: OfficeOnline"],
  ["pptx", "2021", 15, {}, "render is not offered here: it needs PowerPointApi 1.8."],
]) {
  test(`the table passes in a blank ${kind}, and leaves it blank (${profile})`, async ({
    open,
    openHeadless,
    page,
  }) => {
    const file = await blank(kind);
    const desk = await open(file, { profile, connect: false });
    await enter(desk);
    const sent = batchesOf(page);
    const report = await run(desk);
    if (COMPARED[kind] === profile) expectSameBatches(await nativeBatches(openHeadless, file, profile), sent);
    expect(report).toMatch(
      new RegExp(`^[1-9]\\d* passed, 0 failed, ${skipped} skipped. The file is blank again.$`, "m"),
    );
    expect(report).toMatch(
      /^Deskhand \d.* in \w+\nPlatform: \w+\nOffice version: 16\.[\d.]+\n.*\nLocale: en-US .*\nWeb view: Mozilla/,
    );
    expect(report).toContain(line);
    expect(report).not.toMatch(/Secret|Workbench User|Office reported/);
    expect(observed(report)).toMatchObject({
      ...probes,
      "Keeping a key in IndexedDB": "a CryptoKey is stored, and decrypts",
    });

    const saved = await desk.workbench.file();
    const shown = Object.keys(unzipSync(saved)).filter((name) =>
      /document.xml$|slides\/[^/]*$|sheets\/sheet/.test(name),
    );
    expect(shown.map((name) => part(saved, name)).join("")).not.toMatch(/<(w:t|w:tbl|w:drawing|a:t|v|f)[ >]|txBox/);
    await expectNoNewErrors(file, saved);
    await desk.pane.button("Back to the chat").click();
    await expect(page.locator(".turn")).toHaveCount(0);
  });
}

test("the test slides are a valid file, and stay valid once imported", async ({ open, page }) => {
  const file = await blank("pptx");
  const desk = await open(file, { profile: "2021", connect: false });
  await enter(desk);
  await desk.workbench.ask("faults", { fail_member: "Slide.delete" });
  const sent = page.waitForRequest((request) => /InsertSlidesFromBase64/i.test(request.postData() ?? ""));
  expect(await run(desk)).toContain("The check could not remove 2 extra slides.");
  await expectNoNewErrors(file, Buffer.from((await sent).postData().match(/UEsDB[\w+/=]+/)[0], "base64"));
  await expectNoNewErrors(file, await desk.workbench.file());
});

test("a file that is not blank is refused, and is not written to", async ({ open }) => {
  const header = "$1<sheetData/><headerFooter><oddHeader>Mine</oddHeader></headerFooter></worksheet>";
  for (const [file, found, profile] of [
    [sample("docx"), /text.*a table/],
    [await rewritten("docx", [NO_BODY]), /has a header\./],
    [sample("xlsx"), /2 filled sheets/],
    [await rewritten("xlsx", [NO_CELLS[1], [...NO_CELLS[0].slice(0, 2), header]]), /has a header or a footer\./],
    [sample("pptx"), /2 extra slides, text/],
    [await rewritten("pptx", ONE_SLIDE), /has text\./, "2021"],
  ]) {
    const desk = await open(file, { profile, connect: false });
    await enter(desk);
    const refusal = await run(desk);
    expect(refusal).toMatch(found);
    expect(refusal).toContain("Open a new, blank file");
    expect((await desk.workbench.stats()).writes).toBe(0);
  }
});

test("a fault fails its cases, what cannot be removed is named, and Copy tells the truth", async ({
  open,
  page,
  context,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  const desk = await open(await blank("docx"), { connect: false });
  await enter(desk);
  await desk.workbench.ask("faults", { fail_member: "Range.insertText" });
  const report = await run(desk);
  expect(report).toContain("- Replace a word: failed\n  edit_doc_text: Office reported GeneralException.\n");
  expect(report).toContain("- Fill an empty paragraph: failed\n  Undo: Office reported GeneralException.\n");
  expect(report).toContain("- Search: passed");
  expect((await desk.pane.field("Report").boundingBox()).height).toBeGreaterThan(80);
  expect(report).toContain("The file is blank again.");

  await desk.pane.button("Copy the report").click();
  await expect(page.getByText("Copied.")).toBeVisible();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(report);
  await page.evaluate(() => {
    navigator.clipboard.writeText = () => Promise.reject(new DOMException("blocked", "NotAllowedError"));
  });
  await desk.pane.button("Copy the report").click();
  await expect(page.getByText("The clipboard is blocked")).toBeVisible();
  await expect(desk.pane.field("Report")).toBeFocused();

  await desk.workbench.ask("faults", { fail_member: "Body.clear" });
  expect(await run(desk)).toContain(
    "1 passed, 0 failed, 0 skipped. Ended early. The check could not remove text, 2 paragraphs.",
  );
  await desk.workbench.ask("faults", {});
  expect(await run(desk)).toContain("This file is not blank: it has text");
});

test("the check and a turn exclude each other, and Stop leaves the file blank", async ({ open, page, provider }) => {
  const desk = await open(await blank("docx"));
  const { pane, workbench } = desk;
  provider.script({ text: "One moment", until: never });
  await pane.say("Hello");
  await enter(desk);
  await expect(page.getByRole("heading", { name: "Check this Office" })).toBeFocused();
  await expect(pane.button("Run the check")).toBeDisabled();
  await pane.button("Run the check").press("Enter");
  await expect(page.getByRole("status")).toContainText("when the chat has finished");
  await pane.button("Back to the chat").click();
  await pane.button("Stop").click();

  await enter(desk);
  await workbench.ask("faults", { hang: "write" });
  await pane.button("Run the check").press("Enter");
  await expect.poll(async () => (await workbench.stats()).held).toBe(1);
  await pane.button("Back to the chat").click();
  await pane.message.fill("Too early");
  await pane.message.press("Enter");
  await enter(desk);
  await pane.button("Stop the check").press("Enter");
  await workbench.ask("faults", {});
  await expect(page.getByRole("status")).toContainText("Stopped before the end. The file is blank again.");
  expect(part(await workbench.file(), "word/document.xml")).not.toMatch(/<w:t[ >]/);

  await pane.button("Back to Settings").press("Enter");
  await expect(pane.button("Check this Office")).toBeFocused();
  await pane.button("Back to the chat").click();
  await expect(pane.turns).toHaveCount(1);
  expect((await desk.turn("Now", [text("Hi.")])).end).toBe("answered");
});
