// `cargo xtask compare FOLDER` runs this.

import { readdirSync } from "node:fs";
import { extname, resolve } from "node:path";
import { compare } from "../support/comparison/compare.js";
import { expect, test } from "../support/desk.js";

const FOLDER = process.env.DESKHAND_FOLDER;
const FILES_AT_ONCE = 10;

for (const format of [".docx", ".xlsx", ".pptx"]) {
  const names = readdirSync(FOLDER ?? ".").filter((name) => extname(name) === format);
  for (let first = 0; first < names.length; first += FILES_AT_ONCE) {
    const paths = names.slice(first, first + FILES_AT_ONCE).map((name) => resolve(FOLDER, name));
    test(`${format} files ${first + 1} to ${first + paths.length}`, async ({ openHeadless }) => {
      const results = await compare(openHeadless, paths);
      for (const { missing, ...counts } of results)
        console.log(JSON.stringify({ ...counts, missing: missing.length, first: missing.slice(0, 12) }));
      expect(results.filter(({ missing }) => missing.length).map(({ name }) => name)).toEqual([]);
    });
  }
}
