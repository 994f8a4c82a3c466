// Enough of an XML parser for the files that LibreOffice writes.

const ENTITIES = { amp: "&", lt: "<", gt: ">", quot: '"', apos: "'" };
const TOKEN = /<[?!].*?>|<(\/?)([\w:.-]+)((?:\s+[\w:.-]+="[^"]*")*)\s*(\/?)>|([^<]+)/gs;

const decoded = (text) =>
  text.replace(/&(#?)(\w+);/g, (_, isCode, name) =>
    isCode ? String.fromCodePoint(Number(`0${name}`)) : ENTITIES[name],
  );

/** The root element. An element is `{name, attributes, children}`, and a child is an element or a string. */
export function parseXml(xml) {
  const open = [{ children: [] }];
  for (const [, isEnd, name, written, isEmpty, text] of xml.matchAll(TOKEN)) {
    if (text) open.at(-1).children.push(decoded(text));
    else if (isEnd) open.pop();
    else if (name) {
      const pairs = [...written.matchAll(/([\w:.-]+)="([^"]*)"/g)].map(([, key, value]) => [key, decoded(value)]);
      const element = { name, attributes: Object.fromEntries(pairs), children: [] };
      open.at(-1).children.push(element);
      if (!isEmpty) open.push(element);
    }
  }
  return elementsIn(open[0])[0];
}

export const elementsIn = (parent) => parent.children.filter((child) => child.name);

/** The elements of this name at any depth, apart from those inside an element named `except`. */
export const descendants = (parent, name, except) =>
  elementsIn(parent)
    .filter((child) => child.name !== except)
    .flatMap((child) => [...(child.name === name ? [child] : []), ...descendants(child, name, except)]);

export const textIn = (node) => (node.name ? node.children.map(textIn).join("") : node);
