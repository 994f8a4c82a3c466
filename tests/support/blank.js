// Blank files, and nearly blank ones, for *Check this Office*.

import { readFile, writeFile } from "node:fs/promises";
import { test } from "@playwright/test";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { sample } from "./files.js";

/** A sample in which each part has been rewritten by the change whose pattern its name matches. */
export async function rewritten(kind, changes) {
  const parts = unzipSync(await readFile(sample(kind)));
  for (const name of Object.keys(parts))
    for (const [pattern, from, to = ""] of changes)
      if (pattern.test(name)) parts[name] = strToU8(strFromU8(parts[name]).replace(from, to));
  // A slide that is no longer listed goes altogether.
  for (const name of Object.keys(parts))
    if (/slide[23].xml/.test(name) && !strFromU8(parts["[Content_Types].xml"]).includes("slide2")) delete parts[name];
  const path = test.info().outputPath(`Secret plans ${changes.length}.${kind}`);
  await writeFile(path, zipSync(parts));
  return path;
}

export const NO_BODY = [/document.xml$/, /<w:body>.*<w:sectPr>/s, "<w:body><w:p/><w:sectPr>"];
export const NO_CELLS = [
  [/sheets\/sheet/, /(<worksheet[^>]*>).*/s, "$1<sheetData/></worksheet>"],
  [/workbook.xml$/, /<definedNames>.*<\/definedNames>/],
];
export const ONE_SLIDE = [
  [/presentation.xml$/, /<p:sldId id="25[78]"[^>]*>/g],
  [/presentation.xml.rels|Content_Types/, /<[^<]*slide[23].xml[^>]*>/g],
];
const BLANK = {
  docx: [NO_BODY, [/header1/, /<w:r>.*<\/w:r>/s]],
  xlsx: NO_CELLS,
  pptx: [...ONE_SLIDE, [/slide1.xml$/, /<a:r>.*?<\/a:r>/g]],
};
export const blank = (kind) => rewritten(kind, BLANK[kind]);
