//! The pane's files, as they are served or written out.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, ensure};
use ring::digest::{Context, SHA256};

use crate::manifest::{self, Address};

pub const INDEX: &str = "index.html";
/// The folder, beside the pane, of an administrator's copy of office.js.
pub const OFFICE_JS: &str = "office-js/";
const MICROSOFT_ORIGIN: &str = "https://appsforoffice.microsoft.com";

pub struct Bundle {
    pub files: BTreeMap<&'static str, Cow<'static, [u8]>>,
}

impl Bundle {
    pub fn new(files: &[(&'static str, &'static [u8])]) -> Result<Self> {
        let files: BTreeMap<_, _> =
            files.iter().map(|&(name, bytes)| (name, bytes.into())).collect();
        ensure!(
            files.contains_key(INDEX),
            "this development build holds no pane. Build the program with `cargo xtask package`."
        );
        Ok(Self { files })
    }

    /// The version number with a digest of the files, because two builds from git can have one
    /// number.
    pub fn version(&self) -> String {
        let mut digest = Context::new(&SHA256);
        for bytes in self.files.values() {
            digest.update(bytes);
        }
        format!(
            "{}+{}",
            env!("CARGO_PKG_VERSION"),
            hex(&digest.finish().as_ref()[..4]).to_lowercase()
        )
    }

    pub fn put(&mut self, name: &'static str, text: String) {
        self.files.insert(name, text.into_bytes().into());
    }

    /// Adds the two manifests for a pane that is served at `address`.
    pub fn place_at(&mut self, address: &Address) {
        self.put("manifest.xml", manifest::render(address, false));
        self.put("manifest-plain.xml", manifest::render(address, true));
    }

    /// Makes the page load office.js from [`OFFICE_JS`], and takes Microsoft's server out of its
    /// policy.
    pub fn use_own_office_js(&mut self) {
        let page = String::from_utf8_lossy(&self.files[INDEX]);
        let page = page
            .replace(&format!("{MICROSOFT_ORIGIN}/lib/1/hosted/"), OFFICE_JS)
            .replace(&format!(" {MICROSOFT_ORIGIN}"), "");
        self.put(INDEX, page);
    }
}

pub fn check_office_js(folder: &Path) -> Result<()> {
    ensure!(
        folder.join("office.js").is_file(),
        "there is no office.js in {}. Give --office-js the folder that holds it and its \
         companions.",
        folder.display()
    );
    Ok(())
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02X}")).collect()
}
