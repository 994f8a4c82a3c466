//! The host's side of the protocol behind `context.sync()`. Nothing here knows one application from
//! another.

mod api;
mod batch;
mod error;
mod faults;
mod host;
mod query;
mod schema;
pub mod user;
mod wire;

pub use api::{Api, Args, Members, Reply, done, finish, object, object_or_null, objects, value};
pub use error::{Error, Result};
pub use faults::{Batches, Faults};
pub use host::{Host, Purpose};
pub use schema::Schema;
pub use wire::Request;

use crate::profile::{Locale, Profile};

/// An open file, as the protocol and the server see it.
pub trait Document: Sized + Send + 'static {
    /// The application's namespace in office.js.
    const APP: &'static str;
    /// The extension of its files.
    const EXTENSION: &'static str;
    /// The class of the root object, whose state is `()`.
    const ROOT: &'static str;
    /// Whether the application has a cell-edit mode, in which it refuses every batch.
    const EDITS_CELLS: bool = false;
    /// Members that office.js sends under another name: the class, the name on the wire and the
    /// declared one.
    const ALIASES: &'static [[&'static str; 3]] = &[];
    /// The properties that may be set to null, which the typings say only in their comments.
    const NULLABLE: &'static [&'static str] = &[];

    fn open(bytes: Vec<u8>, profile: Profile) -> anyhow::Result<Self>;
    fn save(&mut self) -> anyhow::Result<Vec<u8>>;

    /// Sets the user's regional settings.
    fn localise(&mut self, locale: Locale) -> anyhow::Result<()> {
        anyhow::ensure!(
            locale == Locale::American,
            "only Word and Excel have other locales than en-US"
        );
        Ok(())
    }

    /// Declares every member that the workbench implements for this application.
    fn define(api: &mut Api<Self>);

    /// The most bytes that a request or a response may have.
    fn payload_limit(&self) -> Option<usize> {
        None
    }

    /// Whether asking for a PDF succeeds with no bytes.
    fn gives_empty_pdf(&self) -> bool {
        false
    }

    /// The selection, in the syntax that [`Document::select`] takes.
    fn selection(&self) -> String;
    /// Selects as the user.
    fn select(&mut self, reference: &str) -> anyhow::Result<()>;
    /// Types over `reference` as the user.
    fn type_text(&mut self, reference: &str, text: &str) -> anyhow::Result<()>;
    /// Does one thing as the user. An action that is refused changes nothing.
    fn act(&mut self, action: serde_json::Value) -> anyhow::Result<()>;
    /// Switches change tracking as the user.
    fn track(&mut self, _on: bool) -> anyhow::Result<()> {
        anyhow::bail!("{} does not track changes", Self::APP)
    }

    /// What the workbench page draws.
    fn view(&mut self) -> serde_json::Value;
    /// A workbook's whole state, or that of one sheet, or only that sheet's values and formulas.
    fn dump(
        &mut self,
        _sheet: Option<&str>,
        _values_only: bool,
    ) -> anyhow::Result<serde_json::Value> {
        anyhow::bail!("{} has no workbook", Self::APP)
    }
    /// What a file saved now would lack, compared with one saved by Office.
    fn lacks(&self) -> Vec<&'static str> {
        Vec::new()
    }
}
