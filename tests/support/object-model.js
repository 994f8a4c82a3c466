// Finds out what Microsoft's office.js sends for each member of the typings, by trying the member in a sandbox. The
// typings do not say, for example, which objects stop working after a sync. The native backend in
// crates/office/src/wire builds its requests from the result, whose format is in `object_model.rs` there.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createContext, runInContext } from "node:vm";
import { modernise } from "../../crates/workbench/web/newer-api.js";

export const OFFICE_JS = "node_modules/@microsoft/office-js/dist";
export const TYPINGS = process.env.DESKHAND_TYPINGS ?? "target/typings";

const [INSTANTIATE, INDEXER] = [1, 5];

/** Runs inside the sandbox, so it can use nothing else of this file. */
function describeClasses(app, classes, INSTANTIATE, INDEXER) {
  const { OfficeExtension, [app]: namespace } = window;
  const names = new Map(Object.keys(classes).map((name) => [namespace[name].prototype, name]));
  const classOf = (object) => names.get(Object.getPrototypeOf(object));
  const create = (name, context = new namespace.RequestContext()) =>
    new namespace[name](context, OfficeExtension.ObjectPathFactory.createGlobalObjectObjectPath(context));

  /** The actions that `use` queues, without those that only create an object. */
  function actionsOf(object, use) {
    const { _actions: actions } = object.context._pendingRequest;
    const start = actions.length;
    use();
    return actions.slice(start).flatMap(({ actionInfo }) => (actionInfo.ActionType === INSTANTIATE ? [] : actionInfo));
  }

  function describeScalar(owner, name, { writable }) {
    const object = create(owner);
    const loadedAs =
      object._scalarPropertyOriginalNames?.[object._scalarPropertyNames.indexOf(name)] ??
      name[0].toUpperCase() + name.slice(1);
    const canSet = writable && name in object;
    const [action] = canSet ? actionsOf(object, () => Reflect.set(object, name, "value")) : [];
    return { kind: "scalar", loadedAs, setAs: action?.Name };
  }

  function describeNavigation(owner, name) {
    const child = create(owner)[name];
    const { objectPathInfo, isCollection } = child._objectPath;
    return { kind: "navigation", name: objectPathInfo.Name, class: classOf(child), isCollection };
  }

  function describeMethod(owner, name, { overloads: [{ parameters }] }) {
    const object = create(owner);
    const given = parameters.map(({ type }, index) =>
      type.is === "class" ? create(type.name, object.context) : `argument ${index}`,
    );
    let result;
    const actions = actionsOf(object, () => {
      result = object[name](...given);
    });
    const path = result?._objectPath;
    const { Name, ObjectPathType, ArgumentInfo } = path?.objectPathInfo ?? actions[0];
    const expected = given.map((argument) => argument._objectPath?.objectPathInfo.Id ?? argument);
    const isOneCall = path ? path.parentObjectPath === object._objectPath && !actions.length : actions.length === 1;
    if (!isOneCall || ArgumentInfo.Arguments.some((sent, index) => sent !== expected[index])) return undefined;
    const call = { name: Name, argumentCount: ArgumentInfo.Arguments.length };
    if (!path) return { kind: "action", ...call };
    return {
      kind: "method",
      ...call,
      class: classOf(result),
      isIndexer: ObjectPathType === INDEXER,
      isCollection: path.isCollection,
      isInvalidAfterRequest: path.isInvalidAfterRequest,
      getById: path.getByIdMethodName ?? undefined,
    };
  }

  /** A member that does more than pass its arguments on is left out, and the native backend then refuses it. */
  function describeMember(owner, name, member) {
    try {
      if (member.kind === "method") return describeMethod(owner, name, member);
      return member.type.is === "class" ? describeNavigation(owner, name) : describeScalar(owner, name, member);
    } catch {
      return undefined;
    }
  }

  function describeItems(owner) {
    const collection = create(owner);
    const { ObjectPathFactory: factory } = OfficeExtension;
    const original = factory.createChildItemObjectPathUsingIndexerOrGetItemAt;
    let hasIndexer;
    factory.createChildItemObjectPathUsingIndexerOrGetItemAt = (...all) => {
      [hasIndexer] = all;
      return original(...all);
    };
    collection._handleResult({ _Items: [{}] });
    factory.createChildItemObjectPathUsingIndexerOrGetItemAt = original;
    return hasIndexer === undefined ? undefined : { class: classOf(collection.items[0]), hasIndexer };
  }

  const described = {};
  for (const [owner, { item, members }] of Object.entries(classes)) {
    const object = create(owner);
    described[owner] = {
      keepsReference: Boolean(object._KeepReference),
      // The first step of "workbook.worksheets" is the root.
      rootCollection: object._collectionPropertyPath?.split(".")[1],
      items: item && describeItems(owner),
      members: Object.fromEntries(
        Object.entries(members).map(([name, member]) => [name, describeMember(owner, name, member)]),
      ),
    };
  }
  const root = new namespace.RequestContext()._rootObject;
  return JSON.stringify({ application: app, root: classOf(root), classes: described });
}

const models = new Map();

/** The object model of "Word", "Excel" or "PowerPoint", as JSON text. */
export function objectModel(app) {
  if (models.has(app)) return models.get(app);
  const bundle = readFileSync(join(OFFICE_JS, `${app.toLowerCase()}-win32-16.01.debug.js`), "utf8");
  const typings = readFileSync(join(TYPINGS, `${app}.json`), "utf8");
  const sandbox = createContext({ navigator: { userAgent: "" }, setTimeout() {} });
  runInContext("var window = globalThis;", sandbox);
  // The part before this is the older API of callbacks, which needs a page.
  runInContext(bundle.slice(bundle.indexOf("\nvar __extends")), sandbox);
  const script = `
    OfficeExt.HostName = { Host: { getInstance: () => ({}) } };
    const typings = JSON.parse(${JSON.stringify(typings)});
    (${modernise})("${app}", "PC", typings);
    (${describeClasses})("${app}", typings.classes, ${INSTANTIATE}, ${INDEXER});`;
  models.set(app, runInContext(script, sandbox));
  return models.get(app);
}
