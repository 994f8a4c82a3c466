// `map_with_model` over a document's paragraphs.

import { readFile } from "node:fs/promises";
import { answering, itemsOf } from "../support/attachments.js";
import { call, expect, test, text } from "../support/desk.js";
import * as w from "../support/documents.js";
import { expectNoNewErrors, part } from "../support/files.js";

const { paragraph, run } = w;

for (const on of [false, true]) {
  test(`the model rewrites each paragraph as one change of the words that differ (tracking ${on})`, async ({
    open,
    provider,
  }) => {
    const line = (index) => paragraph(run(`Clause ${index} has a `), run("fine", "<w:b/>"), run(" color"), run("."));
    const content = [
      paragraph(
        run("The color"),
        w.noted(1),
        run(" of "),
        w.linked("spring"),
        run(" is "),
        w.commented(1, run("green")),
      ),
      paragraph(run("Pay "), run("now", "<w:b/>")),
      paragraph(run("A color"), run(" in secret", "<w:vanish/>")),
      paragraph(w.field("REF x", "color")),
      paragraph(run("No color comes back")),
      ...Array.from({ length: 120 }, (_, index) => line(index)),
    ];
    const original = await w.document(content.join(""), {
      notes: ["On color."],
      comments: ["color"],
      header: "A color",
    });
    const [desk, input] = [await open(original), await readFile(original)];
    await desk.workbench.ask("track", { on });
    const rewrite = (words) => ({
      text:
        { "Pay ⟦b⟧now⟦/b⟧": "⟦b⟧Sofort⟦/b⟧ zahlen", "No color comes back": "" }[words] ??
        words.replace("color", "colour"),
    });
    provider.allowsRewriting = true;
    provider.improvise = (request) => (itemsOf(request) ? answering(itemsOf(request), rewrite) : text("Done."));
    provider.script(call("map_with_model", { instruction: "Use UK spelling." }));
    const turn = await desk.say("Go on");
    expect((await desk.card()).title).toContain("Send 125 paragraphs to the model");
    await desk.finish(turn);
    const { calls, receipt } = await desk.read(turn);
    expect(receipt).toContain("Rewrite 124 paragraphs: done.");
    expect(calls[0].result).toContain("no usable answer for paragraph 5.");
    expect(calls[0].result).toContain("for hidden text or the like: paragraph 3.");
    expect(calls[0].result).toContain("⟦b⟧Sofort⟦/b⟧ zahlen");
    expect(JSON.stringify(provider.requests.map(itemsOf))).not.toContain("secret");

    const saved = await desk.workbench.file();
    const blocks = (bytes) => w.body(bytes).split("</w:p>");
    const expected = blocks(input).map((it, index) => (index === 0 || index > 4 ? it.replace("color", "colour") : it));
    if (on)
      expect([w.count(w.body(saved), "<w:delText>color<"), w.count(w.body(saved), "<w:t>colour<")]).toEqual([121, 121]);
    else expect(blocks(saved).toSpliced(1, 1)).toEqual(expected.toSpliced(1, 1));
    const others = (bytes) => ["footnotes", "header1"].map((it) => w.story(part(bytes, `word/${it}.xml`)));
    expect(others(saved).map((it) => w.texts(it).at(-1))).toEqual([" On colour.", "A colour"]);
    await expectNoNewErrors(original, saved);
    await w.reverse(desk, "Undo");
    const undone = await desk.workbench.file();
    expect([blocks(undone), others(undone)]).toEqual([blocks(input), others(input)]);
  });
}
