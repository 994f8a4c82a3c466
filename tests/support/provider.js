// A scripted model on loopback. It refuses what a real provider would, and whatever would spoil a prompt cache.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";

export const call = (name, input) => ({ calls: [{ name, input }] });
export const text = (text) => ({ text });

const CORS = { "Access-Control-Allow-Origin": "*", "Access-Control-Allow-Headers": "authorization, content-type" };

export class Provider {
  requests = [];
  problems = [];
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

  get lastMessage() {
    return this.requests.at(-1).body.messages.at(-1).content;
  }

  stop() {
    this.server.closeAllConnections();
    this.server.close();
  }

  async #serve(request, response) {
    response.setHeaders(new Map(Object.entries(CORS)));
    if (request.method === "OPTIONS") return response.end();
    try {
      const body = await new Response(ReadableStream.from(request)).json();
      assert.equal(request.url, "/v1/chat/completions");
      check(body, this.requests.at(-1)?.body);
      this.requests.push({ body, headers: request.headers });
      const reply = this.#replies.shift();
      assert.ok(reply, "the script has no reply left");
      await (typeof reply === "function" ? reply(response) : stream(response, reply, this.requests.length));
    } catch (error) {
      this.problems.push(error.message);
      response.writeHead(400).end(JSON.stringify({ error: { message: error.message } }));
    }
  }
}

function check({ messages, tools, stream }, previous) {
  assert.equal(stream, true);
  let open = [];
  for (const message of messages) {
    if (message.role === "tool") {
      assert.equal(message.tool_call_id, open.shift(), "a result without its call");
    } else {
      assert.deepEqual(open, [], "a call without a result");
      open = (message.tool_calls ?? []).map((call) => call.id);
    }
  }
  assert.deepEqual(open, [], "a call without a result");
  const isNewChat = messages.length === 2;
  if (previous && !isNewChat) {
    assert.deepEqual(tools, previous.tools, "the tools changed");
    assert.deepEqual(messages.slice(0, previous.messages.length), previous.messages, "the history was rewritten");
  }
}

async function stream(response, { reasoning, text, calls = [], finish, until }, number) {
  const send = (event) => response.write(`data: ${JSON.stringify(event)}\n\n`);
  const delta = (delta) => send({ choices: [{ delta }] });
  const pieces = (whole = "") => whole.match(/.{1,12}/gsu) ?? [];
  response.writeHead(200, { "Content-Type": "text/event-stream" });
  for (const piece of pieces(reasoning)) delta({ reasoning_content: piece });
  for (const piece of pieces(text)) delta({ content: piece });
  await until;
  for (const [index, { name, input }] of calls.entries()) {
    delta({ tool_calls: [{ index, id: `call_${number}_${index}`, function: { name } }] });
    const written = typeof input === "string" ? input : JSON.stringify(input);
    for (const piece of pieces(written)) delta({ tool_calls: [{ index, function: { arguments: piece } }] });
  }
  send({ choices: [{ delta: {}, finish_reason: finish ?? (calls.length ? "tool_calls" : "stop") }] });
  send({
    choices: [],
    usage: { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 40 } },
  });
  response.end("data: [DONE]\n\n");
}
