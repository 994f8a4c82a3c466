//! Windows: the user's certificate store, and two values in the user's registry.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::platform::serve_line;
use super::{Desktop, Line, Probe, Step};
use crate::folder::DataFolder;
use crate::manifest;

/// A key and the name of a value.
type RegistryValue = (&'static str, &'static str);

const ADD_IN: RegistryValue = (r"HKCU\Software\Microsoft\Office\16.0\WEF\Developer", manifest::ID);
const AT_LOGIN: RegistryValue = (r"HKCU\Software\Microsoft\Windows\CurrentVersion\Run", "Deskhand");
/// Windows' limit for a command in the `Run` key.
const MAX_COMMAND_LENGTH: usize = 260;

pub struct Windows;

fn set((key, name): RegistryValue, text: &str) -> Step {
    Step::Run(Line::new(["reg", "add", key, "/v", name, "/t", "REG_SZ", "/d", text, "/f"]))
}

fn query((key, name): RegistryValue) -> Line {
    Line::new(["reg", "query", key, "/v", name])
}

/// `reg` prints in the console's code page, so only what follows the last character outside ASCII
/// can be compared.
fn holds(value: RegistryValue, text: &str) -> Probe {
    Probe::Prints(
        query(value),
        text.rsplit(|character: char| !character.is_ascii()).next().unwrap_or(text).to_owned(),
    )
}

fn is_stored(thumbprint: &str) -> Probe {
    Probe::Succeeds(Line::new(["certutil", "-user", "-store", "Root", thumbprint]))
}

/// No path has a quotation mark in it, but a backslash at its end would escape the closing one.
fn command_line(Line(words): &Line) -> String {
    let quoted =
        |word: &String| format!("\"{word}{}\"", &word[word.trim_end_matches('\\').len()..]);
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

impl Desktop for Windows {
    fn trust(&self, certificate: &Path) -> Line {
        Line::new(["certutil", "-user", "-addstore", "Root", &certificate.to_string_lossy()])
    }

    fn is_trusted(&self, _: &Path, thumbprint: &str) -> Probe {
        is_stored(thumbprint)
    }

    fn distrust(&self, thumbprint: &str) -> Step {
        Step::If(
            is_stored(thumbprint),
            Line::new(["certutil", "-user", "-delstore", "Root", thumbprint]),
        )
    }

    fn program(&self, folder: &DataFolder) -> PathBuf {
        folder.path().join("deskhand-server.exe")
    }

    /// Windows opens a console window for a program whose header asks for one, before any of its
    /// code runs. So the copy's header names the graphical subsystem, as if it had been linked that
    /// way.
    fn background(&self, mut program: Vec<u8>) -> Result<Vec<u8>> {
        const HEADER_POINTER: usize = 0x3c;
        const SUBSYSTEM: usize = 92;
        const GRAPHICAL: u16 = 2;
        let pointer = program.get(HEADER_POINTER..).and_then(|rest| rest.first_chunk().copied());
        let header =
            pointer.and_then(|pointer| program.get_mut(u32::from_le_bytes(pointer) as usize..));
        let field = header
            .filter(|header| header.starts_with(b"PE\0\0"))
            .and_then(|header| header.get_mut(SUBSYSTEM..SUBSYSTEM + 2));
        field
            .context("this program's file is no Windows program")?
            .copy_from_slice(&GRAPHICAL.to_le_bytes());
        Ok(program)
    }

    fn register(&self, folder: &DataFolder, _: &str) -> Vec<Step> {
        vec![set(ADD_IN, &folder.manifest().to_string_lossy())]
    }

    fn is_registered(&self, folder: &DataFolder, manifest: &str) -> Vec<Probe> {
        vec![
            holds(ADD_IN, &folder.manifest().to_string_lossy()),
            Probe::Holds(folder.manifest(), manifest.to_owned()),
        ]
    }

    fn start(&self, folder: &DataFolder) -> Result<Vec<Step>> {
        let line = serve_line(&self.program(folder), folder);
        let command = command_line(&line);
        ensure!(
            command.encode_utf16().count() <= MAX_COMMAND_LENGTH,
            "the data folder's path is too long for Windows to start Deskhand at login. Give a \
             shorter --data-dir."
        );
        Ok(vec![set(AT_LOGIN, &command), Step::Spawn(line)])
    }

    fn starts_at_login(&self, folder: &DataFolder) -> Probe {
        holds(AT_LOGIN, &command_line(&serve_line(&self.program(folder), folder)))
    }

    fn unregister(&self) -> Vec<Step> {
        let delete = |(key, name)| Line::new(["reg", "delete", key, "/v", name, "/f"]);
        [AT_LOGIN, ADD_IN]
            .map(|value| Step::If(Probe::Succeeds(query(value)), delete(value)))
            .into()
    }

    fn where_to_look(&self) -> &'static str {
        "If the Home tab has no Deskhand button yet, choose it under Home, Add-ins."
    }
}
