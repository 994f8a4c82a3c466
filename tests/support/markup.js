// A Word document's body as short lines, in which a test can see every tracked change and some formatting.
//
//   [+Ann new]   inserted by Ann        [-me old]   deleted by the user        [~me words]   reformatted by the user
//   ⟨b i⟩words⟨⟩  direct formatting      ⟨Heading1 jc=center⟩ at the start: the paragraph's own
//   ¶            the end, where it is a tracked change       «words»   a comment        ^   a note

import { US } from "./documents.js";
import { part } from "./files.js";

const SIGNS = { ins: "+", moveTo: "+", del: "-", moveFrom: "-" };

/** The elements of some XML as a tree, by their local names. */
function tree(xml) {
  const open = [{ children: [] }];
  for (const [, end, name, attributes, empty, text] of xml.matchAll(/<(\/?)(?:\w+:)?(\w+)([^>]*?)(\/?)>([^<]*)/g)) {
    if (end) {
      open.pop();
      continue;
    }
    const pairs = [...attributes.matchAll(/(\w+)="([^"]*)"/g)].map((found) => found.slice(1));
    const node = { name, attributes: Object.fromEntries(pairs), text, children: [] };
    open.at(-1).children.push(node);
    if (!empty) open.push(node);
  }
  return open[0];
}

const child = (node, name) => node?.children.find((it) => it.name === name);
const author = (change) => (change.attributes.author === US ? "me" : change.attributes.author);
const changes = (properties) =>
  (properties?.children ?? [])
    .filter((it) => SIGNS[it.name] || it.name.endsWith("Change"))
    .map((it) => `${SIGNS[it.name] ?? "~"}${author(it)}`);

function settings(properties) {
  const shown = ({ name, attributes: { val, ...rest }, children }) => {
    if (name === "pStyle") return val;
    if (name === "numPr") return `list${child({ children }, "ilvl")?.attributes.val ?? 0}`;
    const values = [val, ...Object.entries(rest).map((pair) => pair.join(":"))].filter(Boolean);
    return values.length ? `${name}=${values.sort().join()}` : name;
  };
  const isSetting = ({ name }) => !SIGNS[name] && !/Change$|^(rPr|sectPr)$/.test(name);
  return (properties?.children ?? []).filter(isSetting).map(shown).join(" ");
}

/** The stretches of text in a paragraph, each with its tracked changes and its formatting. */
function stretches(node, outer = []) {
  if (node.name === "pPr") return [];
  if (node.name.startsWith("commentRange")) return [{ text: node.name.endsWith("Start") ? "«" : "»", tags: [] }];
  if (node.name !== "r") {
    const tags = SIGNS[node.name] ? [...outer, `${SIGNS[node.name]}${author(node)}`] : outer;
    return node.children.flatMap((it) => stretches(it, tags));
  }
  const shown = (it) => (/^(t|delText)$/.test(it.name) ? it.text : /noteReference$/.test(it.name) ? "^" : "");
  const [text, properties] = [node.children.map(shown).join(""), child(node, "rPr")];
  return text
    ? [{ text, tags: [...outer, ...changes(properties)], format: text === "^" ? "" : settings(properties) }]
    : [];
}

const tagged = (text, tags) => (tags.length ? `[${tags.join("")} ${text}]` : text);

function line(paragraph) {
  const joined = [];
  for (const stretch of stretches(paragraph)) {
    const key = `${stretch.tags}|${stretch.format ?? ""}`;
    if (joined.at(-1)?.key === key) joined.at(-1).text += stretch.text;
    else joined.push({ ...stretch, key });
  }
  const properties = child(paragraph, "pPr");
  const end = [...changes(properties), ...changes(child(properties, "rPr")), ...changes(child(properties, "sectPr"))];
  const words = joined.map(({ text, tags, format }) => tagged(format ? `⟨${format}⟩${text}⟨⟩` : text, tags));
  const own = settings(properties);
  return `${own && `⟨${own}⟩ `}${words.join("")}${end.length ? tagged("¶", end) : ""}`;
}

function lines(node) {
  if (node.name === "p") return [line(node)];
  const own = /^(tblPr|trPr|tcPr|sectPr)$/.test(node.name) && changes(node);
  if (own) return own.length ? [tagged(node.name, own)] : [];
  return node.children.flatMap(lines);
}

/** A line for each paragraph of a part, and one for each tracked change of a table, a row or the page. */
export const markup = async (desk, name = "document") =>
  lines(tree(part(await desk.workbench.file(), `word/${name}.xml`)));
