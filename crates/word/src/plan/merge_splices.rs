//! Making tracked changes read as phrases. A comparison by words would leave every space between
//! them standing.

use deskhand_base::text::{Rewrite, Splice};

use crate::model::Paragraph;

/// Joins changes that only a space separates, within one piece of text that is no tracked change.
pub(super) fn merge_splices(paragraph: &Paragraph, rewrite: &Rewrite) -> Rewrite {
    let pieces: Vec<_> = paragraph.placed_pieces().filter(|(range, _)| !range.is_empty()).collect();
    let are_one_phrase = |first: &Splice, next: &Splice| {
        let with_space = pieces.partition_point(|(range, _)| range.end <= first.range.end);
        let Some((piece_range, piece)) = pieces.get(with_space) else { return false };
        let is_in_piece = |Splice { range, .. }: &Splice| {
            // An insertion at the piece's edge may belong to the text beyond it.
            let is_at_edge = range.end == piece_range.start || range.start == piece_range.end;
            piece_range.start <= range.start && range.end <= piece_range.end && !is_at_edge
        };
        let removes = !first.range.is_empty() || !next.range.is_empty();
        let inserts = !first.text.is_empty() || !next.text.is_empty();
        &paragraph.text[first.range.end..next.range.start] == " "
            && removes
            && inserts
            && is_in_piece(first)
            && is_in_piece(next)
            && !piece.attributes.is_revised()
    };
    let mut splices = rewrite.splices().to_vec();
    splices.dedup_by(|next, kept| {
        let joins = are_one_phrase(kept, next);
        if joins {
            kept.range.end = next.range.end;
            kept.text.extend([" ", &next.text]);
        }
        joins
    });
    Rewrite::new(rewrite.before(), splices)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::samples::paragraph;

    #[track_caller]
    fn check(content: &str, after: &str, removed: &[&str]) {
        let paragraph = paragraph(content);
        let rewrite = merge_splices(&paragraph, &Rewrite::between(&paragraph.text, after));
        assert_eq!(rewrite.after(), after);
        let replaced = rewrite.splices().iter().map(|splice| &paragraph.text[splice.range.clone()]);
        assert_eq!(replaced.collect::<Vec<_>>(), removed);
    }

    #[test]
    fn changed_words_in_a_row_are_one_change() {
        check(
            "<r><t>The Customer alone pays us</t></r>",
            "Each party always pays them",
            &["The Customer alone", "us"],
        );
    }

    #[test]
    fn what_lies_between_them_or_belongs_to_someone_stays() {
        check("<r><t>a, b</t></r>", "x, y", &["a", "b"]);
        check("<r><t>a </t></r><r><rPr><b/></rPr><t>b</t></r>", "x y", &["a", "b"]);
        check(
            "<r><t>a </t></r><del><r><delText>c</delText></r></del><r><t>b</t></r>",
            "x y",
            &["a", "b"],
        );
        check(r#"<ins author="A"><r><t>a b</t></r></ins>"#, "x y", &["a", "b"]);
        check(
            r#"<r><t>a </t></r><bookmarkStart id="1" name="M"/><r><t>b</t></r>"#,
            "x y",
            &["a", "b"],
        );
    }
}
