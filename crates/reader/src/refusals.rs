//! The reasons for which a file is not read, in words for the person who attached it.

use deskhand_base::{Failure, FailureKind};
use deskhand_ooxml::package::PackageError;
use deskhand_ooxml::{Package, XmlError};

pub fn empty() -> Failure {
    Failure::invalid("It is empty.")
}

pub fn unknown_format() -> Failure {
    Failure::invalid(
        "Its format is unknown. Deskhand reads text, Markdown, CSV, TSV, xlsx, docx, pptx, PDF and \
         pictures.",
    )
}

pub fn damaged(cause: impl ToString) -> Failure {
    Failure::invalid(format!("It is damaged: {}.", cause.to_string().trim_end_matches('.')))
}

pub fn other_format(kind: &str, readable: &str) -> Failure {
    Failure::invalid(format!("It is {kind}. Save it as {readable}, and attach that."))
}

/// For a file that does not start as those with its extension do.
pub fn misnamed(extension: &str, is_text: bool) -> Failure {
    if is_text {
        return Failure::invalid(format!(
            "It is text or a web page, and no .{extension} file. Rename it to .txt or .csv."
        ));
    }
    damaged(format!("it does not start as a .{extension} file does"))
}

/// For a zip file that names no main part, or lacks it.
pub fn other_zip(package: &Package, extension: &str) -> Failure {
    if package.has("mimetype") && package.has("content.xml") {
        other_format("an OpenDocument file", ".docx, .xlsx or .pptx")
    } else if ["docx", "xlsx", "pptx"].contains(&extension) || package.has("[Content_Types].xml") {
        damaged("it lacks its main part")
    } else {
        unknown_format()
    }
}

/// The model of a deck blames PowerPoint for what the file lacks.
pub fn of_presentation(failure: Failure) -> Failure {
    if failure.kind == FailureKind::Host { damaged("it has no slide size") } else { failure }
}

/// Office wraps an encrypted file in the container of its old formats.
pub fn legacy_or_encrypted(bytes: &[u8]) -> Failure {
    let stream_name: Vec<u8> =
        "EncryptedPackage".encode_utf16().flat_map(u16::to_le_bytes).collect();
    Failure::invalid(if bytes.windows(stream_name.len()).any(|window| window == stream_name) {
        "It is protected by a password. Attach a copy without one."
    } else {
        "It is in a legacy format. Save it as .docx, .xlsx or .pptx, and attach that."
    })
}

pub fn of_package(error: PackageError) -> Failure {
    match error {
        PackageError::Damaged(cause) | PackageError::DamagedPart { cause, .. } => damaged(cause),
        PackageError::Unsupported(_) => unknown_format(),
        PackageError::TooLarge => {
            Failure::invalid("It unpacks to over 250 MB, which is more than Deskhand reads.")
        }
        PackageError::MissingPart { name } => damaged(format!("it lacks {name}")),
        PackageError::Xml(XmlError::Malformed(cause)) => damaged(cause),
        PackageError::Xml(error @ XmlError::TooDeep) => error.into(),
    }
}
