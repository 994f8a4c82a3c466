use std::io::{BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use deskhand_launcher::options::{Options, upstream};

use crate::Served;

fn mock() -> (TcpListener, String) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}/v1", listener.local_addr().unwrap());
    (listener, address)
}

fn forwarding(name: &str, address: &str) -> Served {
    Served::start(
        name,
        Options { forwards: vec![upstream(address).unwrap()], ..Options::default() },
    )
}

fn accept(listener: &TcpListener) -> BufReader<TcpStream> {
    let (stream, _) = listener.accept().unwrap();
    // Only so that a failure does not hang.
    stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    BufReader::new(stream)
}

fn read_until(reader: &mut impl BufRead, end: &str) -> String {
    let mut text = String::new();
    while !text.ends_with(end) {
        assert!(reader.read_line(&mut text).unwrap() > 0, "{text}");
    }
    text
}

#[test]
fn a_reply_streams_and_hanging_up_reaches_the_upstream() {
    let (listener, address) = mock();
    let served = forwarding("stream", &address);
    let headers = format!(
        "Deskhand-Upstream: {address}\nAuthorization: Bearer sk-1\nX-Team: a\nOrigin: \
         https://localhost:PORT\nCookie: a=1\nReferer: https://localhost:PORT/\nSec-Fetch-Site: \
         same-origin\nAccept-Encoding: gzip\n"
    );
    let mut pane = served.send("POST /forward/models/a%2Fb:stream?alt=sse", &headers, "{}\n");
    let mut model = accept(&listener);
    let request = read_until(&mut model, "{}\n");
    let mut lines: Vec<_> = request.lines().filter(|line| !line.is_empty()).collect();
    lines.sort();
    let line = "POST /v1/models/a%2Fb:stream?alt=sse HTTP/1.1";
    let host = format!("host: {}", listener.local_addr().unwrap());
    assert_eq!(
        lines,
        [line, "authorization: Bearer sk-1", "content-length: 3", &host, "x-team: a", "{}"]
    );

    let head = "HTTP/1.0 200 OK\r\nContent-Type: text/event-stream\r\nSet-Cookie: b=2\r\n\
                Retry-After: 3\r\n\r\n";
    model.get_mut().write_all(format!("{head}data: one\n").as_bytes()).unwrap();
    let begun = read_until(&mut pane, "data: one\n");
    assert!(
        ["text/event-stream", "retry-after: 3", "no-store", "sandbox"]
            .iter()
            .all(|text| begun.contains(text)),
        "{begun}"
    );
    assert!(!begun.contains("b=2") && !begun.contains("deskhand-refusal"), "{begun}");
    drop(pane);
    assert_eq!(model.read(&mut [0]).unwrap(), 0);

    // Also before the model has begun to answer.
    let pane = served.send("POST /forward/messages", &headers, "{}\n");
    let mut model = accept(&listener);
    read_until(&mut model, "{}\n");
    drop(pane);
    assert_eq!(model.read(&mut [0]).unwrap(), 0);
}

#[test]
fn a_request_reaches_the_named_base_or_nothing() {
    let (named, address) = mock();
    let (other, elsewhere) = mock();
    let served = forwarding("target", &address);
    let to = |address: &str| format!("Deskhand-Upstream: {address}\n");
    for (line, headers, status) in [
        ("GET /forward/models", String::new(), 403),
        ("GET /forward/models", to(&elsewhere), 403),
        ("GET /forward/models", to(&address.replace("/v1", "/admin")), 403),
        ("GET /forward/models", to(&address) + "Origin: https://other.test\n", 403),
        ("GET /forward/../admin", to(&address), 400),
        ("GET /forward/%2e%2e/admin", to(&address), 400),
        ("GET /forward/%252e%252e/admin", to(&address), 400),
        ("GET /forward0/models", to(&address), 404),
        ("DELETE /forward/models", to(&address), 405),
    ] {
        let answer = served.ask(line, &headers);
        assert_eq!(
            (answer.status, answer.header("deskhand-refusal")),
            (status, Some("1")),
            "{line} {headers}"
        );
    }
    assert_eq!(
        Served::start("no-target", Options::default())
            .ask("GET /forward/models", &to(&address))
            .status,
        403
    );

    // A whole address in the request's line chooses nothing, and a redirect leads nowhere.
    let mut pane = served.send(
        &format!("GET {}", elsewhere.replace("/v1", "/forward/models")),
        &to(&address),
        "",
    );
    let mut model = accept(&named);
    assert!(read_until(&mut model, "\r\n\r\n").starts_with("GET /v1/models "));
    write!(
        model.get_mut(),
        "HTTP/1.1 307 Moved\r\nLocation: {elsewhere}\r\nContent-Length: 0\r\n\r\n"
    )
    .unwrap();
    let head = read_until(&mut pane, "\r\n\r\n");
    assert!(head.starts_with("HTTP/1.1 307") && !head.contains(&elsewhere), "{head}");

    for listener in [named, other] {
        listener.set_nonblocking(true).unwrap();
        assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    }
}

#[test]
fn a_refusal_reaches_a_pane_that_sends_a_large_body() {
    let (listener, address) = mock();
    let served = forwarding("large", &address);
    let (_other, elsewhere) = mock();
    // Both bodies outgrow the socket's buffers, so sending one fails unless the launcher reads it.
    for (upstream, bytes, status, cause) in [
        (&elsewhere, 30_000_000, "403", "does not forward this address"),
        (&address, 100_000_001, "413", "more than 100 MB"),
    ] {
        let headers = format!("Deskhand-Upstream: {upstream}\n");
        let mut answer = String::new();
        let mut pane = served.send("POST /forward/messages", &headers, &"x".repeat(bytes));
        pane.read_to_string(&mut answer).unwrap();
        assert!(
            answer.starts_with(&format!("HTTP/1.1 {status}")) && answer.contains(cause),
            "{answer}"
        );
    }
    listener.set_nonblocking(true).unwrap();
    assert_eq!(listener.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
}
#[test]
fn an_upstream_whose_certificate_is_not_trusted_gets_no_request() {
    let address =
        format!("https://localhost:{}", Served::start("untrusted", Options::default()).port);
    let answer = forwarding("tls", &address)
        .ask("GET /forward/index.html", &format!("Deskhand-Upstream: {address}\n"));
    assert!(
        answer.status == 502 && answer.text().contains("invalid peer certificate"),
        "{}",
        answer.text()
    );
}
