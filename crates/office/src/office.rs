//! One running Office application: what it is, what it can do, and its document as a file.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use deskhand_base::{Failure, FailureKind, Result};

use crate::backend::Connection;
use crate::error::OfficeError;

const MAX_FILE_BYTES: f64 = 500e6;
const SETS: [&str; 6] = [
    "WordApi",
    "WordApiDesktop",
    "ExcelApi",
    "PowerPointApi",
    "SharedRuntime",
    "KeyboardShortcuts",
];
/// Well above the newest minor version of any set. Office answers for one version at a time.
const MAX_MINOR_VERSION: u8 = 50;

/// A version of a requirement set, such as WordApi 1.4.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Requirement {
    set: &'static str,
    version: &'static str,
}

impl Requirement {
    #[doc(hidden)]
    pub const fn new(set: &'static str, version: &'static str) -> Self {
        Self { set, version }
    }
}

impl fmt::Display for Requirement {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} {}", self.set, self.version)
    }
}

/// What `Office.context` tells. Nothing here is about the document or the user.
#[derive(Clone, Default)]
pub struct Environment {
    /// "PC", "Mac" or "OfficeOnline".
    pub platform: Option<String>,
    pub version: Option<String>,
    pub display_language: Option<String>,
    pub content_language: Option<String>,
    /// What keeps this add-in's storage apart on the web. Empty on the desktop.
    pub partition: String,
}

#[derive(Clone, Copy)]
pub enum FileType {
    Compressed,
    Pdf,
}

/// A handle on Office. Its clones are the same application.
#[derive(Clone)]
pub struct Office {
    pub(crate) connection: Connection,
    withholds_messages: Rc<Cell<bool>>,
}

impl Office {
    pub(crate) fn new(connection: Connection) -> Self {
        Self { connection, withholds_messages: Rc::default() }
    }

    pub fn supports(&self, requirement: Requirement) -> bool {
        self.connection.is_set_supported(requirement.set, requirement.version)
    }

    /// Each requirement set that this Office has, with its highest version.
    pub fn requirement_sets(&self) -> Vec<String> {
        let highest = |set: &str| {
            let mut versions = (1..=MAX_MINOR_VERSION).rev().map(|minor| format!("1.{minor}"));
            let version =
                versions.find(|version| self.connection.is_set_supported(set, version))?;
            Some(format!("{set} {version}"))
        };
        SETS.into_iter().filter_map(highest).collect()
    }

    pub fn environment(&self) -> Environment {
        self.connection.environment()
    }

    pub fn is_web(&self) -> bool {
        self.connection.platform().as_deref() == Some("OfficeOnline")
    }

    pub fn is_mac(&self) -> bool {
        self.connection.platform().as_deref() == Some("Mac")
    }

    /// A path or a web address. Empty until the document is saved.
    pub fn document_address(&self) -> String {
        self.connection.document_address()
    }

    /// The whole document as bytes.
    pub async fn file(&self, kind: FileType) -> Result<Vec<u8>> {
        let bytes = self.connection.file(kind, MAX_FILE_BYTES).await;
        let too_large = || Failure::new(FailureKind::TooLarge, "The file is larger than 500 MB.");
        bytes.map_err(|error| self.failure(error))?.ok_or_else(too_large)
    }

    /// While this is on, failures give only the code of Office's error. Its message can name a
    /// file or a person, and so must stay out of anything that goes into a bug report.
    pub fn withhold_error_messages(&self, withholds: bool) {
        self.withholds_messages.set(withholds);
    }

    pub fn withholds_error_messages(&self) -> bool {
        self.withholds_messages.get()
    }

    pub(crate) fn failure(&self, error: OfficeError) -> Failure {
        if !self.withholds_error_messages() {
            return error.into();
        }
        Failure { is_code_only: true, ..OfficeError { message: None, ..error }.into() }
    }
}

#[test]
fn only_the_code_of_an_error_is_given_while_messages_are_withheld() {
    let office = crate::wire::detached();
    let error = || OfficeError {
        code: "AccessDenied".to_owned(),
        message: Some(r"Ann has C:\a.docx open.".to_owned()),
    };
    office.clone().withhold_error_messages(true);
    let withheld = office.failure(error()).and("Nothing was written.").within("Edit 2");
    assert_eq!(withheld.message, "Edit 2: Office reported AccessDenied.");
    office.withhold_error_messages(false);
    let whole = r"Office reported AccessDenied: Ann has C:\a.docx open.";
    assert_eq!(office.failure(error()).message, whole);
}
