//! The faults of a document's structure, paragraph by paragraph.

use std::collections::HashSet;
use std::ops::Range;

use super::look_alikes::look_alike;
use crate::model::{Document, ObjectKind, Paragraph};

#[derive(Clone)]
pub struct Finding {
    /// The index of a paragraph of the body.
    pub index: usize,
    /// What the paragraph has, such as "an empty heading".
    pub fault: String,
}

#[derive(Default)]
pub struct Audit {
    /// The faults that only an edit of their paragraph or of the heading above it can cause, in
    /// order.
    pub local_faults: Vec<Finding>,
    /// The references that lead nowhere, which an edit anywhere can cause.
    pub broken_references: Vec<Finding>,
    /// The indexes of the headings, in order.
    headings: Vec<usize>,
}

impl Audit {
    pub fn new(document: &Document) -> Self {
        let bookmarks: HashSet<String> =
            document.bookmarks.iter().map(|name| name.to_lowercase()).collect();
        let mut audit = Self::default();
        let mut previous_level = None;
        for (index, paragraph) in document.body.iter().enumerate() {
            if paragraph.is_deleted() {
                continue;
            }
            if let Some(level) = paragraph.heading {
                audit.headings.push(index);
                if let Some(previous) = previous_level.replace(level)
                    && level > previous + 1
                {
                    let fault = format!("a skipped heading level, {previous} to {level}");
                    audit.local_faults.push(Finding { index, fault });
                }
            }
            if let Some(fault) = look_alike(document, paragraph) {
                audit.local_faults.push(Finding { index, fault });
            }
            for name in referenced_bookmarks(paragraph) {
                if !bookmarks.contains(&name.to_lowercase()) {
                    let fault = format!("a reference to the missing bookmark {name}");
                    audit.broken_references.push(Finding { index, fault });
                }
            }
        }
        audit
    }

    /// The local faults of some paragraphs and of the next heading, whose level may skip from
    /// theirs.
    pub fn near(&self, range: Range<usize>) -> Vec<Finding> {
        let next_heading =
            self.headings.get(self.headings.partition_point(|&index| index < range.end));
        let mut findings = self.within(range).to_vec();
        if let Some(&heading) = next_heading {
            findings.extend_from_slice(self.within(heading..heading + 1));
        }
        findings
    }

    fn within(&self, range: Range<usize>) -> &[Finding] {
        let position = |index| self.local_faults.partition_point(|finding| finding.index < index);
        &self.local_faults[position(range.start)..position(range.end)]
    }
}

/// The names of the bookmarks that a paragraph's fields refer to.
pub fn referenced_bookmarks(paragraph: &Paragraph) -> impl Iterator<Item = &str> {
    paragraph.objects_of(ObjectKind::Field).filter_map(|field| {
        let mut words = field.key.split_whitespace();
        match words.next()?.to_uppercase().as_str() {
            "REF" | "PAGEREF" | "NOTEREF" => words.next(),
            _ => None,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::document;

    #[test]
    fn look_alikes_and_dead_references_are_found() {
        let audit = Audit::new(&document(
            r#"<p><r><rPr><b/></rPr><t>Costs</t></r></p><p><r><rPr><b/></rPr><t>Pay now.</t></r></p>
            <p><r><t>Figure 2: Sales</t></r></p><p><r><t>Figure 2 shows sales</t></r></p>
            <p><fldSimple instr="REF gone \h"/><fldSimple instr="REF Here"/>
            <bookmarkStart name="here"/></p>"#,
        ));
        let findings = audit.near(0..5).into_iter().chain(audit.broken_references);
        let shown: Vec<String> =
            findings.map(|Finding { index, fault }| format!("{index} {fault}")).collect();
        assert_eq!(
            shown,
            [
                "0 a fake heading (bold)",
                "2 a typed caption number",
                "4 a reference to the missing bookmark gone"
            ]
        );
    }
}
