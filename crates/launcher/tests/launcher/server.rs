use std::fs;
use std::io::Read;
use std::net::TcpListener;

use deskhand_launcher::bundle::Bundle;
use deskhand_launcher::folder::DataFolder;
use deskhand_launcher::identity::Identity;
use deskhand_launcher::options::{Changes, Options, upstream};
use deskhand_launcher::server::Server;

use crate::{Served, bundle, refusal, scratch};

#[test]
fn files_have_their_types_compression_caching_and_guards() {
    let served = Served::start("files", Options::default());
    for (path, kind, caching) in [
        ("/", "text/html; charset=utf-8", "no-cache"),
        ("/index.html?_host_Info=Word", "text/html; charset=utf-8", "no-cache"),
        ("/deskhand.js", "text/javascript; charset=utf-8", "no-cache"),
        ("/deskhand_bg.wasm", "application/wasm", "no-cache"),
        ("/assets/icons/icon-32.png", "image/png", "max-age=86400"),
        ("/identity.json", "text/plain; charset=utf-8", "no-store"),
    ] {
        let answer = served.ask(&format!("GET {path}"), "");
        assert_eq!(
            [answer.header("content-type"), answer.header("cache-control")],
            [Some(kind), Some(caching)]
        );
        assert_eq!(answer.header("x-content-type-options"), Some("nosniff"));
        assert!(
            answer
                .header("content-security-policy")
                .unwrap()
                .starts_with("frame-ancestors 'self' https://")
        );
    }

    let packed = served.ask("GET /deskhand_bg.wasm", "Accept-Encoding: br, gzip\n");
    let mut bytes = Vec::new();
    flate2::read::GzDecoder::new(&packed.body[..]).read_to_end(&mut bytes).unwrap();
    assert_eq!((packed.header("content-encoding"), &bytes[..]), (Some("gzip"), &[0; 5_000][..]));
    assert_eq!(served.ask("GET /deskhand_bg.wasm", "Accept-Encoding: gzip;q=0\n").body, bytes);
    let known = format!("If-None-Match: {}\n", packed.header("etag").unwrap().to_uppercase());
    assert_eq!(
        ["/deskhand_bg.wasm", "/"].map(|path| served.ask(&format!("GET {path}"), &known).status),
        [304, 200]
    );

    let manifest = served.ask("GET /manifest.xml", "");
    assert!(manifest.text().contains(&format!("\"https://localhost:{}/index.html\"", served.port)));
}

#[test]
fn what_is_foreign_or_climbs_is_refused_with_its_cause() {
    let copy = scratch("office-js");
    fs::create_dir(copy.join("dist")).unwrap();
    fs::write(copy.join("dist/office.js"), "the copy").unwrap();
    fs::write(copy.join("secret.txt"), "secret").unwrap();
    let served = Served::start(
        "guards",
        Options { office_js: Some(copy.join("dist")), ..Options::default() },
    );
    let absolute = format!("GET /office-js/{}", copy.join("secret.txt").display());
    for (line, headers, status, text) in [
        ("GET /office-js/office.js", "Origin: https://localhost:PORT\n", 200, "the copy"),
        ("GET /", "Host: 127.0.0.1:PORT\n", 200, r#"src="office-js/office.js""#),
        ("GET /", "Host: other.test:PORT\n", 403, "only to the name localhost"),
        ("GET /", "Host: localhost.other.test:PORT\n", 403, "only to the name localhost"),
        ("GET /", "Host: localhost\n", 403, "only to the name localhost"),
        ("GET /assets/launcher.json", "Origin: https://other.test\n", 403, "other sites"),
        ("GET /", "Origin: http://localhost:PORT\n", 403, "other sites"),
        ("OPTIONS /forward/models", "Origin: null\n", 403, "other sites"),
        ("GET /assets/shortcuts.json", "Origin: https://other.test\n", 200, "AskDeskhand"),
        ("GET /office-js/../secret.txt", "", 400, "`..`"),
        ("GET /office-js/%2e%2E%2fsecret.txt", "", 400, "`..`"),
        ("GET /office-js/a%5Cb", "", 400, "backslash"),
        ("GET /office-js/", "", 404, "no file"),
        ("POST /", "", 405, "only be read"),
    ] {
        let answer = served.ask(line, headers);
        assert!(
            answer.status == status && answer.text().contains(text),
            "{line} {headers}: {}",
            answer.text()
        );
    }
    if cfg!(unix) && !absolute.contains(' ') {
        assert_eq!(served.ask(&absolute, "").status, 404);
    }
    assert!(!served.ask("GET /", "").text().contains("microsoft.com"));
}

#[test]
fn the_certificate_is_made_once_for_localhost_and_is_no_authority() {
    let served = Served::start("certificate", Options::default());
    let identity = Identity::load(&served.folder).unwrap().unwrap();
    let left = identity.expires - time::OffsetDateTime::now_utc().unix_timestamp();
    assert!((822..=823).contains(&(left / 86_400)));
    assert!(
        served
            .ask("GET /assets/launcher.json", "")
            .text()
            .contains(&format!("\"expires\":{}", identity.expires))
    );
    // The client of these tests refuses an authority's certificate from a server, and one for
    // another name or use.
    assert_eq!(fs::read_to_string(served.folder.certificate()).unwrap(), identity.certificate);
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::MetadataExt::mode(&fs::metadata(served.folder.identity()).unwrap())
            & 0o077,
        0
    );

    Server::open(bundle(), &served.folder, Options { port: 0, ..Options::default() }).unwrap();
    assert_eq!(Identity::load(&served.folder).unwrap().unwrap().certificate, identity.certificate);
}

#[test]
fn what_keeps_it_from_serving_is_named() {
    let root = scratch("refusals");
    let open = |name: &str, port| {
        let folder = DataFolder::new(Some(&root.join(name))).unwrap();
        refusal(Server::open(bundle(), &folder, Options { port, ..Options::default() }))
    };
    for taken in ["127.0.0.1:0", "[::1]:0"].map(TcpListener::bind).iter().flatten() {
        let port = taken.local_addr().unwrap().port();
        assert!(open("busy", port).starts_with(&format!("port {port} is in use")));
    }
    // Permissions would not stop root.
    fs::write(root.join("file"), "").unwrap();
    assert!(
        open("file/data", 0).starts_with(&format!("cannot write {}", root.join("file").display()))
    );
    fs::write(root.join("identity.json"), r#"{"certificate": "", "key": "", "expires": 0}"#)
        .unwrap();
    assert!(open("", 0).contains("identity.json is damaged. Run `deskhand install`"));
    assert!(refusal(Bundle::new(&[])).contains("holds no pane"));
}

#[test]
fn options_stay_until_they_are_changed() {
    let copy = scratch("options");
    let given = || Changes { office_js: Some(copy.clone()), ..Changes::default() };
    assert!(refusal(Options::default().with(given())).contains("there is no office.js in"));
    fs::write(copy.join("office.js"), "").unwrap();

    let forward = vec![upstream("HTTP://Model.test:81/v1/chat/completions").unwrap()];
    let first = Options::default()
        .with(Changes { port: Some(5), forward, plain: true, ..given() })
        .unwrap();
    assert_eq!(first.forwards[0].to_string(), "http://model.test:81/v1");
    assert_eq!(first.clone().with(Changes::default()).unwrap(), first);
    let cleared = first.with(Changes {
        no_forward: true,
        no_office_js: true,
        no_plain: true,
        ..Changes::default()
    });
    assert_eq!(cleared.unwrap(), Options { port: 5, ..Options::default() });

    for typed in [
        "model.test",
        "http://me@a.test",
        "http://a.test/v1/..",
        "http://a.test:99999",
        "http://é.test",
    ] {
        assert!(upstream(typed).is_err(), "{typed}");
    }
}
