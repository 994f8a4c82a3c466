//! How the pane is served. `install` remembers it, so that neither a login nor a renewal needs it
//! said again.

use std::path::{PathBuf, absolute};

use anyhow::{Result, ensure};
use deskhand_base::BaseUrl;
use hyper::Uri;
use serde::{Deserialize, Serialize};

use crate::bundle::check_office_js;
use crate::folder::{self, DataFolder};
use crate::server::climbs;

const MAX_FORWARDS: usize = 20;
const MAX_FORWARD_LENGTH: usize = 2_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Options {
    pub port: u16,
    pub forwards: Vec<BaseUrl>,
    pub office_js: Option<PathBuf>,
    pub is_plain: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { port: 4443, forwards: Vec::new(), office_js: None, is_plain: false }
    }
}

#[derive(clap::Args, Default)]
pub struct Changes {
    /// 4443 at first. Saved keys and chats belong to the port, so another starts without them
    #[arg(long, value_name = "N")]
    pub port: Option<u16>,
    /// Pass the pane's requests for this base URL through this program. Can be repeated
    #[arg(long, value_name = "URL", value_parser = upstream)]
    pub forward: Vec<BaseUrl>,
    /// Forward nothing
    #[arg(long, conflicts_with = "forward")]
    pub no_forward: bool,
    /// Serve your own copy of office.js, for a network that cannot reach Microsoft's
    #[arg(long, value_name = "DIR")]
    pub office_js: Option<PathBuf>,
    /// Go back to Microsoft's hosted office.js
    #[arg(long, conflicts_with = "office_js")]
    pub no_office_js: bool,
    /// Use a manifest without the shared runtime and the shortcut
    #[arg(long)]
    pub plain: bool,
    /// Go back to the full manifest
    #[arg(long, conflicts_with = "plain")]
    pub no_plain: bool,
}

pub fn upstream(typed: &str) -> Result<BaseUrl, &'static str> {
    let address = BaseUrl::parse(typed)?;
    let uri = match address.to_string().parse::<Uri>() {
        Ok(uri) if typed.is_ascii() && typed.len() <= MAX_FORWARD_LENGTH => uri,
        _ => return Err("The address must be a URL of at most 2,000 plain ASCII characters."),
    };
    if uri.port_u16().is_none() && uri.host() != Some(address.host()) {
        return Err("The port must be a number up to 65535.");
    }
    if climbs(uri.path()) { Err("The address cannot hold `..`.") } else { Ok(address) }
}

impl Options {
    pub fn load(folder: &DataFolder) -> Result<Self> {
        Ok(folder::read_json(&folder.options())?.unwrap_or_default())
    }

    pub fn with(self, changes: Changes) -> Result<Self> {
        let Changes { port, forward, no_forward, office_js, no_office_js, plain, no_plain } =
            changes;
        ensure!(forward.len() <= MAX_FORWARDS, "at most {MAX_FORWARDS} addresses can be forwarded");
        let office_js = match office_js {
            Some(folder) => {
                check_office_js(&folder)?;
                Some(absolute(folder)?)
            }
            None if no_office_js => None,
            None => self.office_js,
        };
        Ok(Self {
            port: port.unwrap_or(self.port),
            forwards: if forward.is_empty() && !no_forward { self.forwards } else { forward },
            office_js,
            is_plain: plain || self.is_plain && !no_plain,
        })
    }
}
