// Attached PDFs, tables and pictures in a document. Only a browser can read the PDFs and pictures.

import { readFile } from "node:fs/promises";
import { file, pdf, picture } from "../support/attachments.js";
import { expect, test } from "../support/desk.js";
import * as w from "../support/documents.js";
import { converted, expectNoNewErrors, part } from "../support/files.js";
import { workbook } from "../support/workbooks.js";

const { paragraph, run } = w;
const rowsOf = (xml) => xml.match(/<w:tr[ >].*?<\/w:tr>/gs).map(w.texts);

test("a template is filled in from a PDF and a workbook, and what they lack is marked", async ({
  open,
  page,
  provider,
}) => {
  const blank = (tag) => w.control(tag, "<w:showingPlcHdr/>", run(`Enter the ${tag}`));
  const template = await w.document(
    [
      w.heading("Proposal"),
      paragraph(
        run("For "),
        blank("client"),
        run(", due "),
        blank("deadline"),
        run(", within "),
        blank("budget"),
        run("."),
      ),
      w.table(["Item", "Code", "Price"], ["[item]", "", "[price]"]),
      paragraph(run("Prices are net.")),
    ].join(""),
  );
  const prices = Array.from({ length: 60 }, (_, index) => [`Part *${index}* <&>`, `00${index}`, index + 0.5]);
  const pricing = await workbook({
    Prices: [["Item", "Margin", "Code", "Price"], ...prices.map((it) => it.toSpliced(1, 0, "secret"))],
  });
  const rfp = await pdf(page, "<h1>Request</h1>", "<p>Client: Müller &amp; Söhne</p><p>Deadline: 3 May 2027</p>");
  const desk = await open(template);
  expect(await desk.pane.attach([file("rfp.pdf", rfp), file("pricing.xlsx", await readFile(pricing))])).toEqual([]);
  const values = { client: "Müller & Söhne", deadline: "3 May 2027", budget: "[Not in the RFP]" };
  const from = { file: "file:pricing.xlsx#Prices", columns: ["Item", "Code", "Price"] };
  const { calls } = await w.job(
    desk,
    ["read_attachment", { name: "rfp.pdf" }],
    ["verify_doc", {}],
    ["fill_doc_controls", { values: Object.entries(values).map(([control, value]) => ({ control, value })) }],
    ["edit_doc_table", { table: 1, action: "set_cells", row: 2, from }],
    ["format_doc", { edits: [{ text: values.budget, highlight: "yellow" }] }],
    ["edit_doc_comments", { edits: [{ action: "add", quote: values.budget, text: "The RFP names no budget." }] }],
  );
  expect(calls[0].result).toContain("Client: Müller & Söhne\nDeadline: 3 May 2027");
  expect(calls[1].result).toContain("- control budget, empty");
  expect(JSON.stringify(calls.map((it) => it.arguments)) + provider.requests[0].raw).not.toContain("Part *59*");

  const saved = await desk.workbench.file();
  const xml = w.body(saved);
  const controls = xml.match(/<w:sdt>.*?<\/w:sdt>/g);
  const held = controls.map((it) => [it.match(/w:tag w:val="(\w+)"/)[1], w.decoded(w.texts(`${it}</w:p>`)[0])]);
  expect(Object.fromEntries(held)).toEqual(values);
  expect(controls.map((it) => /showingPlcHdr|w:highlight/.exec(it)?.[0])).toEqual([
    undefined,
    undefined,
    "w:highlight",
  ]);
  expect(part(saved, "word/comments.xml")).toContain("The RFP names no budget.");
  expect(rowsOf(xml).map((row) => row.map(w.decoded))).toEqual([
    ["Item", "Code", "Price"],
    ...prices.map((it) => it.map(String)),
  ]);
  await expectNoNewErrors(template, saved);

  await w.reverse(desk, "Undo");
  expect(await w.promised(desk)).toContain("an empty control may show Word's usual prompt");
  const outside = (bytes) => w.body(bytes).replace(/<w:sdt>.*?<\/w:sdt>/g, "");
  expect(outside(await desk.workbench.file())).toBe(outside(await readFile(template)));
});

test("an attached table and pictures are inserted, and undone", async ({ open, page }) => {
  const original = await w.document(paragraph(run("Above")) + paragraph(run("Below")));
  const desk = await open(original, { profile: "web" });
  const list = 'Name;Day;Sum\r\n"**a**\r\n⟦page break⟧";03/04/2025;1,5\r\n[b](https://example.com);04/05/2025;2';
  await desk.pane.attach([file("list.csv", list), file("our logo (2).png", await picture(page, 200, 100))]);
  await desk.pane.attach(file("wide.jpg", await picture(page, 2000, 500, "jpeg")));
  const insert = (markdown, more) => ["insert_doc_content", { markdown, after_paragraph: 1, ...more }];
  const markdown = '![Our "logo" <1>](file:our logo (2).png "75")\n\n![Wide](file:wide.jpg)';
  const { finish } = await desk.propose(...insert(markdown, { table: { file: "list.csv" } }));
  await expect(desk.pane.card).toContainText("Insert 2 paragraphs and 1 table");
  await expect(desk.pane.card).toContainText("“03/04/2025” in column “Day” is ambiguous");
  expect((await finish("approve")).calls[0].result).toContain('[2] ⟦picture Our "logo" <1>⟧');

  const saved = await desk.workbench.file();
  const xml = w.body(saved);
  expect(rowsOf(xml)).toEqual([
    ["Name", "Day", "Sum"],
    ["**a**〚page break〛", "03/04/2025", "1,5"],
    ["[b](https://example.com)", "04/05/2025", "2"],
  ]);
  // 75 points, and the 451.3 between the margins.
  const sizes = [...xml.matchAll(/<wp:extent cx="(\d+)" cy="(\d+)"/g)].map((it) => [it[1] / 12700, it[1] / it[2]]);
  expect(sizes.flat()).toEqual([75, 2, 451.3, 4].map((it) => expect.closeTo(it)));
  await expectNoNewErrors(original, saved);
  expect((await converted(saved, "docx", "fodt")).match(/<draw:image [^>]*image\/\w+/g).join()).toMatch(/png.*jpeg/);
  await w.reverse(desk, "Undo");
  expect(w.body(await desk.workbench.file())).toBe(w.body(await readFile(original)));

  const refused = await desk.useAll([
    insert("![a](https://example.com/a.png)"),
    insert("![a](file:list.csv)"),
    insert("![a](file:other.png)"),
    insert("", { table: { file: "list.csv", columns: ["Cost"] } }),
  ]);
  const causes = ["cannot be loaded from an address", "is no picture", "The files are", "The columns are Name"];
  expect(refused.map((it) => it.result)).toEqual(causes.map((it) => expect.stringContaining(it)));
});
