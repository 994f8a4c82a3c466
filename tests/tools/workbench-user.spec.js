// The workbench as a user: each action of `/api/act`, judged by the saved file.

import * as slides from "../support/decks.js";
import { expect, test } from "../support/desk.js";
import { body, commented, count, document, heading, paragraph, run, table, texts } from "../support/documents.js";
import { altered, corpus, expectNoNewErrors, part } from "../support/files.js";
import { f, sheetOf, state, valuesOf, workbook } from "../support/workbooks.js";

/** Each action is refused with its words, and the file stays as it was. */
async function expectRefused(desk, cases) {
  const before = await desk.workbench.file();
  for (const [action, words] of cases) await expect(desk.workbench.act(action)).rejects.toThrow(words);
  expect((await desk.workbench.file()).equals(before)).toBe(true);
}

test.describe("in Excel", () => {
  const book = () =>
    workbook({
      Data: [
        ["Name", "Units", "Double"],
        ["Cy", 3, f("B2*2")],
        ["Al", 1, f("B3*2")],
        ["Bo", 2, f("B4*2")],
      ],
      Other: [[f("Data!B2"), f("SUM(Data!B2:B4)")]],
    });
  const shown = async (desk, name) => (await valuesOf(desk, name)).formulas.map((row) => row.join("|"));

  test("the user types, inserts, deletes, sorts and moves, and formulas adjust", async ({ open }) => {
    const desk = await open(await book());
    const after = async (...actions) => {
      await desk.workbench.act(...actions);
      return [...(await shown(desk, "Data")), ...(await shown(desk, "Other"))].join(" ");
    };
    expect(await after({ do: "move", ref: "Data!2:2", before: 4 })).toBe(
      "Name|Units|Double Al|1|=B2*2 Cy|3|=B3*2 Bo|2|=B4*2 =Data!B3|=SUM(Data!B2:B4)",
    );
    expect(await after({ do: "move", ref: "Data!B:B", before: "A" })).toBe(
      "Units|Name|Double 1|Al|=A2*2 3|Cy|=A3*2 2|Bo|=A4*2 =Data!A3|=SUM(Data!A2:A4)",
    );
    expect(await after({ do: "sort", ref: "Data!A1:C4", by: 2, descending: true, header: true })).toBe(
      "Units|Name|Double 3|Cy|=A2*2 2|Bo|=A3*2 1|Al|=A4*2 =Data!A3|=SUM(Data!A2:A4)",
    );
    expect(await after({ do: "insert", ref: "Data!3:3" }, { do: "delete", ref: "Data!B:B" })).toBe(
      "Units|Double 3|=A2*2 | 2|=A4*2 1|=A5*2 =Data!A4|=SUM(Data!A2:A5)",
    );
    const cells = [
      { do: "delete", ref: "Data!A3:B3", shift: "up" },
      { do: "insert", ref: "Data!B1", shift: "right" },
      { do: "type", ref: "Data!B2:B3", text: "=A2+1" },
      { do: "type", ref: "Data!B4", text: "" },
    ];
    expect(await after(...cells)).toBe("Units||Double 3|=A2+1| 2|=A3+1| 1|| =Data!A3|=SUM(Data!A2:A4)");
  });

  test("formats are set, and move with their column", async ({ open }) => {
    const desk = await open(await book());
    const looks = { bold: true, italic: true, color: "#FF0000", fill: "#FFFF00", numberFormat: "0.00", width: 90 };
    await desk.workbench.act({ do: "format", ref: "Data!B2", ...looks }, { do: "move", ref: "Data!B:B", before: "D" });
    const { cells, columns } = await sheetOf(desk, "Data");
    expect(cells.C2).toMatchObject({
      value: 3,
      numberFormat: "0.00",
      format: { "font.bold": true, "font.italic": true, "font.color": "#FF0000", "fill.color": "#FFFF00" },
    });
    expect(columns).toEqual({ C: { size: 90 } });
  });

  test("a table's columns and rows change places within it", async ({ open }) => {
    const file = await book();
    const desk = await open(file);
    expect((await desk.use("edit_table", { action: "create", range: "Data!A1:C4" })).status).toBe("done");
    await desk.workbench.act({ do: "move", ref: "Data!A:A", before: "D" }, { do: "move", ref: "Data!4:4", before: 2 });
    const [{ range, columns }] = (await sheetOf(desk, "Data")).tables;
    expect([range.replace(/.*!/, ""), columns]).toEqual(["A1:C4", ["Units", "Double", "Name"]]);
    expect((await shown(desk, "Data"))[1]).toBe("2|=A2*2|Bo");
    await expectRefused(desk, [[{ do: "move", ref: "Data!1:1", before: 3 }, "into or out of a table"]]);
    await expectNoNewErrors(file, await desk.workbench.file());
  });

  test("sheets are added, renamed, moved and deleted", async ({ open }) => {
    const desk = await open(await book());
    const names = async () => (await state(desk)).sheets.map((sheet) => sheet.name);
    expect(await desk.workbench.act({ do: "addSheet", name: "New", before: 2 })).toBe("New!A1");
    await desk.workbench.act({ do: "rename", ref: "Data", name: "My data" }, { do: "move", ref: "My data", before: 4 });
    expect(await names()).toEqual(["New", "Other", "My data"]);
    expect(await shown(desk, "Other")).toEqual(["='My data'!B2|=SUM('My data'!B2:B4)"]);
    await desk.workbench.act({ do: "delete", ref: "New" });
    expect(await names()).toEqual(["Other", "My data"]);
  });

  test("a bad action is explained and changes nothing", async ({ open }) => {
    await expectRefused(await open(await book()), [
      [{ do: "enter", ref: "Data!A1" }, "unknown variant `enter`"],
      [{ do: "format", ref: "Data!A1", bold: true, fill: "yellow" }, "not a colour"],
      [{ do: "format", ref: "Data!A1", bold: true, width: -1 }, "cannot measure"],
      [{ do: "format", ref: "Data!A1", strong: true }, "unknown field `strong`"],
      [{ do: "type", ref: "Data!A1", text: "=SUM(" }, "invalid"],
      [{ do: "insert", ref: "Data!A1" }, "needs `shift`"],
      [{ do: "delete", ref: "Nowhere!1:1" }, "there is no range"],
      [{ do: "sort", ref: "Data!A1:C4", by: 4 }, "from 1 to 3"],
      [{ do: "move", ref: "Data!2:3", before: 3 }, "where they are"],
      [{ do: "move", ref: "Data!2:3", before: "B" }, "row's number"],
      [{ do: "addSheet", name: "New", before: 9 }, "from 1 to 3"],
      [{ do: "rename", ref: "Data", name: "Other" }, "already"],
    ]);
  });
});

test.describe("in Word", () => {
  const plain = (words) => paragraph(run(words));
  const file = () =>
    document(
      heading("Title") +
        plain("pear one") +
        paragraph(run("apple "), commented(1, run("two"))) +
        plain("fig three") +
        table(["Key", "Value"], ["b", "10"], ["a", "9"]) +
        plain("End"),
      { comments: ["Why?"] },
    );
  const saved = async (desk) => body(await desk.workbench.file());
  /** The text with every revision accepted, or with every one rejected. */
  const reviewed = (xml, gone) => {
    const kept = xml
      .replace(new RegExp(`<w:tr>(?=<w:trPr><w:${gone} ).*?</w:tr>`, "g"), "")
      .replace(new RegExp(`<w:${gone} [^>]*[^/]>.*?</w:${gone}>`, "g"), "")
      .replaceAll("w:delText", "w:t");
    const marked = (block) => block.includes(`<w:${gone} `);
    return kept
      .split(/(?<=<\/w:p>|<w:p\/>)/)
      .slice(0, -1)
      .map((block) => texts(block)[0] + (marked(block) ? "" : "|"))
      .join("");
  };
  const ORIGINAL = "Title|pear one|apple two|fig three|Key|Value|b|10|a|9|End|";
  const CASES = [
    [{ do: "type", ref: "2:pear", text: "plum" }, "pear", "plum"],
    [{ do: "type", ref: "2:one", at: "start", text: "number " }, "one", "number one"],
    [{ do: "type", ref: "2", at: "end", text: "!" }, "one", "one!"],
    [{ do: "enter", ref: "2:pear", at: "end" }, "pear", "pear|"],
    [{ do: "backspace", ref: "4" }, "two|", "two"],
    [{ do: "insert", ref: "2", at: "start", text: "x\ny" }, "pear", "x|y|pear"],
    [{ do: "insert", ref: "11", at: "end", text: "x" }, "End|", "End|x|"],
    [{ do: "delete", ref: "1-2" }, "Title|pear one|", ""],
    [{ do: "move", ref: "2-3", before: 5 }, "pear one|apple two|fig three", "fig three|pear one|apple two"],
    [{ do: "move", ref: "1", before: 12 }, /Title\|(.*)/, "$1Title|"],
    [{ do: "sort", ref: "1-3" }, "Title|pear one|apple two", "apple two|pear one|Title"],
    [{ do: "insertRow", ref: "7", at: "end", cells: ["c", "1"] }, "10|", "10|c|1|"],
    [{ do: "deleteRow", ref: "8" }, "b|10|", ""],
    [{ do: "sortRows", ref: "5", by: 2, header: true }, "b|10|a|9", "a|9|b|10"],
  ];

  for (const isTracked of [false, true])
    test(`the user edits text, paragraphs and rows, ${isTracked ? "tracked" : "untracked"}`, async ({ open }) => {
      const path = await file();
      for (const [action, from, to] of CASES) {
        const desk = await open(path);
        await desk.workbench.ask("track", { on: isTracked });
        await desk.workbench.act(action);
        const [xml, wanted] = [await saved(desk), ORIGINAL.replace(from, to)];
        const outcome = { action, accepted: reviewed(xml, "del"), rejected: reviewed(xml, "ins") };
        expect(outcome).toEqual({ action, accepted: wanted, rejected: isTracked ? ORIGINAL : wanted });
        expect(count(xml, "<w:commentReference "), "the comment stays, once").toBe(1);
        if (action.do === "sort") await expectNoNewErrors(path, await desk.workbench.file());
      }
    });

  test("the user formats, starts a paragraph after a heading, and comments", async ({ open }) => {
    const path = await altered(await file(), "word/styles.xml", (xml) =>
      xml.replace(/w:styleId="Heading1".*?<w:basedOn [^>]*>/s, '$&<w:next w:val="Normal"/>'),
    );
    const desk = await open(path);
    await desk.workbench.act(
      { do: "format", ref: "2:one", bold: true, italic: true, color: "#FF0000" },
      { do: "format", ref: "4", style: "Heading 1", alignment: "center" },
      { do: "move", ref: "3", before: 2 },
      { do: "reply", ref: "2", text: "Because." },
      { do: "comment", ref: "3:pear", text: "Ripe?" },
      { do: "enter", ref: "1", at: "end" },
    );
    const [bytes, xml] = [await desk.workbench.file(), await saved(desk)];
    expect(xml).toContain('<w:rPr><w:b/><w:i/><w:color w:val="FF0000"/></w:rPr><w:t>one<');
    expect(xml).toContain('<w:pStyle w:val="Heading1"/><w:jc w:val="center"/></w:pPr><w:r><w:t>fig');
    expect(xml).toContain("Title</w:t></w:r></w:p><w:p/>");
    expect(texts(part(bytes, "word/comments.xml"))).toEqual(["Why?", "Because.", "Ripe?"]);
    expect(part(bytes, "word/commentsExtended.xml")).toContain("paraIdParent");
    await expectNoNewErrors(path, bytes);
  });

  test("a bad action is explained and changes nothing", async ({ open }) => {
    await expectRefused(await open(await file()), [
      [{ do: "type", ref: "2:plum", text: "x" }, "lacks"],
      [{ do: "insert", ref: "2", at: "end", text: "\u0001" }, "control character"],
      [{ do: "backspace", ref: "11" }, "no paragraph stands just before"],
      [{ do: "format", ref: "2", bold: true, style: "Nonesuch" }, "Nonesuch"],
      [{ do: "move", ref: "2-5", before: 1 }, "middle of a table"],
      [{ do: "move", ref: "2-4", before: 3 }, "where it is"],
      [{ do: "insertRow", ref: "2", at: "end" }, "not within a table"],
      [{ do: "insertRow", ref: "5", at: "end", cells: ["one"] }, "size of the cells"],
      [{ do: "sortRows", ref: "5", by: 3 }, "no column 3"],
      [{ do: "reply", ref: "2", text: "x" }, "has no comment"],
    ]);
  });
});

test.describe("in PowerPoint", () => {
  const file = () =>
    slides.deck([
      { shapes: [slides.title("One"), slides.box(5, [10, 10, 100, 50], "red fox")] },
      { shapes: [slides.title("Two"), slides.table(6, [10, 100, 200, 80], [["a", "b"]])] },
    ]);

  test("the user types and formats in shapes, cells and notes", async ({ open }) => {
    const path = await file();
    const desk = await open(path);
    await desk.workbench.act(
      { do: "type", ref: "1/5", at: "end", text: " runs" },
      { do: "enter", ref: "1/5:runs", at: "start" },
      { do: "format", ref: "1/5:red", bold: true, size: 30, color: "#FF0000", fill: "#00FF00" },
      { do: "type", ref: "2/6/1,2", text: "c" },
      { do: "type", ref: "2/notes", text: "Speak up" },
      { do: "type", ref: "2/notes:up", at: "end", text: " now" },
      { do: "format", ref: "2/notes:now", italic: true },
    );
    const [first, second] = await slides.saved(desk);
    expect([first.texts, second.texts]).toEqual([
      ["One", "red fox ", "runs"],
      ["Two", "a", "c"],
    ]);
    expect(second.notes).toBe("Speak up now");
    expect(first.xml).toMatch(/"00FF00".*b="1" sz="3000"><a:solidFill><a:srgbClr val="FF0000"\/>.*?<a:t>red</);
    await expectNoNewErrors(path, await desk.workbench.file());
  });

  test("the user arranges shapes and slides", async ({ open }) => {
    const path = await file();
    const desk = await open(path);
    expect(await desk.workbench.act({ do: "addShape", ref: "1", text: "New", left: 5 })).toBe("1/6");
    await desk.workbench.act(
      { do: "place", ref: "1/6", top: 20, width: 60 },
      { do: "rename", ref: "1/6", name: "Mine" },
      { do: "delete", ref: "1/5" },
      { do: "duplicate", ref: "1" },
      { do: "insert", ref: "3", at: "start", text: "Between" },
      { do: "move", ref: "1", before: 5 },
      { do: "delete", ref: "3" },
    );
    const all = await slides.saved(desk);
    expect(all.map((slide) => slide.texts.join())).toEqual(["One,New", "Between", "One,New"]);
    expect([slides.frameOf(all[2], 6), all.masters]).toEqual([[5, 20, 60, 100], 1]);
    expect(all[2].xml).toContain('name="Mine"');
    await expectNoNewErrors(path, await desk.workbench.file());
  });

  test("notes that PowerPoint saved are typed in", async ({ open }) => {
    const desk = await open(corpus("sld-notes.pptx"));
    const [{ notes }] = await slides.saved(desk);
    await desk.workbench.act({ do: "type", ref: "1/notes", at: "start", text: "First: " });
    expect((await slides.saved(desk))[0].notes).toBe(`First: ${notes}`);
  });

  test("a bad action is explained and changes nothing", async ({ open }) => {
    await expectRefused(await open(await file()), [
      [{ do: "type", ref: "1", text: "x" }, "not a shape"],
      [{ do: "type", ref: "1/notes:word", text: "x" }, "lacks"],
      [{ do: "type", ref: "2/6/2,1", text: "x" }, "no cell"],
      [{ do: "format", ref: "1/5", bold: true, size: 0 }, "from 1 to 4000"],
      [{ do: "place", ref: "1/5", left: 1, width: -1 }, "negative"],
      [{ do: "duplicate", ref: "1/5" }, "not a slide"],
      [{ do: "move", ref: "1", before: 4 }, "from 1 to 3"],
    ]);
  });
});
