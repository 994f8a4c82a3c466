// Asks Office where an object of a script is, so that the pane knows what a write to it may change.

/**
 * The classes whose objects are a place in the document. Any other object belongs to the nearest of these that it was
 * reached from, as a font belongs to its range.
 * @type {Record<string, string[]>}
 */
export const OWNERS = {
  Excel: ["Range", "RangeAreas", "RangeView", "Table", "TableColumn", "TableRow", "Worksheet"],
  Word: ["Body", "ContentControl", "Paragraph", "Range", "Style", "Table", "TableCell", "TableRow"],
  PowerPoint: ["Slide", "SlideLayout", "SlideMaster"],
};

/**
 * Queues the loads, and gives the function that reads the place after the sync. It gives nothing for an object whose
 * place cannot be told. `location` is a write's "Start" or "End", if it has one.
 * @typedef {(object: any, type: string, location?: string) => (() => string[]) | undefined} AskPlace
 */

/** @type {(object: any, property: string) => () => string[]} */
function loadOne(object, property) {
  object.load(property);
  return () => [object[property]];
}

/** The address of the cells. @type {AskPlace} */
function inExcel(object, type) {
  if (type === "Range" || type === "RangeAreas") return loadOne(object, "address");
  return loadOne(type === "Table" ? object.getDataBodyRange() : object.getRange(), "address");
}

/** The texts of the paragraphs. They are loaded on new objects, which no load of the script's overwrites. @type {AskPlace} */
function inWord(object, type, location) {
  if (type === "Body") {
    if (!location) return undefined;
    return loadOne(location === "Start" ? object.paragraphs.getFirst() : object.paragraphs.getLast(), "text");
  }
  if (type === "Style") return undefined;
  const holder = type === "TableCell" ? object.body : type === "TableRow" ? object.parentTable : object;
  const paragraphs = holder.getRange("Whole").paragraphs.load("items/text");
  return () => paragraphs.items.map((/** @type {{ text: string }} */ { text }) => text);
}

/** The id of the slide. @type {AskPlace} */
function inPowerPoint(object, type) {
  return type === "Slide" ? loadOne(object, "id") : undefined;
}

/** @type {Record<string, AskPlace>} */
export const ASK_PLACE = { Excel: inExcel, Word: inWord, PowerPoint: inPowerPoint };
