//! `deskhand serve`: HTTPS on the loopback interface. It logs nothing.

mod files;
mod forward;
mod guard;
mod listen;

use std::convert::Infallible;
use std::net::TcpListener;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use deskhand_base::launcher::{DESCRIPTION, FORWARD, Launcher, REFUSAL};
use http_body_util::{Either, Full};
use hyper::body::{Bytes, Incoming};
use hyper::header::{self, HeaderValue};
use hyper::service::service_fn;
use hyper::{Request, StatusCode};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::time::{sleep, timeout};
use tokio_rustls::TlsAcceptor;

use self::files::Files;
use self::forward::Forward;
pub use self::guard::climbs;
pub use self::listen::listen;
use crate::bundle::Bundle;
use crate::folder::{self, Access, DataFolder};
use crate::identity::Identity;
use crate::manifest::{self, Address};
use crate::options::Options;
use crate::presence::{Presence, Serving};

const HANDSHAKE_TIMEOUT: Duration = Duration::from_secs(30);
const PAUSE: Duration = Duration::from_millis(500);

type Response = hyper::Response<Either<Full<Bytes>, Incoming>>;

/// A status and the message that explains it.
type Refusal = (StatusCode, String);

pub struct Server {
    listeners: Vec<TcpListener>,
    routes: Arc<Routes>,
    tls: TlsAcceptor,
    presence: Presence,
}

struct Routes {
    port: u16,
    files: Files,
    forward: Forward,
}

impl Server {
    pub fn open(mut bundle: Bundle, folder: &DataFolder, options: Options) -> Result<Self> {
        let listeners = listen(options.port)?;
        let port = listeners[0].local_addr()?.port();
        let version = bundle.version();
        let identity = load_or_create_identity(folder)?;
        if let Some(warning) = identity.warning() {
            eprintln!("The certificate {warning}. Run `deskhand install` to renew it.");
        }
        let description = Launcher {
            version: version.clone(),
            expires: identity.expires,
            forwards: options.forwards.clone(),
        };
        bundle.put(DESCRIPTION, serde_json::to_string(&description)?);
        bundle.place_at(&Address::local(port));
        bundle.put("manifest.xml", manifest::render(&Address::local(port), options.is_plain));
        let routes = Routes {
            port,
            files: Files::new(bundle, options.office_js),
            forward: Forward::new(options.forwards)?,
        };
        let tls = Arc::new(identity.tls()?).into();
        let presence = Presence::announce(
            folder,
            port,
            &Serving { version, thumbprint: identity.thumbprint()? },
        )?;
        Ok(Self { listeners, routes: Arc::new(routes), tls, presence })
    }

    pub fn port(&self) -> u16 {
        self.routes.port
    }

    pub fn address(&self) -> Address {
        Address::local(self.port())
    }

    /// Serves until `install` or `uninstall` dismisses it.
    pub fn run(self) -> Result<()> {
        let runtime =
            tokio::runtime::Builder::new_multi_thread().worker_threads(2).enable_all().build()?;
        for listener in self.listeners {
            listener.set_nonblocking(true)?;
            let _runtime_guard = runtime.enter();
            runtime.spawn(accept(listener.try_into()?, self.tls.clone(), self.routes.clone()));
        }
        while !self.presence.is_dismissed() {
            std::thread::sleep(PAUSE);
        }
        // The port must be free by the time that the presence ends.
        runtime.shutdown_timeout(HANDSHAKE_TIMEOUT);
        Ok(())
    }
}

fn load_or_create_identity(folder: &DataFolder) -> Result<Identity> {
    if let Some(identity) = Identity::load(folder)? {
        return Ok(identity);
    }
    let identity = Identity::generate()?;
    folder::write(&folder.certificate(), identity.certificate.as_bytes(), Access::Public)?;
    folder::write(&folder.identity(), &serde_json::to_vec(&identity)?, Access::Private)?;
    eprintln!("Made the certificate {}. Nothing trusts it yet.", folder.certificate().display());
    Ok(identity)
}

async fn accept(listener: tokio::net::TcpListener, tls: TlsAcceptor, routes: Arc<Routes>) {
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            // An error here, such as too many open files, passes by itself.
            sleep(PAUSE).await;
            continue;
        };
        // A reply streams in small pieces, and none should wait for the next.
        stream.set_nodelay(true).ok();
        let handshake = timeout(HANDSHAKE_TIMEOUT, tls.accept(stream));
        let routes = routes.clone();
        tokio::spawn(async move {
            let Ok(Ok(stream)) = handshake.await else { return };
            let service = service_fn(|request| routes.clone().answer(request));
            let mut http = hyper::server::conn::http1::Builder::new();
            http.timer(TokioTimer::new())
                .serve_connection(TokioIo::new(stream), service)
                .await
                .ok();
        });
    }
}

impl Routes {
    async fn answer(self: Arc<Self>, request: Request<Incoming>) -> Result<Response, Infallible> {
        let mut response = self.route(request).await.unwrap_or_else(refuse);
        guard::secure(response.headers_mut());
        Ok(response)
    }

    async fn route(self: Arc<Self>, request: Request<Incoming>) -> Result<Response, Refusal> {
        guard::admit(&request, self.port)?;
        let target = request.uri().path_and_query().map_or("", |target| target.as_str()).to_owned();
        match target.strip_prefix(&format!("/{FORWARD}")).filter(|rest| rest.starts_with('/')) {
            Some(rest) => self.forward.pass(rest, request).await,
            None => {
                let (request, _) = request.into_parts();
                let answer = tokio::task::spawn_blocking(move || self.files.answer(&request));
                answer
                    .await
                    .map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?
            }
        }
    }
}

fn refuse((status, message): Refusal) -> Response {
    let mut response = Response::new(Either::Left(message.into()));
    *response.status_mut() = status;
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("text/plain; charset=utf-8"));
    headers.insert(REFUSAL, HeaderValue::from_static("1"));
    response
}
