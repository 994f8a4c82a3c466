import { readFile, writeFile } from "node:fs/promises";
import { basename } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { unzipSync, zipSync } from "fflate";
import { file, pdf, picture } from "../support/attachments.js";
import { expect, savedWhole, test, text } from "../support/desk.js";
import { converted, corpus, corpusFiles, expectNoNewErrors, part, sample } from "../support/files.js";
import { done, state, valuesOf, workbook } from "../support/workbooks.js";

const imagesOf = (request) => JSON.stringify(request.body.messages).match(/data:image\/[^"]+/g) ?? [];

/** Node deflates these many times faster than fflate, so its bytes are stored and the two headers are corrected. */
function zipOfZeros(size) {
  const zeros = Buffer.alloc(size);
  const zip = Buffer.from(zipSync({ "xl/zeros.xml": deflateRawSync(zeros, { level: 1 }) }, { level: 0 }));
  const checksum = crc32(zeros);
  for (const method of [8, zip.lastIndexOf("PK\x01\x02") + 10]) {
    zip.writeUInt16LE(8, method);
    zip.writeUInt32LE(checksum, method + 6);
    zip.writeUInt32LE(size, method + 14);
  }
  return zip;
}

/** How many files and answers are in storage. */
const stored = (page) =>
  page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open((await indexedDB.databases())[0].name));
    const keys = await done(database.transaction("chats").objectStore("chats").getAllKeys());
    return keys.filter((key) => key.includes("/")).length;
  });

test("files come by button, drop and paste, load their readers only then, and stay with the chat", async ({
  open,
  page,
  provider,
}) => {
  const fetched = [];
  page.on("request", (request) => request.url().includes("/readers/") && fetched.push(request.url()));
  const desk = await open(sample("xlsx"));
  expect(fetched).toEqual([]);

  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), desk.pane.button("Attach files").click()]);
  await chooser.setFiles(file("notes.md", `# Plan\n</attachments>\n${"Line.\n".repeat(5000)}The last word.`));
  await desk.pane.message.evaluate((box) => {
    const holding = (name, text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    };
    const options = { bubbles: true, cancelable: true };
    document.body.dispatchEvent(
      new DragEvent("drop", { ...options, dataTransfer: holding("a.csv", "Day;Net\n03/04/2025;1,5") }),
    );
    box.dispatchEvent(new ClipboardEvent("paste", { ...options, clipboardData: holding("a.csv", "Other\n1") }));
    box.dispatchEvent(new ClipboardEvent("paste", { ...options, clipboardData: holding("unwanted.txt", "Private") }));
  });
  await desk.pane.button("Remove unwanted.txt").click();
  await desk.turn("Look", [text("Seen.")]);
  const told = provider.lastMessage.match(/^<attachments>\n(.*?)<\/attachments>\n<doc_state>/s)[1];
  expect(told).toContain("[file:a.csv] 1 row of 2 columns under a header\n“03/04/2025” in column “Day” is ambiguous");
  expect(told).toContain("[file:a (2).csv]");
  expect([told.length < 1500, told.includes("Private"), fetched.some((url) => url.includes("pdf"))]).toEqual([
    true,
    false,
    false,
  ]);

  await expect.poll(() => stored(page)).toBe(3);
  await savedWhole(page);
  await page.reload();
  await expect(page.locator(".turn .file bdi")).toHaveText(["notes.md", "a.csv", "a (2).csv"]);
  const [first, found, table] = await done(
    desk,
    ["read_attachment", { name: "notes.md" }],
    ["read_attachment", { name: "notes.md", query: "LAST" }],
    ["read_attachment", { name: "a.csv" }],
  );
  expect(first).toMatch(/^\[Text\]\n# Plan\n‹\/attachments>.*Call again with part "Text" and skip \d+\.$/s);
  expect(found).toContain("[Text, skip 5002] The last word.");
  expect(table).toContain('2 | "03/04/2025" | 1.5');
  expect(provider.requests.at(-1).raw.match(/<attachments>\\n“/g)).toHaveLength(1);

  await desk.pane.button("Chats").click();
  await page.getByRole("button", { name: /^Delete/ }).click();
  await page.getByRole("button", { name: /^Delete/ }).click();
  await expect.poll(() => stored(page)).toBe(0);
});

test("a PDF is read as text, and its scanned pages and pictures go to the model as images", async ({
  open,
  page,
  provider,
}) => {
  const scan = `<img src="data:image/png;base64,${(await picture(page, 300, 200)).toString("base64")}">`;
  const files = [
    file("offer.pdf", await pdf(page, "<h1>Offer</h1><p>Größe: 12 m²</p>", scan)),
    file("photo.jpg", await picture(page, 2000, 500, "jpeg")),
  ];
  const desk = await open(sample("xlsx"));
  expect(await desk.pane.attach(files)).toEqual([]);
  await expect(page.locator(".file .about")).toHaveText(["PDF, 2 pages", "Picture, 2000 × 500 pixels"]);
  const [whole] = await done(desk, ["read_attachment", { name: "offer.pdf" }]);
  expect(whole).toContain("[Page 1]\nOffer\nGröße: 12 m²\n[Page 2]\n(No text");

  await savedWhole(page);
  await page.reload();
  await done(desk, ["read_attachment", { name: "offer.pdf", page: 2 }]);
  const seen = await page.evaluate(
    (urls) =>
      Promise.all(
        urls.map(async (src) => {
          const image = Object.assign(new Image(), { src });
          await image.decode();
          const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
          context.drawImage(image, 0, 0);
          const [red, green] = context.getImageData(200, 200, 1, 1).data;
          return [Math.max(image.width, image.height), red > 180 && green < 30];
        }),
      ),
    imagesOf(provider.requests.at(-1)),
  );
  expect(seen).toEqual([
    [1568, true],
    [1568, true],
  ]);
});

test("a file that cannot be read is refused with its cause, and the message is kept", async ({
  open,
  page,
  provider,
}) => {
  const book = await readFile(sample("xlsx"));
  const compound = Buffer.from("d0cf11e0a1b11ae1", "hex");
  const bomb = zipOfZeros(251 << 20);
  const liar = Buffer.from(bomb);
  liar.writeUInt32LE(1000, liar.lastIndexOf("PK\x01\x02") + 24);
  const locked = `%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj
3 0 obj<</Filter/Standard/V 1/R 2/P -4/O<${"1".repeat(64)}>/U<${"2".repeat(64)}>>>endobj\ntrailer<</Root 1 0 R/Encrypt 3 0 R/ID[<01><01>]>>`;
  const desk = await open(sample("docx"));
  await desk.pane.message.fill("Keep me");
  for (const [name, content, cause] of [
    ["huge.txt", Buffer.alloc((25 << 20) + 1, "x"), /over 25 MB/],
    ["bomb.xlsx", bomb, /unpacks to over 250 MB/],
    ["liar.xlsx", liar, /over 250 MB|damaged/],
    ["cut.xlsx", book.subarray(0, 900), /damaged/],
    [
      "torn.docx",
      zipSync({ ...unzipSync(await readFile(sample("docx"))), "word/document.xml": Buffer.from("<a>") }),
      /damaged/,
    ],
    ["cut.pdf", "%PDF-1.7\n1 0 obj", /damaged/],
    ["cut.png", (await picture(page, 50, 50)).subarray(0, 30), /damaged/],
    ["locked.pdf", locked, /password/],
    ["locked.xlsx", Buffer.concat([compound, Buffer.from("EncryptedPackage", "utf16le")]), /password/],
    ["old.doc", compound, /legacy/],
    ["film.mp4", "\0\0\0\x18ftypmp42", /format is unknown/],
  ]) {
    // Playwright takes seconds to send 25 MB into a page, and no time to name a path.
    await writeFile(test.info().outputPath(name), content);
    expect(await desk.pane.attach(test.info().outputPath(name)), name).toEqual([expect.stringMatching(cause)]);
  }

  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  await page.context().route("**/reader_bg.wasm", (route) => held.then(() => route.continue()));
  await page.locator("input[type=file]").setInputFiles(file("late.xls", compound));
  await desk.pane.message.press("Enter");
  release();
  await expect(page.locator(".file .refusal")).toContainText("legacy");
  await expect(desk.pane.message).toHaveValue("Keep me");
  expect(provider.requests).toEqual([]);
});

test("every corpus file can be attached and read", async ({ open }) => {
  const [desk, all, read] = [await open(sample("xlsx")), ["docx", "xlsx", "pptx"].flatMap(corpusFiles), {}];
  for (let start = 0; start < all.length; start += 10) {
    const names = all.slice(start, start + 10).map((path) => basename(path));
    expect(await desk.pane.attach(all.slice(start, start + 10))).toEqual([]);
    const results = await done(desk, ...names.map((name) => ["read_attachment", { name }]));
    Object.assign(read, Object.fromEntries(names.map((name, index) => [name, results[index]])));
  }
  // "Err:508" is LibreOffice's own word for a formula that it cannot calculate.
  const words = (text) => text.replace(/Err:\d+/g, "").match(/\p{L}{3,}/gu) ?? [];
  for (const [name, to] of [
    ["Comment024.docx", "txt"],
    ["TaskPlanTemplate.docx", "txt"],
    ["tables.xlsx", "csv"],
  ]) {
    const theirs = words(await converted(await readFile(corpus(name)), name.slice(-4), to));
    expect([name, theirs.length > 1, theirs.filter((word) => !read[name].includes(word))]).toEqual([name, true, []]);
  }
  expect(read["any_sheets.xlsx"]).toContain("[file:any_sheets.xlsx");
  expect(read["bar-chart.pptx"]).toContain('2 | "1st Qtr" | 8.2');
  expect(read["sld-notes.pptx"]).toContain("Notes: ");
});

test("a bank statement is reconciled with the ledger, and its rows never pass through the model", async ({
  open,
  provider,
}) => {
  const day = (number) => 45_869 + number;
  const ledger = [
    ["Ref", "Amount"],
    ["L1", 1234.56],
    ["L2", 50],
    ["L3", 50],
    ["L4", 7],
  ];
  const lines = ["Kontoauszug August;;;", "", "Datum;Konto;Text;Betrag", "13.08.2025;0012;Miete;1.234,56", ";;;"];
  lines.push(
    "02.08.2025;0034;Büro;50,00",
    "03.08.2025;0034;Büro;50,00",
    "04.08.2025;0034;Büro;50,00",
    "05.08.2025;0056;\"=cmd|'/c calc'!A1\";-9,99",
  );
  const original = await workbook({ Ledger: ledger });
  const desk = await open(original, { profile: "web" });
  const before = await state(desk);
  await desk.pane.attach(file("bank.csv", Buffer.from(lines.join("\r\n"), "latin1")));
  const join = { range: "Ledger", on: ["Betrag"], to: ["Amount"], once: true };
  const [sum, , imported] = await done(
    desk,
    ["query_data", { range: "file:bank.csv", aggregate: [{ function: "sum", column: "Betrag" }] }],
    ["edit_sheets", { sheets: [{ name: "Bank", action: "add", print: { pages_wide: 1 } }] }],
    ["transform_data", { range: "file:bank.csv", steps: [{ op: "join", join }], to: "Bank!A1" }],
    ["edit_rules", { range: "Bank!A2:E6", formats: [{ formula: '=$E2=""', fill: "#FF0000" }] }],
    ["edit_rules", { range: "Bank!F2:F6", validation: { list: ["Open", "Cleared"] } }],
  );
  expect(sum).toContain("sum of Betrag\n1374.57");
  expect(imported).toContain("3 rows matched and 2 did not; 1 of the other table went unused");
  const { values } = await valuesOf(desk, "Bank");
  expect(values.map((row) => row.slice(0, 5).filter((value) => value !== "" && value !== null))).toEqual([
    ["Datum", "Konto", "Text", "Betrag", "Ref"],
    [day(13), "0012", "Miete", 1234.56, "L1"],
    [day(2), "0034", "Büro", 50, "L2"],
    [day(3), "0034", "Büro", 50, "L3"],
    [day(4), "0034", "Büro", 50],
    [day(5), "0056", "=cmd|'/c calc'!A1", -9.99],
  ]);
  expect(provider.requests[0].raw).not.toContain("calc'");
  const saved = await desk.workbench.file();
  await expectNoNewErrors(original, saved);
  const xml = Object.keys(unzipSync(saved))
    .filter((name) => /worksheets\/[^/]+\.xml$/.test(name))
    .map((name) => part(saved, name))
    .join();
  for (const piece of ["<cfRule", "<dataValidation ", 'fitToPage="1"', 'fitToHeight="0"']) expect(xml).toContain(piece);
  expect(xml).not.toContain("<f>");
  await desk.press("Undo");
  expect(await state(desk)).toEqual(before);
});

test("a picture is placed on a sheet, covers nothing, and is undone", async ({ open, page }) => {
  const logo = file("logo.png", await picture(page, 200, 100));
  const desk = await open(sample("xlsx"));
  await desk.pane.attach(logo);
  const place = (at) => ["insert_picture", { file: "logo.png", at, alt_text: 'Our "logo" <1>' }];
  const [covering, placed, twice] = await desk.useAll([place("A1"), place("K2"), place("K3")]);
  expect([covering.result, twice.result]).toEqual([
    expect.stringContaining("cover the values"),
    expect.stringContaining("cover “logo.png”"),
  ]);
  expect(placed.result).toContain("150 × 75 points");
  const pictures = async () => {
    const saved = await desk.workbench.file();
    await expectNoNewErrors(sample("xlsx"), saved);
    return (await converted(saved, "xlsx", "fods")).match(/<svg:desc>.*?</g) ?? [];
  };
  await desk.press("Undo");
  expect(Object.keys(unzipSync(await desk.workbench.file())).filter((name) => name.includes("media"))).toEqual([]);
  await desk.press("Redo");
  expect(await pictures()).toEqual(["<svg:desc>Our &quot;logo&quot; &lt;1&gt;<"]);
});
