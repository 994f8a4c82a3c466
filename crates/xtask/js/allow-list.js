// Turns the object models of read-typings.js, in the first folder, into what scripts may use, in the second.
// A member that is not written here does not exist for a script.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** @import { Member, Schema, Type } from "./read-typings.js" */
/** @import { Allowed, AllowList } from "../../../assets/sandbox/relay.js" */

/** The Desktop sets have mail, printing, macros and the file system. The others are for other documents. */
const PORTABLE_SET = /^(Word|Excel|PowerPoint)Api$/;
const DENIED_MEMBER = /^(save|close|open|send|print)([A-Z]|$)|^(createDocument|settings|isDirty)$/;
const DENIED_CLASS = /^(Setting|SettingCollection|DocumentCreated)$/;

/** @type {(type: Type) => string | undefined} */
const classOf = (type) =>
  type.is === "union" ? type.options.map(classOf).find(Boolean) : type.is === "class" ? type.name : undefined;

/** @type {(member: Member) => Allowed} */
function allowed(member) {
  if (member.kind === "property") {
    const type = classOf(member.type);
    return { kind: type ? "object" : "scalar", type, writable: member.writable || undefined };
  }
  const { returns } = member.overloads[0];
  const type = classOf(returns);
  return { kind: type ? "method" : returns.is === "result" ? "result" : "void", type };
}

const [from, to] = process.argv.slice(2);
mkdirSync(to, { recursive: true });
for (const application of ["Word", "Excel", "PowerPoint"]) {
  /** @type {Schema} */
  const { enums, classes } = JSON.parse(readFileSync(join(from, `${application}.json`), "utf8"));
  /** @type {AllowList} */
  const list = { enums, classes: {} };
  for (const [name, { item, members }] of Object.entries(classes)) {
    const kept = Object.entries(members)
      .filter(([key, { since }]) => PORTABLE_SET.test(since?.set ?? "") && !DENIED_MEMBER.test(key))
      .map(([key, member]) => /** @type {const} */ ([key, allowed(member)]))
      .filter(([, { type }]) => !DENIED_CLASS.test(type ?? ""));
    list.classes[name] = { ...Object.fromEntries(kept), load: { kind: "self" } };
    if (item) list.classes[name].items = { kind: "items", type: item };
  }
  writeFileSync(join(to, `${application}.json`), JSON.stringify(list));
}
