// The pane's side of the script sandbox, loaded on first use. A script runs in a worker inside an opaque-origin frame;
// what it asks of Office comes here, is checked against the allow-list, passes the pane's gate, and is then replayed.
// The pane has each batch sent in parts, so that it can read the document between them.

import { Replay } from "./replay.js";

/**
 * @typedef {{ kind: "scalar" | "object" | "items" | "method" | "result" | "void" | "self", type?: string, writable?: boolean }} Allowed
 * @typedef {{ enums: object, classes: Record<string, Record<string, Allowed>> }} AllowList
 * @typedef {{ application: string, allowList: AllowList, root: { name: string, type: string }, source: string }} Job
 * @typedef {{ kind: "get" | "set" | "call", on: number, name: string, values: string, handle: number }} Operation
 * @typedef {Omit<Operation, "values"> & { class: string, values: unknown[], owner: number, ownerClass: string }} Step
 * @typedef {string[] | null} Place
 * @typedef {{ locate: number[] } | { send: number, witness: number[] }} Order `locate` has handles. `send` is a number of steps, and `witness` the indexes of those among them whose place is read just before they run.
 * @typedef {{ batch: Step[] } | { answer: { places: Place[], errorCode?: string, heldMs: number } } | "pause"} Event `heldMs` is how long the pane kept the script waiting before this order.
 * @typedef {{ values: Record<string, unknown>, children?: Record<string, Child>, items?: Child[] }} Snapshot
 * @typedef {Snapshot & { handle: number }} Child
 * @typedef {{ snapshots: [number, Snapshot][], error?: { code: string, message: string, statement?: string } }} Answer
 * @typedef {{ value?: string, error?: string, errorCode?: string, logged?: string, isOpen?: boolean }} Ending
 */

/** @type {Record<string, Job["root"]>} */
const ROOTS = {
  Word: { name: "document", type: "Document" },
  Excel: { name: "workbook", type: "Workbook" },
  PowerPoint: { name: "presentation", type: "Presentation" },
};

const MAX_OPERATIONS = 200_000;
const MAX_CHARACTERS = 20_000_000;
const MAX_SYNCS = 2_000;
/** A script that is silent for this long leaves the user time to edit. */
const PAUSE_MS = 250;

/** @param {string} name */
async function load(name) {
  const response = await fetch(new URL(name, import.meta.url));
  if (!response.ok) throw new Error(`The sandbox's ${name} could not be loaded (${response.status}).`);
  return response;
}

/**
 * Starts a worker, and serves it until it ends.
 * @param {Job} job
 * @param {(operations: Operation[]) => Promise<Answer>} sync
 * @param {AbortSignal} signal
 * @returns {Promise<Ending>}
 */
async function serve(job, sync, signal) {
  const worker = await (await load("worker.js")).text();
  signal.throwIfAborted();
  const frame = document.createElement("iframe");
  frame.sandbox.add("allow-scripts");
  Object.assign(frame, { hidden: true, src: new URL("frame.html", import.meta.url).href });
  const { port1: port, port2 } = new MessageChannel();
  try {
    return await new Promise((resolve, reject) => {
      signal.addEventListener("abort", () => reject(signal.reason));
      /** @param {unknown} text */
      const only = (text) => (typeof text === "string" ? text.slice(0, 16_000) : undefined);
      /** @type {(data: any) => Promise<boolean>} whether the script goes on */
      const handle = async (data) => {
        const isBatch = Array.isArray(data?.operations);
        if (isBatch) port.postMessage(await sync(data.operations));
        else
          resolve({
            value: only(data?.value),
            error: only(data?.error),
            errorCode: only(data?.errorCode),
            logged: only(data?.logged),
            isOpen: data?.isOpen === true,
          });
        return isBatch;
      };
      // One message at a time, and none after the end or an error.
      let goesOn = Promise.resolve(true);
      port.onmessage = ({ data }) => {
        goesOn = goesOn.then((does) => does && handle(data));
        goesOn.catch(reject);
      };
      frame.addEventListener("load", () => frame.contentWindow?.postMessage({ worker, job }, "*", [port2]), {
        once: true,
      });
      document.body.append(frame);
    });
  } finally {
    port.close();
    // This ends the worker, even in an endless loop.
    frame.remove();
  }
}

/**
 * Sends one batch as the pane orders, and gives the error at which it stopped, if any.
 * @param {Step[]} steps
 * @param {Replay} replay
 * @param {() => Promise<Answer["error"]>} sync
 * @param {(event: Event) => Promise<Order>} tell
 */
async function relayBatch(steps, replay, sync, tell) {
  let heldSince = Date.now();
  let order = await tell({ batch: steps });
  for (let sent = 0; ; ) {
    const heldMs = Date.now() - heldSince;
    const fetched = new Map();
    /** @type {(() => Place)[]} */
    const places = [];
    if ("locate" in order) for (const handle of order.locate) places.push(replay.askPlace(handle, fetched));
    else {
      const witnessed = new Set(order.witness);
      for (const [index, step] of steps.slice(sent, sent + order.send).entries()) {
        const location = ["Start", "End"].find((end) => step.values.includes(end));
        if (witnessed.has(index)) places.push(replay.askPlace(step.owner, fetched, location));
        replay.apply(step);
      }
      sent += order.send;
    }
    const error = await sync();
    if ("send" in order) heldSince = Date.now();
    const isOver = "send" in order && (error || sent >= steps.length);
    const errorCode = error && String(error.code);
    const next = tell({ answer: { places: places.map((read) => read()), errorCode, heldMs } });
    if (isOver) {
      // The script goes on while the pane reads, as its next batch has to pass the gate anyway.
      next.catch(() => {});
      return error;
    }
    order = await next;
  }
}

/**
 * @param {string} application
 * @param {string} source the body of an async function
 * @param {(event: string) => Promise<string>} gate gets each Event and gives an Order, both as JSON. It may never return.
 * @param {AbortSignal} signal
 * @returns {Promise<string>} `{ ended: Ending }`, as JSON
 */
export async function run(application, source, gate, signal) {
  /** @type {Job} */
  const job = {
    application,
    source,
    root: ROOTS[application],
    allowList: await (await load(`${application}.json`)).json(),
  };
  /** @type {(event: Event) => Promise<Order>} */
  const tell = async (event) => {
    const order = await gate(JSON.stringify(event));
    signal.throwIfAborted();
    return JSON.parse(order);
  };
  /** @type {Ending | undefined} */
  let ending;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let pause;
  /** @param {any} context */
  const inBatch = async (context) => {
    const replay = new Replay(job, context[job.root.name]);
    let syncs = 0;
    const syncWithOffice = () =>
      context.sync().then(
        () => undefined,
        (/** @type {any} */ { code, message, debugInfo }) => ({ code, message, statement: debugInfo?.errorLocation }),
      );
    /** @type {(operations: Operation[]) => Promise<Answer>} */
    const sync = async (operations) => {
      clearTimeout(pause);
      const characters = operations.reduce((sum, { values }) => sum + values.length, 0);
      if (operations.length > MAX_OPERATIONS || !(characters <= MAX_CHARACTERS))
        throw new RangeError(`One sync carries at most ${MAX_OPERATIONS} operations and ${MAX_CHARACTERS} characters.`);
      if (++syncs > MAX_SYNCS)
        throw new RangeError(`A script can sync ${MAX_SYNCS} times. Sync after a loop, not in it.`);
      const steps = operations.map((operation) => replay.check(operation));
      const error = steps.length ? await relayBatch(steps, replay, syncWithOffice, tell) : undefined;
      pause = setTimeout(() => gate(JSON.stringify("pause")), PAUSE_MS);
      return { snapshots: replay.read(), error };
    };
    ending = await serve(job, sync, signal);
    // A `run` that ends well would send whatever is still queued.
    throw new Error("The script has ended.");
  };
  await Reflect.get(globalThis, application)
    .run(inBatch)
    .catch((/** @type {any} */ error) => {
      const errorCode = String(error?.code ?? error?.name);
      ending ??= { error: `${errorCode}: ${error?.message}`, errorCode };
    });
  clearTimeout(pause);
  return JSON.stringify({ ended: ending });
}
