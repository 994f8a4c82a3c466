// The deskhand program, as a user runs it. DESKHAND_LAUNCHER can name any build of it.

import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { copyFile, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:https";
import { tmpdir } from "node:os";
import { basename, extname, join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, expect, FIX, never, text } from "../support/desk.js";
import { part, sample } from "../support/files.js";

const test = base.extend({
  /** A copy outside the checkout, with a data folder of its own. */
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern.
  deskhand: async ({}, use) => {
    const cwd = await mkdtemp(join(tmpdir(), "deskhand "));
    const [program, data, servers] = [join(cwd, basename(process.env.DESKHAND_LAUNCHER)), join(cwd, "data"), []];
    await copyFile(process.env.DESKHAND_LAUNCHER, program);
    const run = (...words) =>
      new Promise((resolve) => {
        execFile(program, [...words, "--data-dir", data], { cwd }, (error, stdout, stderr) =>
          resolve({ code: error?.code ?? 0, said: stdout + stderr }),
        );
      });
    const serve = async (flags, env) => {
      const child = spawn(program, ["serve", ...flags, "--data-dir", data], { cwd, env: { ...process.env, ...env } });
      const server = { said: "", ended: once(child, "close"), stop: () => child.kill() && server.ended };
      servers.push(server);
      for (const output of [child.stdout, child.stderr]) output.on("data", (chunk) => (server.said += chunk));
      [server.address] = await Promise.race([once(createInterface(child.stdout), "line"), server.ended]);
      expect(server.address, server.said).toMatch(/^https:\/\/localhost:\d+\/$/);
      return Object.assign(server, { port: new URL(server.address).port });
    };
    await use({ cwd, data, run, serve });
    for (const server of servers) await server.stop();
    await rm(cwd, { recursive: true });
  },
});

test.use({ ignoreHTTPSErrors: true, allowedHosts: [["127.0.0.1", "localhost"], { scope: "test" }] });

/** Opens the pane at `address`, unchanged. Only office.js and its host come from the workbench. */
async function visit({ page, workbench }, address, holdDescription) {
  const { origin } = new URL(address);
  const relay = async (route, path) => {
    const [method, body] = [route.request().method(), route.request().postData()];
    // The bridge may still be polling when the workbench has ended.
    const response = await fetch(workbench.address + path, { method, body }).catch(() => undefined);
    if (!response) return route.abort();
    const { status, headers } = response;
    await route.fulfill({ status, contentType: headers.get("content-type"), body: await response.text() });
  };
  if (holdDescription) await page.route("**/launcher.json", (route) => holdDescription().then(() => route.continue()));
  await page.route(`${origin}/api/**`, (route) =>
    relay(
      route,
      route
        .request()
        .url()
        .slice(origin.length + 1),
    ),
  );
  await page.route("https://appsforoffice.microsoft.com/lib/1/hosted/**", (route) =>
    relay(route, `office-js/${route.request().url().split("/hosted/")[1]}`),
  );
  await page.goto(`${address}index.html`);
}

async function expectEdit(desk) {
  expect((await desk.use("edit_doc_text", FIX)).result).toContain("in the spring");
  expect(part(await desk.workbench.file(), "word/document.xml")).not.toContain("teh");
  expect((await desk.use("execute_office_js", { code: "return 6 * 7" })).result).toContain("Returned: 42");
}

/** An HTTPS server with the certificate that `serve` has made. */
async function host({ data }, answer) {
  const { certificate: cert, key } = JSON.parse(await readFile(join(data, "identity.json"), "utf8"));
  const server = createServer({ cert, key }, answer).listen(0, "127.0.0.1").unref();
  await once(server, "listening");
  return `https://127.0.0.1:${server.address().port}`;
}

test("its pane edits a document, and reaches a model without CORS once that is forwarded", async ({
  deskhand,
  open,
  provider,
  page,
}) => {
  const desk = await open(sample("docx"), { connect: false });
  const first = await deskhand.serve(["--port", "0"]);
  await visit(desk, first.address);
  await desk.pane.configure({ baseUrl: provider.baseUrl, model: "scripted", key: "sk-secret" });
  provider.allowsCors = false;
  const notice = async (...replies) => (await desk.turn("Hello", replies)).notices.join();
  // Playwright answers the preflight itself, so this request arrives, and only its reply is withheld.
  expect(await notice(text("Hidden."))).toContain(`deskhand install --forward "${provider.baseUrl}"`);

  // The pane stays open, as it does in a shared runtime.
  await first.stop();
  const second = await deskhand.serve(["--port", first.port, "--forward", provider.baseUrl]);
  await expectEdit(desk);
  expect(provider.requests.at(-1).key).toContain("sk-secret");
  await desk.pane.openSettings("Connection");
  await expect(page.getByText("forwards this address")).toBeVisible();
  await desk.pane.button("Back to the chat").click();

  provider.script({ text: "Half of it", until: never });
  const hungUp = once(provider.server, "request").then(([, response]) => once(response, "close"));
  await expect((await desk.pane.say("Go on")).locator(".reply")).toContainText("Half");
  await desk.pane.button("Stop").click();
  await hungUp;

  await second.stop();
  expect(second.said).toBe(`${second.address}\n`);
  expect(await notice()).toContain("Run `deskhand doctor`");

  // A pane that has not learned of the new upstream sends its key to neither.
  const [other, before] = [provider.baseUrl.replace("/v1", "/other"), provider.traffic.length];
  await deskhand.serve(["--port", first.port, "--forward", other]);
  await page.route("**/launcher.json", (route) => route.abort());
  expect(await notice()).toContain("does not forward this address, so nothing was sent");
  expect(provider.traffic).toHaveLength(before);
});

test("its pane warns of the certificate's end, and comes when it is called", async ({ deskhand, open, page }) => {
  const desk = await open(sample("docx"), { connect: false });
  await (await deskhand.serve(["--port", "0"])).stop();
  const file = join(deskhand.data, "identity.json");
  const expires = Math.round(Date.now() / 1000 + 12.5 * 86_400);
  await writeFile(file, JSON.stringify({ ...JSON.parse(await readFile(file, "utf8")), expires }));
  const { address } = await deskhand.serve(["--port", "0"]);

  // Start-up does not wait for the launcher's description.
  const started = () => expect(desk.pane.button("Chats")).toBeEnabled();
  await visit(desk, address, started);
  await expect(page.getByRole("alert")).toContainText("certificate expires in 12 days. Run deskhand install");

  await desk.pane.button("Chats").click();
  await desk.workbench.ask("visibility", { visible: false });
  await desk.workbench.ask("visibility", { visible: true });
  await expect(desk.pane.message).toBeFocused();

  // The workbench has no keyboard and a pane cannot show itself there, so this calls what office.js would call.
  await desk.pane.openSettings("Connection");
  const [{ action }] = JSON.parse(await readFile("assets/shortcuts.json", "utf8")).shortcuts;
  const calls = await page.evaluate(async (action) => {
    const calls = [];
    Office.addin.showAsTaskpane = async () => calls.push("shown");
    await Office.actions._association.mappings[action.toUpperCase()]({ completed: () => calls.push("completed") });
    return calls;
  }, action);
  expect(calls).toEqual(["shown", "completed"]);
  await expect(desk.pane.message).toBeFocused();
});

test("a site under a sub-path edits a document, and asks for nothing that it lacks", async ({
  deskhand,
  open,
  provider,
}) => {
  const TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".wasm": "application/wasm" };
  const [out, asked, missing] = [join(deskhand.cwd, "site"), [], []];
  await (await deskhand.serve(["--port", "0"])).stop();
  const origin = await host(deskhand, async ({ url }, response) => {
    const file = join(out, url.replace("/R&D/deskhand/", ""));
    asked.push(url);
    if (!url.startsWith("/R&D/deskhand/") || !existsSync(file))
      return missing.push(url) && response.writeHead(404).end();
    response.writeHead(200, { "Content-Type": TYPES[extname(file)] ?? "text/plain" }).end(await readFile(file));
  });
  expect(await deskhand.run("site", "--url", `${origin}/R&D/deskhand`, "--out", "site")).toMatchObject({ code: 0 });
  expect(await readFile(join(out, "manifest.xml"), "utf8")).toContain(`"${origin}/R&amp;D/deskhand/index.html"`);

  const desk = await open(sample("docx"), { connect: false });
  await visit(desk, `${origin}/R&D/deskhand/`);
  await desk.pane.configure({ baseUrl: provider.baseUrl, model: "scripted" });
  await expectEdit(desk);
  expect([missing, asked.filter((url) => url.endsWith("launcher.json")).length]).toEqual([[], 1]);
});

test("a refusal reaches the page, however long the request is", async ({ deskhand, page, provider }) => {
  const { address } = await deskhand.serve(["--port", "0", "--forward", provider.baseUrl]);
  await page.goto(`${address}assets/launcher.json`);
  // A server that hangs up on a body that it has not read resets the connection, and the browser drops the answer.
  const request = { method: "POST", headers: { "Deskhand-Upstream": `${provider.baseUrl}/other` } };
  const send = async (request) => (await fetch("/forward/models", { ...request, body: "x".repeat(4_000_000) })).text();
  for (let tries = 0; tries < 5; tries++) expect(await page.evaluate(send, request)).toContain("does not forward");
  expect(provider.traffic).toEqual([]);
});

test("it forwards to an HTTPS gateway that the system trusts", async ({ deskhand, request }) => {
  await (await deskhand.serve(["--port", "0"])).stop();
  const gateway = `${await host(deskhand, ({ url }, response) => response.end(url))}/v1`;
  const SSL_CERT_FILE = join(deskhand.data, "localhost.crt");
  const { address } = await deskhand.serve(["--port", "0", "--forward", gateway], { SSL_CERT_FILE });
  const response = await request.get(`${address}forward/models`, { headers: { "Deskhand-Upstream": gateway } });
  expect(await response.text()).toBe("/v1/models");
});

test("on Linux, install says what it cannot do, and the other commands build on it", async ({ deskhand }) => {
  test.skip(process.platform !== "linux", "elsewhere it would change the user's trust and Office");
  const says = async (words, code, told) =>
    expect(await deskhand.run(...words), words.join(" ")).toEqual({ code, said: expect.stringContaining(told) });
  await says(["install", "--dry-run"], 0, "Nothing was changed");
  expect(existsSync(deskhand.data)).toBe(false);
  const trial = await deskhand.serve(["--port", "0"]);
  await says(["serve", "--port", trial.port], 1, `port ${trial.port} is in use`);
  await trial.stop();

  await says(["install", "--port", trial.port], 0, "cannot trust the certificate, register the add-in or start");
  await says(["install", "--forward", "localhost:11434"], 2, "must start with https:// or http://");
  await says(["doctor"], 1, `nothing is serving on port ${trial.port}`);
  const server = await deskhand.serve([]);
  await says(["doctor"], 0, `Deskhand is serving at ${trial.address}`);
  await says(["uninstall"], 0, "Deskhand is uninstalled");
  expect([(await server.ended)[0], existsSync(deskhand.data)]).toEqual([0, false]);
});
