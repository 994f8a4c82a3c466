// Repeats a script's operations on Office's real objects, through public members only, and reads back what it loaded.

import { ASK_PLACE, OWNERS } from "./places.js";

/** @import { Job, Operation, Place, Snapshot, Step } from "./relay.js" */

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
  /** The handle of the object that each belongs to, as `OWNERS` defines it. @type {Map<number, number>} */
  #owners = new Map();
  /** The steps that only fetch an object, and have not been applied. @type {Map<number, Step>} */
  #unapplied = new Map();
  /** What to read after the next sync. @type {(() => [number, Snapshot])[]} */
  #readings = [];
  #nextHandle = -1;
  #classes;
  #application;

  /**
   * @param {Job} job
   * @param {object} root
   */
  constructor({ application, allowList, root: { type } }, root) {
    this.#classes = allowList.classes;
    this.#application = application;
    this.#objects.set(0, root);
    this.#types.set(0, type);
  }

  /** @type {(handle: number, type: string, parent: number) => void} */
  #register(handle, type, parent) {
    this.#types.set(handle, type);
    this.#owners.set(handle, OWNERS[this.#application].includes(type) ? handle : (this.#owners.get(parent) ?? 0));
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
    const owner = this.#owners.get(on) ?? 0;
    const ownerClass = this.#types.get(owner) ?? "";
    const step = { kind, class: type, name, values: parsed, on, handle, owner, ownerClass };
    if (kind !== "set" && member?.type) {
      this.#register(handle, member.type, on);
      if (kind === "get" || name.startsWith("get")) this.#unapplied.set(handle, step);
    }
    return step;
  }

  /**
   * The object of a handle. One whose step has not been applied, because it is yet to come or its batch failed before
   * it, is fetched now and kept in `fetched`.
   * @type {(handle: number, fetched: Map<number, any>) => any}
   */
  #object(handle, fetched) {
    const step = this.#unapplied.get(handle);
    if (step && !fetched.has(handle)) fetched.set(handle, this.#perform(step, fetched));
    return this.#objects.get(handle) ?? fetched.get(handle);
  }

  /** @type {(step: Step, fetched: Map<number, any>) => any} */
  #perform({ kind, class: type, name, values: plain, on }, fetched) {
    const object = this.#object(on, fetched);
    if (!object) throw new TypeError(`This ${type} was never made, because its batch failed.`);
    const values = JSON.parse(JSON.stringify(plain), (key, value) => {
      if (key === "__proto__" || key.startsWith("m_") || key.startsWith("_")) return undefined;
      return value?.$handle === undefined ? value : this.#object(value.$handle, fetched);
    });
    if (kind === "get") return object[name];
    if (kind === "set") {
      object[name] = values[0];
      return undefined;
    }
    if (typeof object[name] !== "function") throw new TypeError(`${type}.${name} is not in this version of Office.`);
    // JSON has turned each omitted argument into null.
    return object[name](...values.map((/** @type {unknown} */ value) => value ?? undefined));
  }

  /**
   * Queues the loads that tell where an object is, and gives the function that reads the answer after the sync.
   * @param {number} handle
   * @param {Map<number, any>} fetched stand-ins for the objects of later steps, which the script itself never gets
   * @param {string} [location]
   * @returns {() => Place}
   */
  askPlace(handle, fetched, location) {
    const type = this.#types.get(handle) ?? "";
    const ask = () => ASK_PLACE[this.#application](this.#object(handle, fetched), type, location);
    const read = OWNERS[this.#application].includes(type) ? ifLoaded(ask) : undefined;
    return () => {
      const place = read && ifLoaded(read);
      return place?.every((part) => typeof part === "string") ? place : null;
    };
  }

  /** @param {Step} step */
  apply(step) {
    const { kind, class: type, name, values, on, handle } = step;
    const made = this.#perform(step, this.#objects);
    this.#unapplied.delete(handle);
    if (kind === "set") return;
    const [object, member] = [this.#objects.get(on), this.#classes[type][name]];
    if (name === "load") this.#readings.push(() => [on, this.#snapshot(on, object, loadPaths(values[0]))]);
    if (member.kind === "result")
      this.#readings.push(() => [handle, { values: { value: ifLoaded(() => made.value) } }]);
    if (!member.type) return;
    this.#objects.set(handle, made);
    this.#readings.push(() => [handle, this.#snapshot(handle, made, [])]);
  }

  /** What the last sync loaded. */
  read() {
    return this.#readings.splice(0).map((reading) => reading());
  }

  /**
   * Follows only the paths that were loaded: any other navigation would queue a request of its own, which might fail.
   * @param {number} own its handle
   * @param {any} object
   * @param {string[][]} paths
   * @returns {Snapshot}
   */
  #snapshot(own, object, paths) {
    const type = this.#types.get(own) ?? "";
    const isNullObject = ifLoaded(() => object.isNullObject);
    /** @type {Snapshot} */
    const snapshot = { values: { isNullObject } };
    if (isNullObject || !paths.length) return snapshot;
    /** @type {(real: object, type: string, paths: string[][]) => Snapshot & { handle: number }} */
    const child = (real, type, paths) => {
      const handle = this.#nextHandle--;
      this.#objects.set(handle, real);
      this.#register(handle, type, own);
      return { handle, ...this.#snapshot(handle, real, paths) };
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
