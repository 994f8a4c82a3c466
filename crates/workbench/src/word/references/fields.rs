//! Fields. One is known by the `w:fldChar` that begins it, or by its `w:fldSimple` or
//! `w:hyperlink`.

use crate::ooxml::{Node, escape, is_xml_character};
use crate::profile::Profile;
use crate::protocol::{Error, Result};
use crate::word::WordDocument;
use crate::word::editing::insert::Location;
use crate::word::editing::runs::remove_run;
use crate::word::positions::atoms::Kind;
use crate::word::positions::live_ranges::Range;
use crate::word::positions::range::{Point, Span};

/// The values of `Word.FieldType` that are their field's keyword, but for case.
const TYPES: &str = "Addin AddressBlock Advance Ask Author AutoText AutoTextList BarCode \
                     Bibliography BidiOutline Citation Comments Compare CreateDate Data Database \
                     Date DisplayBarcode DocProperty DocVariable EditTime EQ FileName FileSize \
                     FillIn FormCheckbox FormDropdown FormText GotoButton GreetingLine Hyperlink \
                     If Import Include IncludePicture IncludeText Index Info Keywords LastSavedBy \
                     Link ListNum MacroButton MergeBarcode MergeField MergeRec MergeSeq Next \
                     NextIf NoteRef NumChars NumPages NumWords Page PageRef Print PrintDate \
                     Private Quote RD Ref RevNum SaveDate Section SectionPages Seq Set Shape \
                     SkipIf StyleRef Subject Subscriber Symbol TA TC Template Time Title TOA TOC \
                     UserAddress UserInitials UserName XE";

pub struct Field {
    pub start: Node,
    pub code: String,
    pub whole: Span,
    /// `None` if it has never had one.
    pub result: Option<Span>,
    /// The elements that hold its code.
    instructions: Vec<Node>,
}

/// A code's keyword, arguments and switches, without their quotes.
pub fn words(code: &str) -> Vec<&str> {
    let pieces = code.split('"').zip([false, true].into_iter().cycle());
    pieces
        .flat_map(
            |(piece, is_quoted)| {
                if is_quoted { vec![piece] } else { piece.split_whitespace().collect() }
            },
        )
        .collect()
}

/// A `Word.FieldType`.
pub fn field_type(code: &str) -> &'static str {
    match code.split_whitespace().next() {
        None => "Empty",
        Some(word) if word.starts_with('=') => "Expression",
        Some(word) => {
            TYPES.split(' ').find(|name| name.eq_ignore_ascii_case(word)).unwrap_or("Others")
        }
    }
}

/// The runs of a field, each with the properties `format`. `result` is XML.
pub fn field_runs(code: &str, result: &str, format: &str) -> String {
    let [begin, separate, end] = ["begin", "separate", "end"]
        .map(|kind| format!(r#"<w:r>{format}<w:fldChar w:fldCharType="{kind}"/></w:r>"#));
    format!(
        r#"{begin}<w:r>{format}<w:instrText xml:space="preserve"> {} </w:instrText></w:r>{separate}{result}{end}"#,
        escape(code)
    )
}

fn check_code(code: &str) -> Result<()> {
    if code.chars().all(is_xml_character) {
        Ok(())
    } else {
        Err(Error::invalid_argument("The code holds a control character."))
    }
}

impl WordDocument {
    /// The fields that begin in a span.
    pub(crate) fn fields(&self, span: Span) -> Result<Vec<Node>> {
        let mut starts = self.elements(span, &["fldChar", "fldSimple", "hyperlink"])?;
        starts.retain(|start| {
            self.xml().attribute(*start, "w:fldCharType").is_none_or(|kind| kind == "begin")
        });
        Ok(starts)
    }

    pub(crate) fn field(&self, start: Node) -> Result<Field> {
        let xml = self.xml();
        let around = self.span_around(start)?;
        let mut field = Field {
            start,
            code: String::new(),
            whole: around,
            result: Some(around),
            instructions: Vec::new(),
        };
        if !xml.is(start, "w:fldChar") {
            let anchor = || {
                xml.attribute(start, "w:anchor")
                    .map(|anchor| format!(r#" \l "{anchor}""#))
                    .unwrap_or_default()
            };
            field.code = xml
                .attribute(start, "w:instr")
                .map_or_else(|| format!("HYPERLINK{}", anchor()), str::to_owned);
            return Ok(field);
        }
        let mut depth = 0;
        let mut from = None;
        for paragraph in self.onward(around.start.paragraph) {
            let skipped = if paragraph == around.start.paragraph { around.start.offset } else { 0 };
            for (offset, atom) in self.atoms(paragraph).into_iter().enumerate().skip(skipped) {
                let before = Point { paragraph, offset };
                let after = Point { paragraph, offset: offset + 1 };
                match (atom.kind, depth) {
                    (Kind::FieldBegin, _) => depth += 1,
                    (Kind::FieldEnd, 1) => {
                        let result = from.map(|start| Span { start, end: before });
                        return Ok(Field { whole: Span { end: after, ..around }, result, ..field });
                    }
                    (Kind::FieldEnd, _) => depth -= 1,
                    (Kind::FieldCode, 1) if xml.is(atom.node, "w:fldChar") => from = Some(after),
                    (Kind::FieldCode, 1) => {
                        field.code += &xml.text(atom.node);
                        field.instructions.push(atom.node);
                    }
                    _ => {}
                }
            }
        }
        Err(Error::general("The field has no end."))
    }

    /// As [`Field::code`], with the address of a link.
    pub(crate) fn field_code(&mut self, field: &Field) -> Result<String> {
        let address = if self.xml().is(field.start, "w:hyperlink") {
            self.link_address(field.start)?
        } else {
            None
        };
        Ok(address.map_or(field.code.clone(), |address| {
            field.code.replacen("HYPERLINK", &format!(r#"HYPERLINK "{address}""#), 1)
        }))
    }

    /// On the web, fields are mostly read-only, and a `REF` is refused (OfficeDev/office-js#3623).
    pub(crate) fn check_field_is_editable(&self, code: &str) -> Result<()> {
        if self.profile == Profile::Web && !matches!(field_type(code), "Addin" | "Date") {
            Err(Error::invalid_argument("Word on the web cannot change a field of this type."))
        } else {
            Ok(())
        }
    }

    /// The result stays as it is until the field is updated.
    pub(crate) fn set_field_code(&mut self, field: &Field, code: &str) -> Result<()> {
        check_code(code)?;
        self.check_field_is_editable(&field.code)?;
        if self.revisions.are_tracked()
            || field.instructions.is_empty() && !self.xml().is(field.start, "w:fldSimple")
        {
            return Err(Error::lacks("changing the code of a link, or any while tracking"));
        }
        self.touch(field.start);
        let xml = &mut self.package.xml;
        if field.instructions.is_empty() {
            xml.set_attribute(field.start, "w:instr", code);
        }
        for (index, node) in field.instructions.iter().enumerate() {
            xml.set_text(*node, if index == 0 { code } else { " " });
            xml.set_attribute(*node, "xml:space", "preserve");
        }
        Ok(())
    }

    pub(crate) fn insert_field(
        &mut self,
        range: &Range,
        location: Location,
        kind: &str,
        text: &str,
        keeps_format: bool,
    ) -> Result<Node> {
        let keyword = if kind == "Empty" { String::new() } else { kind.to_uppercase() };
        let code = format!("{keyword} {}", text.trim()).trim().to_owned()
            + if keeps_format { r" \* MERGEFORMAT" } else { "" };
        check_code(&code)?;
        self.check_field_is_editable(&code)?;
        super::field_results::check_known(&code)?;
        // A caption above a table has failed in this way (OfficeDev/office-js#5059).
        let is_above_table = self
            .next_block(range.span().start.paragraph)
            .is_some_and(|block| self.xml().is(block, "w:tbl"));
        if field_type(&code) == "Seq" && is_above_table && self.profile != Profile::Mac {
            return Err(Error::general("The field could not be inserted."));
        }
        let holder = self.make(&format!("<w:p>{}</w:p>", field_runs(&code, "", "")))?;
        let slot = self.reserve(range, location)?;
        let xml = &mut self.package.xml;
        let runs = Vec::from_iter(xml.children(holder));
        for &run in &runs {
            if let Some(format) = xml.child(slot.run, "w:rPr").map(|format| xml.copy(format)) {
                xml.prepend(run, format);
            }
        }
        self.fill(slot, &[], &runs)?;
        let start = self.xml().child(runs[0], "w:fldChar").ok_or_else(Error::not_found)?;
        self.update_field(&self.field(start)?).map(|()| start)
    }

    pub(crate) fn delete_field(&mut self, field: &Field) -> Result<()> {
        self.check_field_is_editable(&field.code)?;
        if field.whole.is_empty() {
            self.touch(field.start);
            remove_run(&mut self.package.xml, field.start);
        }
        self.delete(&[field.whole])
    }
}
