import { expect, test } from "../support/desk.js";
import { corpusFiles } from "../support/files.js";

for (const [kind, files, opening] of [
  ["docx", 11, "Word document"],
  ["pptx", 10, "PowerPoint deck"],
]) {
  test(`every ${kind} of the corpus gives a <doc_state> within its limit`, async ({ open }) => {
    test.slow();
    expect(corpusFiles(kind)).toHaveLength(files);
    for (const file of corpusFiles(kind)) {
      const desk = await open(file);
      const { state, selection = "" } = await desk.context();
      expect(state, file).toContain(`<doc_state>\n${opening}`);
      expect(state, file).not.toContain("only the plain text");
      expect(state.length, file).toBeLessThanOrEqual(8000);
      expect(selection.length, file).toBeLessThanOrEqual(4000);
      expect((await desk.workbench.stats()).writes, file).toBe(0);
    }
  });
}
