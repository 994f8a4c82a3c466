//! What the pane and the `deskhand` program that serves it agree on.

use serde::{Deserialize, Serialize};

use crate::BaseUrl;

/// Where the launcher describes itself. The bundle's own file holds `null`, so a static site
/// answers too.
pub const DESCRIPTION: &str = "assets/launcher.json";
/// The path under which the launcher forwards requests. The rest of the path is appended to the
/// upstream's base address.
pub const FORWARD: &str = "forward";
/// The header in which the pane names the address that its key belongs to.
pub const UPSTREAM: &str = "deskhand-upstream";
/// The header that marks a response as the launcher's own, and not the upstream's.
pub const REFUSAL: &str = "deskhand-refusal";

const SECONDS_PER_DAY: i64 = 86_400;
const RENEWAL_DAYS: i64 = 30;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Launcher {
    pub version: String,
    /// The time at which the launcher's certificate expires, in seconds since 1970.
    pub expires: i64,
    pub forwards: Vec<BaseUrl>,
}

/// Words such as "expires in 3 days", once a certificate is due for renewal. Times are in seconds
/// since 1970.
pub fn expiry_warning(expires: i64, now: i64) -> Option<String> {
    match expires.saturating_sub(now).div_euclid(SECONDS_PER_DAY) {
        ..0 => Some("has expired".to_owned()),
        0 | 1 => Some("expires within two days".to_owned()),
        days @ ..RENEWAL_DAYS => Some(format!("expires in {days} days")),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_warning_starts_thirty_days_ahead() {
        for (left, warning) in [
            (30 * SECONDS_PER_DAY, None),
            (30 * SECONDS_PER_DAY - 1, Some("expires in 29 days")),
            (SECONDS_PER_DAY, Some("expires within two days")),
            (-1, Some("has expired")),
        ] {
            assert_eq!(expiry_warning(1_000 + left, 1_000).as_deref(), warning);
        }
    }
}
