// The rounds of the property tests for 20,000 turns, with faults of Office and of the provider. A turn is a reply that
// writes, an Undo or a Redo. TURNS=n asks for another number, and `interleaving/driver.js` has the other variables.

import { writeFile } from "node:fs/promises";
import { test } from "../support/desk.js";
import { expectNoFailures, playRounds } from "../support/interleaving/driver.js";
import { EXCEL } from "../support/interleaving/excel.js";
import { POWERPOINT } from "../support/interleaving/powerpoint.js";
import { WORD } from "../support/interleaving/word.js";

const HOSTS = [WORD, EXCEL, POWERPOINT];
/** Each host's turns are cut into parts, so that the workers end together. */
const PARTS = 4;
const ROUNDS_PER_PART = 10_000;
const turns = Number(process.env.TURNS ?? 20_000) / HOSTS.length / PARTS;

for (let part = 0; part < PARTS; part++)
  for (const host of HOSTS)
    test(`${host.name}, part ${part + 1} of ${PARTS}`, async ({ open }) => {
      const { tally, failures } = await playRounds(host, open, {
        first: (part + 1) * ROUNDS_PER_PART,
        hasFaults: true,
        isEnough: ({ counts }) => counts.turns >= turns,
      });
      await writeFile(test.info().outputPath("tally.json"), JSON.stringify({ host: host.name, ...tally }));
      expectNoFailures(failures);
    });
