//! The API through which tests and the workbench page act as the user, switch faults on and look at
//! the document.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::Json;
use axum::extract::{Query, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::{Refusal, Server, Shared, bad_request, internal_error};
use crate::protocol::{Document, Faults};

type Answer = Result<Json<Value>, Refusal>;

/// Unlike axum's extractor, this does not insist on a content type, which makes `curl -d` enough.
pub fn parse<T: DeserializeOwned>(body: &str) -> Result<T, Refusal> {
    serde_json::from_str(body)
        .map_err(|error| bad_request(format!("the body is not as expected: {error}")))
}

async fn as_user<D: Document>(
    server: Arc<Server<D>>,
    act: impl FnOnce(&mut D) -> anyhow::Result<()> + Send + 'static,
) -> Answer {
    let outcome = server.with_host(|host| act(&mut host.document)).await?;
    server.redraw();
    outcome.map(|()| Json(json!({}))).map_err(bad_request)
}

pub async fn select<D: Document>(State(server): Shared<D>, body: String) -> Answer {
    #[derive(Deserialize)]
    struct Body {
        r#ref: String,
    }
    let body: Body = parse(&body)?;
    as_user(server, move |document| document.select(&body.r#ref)).await
}

pub async fn type_text<D: Document>(State(server): Shared<D>, body: String) -> Answer {
    #[derive(Deserialize)]
    struct Body {
        r#ref: String,
        text: String,
    }
    let body: Body = parse(&body)?;
    as_user(server, move |document| document.type_text(&body.r#ref, &body.text)).await
}

/// Answers with the selection, which some actions move to what they added.
pub async fn act<D: Document>(State(server): Shared<D>, body: String) -> Answer {
    let action: Value = parse(&body)?;
    as_user(Arc::clone(&server), move |document| document.act(action)).await.map(drop)?;
    let selection = server.with_host(|host| host.document.selection()).await?;
    Ok(Json(json!({ "selection": selection })))
}

pub async fn track<D: Document>(State(server): Shared<D>, body: String) -> Answer {
    #[derive(Deserialize)]
    struct Body {
        on: bool,
    }
    let body: Body = parse(&body)?;
    as_user(server, move |document| document.track(body.on)).await
}

pub async fn faults<D: Document>(State(server): Shared<D>, body: String) -> Answer {
    let faults: Faults = parse(&body)?;
    let hang = faults.hang;
    server.with_host(|host| host.faults = faults).await?;
    server.hang.send_replace(hang);
    Ok(Json(json!({})))
}

/// The bridge reports here what it cannot do itself.
pub async fn unimplemented<D: Document>(State(server): Shared<D>, what: String) -> Answer {
    server.with_host(|host| host.unimplemented.insert(what)).await?;
    Ok(Json(json!({})))
}

pub async fn stats<D: Document>(State(server): Shared<D>) -> Answer {
    let syncs = server.syncs.load(Ordering::SeqCst);
    let held = server.held.load(Ordering::SeqCst);
    let open_files = server.copies.count();
    let stats = server.with_host(move |host| {
        json!({
            "syncs": syncs,
            "writes": host.writes,
            "held": held,
            "open_files": open_files,
            "lacks": host.document.lacks(),
            "selection": host.document.selection(),
            "unimplemented": host.unimplemented,
        })
    });
    stats.await.map(Json)
}

pub async fn file<D: Document>(State(server): Shared<D>) -> Result<Response, Refusal> {
    let bytes = server.with_host(|host| host.document.save()).await?.map_err(internal_error)?;
    let kind = mime_guess::from_path(&server.site.file_name).first_or_octet_stream();
    Ok(([(header::CONTENT_TYPE, kind.as_ref())], bytes).into_response())
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wanted {
    sheet: Option<String>,
    values: Option<String>,
}

pub async fn workbook<D: Document>(
    State(server): Shared<D>,
    Query(wanted): Query<Wanted>,
) -> Answer {
    let dump = server.with_host(move |host| {
        host.document.dump(wanted.sheet.as_deref(), wanted.values.is_some())
    });
    dump.await?.map(Json).map_err(bad_request)
}

#[derive(Deserialize)]
pub struct Drawn {
    revision: Option<u64>,
}

/// What the page draws, or no content if it already has this revision.
pub async fn view<D: Document>(
    State(server): Shared<D>,
    Query(drawn): Query<Drawn>,
) -> Result<Response, Refusal> {
    let revision = server.revision.load(Ordering::SeqCst);
    if drawn.revision == Some(revision) {
        return Ok(StatusCode::NO_CONTENT.into_response());
    }
    let (document, selection, lacks) = server
        .with_host(|host| (host.document.view(), host.document.selection(), host.document.lacks()))
        .await?;
    let site = &server.site;
    let view = json!({
        "revision": revision,
        "app": D::APP,
        "fileName": site.file_name,
        "profile": site.profile.name(),
        "lacks": lacks,
        "selection": selection,
        "document": document,
    });
    Ok(Json(view).into_response())
}
