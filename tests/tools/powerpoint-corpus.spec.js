// Decks that PowerPoint saved. ROUNDS=20 runs the random edits for longer, and on every deck.

import { basename } from "node:path";
import {
  body,
  box,
  chart,
  content,
  deck,
  group,
  jump,
  link,
  picture,
  run,
  saved,
  solid,
  table,
  title,
  work,
} from "../support/decks.js";
import { expect, test } from "../support/desk.js";
import { allConverted, corpus, corpusFiles, expectNoNewErrors, withRunsJoined } from "../support/files.js";
import { seeded } from "../support/workbooks.js";
import { descendants, elementsIn, parseXml, textIn } from "../support/xml.js";

const ROUNDS = Number(process.env.ROUNDS ?? 1);

/** Each slide's shapes as LibreOffice has them, with their centres and sizes in points. */
function drawn(fodp) {
  const points = (length) => (Number.parseFloat(length) / (length.endsWith("in") ? 1 : 2.54)) * 72;
  const root = parseXml(fodp);
  const styles = descendants(root, "style:style");
  const shape = (node) => {
    const style = styles.find((it) => it.attributes["style:name"] === node.attributes["draw:style-name"]);
    const setting = (name) => style && descendants(style, "style:graphic-properties")[0]?.attributes[`draw:${name}`];
    const length = (name) => points(node.attributes[`svg:${name}`] ?? "0");
    const [width, height, turn] = [length("width"), length("height"), node.attributes["draw:transform"]];
    const angle = Number(turn?.match(/rotate \((.*?)\)/)?.[1] ?? 0);
    const [x, y] = turn
      ?.match(/translate \((.*?)\)/)[1]
      .split(" ")
      .map(points) ?? [length("x"), length("y")];
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    const centre =
      "svg:x1" in node.attributes
        ? [(length("x1") + length("x2")) / 2, (length("y1") + length("y2")) / 2]
        : [x + (width * cos + height * sin) / 2, y + (height * cos - width * sin) / 2];
    const paragraphs = descendants(node, "text:p", "draw:object");
    return {
      name: node.attributes["draw:name"],
      centre,
      size: width && [width, height],
      anchor: setting("auto-grow-height") === "true" && setting("textarea-vertical-align"),
      text: paragraphs.map(textIn).join(""),
    };
  };
  const shapes = (parent) =>
    elementsIn(parent).flatMap((it) =>
      it.name === "draw:g" ? shapes(it) : "draw:name" in it.attributes ? [shape(it)] : [],
    );
  return descendants(root, "draw:page").map(shapes);
}

/** What of a box LibreOffice takes from the file, in points. It fits tables and growing boxes to its own fonts. */
function fixed([x, y], [width, height], told, anchor) {
  if (/^[^:]*, Table,/.test(told)) return [x, y - height / 2, width];
  if (anchor) return [x, y + ({ top: -height, bottom: height }[anchor] ?? 0) / 2];
  // It stretches a member that lies on its side the wrong way, out of its group's box.
  return /in group.*turned (90|270)°/.test(told) ? [x, y, Math.sqrt(width * height)] : [x, y, width, height];
}

test("the positions and texts of every deck are those that LibreOffice finds", async ({ open }) => {
  const files = corpusFiles("pptx");
  const drawings = await allConverted(files, "fodp");
  const [differences, squeezed] = [[], (text) => text.replace(/\\n|⟦br⟧|⟦\/?su[bp]⟧|\s/g, "")];
  let compared = 0;
  for (const [nth, file] of files.entries()) {
    const theirs = drawn(drawings[nth]);
    const results = await work(await open(file), ...theirs.map((_, at) => ["list_slide_shapes", { slide: at + 1 }]));
    for (const [at, result] of results.entries()) {
      for (const told of result.split(/\n(?=Shape )/).slice(1)) {
        const [, name, kind, ...rest] = told.match(
          /^Shape \d+ “(.*?)”, (.*?), at (\S+), (\S+), size (\S+) × ([\d.]+)(.*)/s,
        );
        if (/^(Group|SmartArt)/.test(kind)) continue;
        const [left, top, width, height] = rest.map(Number);
        const text = squeezed([...rest[4].matchAll(/(?:: |\| )"(.*?)"(?= \| |$)/gm)].map((it) => it[1]).join(""));
        const [other] = theirs[at].splice(theirs[at].findIndex((it) => it.name === name) >>> 0, 1);
        // It makes these a setting of the page.
        if (!other && /^(Footer|Slide number) /.test(kind)) continue;
        const own = fixed([left + width / 2, top + height / 2], [width, height], told, other?.anchor);
        const found = other?.size ? fixed(other.centre, other.size, told, other.anchor) : other?.centre;
        const agrees =
          other && found.every((value, index) => Math.abs(value - own[index]) < 1) && squeezed(other.text) === text;
        if (!agrees) differences.push(`${basename(file)} ${at + 1} ${told} ${JSON.stringify(other)}`);
        compared += 1;
      }
    }
  }
  expect(differences).toEqual([]);
  expect(compared).toBeGreaterThan(100);
});

test("an import keeps links to anchors, and the pictures of a theme that a first notes master takes", async ({
  open,
}) => {
  for (const name of ["with_japanese.pptx", "themes.pptx"]) {
    const [desk, before] = [await open(corpus(name), { mode: "accept" }), await saved(corpus(name))];
    await work(desk, ["edit_slide_text", { edits: [{ slide: 1, shape_id: "notes", paragraphs: ["Said"] }] }]);
    const after = await saved(desk);
    expect([after.masters, content(after)[0]]).toEqual([before.masters, { ...content(before)[0], notes: "Said" }]);
    await expectNoNewErrors(corpus(name), await desk.workbench.file());
  }
});

const mixed = () =>
  deck(
    [
      {
        shapes: [
          title("First things"),
          body([run("Plain ") + run("bold words", 'b="1"') + link(" online"), jump("Go there", 3)]),
          picture(7, [900, 0, 40, 20]),
        ],
        notes: "Say hello",
        tag: "finance",
      },
      {
        shapes: [
          title("Boxes"),
          box(4, [60, 200, 200, 80, 20], "Left side", solid("accent1")),
          box(5, [300, 220, 200, 80], "Right side", solid("FFEEDD")),
          group(
            6,
            [60, 350, 400, 100],
            [0, 0, 200, 100],
            box(7, [0, 0, 90, 100], "One member"),
            box(8, [110, 0, 90, 100], "Two"),
          ),
        ],
        animated: 5,
      },
      {
        shapes: [
          title("Figures"),
          table(
            4,
            [60, 130, 400, 90],
            [
              ["Item", "Cost"],
              [run("Net ") + run("rent", 'i="1"'), "12"],
            ],
          ),
          chart(5, [500, 130, 400, 300]),
        ],
        chart: { name: "Sales", categories: ["A", "B"], values: [1, 2] },
      },
      { shapes: [title("Room"), body("")] },
    ],
    { rebranded: true },
  );

/** A call of a writing tool that suits the deck as it is. */
function anyCall(random, slides, layouts) {
  const any = (all) => all[random(all.length)];
  const some = (choices) =>
    Object.fromEntries(
      Object.entries(choices)
        .filter(() => random(4) === 0)
        .map(([name, values]) => [name, any(values)]),
    );
  const { ref: slide, shapes } = any(slides);
  const idOf = (shape) => shape?.ref.split("/")[1] ?? "notes";
  const [shape_id, worded] = [idOf(any(shapes)), any(shapes.filter((it) => it.paragraphs))];
  const word =
    any(
      worded?.paragraphs.flatMap((it) =>
        it.spans
          .map((span) => span.text)
          .join("")
          .split(" "),
      ) ?? [""],
    ) ?? "";
  const [colours, place] = [
    ["accent2", "#336699", "text1 +40"],
    { left: random(600), top: random(400), width: 50 + random(200), height: 30 + random(90) },
  ];
  const data = { categories: ["X", "Y", "Z"], series: [{ name: "New", values: [1, null, random(9)] }] };
  const grid = any(shapes.filter((it) => it.rows));
  return any([
    [
      "edit_slide_text",
      {
        edits: [
          {
            slide,
            shape_id: idOf(worded),
            old_text: word,
            new_text: any(["", "other <&> 😀", "two\nlines"]),
            all: true,
          },
        ],
      },
    ],
    [
      "edit_slide_text",
      {
        edits: [
          {
            slide,
            shape_id: any([idOf(worded), "notes"]),
            paragraphs: ["New ⟦b⟧words⟦/b⟧", any(["⟦level 2⟧Deep", "⟦number⟧One", ""])],
          },
        ],
      },
    ],
    [
      "format_shape",
      {
        edits: [
          {
            slide,
            shape_id,
            top: random(400),
            ...some({ width: [99, 300], rotation: [0, 45], alt_text: ["A thing"] }),
          },
        ],
      },
    ],
    [
      "format_shape",
      {
        edits: [
          {
            slide,
            italic: true,
            ...some({
              shape_id: [shape_id],
              text: [word],
              bold: [true, false],
              underline: [true],
              font_size: [11, 30],
              font: ["Arial", "heading"],
              color: colours,
              fill: [...colours, "none"],
              outline: colours,
              align: ["right"],
              anchor: ["bottom"],
              to_theme: [true],
            }),
          },
        ],
      },
    ],
    [
      "arrange_shapes",
      {
        slide,
        shape_ids: [shape_id, idOf(any(shapes))],
        ...any([
          { align: "middle" },
          { order: "back" },
          { order: "forward" },
          { group: true },
          { distribute: "vertical", to_slide: true },
        ]),
      },
    ],
    ["arrange_shapes", { slide, shape_ids: [idOf(shapes.find((it) => it.kind === "Group"))], group: false }],
    [
      "insert_slide_element",
      {
        elements: [
          {
            slide,
            ...place,
            ...any([
              { kind: "text_box", text: "Added" },
              { kind: "shape", fill: any(colours) },
              { kind: "line" },
              { kind: "table", rows: [["a", "b"]] },
              { kind: "picture", from_shape_id: shape_id },
            ]),
          },
        ],
      },
    ],
    ["insert_slide_element", { elements: [{ slide, kind: "table", rows: [["a"], ["b"]] }] }],
    ["remove_slide_element", { slide, shape_id }],
    grid
      ? [
          "edit_slide_table",
          {
            slide,
            shape_id: idOf(grid),
            lines: [
              { action: any(["insert_row", "delete_row", "insert_column", "delete_column"]), index: 1 + random(2) },
            ],
            cells: [{ row: 1, column: 1, text: "Cell" }],
          },
        ]
      : [
          "edit_slide_xml",
          {
            slide,
            edits: [{ old_xml: "</p:spTree>", new_xml: `${box(900 + random(99), [0, 0, 99, 40], "Raw")}</p:spTree>` }],
          },
        ],
    [
      "edit_slide_chart",
      {
        slide,
        ...data,
        title: "Chart",
        ...(shapes.some((it) => it.kind === "Chart")
          ? { shape_id: idOf(shapes.find((it) => it.kind === "Chart")) }
          : { kind: any(["column", "stacked_bar", "line", "area", "pie", "doughnut"]) }),
      },
    ],
    [
      "modify_presentation_structure",
      {
        operation: any(["move", "duplicate", slides.length > 2 ? "delete" : "create"]),
        slide,
        position: 1 + random(slides.length),
      },
    ],
    ["modify_presentation_structure", { operation: "change_layout", slide, layout: any(layouts) }],
    [
      "build_slides",
      {
        position: 1 + random(slides.length),
        slides: [{ layout: any(layouts), notes: "Built", table: [["a"], ["b"]] }],
      },
    ],
  ]);
}

/**
 * The deck as a reader has it. What the API sets it cannot unset, so places and fonts are compared as they come out: by
 * the workbench's own reckoning, and in `read_slide`.
 */
async function appearance(desk) {
  const { slides } = (await (await desk.workbench.ask("view")).json()).document;
  const rounded = (_, value) => (typeof value === "number" ? Math.round(value * 10) / 10 + 0 : value);
  const shape = ({ name, anchor, frame, paragraphs }) => [
    name,
    anchor,
    frame,
    paragraphs?.filter((it) => it.spans.length).map((it) => [it.size, it.align, it.level]),
  ];
  const settable =
    / (b|i|u|sz|algn|anchor|id|spid|w|h|lang|altLang)="[^"]*"| (descr=""|lvl="0")|<a:xfrm.*?<\/a:xfrm>|<a:endParaRPr[^>]*\/>|<a:endParaRPr.*?<\/a:endParaRPr>/g;
  const bare = (xml) =>
    xml
      .replace(settable, "")
      .replace(/<([\w:]+)><\/\1>/g, "<$1/>")
      .replace(/<a:(rPr|pPr|tcPr|lstStyle)\/>/g, "");
  const read = await work(desk, ...slides.map(({ ref }) => ["read_slide", { slide: ref }]));
  return content(await saved(desk)).map((slide, at) => ({
    ...slide,
    xml: withRunsJoined(bare(slide.xml)),
    shapes: JSON.stringify(slides[at].shapes.map(shape), rounded),
    read: read[at].replace(/(id|Shape|group) [\d#]+/g, ""),
  }));
}

const DECKS = [
  ["365-windows", "a deck of all kinds"],
  ["365-mac", "a deck of all kinds"],
  ["web", "shapes.pptx"],
  ...(ROUNDS > 1
    ? [
        "layouts",
        "bar-chart",
        "tbl-cell",
        "themes",
        "sample_pptx_grouping_issues",
        "with_japanese",
        "ph-unpopulated-placeholders",
      ].map((it) => ["365-windows", `${it}.pptx`])
    : []),
  ...(ROUNDS > 1 ? [["2024", "sld-notes.pptx"]] : []),
];

for (const [index, [profile, name]] of DECKS.entries()) {
  test(`random edits are valid, and Undo takes them all back (${name}, ${profile})`, async ({ open }) => {
    test.setTimeout(180_000 * ROUNDS);
    const file = name.endsWith(".pptx") ? corpus(name) : await mixed();
    for (let round = 0; round < ROUNDS; round += 1) {
      const [desk, random, made] = [await open(file, { profile, mode: "accept" }), seeded(100 * round + index + 1), []];
      const layouts = (await work(desk, ["list_masters", {}]))[0].match(/(?<=, id )\d+/g);
      const before = await appearance(desk);
      for (let tries = 0; made.length < 10; tries += 1) {
        expect(tries, `too many calls were refused; these were made: ${JSON.stringify(made)}`).toBeLessThan(40);
        const { slides } = (await (await desk.workbench.ask("view")).json()).document;
        const use = anyCall(random, slides, layouts);
        const { status, result } = await desk.use(...use);
        // A call may not suit, but then it is refused before anything is written.
        expect(result, JSON.stringify([...made, use])).not.toMatch(
          /Office (reported|accepted|left)|was written|taken back|meantime|Bad arguments|has lost/,
        );
        if (status === "done") made.push(use);
      }
      const trace = `round ${round}: ${JSON.stringify(made)}`;
      await expectNoNewErrors(file, await desk.workbench.file());
      for (const _ of made)
        expect((await desk.turn("undo", [], "reject")).notices, trace).toEqual([expect.stringMatching(/^Undone/)]);
      // The card says that links to a deleted slide do not come back.
      const cutsLinks = made.some(([, input]) => input.operation === "delete");
      const judged = (slides) =>
        slides.map((it) =>
          cutsLinks
            ? {
                ...it,
                jumps: [],
                xml: withRunsJoined(
                  it.xml.replace(/<a:rPr><a:hlinkClick action[^>]*><\/a:rPr>|<a:hlinkClick action[^>]*>/g, ""),
                ),
              }
            : it,
        );
      expect(judged(await appearance(desk)), trace).toEqual(judged(before));
      await expectNoNewErrors(file, await desk.workbench.file());
    }
  });
}
