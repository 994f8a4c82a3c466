//! The pane's files and an administrator's office.js, with their types, compression and caching.

use std::collections::HashMap;
use std::io::Write;
use std::path::{Component, Path, PathBuf};
use std::sync::OnceLock;

use flate2::Compression;
use flate2::write::GzEncoder;
use http_body_util::Either;
use hyper::body::Bytes;
use hyper::http::request::Parts;
use hyper::{Method, StatusCode, header};
use percent_encoding::percent_decode_str;
use ring::digest::{SHA256, digest};

use super::guard::SHORTCUTS;
use super::{Refusal, Response};
use crate::bundle::{Bundle, INDEX, OFFICE_JS, hex};

pub struct Files {
    bundle: HashMap<&'static str, File>,
    office_js: Option<PathBuf>,
}

struct File {
    bytes: Bytes,
    etag: String,
    compressed: OnceLock<Option<Bytes>>,
}

impl Files {
    pub fn new(mut bundle: Bundle, office_js: Option<PathBuf>) -> Self {
        if office_js.is_some() {
            bundle.use_own_office_js();
        }
        let bundle = bundle
            .files
            .into_iter()
            .map(|(name, bytes)| (name, File::new(Bytes::from_owner(bytes))));
        Self { bundle: bundle.collect(), office_js }
    }

    pub fn answer(&self, request: &Parts) -> Result<Response, Refusal> {
        if !matches!(request.method, Method::GET | Method::HEAD) {
            return Err((StatusCode::METHOD_NOT_ALLOWED, "Files can only be read.".to_owned()));
        }
        let path =
            percent_decode_str(request.uri.path().trim_start_matches('/')).decode_utf8_lossy();
        let name = if path.is_empty() { INDEX } else { &path };
        let response = match self.bundle.get(name) {
            Some(file) => file.respond(name, request),
            None => {
                let file = self
                    .office_file(name)
                    .ok_or((StatusCode::NOT_FOUND, format!("There is no file {name}.")))?;
                file.respond(name, request)
            }
        };
        response.map_err(|error| (StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))
    }

    fn office_file(&self, name: &str) -> Option<File> {
        let path = Path::new(name.strip_prefix(OFFICE_JS)?);
        // Joining a path that has a root or a drive would leave the folder.
        let is_inside =
            path.components().all(|component| matches!(component, Component::Normal(_)));
        let path = self.office_js.as_ref()?.join(path);
        if !is_inside || !path.is_file() {
            return None;
        }
        Some(File::new(std::fs::read(path).ok()?.into()))
    }
}

impl File {
    fn new(bytes: Bytes) -> Self {
        let etag = format!("W/\"{}\"", hex(&digest(&SHA256, &bytes).as_ref()[..12]));
        Self { bytes, etag, compressed: OnceLock::new() }
    }

    fn respond(&self, name: &str, request: &Parts) -> hyper::http::Result<Response> {
        let listed = |name| {
            let values =
                request.headers.get_all(name).iter().filter_map(|value| value.to_str().ok());
            values.flat_map(|value| value.split(',')).map(str::trim)
        };
        let kind = mime_guess::from_path(name).first_or_octet_stream();
        let is_image = kind.type_() == "image";
        let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
        // Office shows no ribbon icon that it may not cache. The rest is checked each time, as its
        // names never change.
        let mut response = hyper::Response::builder()
            .header(header::CONTENT_TYPE, format!("{kind}{charset}"))
            .header(header::CACHE_CONTROL, if is_image { "max-age=86400" } else { "no-cache" })
            .header(header::ETAG, &self.etag)
            .header(header::VARY, "Accept-Encoding");
        if name == SHORTCUTS {
            response = response.header(header::ACCESS_CONTROL_ALLOW_ORIGIN, "*");
        }
        if listed(header::IF_NONE_MATCH).any(|etag| etag == self.etag) {
            return response
                .status(StatusCode::NOT_MODIFIED)
                .body(Either::Left(Bytes::new().into()));
        }
        let may_compress = !is_image && listed(header::ACCEPT_ENCODING).any(is_gzip);
        let compressed = if may_compress { self.compressed() } else { None };
        match compressed {
            Some(bytes) => {
                response.header(header::CONTENT_ENCODING, "gzip").body(Either::Left(bytes.into()))
            }
            None => response.body(Either::Left(self.bytes.clone().into())),
        }
    }

    /// The file in gzip, or `None` where that would gain nothing.
    fn compressed(&self) -> Option<Bytes> {
        let compress = || {
            let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
            encoder.write_all(&self.bytes).ok()?;
            encoder
                .finish()
                .ok()
                .filter(|compressed| compressed.len() < self.bytes.len())
                .map(Bytes::from)
        };
        self.compressed.get_or_init(compress).clone()
    }
}

fn is_gzip(accepted: &str) -> bool {
    let (coding, weight) = accepted.split_once(';').unwrap_or((accepted, "q=1"));
    coding.trim() == "gzip"
        && weight.trim().trim_start_matches("q=").parse().is_ok_and(|weight: f32| weight > 0.0)
}
