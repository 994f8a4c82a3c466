import { readFile } from "node:fs/promises";
import { expect, test, text } from "../support/desk.js";
import { sample } from "../support/files.js";

/** One turn of exports: its calls, and the files that the browser got. */
async function exported(desk, ...inputs) {
  const downloads = [];
  desk.page.on("download", (download) => downloads.push(download));
  const turn = await desk.turn("Export", [
    { calls: inputs.map((input) => ({ name: "export_document", input })) },
    text("Done."),
  ]);
  await expect.poll(() => downloads.length).toBe(turn.calls.filter((call) => call.result.includes("download.")).length);
  const files = await Promise.all(
    downloads.map(async (download) => [download.suggestedFilename(), await readFile(await download.path())]),
  );
  return { ...turn, files: Object.fromEntries(files) };
}

test("each kind of export asks once in a turn, and no save is claimed that cannot be confirmed", async ({ open }) => {
  const desk = await open(sample("docx"), { mode: "accept" });
  const { calls, files, receipt } = await exported(
    desk,
    { format: "original" },
    { format: "original", name: "../again" },
    { format: "pdf" },
    { format: "csv" },
  );
  expect(calls.map(({ asked, status }) => [asked, status])).toEqual([
    [true, "done"],
    [false, "done"],
    [true, "done"],
    [false, "failed"],
  ]);
  expect(Object.keys(files)).toEqual(["sample.docx", "_again.docx", "sample.pdf"]);
  expect(files["sample.docx"]).toEqual(await readFile(sample("docx")));
  expect(files["sample.pdf"].subarray(0, 5).toString()).toBe("%PDF-");
  expect(receipt).toContain("Whether it was saved cannot be confirmed");
  expect(await desk.workbench.stats()).toMatchObject({ open_files: 0, writes: 0 });
  expect((await exported(desk, { format: "original" })).calls[0].asked).toBe(true);
});

test("text in a CSV stays text, and a range or a slide becomes a PNG", async ({ open }) => {
  let desk = await open(sample("xlsx"), { mode: "accept" });
  await desk.use("write_range", {
    range: "H1",
    values: [
      ["'=1+1", 'é, "q"', -2.5],
      ["@x", "2025-04-03", "=J1*2"],
    ],
  });
  const { files } = await exported(desk, { format: "csv", part: "H1:J2" }, { format: "png" });
  expect(files["sample.csv"].toString()).toBe('\uFEFF\'=1+1,"é, ""q""",-2.5\r\n\'@x,2025-04-03,-5\r\n');
  expect(files["sample.png"].subarray(1, 4).toString()).toBe("PNG");
  desk = await open(sample("pptx"));
  const slide = await exported(desk, { format: "png", part: 2 });
  expect([slide.receipt, slide.files["sample.png"].readUInt32BE(16)]).toEqual([
    expect.stringContaining("Export slide 2"),
    1280,
  ]);
});

test("an empty PDF is not saved, and on a Mac the pane says that downloads do nothing", async ({ open }) => {
  let desk = await open(sample("xlsx"), { profile: "web" });
  expect(await exported(desk, { format: "pdf" })).toMatchObject({
    files: {},
    calls: [{ result: expect.stringContaining("0 bytes that are not a PDF. Nothing was saved.") }],
  });
  desk = await open(sample("docx"), { profile: "365-mac" });
  expect((await exported(desk, { format: "original" })).calls).toMatchObject([
    { asked: false, result: expect.stringContaining("Office for Mac ignores downloads") },
  ]);
});

test("a folder is picked once, and no file in it is overwritten", async ({ open, page }) => {
  // No test can click in the system's dialog, so the folder is one of the browser's own.
  await page.addInitScript(() => {
    window.picks = 0;
    window.showDirectoryPicker = async () =>
      ++window.picks && (await navigator.storage.getDirectory()).getDirectoryHandle("Reports", { create: true });
  });
  const desk = await open(sample("docx"));
  const { calls } = await exported(desk, ...Array(2).fill({ format: "original", destination: "folder" }));
  const size = (await readFile(sample("docx"))).length;
  expect(calls.map((call) => call.result)).toEqual(
    ["sample.docx", "sample (2).docx"].map(
      (name) => `Saved the document as “${name}” (${size} bytes) in the folder “Reports”.`,
    ),
  );
  expect(await page.evaluate(() => window.picks)).toBe(1);
});
