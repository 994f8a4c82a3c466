//! The `workbench` command and its HTTP interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::files::{DOCX, TYPINGS, XLSX, edited, has_libreoffice, in_project, part, scratch};

const PANE: &str =
    r#"<script async src="https://appsforoffice.microsoft.com/lib/1/hosted/office.js"></script>"#;
const ROOT: &str = r#""ObjectPaths": {"1": {"ObjectPathType": 1}}"#;
const READ: &str = r#""ActionType": 2, "QueryInfo": {"Select": ["changeTrackingMode"]}"#;
const WRITE: &str =
    r#""ActionType": 4, "Name": "ChangeTrackingMode", "ArgumentInfo": {"Arguments": ["TrackAll"]}"#;
const CLEAN_UP: &str = r#""ActionType": 3, "Name": "_RemoveReference""#;

/// `name` must be one that no other test uses.
fn command(name: &str, file: &[u8]) -> Command {
    let path = scratch(name);
    let pane = scratch(&format!("{name}.pane"));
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
        Self::run(&mut command(name, DOCX))
    }

    fn run(command: &mut Command) -> Self {
        let process = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut server = Self { process, authority: String::new() };
        let mut line = String::new();
        BufReader::new(server.process.stdout.as_mut().unwrap()).read_line(&mut line).unwrap();
        let port = line
            .strip_prefix("http://127.0.0.1:")
            .and_then(|rest| rest.strip_suffix("/\n"))
            .expect(&line);
        server.authority = format!("127.0.0.1:{port}");
        server
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, Vec<u8>) {
        let mut stream = TcpStream::connect(&self.authority).unwrap();
        let mut reply = Vec::new();
        write!(
            stream,
            "{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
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

    /// The handle and the size of a new copy, or the status.
    fn open_copy(&self, format: &str) -> Result<(u64, u64), u16> {
        let (status, reply) = self.ask("POST /api/copies", &json!({"type": format}).to_string());
        let copy: Value = serde_json::from_slice(&reply).map_err(|_| status)?;
        Ok((copy["handle"].as_u64().unwrap(), copy["size"].as_u64().unwrap()))
    }

    fn slice(&self, handle: u64, offset: u64, size: u64) -> (u16, Vec<u8>) {
        self.ask(&format!("GET /api/copies/{handle}?offset={offset}&size={size}"), "")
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
        (
            "broken.docx",
            edited(DOCX, "word/document.xml", "</w:body>", ""),
            "word/document.xml is corrupt",
        ),
        ("dangling.xlsx", edited(XLSX, "xl/workbook.xml", "rId2", "rId9"), "corrupt"),
    ];
    for (name, file, cause) in cases {
        let output = command(name, &file).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert_eq!((output.status.code(), output.stdout.len()), (Some(1), 0), "{name}");
        assert!(
            message.starts_with("workbench: cannot open") && message.contains(cause),
            "{message}"
        );
    }
}

#[test]
fn the_pane_gets_office_js_from_the_workbench_behind_the_bridge() {
    let server = Server::start("pane.docx");
    assert_eq!(
        server.ask("GET /pane/", ""),
        (200, br#"<script async src="/office-js/office.js"></script>"#.to_vec())
    );
    let loader =
        std::fs::read(in_project("node_modules/@microsoft/office-js/dist/office.js")).unwrap();
    let (_, served) = server.ask("GET /office-js/office.js", "");
    assert!(
        served.ends_with(&loader) && String::from_utf8_lossy(&served).contains("installBridge({")
    );
    assert_eq!(server.ask("GET /pane/../pane.docx", "").0, 404);
}

#[test]
fn other_hosts_and_origins_are_refused() {
    let server = Server::start("guard.docx");
    assert_eq!(server.send("GET /api/file", "Host: other.example", "").0, 403);
    let from = |origin: &str| {
        server
            .send(
                "POST /api/faults",
                &format!("Host: {}\r\nOrigin: {origin}", server.authority),
                "{}",
            )
            .0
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

#[test]
fn two_copies_can_be_open_and_each_is_the_document_as_it_was_then() {
    let server = Server::start("copies.docx");
    let (first, size) = server.open_copy("compressed").unwrap();
    server.post("type", json!({"ref": "3:teh", "text": "the"}));
    let (second, _) = server.open_copy("compressed").unwrap();
    assert_eq!(
        (server.open_copy("compressed"), &server.stats()["open_files"]),
        (Err(409), &json!(2))
    );
    assert_eq!(
        Vec::from_iter(
            (0..size).step_by(1000).flat_map(|offset| server.slice(first, offset, 1000).1)
        ),
        DOCX
    );
    assert_eq!(server.slice(second, 0, 4 << 20), server.ask("GET /api/file", ""));
    assert_eq!(server.slice(second, 0, (4 << 20) + 1).0, 400);
    assert_eq!(server.ask(&format!("DELETE /api/copies/{first}"), "").0, 200);
    assert_eq!((server.slice(first, 0, 1).0, &server.stats()["open_files"]), (404, &json!(1)));
    assert!(server.open_copy("compressed").is_ok());
}

#[test]
fn a_pdf_is_made_by_libreoffice() {
    if has_libreoffice() {
        let server = Server::start("pdf.docx");
        let (handle, size) = server.open_copy("pdf").unwrap();
        let (_, pdf) = server.slice(handle, 0, size);
        assert!(pdf.starts_with(b"%PDF-") && pdf.trim_ascii_end().ends_with(b"%%EOF"));
    }
}

#[test]
fn a_pdf_fails_without_libreoffice_and_is_empty_in_excel_on_the_web() {
    let server = Server::run(command("no-pdf.xlsx", XLSX).env("SOFFICE", scratch("absent")));
    let (status, message) = server.ask("POST /api/copies", r#"{"type": "pdf"}"#);
    assert!(status == 500 && String::from_utf8_lossy(&message).contains("cannot run LibreOffice"));
    assert_eq!(server.stats()["open_files"], 0);
    let server = Server::run(command("web-pdf.xlsx", XLSX).args(["--profile", "web"]));
    assert_eq!(server.open_copy("pdf"), Ok((1, 0)));
}

#[test]
fn only_a_shared_runtime_can_be_hidden_and_listened_to() {
    let listen = json!({
        "Actions": [
            {"Id": 2, "ActionType": 1, "ObjectPathId": 1},
            {"Id": 3, "ActionType": 5, "ObjectPathId": 0},
        ],
        "ObjectPaths": {
            "1": {"ObjectPathType": 2, "Name": "Microsoft.AppRuntime.AppRuntimeService"},
        },
    });
    let reply = |server: &Server, request, body: &str| {
        serde_json::from_slice::<Value>(&server.ask(request, body).1).unwrap()
    };
    let server = Server::start("visibility.docx");
    assert_eq!(reply(&server, "POST /api/sync", &listen.to_string())["Results"][1]["ActionId"], 3);
    assert_eq!(server.stats()["syncs"], 0);
    for visible in [true, false, false, true, false] {
        assert_eq!(server.post("visibility", json!({"visible": visible})), 200);
    }
    assert_eq!(reply(&server, "GET /api/visibility", ""), json!({"visible": false, "changes": 3}));

    let server = Server::run(command("visibility-2021.docx", DOCX).args(["--profile", "2021"]));
    assert_eq!(
        reply(&server, "POST /api/sync", &listen.to_string())["Error"]["Code"],
        "ApiNotFound"
    );
    assert_eq!(server.post("visibility", json!({"visible": false})), 400);
}
