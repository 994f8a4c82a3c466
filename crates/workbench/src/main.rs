//! The `workbench` command.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use clap::Parser;
use workbench::excel::Workbook;
use workbench::powerpoint::Deck;
use workbench::profile::{Locale, Profile};
use workbench::protocol::{Document, Host, Schema};
use workbench::server::{self, Site, Theme};
use workbench::word::WordDocument;

/// Opens a document in a stand-in for Office, with the add-in beside it.
#[derive(Parser)]
struct Options {
    /// A .docx, .xlsx or .pptx file. It is never written to.
    file: PathBuf,
    /// The folder that holds the built add-in.
    #[arg(long, value_name = "DIR")]
    pane: PathBuf,
    /// The `dist` folder of @microsoft/office-js.
    #[arg(long, value_name = "DIR")]
    office_js: PathBuf,
    /// The folder that holds Word.json, Excel.json and PowerPoint.json.
    #[arg(long, value_name = "DIR")]
    typings: PathBuf,
    /// The edition of Office to imitate.
    #[arg(long, value_enum, default_value = "365-windows")]
    profile: Profile,
    /// Excel's regional settings and language.
    #[arg(long, value_enum, default_value = "en-US")]
    locale: Locale,
    /// The port on 127.0.0.1; 0 picks a free one.
    #[arg(long, default_value_t = 0)]
    port: u16,
    /// The Office theme that the add-in is told of.
    #[arg(long, value_enum, default_value = "light")]
    theme: Theme,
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

fn run(options: Options) -> Result<()> {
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

fn main() -> ExitCode {
    match run(Options::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("workbench: {error:#}");
            ExitCode::FAILURE
        }
    }
}
