// Adds up what the parts of `interleaving.soak.js` did. It runs when they have all ended.

import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "@playwright/test";
import { expectFewRefusals } from "../support/interleaving/driver.js";
import { Tally } from "../support/interleaving/tally.js";

test("refusing is no way to pass", () => {
  const { outputDir } = test.info().project;
  const files = readdirSync(outputDir).map((folder) => join(outputDir, folder, "tally.json"));
  const tallies = {};
  for (const part of files.filter(existsSync).map((file) => JSON.parse(readFileSync(file, "utf8"))))
    for (const name of ["All hosts", part.host]) {
      tallies[name] ??= new Tally();
      tallies[name].include(part);
    }
  for (const [name, tally] of Object.entries(tallies)) console.log(`${name}: ${tally}\n`);
  for (const tally of Object.values(tallies)) expectFewRefusals(tally);
});
