// Runs one script against stand-ins for Office's objects, which record what it does. The pane trusts nothing from here.

/** @import { Allowed, Answer, Job, Operation, Snapshot } from "./relay.js" */
/** @typedef {{ handle: number, type?: string, values: Record<string, unknown>, children: Record<string, object> }} State */

const MAX_OUTPUT_LENGTH = 14_000;

// WebKit gives an opaque origin a working cache storage, and a worker within this one would get its own.
for (let scope = globalThis; scope; scope = Object.getPrototypeOf(scope))
  for (const name of ["caches", "Worker"]) Reflect.deleteProperty(scope, name);

/** A `data:` address needs no network, so only the frame's policy can make this fetch fail. */
async function isIsolated() {
  /** @param {() => unknown} attempt */
  const fails = (attempt) =>
    Promise.resolve()
      .then(attempt)
      .then(
        () => false,
        () => true,
      );
  const attempts = [() => fetch("data:,"), () => indexedDB.open("probe"), () => caches.open("probe")];
  const barred = await Promise.all(attempts.map(fails));
  return origin === "null" && !("document" in globalThis) && barred.every(Boolean);
}

/**
 * @param {Job} job
 * @param {MessagePort} port
 */
function contextFor({ allowList, root }, port) {
  /** @type {Map<number, State>} */
  const states = new Map();
  /** @type {WeakMap<object, State>} */
  const stateOf = new WeakMap();
  /** @type {Operation[]} */
  const queued = [];
  let nextHandle = 1;
  let lastSync = Promise.resolve();

  /** @type {(state: State, name: string) => unknown} */
  function loaded(state, name) {
    if (name in state.values) return state.values[name];
    const remedy = state.type && name !== "isNullObject" ? `Call load("${name}") on it and` : "First";
    throw new Error(`${state.type ?? "ClientResult"}.${name} is not loaded. ${remedy} await context.sync().`);
  }

  /** @type {(state: State, kind: Operation["kind"], name: string, values: unknown[], type?: string) => object} */
  function record(state, kind, name, values, type) {
    const written = JSON.stringify(values, function (key, value) {
      const known = stateOf.get(this[key]);
      return known ? { $handle: known.handle } : value;
    });
    queued.push({ kind, on: state.handle, name, values: written, handle: nextHandle });
    return standIn(nextHandle++, type);
  }

  /** For one Office object or, with no type, for a ClientResult. @type {(handle: number, type?: string) => object} */
  function standIn(handle, type) {
    /** @type {State} */
    const state = { handle, type, values: {}, children: {} };
    /** @type {Record<string, Allowed>} */
    const members = type ? allowList.classes[type] : { value: { kind: "scalar" } };
    /** @param {string} name */
    const memberOf = (name) => (Object.hasOwn(members, name) ? members[name] : undefined);
    /** @type {Record<string, unknown>} */
    const clientSide = {
      toJSON: () => ({ ...state.values, ...state.children, isNullObject: undefined }),
      set: (/** @type {object} */ properties) => assign(self, properties),
      track: () => self,
      untrack: () => self,
    };
    /** @type {Record<string, any>} */
    const self = new Proxy(clientSide, {
      get(_, name) {
        if (typeof name !== "string" || name === "then" || name in clientSide) return Reflect.get(clientSide, name);
        if (name === "context") return context;
        const member = memberOf(name);
        if (name === "isNullObject" || member?.kind === "scalar" || member?.kind === "items")
          return loaded(state, name);
        if (!member)
          throw new TypeError(
            `${type}.${name} does not exist, or is not available to scripts. It has: ${Object.keys(members).join(", ")}.`,
          );
        if (member.kind === "object") {
          state.children[name] ??= record(state, "get", name, [], member.type);
          return state.children[name];
        }
        return (/** @type {unknown[]} */ ...values) => {
          const made = record(state, "call", name, values, member.type);
          return member.kind === "self" ? self : member.kind === "void" ? undefined : made;
        };
      },
      set(_, key, value) {
        const name = String(key);
        // Office ignores a misspelt property, and an error teaches more.
        if (!memberOf(name)?.writable) {
          const writable = Object.keys(members).filter((other) => members[other].writable);
          throw new TypeError(`${type}.${name} cannot be set. These can: ${writable.join(", ")}.`);
        }
        record(state, "set", name, [value]);
        state.values[name] = value;
        return true;
      },
    });
    /** @type {(target: Record<string, any>, properties: object) => void} */
    function assign(target, properties) {
      for (const [name, value] of Object.entries(properties)) {
        if (memberOf(name)?.kind === "object" && !stateOf.has(value)) target[name].set(value);
        else target[name] = value;
      }
    }
    states.set(handle, state);
    stateOf.set(self, state);
    return self;
  }

  /** @type {(state: State | undefined, snapshot: Snapshot) => void} */
  function merge(state, { values, children = {}, items }) {
    if (!state) return;
    const members = allowList.classes[state.type ?? ""];
    for (const [name, value] of Object.entries(values)) if (value !== undefined) state.values[name] = value;
    for (const [name, child] of Object.entries(children)) {
      state.children[name] ??= standIn(child.handle, members[name].type);
      merge(stateOf.get(state.children[name]), child);
    }
    if (!items) return;
    state.values.items = items.map((item) => standIn(item.handle, members.items.type));
    for (const item of items) merge(states.get(item.handle), item);
  }

  /** @param {unknown} [passedOn] */
  function sync(passedOn) {
    const operations = queued.splice(0);
    const done = lastSync.then(async () => {
      if (!operations.length) return passedOn;
      port.postMessage({ operations });
      /** @type {Answer} */
      const { snapshots, error } = await new Promise((resolve) => {
        port.onmessage = ({ data }) => resolve(data);
      });
      for (const [handle, snapshot] of snapshots) merge(states.get(handle), snapshot);
      if (error) throw Object.assign(new Error(error.message), error);
      return passedOn;
    });
    lastSync = done.then(
      () => {},
      () => {},
    );
    return done;
  }

  const context = {
    [root.name]: standIn(0, root.type),
    sync,
    load: (/** @type {any} */ object, /** @type {unknown} */ names) => void object.load(names),
    trackedObjects: { add() {}, remove() {} },
  };
  /** Scripts often start a `run` or a function without awaiting it. This waits until none has asked for more. */
  async function drain() {
    for (let seen; seen !== lastSync; ) {
      seen = lastSync;
      await seen;
      // An error that nobody awaits is reported in a task of its own, which can come after the first of these.
      for (const _ of [1, 2]) await new Promise((resolve) => setTimeout(resolve, 5));
    }
  }
  return { context, drain };
}

/** @type {(error: any) => string} */
const codeOf = (error) => String(error?.code ?? error?.name ?? "Thrown");

/** @type {(error: any, source: string) => string} */
function explain(error, source) {
  const [, row, column] = (/<anonymous>:(\d+):(\d+)/.exec(error?.stack ?? "") ?? []).map(Number);
  // The function's own head takes two lines.
  const line = source.split("\n")[row - 3]?.slice(Math.max(0, column - 100), column + 100);
  const where = line === undefined ? error?.statement : `line ${row - 2}: ${line.trim()}`;
  return `${codeOf(error)}: ${error?.message ?? error}${where ? `\nAt ${where}` : ""}`;
}

/** @param {MessageEvent<Job>} event */
globalThis.onmessage = async ({ data: job, ports: [port] }) => {
  globalThis.onmessage = null;
  if (!(await isIsolated())) return port.postMessage({ isOpen: true });
  let logged = "";
  /** @param {unknown} value */
  const shown = (value) => (typeof value === "string" ? value : (JSON.stringify(value) ?? "undefined"));
  /** @param {unknown[]} values */
  const log = (...values) => {
    if (logged.length < MAX_OUTPUT_LENGTH / 4) logged += `${values.map(shown).join(" ")}\n`;
  };
  /** @type {(text: string, longest: number) => string} */
  const cut = (text, longest) =>
    text.length > longest ? `${text.slice(0, longest)}… (cut: return less at a time)` : text;
  const { context, drain } = contextFor(job, port);
  /** @type {Promise<never>} */
  const unawaited = new Promise((_, reject) =>
    addEventListener("unhandledrejection", (event) => {
      event.preventDefault();
      reject(event.reason);
    }),
  );
  /** @param {(context: object) => unknown} body */
  const run = async (body) => context.sync(await body(context));
  try {
    const AsyncFunction = Object.getPrototypeOf(run).constructor;
    const script = new AsyncFunction(job.application, "context", "console", job.source);
    const namespace = { ...job.allowList.enums, run };
    const finish = async () => {
      const value = await script(namespace, context, { log, info: log, warn: log, error: log });
      await drain();
      return value;
    };
    const value = await run(() => Promise.race([finish(), unawaited]));
    port.postMessage({
      value: cut(shown(value), MAX_OUTPUT_LENGTH * 0.75),
      logged: cut(logged, MAX_OUTPUT_LENGTH / 4),
    });
  } catch (error) {
    port.postMessage({
      error: cut(explain(error, job.source), MAX_OUTPUT_LENGTH / 2),
      errorCode: codeOf(error),
      logged: cut(logged, MAX_OUTPUT_LENGTH / 4),
    });
  }
};
