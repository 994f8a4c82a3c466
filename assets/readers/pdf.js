// PDFs, through pdf.js. The build copies it into `pdfjs`, so that all of it comes from our own origin.

import { encoded } from "./picture.js";

const MAX_PAGES = 2000;
/** In pixels: the longer side of a page that is drawn. */
const DRAWN = 1568;

/** @param {string} name */
const beside = (name) => new URL(`pdfjs/${name}`, import.meta.url).href;

/**
 * @template T
 * @param {ArrayBuffer} data
 * @param {(pdf: import("pdfjs-dist").PDFDocumentProxy) => Promise<T>} work
 */
async function opened(data, work) {
  /** @type {typeof import("pdfjs-dist")} */
  const pdfjs = await import(beside("pdf.min.mjs"));
  pdfjs.GlobalWorkerOptions.workerSrc = beside("pdf.worker.min.mjs");
  const task = pdfjs.getDocument({
    data,
    cMapUrl: beside("cmaps/"),
    standardFontDataUrl: beside("standard_fonts/"),
    wasmUrl: beside("wasm/"),
    // The page's policy admits neither fonts nor code that a file brings along.
    disableFontFace: true,
    isEvalSupported: false,
    verbosity: 0,
  });
  try {
    return await work(await task.promise);
  } catch (error) {
    if (error instanceof RangeError || !(error instanceof Error)) throw error;
    const isLocked = error.name === "PasswordException";
    throw new Error(
      isLocked ? "It is protected by a password. Attach a copy without one." : `It is damaged: ${error.message}`,
    );
  } finally {
    await task.destroy();
  }
}

/** @param {import("pdfjs-dist").PDFPageProxy} page */
async function textOf(page) {
  // `getTextContent` iterates over this stream, which Safari cannot do.
  const reader = page.streamTextContent().getReader();
  let text = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    for (const { str = "", hasEOL } of chunk.value.items) text += hasEOL ? `${str}\n` : str;
  }
  const fields = (await page.getAnnotations()).filter((it) => it.fieldValue && it.fieldValue !== "Off");
  return [text, ...fields.map((it) => `[field ${it.fieldName}] ${it.fieldValue}`)]
    .join("\n")
    .trim()
    .replace(/\p{Surrogate}/gu, "\uFFFD");
}

/** @param {import("pdfjs-dist").PDFPageProxy} page */
async function imageOf(page) {
  const { width, height } = page.getViewport({ scale: 1 });
  const viewport = page.getViewport({ scale: DRAWN / Math.max(width, height) });
  const canvas = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
  // Drawing for the screen waits for frames, and a closed pane has none.
  await page.render({ canvas, viewport, intent: "print" }).promise;
  return (await encoded(canvas)).image;
}

/** @param {ArrayBuffer} data */
export const read = (data) =>
  opened(data, async (pdf) => {
    if (pdf.numPages > MAX_PAGES) throw new RangeError(`It has over ${MAX_PAGES} pages. Split the file.`);
    const parts = [];
    for (let number = 1; number <= pdf.numPages; number++) {
      parts.push({ title: `Page ${number}`, body: { Text: await textOf(await pdf.getPage(number)) } });
    }
    const scans = parts.filter((part) => !part.body.Text).length;
    const note = `Pages without text, such as scans: ${scans} of ${parts.length}. Only a model that takes pictures can read them.`;
    const modelImage = parts[0].body.Text ? null : await imageOf(await pdf.getPage(1));
    return { kind: "PDF", parts, notes: scans ? [note] : [], model_image: modelImage, can_be_drawn: true };
  });

/**
 * @param {ArrayBuffer} data
 * @param {number} number
 */
export const draw = (data, number) => opened(data, async (pdf) => imageOf(await pdf.getPage(number)));
