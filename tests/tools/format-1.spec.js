// What the first release stored opens whole. tests/fixtures/recorder made the recordings, and must not make them again.

import { existsSync, readFileSync } from "node:fs";
import { expect, test } from "../support/desk.js";
import { part } from "../support/files.js";
import { continuation, Recording, readings, resumption, reversals } from "../support/recordings.js";

const JOURNALS = { word: ["journal", "tracked"], excel: ["journal"], powerpoint: ["journal"] };

/** The right results where those of the release were wrong. The file says why. */
function corrections(host, name) {
  const path = `tests/fixtures/format-1-corrections/${host}-${name}.json`;
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")) : {};
}

function corrected(steps, host, name) {
  const right = corrections(host, name).steps;
  return steps.map((step, index) => ({ ...step, ...right?.[index] }));
}

for (const [host, journals] of Object.entries(JOURNALS)) {
  test.describe(`format 1 in ${host}`, () => {
    const chat = new Recording(1, host, "chat");

    for (const name of journals) {
      test(`every turn of “${name}” is undone and redone as the release did it`, async ({ open, provider }) => {
        const recording = new Recording(1, host, name);
        const { profile, steps: released } = recording.read("expected");
        const steps = corrected(released, host, name);
        const desk = await recording.resume(open, provider, { profile });
        for await (const step of reversals(desk, host)) {
          expect(step).toEqual(steps.shift());
          if (name === "tracked" && step.notices[0] === "There is nothing to undo.")
            expect(part(await desk.workbench.file(), "word/document.xml")).not.toContain('w:author="Workbench');
        }
        expect(steps).toEqual([]);
      });
    }

    for (const name of ["chat", ...journals]) {
      test(`“${name}” goes on with its history unchanged`, async ({ open, provider }) => {
        const recording = new Recording(1, host, name);
        const { next } = recording.read("expected");
        const { prefix, history } = await continuation(await recording.resume(open, provider));
        // Signed reasoning is dropped once the prompt or the tools differ from the release's.
        const released = prefix === next.prefix ? next.history : next.historyAfterAnotherPrompt;
        expect(history).toEqual(released.with(-1, corrections(host, name).newestMessage ?? released.at(-1)));
      });
    }

    test("the attachments can be read", async ({ open, provider }) => {
      const { attachments } = chat.read("expected");
      expect(await readings(await chat.resume(open, provider), attachments.names)).toEqual(attachments.readings);
    });

    test("a bulk job that was cut off asks only for what has no answer yet", async ({ open, provider }) => {
      const { input, answered, outcome } = chat.read("expected").bulk;
      const resumed = await resumption(await chat.resume(open, provider), host, input);
      expect(resumed.asked.filter((item) => answered.includes(item))).toEqual([]);
      expect(resumed.asked.length + answered.length).toBe(60);
      expect(resumed).toEqual({ ...outcome, status: "done" });
    });
  });
}
