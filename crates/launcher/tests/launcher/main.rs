//! Everything here happens in scratch folders and on loopback ports of its own.

mod computer;
mod forward;
mod manifest;
mod server;
mod setup;

use std::fs;
use std::io::{BufReader, Read, Write};
use std::net::TcpStream;
use std::path::{Path, PathBuf};

use deskhand_launcher::bundle::Bundle;
use deskhand_launcher::folder::DataFolder;
use deskhand_launcher::identity::{Identity, crypto};
use deskhand_launcher::options::Options;
use deskhand_launcher::server::Server;
use rustls::{ClientConfig, ClientConnection, RootCertStore, StreamOwned};

fn scratch(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join("launcher").join(name);
    fs::remove_dir_all(&path).ok();
    fs::create_dir_all(&path).unwrap();
    path
}

fn bundle() -> Bundle {
    Bundle::new(&[
        ("index.html", include_bytes!("../../../../index.html")),
        ("assets/launcher.json", include_bytes!("../../../../assets/launcher.json")),
        ("assets/shortcuts.json", include_bytes!("../../../../assets/shortcuts.json")),
        ("assets/icons/icon-32.png", include_bytes!("../../../../assets/icons/icon-32.png")),
        ("deskhand.js", b"export {};"),
        ("deskhand_bg.wasm", &[0; 5_000]),
    ])
    .unwrap()
}

fn refusal<T>(outcome: anyhow::Result<T>) -> String {
    format!("{:#}", outcome.err().expect("it was not refused"))
}

struct Served {
    folder: DataFolder,
    port: u16,
}

struct Answer {
    status: u16,
    /// The status line and the headers, in lower case.
    head: String,
    body: Vec<u8>,
}

impl Served {
    fn start(name: &str, options: Options) -> Self {
        let folder = DataFolder::new(Some(&scratch(name))).unwrap();
        let server = Server::open(bundle(), &folder, Options { port: 0, ..options }).unwrap();
        let port = server.port();
        std::thread::spawn(|| server.run());
        Self { folder, port }
    }

    /// The request is sent as it is written, by a client that trusts only the data folder's
    /// certificate.
    fn send(&self, line: &str, headers: &str, body: &str) -> BufReader<impl Read + use<>> {
        let mut roots = RootCertStore::empty();
        roots.add(Identity::load(&self.folder).unwrap().unwrap().der().unwrap()).unwrap();
        let config = ClientConfig::builder_with_provider(crypto())
            .with_safe_default_protocol_versions()
            .unwrap();
        let config = config.with_root_certificates(roots).with_no_client_auth();
        let tls = ClientConnection::new(config.into(), "localhost".try_into().unwrap()).unwrap();
        let mut stream =
            StreamOwned::new(tls, TcpStream::connect(("127.0.0.1", self.port)).unwrap());
        let host = if headers.contains("Host:") { "" } else { "Host: localhost:PORT\n" };
        let head = format!(
            "{line} HTTP/1.1\nConnection: close\nContent-Length: {}\n{host}{headers}\n",
            body.len()
        );
        let head = head.replace("PORT", &self.port.to_string()).replace('\n', "\r\n");
        stream.write_all((head + body).as_bytes()).unwrap();
        BufReader::new(stream)
    }

    /// Each header ends in a line feed.
    fn ask(&self, line: &str, headers: &str) -> Answer {
        let mut bytes = Vec::new();
        self.send(line, headers, "").read_to_end(&mut bytes).unwrap();
        let body =
            bytes.split_off(bytes.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4);
        let head = String::from_utf8(bytes).unwrap().to_lowercase();
        Answer { status: head[9..12].parse().unwrap(), head, body }
    }
}

impl Answer {
    fn header(&self, name: &str) -> Option<&str> {
        self.head.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(": "))
    }

    fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }
}
