//! Office's errors, by their code: the message is localised.

use deskhand_core::{Failure, FailureKind};
use js_sys::Reflect;
use wasm_bindgen::JsValue;

pub(super) fn failure(error: &JsValue) -> Failure {
    let field = |name: &str| Reflect::get(error, &name.into()).ok().and_then(|value| value.as_string());
    let code = field("code").or_else(|| field("name")).unwrap_or_else(|| "an error".to_owned());
    let kind = match code.as_str() {
        "InvalidOperationInCellEditMode" => {
            return Failure::new(
                FailureKind::Busy,
                "A cell is being edited. Press Enter or Esc in Excel, then try again.",
            )
            .advise("Ask the user to finish editing the cell.");
        }
        "ActivityLimitReached" | "ServiceNotAvailable" | "Timeout" => FailureKind::Busy,
        "RequestPayloadSizeLimitExceeded" | "ResponsePayloadSizeLimitExceeded" => FailureKind::TooLarge,
        _ => FailureKind::Host,
    };
    let said = field("message").filter(|message| *message != code);
    let said = said.map(|message| format!(": {}", message.trim_end_matches(['.', ' ']))).unwrap_or_default();
    Failure::new(kind, format!("Office reported {code}{said}."))
}
