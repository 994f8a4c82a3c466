// What differs on a page of Word never reads alike, open or attached, and what is read can be written back.

import { readFile } from "node:fs/promises";
import { answering, file, itemsOf, readWhole } from "../support/attachments.js";
import { call, expect, test, text } from "../support/desk.js";
import { body, document, done, edit, paragraph, properties, read, reverse, run } from "../support/documents.js";
import { altered, expectNoNewErrors, sample } from "../support/files.js";

const MATH = 'xmlns:m="http://schemas.openxmlformats.org/officeDocument/2006/math"';
const UP = '<w:vertAlign w:val="superscript"/>';
const DOWN = '<w:vertAlign w:val="subscript"/>';
const symbol = (font, code) => `<w:r><w:sym w:font="${font}" w:char="${code}"/></w:r>`;
const term = (words) => `<m:r><m:t>${words}</m:t></m:r>`;
const equation = (content) => `<m:oMath ${MATH}>${content}</m:oMath>`;
const HALF = equation(`<m:f><m:num>${term(1)}</m:num><m:den>${term(2)}</m:den></m:f>`);
const MICRO = symbol("Symbol", "F06D");

function formField(data, code) {
  const mark = (kind, inside = "") => `<w:r><w:fldChar w:fldCharType="${kind}">${inside}</w:fldChar></w:r>`;
  const instruction = `<w:r><w:instrText> ${code} </w:instrText></w:r>`;
  return mark("begin", `<w:ffData><w:enabled/>${data}</w:ffData>`) + instruction + mark("end");
}
const box = (state) =>
  formField(`<w:checkBox><w:sizeAuto/><w:default w:val="0"/>${state}</w:checkBox>`, "FORMCHECKBOX");

/** The readings of a document while it is open, and as an attachment. */
async function readings(open, path) {
  const desk = await open(path);
  expect(await desk.attach(file("it.docx", await readFile(path)))).toEqual([]);
  return { opened: await read(desk), attached: await readWhole(desk, "it.docx") };
}

const ENTRIES = '<w:listEntry w:val="Bronze"/><w:listEntry w:val="Gold"/>';
const EMOJI = `<w:r><mc:AlternateContent xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006" xmlns:w16se="http://schemas.microsoft.com/office/word/2015/wordml/symex"><mc:Choice Requires="w16se"><w16se:symEx w16se:font="Segoe UI Emoji" w16se:char="1F60A"/></mc:Choice><mc:Fallback><w:t>😊</w:t></mc:Fallback></mc:AlternateContent></w:r>`;
const RUBY = `<w:r><w:ruby><w:rubyPr><w:rubyAlign w:val="center"/><w:hps w:val="10"/><w:hpsRaise w:val="18"/><w:hpsBaseText w:val="20"/><w:lid w:val="ja-JP"/></w:rubyPr><w:rt>${run("とうきょう")}</w:rt><w:rubyBase>${run("東京")}</w:rubyBase></w:ruby></w:r>`;

/** The content of a paragraph, what the open document shows of it, and what an attachment does if that differs. */
const LOOKS = [
  [run("10") + run("6", UP), "10⟦sup⟧6⟦/sup⟧", "10⁶"],
  [run("H") + run("2", DOWN) + run("O"), "H⟦sub⟧2⟦/sub⟧O", "H₂O"],
  [run("£50", "<w:strike/>") + run(" £40"), "⟦strike⟧£50⟦/strike⟧ £40", "~~£50~~ £40"],
  [run("check", '<w:highlight w:val="yellow"/>'), /highlight/, /highlight|==check==/],
  [`${run("50 ")}${MICRO}${run("g ")}${symbol("Symbol", "F0A3")}`, /50 [µμ]g ≤/],
  [run("50 ") + run("m", '<w:rFonts w:ascii="Symbol" w:hAnsi="Symbol"/>') + run("g"), /50 [µμ]g/],
  [symbol("Wingdings", "F0FE") + symbol("Wingdings", "F0A8"), /[☑🗹][☐◻]/u],
  [run("Well done ") + EMOJI, /done 😊(?!😊)/],
  [box("<w:checked/>") + run(" yes ") + box("") + run(" no"), /☒.* yes .*☐.* no/],
  [formField(`<w:ddList><w:result w:val="1"/>${ENTRIES}</w:ddList>`, "FORMDROPDOWN"), /^(?!.*Bronze).*Gold/],
  [HALF, "\\frac{1}{2}"],
  [equation(`<m:sSup><m:e>${term("x")}</m:e><m:sup>${term(2)}</m:sup></m:sSup>`), /x\^\{?2/],
  [RUBY, /東京.+とうきょう/],
];

test("raised, struck and highlighted text, symbols, form fields, equations and ruby are shown", async ({ open }) => {
  const paragraphs = LOOKS.map(([content], index) => paragraph(run(`Case ${index}: `), content));
  const { opened, attached } = await readings(open, await document(paragraphs.join("")));
  for (const [index, [, whenOpen, whenAttached = whenOpen]] of LOOKS.entries()) {
    const own = (reading) => reading.match(new RegExp(`Case ${index}: (.*)`))[1];
    expect.soft(own(opened)).toMatch(whenOpen);
    expect.soft(own(attached)).toMatch(whenAttached);
  }
});

test("list labels are Word's own", async ({ open }) => {
  const level = (at, format, label, before = "") =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/>${before}<w:lvlText w:val="${label}"/></w:lvl>`;
  const lists = {
    90: level(0, "upperRoman", "Article %1") + level(1, "decimalZero", "Section %1.%2", "<w:isLgl/>"),
    91: level(0, "chineseCountingThousand", "第%1条"),
    92: level(0, "upperLetter", "Part %1") + level(1, "decimal", "%2.", '<w:lvlRestart w:val="0"/>'),
    93: level(0, "russianLower", "%1)"),
  };
  const items = [
    [90, 0, "Article I"],
    [90, 1, "Section 1.01"],
    [90, 0, "Article II"],
    [90, 1, "Section 2.01"],
    [91, 0, "第一条"],
    [92, 0, "Part A"],
    [92, 1, "1."],
    [92, 0, "Part B"],
    [92, 1, "2."],
    [93, 0, "а)"],
    [93, 0, "б)"],
  ];
  const item = ([list, at], index) =>
    paragraph(properties(`<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="${list}"/></w:numPr>`), run(`Item${index}x`));
  const each = (write) => Object.entries(lists).map(write).join("");
  const path = await altered(await document(items.map(item).join("")), "word/numbering.xml", (xml) =>
    xml
      .replace(
        "<w:num ",
        `${each(([id, levels]) => `<w:abstractNum w:abstractNumId="${id}">${levels}</w:abstractNum>`)}$&`,
      )
      .replace(
        "</w:numbering>",
        `${each(([id]) => `<w:num w:numId="${id}"><w:abstractNumId w:val="${id}"/></w:num>`)}$&`,
      ),
  );
  for (const reading of Object.values(await readings(open, path)))
    for (const [index, [, , label]] of items.entries())
      expect.soft(reading.split("\n").find((line) => line.includes(`Item${index}x`))).toContain(label);
});

test("a row that starts late keeps its columns, and text that a style hides is marked", async ({ open }) => {
  const cells = (...words) => words.map((own) => `<w:tc>${paragraph(run(own))}</w:tc>`).join("");
  const late = `<w:tr><w:trPr><w:gridBefore w:val="1"/></w:trPr>${cells("Seven", "Eight")}</w:tr>`;
  const table = `<w:tbl><w:tblPr/><w:tblGrid>${'<w:gridCol w:w="2000"/>'.repeat(3)}</w:tblGrid><w:tr>${cells("Who", "Plan", "Actual")}</w:tr>${late}</w:tbl>`;
  const secret = paragraph(run("Offer "), run("floor 80", '<w:rStyle w:val="Secret"/>'));
  const style =
    '<w:style w:type="character" w:styleId="Secret"><w:name w:val="Secret"/><w:rPr><w:vanish/></w:rPr></w:style>';
  const path = await altered(await document(table + secret), "word/styles.xml", (xml) =>
    xml.replace("</w:styles>", `${style}$&`),
  );
  const { opened, attached } = await readings(open, path);
  expect(attached).toContain('2 |  | "Seven" | "Eight"');
  expect(opened).toContain("cell 1, in column 2⟧Seven");
  for (const reading of [opened, attached]) expect(reading).toMatch(/Offer ⟦hidden⟧floor 80/);
});

test("embedded HTML is named as left out", async ({ open }) => {
  const path = await document(`${paragraph(run("Report"))}<w:altChunk r:id="link"/>`);
  const desk = await open(sample("xlsx"));
  await desk.attach(file("it.docx", await readFile(path)));
  await desk.turn("Read it", [text("Yes.")]);
  expect(desk.provider.lastMessage).toMatch(/Not read: 1 embedded/);
});

/** The first paragraph as its page shows it. */
async function page(desk) {
  const [first] = body(await desk.workbench.file()).split("</w:p>");
  const piece = (xml) => {
    const words = [...xml.matchAll(/<w:t>([^<]*)|<w:sym /g)].map(([, own]) => own ?? "µ").join("");
    return xml.startsWith("<m:oMath") ? "½" : xml.includes("superscript") && words ? `^(${words})` : words;
  };
  const pieces = first.replace(/<w:del .*?<\/w:del>/gs, "").match(/<m:oMath.*?<\/m:oMath>|<w:r>.*?<\/w:r>/gs);
  return pieces.map(piece).join("");
}

const DOSE = paragraph(run("Give 50 "), MICRO, run("g to 10"), run("6", UP), run(" cells."));

for (const [old_text, new_text, expected] of [
  [
    "Give 50 µg to 10⟦sup⟧6⟦/sup⟧ cells.",
    "To 10⟦sup⟧6⟦/sup⟧ cells, give 50 µg.",
    /^To 10\^\(6\) cells, give 50 [µμ]g\.$/,
  ],
  [
    "Give 50 µg to 106 cells.",
    "Give 50 µg to about 106 living cells.",
    /^Give 50 µg to about 10\^\(6\) living cells\.$/,
  ],
  ["10⟦sup⟧6⟦/sup⟧", "10⟦sup⟧7⟦/sup⟧", /^Give 50 µg to 10\^\(7\) cells\.$/],
]) {
  test(`a rewording keeps the exponent and the symbol on their words: ${new_text}`, async ({ open }) => {
    const path = await document(DOSE);
    const desk = await open(path);
    const before = body(await desk.workbench.file());
    await done(desk, "edit_doc_text", { edits: [{ old_text, new_text }] });
    expect(await page(desk)).toMatch(expected);
    await expectNoNewErrors(path, await desk.workbench.file());
    await reverse(desk, "Undo");
    expect(await page(desk)).toBe("Give 50 µg to 10^(6) cells.");
    expect(body(await desk.workbench.file()).includes("<w:sym")).toBe(before.includes("<w:sym"));
  });
}

test("a reordering that would flatten an exponent is refused with the cause", async ({ open }) => {
  const desk = await open(await document(paragraph(run("Add the dye to 10"), run("6", UP), run(" cells."))));
  const { status, result } = await edit(desk, "Add the dye to 106 cells.", "To 106 cells, add the dye.");
  if (status === "done") expect(await page(desk)).toBe("To 10^(6) cells, add the dye.");
  else expect([result, await page(desk)]).toEqual([expect.stringContaining("⟦sup⟧"), "Add the dye to 10^(6) cells."]);
});

test("words around an equation are reworded, and a change inside it is refused", async ({ open }) => {
  const desk = await open(await document(paragraph(run("Take "), HALF, run(" of the dose."))));
  const shown = "⟦equation \\frac{1}{2}⟧";
  await done(desk, "edit_doc_text", {
    edits: [{ old_text: `Take ${shown} of the dose.`, new_text: `Give ${shown} of a dose.` }],
  });
  expect(await page(desk)).toBe("Give ½ of a dose.");
  await edit(desk, `Give ${shown} of a dose.`, `Of a dose, give ${shown}.`);
  expect(await page(desk)).toBe("Of a dose, give ½.");
  const { status, result } = await edit(desk, shown, "⟦equation \\frac{1}{3}⟧");
  expect([status, result]).toEqual(["failed", expect.stringContaining("equation")]);
  expect(await page(desk)).toBe("Of a dose, give ½.");
});

test("a bulk translation keeps the symbol and the exponent, and skips an answer that drops one", async ({ open }) => {
  const desk = await open(await document(DOSE + paragraph(run("Count 10"), run("3", UP), run(" drops."))));
  const translate = (words) => {
    const [, dose, cells] = words.match(/^Give (.*) to (.*) cells\.$/) ?? [];
    return { text: dose ? `Zu ${cells} Zellen ${dose} geben.` : "Tropfen zählen: 103." };
  };
  desk.provider.allowsRewriting = true;
  desk.provider.improvise = (request) => (itemsOf(request) ? answering(itemsOf(request), translate) : text("Done."));
  desk.provider.script({
    calls: [{ name: "map_with_model", input: { instruction: "Into German.", paragraphs: "1-2" } }],
  });
  const turn = await desk.say("Translate it");
  await desk.finish(turn);
  expect(await page(desk)).toMatch(/^Zu 10\^\(6\) Zellen 50 [µμ]g geben\.$/);
  expect((await desk.read(turn)).calls[0].result).toContain("does not keep the ⟦sup⟧ words");
  desk.provider.improvise = undefined;
  expect(await read(desk)).toContain("Count 10⟦sup⟧3⟦/sup⟧ drops.");
});

test("a move takes the symbol, the exponent and the equation along", async ({ open }) => {
  const formula = paragraph(run("Give "), MICRO, run("g, 10"), run("6", UP), run(" and "), HALF);
  const desk = await open(await document(paragraph(run("First")) + formula + paragraph(run("Last"))));
  await done(desk, "edit_doc_structure", { action: "move", paragraphs: "2", after_paragraph: 0 });
  expect(await page(desk)).toBe("Give µg, 10^(6) and ½");
});

test("plain text is read without any marker", async ({ open }) => {
  const lines = ["Rent is due on the 1st.", "It is 106 pounds, or 50 a week."];
  const { opened, attached } = await readings(open, await document(lines.map((own) => paragraph(run(own))).join("")));
  expect(opened).toBe(`[1] ${lines[0]}\n[2] ${lines[1]}`);
  expect(attached).toContain(`[Text]\n${lines.join("\n")}\n`);
});

test("an attachment's clauses keep the numbers that their style gives them", async ({ open }) => {
  const clause = (words) => paragraph(properties('<w:pStyle w:val="Clause"/>'), run(words));
  const style = `<w:style w:type="paragraph" w:styleId="Clause"><w:name w:val="Clause"/>${properties('<w:numPr><w:numId w:val="2"/></w:numPr>')}</w:style>`;
  const clauses = await document(["Scope.", "Fees."].map(clause).join(""));
  const path = await altered(clauses, "word/styles.xml", (xml) => xml.replace("</w:styles>", `${style}$&`));
  expect((await readings(open, path)).attached).toContain("1. Scope.\n2. Fees.");
});

const lit = (words, color) => run(words, `<w:highlight w:val="${color}"/>`);

test("a rewording puts each highlight on the words that it marks", async ({ open }) => {
  const desk = await open(
    await document(paragraph(run("Staff must "), lit("never freeze", "yellow"), run(" the "), lit("kit", "green"))),
  );
  const new_text = "⟦highlight green⟧The kit⟦/highlight⟧ must ⟦highlight yellow⟧stay unfrozen⟦/highlight⟧ always";
  await done(desk, "edit_doc_text", { edits: [{ old_text: "Staff must never freeze the kit", new_text }] });
  expect(await read(desk)).toBe(`[1] ${new_text}`);
});

test("a translation moves a highlight with its words, and adds no space before a box", async ({ open, provider }) => {
  const frozen = paragraph(run("It must "), lit("never be frozen", "yellow"), run(" by staff."));
  const desk = await open(await document(frozen + paragraph(symbol("Wingdings", "F0FE"), run(" Gloves worn"))));
  const german = "Es darf vom Personal ⟦highlight yellow⟧nie eingefroren⟦/highlight⟧ werden.";
  const translate = (words) => ({
    text: words.includes("⟦highlight yellow⟧never") ? german : words.replace("Gloves worn", "Handschuhe an"),
  });
  provider.allowsRewriting = true;
  provider.improvise = (request) => (itemsOf(request) ? answering(itemsOf(request), translate) : text("Done."));
  await desk.turn("Translate it", [call("map_with_model", { instruction: "Into German.", paragraphs: "1-2" })]);
  provider.improvise = undefined;
  expect(await read(desk)).toBe(`[1] ${german}\n[2] ☑ Handschuhe an`);
});

test("symbols that would change their order are both named", async ({ open }) => {
  const desk = await open(
    await document(paragraph(run("Add 5 "), MICRO, run("L if "), symbol("Symbol", "F0A3"), run(" 4."))),
  );
  const { result } = await edit(desk, "Add 5 µL if ≤ 4.", "If ≤ 4, add 5 µL.");
  expect(result).toMatch(/cannot change their order, which is [µμ], ≤\./);
});
