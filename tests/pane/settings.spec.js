// Connections: presets, the list of models, the test, and the key.

import { call, expect, refusal, savedWhole, test, text } from "../support/desk.js";
import { sample } from "../support/files.js";
import { Provider } from "../support/provider.js";

const CONFIRM = call("confirm", { word: "ok" });

async function form(open) {
  const desk = await open(sample("docx"), { connect: false });
  await desk.pane.button("Connect a provider").click();
  return desk;
}

/** All that the page has stored, with binary values as text. */
const stored = (page) =>
  page.evaluate(async () => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const database = await done(indexedDB.open("deskhand"));
    const shelves = await Promise.all(
      [...database.objectStoreNames].map((name) => done(database.transaction(name).objectStore(name).getAll())),
    );
    const shown = (_, value) =>
      value instanceof ArrayBuffer
        ? new TextDecoder().decode(value)
        : value instanceof CryptoKey
          ? `extractable ${value.extractable}`
          : value;
    return JSON.stringify([shelves, { ...localStorage }, { ...sessionStorage }, document.cookie], shown);
  });

test("every preset has its address, and passes the test over its own protocol on loopback", async ({ open }) => {
  const { pane, page, provider } = await form(open);
  for (const [preset, address, path, header] of [
    ["Anthropic", "https://api.anthropic.com/v1", "messages", "x-api-key"],
    ["OpenAI", "https://api.openai.com/v1", "responses", "authorization"],
    [
      "Gemini",
      "https://generativelanguage.googleapis.com/v1beta",
      "models/m:streamGenerateContent?alt=sse",
      "x-goog-api-key",
    ],
    ["OpenRouter", "https://openrouter.ai/api/v1", "chat/completions", "authorization"],
    ["DeepSeek", "https://api.deepseek.com", "chat/completions", "authorization"],
    ["Groq", "https://api.groq.com/openai/v1", "chat/completions", "authorization"],
    ["Mistral", "https://api.mistral.ai/v1", "chat/completions", "authorization"],
    ["xAI", "https://api.x.ai/v1", "responses", "authorization"],
    ["Azure OpenAI", "https://{resource}.openai.azure.com/openai/v1", "responses", "api-key"],
    ["Ollama", "http://localhost:11434/v1", "chat/completions", "authorization"],
    ["LM Studio", "http://localhost:1234/v1", "chat/completions", "authorization"],
    ["llama.cpp", "http://localhost:8080/v1", "chat/completions", "authorization"],
  ]) {
    await pane.field("Provider").selectOption({ label: preset });
    await expect(pane.field("Base URL")).toHaveValue(address);
    await pane.describe({ preset, baseUrl: provider.baseUrl, model: "m", key: "sk-secret" });
    provider.script(CONFIRM);
    await pane.button("Test connection").click();
    await expect(page.locator(".good")).toHaveText(/^Connected. “m” answered in [\d.]+ s.$/);
    expect(provider.requests.at(-1), preset).toMatchObject({
      url: `/v1/${path}`,
      headers: { [header]: expect.stringContaining("sk-secret") },
    });
  }
});

test("the test names the cause and the remedy, as the chat does", async ({ open }) => {
  const desk = await form(open);
  const { pane, page, provider } = desk;
  await pane.describe({ preset: "Ollama", baseUrl: provider.baseUrl, model: "m", key: "sk-secret" });
  const says = async (cause) => {
    await pane.button("Test connection").click();
    await expect(page.locator("form [role=alert], form .good")).toContainText(cause);
  };
  for (const [reply, cause] of [
    [refusal(401, "Bad key sk-secret"), /does not accept the API key. Copy it again.*Bad key \[secret\]/s],
    [refusal(402, "Pay"), "no credit left. Add some"],
    [refusal(404, 'model "m" not found'), "does not know the model “m”. Choose one"],
    [refusal(400, "m does not support tools"), "cannot call tools here"],
    [refusal(429, "Slow"), "rate limit of Ollama is reached. Wait"],
    [text("Hello!"), "did not call the test's tool"],
  ]) {
    provider.script(reply);
    await says(cause);
  }
  provider.allowsCors = false;
  provider.script(CONFIRM);
  await says(`(CORS). Set OLLAMA_ORIGINS=${new URL(page.url()).origin}`);
  provider.stop();
  await says("is not running. Start Ollama");
  await pane.button("Save").click();
  expect((await desk.turn("Hi", [])).notices).toEqual([expect.stringContaining("is not running. Start Ollama")]);
});

test("the list of models is paged and searchable, and what it says of a model is used", async ({ open }) => {
  const desk = await form(open);
  const { pane, page, provider } = desk;
  const capabilities = { thinking: { supported: true, types: { disabled: { supported: false } } } };
  provider.models = (query) => {
    const first = query.get("after_id") ? 40 : 0;
    const data = Array.from({ length: 40 }, (_, index) => ({
      id: `model-${first + index + 100}`,
      max_input_tokens: 50_000,
      capabilities,
    }));
    return { data, has_more: !first, last_id: "model-139" };
  };
  await pane.describe({ preset: "Anthropic", baseUrl: provider.baseUrl, model: "", key: "sk-secret" });
  expect(provider.traffic).toEqual([]);
  await pane.button("List models").click();
  const rows = page.locator(".models [aria-pressed]");
  await expect(rows).toHaveCount(30);
  await pane.button("Show more").click();
  await expect(rows).toHaveCount(60);
  await pane.field("Model").fill("MODEL 17");
  await expect(rows).toHaveCount(11);
  await rows.last().click();
  await pane.button("Save").click();

  await pane.openSettings("Advanced");
  await expect(pane.field("Reasoning effort").locator(":checked")).toHaveText("Off");
  await expect(page.locator(".caveat")).toHaveText("This model cannot switch thinking off. Off asks for the least.");
  await expect(pane.field("Context size")).toHaveAttribute("placeholder", /^50000/);
  await pane.field("Cache lifetime").selectOption({ index: 1 });
  await pane.button("Back to the chat").click();
  await desk.turn("Hi", [text("Hi.")]);
  expect(provider.requests[0].body).toMatchObject({
    model: "model-179",
    cache_control: { ttl: "1h" },
    output_config: { effort: "low" },
  });
});

test("a key and custom headers survive a reload, and are not readable in storage", async ({ open }) => {
  const desk = await form(open);
  const { pane, page, provider } = desk;
  await pane.describe({ baseUrl: provider.baseUrl, model: "m", key: "sk-secret-key" });
  await page.getByText("Custom headers").click();
  await pane.field("Custom headers").fill("Cookie: 1");
  await pane.button("Save").click();
  await expect(page.getByRole("alert")).toContainText("only the browser may set");
  await pane.field("Custom headers").fill("X-Team: secret-team");
  await pane.button("Save").click();
  await desk.turn("Hi", [refusal(401, "Not sk-secret-key")]);
  await expect.poll(() => stored(page)).toMatch(/Not \[secret\].*extractable false|extractable false.*Not \[secret\]/s);
  expect(await stored(page)).not.toMatch(/secret-key|secret-team/);
  await savedWhole(page);
  await page.reload();
  await desk.context();
  expect(provider.requests[1]).toMatchObject({ key: "sk-secret-key", headers: { "x-team": "secret-team" } });

  await pane.button("Settings").click();
  await expect(pane.field("API key")).toHaveValue("");
  await page.getByLabel("Remember the key").uncheck();
  await pane.button("Save").click();
  await desk.context();
  await expect.poll(() => stored(page)).not.toContain("extractable");
  await savedWhole(page);
  await page.reload();
  await desk.context();
  expect(provider.requests.slice(2).map((request) => request.key)).toEqual(["sk-secret-key", undefined]);
});

test("a key follows neither a redirect nor an edit of its address", async ({ open }) => {
  const desk = await open(sample("docx"), { key: "sk-secret" });
  const { pane, page } = desk;
  const other = await Provider.start();
  const redirect = (response) => response.writeHead(307, { Location: `${other.baseUrl}/chat/completions` }).end();
  expect((await desk.turn("Hi", [redirect])).notices).toEqual([expect.stringContaining("The address redirects")]);
  expect(other.traffic).toEqual([]);

  await pane.button("Settings").click();
  await pane.field("API key").fill("sk-typed");
  await pane.field("Base URL").fill(other.baseUrl);
  other.script(CONFIRM, text("Hi."));
  other.allowsRewriting = true;
  await pane.button("Test connection").click();
  await expect(page.locator(".good")).toBeVisible();
  await pane.button("Save").click();
  await desk.turn("Hi", []);
  expect(other.requests.map((request) => request.key)).toEqual([undefined, undefined]);
  other.stop();
});

test("a connection is deleted with its key", async ({ open }) => {
  const { pane, page } = await open(sample("docx"), { key: "sk-secret" });
  await expect.poll(() => stored(page)).toContain("extractable");
  await pane.button("Settings").click();
  await pane.button("Delete this connection").click();
  await pane.button("Really delete it, with its key?").click();
  await expect.poll(() => stored(page)).not.toMatch(/extractable|scripted/);
  await pane.button("Back to the chat").click();
  await expect(pane.button("Connect a provider")).toBeVisible();
});
