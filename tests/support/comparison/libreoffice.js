// What LibreOffice shows of a file: the text of its pages, its paragraphs with their list labels, and its cells.

import { readdir, readFile } from "node:fs/promises";
import { basename, extname, resolve } from "node:path";
import { getDocument } from "pdfjs-dist/legacy/build/pdf.mjs";
import { convertInto } from "../files.js";

/** Every sheet into a file of its own, with each cell as it is shown, quoted, and tabs between them. */
const SHOWN_CELLS = "csv:Text - txt - csv (StarCalc):9,34,76,1,,1033,true,false,true,false,false,-1";
const PARAGRAPHS = "txt:Text (encoded):UTF8";

const stem = (path) => basename(path, extname(path));

async function textOfPdf(path) {
  const pdf = await getDocument({ data: new Uint8Array(await readFile(path)), verbosity: 0 }).promise;
  const pages = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    pages.push(items.map((item) => item.str).join(" "));
  }
  await pdf.destroy();
  return pages;
}

function cellsOf(csv) {
  const cells = [...csv.matchAll(/"((?:[^"]|"")*)"|[^\t\r\n"]+/g)];
  return cells.map(([whole, quoted]) => quoted?.replaceAll('""', '"') ?? whole);
}

/**
 * For each of some files of one format, `{pages, paragraphs, cells}`, or undefined if LibreOffice cannot open it.
 * @param {string[]} paths
 */
export async function shownByLibreOffice(paths) {
  const format = extname(paths[0]);
  const targets = { ".docx": ["pdf", PARAGRAPHS], ".pptx": ["pdf"], ".xlsx": [SHOWN_CELLS] }[format];
  let folder;
  for (const target of targets) folder = await convertInto(paths, target);
  const made = await readdir(folder);
  const text = (name) => readFile(resolve(folder, name), "utf8");
  const shown = async (path) => {
    if (format === ".xlsx") {
      const sheets = made.filter((name) => name.startsWith(`${stem(path)}-`));
      return sheets.length ? { cells: (await Promise.all(sheets.map(text))).flatMap(cellsOf) } : undefined;
    }
    if (!made.includes(`${stem(path)}.pdf`)) return undefined;
    const paragraphs = format === ".docx" ? (await text(`${stem(path)}.txt`)).split("\n") : [];
    return { pages: await textOfPdf(resolve(folder, `${stem(path)}.pdf`)), paragraphs };
  };
  const all = [];
  for (const path of paths) all.push(await shown(path));
  return all;
}
