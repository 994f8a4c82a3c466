import { resolve } from "node:path";
import { expect, test } from "../support/desk.js";
import { sample } from "../support/files.js";

for (const [kind, tool, input, result] of [
  ["docx", "edit_doc_text", { edits: [{ old_text: "teh", new_text: "the" }] }, "in the spring"],
  ["xlsx", "write_range", { range: "H1", values: [["=6*7"]] }, "H1 =6*7 → 42"],
  ["pptx", "edit_slide_text", { edits: [{ slide: "2", old_text: "teh", new_text: "the" }] }, "in the spring"],
]) {
  test(`the release bundle edits a ${kind} and undoes it`, async ({ open }) => {
    const desk = await open(sample(kind), { pane: resolve("dist"), key: "sk-secret" });
    const { state } = await desk.context();
    expect((await desk.use(tool, input)).result).toContain(result);
    await desk.press("Undo");
    expect((await desk.context()).state).toBe(state);
    expect((await desk.use("execute_office_js", { code: "return 6 * 7" })).result).toContain("Returned: 42");
  });
}
