// What the model is told of each file that Office saved. Workbooks are in excel-corpus.spec.js.

import { basename } from "node:path";
import { DECKS, DOCUMENTS, WORDLESS, WORKBOOKS } from "../support/corpus.js";
import { expect, test } from "../support/desk.js";
import { body, texts } from "../support/documents.js";
import { corpus, corpusFiles } from "../support/files.js";

test("every file of the corpus is listed", () => {
  const files = ["docx", "xlsx", "pptx"].map((kind) => corpusFiles(kind).map((path) => basename(path)));
  expect(files.map((names) => names.sort())).toEqual([DOCUMENTS, WORKBOOKS, DECKS]);
  expect(files.map((names) => names.length)).toEqual([11, 11, 10]);
});

const allParagraphs = async (desk) => `1-${texts(body(await desk.workbench.file())).length}`;

async function shapeWithMostText(desk) {
  const { slides } = (await (await desk.workbench.ask("view")).json()).document;
  const size = (shape) => JSON.stringify(shape.rows ?? shape.paragraphs ?? "").length;
  const shapes = slides.flatMap((slide) => slide.shapes);
  return (shapes.sort((a, b) => size(b) - size(a))[0] ?? slides[0]).ref;
}

for (const [names, opening, largeSelection] of [
  [DOCUMENTS, "Word document", allParagraphs],
  [DECKS, "PowerPoint deck", shapeWithMostText],
]) {
  for (const name of names) {
    test(`<doc_state> and a large selection stay within their limits (${name})`, async ({ open }) => {
      const desk = await open(corpus(name));
      await desk.workbench.ask("select", { ref: await largeSelection(desk) });
      const { state, selection } = await desk.context();
      expect(state).toContain(`<doc_state>\n${opening}`);
      expect(state).not.toContain("only the plain text");
      expect(state.length).toBeLessThanOrEqual(8000);
      expect(selection).toMatch(WORDLESS.includes(name) ? /paragraph/ : /Selected/);
      expect(selection.length).toBeLessThanOrEqual(4000);
      expect((await desk.workbench.stats()).writes).toBe(0);
    });
  }
}
