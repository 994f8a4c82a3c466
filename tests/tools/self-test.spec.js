// The cases of *Check this Office*, natively. `pane/check.spec.js` runs them through office.js.

import { blank } from "../support/blank.js";
import { expect, test } from "../support/desk.js";

for (const [host, kind] of Object.entries({ Word: "docx", Excel: "xlsx", PowerPoint: "pptx" })) {
  test(`the cases of ${host} pass, but for the script, which needs a browser`, async ({ openHeadless }) => {
    const desk = await openHeadless(await blank(kind), { connect: false });
    const report = await desk.selfTest();
    const failures = report.match(/^- .*: failed\n.*/gm);
    expect(failures).toEqual([expect.stringContaining("execute_office_js: ")]);
    expect(report).toMatch(/^[1-9]\d* passed, 1 failed, 0 skipped. The file is blank again.$/m);
  });
}
