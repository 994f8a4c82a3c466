//! Making a redline read as phrases, where a comparison by words would leave every space between them standing.

use deskhand_base::text::{Rewrite, Splice};

use crate::paragraph::Paragraph;

/// Joins changes that only a space parts, within text of one format that nobody's tracked change has touched.
pub fn phrased(paragraph: &Paragraph, rewrite: &Rewrite) -> Rewrite {
    let pieces = Vec::from_iter(paragraph.placed().filter(|it| !it.0.is_empty()));
    let are_one = |first: &Splice, next: &Splice| {
        let Some((at, piece)) =
            pieces.get(pieces.partition_point(|it| it.0.end <= first.range.end))
        else {
            return false;
        };
        // An insertion at the edge may belong to the text beyond it.
        let is_within = |Splice { range, .. }: &Splice| {
            at.start <= range.start
                && range.end <= at.end
                && at.start < range.end
                && range.start < at.end
        };
        let (removes, writes) = (
            [first, next].iter().any(|it| !it.range.is_empty()),
            [first, next].iter().any(|it| !it.text.is_empty()),
        );
        &paragraph.text[first.range.end..next.range.start] == " "
            && (removes && writes)
            && (is_within(first) && is_within(next))
            && !piece.format.is_revised()
    };
    let mut splices = rewrite.splices().to_vec();
    splices.dedup_by(|next, kept| {
        let joins = are_one(kept, next);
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
    use crate::parse::tests::paragraph;

    #[track_caller]
    fn check(content: &str, after: &str, removed: &[&str]) {
        let paragraph = paragraph(content);
        let rewrite = phrased(&paragraph, &Rewrite::between(&paragraph.text, after));
        assert_eq!(rewrite.after(), after);
        assert_eq!(
            Vec::from_iter(rewrite.splices().iter().map(|it| &paragraph.text[it.range.clone()])),
            removed
        );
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
