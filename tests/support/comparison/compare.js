// Compares what the model reads in attached files with what LibreOffice shows of them.

import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { readWhole } from "../attachments.js";
import { sample } from "../files.js";
import { differences } from "./differences.js";
import { shownByLibreOffice } from "./libreoffice.js";

function partsOf(bytes) {
  const parts = Object.entries(unzipSync(bytes));
  return Object.fromEntries(parts.map(([name, part]) => [name, name.endsWith(".xml") ? strFromU8(part) : ""]));
}

/** What the model is told of a file when it arrives, which has the notes on how it was read. */
async function announcement(desk) {
  await desk.context();
  return desk.provider.lastMessage.match(/<attachments>.*<\/attachments>/s)[0];
}

/**
 * For each of some files of one format, its name with its `differences`, or with why it was `notCompared`.
 * @param {Function} openHeadless The fixture.
 * @param {string[]} paths
 */
export async function compare(openHeadless, paths) {
  const allShown = await shownByLibreOffice(paths);
  const desk = await openHeadless(sample("docx"));
  const results = [];
  for (const [index, path] of paths.entries()) {
    const [name, buffer, shown] = [basename(path), await readFile(path), allShown[index]];
    if (!shown) {
      results.push({ name, notCompared: "LibreOffice cannot open it", missing: [] });
      continue;
    }
    const [refusal] = await desk.attach({ name, buffer });
    const reading = refusal ?? `${await announcement(desk)}\n${await readWhole(desk, name)}`;
    results.push({ name, ...differences(shown, reading, partsOf(buffer)) });
  }
  return results;
}
