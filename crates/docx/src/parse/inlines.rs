//! What a paragraph holds: text with its attributes, and a mark for everything else.

use deskhand_base::text::{LINE_BREAK, clip, is_mark};
use deskhand_ooxml::{Element, Node, latex};

use super::{Parser, author_of, is_shown, layout, symbols};
use crate::comments::MAX_QUOTE_BYTES;
use crate::{
    Attributes, DrawingKind, InlineObject, LayoutPart, Mark, ObjectKind, Paragraph, Piece,
    TextOrigin,
};

const MAX_LINK_CHARS: usize = 120;

/// A complex field that has not ended. Its runs hold first its code, and then its result.
#[derive(Default)]
pub(super) struct OpenField {
    /// The code so far, or `None` once the result has begun.
    code: Option<String>,
    /// The state of an old form field.
    shown: Option<String>,
}

/// A field or a bookmark of the current paragraph that has not ended.
pub(super) struct OpenObject<'a> {
    /// A bookmark's id. Fields have none, as they end in the reverse order of their starts.
    id: Option<&'a str>,
    /// Its index among the paragraph's objects.
    index: usize,
}

fn mark_piece(mark: Mark, attributes: &Attributes) -> Piece {
    Piece { text: mark.character().into(), mark: Some(mark), attributes: attributes.clone() }
}

fn latex_of(equation: Node) -> String {
    let lines = equation.subtree().filter(|inner| inner.is("oMath"));
    let outermost = lines.filter(|line| line.ancestors().filter(|it| it.is("oMath")).count() == 1);
    Vec::from_iter(outermost.map(latex)).join(r" \\ ")
}

/// The text of all `t` elements in `node`.
fn inner_text(node: Node) -> String {
    let texts = node.descendants().filter(|inner| inner.name() == "t");
    texts.filter_map(|text| text.text()).collect()
}

impl<'a> Parser<'a> {
    /// Appends the content of `parent`, to which its ancestors give the attributes `outer`.
    pub(super) fn read_inlines(
        &mut self,
        parent: Node<'a, 'a>,
        style_id: Option<&'a str>,
        outer: &Attributes,
        into: &mut Paragraph,
    ) {
        for node in parent.elements().filter(is_shown) {
            let mut attributes = outer.clone();
            match node.name() {
                "pPr" | "sdtPr" | "sdtEndPr" => continue,
                "r" => {
                    self.read_run(node, style_id, attributes, into);
                    continue;
                }
                "oMath" | "oMathPara" => {
                    let equation = Mark::Equation { latex: latex_of(node) };
                    into.push(mark_piece(equation, &self.enclosed(attributes)));
                    continue;
                }
                "ins" | "moveTo" => attributes.inserted_by = Some(author_of(node)),
                "del" | "moveFrom" => attributes.deleted_by = Some(author_of(node)),
                "sdt" => {
                    attributes.enclosure_key += &format!("control {};", node.id().get());
                    attributes.control = self.read_control(node);
                }
                "bookmarkStart" => {
                    let id = node.attr("id").unwrap_or_default();
                    let name = node.attr("name").unwrap_or_default();
                    self.bookmark_edges += 1;
                    self.bookmarks.push(name.to_owned());
                    self.start_object(ObjectKind::Bookmark, Some(id), name, into);
                }
                "bookmarkEnd" => {
                    self.bookmark_edges += 1;
                    self.end_object(Some(node.attr("id").unwrap_or_default()), into);
                }
                "hyperlink" => {
                    attributes.link = Some(self.link_address(node));
                    attributes.link_element = Some(node.id());
                }
                "commentRangeStart" | "commentRangeEnd" => {
                    let Some(id) = node.attr("id") else { continue };
                    into.comment_edges.push((id.to_owned(), into.text.len()));
                    self.open_comments.retain(|open| *open != id);
                    if node.is("commentRangeStart") {
                        self.open_comments.push(id);
                    }
                }
                "fldSimple" => {
                    attributes.is_field_result = true;
                    let code = node.attr("instr").unwrap_or_default();
                    self.start_field(code, None, &self.enclosed(outer.clone()), into);
                }
                _ => {}
            }
            self.read_inlines(node, style_id, &attributes, into);
            if node.name() == "fldSimple" {
                self.end_field(&self.enclosed(outer.clone()), into);
            }
        }
    }

    /// Ends the objects that go on in the next paragraph one past this paragraph's text.
    pub(super) fn end_paragraph(&mut self, paragraph: &mut Paragraph) {
        for open in self.open_objects.drain(..) {
            paragraph.objects[open.index].range.end = paragraph.text.len() + 1;
        }
        paragraph.end.bookmark_edges = std::mem::take(&mut self.bookmark_edges);
    }

    fn start_object(
        &mut self,
        kind: ObjectKind,
        id: Option<&'a str>,
        key: &str,
        into: &mut Paragraph,
    ) {
        let offset = into.text.len();
        self.open_objects.push(OpenObject { id, index: into.objects.len() });
        into.objects.push(InlineObject { kind, key: key.trim().to_owned(), range: offset..offset });
    }

    fn end_object(&mut self, id: Option<&str>, into: &mut Paragraph) {
        if let Some(position) = self.open_objects.iter().rposition(|open| open.id == id) {
            let open = self.open_objects.remove(position);
            into.objects[open.index].range.end = into.text.len();
        }
    }

    fn start_field(
        &mut self,
        code: &str,
        shown: Option<String>,
        attributes: &Attributes,
        into: &mut Paragraph,
    ) {
        if !attributes.is_deleted() {
            self.start_object(ObjectKind::Field, None, code, into);
        }
        let shown = shown.or_else(|| symbols::of_symbol_field(code));
        into.push(mark_piece(Mark::FieldStart { code: code.trim().to_owned(), shown }, attributes));
    }

    fn end_field(&mut self, attributes: &Attributes, into: &mut Paragraph) {
        into.push(mark_piece(Mark::FieldEnd, attributes));
        if !attributes.is_deleted() {
            self.end_object(None, into);
        }
    }

    fn link_address(&self, link: Node) -> String {
        let target = link.attr("id").and_then(|id| self.links.get(id));
        let mut address = target.cloned().unwrap_or_default();
        if let Some(anchor) = link.attr("anchor") {
            address += &format!("#{anchor}");
        }
        clip(&address, MAX_LINK_CHARS)
    }

    /// The attributes, with the comments that are open here and the bookmarks' edges so far.
    fn enclosed(&self, mut attributes: Attributes) -> Attributes {
        attributes.enclosure_key += &self.open_comments.join(",");
        attributes.bookmark_edges = self.bookmark_edges;
        attributes
    }

    fn read_run(
        &mut self,
        run: Node<'a, 'a>,
        style_id: Option<&'a str>,
        mut attributes: Attributes,
        into: &mut Paragraph,
    ) {
        let properties = run.child("rPr");
        self.styles.read_look(properties, style_id, &mut attributes);
        attributes.is_field_result |= !self.open_fields.is_empty();
        attributes.direct = self.styles.format(properties);
        let change = properties.and_then(|properties| properties.child("rPrChange"));
        attributes.reformatted_by = change.map(author_of);
        attributes.former = change.map(|change| self.styles.format(change.child("rPr")));
        let attributes = self.enclosed(attributes);

        for node in run.elements() {
            if node.name() == "fldChar" {
                self.read_field_character(node, &attributes, into);
            } else if let Some(code) = self.innermost_field_code() {
                code.push_str(node.text().unwrap_or_default());
            } else if let Some(piece) = self.piece(node, &attributes) {
                if !attributes.is_deleted() {
                    self.record_place(&piece, node, into);
                }
                into.push(piece);
            }
        }
    }

    fn innermost_field_code(&mut self) -> Option<&mut String> {
        self.open_fields.iter_mut().rev().find_map(|field| field.code.as_mut())
    }

    /// Notes what depends on the place of a piece that is about to be appended to the text.
    fn record_place(&mut self, piece: &Piece, node: Node, into: &mut Paragraph) {
        let range = into.text.len()..into.text.len() + piece.text.len();
        match piece.mark {
            Some(Mark::Reference { kind, number }) => {
                into.objects.push(InlineObject { kind, key: number.to_string(), range })
            }
            Some(Mark::Drawing { .. } | Mark::TextBoxes { .. }) => {
                into.layout.add(LayoutPart::Pictures, layout::hash(node))
            }
            Some(_) => {}
            None => {
                into.origins.push(TextOrigin { range, element: node.id() });
                for id in &self.open_comments {
                    let quote = self.quotes.entry(id).or_default();
                    let room = MAX_QUOTE_BYTES.saturating_sub(quote.len());
                    quote.extend(piece.text.chars().take(room));
                }
            }
        }
    }

    fn read_field_character(&mut self, node: Node, attributes: &Attributes, into: &mut Paragraph) {
        let kind = node.attr("fldCharType");
        if kind == Some("begin") {
            self.open_fields
                .push(OpenField { code: Some(String::new()), shown: symbols::of_form_field(node) });
            return;
        }
        // The code is complete at the separator, or at the end of a field that has no result.
        let code = self.open_fields.last_mut().and_then(|field| field.code.take());
        let shown = self.open_fields.last_mut().and_then(|field| field.shown.take());
        let is_end = kind != Some("separate");
        if is_end {
            self.open_fields.pop();
        }
        // A field inside the code of another does not show.
        if self.innermost_field_code().is_some() {
            return;
        }
        if let Some(code) = code {
            self.start_field(&code, shown, attributes, into);
        }
        if is_end {
            self.end_field(attributes, into);
        }
    }

    /// The piece for a child of a run, unless that shows nothing.
    fn piece(&mut self, node: Node<'a, 'a>, attributes: &Attributes) -> Option<Piece> {
        if let Some(mark) = self.mark(node) {
            return Some(mark_piece(mark, attributes));
        }
        let text = match node.name() {
            "t" | "delText" => node.text()?.replace(['\n', '\r'], " ").replace(is_mark, "\u{FFFD}"),
            "tab" => "\t".to_owned(),
            "noBreakHyphen" => "\u{2011}".to_owned(),
            "br" | "cr" => LINE_BREAK.to_string(),
            _ => return None,
        };
        Some(Piece { text, mark: None, attributes: attributes.clone() })
    }

    fn mark(&mut self, node: Node<'a, 'a>) -> Option<Mark> {
        Some(match (node.name(), node.attr("type")) {
            ("br", Some("page")) => Mark::PageBreak,
            ("br", Some("column")) => Mark::ColumnBreak,
            ("softHyphen", _) => Mark::SoftHyphen,
            ("ptab", _) => Mark::PositionalTab,
            ("sym" | "symEx", _) => symbols::symbol(node),
            ("footnoteReference", _) => self.reference(ObjectKind::Footnote, node),
            ("endnoteReference", _) => self.reference(ObjectKind::Endnote, node),
            ("commentReference", _) => self.reference(ObjectKind::Comment, node),
            ("ruby", _) => Mark::Ruby {
                base: inner_text(node.child("rubyBase")?),
                guide: node.child("rt").map(inner_text).unwrap_or_default(),
            },
            ("AlternateContent", _) if let Some(emoji) = node.at("Choice/symEx") => {
                symbols::symbol(emoji)
            }
            ("AlternateContent", _) => self.drawing(node.first_element_child().unwrap_or(node)),
            ("drawing" | "pict" | "object", _) => self.drawing(node),
            _ => return None,
        })
    }

    fn reference(&mut self, kind: ObjectKind, node: Node<'a, 'a>) -> Mark {
        let ids = self.referenced.entry(kind).or_default();
        ids.push(node.attr("id").unwrap_or_default());
        Mark::Reference { kind, number: ids.len() }
    }

    fn drawing(&mut self, node: Node<'a, 'a>) -> Mark {
        let named =
            |name: &'static str| node.descendants().filter(move |inner| inner.name() == name);
        let ids =
            named("docPr").filter_map(|properties| properties.attr("id")?.parse::<i32>().ok());
        let ids = ids.filter_map(|id| usize::try_from(id).ok());
        self.last_drawing_id = ids.fold(self.last_drawing_id, usize::max);

        let first = self.text_boxes.len() + 1;
        // One that is within another is met when that is read.
        let is_outermost = |content: &Node| {
            let mut around = content.ancestors().skip(1).take_while(|outer| *outer != node);
            around.all(|outer| is_shown(&outer) && !outer.is("txbxContent"))
        };
        self.text_boxes.extend(named("txbxContent").filter(is_outermost));
        let numbers = first..self.text_boxes.len() + 1;
        if !numbers.is_empty() {
            return Mark::TextBoxes { numbers };
        }

        let has = |name| named(name).next().is_some();
        let kind = if has("chart") {
            DrawingKind::Chart
        } else if has("OLEObject") {
            DrawingKind::EmbeddedObject
        } else if has("pic") || has("imagedata") {
            DrawingKind::Picture
        } else {
            DrawingKind::Other
        };
        let description = named("docPr").find_map(|properties| properties.attr("descr"));
        // These are the words of a watermark, or of old WordArt.
        let words = named("textpath").find_map(|path| path.attr("string"));
        let description = words.or(description);
        Mark::Drawing { kind, description: description.unwrap_or_default().to_owned() }
    }
}
