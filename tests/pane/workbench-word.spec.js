// The workbench's native tests imitate office.js. This sends one of each kind of Word's objects through the real one.

import { expect, test } from "../support/desk.js";
import { documentWith, expectNoNewErrors } from "../support/files.js";

const run = (words) => `<w:r><w:t>${words}</w:t></w:r>`;
const control = (id, settings) =>
  `<w:sdt><w:sdtPr><w:id w:val="${id}"/>${settings}</w:sdtPr><w:sdtContent>${run("x")}</w:sdtContent></w:sdt>`;
const CONTROLS = [
  control(1, ""),
  control(2, '<w14:checkbox xmlns:w14="http://schemas.microsoft.com/office/word/2010/wordml"/>'),
  control(3, '<w:dropDownList><w:listItem w:displayText="Yes" w:value="y"/></w:dropDownList>'),
];
const BODY = [run("One"), run("Two"), run("Three"), run("Four"), CONTROLS.join("")].map((it) => `<w:p>${it}</w:p>`);

async function exercise(context) {
  const [{ document }, { body }, seen] = [context, context.document, {}];
  const items = async (collection, names) => {
    await collection.load(names).context.sync();
    return collection.items;
  };
  const read = async (object, name) => {
    await object.load(name).context.sync();
    return object.items ? object.items.map((item) => item[name]) : object[name];
  };
  const [one, two, three, four] = await items(body.paragraphs, "text");

  const [section] = await items(document.sections);
  Object.assign(section.pageSetup, { orientation: "Landscape", topMargin: 36, differentFirstPageHeaderFooter: true });
  section.getFooter("Primary").insertText("Foot", "Replace");
  seen.section = [await read(section.pageSetup, "topMargin"), await read(section.getFooter("Primary"), "text")];

  const added = document.addStyle("Note", "Paragraph");
  added.baseStyle = "Normal";
  added.font.size = 9;
  added.paragraphFormat.spaceAfter = 3;
  await context.sync();
  Object.assign(one, { style: "Note", alignment: "Right" });
  Object.assign(one.getRange("Content").font, { hidden: true, highlightColor: null, size: 20 });
  one.getRange("Content").font.reset();
  one.reset();
  seen.style = [await read(one.font, "size"), await read(one, "spaceAfter"), await read(one, "alignment")];
  document.getStyles().getByNameOrNullObject("Note").delete();
  seen.style.push(await read(document.getStyles().getByNameOrNullObject("Note"), "isNullObject"));

  const list = two.startNewList();
  list.setLevelNumbering(0, "Arabic", [0, "."]);
  list.setLevelBullet(1, "Solid");
  three.attachToList(await read(list, "id"), 1);
  three.listItem.level = 0;
  seen.label = await read(three.listItem, "listString");
  three.detachFromList();

  const table = four.insertTable(2, 1, "Before", [["a"], ["b"]]);
  Object.assign(table, { styleBuiltIn: "TableGrid", headerRowCount: 1 });
  const cell = table.getRange().paragraphs.getFirst().parentTableCell;
  cell.insertColumns("After", 2, [
    ["c", "e"],
    ["d", "f"],
  ]);
  table.deleteColumns(2, 1);
  cell.parentRow.insertRows("After", 1, [["g", "h"]]);
  cell.parentRow.delete();
  seen.table = (await read(table, "values")).join();

  one.getRange("Content").insertBookmark("first");
  two.getRange("Content").insertFootnote("Low");
  two.getRange("Content").insertEndnote("Last");
  const [note] = await items(body.footnotes, "type");
  seen.notes = [note.type, (await read(note.body, "text")).slice(-3)];
  note.delete();
  seen.notes.push(await read(body.footnotes, "type"), await read(two.getRange().endnotes, "type"));

  four.getRange("Content").insertField("End", "Ref", "first", true);
  const [field] = await items(body.fields, "code");
  field.updateResult();
  seen.field = [field.code.trim(), await read(four, "text")];
  field.delete();
  document.deleteBookmark("first");

  one.getRange("Content").insertComment("Why?").reply("Because.");
  const [comment] = await items(body.getComments(), "content");
  comment.resolved = true;
  const [reply] = await items(comment.replies, "content");
  seen.comment = [comment.content, reply.content, await read(body.getComments(), "resolved")];
  reply.delete();
  comment.delete();

  const [text, box, choice] = await items(document.getContentControls(), "id");
  text.insertText("Filled", "Replace");
  box.checkboxContentControl.isChecked = true;
  (await items(choice.dropDownListContentControl.listItems, "displayText"))[0].select();
  seen.controls = [await read(document.getContentControls(), "id"), await read(body.paragraphs.getLast(), "text")];

  document.changeTrackingMode = "TrackAll";
  one.insertText("!", "End");
  three.insertText("?", "End");
  const [change] = await items(one.getRange().getTrackedChanges(), "type,author");
  change.accept();
  body.getTrackedChanges().rejectAll();
  seen.review = [change.type, await read(one, "text"), await read(three, "text")];
  return seen;
}

test("Word's objects are reached through the real office.js", async ({ open, page }) => {
  const file = await documentWith(`${BODY.join("")}<w:sectPr/>`);
  const desk = await open(file);
  expect(await page.evaluate(`Word.run(${exercise})`)).toEqual({
    section: [36, "Foot"],
    style: [9, 3, "Left", true],
    label: "2.",
    table: "g,h,b,d",
    notes: ["Footnote", "Low", [], ["Endnote"]],
    field: ["REF first", "FourOne"],
    comment: ["Why?", "Because.", [true]],
    controls: [[1, 2, 3], "Filled☒Yes"],
    review: ["Added", "One!", "Three"],
  });
  await expectNoNewErrors(file, await desk.workbench.file());
});
