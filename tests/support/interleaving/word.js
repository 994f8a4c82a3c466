// Word's part in the property test: its documents, and its oracle, which is in `word/`.

import { commented, deleted, document, heading, inserted, noted, paragraph, run, table } from "../documents.js";
import { altered, corpus } from "../files.js";
import { WordOracle } from "./word/oracle.js";

const CORPUS = [
  "Comment024.docx",
  "Comment028.docx",
  "ComplexNumberedLists.docx",
  "RP015-MoveFrom-MoveTo.docx",
  "RP047-Inserted-and-Deleted-Paragraph-Mark.docx",
  "TableOfContents.docx",
  "TaskPlanTemplate.docx",
  "footnotes.docx",
];
const VOCABULARY = `buyer seller shall deliver goods within thirty days after written notice price includes freight
  either party may terminate agreement without cause payment falls due upon receipt invoice late interest accrues daily
  warranty covers defects material workmanship disputes belong before courts London schedule lists every site`.split(
  /\s+/,
);

const several = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const words = (random, count) => several(count, () => random.pick(VOCABULARY)).join(" ");
const sentence = (random) => `${words(random, 5 + random(8))}.`;
const plain = (text) => paragraph(run(text));

/** Paragraphs that all differ, some with emphasis, a note, a comment or another author's revisions. */
function prose(random) {
  const some = () => `${words(random, 3 + random(3))} `;
  const rich = [
    paragraph(run(some()), run(some(), "<w:b/>"), run(sentence(random))),
    paragraph(run(some()), commented(1, run(words(random, 2))), run(` ${sentence(random)}`)),
    paragraph(run(some()), deleted(some()), inserted(some()), run(sentence(random))),
    paragraph(run(sentence(random)), noted(1), run(` ${sentence(random)}`, "<w:i/>")),
  ];
  const sections = rich.map((it, index) => heading(`Part ${index + 1}`) + plain(sentence(random)) + it);
  const prices = table(["Item", "Term"], ...several(3, () => [words(random, 1), words(random, 2)]));
  const content = sections.join("") + prices + plain(sentence(random)) + plain(sentence(random));
  return document(content, { notes: ["See the schedule."], comments: ["Agreed?"] });
}

/** Half of the paragraphs are one of two sentences or empty, and some of those stand side by side. */
function repeatedParagraphs(random) {
  const repeated = [plain(sentence(random)), plain(sentence(random))];
  const line = () => (random(2) ? random.pick([...repeated, ...repeated, paragraph()]) : plain(sentence(random)));
  return document(heading("Terms") + several(14, line).join("") + plain("Signed in London."));
}

/** Two tables with the same header, whose rows repeat within and between them. */
function repeatedRows(random) {
  const row = () => [words(random, 1), random.pick(["open", "closed", ""]), words(random, 2)];
  const repeated = several(2, row);
  const list = (count) =>
    table(["Site", "State", "Note"], ...several(count, () => (random(2) ? random.pick(repeated) : row())));
  const text = () => plain(sentence(random)) + plain(sentence(random));
  return document(heading("Sites") + text() + list(6) + text() + list(3) + text());
}

const tracked = (file) => async (random) =>
  altered(await file(random), "word/settings.xml", (xml) => xml.replace(/<w:settings[^>]*>/, "$&<w:trackRevisions/>"));

export const WORD = {
  name: "Word",
  documents: [
    { name: "prose", file: prose },
    { name: "repeated paragraphs", file: repeatedParagraphs },
    { name: "repeated rows", file: repeatedRows },
    { name: "a file of the corpus", file: (random) => corpus(random.pick(CORPUS)), isCorpus: true },
    { name: "prose, tracked", file: tracked(prose) },
    { name: "repeated paragraphs, tracked", file: tracked(repeatedParagraphs) },
    { name: "repeated rows, tracked", file: tracked(repeatedRows) },
  ],
  start: WordOracle.start,
};
