//! The options of the `workbench` command, and what it does with them.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Parser;

use crate::excel::Workbook;
use crate::powerpoint::Deck;
use crate::profile::{Locale, Profile};
use crate::protocol::{Document, Host, Schema};
use crate::server::{self, Site, Theme};
use crate::word::WordDocument;

/// Opens a document in a stand-in for Office, with the add-in beside it.
#[derive(Parser)]
pub struct Options {
    /// A .docx, .xlsx or .pptx file. It is never written to.
    pub file: PathBuf,
    /// The folder that holds the built add-in.
    #[arg(long, value_name = "DIR")]
    pub pane: PathBuf,
    /// The `dist` folder of @microsoft/office-js.
    #[arg(long, value_name = "DIR")]
    pub office_js: PathBuf,
    /// The folder that holds Word.json, Excel.json and PowerPoint.json.
    #[arg(long, value_name = "DIR")]
    pub typings: PathBuf,
    /// The edition of Office to imitate.
    #[arg(long, value_enum, default_value = "365-windows")]
    pub profile: Profile,
    /// Excel's regional settings and language.
    #[arg(long, value_enum, default_value = "en-US")]
    pub locale: Locale,
    /// The port on 127.0.0.1; 0 picks a free one.
    #[arg(long, default_value_t = 0)]
    pub port: u16,
    /// The Office theme that the add-in is told of.
    #[arg(long, value_enum, default_value = "light")]
    pub theme: Theme,
}

fn serve<D: Document>(options: Options) -> Result<()> {
    let Options { file, pane, office_js, typings, profile, locale, port, theme } = options;
    let bytes = std::fs::read(&file).with_context(|| format!("cannot read {}", file.display()))?;
    let mut document =
        D::open(bytes, profile).with_context(|| format!("cannot open {}", file.display()))?;
    document.localise(locale)?;
    let typings = typings.join(format!("{}.json", D::APP));
    let typings = std::fs::read_to_string(&typings)
        .with_context(|| format!("cannot read the typings {}", typings.display()))?;
    let host = Host::new(document, Schema::parse(&typings)?, profile);
    let file_name = file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    let site = Site { file_name, pane, office_js, typings, profile, theme };
    tokio::runtime::Runtime::new()?.block_on(server::serve(host, site, port))
}

/// Opens the file and serves it. It returns only when the server ends or cannot start.
pub fn run(options: Options) -> Result<()> {
    match options.file.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "docx" => serve::<WordDocument>(options),
        "xlsx" => serve::<Workbook>(options),
        "pptx" => serve::<Deck>(options),
        _ => bail!(
            "cannot open {}: unsupported file type; use a .docx, .xlsx or .pptx file",
            options.file.display()
        ),
    }
}
