//! A stand-in for the programs of Windows and macOS. It fails on any line that it does not know
//! word for word.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use anyhow::Result;
use deskhand_launcher::bundle::hex;
use deskhand_launcher::folder::DataFolder;
use deskhand_launcher::options::Options;
use deskhand_launcher::server::Server;
use deskhand_launcher::setup::{Line, System};
use ring::digest::{SHA1_FOR_LEGACY_USE_ONLY, digest};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;

#[derive(Default)]
pub struct Computer {
    pub registry: BTreeMap<String, String>,
    /// The thumbprints of the trusted certificates.
    pub trusted: BTreeSet<String>,
    pub is_agent_loaded: bool,
    pub prompts: usize,
    /// A line with this word in it fails.
    pub fails: Option<&'static str>,
}

fn thumbprint(file: &str) -> String {
    hex(digest(&SHA1_FOR_LEGACY_USE_ONLY, &CertificateDer::from_pem_file(file).unwrap()).as_ref())
}

impl System for Computer {
    fn run(&mut self, Line(words): &Line) -> Result<Result<String, String>> {
        let words: Vec<_> = words.iter().map(String::as_str).collect();
        let done = |is_done: bool| if is_done { Some(String::new()) } else { None };
        let printed = match words[..] {
            _ if self.fails.is_some_and(|word| words.contains(&word)) => None,
            ["reg", "add", key, "/v", name, "/t", "REG_SZ", "/d", text, "/f"] => {
                self.registry.insert(format!(r"{key}\{name}"), text.to_owned());
                done(true)
            }
            ["reg", "query", key, "/v", name] => self
                .registry
                .get(&format!(r"{key}\{name}"))
                .map(|text| text.replace(|c: char| !c.is_ascii(), "?")),
            ["reg", "delete", key, "/v", name, "/f"] => {
                self.registry.remove(&format!(r"{key}\{name}"))
            }
            ["certutil", "-user", "-addstore", "Root", file]
            | ["security", "add-trusted-cert", "-p", "ssl", "-p", "basic", "-k", _, file] => {
                self.prompts += 1;
                self.trusted.insert(thumbprint(file));
                done(true)
            }
            ["certutil", "-user", "-delstore", "Root", name]
            | ["security", "delete-certificate", "-t", "-Z", name, _] => {
                done(self.trusted.remove(name))
            }
            ["certutil", "-user", "-store", "Root", name] => done(self.trusted.contains(name)),
            ["security", "verify-cert", "-L", "-p", "basic", "-c", file] => {
                done(self.trusted.contains(&thumbprint(file)))
            }
            ["security", "find-certificate", "-a", "-Z", "-c", "Deskhand on localhost", _] => {
                Some(self.trusted.iter().map(|name| format!("SHA-1 hash: {name}\n")).collect())
            }
            ["launchctl", "print", "gui/501/local.deskhand.serve"] => done(self.is_agent_loaded),
            ["launchctl", "bootout", "gui/501/local.deskhand.serve"] => {
                done(std::mem::take(&mut self.is_agent_loaded))
            }
            ["launchctl", "bootstrap", "gui/501", _] if self.is_agent_loaded => None,
            ["launchctl", "bootstrap", "gui/501", file] => {
                let text = fs::read_to_string(file)?;
                let list = roxmltree::Document::parse(&text)?;
                let words =
                    list.descendants().find(|node| node.has_tag_name("array")).unwrap().children();
                self.spawn(&Line(words.map(|word| word.text().unwrap().to_owned()).collect()))?;
                self.is_agent_loaded = true;
                done(true)
            }
            _ => panic!("unknown: {words:?}"),
        };
        Ok(printed.ok_or("Refused.".to_owned()))
    }

    fn spawn(&mut self, Line(words): &Line) -> Result<()> {
        assert!(
            Path::new(&words[0]).is_file()
                && words[1..3] == ["serve", "--data-dir"]
                && words.len() == 4
        );
        let folder = DataFolder::new(Some(words[3].as_ref()))?;
        let server = Server::open(crate::bundle(), &folder, Options::load(&folder)?)?;
        std::thread::spawn(|| server.run());
        Ok(())
    }
}
