// Word documents for tests, and ways to compare them that share nothing with the add-in.

import { readFile, writeFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { documentWith, part, withRunsJoined } from "./files.js";
import { call, text } from "./provider.js";

export const US = "Workbench User";
const W = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"';
const DATE = 'w:date="2025-01-01T00:00:00Z"';
let ids = 1000;

export const run = (words, format = "") =>
  `<w:r>${format && `<w:rPr>${format}</w:rPr>`}<w:t xml:space="preserve">${words}</w:t></w:r>`;
export const paragraph = (...content) => `<w:p>${content.join("")}</w:p>`;
export const properties = (xml) => `<w:pPr>${xml}</w:pPr>`;
export const heading = (words) => paragraph(properties('<w:pStyle w:val="Heading1"/>'), run(words));
export const item = (list, ...content) =>
  paragraph(
    properties(`<w:pStyle w:val="ListParagraph"/><w:numPr><w:ilvl w:val="0"/><w:numId w:val="${list}"/></w:numPr>`),
    ...content,
  );
export const deleted = (words, author = "Ann") =>
  `<w:del w:id="${ids++}" w:author="${author}" ${DATE}><w:r><w:delText xml:space="preserve">${words}</w:delText></w:r></w:del>`;
export const inserted = (words, author = "Ann") =>
  `<w:ins w:id="${ids++}" w:author="${author}" ${DATE}>${run(words)}</w:ins>`;
export const bookmarked = (name, content) =>
  `<w:bookmarkStart w:id="${ids}" w:name="${name}"/>${content}<w:bookmarkEnd w:id="${ids++}"/>`;
export const commented = (id, content) =>
  `<w:commentRangeStart w:id="${id}"/>${content}<w:commentRangeEnd w:id="${id}"/><w:r><w:commentReference w:id="${id}"/></w:r>`;
export const noted = (id, format = "") =>
  `<w:r>${format && `<w:rPr>${format}</w:rPr>`}<w:footnoteReference w:id="${id}"/></w:r>`;
export const linked = (words) => `<w:hyperlink r:id="link">${run(words)}</w:hyperlink>`;
export const control = (tag, settings, content) =>
  `<w:sdt><w:sdtPr><w:tag w:val="${tag}"/><w:id w:val="${ids++}"/>${settings}</w:sdtPr><w:sdtContent>${content}</w:sdtContent></w:sdt>`;
const character = (type) => `<w:r><w:fldChar w:fldCharType="${type}"/></w:r>`;
export const field = (code, result) =>
  `${character("begin")}<w:r><w:instrText xml:space="preserve"> ${code} </w:instrText></w:r>${character("separate")}${run(result)}${character("end")}`;
export const table = (...rows) =>
  `<w:tbl><w:tblPr><w:tblStyle w:val="TableGrid"/></w:tblPr><w:tblGrid>${'<w:gridCol w:w="2000"/>'.repeat(rows[0].length)}</w:tblGrid>${rows
    .map((row) => `<w:tr>${row.map((it) => `<w:tc>${paragraph(it && run(it))}</w:tc>`).join("")}</w:tr>`)
    .join("")}</w:tbl>`;
export const PAGE =
  '<w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="708" w:footer="708" w:gutter="0"/>';
export const SECTION = `<w:sectPr><w:headerReference w:type="default" r:id="rId5"/>${PAGE}</w:sectPr>`;
export const PICTURE =
  '<w:r><w:pict><v:rect xmlns:v="urn:schemas-microsoft-com:vml" style="width:90pt;height:40pt"/></w:pict></w:r>';
export const textBox = (words) =>
  `<w:r><w:pict><v:rect xmlns:v="urn:schemas-microsoft-com:vml" style="width:90pt;height:40pt"><v:textbox><w:txbxContent>${paragraph(run(words))}</w:txbxContent></v:textbox></v:rect></w:pict></w:r>`;

/** The sample with another body. List 1 has bullets and list 2 numbers; notes and comments count from 1. */
export async function document(content, { notes = [], comments = [], header } = {}) {
  const files = unzipSync(await readFile(await documentWith(content + SECTION)));
  const change = (name, pattern, text) => {
    files[name] = strToU8(strFromU8(files[name]).replace(pattern, (found) => text.replace("\0", found)));
  };
  const relate = (id, kind, target) =>
    change(
      "word/_rels/document.xml.rels",
      "</Relationships>",
      `<Relationship Id="${id}" Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/${kind}" Target=${target}/>\0`,
    );
  relate("link", "hyperlink", '"https://example.com/" TargetMode="External"');
  const level = (at) =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="decimal"/><w:lvlText w:val="${at ? "%1.%2" : "%1."}"/></w:lvl>`;
  change(
    "word/numbering.xml",
    "<w:num ",
    `<w:abstractNum w:abstractNumId="9">${level(0)}${level(1)}</w:abstractNum>\0`,
  );
  change("word/numbering.xml", "</w:numbering>", '<w:num w:numId="2"><w:abstractNumId w:val="9"/></w:num>\0');
  const note = (words, index) =>
    `<w:footnote w:id="${index + 1}">${paragraph("<w:r><w:footnoteRef/></w:r>", run(` ${words}`))}</w:footnote>`;
  change("word/footnotes.xml", /<w:footnote w:id="1">.*<\/w:footnote>/s, notes.map(note).join(""));
  if (header) change("word/header1.xml", /<w:p>.*<\/w:p>/s, paragraph(run(header)));
  if (comments.length) {
    const comment = (words, index) =>
      `<w:comment w:id="${index + 1}" w:author="Ann" ${DATE}>${paragraph(run(words))}</w:comment>`;
    files["word/comments.xml"] = strToU8(`<w:comments ${W}>${comments.map(comment).join("")}</w:comments>`);
    relate("comments", "comments", '"comments.xml"');
    const type = "application/vnd.openxmlformats-officedocument.wordprocessingml.comments+xml";
    change("[Content_Types].xml", "</Types>", `<Override PartName="/word/comments.xml" ContentType="${type}"/>\0`);
  }
  const path = test.info().outputPath(`document${ids++}.docx`);
  await writeFile(path, zipSync(files));
  return path;
}

/** A part as a reader sees it: with runs joined, and without what holds nothing. */
export const story = (xml) =>
  withRunsJoined(
    `<w:body>${xml.replace(/<w:rPr\/>|<w:rPr><\/w:rPr>/g, "").replace(/<w:pPr\/>|<w:pPr><\/w:pPr>/g, "")}`.replace(
      /^<w:body>.*?(?=<w:body>|<w:p[ >])/s,
      "<w:body>",
    ),
  );
export const body = (bytes) => story(part(bytes, "word/document.xml"));

/**
 * XML without what Word makes anew each time it saves: the ids of revisions, bookmarks and links, and where a revision
 * of one author and time is cut into elements. `bytes` is the file, which has the links' addresses.
 */
export function unnumbered(xml, bytes) {
  const related = part(bytes, "word/_rels/document.xml.rels").match(/<Relationship [^>]*>/g);
  const address = (id) => related.find((it) => it.includes(` Id="${id}"`)).match(/ Target="[^"]*"/)[0];
  let plain = xml
    .replace(/(<w:(?:ins|del|moveTo|rPrChange|bookmarkStart|bookmarkEnd)\b[^>]*?) w:id="\d+"/g, "$1")
    .replace(/(?<=<w:hyperlink\b[^>]*) r:id="(\w+)"/g, (_, id) => address(id));
  const cut = /(<w:(ins|del|moveTo) [^>]*[^/]>)((?:(?!<\/w:\2>).)*)<\/w:\2>\1/s;
  while (cut.test(plain)) plain = plain.replace(cut, "$1$3");
  return story(plain);
}

/** The text of each paragraph, with tracked changes accepted. */
export const texts = (xml) =>
  xml
    .replace(/<w:txbxContent.*?<\/w:txbxContent>|<w:moveFrom [^>]*\/>|<w:moveFrom .*?<\/w:moveFrom>/gs, "")
    .split(/<\/w:p>|<w:p(?: [^>]*)?\/>/)
    .slice(0, -1)
    .map((it) => [...it.matchAll(/<w:t(?: [^>]*)?>([^<]*)/g)].map((found) => found[1]).join(""));
export const decoded = (text) =>
  text.replace(/&(lt|gt|quot|apos|amp);/g, (_, name) => ({ lt: "<", gt: ">", quot: '"', apos: "'", amp: "&" })[name]);
export const count = (xml, pattern) => xml.split(pattern).length - 1;

export const edit = (desk, old_text, new_text, more) =>
  desk.use("edit_doc_text", { edits: [{ old_text, new_text, ...more }] });
export const read = async (desk, input = {}) => (await desk.use("read_doc_section", input)).result;

/** A call that must succeed, without a step for the checker's findings. */
export async function done(desk, name, input) {
  desk.provider.improvise = () => ({ text: "Noted." });
  const use = await desk.use(name, input);
  expect(use.status, `${name}: ${use.result}`).toBe("done");
  return use;
}

/** One turn with a step for each call, all of which must succeed. */
export async function job(desk, ...uses) {
  const turn = await desk.turn("Do the whole job thoroughly", [...uses.map((use) => call(...use)), text("Done.")]);
  expect(turn.calls.filter((it) => it.status !== "done")).toEqual([]);
  return turn;
}

/** Presses the last Undo or Redo, which must neither ask nor fail. */
export async function reverse(desk, name) {
  expect((await desk.press(name)).alert, name).toBe("");
}

/** What the last receipt says of undo: nothing if it is exact. */
export const promised = async (desk) => (await desk.promises()).join();
