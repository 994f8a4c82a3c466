//! Serves the workbench page, the add-in and office.js. What is added to Microsoft's files exists
//! only in memory.

use std::path::{Component, Path as FilePath};

use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde_json::{Map, json};

use super::{Refusal, Shared, Site, Theme};
use crate::protocol::Document;

const HOSTED_LOADER: &str = "https://appsforoffice.microsoft.com/lib/1/hosted/office.js";
const OUR_LOADER: &str = "/office-js/office.js";

const BRIDGE: &str = include_str!("../../web/bridge.js");
const NEWER_API: &str = include_str!("../../web/newer-api.js");
const PAGE: &str = include_str!("../../web/page/index.html");
const PAGE_ASSETS: &[(&str, &str)] = &[
    ("page.css", include_str!("../../web/page/page.css")),
    ("main.js", include_str!("../../web/page/main.js")),
    ("actions.js", include_str!("../../web/page/actions.js")),
    ("toolbar.js", include_str!("../../web/page/toolbar.js")),
    ("dom.js", include_str!("../../web/page/dom.js")),
    ("word.js", include_str!("../../web/page/word.js")),
    ("excel.js", include_str!("../../web/page/excel.js")),
    ("powerpoint.js", include_str!("../../web/page/powerpoint.js")),
];

fn respond(name: &str, body: impl IntoResponse) -> Response {
    let kind = mime_guess::from_path(name).first_or_octet_stream();
    let charset = if kind.type_() == "text" { "; charset=utf-8" } else { "" };
    ([(header::CONTENT_TYPE, format!("{kind}{charset}"))], body).into_response()
}

fn not_found(path: &str) -> Refusal {
    (StatusCode::NOT_FOUND, format!("there is no file {path}"))
}

async fn read(folder: &FilePath, path: &str) -> Result<Vec<u8>, Refusal> {
    if !FilePath::new(path).components().all(|component| matches!(component, Component::Normal(_)))
    {
        return Err(not_found(path));
    }
    tokio::fs::read(folder.join(path)).await.map_err(|_| not_found(path))
}

pub async fn page<D: Document>(State(server): Shared<D>) -> Response {
    let theme = if server.site.theme == Theme::Dark { "dark" } else { "light" };
    respond(
        "index.html",
        PAGE.replace(r#"data-theme="light""#, &format!(r#"data-theme="{theme}""#)),
    )
}

pub async fn page_asset(Path(name): Path<String>) -> Result<Response, Refusal> {
    let (_, text) =
        PAGE_ASSETS.iter().find(|(known, _)| *known == name).ok_or_else(|| not_found(&name))?;
    Ok(respond(&name, *text))
}

pub async fn pane_index<D: Document>(server: Shared<D>) -> Result<Response, Refusal> {
    pane(server, Path("index.html".into())).await
}

pub async fn pane<D: Document>(
    State(server): Shared<D>,
    Path(path): Path<String>,
) -> Result<Response, Refusal> {
    let bytes = read(&server.site.pane, &path).await?;
    Ok(match path.as_str() {
        "index.html" => {
            respond(&path, String::from_utf8_lossy(&bytes).replace(HOSTED_LOADER, OUR_LOADER))
        }
        _ => respond(&path, bytes),
    })
}

pub async fn office_js<D: Document>(
    State(server): Shared<D>,
    Path(path): Path<String>,
) -> Result<Response, Refusal> {
    let site = &server.site;
    let mut bytes = read(&site.office_js, &path).await?;
    if path == "office.js" {
        let options = bridge_options(site, D::APP, server.visibility.is_visible());
        bytes.splice(0..0, call(BRIDGE, "installBridge", &options).into_bytes());
    } else if path.ends_with("-win32-16.01.js") {
        // Riding in the bundle's own response puts the additions ahead of `Office.onReady`.
        let arguments =
            format!("{}, {}, {}", json!(D::APP), json!(site.profile.platform()), site.typings);
        bytes.extend(call(NEWER_API, "modernise", &arguments).into_bytes());
    }
    Ok(respond(&path, bytes))
}

/// Turns a module that exports one function into a classic script that calls it.
fn call(module: &str, function: &str, arguments: &str) -> String {
    format!(
        "\n;(() => {{\n{}\n{function}({arguments});\n}})();\n",
        module.replacen("export function", "function", 1)
    )
}

fn bridge_options(site: &Site, app: &str, visible: bool) -> String {
    let sets: Map<_, _> = site
        .profile
        .sets(app)
        .into_iter()
        .map(|(set, version)| (set.into(), version.into()))
        .collect();
    let (body, control, text) = match site.theme {
        Theme::Light => (0xffffff, 0xf5f5f5, 0x242424),
        Theme::Dark => (0x262626, 0x333333, 0xffffff),
    };
    let theme = json!({
        "bodyBackgroundColor": body,
        "bodyForegroundColor": text,
        "controlBackgroundColor": control,
        "controlForegroundColor": text,
    });
    let url = format!("/workbench/{}", site.file_name);
    json!({"app": app, "sets": sets, "theme": theme, "url": url, "visible": visible}).to_string()
}
