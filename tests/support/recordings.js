// Recordings of what a released build stored, and the things that are done with one after it is opened again. The
// recorder notes what the released build made of each, and the specs demand the same of this build.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import { answering, itemsOf } from "./attachments.js";
import { call, text } from "./provider.js";
import { unwrapped, wrapped } from "./storage.js";
import { state } from "./workbooks.js";

export const EXTENSIONS = { word: "docx", excel: "xlsx", powerpoint: "pptx" };
const RECORDED_ON = "2027-01-02";
const MAX_LINE_CHARS = 100;

const digest = (value) => createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 12);
/** A long line is cut, and ends with a digest of all of it. */
const abridged = (line) => (line.length > MAX_LINE_CHARS ? `${line.slice(0, MAX_LINE_CHARS)}… ${digest(line)}` : line);

/** The files of one recorded chat, such as `tests/fixtures/format-1/word/journal.*`. */
export class Recording {
  constructor(format, host, name) {
    this.host = host;
    this.stem = resolve("tests/fixtures", `format-${format}`, host, name);
    this.document = this.path(EXTENSIONS[host]);
  }

  path(ending) {
    return `${this.stem}.${ending}`;
  }

  /** `kind` is "store", "sealed" or "expected". */
  read(kind) {
    return JSON.parse(readFileSync(this.path(`${kind}.json`), "utf8"));
  }

  /**
   * Opens the document and its chat, with the scripted provider's address in place of the one that was recorded.
   * `settings` replace recorded ones.
   */
  resume(open, provider, { settings, ...options } = {}) {
    const recorded = readFileSync(this.path("store.json"), "utf8");
    const store = JSON.parse(recorded.replaceAll(this.address, provider.baseUrl));
    if (settings) store.settings.all = wrapped({ ...unwrapped(store.settings.all), ...settings });
    return open(this.document, { ...options, store, chat: Object.keys(store.listings)[0] });
  }

  /** Where the provider was. */
  get address() {
    return unwrapped(this.read("store").settings.all).connections[0].base_url;
  }
}

/** The saved file as lines, without the times and ids that differ from run to run. */
async function linesOf(desk, host) {
  const lines = [];
  for (const [name, bytes] of Object.entries(unzipSync(await desk.workbench.file())).sort()) {
    const isXml = /\.(xml|rels)$/.test(name);
    const content = isXml ? strFromU8(bytes) : digest([...bytes]);
    const pieces = content
      .replace(/ (w:date|w16\w+:dateUtc)="[^"]*"/g, "")
      .split(/(?=<(?:w:p|w:style|p:sp|p:pic|p:graphicFrame|p:sldId|a:tr|row|Relationship|Override)[ >/])/);
    lines.push(...pieces.map((piece) => `${name.split("/").at(-1)} ${piece}`));
  }
  // The workbench does not save new pivot tables and slicers.
  if (host === "excel")
    for (const { name, pivotTables, slicers } of (await state(desk)).sheets)
      lines.push(...[...pivotTables, ...slicers].map((object) => `${name} ${JSON.stringify(object)}`));
  return lines;
}

/**
 * Types "redo" until nothing more can be redone, then "undo" and "redo" likewise. Each step has what the pane said, a
 * digest of the saved file, and the start of some lines that are new in it, to show what a failure is about.
 */
export async function* reversals(desk, host) {
  let before = await linesOf(desk, host);
  for (const word of ["redo", "undo", "redo"]) {
    for (let isDone = true; isDone; ) {
      const { notices } = await desk.turn(word, [], "overwrite");
      const after = await linesOf(desk, host);
      const known = new Set(before);
      const added = after.filter((line) => !known.has(line));
      yield { word, notices, file: digest(after), added: added.slice(0, 3).map(abridged) };
      isDone = /^(Undone|Redone): /.test(notices[0]);
      before = after;
    }
  }
}

/** What the model is sent with one more message: digests of the prompt with the tools, and of each message. */
export async function continuation(desk) {
  await desk.turn("And now?", [text("Nothing more.")]);
  const { prefix, history } = desk.provider.requests.at(-1);
  // The new message tells Excel's model the date, which is all that may differ from the day of the recording.
  const newest = JSON.parse(JSON.stringify(history.at(-1)).replace(/Today is [\d-]+/, `Today is ${RECORDED_ON}`));
  return { prefix: digest(prefix), history: [...history.slice(0, -1), newest].map(digest) };
}

/** What `read_attachment` gives for each of these files. */
export async function readings(desk, names) {
  const calls = await desk.useAll(names.map((name) => ["read_attachment", { name }]));
  return calls.map(({ status, result }) => ({ status, result }));
}

/** The answer of the scripted model to one item of a bulk job, whatever the job's outputs are. */
export const bulkAnswer = (item) => ({ text: item.toUpperCase(), Size: item.length, Kind: "Remark" });

/** Makes the call of a bulk job again. Returns the items that the model is asked for, and the outcome. */
export async function resumption(desk, host, input) {
  const asked = [];
  desk.provider.allowsRewriting = true;
  desk.provider.improvise = (request) => {
    const items = itemsOf(request);
    if (!items) return text("Done.");
    asked.push(...items.map((item) => item.text));
    return answering(items, bulkAnswer);
  };
  const { calls, receipt } = await desk.turn("Go on with the job", [call("map_with_model", input)]);
  return { asked: asked.sort(), status: calls[0].status, receipt, file: digest(await linesOf(desk, host)) };
}
