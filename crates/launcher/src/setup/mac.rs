//! macOS: the login keychain, each application's `wef` folder, and a launch agent.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::platform::serve_line;
use super::{Desktop, Line, Probe, Step};
use crate::folder::DataFolder;
use crate::identity;
use crate::manifest::escaped;

const CONTAINERS: [&str; 3] =
    ["com.microsoft.Word", "com.microsoft.Excel", "com.microsoft.Powerpoint"];
const LABEL: &str = "local.deskhand.serve";

pub struct Mac {
    pub home: PathBuf,
    pub user: String,
}

impl Mac {
    fn keychain(&self) -> String {
        self.home.join("Library/Keychains/login.keychain-db").to_string_lossy().into_owned()
    }

    fn manifests(&self) -> [PathBuf; 3] {
        CONTAINERS.map(|name| {
            self.home.join(format!("Library/Containers/{name}/Data/Documents/wef/deskhand.xml"))
        })
    }

    fn agent(&self) -> PathBuf {
        self.home.join(format!("Library/LaunchAgents/{LABEL}.plist"))
    }

    /// The launch agent's definition. The server is restarted after a crash, but not after it was
    /// told to stop or found its port taken.
    fn property_list(&self, folder: &DataFolder) -> String {
        let Line(words) = serve_line(&self.program(folder), folder);
        let words: String =
            words.iter().map(|word| format!("<string>{}</string>", escaped(word))).collect();
        format!(
            r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
  <key>Label</key><string>{LABEL}</string>
  <key>ProgramArguments</key><array>{words}</array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>Crashed</key><true/></dict>
</dict>
</plist>
"#
        )
    }

    fn unload(&self) -> Step {
        let service = format!("gui/{}/{LABEL}", self.user);
        Step::If(
            Probe::Succeeds(Line::new(["launchctl", "print", &service])),
            Line::new(["launchctl", "bootout", &service]),
        )
    }
}

impl Desktop for Mac {
    fn trust(&self, certificate: &Path) -> Line {
        let keychain = self.keychain();
        let certificate = certificate.to_string_lossy();
        Line::new([
            "security",
            "add-trusted-cert",
            "-p",
            "ssl",
            "-p",
            "basic",
            "-k",
            &keychain,
            &certificate,
        ])
    }

    /// Being in the keychain is not enough: a declined prompt leaves it there, untrusted.
    fn is_trusted(&self, certificate: &Path, _: &str) -> Probe {
        Probe::Succeeds(Line::new([
            "security",
            "verify-cert",
            "-L",
            "-p",
            "basic",
            "-c",
            &certificate.to_string_lossy(),
        ]))
    }

    fn distrust(&self, thumbprint: &str) -> Step {
        let list = Line::new([
            "security",
            "find-certificate",
            "-a",
            "-Z",
            "-c",
            identity::NAME,
            &self.keychain(),
        ]);
        let delete =
            Line::new(["security", "delete-certificate", "-t", "-Z", thumbprint, &self.keychain()]);
        Step::If(Probe::Prints(list, thumbprint.to_owned()), delete)
    }

    fn program(&self, folder: &DataFolder) -> PathBuf {
        folder.path().join("deskhand-server")
    }

    fn background(&self, program: Vec<u8>) -> Result<Vec<u8>> {
        Ok(program)
    }

    fn register(&self, _: &DataFolder, manifest: &str) -> Vec<Step> {
        self.manifests().map(|path| Step::text(path, manifest)).into()
    }

    fn is_registered(&self, _: &DataFolder, manifest: &str) -> Vec<Probe> {
        self.manifests().map(|path| Probe::Holds(path, manifest.to_owned())).into()
    }

    fn start(&self, folder: &DataFolder) -> Result<Vec<Step>> {
        let load = Line::new([
            "launchctl",
            "bootstrap",
            &format!("gui/{}", self.user),
            &self.agent().to_string_lossy(),
        ]);
        Ok(vec![
            self.unload(),
            Step::text(self.agent(), &self.property_list(folder)),
            Step::Run(load),
        ])
    }

    fn starts_at_login(&self, folder: &DataFolder) -> Probe {
        Probe::Holds(self.agent(), self.property_list(folder))
    }

    fn unregister(&self) -> Vec<Step> {
        [self.unload(), Step::Remove(self.agent())]
            .into_iter()
            .chain(self.manifests().map(Step::Remove))
            .collect()
    }

    fn where_to_look(&self) -> &'static str {
        "Deskhand is then under Home, Add-ins."
    }
}
