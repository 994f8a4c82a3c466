//! The HTTP server, on the loopback interface only.

mod control;
mod copies;
mod files;
mod sync;
mod visibility;

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Context;
use axum::Router;
use axum::extract::{DefaultBodyLimit, Request, State};
use axum::http::{HeaderValue, StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::{get, post};
use clap::ValueEnum;
use tokio::net::TcpListener;
use tokio::sync::watch;

use crate::profile::Profile;
use crate::protocol::{Batches, Document, Host};

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Theme {
    Light,
    Dark,
}

/// What the server serves besides the document.
pub struct Site {
    pub file_name: String,
    pub pane: PathBuf,
    pub office_js: PathBuf,
    /// The application's typings, as JSON text.
    pub typings: String,
    pub profile: Profile,
    pub theme: Theme,
}

struct Server<D> {
    host: Mutex<Host<D>>,
    site: Site,
    /// Mirrors the `hang` fault, so that held batches can wait for it to change.
    hang: watch::Sender<Option<Batches>>,
    copies: copies::Copies,
    visibility: visibility::Visibility,
    syncs: AtomicUsize,
    held: AtomicUsize,
    /// Rises whenever the page may need drawing again.
    revision: AtomicU64,
}

type Shared<D> = State<Arc<Server<D>>>;

/// A status and the message that explains it.
type Refusal = (StatusCode, String);

impl<D: Document> Server<D> {
    /// Works on the host off the async threads, since a batch can take seconds.
    async fn with_host<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut Host<D>) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let server = Arc::clone(self);
        let task = move || work(&mut server.host.lock().unwrap_or_else(PoisonError::into_inner));
        tokio::task::spawn_blocking(task).await.map_err(internal_error)
    }

    /// Like [`Server::with_host`], for work that may change the document or its selection.
    async fn change<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&mut Host<D>) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let server = Arc::clone(self);
        self.with_host(move |host| {
            let before = (host.writes, host.document.selection());
            let result = work(host);
            if before != (host.writes, host.document.selection()) {
                server.redraw();
            }
            result
        })
        .await
    }

    fn redraw(&self) {
        self.revision.fetch_add(1, Ordering::SeqCst);
    }
}

fn internal_error(error: impl std::fmt::Display) -> Refusal {
    (StatusCode::INTERNAL_SERVER_ERROR, format!("the workbench failed: {error:#}"))
}

fn bad_request(error: impl std::fmt::Display) -> Refusal {
    (StatusCode::BAD_REQUEST, format!("{error:#}"))
}

/// Prints the address once it is listening, and serves until the process ends.
pub async fn serve<D: Document>(host: Host<D>, site: Site, port: u16) -> anyhow::Result<()> {
    let loader = site.office_js.join("office.js");
    anyhow::ensure!(loader.is_file(), "cannot find {}; run `npm ci`", loader.display());
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .await
        .with_context(|| format!("cannot listen on port {port}"))?;
    let port = listener.local_addr()?.port();
    let (copies, visibility, syncs, held, revision) = Default::default();
    let server = Server {
        host: Mutex::new(host),
        site,
        hang: watch::Sender::new(None),
        copies,
        visibility,
        syncs,
        held,
        revision,
    };
    let router = Router::new()
        .route("/", get(files::page))
        .route("/page/{name}", get(files::page_asset))
        .route("/pane", get(Redirect::temporary("/pane/")))
        .route("/pane/", get(files::pane_index))
        .route("/pane/{*path}", get(files::pane))
        .route("/office-js/{*path}", get(files::office_js))
        .route("/favicon.ico", get(StatusCode::NO_CONTENT))
        .route("/api/sync", post(sync::sync))
        .route("/api/copies", post(copies::open))
        .route("/api/copies/{handle}", get(copies::slice).delete(copies::close))
        .route("/api/visibility", get(visibility::get).post(visibility::set))
        .route("/api/unimplemented", post(control::unimplemented))
        .route("/api/view", get(control::view))
        .route("/api/file", get(control::file))
        .route("/api/workbook", get(control::workbook))
        .route("/api/stats", get(control::stats))
        .route("/api/select", post(control::select))
        .route("/api/type", post(control::type_text))
        .route("/api/act", post(control::act))
        .route("/api/track", post(control::track))
        .route("/api/faults", post(control::faults))
        .layer(DefaultBodyLimit::disable())
        .layer(middleware::from_fn_with_state(port, guard))
        .with_state(Arc::new(server));
    println!("http://127.0.0.1:{port}/");
    Ok(axum::serve(listener, router).await?)
}

/// Any web page can send requests to a loopback port, and can read the answers after rebinding its
/// own name to it.
async fn guard(State(port): State<u16>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let header = |name: &str| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let is_ours = |authority: &str| {
        let (name, given) = authority.rsplit_once(':').unwrap_or((authority, "80"));
        matches!(name, "127.0.0.1" | "localhost") && given.parse() == Ok(port)
    };
    if !header("host").is_some_and(is_ours) {
        return (StatusCode::FORBIDDEN, "the workbench answers only to 127.0.0.1 and localhost")
            .into_response();
    }
    let foreign =
        header("origin").is_some_and(|origin| !origin.strip_prefix("http://").is_some_and(is_ours));
    if foreign && request.uri().path().starts_with("/api/") {
        return (StatusCode::FORBIDDEN, "the workbench takes no API calls from other sites")
            .into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
        .headers_mut()
        .insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    response
}
