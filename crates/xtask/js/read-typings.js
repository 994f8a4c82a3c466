// Reads the object model of Word, Excel and PowerPoint out of @types/office-js and writes one JSON file for each
// into the folder named on the command line. The binding generator and the workbench both work from these files.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";

/**
 * @typedef {{is: "string" | "number" | "boolean" | "void" | "any"}
 *   | {is: "class", name: string}
 *   | {is: "record", name: string}
 *   | {is: "choice", name?: string, values: string[]}
 *   | {is: "array" | "result", of: Type}
 *   | {is: "union", options: Type[]}} Type
 * @typedef {{name: string, optional: boolean, type: Type}} Parameter
 * @typedef {{parameters: Parameter[], returns: Type}} Signature
 * @typedef {{set: string, version: string}} Since
 * @typedef {{kind: "property", since?: Since, type: Type, writable: boolean}
 *   | {kind: "method", since?: Since, overloads: Signature[]}} Member
 * @typedef {{item?: string, trackable: boolean, members: Record<string, Member>}} Class
 * @typedef {{enums: Record<string, Record<string, string>>, classes: Record<string, Class>}} Schema
 */

/** What every proxy object has, and what is therefore not a member of the host's model. */
const CLIENT_SIDE = new Set(["context", "toJSON", "load", "set", "track", "untrack", "items"]);

/** @type {Partial<Record<ts.SyntaxKind, Type>>} */
const KEYWORDS = {
  [ts.SyntaxKind.StringKeyword]: { is: "string" },
  [ts.SyntaxKind.NumberKeyword]: { is: "number" },
  [ts.SyntaxKind.BooleanKeyword]: { is: "boolean" },
  [ts.SyntaxKind.VoidKeyword]: { is: "void" },
};

/** @type {(node: ts.Declaration, flag: ts.ModifierFlags) => boolean} */
const has = (node, flag) => (ts.getCombinedModifierFlags(node) & flag) !== 0;

/**
 * @param {ts.TypeNode | undefined} node
 * @param {Schema} schema
 * @returns {Type}
 */
function typeOf(node, schema) {
  if (!node) return { is: "any" };
  if (ts.isParenthesizedTypeNode(node)) return typeOf(node.type, schema);
  if (ts.isArrayTypeNode(node)) return { is: "array", of: typeOf(node.elementType, schema) };
  if (ts.isUnionTypeNode(node)) return unionOf(node.types.map((option) => typeOf(option, schema)));
  if (ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal))
    return { is: "choice", values: [node.literal.text] };
  if (!ts.isTypeReferenceNode(node)) return KEYWORDS[node.kind] ?? { is: "any" };

  const path = node.typeName.getText().split(".");
  const [name, owner] = [path.at(-1) ?? "", path.at(-2) ?? ""];
  if (name === "Array") return { is: "array", of: typeOf(node.typeArguments?.[0], schema) };
  if (name === "ClientResult") return { is: "result", of: typeOf(node.typeArguments?.[0], schema) };
  if (name in schema.classes) return { is: "class", name };
  if (name in schema.enums) return { is: "choice", name, values: Object.values(schema.enums[name]) };
  if (owner in schema.enums) return { is: "choice", name: owner, values: [schema.enums[owner][name]] };
  return { is: "record", name };
}

/**
 * The typings spell an enum as `Word.Kind | "A" | "B"`: that is one choice.
 * @param {Type[]} options
 * @returns {Type}
 */
function unionOf(options) {
  const choices = options.filter((option) => option.is === "choice");
  const merged = options.filter((option) => option.is !== "choice");
  /** @type {Type[]} */
  const all = [...merged];
  if (choices.length > 0) {
    const values = [...new Set(choices.flatMap((choice) => choice.values))];
    all.push({ is: "choice", name: choices.find((choice) => choice.name)?.name, values });
  }
  return all.length === 1 ? all[0] : { is: "union", options: all };
}

/**
 * @param {ts.ClassDeclaration} node
 * @param {Schema} schema
 * @returns {Class}
 */
function classOf(node, schema) {
  /** @type {Class} */
  const result = { trackable: false, members: {} };
  for (const member of node.members) {
    if (!ts.isPropertyDeclaration(member) && !ts.isMethodDeclaration(member)) continue;
    const name = member.name.getText();
    const type = typeOf(member.type, schema);
    if (name === "track") result.trackable = true;
    if (name === "items" && type.is === "array" && type.of.is === "class") result.item = type.of.name;
    const isEvent = type.is === "record" && type.name === "EventHandlers";
    if (CLIENT_SIDE.has(name) || isEvent || has(member, ts.ModifierFlags.Static)) continue;

    const [, set, version] = /Api set:\s*(\w+) ([\d.]+)/.exec(member.getFullText()) ?? [];
    const since = set ? { set, version } : undefined;
    if (ts.isPropertyDeclaration(member)) {
      result.members[name] = { kind: "property", since, type, writable: !has(member, ts.ModifierFlags.Readonly) };
      continue;
    }
    const parameters = member.parameters.map((parameter) => ({
      name: parameter.name.getText(),
      optional: Boolean(parameter.questionToken ?? parameter.dotDotDotToken),
      type: typeOf(parameter.type, schema),
    }));
    result.members[name] ??= { kind: "method", since, overloads: [] };
    const method = result.members[name];
    if (method.kind === "method") method.overloads.push({ parameters, returns: type });
  }
  return result;
}

/**
 * @param {ts.SourceFile} source
 * @param {string} app
 * @returns {Schema}
 */
function schemaOf(source, app) {
  const nodes = source.statements
    .filter(ts.isModuleDeclaration)
    .flatMap(({ name, body }) => (name.text === app && body && ts.isModuleBlock(body) ? [...body.statements] : []));
  const classes = nodes
    .filter(ts.isClassDeclaration)
    .filter((node) => node.heritageClauses?.[0].getText().endsWith(".ClientObject"));

  /** @type {Schema} */
  const schema = { enums: {}, classes: {} };
  for (const { name, members } of nodes.filter(ts.isEnumDeclaration)) {
    schema.enums[name.text] = {};
    for (const member of members)
      if (member.initializer && ts.isStringLiteral(member.initializer))
        schema.enums[name.text][member.name.getText()] = member.initializer.text;
  }
  // Members refer to classes that are declared later, so every name is entered first.
  for (const node of classes) schema.classes[node.name?.text ?? ""] = { trackable: false, members: {} };
  for (const node of classes) schema.classes[node.name?.text ?? ""] = classOf(node, schema);
  return schema;
}

const folder = process.argv[2];
const text = readFileSync(new URL(import.meta.resolve("@types/office-js/index.d.ts")), "utf8");
const source = ts.createSourceFile("office.d.ts", text, ts.ScriptTarget.Latest, true);
mkdirSync(folder, { recursive: true });
for (const app of ["Word", "Excel", "PowerPoint"])
  writeFileSync(join(folder, `${app}.json`), JSON.stringify(schemaOf(source, app)));
