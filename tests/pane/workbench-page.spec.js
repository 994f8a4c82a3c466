// The workbench's own page: selecting with the mouse, and acting on the selection from the toolbar.

import { saved } from "../support/decks.js";
import { expect, test } from "../support/desk.js";
import { document, paragraph, run } from "../support/documents.js";
import { sample } from "../support/files.js";
import { valuesOf, workbook } from "../support/workbooks.js";

test.use({ viewport: { width: 1280, height: 720 } });

/** Opens the whole page, and gives the desk with a way to use the toolbar. */
async function openPage(open, page, file) {
  const desk = await open(file);
  await page.goto(desk.workbench.address);
  const toolbar = page.getByRole("form", { name: "Act as the user" });
  const act = async (label, ref, options = {}) => {
    await toolbar.getByLabel("Action").selectOption(label);
    await expect(toolbar.getByLabel("ref")).toHaveValue(ref);
    for (const [name, value] of Object.entries(options)) {
      const input = toolbar.locator(`[name=${name}]`);
      await (value.choose ? input.selectOption(value.choose) : input.fill(value));
    }
    const answered = page.waitForResponse("**/api/act");
    await toolbar.getByRole("button", { name: "Do it" }).click();
    await answered;
    if (process.env.PICTURES) await page.screenshot({ path: `${process.env.PICTURES}/workbench-${label}.png` });
  };
  return { desk, act };
}

test("in Word, the toolbar types over the very word that was clicked, and explains a refusal", async ({
  open,
  page,
}) => {
  const file = await document(paragraph(run("very "), run("very", "<w:i/>"), run(" good")) + paragraph(run("End")));
  const { act } = await openPage(open, page, file);
  const paragraphs = page.locator(".paper p");
  await paragraphs.first().evaluate((first) => {
    const { firstChild: word } = first.querySelector(".italic");
    getSelection().setBaseAndExtent(word, 0, word, 4);
    first.dispatchEvent(new MouseEvent("mouseup", { bubbles: true }));
  });
  await act("Format", "1@5-1@9", { bold: { choose: "yes" } });
  await expect(paragraphs.locator(".bold.italic")).toHaveText("very");
  await act("Type", "1@5-1@9", { text: "rarely" });
  await expect(paragraphs).toHaveText(["very rarely good", "End"]);

  await paragraphs.last().click();
  await act("Move paragraphs", "2-2", { before: "9" });
  await expect(page.getByRole("status")).toContainText("from 1 to 3");
  await act("Move paragraphs", "2-2", { before: "1" });
  await expect(paragraphs).toHaveText(["End", "very rarely good"]);
});

test("in Excel, the toolbar moves a row that was chosen by its number, and renames the sheet", async ({
  open,
  page,
}) => {
  const { desk, act } = await openPage(open, page, await workbook({ Data: [["a"], ["b"], ["c"]] }));
  await page.locator("th[data-address='3']").click();
  await act("Move rows or columns", "Data!3:3", { before: "1" });
  await page.locator("td[data-address=A2]").click();
  await act("Insert", "Data!A2", { shift: { choose: "down" } });
  await act("Rename the sheet", "Data", { name: "List" });
  await expect(page.getByRole("button", { name: "List" })).toBeVisible();
  expect((await valuesOf(desk, "List")).values).toEqual([["c"], [""], ["a"], ["b"]]);
});

test("in PowerPoint, the toolbar adds a shape, moves it and types notes", async ({ open, page }) => {
  const { desk, act } = await openPage(open, page, sample("pptx"));
  await act("Add a shape", "1", { text: "Mine" });
  const shape = page.locator(".shape.chosen");
  await expect(shape).toHaveText("Mine");
  await act("Move or resize the shape", await shape.getAttribute("data-shape"), { left: "200" });
  await expect(shape).toHaveAttribute("style", /left: calc\(200/);
  await act("Type in the notes", "1/notes", { text: "Smile" });
  expect((await saved(desk))[0].notes).toBe("Smile");
});
