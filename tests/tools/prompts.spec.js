// What the model is told before any message. After a change that is meant, REGENERATE=1 writes the snapshots anew.

import { readFile, writeFile } from "node:fs/promises";
import { expect, test } from "../support/desk.js";
import { sample } from "../support/files.js";
import { EXTENSIONS } from "../support/recordings.js";

for (const [host, extension] of Object.entries(EXTENSIONS)) {
  test(`the prompt and the tools of ${host} are those of the snapshots`, async ({ open }) => {
    const desk = await open(sample(extension));
    await desk.context();
    const { raw, body } = desk.provider.requests[0];
    // JavaScript would hide a changed order of numeric keys, or 1.0 for 1, so the bytes are checked too.
    expect(raw).toContain(JSON.stringify(body.tools));
    const sent = { txt: body.messages[0].content, "tools.json": `${JSON.stringify(body.tools, null, 2)}\n` };
    for (const [ending, content] of Object.entries(sent)) {
      const path = `tests/fixtures/prompts/${host}.${ending}`;
      if (process.env.REGENERATE) await writeFile(path, content);
      expect(content, path).toBe(await readFile(path, "utf8"));
    }
  });
}
