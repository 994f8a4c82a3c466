// Every word, figure and list label that LibreOffice shows of a file is in what the model reads of it.

import { compare } from "../support/comparison/compare.js";
import { differences } from "../support/comparison/differences.js";
import { expect, test } from "../support/desk.js";
import { corpusFiles } from "../support/files.js";

for (const format of ["docx", "xlsx", "pptx"]) {
  test(`nothing that LibreOffice shows of the corpus is missing (${format})`, async ({ openHeadless }) => {
    const results = await compare(openHeadless, corpusFiles(format));
    expect(results.filter(({ missing, notCompared }) => missing.length || notCompared)).toEqual([]);
    expect(results.reduce((sum, { found }) => sum + found, 0)).toBeGreaterThan(200);
  });
}

test("the comparison notices a lost word, a wrong label and a figure that is not as shown", () => {
  const shown = { pages: ["Rent is overdue"], paragraphs: ["    2.01 Interest"], cells: ["93.8%", "3/1/2025", "0.33"] };
  expect(differences(shown, "Rent is overdue\n2.01 Interest\n93.8% | 2025-03-01 | 0.3333", {}).missing).toEqual([]);
  expect(differences(shown, "Rent is\nII.1 Interest\n0.9376 | 2025-01-03 | 0.32", {}).missing).toEqual([
    "overdue",
    "93.8%",
    "3/1/2025",
    "0.33",
    "2.01 Interest",
  ]);
});
