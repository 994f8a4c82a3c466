// Tool tests run natively, but every tool must also pass through Microsoft's office.js and the pane's WebAssembly. Most
// do so in check.spec.js, by their case in *Check this Office*. The headless program lists the rest, which are called here.

import { answering, file, itemsOf, picture } from "../support/attachments.js";
import { call, expect, test, text } from "../support/desk.js";
import { sample } from "../support/files.js";

const MAPPINGS = {
  docx: { instruction: "Shout.", paragraphs: "3" },
  xlsx: { instruction: "Shout.", range: "Sales!A1:A3", outputs: [{ name: "text" }] },
  pptx: { instruction: "Shout.", slides: ["1"] },
};

/** A tool that can have no case needs its arguments here. */
const argumentsFor = (kind) => ({
  ask_user_question: { questions: [{ header: "Tone", question: "Which?", options: [{ label: "A" }, { label: "B" }] }] },
  execute_office_js: { code: "await context.sync(); return 1;" },
  export_document: { format: "original" },
  insert_picture: { file: "logo.png", at: "H2", alt_text: "Our logo" },
  map_with_model: MAPPINGS[kind],
  read_attachment: { name: "notes.txt" },
});

for (const kind of ["docx", "xlsx", "pptx"]) {
  test(`each tool without a case works in the browser (${kind})`, async ({ open, openHeadless, page, provider }) => {
    const names = await (await openHeadless(sample(kind))).toolsWithoutCase();
    const inputs = argumentsFor(kind);
    expect(names).toContain("ask_user_question");
    expect(Object.keys(inputs), "every tool needs a case, or arguments above").toEqual(expect.arrayContaining(names));

    const desk = await open(sample(kind));
    const files = [file("notes.txt", "Rent is due."), file("logo.png", await picture(page, 40, 20))];
    expect(await desk.attach(files)).toEqual([]);
    provider.allowsRewriting = true;
    provider.improvise = (request) =>
      itemsOf(request) ? answering(itemsOf(request), (words) => ({ text: words.toUpperCase() })) : text("Done.");
    for (const name of names) {
      const { calls } = await desk.turn("Go on", [call(name, inputs[name])]);
      expect(calls, calls[0].result).toMatchObject([{ name, status: "done" }]);
    }
  });
}
