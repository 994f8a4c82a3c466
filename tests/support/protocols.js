// The four wire protocols from the server's side. Each `check` refuses what the real service would.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";

const pieces = (whole = "") => whole.match(/.{1,12}/gsu) ?? [];
const written = (input) => (typeof input === "string" ? input : JSON.stringify(input));

/** A signature covers the reasoning, and all that stands before the history. */
const sign = (prefix, reasoning) =>
  createHash("sha256")
    .update(JSON.stringify([prefix, reasoning]))
    .digest("base64");

/** Calls must be answered, in order, before anything else is said. */
function pairs(steps) {
  const open = [];
  for (const { calls = [], answers } of steps) {
    if (answers) for (const id of answers) assert.equal(id, open.shift(), "a result without its call");
    else if (!calls.length || !steps.allowsRuns) assert.deepEqual(open, [], "a call without a result");
    open.push(...calls);
  }
  assert.deepEqual(open, [], "a call without a result");
}

function checkSchema(schema, isRoot = true) {
  for (const word of ["$ref", "propertyNames", ...(isRoot ? ["oneOf", "anyOf", "allOf"] : [])])
    assert.ok(!(word in schema), `${word} in a schema`);
  if (isRoot) assert.equal(schema.type, "object");
  if (schema.type === "array") checkSchema(schema.items, false);
  for (const property of Object.values(schema.properties ?? {})) checkSchema(property, false);
}

const chat = {
  path: /\/chat\/completions$/,
  headers: "authorization, api-key",
  key: (headers) => headers["api-key"] ?? headers.authorization?.replace("Bearer ", ""),
  parts: ({ model, messages: [system, ...history], tools }) => ({ prefix: [model, system, tools], history }),
  check({ stream, messages, tools = [] }, _, prefix) {
    assert.equal(stream, true);
    for (const tool of tools) checkSchema(tool.function.parameters);
    pairs(
      messages.map((it) => ({
        calls: it.tool_calls?.map((call) => call.id),
        answers: it.tool_call_id && [it.tool_call_id],
      })),
    );
    for (const { text, signature } of messages.flatMap((it) => it.reasoning_details ?? []))
      assert.equal(signature, sign(prefix, text), "an altered signature");
  },
  *events({ reasoning, text, calls, finish, isSigned }, prefix) {
    const delta = (delta) => ({ choices: [{ delta }] });
    const detail = (fields) => [{ type: "reasoning.text", format: "anthropic-claude-v1", ...fields }];
    for (const piece of pieces(reasoning))
      yield delta(
        isSigned ? { reasoning: piece, reasoning_details: detail({ text: piece }) } : { reasoning_content: piece },
      );
    if (reasoning && isSigned) yield delta({ reasoning_details: detail({ signature: sign(prefix, reasoning) }) });
    for (const piece of pieces(text)) yield delta({ content: piece });
    yield "pause";
    for (const [index, { id, name, input }] of calls.entries()) {
      yield delta({ tool_calls: [{ index, id, function: { name } }] });
      for (const piece of pieces(written(input)))
        yield delta({ tool_calls: [{ index, function: { arguments: piece } }] });
    }
    yield { choices: [{ delta: {}, finish_reason: finish ?? (calls.length ? "tool_calls" : "stop") }] };
    yield {
      choices: [],
      usage: { prompt_tokens: 100, completion_tokens: 10, prompt_tokens_details: { cached_tokens: 40 } },
    };
    yield "[DONE]";
  },
};

const responses = {
  ...chat,
  path: /\/responses$/,
  parts: ({ model, instructions, tools, input }) => ({ prefix: [model, instructions, tools], history: input }),
  check({ stream, store, input, tools = [] }, _, prefix) {
    assert.deepEqual([stream, store], [true, false]);
    for (const tool of tools)
      assert.equal(checkSchema(tool.parameters) ?? tool.strict, false, "strict mode needs every property required");
    const step = ({ type, call_id }) => ({
      calls: type === "function_call" ? [call_id] : [],
      answers: type === "function_call_output" && [call_id],
    });
    pairs(Object.assign(input.map(step), { allowsRuns: true }));
    for (const [index, item] of input.entries()) {
      if (item.type === "reasoning")
        assert.equal(item.encrypted_content, sign(prefix, item.summary[0].text), "altered encrypted content");
      if (item.type === "reasoning") assert.ok(input[index + 1]?.id, "reasoning without its following item");
      if (item.id?.endsWith("_reasoned")) assert.ok(input[index - 1]?.id, "an item without its reasoning");
    }
  },
  *events({ reasoning, text, calls }, prefix) {
    const items = calls.map(({ id, name, input }) => ({
      type: "function_call",
      id: `fc_${id}`,
      call_id: id,
      name,
      arguments: written(input),
    }));
    if (text)
      items.unshift({ type: "message", id: "msg", role: "assistant", content: [{ type: "output_text", text }] });
    if (reasoning) {
      for (const item of items) item.id += "_reasoned";
      items.unshift({
        type: "reasoning",
        id: "rs",
        summary: [{ type: "summary_text", text: reasoning }],
        encrypted_content: sign(prefix, reasoning),
      });
    }
    for (const delta of pieces(reasoning))
      yield { type: "response.reasoning_summary_text.delta", summary_index: 0, delta };
    for (const delta of pieces(text)) yield { type: "response.output_text.delta", delta };
    yield "pause";
    for (const [output_index, item] of items.entries()) yield { type: "response.output_item.done", output_index, item };
    yield {
      type: "response.completed",
      response: { usage: { input_tokens: 100, output_tokens: 10, input_tokens_details: { cached_tokens: 40 } } },
    };
  },
};

const anthropic = {
  path: /\/messages$/,
  headers: "x-api-key, anthropic-version, anthropic-dangerous-direct-browser-access",
  key: (headers) => headers["x-api-key"],
  parts: ({ model, system, tools, messages }) => ({ prefix: [model, system, tools], history: messages }),
  check({ stream, max_tokens, messages, tools = [] }, headers, prefix) {
    assert.ok(stream && max_tokens > 0);
    assert.ok(
      headers["anthropic-version"] && headers["anthropic-dangerous-direct-browser-access"] === "true",
      "a missing header",
    );
    for (const tool of tools) checkSchema(tool.input_schema);
    const ids = (content, type, field) => content.filter((block) => block.type === type).map((block) => block[field]);
    pairs(
      messages.map(({ content }) => ({
        calls: ids(content, "tool_use", "id"),
        answers: content[0].type === "tool_result" && ids(content, "tool_result", "tool_use_id"),
      })),
    );
    assert.equal(messages.at(-1).role, "user", "prefill is not supported");
    for (const block of messages.flatMap((message) => message.content)) {
      if (block.type === "thinking")
        assert.equal(block.signature, sign(prefix, block.thinking), "an altered signature");
      if (block.type === "text") assert.ok(block.text.trim(), "an empty text block");
      if (block.type === "tool_use") assert.match(block.id, /^[\w-]+$/);
    }
  },
  *events({ reasoning, text, calls }, prefix) {
    const blocks = calls.map(({ id, name, input }) => [
      { type: "tool_use", id, name, input: {} },
      pieces(written(input)).map((partial_json) => ({ type: "input_json_delta", partial_json })),
    ]);
    blocks.unshift([{ type: "text", text: "" }, pieces(text).map((text) => ({ type: "text_delta", text }))]);
    const thoughts = [
      ...pieces(reasoning).map((thinking) => ({ type: "thinking_delta", thinking })),
      { type: "signature_delta", signature: sign(prefix, reasoning) },
    ];
    if (reasoning) blocks.unshift([{ type: "thinking", thinking: "", signature: "" }, thoughts]);
    yield {
      type: "message_start",
      message: { usage: { input_tokens: 60, cache_read_input_tokens: 40, output_tokens: 1 } },
    };
    for (const [index, [content_block, deltas]] of blocks.entries()) {
      yield { type: "content_block_start", index, content_block };
      for (const delta of deltas) yield { type: "content_block_delta", index, delta };
      yield { type: "content_block_stop", index };
    }
    yield "pause";
    yield {
      type: "message_delta",
      delta: { stop_reason: calls.length ? "tool_use" : "end_turn" },
      usage: { output_tokens: 10 },
    };
    yield { type: "message_stop" };
  },
};

const gemini = {
  path: /\/models\/[^/]+:streamGenerateContent\?alt=sse$/,
  headers: "x-goog-api-key",
  key: (headers) => headers["x-goog-api-key"],
  parts: ({ systemInstruction, tools, contents }, url) => ({
    prefix: [url, systemInstruction, tools],
    history: contents,
  }),
  check({ contents, tools = [] }, _, prefix) {
    for (const tool of tools.flatMap((it) => it.functionDeclarations)) checkSchema(tool.parametersJsonSchema);
    const names = (parts, field) => parts.filter((part) => part[field]).map((part) => part[field].name);
    pairs(
      contents.map(({ parts }) => ({
        calls: names(parts, "functionCall"),
        answers: parts[0].functionResponse && names(parts, "functionResponse"),
      })),
    );
    for (const { parts } of contents) {
      const first = parts.find((part) => part.functionCall);
      const valid = [sign(prefix, first?.functionCall), "skip_thought_signature_validator"];
      assert.ok(!first || valid.includes(first.thoughtSignature), "a missing or altered thought signature");
      for (const { functionResponse } of parts) assert.ok(!functionResponse?.id, "an id that Gemini did not give");
    }
  },
  *events({ reasoning, text, calls }, prefix) {
    const event = (parts, more) => ({ candidates: [{ content: { role: "model", parts }, ...more }] });
    for (const text of pieces(reasoning)) yield event([{ text, thought: true }]);
    for (const piece of pieces(text)) yield event([{ text: piece }]);
    yield "pause";
    const parts = calls.map(({ name, input }) => ({ functionCall: { name, args: input } }));
    if (parts[0]) parts[0].thoughtSignature = sign(prefix, parts[0].functionCall);
    const usageMetadata = {
      promptTokenCount: 100,
      cachedContentTokenCount: 40,
      candidatesTokenCount: 6,
      thoughtsTokenCount: 4,
    };
    yield { ...event(parts, { finishReason: "STOP" }), usageMetadata };
  },
};

export const PROTOCOLS = { "openai-chat": chat, "openai-responses": responses, anthropic, gemini };
