// `cargo xtask run` and `start`, as other programs and people use them.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import { Pane } from "../../crates/xtask/js/pane.js";
import { call, expect, FIX, test, text } from "../support/desk.js";
import { part, sample } from "../support/files.js";

const run = (flags, env) =>
  new Promise((resolve) => {
    execFile(
      process.env.DESKHAND_XTASK,
      ["run", ...flags],
      { env: { ...process.env, ...env } },
      (error, stdout, stderr) => resolve({ code: error?.code ?? 0, stdout, stderr }),
    );
  });

test("run prints the whole JSON of its contract, and saves the file and a picture", async ({ provider }, info) => {
  const [saved, picture] = [info.outputPath("out.docx"), info.outputPath("pane.png")];
  provider.script(
    { reasoning: "A typo.", text: "One moment.", ...call("edit_doc_text", FIX) },
    text("**Fixed.**"),
    text(""),
  );
  const flags = [
    "--say",
    "Fix it",
    "--say",
    "Thanks",
    "--base-url",
    provider.baseUrl,
    "--model",
    "m",
    "--select",
    "3:teh",
    "--instructions",
    "Be terse.",
  ];
  const { code, stdout } = await run([sample("docx"), ...flags, "--save", saved, "--screenshot", picture], {
    DESKHAND_API_KEY: "sk-1",
  });

  expect(code).toBe(0);
  const { turns } = JSON.parse(stdout);
  expect(turns[0]).toEqual({
    size: "quick",
    end: "answered",
    text: "One moment.\n\n**Fixed.**",
    reasoning: "A typo.",
    notices: [],
    receipt: "Edit 1 paragraph: done.\nParagraph 3",
    syncs: 8,
    usage: { input: 200, output: 20, cached: 80 },
    calls: [
      {
        name: "edit_doc_text",
        arguments: FIX,
        asked: true,
        result: expect.stringContaining("in the spring"),
        status: "done",
      },
    ],
  });
  expect(turns[1]).toMatchObject({ end: "empty", receipt: "", notices: ["The model's reply was empty."] });
  const [{ body, headers }] = provider.requests;
  expect([body.model, headers.authorization]).toEqual(["m", "Bearer sk-1"]);
  expect(body.messages.map((message) => message.content)).toEqual([
    expect.stringContaining("Be terse."),
    expect.stringContaining("Selected: “teh”"),
  ]);
  expect(part(await readFile(saved), "word/document.xml")).not.toContain("teh");
  expect((await readFile(picture)).subarray(1, 4).toString()).toBe("PNG");
});

test("run exits 0 however the turns end", async ({ provider }) => {
  provider.script(...Array(3).fill(call("write_range", { range: "H1", values: [[1]] })));
  const { code, stdout } = await run([
    sample("xlsx"),
    "--say",
    "Go",
    "--base-url",
    provider.baseUrl,
    "--answer",
    "reject",
    "--office",
    "2021",
    "--attach",
    sample("docx"),
  ]);
  expect(provider.requests[0].raw).toContain("“sample.docx”: Word document");
  expect([code, JSON.parse(stdout).turns[0].end]).toEqual([0, "denied"]);
});

test("run takes another protocol, nobody to answer, tracked changes and a step limit", async ({ provider }) => {
  provider.script(call("edit_doc_text", FIX), call("execute_office_js", { code: "return 1" }));
  const flags = ["--protocol", "anthropic", "--answer", "nobody", "--track-changes", "--step-limit", "2"];
  const { stdout } = await run([sample("docx"), "--say", "Go", "--base-url", provider.baseUrl, ...flags]);
  expect(JSON.parse(stdout).turns).toMatchObject([
    {
      end: "step_limit",
      calls: [
        { asked: false, status: "done" },
        { asked: false, status: "refused" },
      ],
    },
  ]);
  expect(provider.requests[0].url).toBe("/v1/messages");
});

test("run exits 1 when set-up fails, and 2 for a usage error", async ({ provider }) => {
  const flags = ["--say", "Hi", "--base-url", provider.baseUrl];
  for (const [line, code, cause] of [
    [["missing.docx", ...flags], 1, "there is no file missing.docx"],
    [["Cargo.toml", ...flags], 1, "Cargo.toml"],
    [[sample("docx"), ...flags, "--select", "999"], 1, "999"],
    [[sample("docx"), "--say", "Hi"], 2, "--base-url"],
    [[sample("docx"), ...flags, "--office", "97"], 2, "365-windows"],
    [[sample("docx"), ...flags, "--step-limit", "0"], 2, "--step-limit"],
    [[sample("docx"), ...flags, "--attach", "a.csv"], 1, "there is no file a.csv"],
    [[sample("docx"), ...flags, "--attach", process.env.DESKHAND_XTASK], 1, "Not attached"],
  ]) {
    expect(await run(line), line.join(" ")).toEqual({ code, stdout: "", stderr: expect.stringContaining(cause) });
  }
});

for (const [kind, tool, input, before, after] of [
  ["docx", "edit_doc_text", FIX, "in teh spring", "in the spring"],
  ["xlsx", "write_range", { range: "C1", values: [["Renamed"]] }, "Product", "Renamed"],
  ["pptx", "edit_slide_text", { edits: [{ slide: 2, ...FIX.edits[0] }] }, "in teh spring", "in the spring"],
]) {
  test(`start opens a ${kind} with the development bundle, in which an edit is approved and undone`, async ({
    page,
    provider,
  }) => {
    // Without a file it opens the sample document.
    const file = kind === "docx" ? [] : [sample(kind)];
    const start = spawn(process.env.DESKHAND_XTASK, ["start", ...file, "--port", "0", "--no-browser"], {
      detached: true,
      stdio: ["ignore", "pipe", "pipe"],
      // Every other test in CI runs on the release, which this variable names.
      env: { ...process.env, DESKHAND_BUNDLE: undefined },
    });
    let said = "";
    start.stderr.on("data", (chunk) => (said += chunk));
    const problems = [];
    page.on("pageerror", (error) => problems.push(error.stack));
    try {
      const [address] = await Promise.race([once(createInterface(start.stdout), "line"), once(start, "close")]);
      expect(String(address), said).toMatch(/^http:/);
      await page.setViewportSize({ width: 1100, height: 700 });
      await page.goto(address);
      const pane = new Pane(page.frameLocator("#pane"));
      await pane.configure({ baseUrl: provider.baseUrl, model: "scripted" });
      await expect(page.getByText(before)).toBeVisible();
      provider.script(call(tool, input), text("Changed."));
      await pane.say("Change it");
      await pane.button("Approve").click();
      await expect(page.getByText(after)).toBeVisible();
      await pane.button("Undo").click();
      await expect(pane.button("Redo")).toBeEnabled();
      await expect(page.getByText(before)).toBeVisible();
      await expect(page.getByText(after)).toBeHidden();
      expect(problems).toEqual([]);
    } finally {
      if (start.exitCode === null) process.kill(-start.pid);
    }
  });
}
