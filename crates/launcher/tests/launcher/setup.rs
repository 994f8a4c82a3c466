use std::fs;
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};

use anyhow::Result;
use deskhand_launcher::doctor::examine;
use deskhand_launcher::folder::DataFolder;
use deskhand_launcher::identity::Identity;
use deskhand_launcher::manifest::ID;
use deskhand_launcher::options::{Options, upstream};
use deskhand_launcher::setup::{Platform, install, uninstall};

use crate::computer::Computer;
use crate::{Served, bundle, refusal, scratch};

struct User {
    home: PathBuf,
    platform: Platform,
    folder: DataFolder,
    options: Options,
    computer: Computer,
}

/// The start of a Windows program of this subsystem: 3 has a console, and 2 has none.
fn program(subsystem: u8) -> Vec<u8> {
    let mut bytes = vec![0; 256];
    bytes[0x3c] = 0x80;
    bytes[0x80..0x82].copy_from_slice(b"PE");
    bytes[0xdc] = subsystem;
    bytes
}

impl User {
    fn on(system: &str, test: &str) -> Self {
        let home = scratch(&format!("{system}-{test}")).join("Zoë & O'Neil");
        let platform = match system {
            "win" => Platform::windows(),
            "mac" => Platform::mac(home.clone(), "501".to_owned()),
            _ => Platform::LINUX,
        };
        let folder = DataFolder::new(Some(&home.join("data/"))).unwrap();
        Self {
            home,
            platform,
            folder,
            options: Options { port: free_port(), ..Options::default() },
            computer: Computer::default(),
        }
    }

    fn install(&mut self) -> Result<()> {
        install(&self.platform, &self.folder, &self.options, program(3))?
            .carry_out(&mut self.computer, |_| {})
    }

    fn uninstall(&mut self) -> Result<()> {
        uninstall(&self.platform, &self.folder)?.carry_out(&mut self.computer, |_| {})
    }

    fn problems_of(&mut self, version: String) -> String {
        let findings =
            examine(&self.platform, &self.folder, Ok(version), &mut self.computer).unwrap();
        findings
            .iter()
            .filter(|finding| finding.outcome.is_err())
            .map(|finding| format!("{finding}\n"))
            .collect()
    }

    fn problems(&mut self) -> String {
        self.problems_of(bundle().version())
    }

    fn age(&self, days_left: i64) {
        let mut identity = Identity::load(&self.folder).unwrap().unwrap();
        identity.expires =
            time::OffsetDateTime::now_utc().unix_timestamp() + days_left * 86_400 + 40_000;
        fs::write(self.folder.identity(), serde_json::to_vec(&identity).unwrap()).unwrap();
    }

    fn assert_clean(&self) {
        let Computer { registry, trusted, is_agent_loaded, .. } = &self.computer;
        assert!(
            registry.is_empty()
                && trusted.is_empty()
                && !is_agent_loaded
                && !self.folder.path().exists()
        );
        assert_eq!(files(&self.home), Vec::<PathBuf>::new());
    }
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| files(&entry.unwrap().path())).collect(),
        Err(_) if path.exists() => vec![path.to_owned()],
        Err(_) => Vec::new(),
    }
}

#[test]
fn windows_gets_two_registry_values_and_a_program_without_a_console() {
    let mut user = User::on("win", "a");
    user.install().unwrap();
    let data = user.home.join("data");
    let server = data.join("deskhand-server.exe");
    let values: Vec<_> =
        user.computer.registry.iter().map(|(name, text)| format!("{name} = {text}")).collect();
    assert_eq!(
        values,
        [
            format!(
                r"HKCU\Software\Microsoft\Office\16.0\WEF\Developer\{ID} = {}",
                data.join("manifest.xml").display()
            ),
            format!(
                r#"HKCU\Software\Microsoft\Windows\CurrentVersion\Run\Deskhand = "{}" "serve" "--data-dir" "{}""#,
                server.display(),
                data.display()
            )
        ]
    );
    assert_eq!(fs::read(server).unwrap(), program(2));

    user.computer.registry.pop_last();
    assert!(user.problems().contains("does not start at login. Run `deskhand install`"));
    user.computer.registry.values_mut().for_each(|path| *path = "another.xml".to_owned());
    assert!(user.problems().contains("lacks the current manifest"));
    user.options.port = free_port();
    user.folder = DataFolder::new(Some(&data.join("x".repeat(120)))).unwrap();
    assert!(refusal(user.install()).contains("too long for Windows"));
}

#[test]
fn a_mac_gets_the_manifest_in_each_application() {
    let mut user = User::on("mac", "a");
    user.options.is_plain = true;
    user.install().unwrap();
    for application in ["Word", "Excel", "Powerpoint"] {
        let path = format!(
            "Library/Containers/com.microsoft.{application}/Data/Documents/wef/deskhand.xml"
        );
        let manifest = fs::read_to_string(user.home.join(path)).unwrap();
        assert!(
            manifest.contains(&format!("localhost:{}/", user.options.port))
                && !manifest.contains("<Runtime")
        );
    }
    assert!(user.home.join("Library/LaunchAgents/local.deskhand.serve.plist").is_file());
}

#[test]
fn installing_can_be_repeated_changed_renewed_and_reversed() {
    for mut user in ["win", "mac"].map(|system| User::on(system, "b")) {
        user.install().unwrap();
        let first = user.computer.trusted.clone();
        assert_eq!(user.problems(), "");
        assert!(user.problems_of("9.0".to_owned()).contains("this program is 9.0, but 0."));

        // The old server still has the port.
        user.options.forwards = vec![upstream("http://model.test/v1").unwrap()];
        user.install().unwrap();
        let served = Served { folder: user.folder.clone(), port: user.options.port };
        assert!(
            served.ask("GET /assets/launcher.json", "").text().contains("http://model.test/v1")
        );
        assert_eq!((user.computer.prompts, &user.computer.trusted), (1, &first));

        user.age(12);
        assert_eq!(
            user.problems(),
            "PROBLEM  Certificate: it expires in 12 days. Run `deskhand install` to renew it.\n"
        );
        user.install().unwrap();
        assert!(
            user.computer.prompts == 2
                && user.computer.trusted.len() == 1
                && user.computer.trusted != first
        );
        assert_eq!((user.problems().as_str(), served.ask("GET /", "").status), ("", 200));
        user.computer.trusted.clear();
        assert!(user.problems().contains("it is not trusted"));
        user.install().unwrap();

        user.uninstall().unwrap();
        user.uninstall().unwrap();
        user.assert_clean();
        assert!(TcpStream::connect(("127.0.0.1", served.port)).is_err());
    }
}

#[test]
fn a_failure_says_what_remains_and_loses_nothing() {
    for (system, prompt, login, removal) in [
        ("win", "-addstore", "Deskhand", "-delstore"),
        ("mac", "add-trusted-cert", "bootstrap", "delete-certificate"),
    ] {
        let mut user = User::on(system, "c");
        let taken = TcpListener::bind(("127.0.0.1", user.options.port)).unwrap();
        assert!(refusal(user.install()).contains("is in use") && !user.home.exists());
        drop(taken);

        user.computer.fails = Some(login);
        let told = refusal(user.install());
        let (_, remaining) = told.split_once("steps are done. These remain:").unwrap();
        assert!(
            remaining.contains(login)
                && remaining.contains("Wait until")
                && !remaining.contains(prompt),
            "{told}"
        );
        assert!(user.problems().contains("nothing is serving"));
        user.computer.fails = None;
        user.install().unwrap();
        assert_eq!((user.problems().as_str(), user.computer.prompts), ("", 1));

        // Declining the prompt of a renewal leaves the old certificate trusted and served.
        user.age(3);
        user.computer.fails = Some(prompt);
        assert!(refusal(user.install()).contains("failed: Refused.\n1 of"));
        assert_eq!(
            Served { folder: user.folder.clone(), port: user.options.port }.ask("GET /", "").status,
            200
        );

        user.computer.fails = Some(removal);
        assert!(refusal(user.uninstall()).contains("repeat `deskhand uninstall`"));
        assert!(user.computer.trusted.len() == 1 && !user.folder.identity().exists());
        user.computer.fails = None;
        user.uninstall().unwrap();
        user.assert_clean();
    }
}

#[test]
fn uninstalling_leaves_other_files_in_the_data_folder() {
    let mut user = User::on("linux", "a");
    user.install().unwrap();
    let own = user.folder.path().join("notes.txt");
    fs::write(&own, "").unwrap();
    user.uninstall().unwrap();
    assert_eq!(files(&user.home), [own]);
}
