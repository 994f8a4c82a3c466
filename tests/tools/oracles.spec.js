// The checks that other tests rely on can fail, and only for a reason.

import { readFile } from "node:fs/promises";
import { expect, test } from "@playwright/test";
import { documentWith, expectNoNewErrors, newErrors } from "../support/files.js";

const GOOD = "<w:p/>";
const BAD = '<w:p><w:pPr><w:jc w:val="sideways"/></w:pPr></w:p>';
const inControl = (xml) => `<w:sdt><w:sdtContent>${xml}</w:sdtContent></w:sdt>`;

test("an error that has only shifted is old, and one more of it, or one elsewhere, is new", async () => {
  const original = await documentWith(BAD);
  const check = async (body) => expectNoNewErrors(original, await readFile(await documentWith(body)));
  await check(GOOD + BAD);
  await expect(check(BAD + BAD)).rejects.toThrow("sideways");
  await expect(check(inControl(BAD))).rejects.toThrow("sideways");
});

test("a copy of a part may have that part's errors, and a part of another kind may not", () => {
  const error = (path) => ({ path, xPath: "/a[1]", description: "Wrong." });
  const original = [error("/ppt/charts/chart1.xml")];
  expect(newErrors(original, [...original, error("/ppt/charts/chart2.xml")])).toEqual([]);
  expect(newErrors(original, [error("/ppt/slides/slide1.xml")])).toEqual(["/ppt/slides/slide1.xml /a: Wrong."]);
});
