//! Giving rows that come back what their texts do not tell. Word makes rows only from texts, so
//! notes, pictures, fields, links, comments and shading follow from a copy, paragraph by paragraph.

use deskhand_base::Result;
use deskhand_ooxml::{self as ooxml, Element, Node};

use super::Exchange;
use crate::apply::session::{Calls, WriteContext};
use crate::bindings::InsertLocation;
use crate::edit::BlockSource;
use crate::model::parse::{self, DocumentParts};
use crate::model::{LayoutPart, Paragraph};
use crate::plan::compose::cuts_a_field;

pub(super) fn restore_cells<'a>(
    context: &'a WriteContext,
    exchange: &Exchange,
    calls: &mut Calls<'a>,
) -> Result<()> {
    let BlockSource::Rows { copy: Some(copy), .. } = &exchange.new.source else { return Ok(()) };
    let package = copy.open()?;
    let xml = package.joined("");
    let tree = ooxml::parse(&xml)?;
    let body = DocumentParts::new(&tree).body()?;
    let Some(first_block) = body.first_element_child() else { return Ok(()) };
    let is_of_body =
        |node: &Node| node.is("p") && !node.ancestors().any(|outer| outer.is("txbxContent"));
    let mut originals: Vec<(Node, Paragraph)> =
        body.descendants().filter(is_of_body).zip(parse::document(&xml)?.body).collect();
    originals.retain(|(_, original)| !original.is_deleted());

    // A write that was stopped has only some of the copy's rows.
    let ids = exchange.standing(context);
    let are_these = |some: &&[(Node, Paragraph)]| {
        let words = ids.iter().map(|&id| context.paragraph(id).words());
        some.iter().map(|(_, original)| original.words()).eq(words)
    };
    let originals = originals.windows(ids.len().max(1)).find(are_these).unwrap_or_default();

    for (&id, (node, original)) in ids.iter().zip(originals) {
        let present = context.paragraph(id);
        if is_only_text(present) && !is_only_text(original) && is_self_contained(original) {
            let alone = [&xml[..first_block.range().start], &xml[node.range()], &package.tail];
            let (alone, content) = (alone.concat(), context.content_range(id)?);
            calls.add(move || content.insert_ooxml(&alone, InsertLocation::Replace));
        }
        let differs = present.layout.differences(original.layout).any(|it| it == LayoutPart::Cell);
        if let Some(color) = shading(*node).filter(|_| differs) {
            let handle = context.handle(id)?;
            calls.add(move || handle.parent_table_cell().set_shading_color(&color));
        }
    }
    Ok(())
}

fn is_only_text(paragraph: &Paragraph) -> bool {
    let mut pieces = paragraph.current_pieces();
    paragraph.objects.is_empty()
        && pieces.all(|piece| piece.mark.is_none() && piece.attributes.link.is_none())
}

/// Whether no field or comment of it runs on into another paragraph.
fn is_self_contained(paragraph: &Paragraph) -> bool {
    !cuts_a_field([paragraph].into_iter()) && paragraph.comment_edges.len().is_multiple_of(2)
}

/// The color of the cell that a paragraph is in.
fn shading(paragraph: Node) -> Option<String> {
    let cell = paragraph.ancestors().find(|outer| outer.is("tc"))?;
    let fill = cell.child("tcPr")?.child("shd")?.attr("fill")?;
    (fill != "auto").then(|| format!("#{fill}"))
}
