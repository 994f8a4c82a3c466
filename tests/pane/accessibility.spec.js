// The pane for a keyboard, a screen reader, high contrast, an input method and right-to-left text.

import axe from "axe-core";
import { file } from "../support/attachments.js";
import { call, expect, FIX, never, refusal, test, text } from "../support/desk.js";
import { sample } from "../support/files.js";
import { streaming } from "../support/provider.js";

const LOOKS = [
  { theme: "light", width: 320 },
  { theme: "dark", width: 320 },
  { theme: "light", width: 600 },
  { theme: "dark", width: 600 },
  { theme: "light", width: 320, forcedColors: "active" },
  { theme: "dark", width: 600, forcedColors: "active" },
];

/** In every look, axe finds nothing and nothing sticks out. `PICTURES` names a folder for screenshots. */
async function audit(page, name) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(axe.source);
  for (const { theme, width, forcedColors = "none" } of LOOKS) {
    const look = `${name}-${width}-${forcedColors === "none" ? theme : "contrast"}`;
    await page.setViewportSize({ width, height: 700 });
    await page.emulateMedia({ forcedColors, colorScheme: theme });
    const found = await page.evaluate(async (theme) => {
      document.documentElement.dataset.theme = theme;
      const { violations } = await window.axe.run({ resultTypes: ["violations"], iframes: false });
      const wide = [...document.querySelectorAll("html, .transcript, .page")].filter(
        (it) => it.scrollWidth > it.clientWidth,
      );
      return [
        ...violations.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html.slice(0, 120)}`)),
        ...wide.map((it) => `too wide: ${it.className || it.tagName}`),
      ];
    }, theme);
    expect.soft(found, look).toEqual([]);
    if (process.env.PICTURES) await page.screenshot({ path: `${process.env.PICTURES}/${look}.png` });
  }
}

const RICH = `## Findings\nSee **Sales!B2** and [the source](https://a.test/x).\n\n1. One\n2. \`Two\`\n\n> Quoted
\n| Region | ${"Wide ".repeat(3)}| ${"Unbroken".repeat(9)} |\n|-|-|-|\n| North | 1 | 2 |\n\n\`\`\`\n${"line\n".repeat(30)}\`\`\``;

test("every page passes the audit", async ({ open, page }) => {
  const desk = await open(sample("docx"), { connect: false });
  const { pane } = desk;
  await pane.button("Connect a provider").waitFor();
  await audit(page, "first-run");
  await pane.configure({ baseUrl: desk.provider.baseUrl, model: "scripted" });
  await audit(page, "welcome");
  await desk.turn("Fix the typo", [call("edit_doc_text", FIX), text("Mended it.")]);
  for (const name of ["Chats", "Copy a debug export"]) {
    await pane.button(name).click();
    await page.locator(".chats li, .debug [role=status]:not(:empty)").waitFor();
    await audit(page, name.split(" ").at(-1).toLowerCase());
    await pane.button("Back to the chat").click();
  }
  await pane.button("Settings").click();
  for (const name of ["Connection", "Behavior", "Advanced"]) {
    await page.getByRole("tab", { name }).click();
    await audit(page, name.toLowerCase());
  }
  await pane.button("Check this Office").click();
  await audit(page, "check");
});

test("every card, a receipt, a reply, an error and attachments pass the audit", async ({ open, page }) => {
  const desk = await open(sample("xlsx"));
  const options = [{ label: "Formal", description: "For the board" }, { label: "Casual" }];
  for (const [name, tool, input] of [
    ["grid", "write_range", { range: "A2", values: [["New", '=WEBSERVICE("https://a.test")']] }],
    ["script", "execute_office_js", { code: "return 1" }],
    ["questions", "ask_user_question", { questions: [{ header: "Tone", question: "How formal?", options }] }],
  ]) {
    await desk.pane.button("New chat").click();
    const { finish } = await desk.propose(tool, input);
    await audit(page, name);
    await finish("reject");
  }
  await desk.pane.button("New chat").click();
  await desk.pane.attach([file("orders.csv", "Day;Net\n01/02/2025;1,5\n"), file("old.doc", [0, 1, 2, 0])]);
  await audit(page, "attachments");
  await desk.pane.button("Remove old.doc").click();
  await desk.turn("Look", [call("write_range", { range: "H1", values: [[1]] }), { reasoning: "Hm.", text: RICH }]);
  await desk.turn("Again", [refusal(401, "Wrong key")]);
  await page.locator("details").evaluateAll((all) => all.map((it) => it.toggleAttribute("open", true)));
  await audit(page, "reply");
  await desk.workbench.ask("type", { ref: "Sales!H1", text: "2" });
  await desk.pane.button("Undo").click();
  await desk.pane.card.waitFor();
  await audit(page, "reversal");
});

for (const [kind, tool, input] of [
  ["docx", "edit_doc_text", FIX],
  ["pptx", "edit_slide_text", { edits: [{ slide: "2", ...FIX.edits[0] }] }],
]) {
  test(`the card of ${tool} passes the audit`, async ({ open, page }) => {
    await (await open(sample(kind))).propose(tool, input);
    await audit(page, tool);
  });
}

test("a screen reader hears that a turn works, waits and has ended, and none of the stream", async ({ open, page }) => {
  const desk = await open(sample("docx"));
  await expect(page.getByRole("log")).toHaveAttribute("aria-live", "off");
  await page.locator(".unseen[aria-live]").evaluate((region) => {
    window.heard = [];
    const hear = () => window.heard.at(-1) === region.textContent || window.heard.push(region.textContent);
    new MutationObserver(hear).observe(region, { characterData: true, childList: true, subtree: true });
  });
  const reply = "I **mended** the one typo, and left all else.";
  await desk.turn("Fix it", [{ text: "Let me see.", ...call("edit_doc_text", FIX) }, text(reply)]);
  await desk.press("Undo");
  await expect
    .poll(() => page.evaluate(() => window.heard.filter(Boolean)))
    .toEqual([
      "Working…",
      "A card waits for your answer.",
      "Working…",
      expect.stringMatching(/^I mended the one typo, and left all else\. [^.]+: done\.$/),
      "Working…",
      expect.stringMatching(/^[^.]+: undone\.$/),
    ]);
});

test("every page is reached and left by keyboard, and the focus is never lost", async ({ open, page }) => {
  const desk = await open(sample("docx"));
  await desk.context();
  const focused = () => page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.tagName);
  const press = async (name, key) => {
    for (let stops = 0; stops < 20 && (await focused()) !== name; stops++) await page.keyboard.press(key);
    expect(await focused()).toBe(name);
    await page.keyboard.press("Enter");
  };
  for (const name of ["Settings", "Chats", "Copy a debug export"]) {
    await expect(desk.pane.message).toBeFocused();
    await press(name, "Shift+Tab");
    await expect(page.locator(".page :focus")).toBeVisible();
    await press("Back to the chat", "Shift+Tab");
  }
  await expect(desk.pane.message).toBeFocused();
});

test("the Enter that ends a composition sends nothing", async ({ open, page }) => {
  const desk = await open(sample("docx"));
  const input = await page.context().newCDPSession(page);
  await desk.pane.message.focus();
  await input.send("Input.imeSetComposition", { text: "にほん", selectionStart: 3, selectionEnd: 3 });
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 13 });
  await input.send("Input.insertText", { text: "日本" });
  // Safari's order: the key comes after the composition has ended, with the code 229.
  await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key: "Enter", windowsVirtualKeyCode: 229 });
  await page.keyboard.type("!");
  desk.provider.script(text("Yes."));
  await page.keyboard.press("Enter");
  await expect(page.locator(".message")).toHaveText(["日本!"]);
  await expect(page.locator(".reply")).toHaveText("Yes.");
});

test("each block runs in the direction of its own language", async ({ open, page }) => {
  const desk = await open(sample("docx"));
  await desk.turn("صحح الأخطاء", [text("تم التصحيح.\n\nIn English.\n\n- `code` واحد\n- اثنان")]);
  const directions = (all) => all.map((it) => getComputedStyle(it).direction);
  expect(await page.locator(".message, .reply > *").evaluateAll(directions)).toEqual(["rtl", "rtl", "ltr", "rtl"]);
  await audit(page, "right-to-left");
});

test("the transcript follows a stream, and stays put once it is scrolled up", async ({ open, page }) => {
  const desk = await open(sample("docx"));
  let write;
  desk.provider.script((response) => {
    ({ write } = streaming(response));
    write("A line.\n\n".repeat(80));
    return never;
  });
  await desk.pane.say("Talk");
  const [box, lines] = [page.locator(".transcript"), page.locator(".reply p")];
  await expect(lines.nth(79)).toBeInViewport();
  await box.hover();
  await page.mouse.wheel(0, -5000);
  await expect.poll(() => box.evaluate((it) => it.scrollTop)).toBe(0);
  write("More.\n\n".repeat(40));
  await expect(lines).toHaveCount(120);
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  expect(await box.evaluate((it) => it.scrollTop)).toBe(0);
  await page.mouse.wheel(0, 50_000);
  await expect(page.locator(".working")).toBeInViewport();
  write("Last.\n\n".repeat(40));
  await expect(lines.nth(159)).toBeInViewport();
});
