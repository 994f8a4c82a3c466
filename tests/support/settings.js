// The settings that the pane stores once its form has been filled in.

/** The shelf of settings, with one connection to a provider of the kind "Custom". */
export function settingsFor({ baseUrl, model, protocol = "openai-chat", mode = "ask", instructions = "", stepLimit }) {
  const connection = {
    id: "scripted",
    preset: "Custom",
    protocol,
    base_url: baseUrl,
    model,
    facts: {},
    effort: "Off",
    caches_long: false,
    prices: {},
    remembers_key: true,
  };
  const value = {
    connections: [connection],
    active: connection.id,
    mode: { ask: "Ask", accept: "Accept" }[mode],
    instructions,
    fixed_steps: stepLimit,
  };
  return { all: JSON.stringify({ format: "1", value }) };
}
