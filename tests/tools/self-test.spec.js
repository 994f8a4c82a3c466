// The cases of *Check this Office*, natively. `pane/check.spec.js` runs them through office.js.

import { blank } from "../support/blank.js";
import { expect, test } from "../support/desk.js";

for (const [host, kind, scripts] of [
  ["Word", "docx", 1],
  ["Excel", "xlsx", 0],
  ["PowerPoint", "pptx", 1],
]) {
  test(`the cases of ${host} pass, but for a script, which needs a browser`, async ({ openHeadless }) => {
    const desk = await openHeadless(await blank(kind), { connect: false });
    const report = await desk.selfTest();
    const failures = report.match(/^- .*: failed\n.*/gm) ?? [];
    expect(failures).toEqual(Array(scripts).fill(expect.stringContaining("execute_office_js: ")));
    expect(report).toMatch(
      new RegExp(`^[1-9]\\d* passed, ${scripts} failed, 0 skipped. The file is blank again.$`, "m"),
    );
  });
}
