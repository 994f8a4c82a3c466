//! What a paragraph holds: text in its formats, and a mark for everything else.

use deskhand_base::text::{CLOSING_MARK, LINE_BREAK, MARK, clip, is_mark};
use deskhand_ooxml::{Element, Node};

use super::{Parser, is_shown};
use crate::document::Part;
use crate::paragraph::{Format, Inlay, InlayKind, Paragraph, Piece};

const LONGEST_LABEL: usize = 120;
const LONGEST_QUOTE: usize = 300;

fn mark(character: char, label: &str, format: &Format) -> Piece {
    Piece {
        text: character.into(),
        mark: Some(clip(label.trim(), LONGEST_LABEL)),
        format: format.clone(),
    }
}

impl<'a> Parser<'a> {
    fn open(&mut self, kind: InlayKind, id: Option<&'a str>, key: &str, into: &mut Paragraph) {
        self.open_inlays.push((id, into.inlays.len()));
        into.inlays.push(Inlay {
            kind,
            key: key.trim().to_owned(),
            range: into.text.len()..into.text.len(),
        });
    }

    fn end(&mut self, id: Option<&str>, into: &mut Paragraph) {
        if let Some(index) = self.open_inlays.iter().rposition(|open| open.0 == id) {
            into.inlays[self.open_inlays.remove(index).1].range.end = into.text.len();
        }
    }

    /// What goes on into the next paragraph ends one past this one's text.
    pub(super) fn close(&mut self, into: &mut Paragraph) {
        self.open_inlays
            .drain(..)
            .for_each(|(_, index)| into.inlays[index].range.end = into.text.len() + 1);
        into.end.edges = std::mem::take(&mut self.edges);
    }

    fn open_field(&mut self, code: &str, format: &Format, into: &mut Paragraph) {
        if format.deleted_by.is_none() {
            self.open(InlayKind::Field, None, code, into);
        }
        into.push(mark(MARK, &format!("field {}", code.trim()), format));
    }

    fn end_field(&mut self, format: &Format, into: &mut Paragraph) {
        into.push(mark(CLOSING_MARK, "/field", format));
        if format.deleted_by.is_none() {
            self.end(None, into);
        }
    }

    pub(super) fn inlines(
        &mut self,
        parent: Node<'a, 'a>,
        style: Option<&'a str>,
        outer: &Format,
        into: &mut Paragraph,
    ) {
        for node in parent.elements().filter(is_shown) {
            let mut format = outer.clone();
            let author = || Some(node.attr("author").unwrap_or_default().to_owned());
            match node.name() {
                "pPr" | "sdtPr" | "sdtEndPr" => continue,
                "r" => {
                    self.run(node, style, format, into);
                    continue;
                }
                "oMath" | "oMathPara" => {
                    let symbols: String = node
                        .descendants()
                        .filter(|it| it.name() == "t")
                        .filter_map(|it| it.text())
                        .collect();
                    into.push(mark(MARK, &format!("equation {symbols}"), &self.enclosed(format)));
                    continue;
                }
                "ins" | "moveTo" => format.inserted_by = author(),
                "del" | "moveFrom" => format.deleted_by = author(),
                "sdt" => {
                    format.key += &format!("control {:?};", node.id());
                    let outer = self.enter_control(node);
                    format.control = std::mem::replace(&mut self.control, outer);
                }
                "bookmarkStart" => {
                    let name = node.attr("name").unwrap_or_default();
                    self.edges += 1;
                    self.bookmarks.push(name.to_owned());
                    self.open(
                        InlayKind::Bookmark,
                        Some(node.attr("id").unwrap_or_default()),
                        name,
                        into,
                    );
                }
                "bookmarkEnd" => {
                    self.edges += 1;
                    self.end(Some(node.attr("id").unwrap_or_default()), into);
                }
                "hyperlink" => {
                    let address = node
                        .attr("id")
                        .and_then(|id| self.links.get(id))
                        .copied()
                        .unwrap_or_default();
                    let anchor =
                        node.attr("anchor").map(|anchor| format!("#{anchor}")).unwrap_or_default();
                    format.link = Some(clip(&format!("{address}{anchor}"), LONGEST_LABEL));
                    format.link_element = Some(node.id());
                }
                "commentRangeStart" => self.open_comments.extend(node.attr("id")),
                "commentRangeEnd" => self.open_comments.retain(|id| Some(*id) != node.attr("id")),
                "fldSimple" => {
                    format.is_computed = true;
                    self.open_field(
                        node.attr("instr").unwrap_or_default(),
                        &self.enclosed(outer.clone()),
                        into,
                    );
                }
                _ => {}
            }
            self.inlines(node, style, &format, into);
            if node.name() == "fldSimple" {
                self.end_field(&self.enclosed(outer.clone()), into);
            }
        }
    }

    /// With the comments and bookmarks that are open here.
    fn enclosed(&self, format: Format) -> Format {
        Format { key: format.key + &self.open_comments.join(","), edges: self.edges, ..format }
    }

    fn run(
        &mut self,
        run: Node<'a, 'a>,
        style: Option<&'a str>,
        mut format: Format,
        into: &mut Paragraph,
    ) {
        let properties = run.child("rPr");
        format.is_bold = self.styles.is_on(properties, None, "b");
        format.is_italic = self.styles.is_on(properties, None, "i");
        format.is_hidden = self.styles.is_on(properties, style, "vanish");
        format.is_computed |= !self.fields.is_empty();
        format.own = self.styles.props(properties);
        let change = properties.and_then(|it| it.child("rPrChange"));
        format.reformatted_by = change.map(|it| it.attr("author").unwrap_or_default().to_owned());
        let format = self.enclosed(format);

        for node in run.elements() {
            if node.name() == "fldChar" {
                self.field_character(node, &format, into);
            } else if let Some(code) = self.fields.iter_mut().rev().flatten().next() {
                code.push_str(node.text().unwrap_or_default());
            } else if let Some(piece) = self.content(node, &format) {
                if format.deleted_by.is_none() {
                    let range = into.text.len()..into.text.len() + piece.text.len();
                    into.origins.extend(piece.mark.is_none().then(|| (range.clone(), node.id())));
                    for id in self.open_comments.iter().filter(|_| piece.mark.is_none()) {
                        let quote = self.quotes.entry(id).or_default();
                        quote.extend(
                            piece.text.chars().take(LONGEST_QUOTE.saturating_sub(quote.len())),
                        );
                    }
                    let kinds = [InlayKind::Footnote, InlayKind::Endnote, InlayKind::Comment];
                    if let Some(kind) = kinds
                        .into_iter()
                        .find(|it| node.name().strip_suffix("Reference") == Some(it.noun()))
                    {
                        let key = piece.mark.iter().flat_map(|it| it.rsplit(' ').next()).collect();
                        into.inlays.push(Inlay { kind, key, range });
                    }
                }
                into.push(piece);
            }
        }
    }

    fn field_character(&mut self, node: Node, format: &Format, into: &mut Paragraph) {
        let (code, is_end) = match node.attr("fldCharType") {
            Some("begin") => return self.fields.push(Some(String::new())),
            Some("separate") => (self.fields.last_mut().and_then(Option::take), false),
            _ => (self.fields.pop().flatten(), true),
        };
        // A field inside another's code does not show.
        if self.fields.iter().all(Option::is_none) {
            code.into_iter().for_each(|code| self.open_field(&code, format, into));
            if is_end {
                self.end_field(format, into);
            }
        }
    }

    fn content(&mut self, node: Node<'a, 'a>, format: &Format) -> Option<Piece> {
        let text = |text: String| Piece { text, mark: None, format: format.clone() };
        let mut reference = |part, noun| {
            let ids = self.referenced.entry(part).or_default();
            ids.push(node.attr("id").unwrap_or_default());
            mark(CLOSING_MARK, &format!("{noun} {}", ids.len()), format)
        };
        Some(match (node.name(), node.attr("type")) {
            ("t" | "delText", _) => {
                text(node.text()?.replace(['\n', '\r'], " ").replace(is_mark, "\u{FFFD}"))
            }
            ("tab", _) => text("\t".into()),
            ("noBreakHyphen", _) => text("\u{2011}".into()),
            ("br", Some(kind @ ("page" | "column"))) => {
                mark(MARK, &format!("{kind} break"), format)
            }
            ("br" | "cr", _) => text(LINE_BREAK.into()),
            ("softHyphen", _) => mark(MARK, "", format),
            ("ptab", _) => mark(MARK, "tab", format),
            ("sym", _) => mark(MARK, "symbol", format),
            ("footnoteReference", _) => reference(Part::Footnotes, "footnote"),
            ("endnoteReference", _) => reference(Part::Endnotes, "endnote"),
            ("commentReference", _) => reference(Part::Comments, "comment"),
            ("ruby", _) => {
                let base = node.child("rubyBase")?.descendants().filter(|it| it.name() == "t");
                mark(
                    MARK,
                    &format!("annotated {}", base.filter_map(|it| it.text()).collect::<String>()),
                    format,
                )
            }
            ("drawing" | "pict" | "object" | "AlternateContent", _) => {
                mark(MARK, &self.drawing(node), format)
            }
            _ => return None,
        })
    }

    fn drawing(&mut self, node: Node<'a, 'a>) -> String {
        let shown = if node.name() == "AlternateContent" {
            node.first_element_child().unwrap_or(node)
        } else {
            node
        };
        let named = |name: &'static str| shown.descendants().filter(move |it| it.name() == name);
        let ids =
            named("docPr").filter_map(|it| it.attr("id")?.parse::<i32>().ok()?.try_into().ok());
        self.last_drawing = ids.fold(self.last_drawing, usize::max);
        let first = self.text_boxes.len() + 1;
        self.text_boxes.extend(named("txbxContent"));
        if self.text_boxes.len() >= first {
            return (first..=self.text_boxes.len())
                .map(|number| format!("text box {number}"))
                .collect::<Vec<_>>()
                .join(", ");
        }
        let kinds = [
            ("chart", "chart"),
            ("OLEObject", "object"),
            ("pic", "picture"),
            ("imagedata", "picture"),
        ];
        let kind = kinds
            .into_iter()
            .find(|(element, _)| named(element).next().is_some())
            .map_or("drawing", |it| it.1);
        format!("{kind} {}", named("docPr").find_map(|it| it.attr("descr")).unwrap_or_default())
    }
}
