//! The reasons for which a file is not read, in words for the person who attached it.

use deskhand_base::Failure;
use deskhand_ooxml::XmlError;
use deskhand_ooxml::package::PackageError;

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
