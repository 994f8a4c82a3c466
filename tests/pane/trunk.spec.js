// `trunk build` and `trunk serve`, as Trunk.toml sets them up.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { readdir, readFile } from "node:fs/promises";
import { createServer } from "node:net";
import { promisify } from "node:util";
import { expect, FIX, test } from "../support/desk.js";
import { part, sample } from "../support/files.js";

const { TRUNK, CI } = process.env;
const QUIET = ["--offline", "--skip-version-check"];

test.beforeEach(() => {
  test.skip(!TRUNK && !CI, "Trunk is not installed");
  expect(TRUNK, "CI needs `trunk` or `micromamba` on the path").toBeTruthy();
});

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

test("trunk build gives a whole pane, which edits a document under its policy", async ({ open }, info) => {
  const dist = info.outputPath("dist");
  await promisify(execFile)(TRUNK, ["build", "--dist", dist, ...QUIET]);

  expect(await readFile(`${dist}/index.html`, "utf8")).toBe(await readFile("index.html", "utf8"));
  expect(await readdir(dist)).toContain("manifest.xml");
  expect(await readdir(`${dist}/assets/readers/pdfjs`)).toContain("pdf.worker.min.mjs");

  const desk = await open(sample("docx"), { pane: dist });
  expect(await desk.use("edit_doc_text", FIX)).toMatchObject({ asked: true, status: "done" });
  expect(part(await desk.workbench.file(), "word/document.xml")).not.toContain("teh");
  // A script needs the sandbox's allow-list, and an attachment needs the reader's module.
  expect((await desk.use("execute_office_js", { code: "return 6 * 7" })).result).toContain("Returned: 42");
  expect(await desk.pane.attach([sample("xlsx")])).toEqual([]);
  await expect(desk.page.locator(".file")).toContainText("sample.xlsx");
});

test("trunk serve serves a pane that starts", async ({ page, request }, info) => {
  const port = await freePort();
  const address = `http://127.0.0.1:${port}`;
  const flags = ["--address", "127.0.0.1", "--port", String(port), "--dist", info.outputPath("dist"), ...QUIET];
  const trunk = spawn(TRUNK, ["serve", ...flags], { stdio: "ignore" });
  try {
    await expect(async () => expect(await request.get(`${address}/deskhand.js`)).toBeOK()).toPass({ timeout: 120_000 });
    expect((await request.get(`${address}/missing.js`)).status()).toBe(404);

    const problems = [];
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("console", (line) => line.type() === "error" && problems.push(line.text()));
    // The composer works before office.js has arrived, so that request is left unanswered.
    await page.route("https://appsforoffice.microsoft.com/**", () => {});
    await page.goto(address, { waitUntil: "commit" });
    await page.getByLabel("Message", { exact: true }).fill("Hello");
    await expect(page.getByRole("button", { name: "Send" })).toBeEnabled();
    expect(problems).toEqual([]);
  } finally {
    trunk.kill();
  }
});
