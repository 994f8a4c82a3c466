//! `read_attachment`, which reads, searches or shows a file that the user attached.
use std::convert::identity;

use deskhand_base::attachments::{Body, Position};
use deskhand_base::{Failure, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use super::tool::ONLY_READS;
use super::{About, Context, Id, Preparation, Tool};
use deskhand_office::Requirement;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    name: String,
    /// A page, slide, sheet or table to start at.
    #[serde(alias = "page")]
    part: Option<Id>,
    skip: Option<usize>,
    /// Finds this text instead.
    query: Option<String>,
    /// Shows a PDF's page as a picture.
    look: Option<bool>,
}

pub fn tool(needs: Requirement) -> Tool {
    let about = About {
        name: "read_attachment",
        title: "Read an attachment",
        description: "Reads a file that the user attached.",
        needs,
    };
    Tool::new(about, ONLY_READS, &(), read, identity)
}

async fn read(
    (): (),
    Arguments { name, part, skip, query, look }: Arguments,
    context: Context,
) -> Result<Preparation> {
    let (file, named) = context.attachment(&name).await?;
    let contents = &file.contents;
    if contents.picture.is_some()
        && let Some(image) = &contents.model_image
    {
        return Ok(Preparation::Shown(file.describe(), image.clone()));
    }
    if let Some(query) = query.filter(|query| !query.trim().is_empty()) {
        return file
            .search(query.trim(), || context.device.pause())
            .await
            .map(Preparation::Finished);
    }
    let part = part.map(|Id(part)| part).or(named).map(|part| file.part(&part)).transpose()?;
    let index = part.unwrap_or(0);
    let is_blank = |body: &Body| matches!(body, Body::Text(text) if text.is_empty());
    let wanted = if part.is_some() { 1 } else { usize::MAX };
    let is_scan = contents.parts.iter().skip(index).take(wanted).all(|part| is_blank(&part.body));
    if contents.can_be_drawn && (look == Some(true) || is_scan) {
        let caption = format!("Page {} of {}, as a picture.", index + 1, contents.parts.len());
        return Ok(Preparation::Shown(
            caption,
            context.attachments.draw(&file.name, index + 1).await?,
        ));
    }
    if look == Some(true) {
        return Err(Failure::invalid("Only a PDF's pages can be shown.").advise("Leave look out."));
    }
    file.read(Position { part: index, skip: skip.unwrap_or(0) }).map(Preparation::Finished)
}
