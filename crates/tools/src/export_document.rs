//! `export_document`, which saves a copy of the document, or of a part of it, outside Office.
use std::convert::identity;
use std::rc::Rc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use deskhand_base::approval::{ActionKind, Labels, Risk};
use deskhand_base::changes::{Proposal, UndoPromise};
use deskhand_base::text::file_name;
use deskhand_base::{Failure, Result};
use futures::future::LocalBoxFuture;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::{About, Context, Destination, Id, Job, Preparation, Tool};
use deskhand_office::{FileType, Office, Requirement};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Arguments {
    format: Format,
    /// For csv and png: a sheet, a range or a slide's number. Default the active one.
    part: Option<Id>,
    /// Without folder or extension.
    name: Option<String>,
    /// Default downloads. With folder, the user picks one.
    destination: Option<Destination>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Format {
    Pdf,
    Original,
    Csv,
    Png,
}

/// A part of the document, as a file.
pub struct Rendered {
    /// The name of the part, such as "Slide 2".
    pub what: String,
    pub bytes: Vec<u8>,
}

impl Rendered {
    pub fn from_base64(what: String, encoded: &str) -> Result<Self> {
        let bytes = BASE64_STANDARD
            .decode(encoded)
            .map_err(|error| Failure::host(format!("Office's picture cannot be read: {error}.")))?;
        Ok(Self { what, bytes })
    }
}

type Render = dyn Fn(Option<String>, Context) -> LocalBoxFuture<'static, Result<Rendered>>;

/// A format in which a host can export a part of its document.
pub struct PartFormat {
    format: Format,
    render: Rc<Render>,
}

impl PartFormat {
    /// `render` is given the name of the part, if the call has one.
    pub fn new<H: Clone + 'static, F: Future<Output = Result<Rendered>> + 'static>(
        format: Format,
        host: &H,
        render: impl Fn(H, Option<String>, Context) -> F + 'static,
    ) -> Self {
        let host = host.clone();
        let render: Rc<Render> =
            Rc::new(move |part, context| Box::pin(render(host.clone(), part, context)));
        Self { format, render }
    }
}

pub struct Exporting {
    pub office: Office,
    pub needs: Requirement,
    /// The extension for a document that has not been saved.
    pub extension: &'static str,
    /// The formats that the host has besides the whole file and its PDF.
    pub parts: Vec<PartFormat>,
}

pub fn tool(exporting: Exporting) -> Tool {
    let about = About {
        name: "export_document",
        title: "Export",
        description: "Saves a copy outside the document, which stays as it is. Tell the user only \
                      what the result confirms.",
        needs: exporting.needs,
    };
    let labels = Labels { risk: Risk::High, changes_document: false, has_outside_effects: true };
    let mut formats = vec![Format::Pdf, Format::Original];
    formats.extend(exporting.parts.iter().map(|part| part.format));
    let has_parts = !exporting.parts.is_empty();
    let mut tool = Tool::new(about, labels, &Rc::new(exporting), plan, identity);
    let properties = &mut tool.definition.schema["properties"];
    properties["format"]["enum"] = json!(formats);
    if !has_parts && let Some(properties) = properties.as_object_mut() {
        properties.shift_remove("part");
    }
    tool
}

async fn plan(
    exporting: Rc<Exporting>,
    Arguments { format, part, name, destination }: Arguments,
    context: Context,
) -> Result<Preparation> {
    let destination = destination.unwrap_or_default();
    let part = part.map(|Id(part)| part);
    let office = exporting.office.clone();
    let Context { device, call, .. } = context.clone();
    let by_hand = "Tell the user to use File > Save As or File > Export.";
    let place = match destination {
        Destination::Downloads if office.is_mac() => {
            return Err(Failure::invalid(
                "Office for Mac ignores downloads, so nothing can be exported from the pane.",
            )
            .advise(by_hand));
        }
        Destination::Folder if !device.can_choose_folder() => {
            return Err(Failure::invalid("This web view cannot offer a folder.")
                .advise("Export to downloads."));
        }
        Destination::Downloads => "Downloads",
        Destination::Folder => "a folder that you choose",
    };
    let render =
        exporting.parts.iter().find(|part| part.format == format).map(|part| part.render.clone());
    let what = match (format, &render) {
        (Format::Pdf | Format::Original, _) if part.is_some() => {
            return Err(Failure::invalid("That format always holds the whole document.")
                .advise("Leave part out."));
        }
        (Format::Pdf | Format::Original, _) => "the document".to_owned(),
        (_, Some(render)) => render(part.clone(), context.clone()).await?.what,
        (_, None) => {
            return Err(Failure::invalid(format!(
                "This application cannot export {}.",
                json!(format)
            )));
        }
    };
    let name = name_for(
        format,
        name.as_deref(),
        &file_name(&office.document_address()),
        exporting.extension,
    );
    let mut proposal =
        Proposal::new(format!("Export {what} as “{name}” to {place}"), UndoPromise::Impossible);
    proposal.warnings.push(
        "Further exports of this format to this place will not ask again in this turn.".to_owned(),
    );

    let run = async move {
        let folder = if destination == Destination::Folder {
            Some(call.wait_for_user(device.choose_folder()).await?)
        } else {
            None
        };
        let bytes = match render {
            Some(render) => render(part, context).await?.bytes,
            None if format == Format::Pdf => office.file(FileType::Pdf).await?,
            None => office.file(FileType::Compressed).await?,
        };
        check_signature(format, &bytes)
            .map_err(|failure| failure.and("Nothing was saved.").advise(by_hand))?;
        let size = bytes.len();
        let result = match (device.save(name.clone(), bytes, destination).await?, folder) {
            (Some(name), Some(folder)) => {
                format!("Saved {what} as “{name}” ({size} bytes) in the folder “{folder}”.")
            }
            _ => format!(
                "“{name}” ({what}, {size} bytes) was handed to the browser as a download. Whether \
                 it was saved cannot be confirmed: look in Downloads."
            ),
        };
        call.set_receipt_details(vec![result.clone()]);
        Ok(result)
    };
    Ok(Preparation::Job(Job {
        proposal,
        kind: ActionKind::Export(format!("{format:?} to {destination:?}")),
        run: Box::pin(run),
    }))
}

/// The file's name. The model chooses only the stem, and so cannot make a path or another kind of
/// file of it.
fn name_for(
    format: Format,
    wanted: Option<&str>,
    document: &str,
    default_extension: &str,
) -> String {
    let is_office = |extension: &str| {
        extension.len() == 4 && extension.to_ascii_lowercase().starts_with(&default_extension[..2])
    };
    let (stem, own_extension) = document
        .rsplit_once('.')
        .filter(|(_, extension)| is_office(extension))
        .unwrap_or((document, default_extension));
    let extension = match format {
        Format::Pdf => "pdf",
        Format::Original => own_extension,
        Format::Csv => "csv",
        Format::Png => "png",
    };
    let stem = wanted.unwrap_or(stem).trim_end_matches(&format!(".{extension}")).chars().take(100);
    let stem: String = stem
        .map(|c| if c.is_alphanumeric() || " -_.,()&+".contains(c) { c } else { '_' })
        .collect();
    let stem = match stem.trim_matches([' ', '.']) {
        "" => "Document",
        stem => stem,
    };
    format!("{stem}.{extension}")
}

/// Checks that the bytes are of the format, as Office can report success and return nothing
/// (office-js #5950).
fn check_signature(format: Format, bytes: &[u8]) -> Result<()> {
    let (signature, kind): (&[u8], _) = match format {
        Format::Pdf => (b"%PDF-", "a PDF"),
        Format::Original => (b"PK\x03\x04", "an Office file"),
        Format::Png => (b"\x89PNG", "a PNG"),
        Format::Csv => return Ok(()),
    };
    if bytes.starts_with(signature) {
        Ok(())
    } else {
        Err(Failure::host(format!("Office returned {} bytes that are not {kind}.", bytes.len())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_never_a_path_and_always_has_its_formats_extension() {
        for (format, wanted, document, expected) in [
            (Format::Pdf, None, "Plan v1.2.docx", "Plan v1.2.pdf"),
            (Format::Original, None, "Macros.docm", "Macros.docm"),
            (Format::Original, None, "", "Document.docx"),
            (Format::Original, None, "view.aspx", "view.aspx.docx"),
            (Format::Csv, Some("sales.csv"), "", "sales.csv"),
            (Format::Csv, Some("../a\\b\u{202E}.exe"), "", "_a_b_.exe.csv"),
        ] {
            assert_eq!(name_for(format, wanted, document, "docx"), expected);
        }
    }
}
