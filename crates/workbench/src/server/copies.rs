//! The copies of the document that `getFileAsync` opens, and that stay in memory until
//! `closeAsync`.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard, PoisonError};

use axum::Json;
use axum::extract::{Path, Query, State};
use axum::http::StatusCode;
use serde::Deserialize;
use serde_json::{Value, json};

use super::control::parse;
use super::{Refusal, Shared, bad_request, internal_error};
use crate::libreoffice;
use crate::protocol::Document;

const MAX_OPEN_FILES: usize = 2;
const MAX_SLICE_BYTES: usize = 4 << 20;

#[derive(Default)]
pub struct Copies(Mutex<Table>);

#[derive(Default)]
struct Table {
    open: HashMap<u64, Vec<u8>>,
    issued: u64,
}

impl Copies {
    fn lock(&self) -> MutexGuard<'_, Table> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn count(&self) -> usize {
        self.lock().open.len()
    }
}

impl Table {
    fn check_room(&self) -> Result<(), Refusal> {
        if self.open.len() < MAX_OPEN_FILES {
            Ok(())
        } else {
            Err((
                StatusCode::CONFLICT,
                format!("{MAX_OPEN_FILES} files are open already; close one first"),
            ))
        }
    }
}

fn not_open(handle: u64) -> Refusal {
    (StatusCode::NOT_FOUND, format!("the file {handle} is not open"))
}

pub async fn open<D: Document>(
    State(server): Shared<D>,
    body: String,
) -> Result<Json<Value>, Refusal> {
    #[derive(Deserialize)]
    #[serde(tag = "type", rename_all = "lowercase")]
    enum Format {
        Compressed,
        Pdf,
    }
    let format: Format = parse(&body)?;
    server.copies.lock().check_room()?;
    let (file, empty_pdf) =
        server.with_host(|host| (host.document.save(), host.document.gives_empty_pdf())).await?;
    let file = file.map_err(internal_error)?;
    let bytes = match format {
        Format::Compressed => file,
        Format::Pdf if empty_pdf => Vec::new(),
        Format::Pdf => {
            let converted =
                tokio::task::spawn_blocking(move || libreoffice::pdf(&file, D::EXTENSION)).await;
            converted.map_err(internal_error)?.map_err(internal_error)?
        }
    };
    let mut table = server.copies.lock();
    // Others may have been opened in the meantime.
    table.check_room()?;
    table.issued += 1;
    let handle = table.issued;
    let size = bytes.len();
    table.open.insert(handle, bytes);
    Ok(Json(json!({"handle": handle, "size": size})))
}

#[derive(Deserialize)]
pub struct Slice {
    offset: usize,
    size: usize,
}

pub async fn slice<D: Document>(
    State(server): Shared<D>,
    Path(handle): Path<u64>,
    Query(Slice { offset, size }): Query<Slice>,
) -> Result<Vec<u8>, Refusal> {
    if !(1..=MAX_SLICE_BYTES).contains(&size) {
        return Err(bad_request(format!("a slice has from 1 to {MAX_SLICE_BYTES} bytes")));
    }
    let table = server.copies.lock();
    let bytes = table.open.get(&handle).ok_or_else(|| not_open(handle))?;
    let rest = bytes.get(offset..).filter(|rest| !rest.is_empty());
    let rest = rest.ok_or_else(|| bad_request("the slice is past the end of the file"))?;
    Ok(rest[..size.min(rest.len())].to_vec())
}

pub async fn close<D: Document>(
    State(server): Shared<D>,
    Path(handle): Path<u64>,
) -> Result<Json<Value>, Refusal> {
    let closed = server.copies.lock().open.remove(&handle);
    closed.map(|_| Json(json!({}))).ok_or_else(|| not_open(handle))
}
