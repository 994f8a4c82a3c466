// Repeats a script's operations on Office's real objects, through public members only, and reads back what it loaded.

/** @import { AllowList, Operation, Snapshot, Step } from "./relay.js" */

/** @type {<T>(read: () => T) => T | undefined} */
function ifLoaded(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

/** Any form of argument to load(), as lower-case paths such as ["font", "bold"]. @type {(names: any) => string[][]} */
function loadPaths(names) {
  if (typeof names === "string") {
    const parts = (/** @type {string} */ path) =>
      path
        .trim()
        .split(/[/.]/)
        .filter((part) => part && part !== "items");
    return names.toLowerCase().split(",").map(parts);
  }
  if (Array.isArray(names)) return names.length ? names.flatMap(loadPaths) : [[]];
  if (!names || typeof names !== "object") return [[]];
  if (["select", "expand", "top", "skip"].some((key) => key in names && typeof names[key] !== "boolean"))
    return [...loadPaths(names.select), ...(names.expand ? loadPaths(names.expand) : [])];
  const named = Object.entries(names).filter(([key, value]) => value && key[0] !== "$");
  const paths = named.flatMap(([key, value]) => loadPaths(value).map((rest) => [key.toLowerCase(), ...rest]));
  return names.$all || !paths.length ? [[], ...paths] : paths;
}

export class Replay {
  /** The script's handles are positive, and ours negative. @type {Map<number, any>} */
  #objects = new Map();
  /** @type {Map<number, string>} */
  #types = new Map();
  /** What to read after the next sync. @type {(() => [number, Snapshot])[]} */
  #readings = [];
  #nextHandle = -1;
  #classes;

  /**
   * @param {AllowList} allowList
   * @param {object} root
   * @param {string} type
   */
  constructor({ classes }, root, type) {
    this.#classes = classes;
    this.#objects.set(0, root);
    this.#types.set(0, type);
  }

  /**
   * Checks an operation against the allow-list, without touching Office.
   * @param {Operation} operation
   * @returns {Step}
   */
  check({ kind, on, name, values, handle }) {
    const type = this.#types.get(on);
    const isListed = type && typeof name === "string" && Object.hasOwn(this.#classes[type], name);
    const member = isListed ? this.#classes[type][name] : undefined;
    const isCall = kind === "call" && ["method", "result", "void", "self"].includes(member?.kind ?? "");
    const isAllowed = isCall || (kind === "get" && member?.kind === "object") || (kind === "set" && member?.writable);
    const parsed = JSON.parse(values);
    // A handle is given out once, so that none can change its type between this check and its use.
    const isFresh = Number.isInteger(handle) && handle > 0 && !this.#types.has(handle);
    if (!type || !isAllowed || !isFresh || !Array.isArray(parsed))
      throw new TypeError(`${type}.${name} is not available to scripts.`);
    if (kind !== "set" && member?.type) this.#types.set(handle, member.type);
    return { kind, class: type, name, values: parsed, on, handle };
  }

  /** @param {Step} step */
  apply({ kind, class: type, name, values: plain, on, handle }) {
    const [object, member] = [this.#objects.get(on), this.#classes[type][name]];
    const values = JSON.parse(JSON.stringify(plain), (key, value) => {
      if (key === "__proto__" || key.startsWith("m_") || key.startsWith("_")) return undefined;
      return value?.$handle === undefined ? value : this.#objects.get(value.$handle);
    });
    if (kind === "set") {
      object[name] = values[0];
      return;
    }
    if (kind === "call" && typeof object[name] !== "function")
      throw new TypeError(`${type}.${name} is not in this version of Office.`);
    // JSON has turned each omitted argument into null.
    const made =
      kind === "get" ? object[name] : object[name](...values.map((/** @type {unknown} */ value) => value ?? undefined));
    const madeType = member.type;
    if (name === "load") this.#readings.push(() => [on, this.#snapshot(object, type, loadPaths(values[0]))]);
    if (member.kind === "result")
      this.#readings.push(() => [handle, { values: { value: ifLoaded(() => made.value) } }]);
    if (!madeType) return;
    this.#objects.set(handle, made);
    this.#readings.push(() => [handle, this.#snapshot(made, madeType, [])]);
  }

  /** What the last sync loaded. */
  read() {
    return this.#readings.splice(0).map((reading) => reading());
  }

  /**
   * Follows only the paths that were loaded: any other navigation would queue a request of its own, which might fail.
   * @param {any} object
   * @param {string} type
   * @param {string[][]} paths
   * @returns {Snapshot}
   */
  #snapshot(object, type, paths) {
    const isNullObject = ifLoaded(() => object.isNullObject);
    /** @type {Snapshot} */
    const snapshot = { values: { isNullObject } };
    if (isNullObject || !paths.length) return snapshot;
    /** @type {(real: object, type: string, paths: string[][]) => Snapshot & { handle: number }} */
    const child = (real, type, paths) => {
      const handle = this.#nextHandle--;
      this.#objects.set(handle, real);
      this.#types.set(handle, type);
      return { handle, ...this.#snapshot(real, type, paths) };
    };
    const itemType = this.#classes[type].items?.type;
    const wantsAll = paths.some(([head]) => !head || head === "*");
    for (const [name, member] of Object.entries(this.#classes[type])) {
      const below = paths.filter(([head]) => head === name.toLowerCase()).map((path) => path.slice(1));
      if (member.kind === "scalar" && (wantsAll || below.length || name === "id"))
        snapshot.values[name] = ifLoaded(() => object[name]);
      if (member.kind === "object" && member.type && below.length && !itemType)
        snapshot.children = { ...snapshot.children, [name]: child(object[name], member.type, below) };
    }
    if (itemType)
      snapshot.items = ifLoaded(() => object.items)?.map((/** @type {object} */ item) => child(item, itemType, paths));
    return snapshot;
  }
}
