// A scripted model on loopback. It refuses what a real provider would, and whatever would spoil a prompt cache.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { PROTOCOLS } from "./protocols.js";

export const call = (name, input) => ({ calls: [{ name, input }] });
export const text = (text) => ({ text });
export const refusal = (status, message, headers) => (response) =>
  response
    .writeHead(status, { "Access-Control-Expose-Headers": "*", ...headers })
    .end(JSON.stringify({ error: { message } }));

/** Begins a Chat Completions reply that a test sends piece by piece. */
export function streaming(response) {
  const send = (choice) => response.write(`data: ${JSON.stringify({ choices: [choice] })}\n\n`);
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  return {
    write: (content) => send({ delta: { content } }),
    end(content) {
      send({ delta: { content }, finish_reason: "stop" });
      response.end("data: [DONE]\n\n");
    },
  };
}

export class Provider {
  /** Those for a reply. */
  requests = [];
  /** Everything that arrived, as its method and its path. */
  traffic = [];
  problems = [];
  allowsCors = true;
  /** Set it where a test makes the pane start its history afresh in the middle of a chat. */
  allowsRewriting = false;
  /** Answers `GET /models` from its query. */
  models = () => ({ data: [] });
  /** Gives a reply where the script has none left. */
  improvise = () => undefined;
  #replies = [];

  static async start() {
    const provider = new Provider();
    provider.server = createServer((request, response) => provider.#serve(request, response)).listen(0, "127.0.0.1");
    await once(provider.server, "listening");
    provider.baseUrl = `http://127.0.0.1:${provider.server.address().port}/v1`;
    return provider;
  }

  /** A reply is `{reasoning, text, calls, finish, until}`, or a function that answers by itself. */
  script(...replies) {
    this.#replies.push(...replies);
  }

  /** Of Chat Completions. */
  get lastMessage() {
    return this.requests.at(-1).body.messages.at(-1).content;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  async #serve(request, response) {
    const { method, url, headers } = request;
    this.traffic.push(`${method} ${url}`);
    const protocol = Object.values(PROTOCOLS).find(({ path }) => path.test(url));
    if (this.allowsCors) response.setHeader("Access-Control-Allow-Origin", "*");
    const allowed = (protocol ? [protocol] : Object.values(PROTOCOLS)).map((it) => it.headers);
    response.setHeader("Access-Control-Allow-Headers", `content-type, x-team, ${allowed.join(", ")}`);
    if (method === "OPTIONS" || method === "HEAD") return response.end();
    if (url.startsWith("/v1/models") && method === "GET")
      return response.end(JSON.stringify(this.models(new URL(url, this.baseUrl).searchParams)));
    try {
      assert.ok(protocol, `nothing is at ${url}`);
      const raw = await new Response(ReadableStream.from(request)).text();
      const body = JSON.parse(raw);
      const { prefix, history } = protocol.parts(body, url);
      protocol.check(body, headers, prefix);
      const previous = this.requests.at(-1);
      if (previous && history.length > 1 && !this.allowsRewriting) {
        assert.deepEqual(prefix, previous.prefix, "the prompt or the tools changed");
        assert.deepEqual(history.slice(0, previous.history.length), previous.history, "the history was rewritten");
      }
      this.requests.push({ url, raw, body, headers, prefix, history, key: protocol.key(headers) });
      const reply = this.#replies.shift() ?? this.improvise(this.requests.at(-1));
      assert.ok(reply, "the script has no reply left");
      await (typeof reply === "function" ? reply(response) : this.#stream(response, protocol, reply, prefix));
    } catch (error) {
      this.problems.push(error.message);
      refusal(400, error.message)(response);
    }
  }

  async #stream(response, protocol, reply, prefix) {
    const calls = (reply.calls ?? []).map((call, index) => ({ id: `call_${this.requests.length}_${index}`, ...call }));
    response.writeHead(200, { "Content-Type": "text/event-stream" }).flushHeaders();
    for (const event of protocol.events({ ...reply, calls }, prefix)) {
      if (event === "pause") await reply.until;
      else response.write(`data: ${typeof event === "string" ? event : JSON.stringify(event)}\n\n`);
    }
    response.end();
  }
}
