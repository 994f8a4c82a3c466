//! The `workbench` command and its HTTP interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::files::{DOCX, TYPINGS, XLSX, edited, in_project, part, scratch};

const PANE: &str = r#"<script async src="https://appsforoffice.microsoft.com/lib/1/hosted/office.js"></script>"#;
const ROOT: &str = r#""ObjectPaths": {"1": {"ObjectPathType": 1}}"#;
const READ: &str = r#""ActionType": 2, "QueryInfo": {"Select": ["changeTrackingMode"]}"#;
const WRITE: &str = r#""ActionType": 4, "Name": "ChangeTrackingMode", "ArgumentInfo": {"Arguments": ["TrackAll"]}"#;
const CLEAN_UP: &str = r#""ActionType": 3, "Name": "_RemoveReference""#;

/// `name` must be one that no other test uses.
fn command(name: &str, file: &[u8]) -> Command {
    let (path, pane) = (scratch(name), scratch(&format!("{name}.pane")));
    std::fs::write(&path, file).unwrap();
    std::fs::create_dir_all(&pane).unwrap();
    std::fs::write(pane.join("index.html"), PANE).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_workbench"));
    command.arg(path).arg("--pane").arg(pane).arg("--typings").arg(&*TYPINGS);
    command.arg("--office-js").arg(in_project("node_modules/@microsoft/office-js/dist"));
    command
}

struct Server {
    process: Child,
    authority: String,
}

impl Drop for Server {
    fn drop(&mut self) {
        self.process.kill().and_then(|()| self.process.wait()).unwrap();
    }
}

impl Server {
    fn start(name: &str) -> Self {
        let process = command(name, DOCX).stdout(Stdio::piped()).spawn().unwrap();
        let (mut server, mut line) = (Self { process, authority: String::new() }, String::new());
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let port = line.strip_prefix("http://127.0.0.1:").and_then(|rest| rest.strip_suffix("/\n")).expect(&line);
        server.authority = format!("127.0.0.1:{port}");
        server
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, Vec<u8>) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.authority).unwrap(), Vec::new());
        write!(stream, "{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
        stream.read_to_end(&mut reply).unwrap();
        let start = reply.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4;
        (String::from_utf8_lossy(&reply[9..12]).parse().unwrap(), reply.split_off(start))
    }

    fn ask(&self, request: &str, body: &str) -> (u16, Vec<u8>) {
        self.send(request, &format!("Host: {}", self.authority), body)
    }

    fn post(&self, action: &str, body: Value) -> u16 {
        self.ask(&format!("POST /api/{action}"), &body.to_string()).0
    }

    fn sync(&self, action: &str) {
        let batch = format!(r#"{{"Actions": [{{"Id": 2, "ObjectPathId": 1, {action}}}], {ROOT}}}"#);
        assert!(self.ask("POST /api/sync", &batch).1.starts_with(br#"{"Results""#));
    }

    fn stats(&self) -> Value {
        serde_json::from_slice(&self.ask("GET /api/stats", "").1).unwrap()
    }
}

#[test]
fn a_bad_file_is_refused_with_its_cause() {
    let cases = [
        ("notes.txt", DOCX.to_vec(), "unsupported file type"),
        ("empty.docx", Vec::new(), "not a zip"),
        ("cut.xlsx", XLSX[..XLSX.len() / 2].to_vec(), "corrupt"),
        ("locked.docx", vec![0xd0, 0xcf, 0x11, 0xe0, 0], "password-protected"),
        ("misnamed.pptx", DOCX.to_vec(), "not a PowerPoint presentation"),
        ("broken.docx", edited(DOCX, "word/document.xml", "</w:body>", ""), "word/document.xml is corrupt"),
        ("dangling.xlsx", edited(XLSX, "xl/workbook.xml", "rId2", "rId9"), "corrupt"),
    ];
    for (name, file, cause) in cases {
        let output = command(name, &file).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{name}");
        assert!(message.starts_with("workbench: cannot open") && message.contains(cause), "{message}");
    }
}

#[test]
fn the_pane_gets_office_js_from_the_workbench_behind_the_bridge() {
    let server = Server::start("pane.docx");
    assert_eq!(server.ask("GET /pane/", ""), (200, br#"<script async src="/office-js/office.js"></script>"#.to_vec()));
    let loader = std::fs::read(in_project("node_modules/@microsoft/office-js/dist/office.js")).unwrap();
    let (_, served) = server.ask("GET /office-js/office.js", "");
    assert!(served.ends_with(&loader) && String::from_utf8_lossy(&served).contains("installBridge({"));
    assert_eq!(server.ask("GET /pane/../pane.docx", "").0, 404);
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let server = Server::start("guard.docx");
    assert_eq!(server.send("GET /api/file", "Host: other.example", "").0, 403);
    let from = |origin: &str| {
        server.send("POST /api/faults", &format!("Host: {}\r\nOrigin: {origin}", server.authority), "{}").0
    };
    assert_eq!(from("http://other.example"), 403);
    assert_eq!(from("null"), 403);
    assert_eq!(from(&format!("http://{}", server.authority)), 200);
}

#[test]
fn the_users_edits_reach_the_saved_copy_and_never_the_file() {
    let server = Server::start("user.docx");
    assert_eq!(server.ask("GET /api/file", "").1, DOCX);
    assert_eq!(server.post("select", json!({"ref": "99"})), 400);
    assert_eq!(server.post("faults", json!({"hung": "any"})), 400);
    assert_eq!(server.post("select", json!({"ref": "3:September"})), 200);
    assert_eq!(server.post("track", json!({"on": true})), 200);
    assert_eq!(server.post("type", json!({"ref": "3:teh", "text": "the"})), 200);
    assert_eq!(server.stats()["selection"], "3:September");
    assert!(part(&server.ask("GET /api/file", "").1, "word/document.xml").contains("<w:delText"));
    assert_eq!(std::fs::read(scratch("user.docx")).unwrap(), DOCX);
}

#[test]
fn a_hang_holds_writes_until_it_is_cleared() {
    let server = Server::start("hang.docx");
    let counts = || ["syncs", "writes", "held"].map(|name| server.stats()[name].as_u64().unwrap());
    server.post("faults", json!({"hang": "write"}));
    server.sync(READ);
    server.sync(CLEAN_UP);
    let while_held = std::thread::scope(|scope| {
        scope.spawn(|| server.sync(WRITE));
        let started = Instant::now();
        while counts()[2] == 0 && started.elapsed() < Duration::from_secs(20) {
            std::thread::sleep(Duration::from_millis(10));
        }
        let while_held = counts();
        server.post("faults", json!({}));
        while_held
    });
    assert_eq!((while_held, counts()), ([2, 0, 1], [2, 1, 0]));
}
