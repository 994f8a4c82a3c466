//! The project's `manifest.xml`, for any address, and without the shared runtime.

use std::fmt;

use hyper::Uri;

use crate::server::climbs;

pub const ID: &str = "fc584b69-65cf-4212-8f19-131d6a64b269";
const TEMPLATE: &str = include_str!("../../../manifest.xml");
const TEMPLATE_ADDRESS: &str = "https://localhost:4443/";
/// The parts of the template that only the shared runtime needs. Each is on a line of its own.
const SHARED_RUNTIME_PARTS: [&str; 4] =
    ["<Runtimes>", "<FunctionFile ", "<ExtendedOverrides ", "<!-- SharedRuntime"];
/// Office allows an address 2,048 characters, and the names of the files are added to this one.
const MAX_ADDRESS_LENGTH: usize = 2_000;

/// The folder that the pane is served from. It ends in a slash.
#[derive(Clone, Debug)]
pub struct Address(String);

impl Address {
    pub fn local(port: u16) -> Self {
        Self(format!("https://localhost:{port}/"))
    }

    pub fn parse(typed: &str) -> Result<Self, &'static str> {
        let rest = match typed.split_once("://") {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("https") => rest,
            _ => return Err("Office needs an address that starts with https://"),
        };
        if rest.contains(['?', '#']) {
            return Err("the address of a folder has no ? or #");
        }
        if !rest.bytes().all(|byte| byte.is_ascii_graphic() && !b"\"<>\\^`{|}".contains(&byte)) {
            return Err("it holds a space or an unusual character: copy it from a browser, which \
                        encodes those");
        }
        if rest.len() > MAX_ADDRESS_LENGTH {
            return Err("it is longer than 2,000 characters");
        }
        let address = format!(
            "https://{}/",
            rest.strip_suffix("/index.html").unwrap_or(rest).trim_end_matches('/')
        );
        let uri: Uri = address.parse().map_err(|_| "it names no server")?;
        let host = uri.host().filter(|host| !host.is_empty()).ok_or("it names no server")?;
        let server = uri.port_u16().map_or(host.to_owned(), |port| format!("{host}:{port}"));
        if uri.authority().is_none_or(|authority| authority.as_str() != server) {
            return Err(
                "it cannot hold a user name or a password, and its port must be a number up to \
                 65535",
            );
        }
        if climbs(uri.path()) {
            return Err("its path cannot hold `..`");
        }
        Ok(Self(address))
    }
}

impl fmt::Display for Address {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

pub fn render(address: &Address, is_plain: bool) -> String {
    let template = if is_plain { plain() } else { TEMPLATE.to_owned() };
    template.replace(TEMPLATE_ADDRESS, &escaped(&address.0))
}

/// The manifest without the shared runtime. It then takes an id to make the button and the menus
/// open one and the same pane.
fn plain() -> String {
    let lines = TEMPLATE.split_inclusive('\n');
    let kept: String =
        lines.filter(|line| !SHARED_RUNTIME_PARTS.iter().any(|part| line.contains(part))).collect();
    kept.replace(r#""ShowTaskpane">"#, r#""ShowTaskpane"><TaskpaneId>Deskhand</TaskpaneId>"#)
}

/// Text for an XML element, or for an attribute in double quotes.
pub fn escaped(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
