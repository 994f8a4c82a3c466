//! PowerPoint's tools, one in each file: its arguments, what it reads or plans, and its cases for
//! *Check this Office*.
//!
//! No tool writes to the deck. The doc comments on argument types are what the model is told, and
//! the names of those types appear in the errors that it gets.

mod arguments;

use deskhand_tools::export_document::{self, Exporting, Format, PartFormat};
use deskhand_tools::{Host, Tool, ask_user_question, read_attachment, tool_list};

use crate::read::slide_picture;
use crate::{NEEDS, PowerPoint};

tool_list! { PowerPoint:
    get_presentation_structure,
    list_slide_shapes,
    read_slide,
    read_slide_text,
    list_masters,
    verify_slides,
    render,
    modify_presentation_structure,
    build_slides,
    insert_slide_element,
    remove_slide_element,
    edit_slide_text,
    format_shape,
    arrange_shapes,
    edit_slide_table,
    edit_slide_chart,
    edit_slide_xml,
    map_with_model,
}

/// The host's own tools, and then those that every host has.
pub fn all(host: &PowerPoint) -> Vec<Tool> {
    let png = PartFormat::new(Format::Png, host, async |host: PowerPoint, slide, _| {
        slide_picture(&host, slide).await
    });
    let mut tools = own_tools(host);
    tools.extend([
        read_attachment::tool(NEEDS),
        ask_user_question::tool(NEEDS),
        export_document::tool(Exporting {
            office: host.office().clone(),
            needs: NEEDS,
            extension: "pptx",
            parts: vec![png],
        }),
        crate::script::tool(host),
    ]);
    tools
}
