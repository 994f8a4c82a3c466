//! Office's errors. Code decides by their code, because the message is localised.

use deskhand_base::{Failure, FailureKind};

#[derive(Clone, Debug)]
pub(crate) struct OfficeError {
    pub code: String,
    pub message: Option<String>,
}

impl From<OfficeError> for Failure {
    fn from(OfficeError { code, message }: OfficeError) -> Self {
        let kind = match code.as_str() {
            "InvalidOperationInCellEditMode" => {
                let message =
                    "A cell is being edited. Press Enter or Esc in Excel, then try again.";
                return Failure::new(FailureKind::Busy, message)
                    .advise("Ask the user to finish editing the cell.");
            }
            "ActivityLimitReached" | "ServiceNotAvailable" | "Timeout" => FailureKind::Busy,
            "RequestPayloadSizeLimitExceeded" | "ResponsePayloadSizeLimitExceeded" => {
                FailureKind::TooLarge
            }
            "AccessDenied" => FailureKind::AccessDenied,
            _ => FailureKind::Host,
        };
        let message = match message {
            Some(message) if message != code => {
                format!("Office reported {code}: {}.", message.trim_end_matches(['.', ' ']))
            }
            _ => format!("Office reported {code}."),
        };
        Failure::new(kind, message)
    }
}
