//! Why a package cannot be read.

use std::io;

use deskhand_base::Failure;

use crate::XmlError;

#[derive(Debug)]
pub enum PackageError {
    /// The zip file is damaged, or the bytes are no zip file.
    Damaged(io::Error),
    /// An entry of the zip file uses a feature that is not supported, such as encryption.
    Unsupported(io::Error),
    /// The zip file unpacks to more than was allowed.
    TooLarge,
    MissingPart {
        name: String,
    },
    DamagedPart {
        name: String,
        cause: io::Error,
    },
    Xml(XmlError),
}

/// The words for a package that came from Office.
impl From<PackageError> for Failure {
    fn from(error: PackageError) -> Self {
        let unreadable_file = |cause: io::Error| {
            Self::host(format!(
                "Office returned a file that cannot be read, perhaps as it is encrypted: {cause}."
            ))
        };
        let unreadable_part = |name: String, cause: io::Error| {
            Self::host(format!("Office returned a file whose {name} cannot be read: {cause}."))
        };
        match error {
            PackageError::Damaged(cause) | PackageError::Unsupported(cause) => {
                unreadable_file(cause)
            }
            PackageError::TooLarge => unreadable_file(io::ErrorKind::FileTooLarge.into()),
            PackageError::MissingPart { name } => {
                unreadable_part(name, io::ErrorKind::NotFound.into())
            }
            PackageError::DamagedPart { name, cause } => unreadable_part(name, cause),
            PackageError::Xml(error) => error.into(),
        }
    }
}
