//! What the check says about the pane itself, in every application.

use deskhand_base::BaseUrl;
use deskhand_base::text::list;
use deskhand_base::{Failure, Result};
use leptos::prelude::{document, window};

use crate::browser::storage::{Shelf, Storage, StorageError};
use crate::browser::{clock, page, vault};
use deskhand_office::{self, About};
use deskhand_tools::self_test::Probe;

pub fn about(application: &str) -> Vec<String> {
    let About { platform, version, display_language, content_language, sets, .. } = office::about();
    vec![
        format!("Deskhand {} in {application}", env!("CARGO_PKG_VERSION")),
        format!("Platform: {platform}"),
        format!("Office version: {version}"),
        format!("Requirement sets: {}", sets.join(", ")),
        format!("Locale: {display_language} (display), {content_language} (content)"),
        format!("Web view: {}", window().navigator().user_agent().unwrap_or_default()),
    ]
}

pub fn probes() -> Vec<Probe> {
    vec![
        Probe::new("Keeping a key in IndexedDB", "a CryptoKey is stored, and decrypts", key),
        Probe::new("Storage shared between applications", "it may be shared or not", sharing)
            .by_hand("Run this check in another application: shared storage then names both."),
        Probe::new("The pane's certificate", "HTTPS, a secure context", async || {
            let scheme = if page::origin().starts_with("https:") { "HTTPS" } else { "HTTP" };
            Ok(format!(
                "{scheme}, {} secure context",
                if window().is_secure_context() { "a" } else { "no" }
            ))
        }),
        Probe::new(
            "A cold start offline",
            "it may fail, unless office.js comes from the pane's server",
            offline,
        )
        .by_hand("Quit Office, disconnect from the network, start Office and open the pane."),
    ]
}

/// A database of the check's own, beside the one with the user's keys and chats.
async fn storage() -> Result<Storage> {
    // Some web views never answer the first opening (office-js #1281).
    let name = format!("{}check-", office::about().partition);
    let opened = clock::before(clock::sleep(10_000.0), Storage::open(&name)).await;
    opened.and_then(|opened| opened.ok()).ok_or_else(|| Failure::host("IndexedDB does not open"))
}

async fn key() -> Result<String> {
    const SECRET: &str = "not a key";
    let (storage, address) =
        (storage().await?, BaseUrl::parse("https://check.invalid").map_err(Failure::invalid)?);
    let sealed =
        vault::seal(&address, SECRET).await.map_err(|_| Failure::host("WebCrypto makes no key"))?;
    let round_trip = async {
        let writing = storage.begin()?;
        writing.put(Shelf::Secrets, "probe", sealed)?;
        writing.commit().await?;
        let stored = storage.begin()?.get(Shelf::Secrets, "probe").await?;
        vault::open(&address, stored.ok_or(StorageError)?).await
    };
    let works = round_trip.await.is_ok_and(|opened| opened == SECRET);
    Ok(if works {
        "a CryptoKey is stored, and decrypts"
    } else {
        "IndexedDB opens, but keeps no CryptoKey"
    }
    .to_owned())
}

/// Each application leaves its name, for the next to find.
async fn sharing() -> Result<String> {
    let (storage, application) =
        (storage().await?, office::start().await.map(|it| it.application).unwrap_or_default());
    let names = async {
        let transaction = storage.begin()?;
        transaction.put(Shelf::Settings, &application, &application)?;
        let names = transaction.texts(Shelf::Settings).await?;
        transaction.commit().await.map(|()| names)
    };
    let names = names.await.map_err(|_| Failure::host("IndexedDB opens, but cannot be written"))?;
    let partition = if office::about().partition.is_empty() { "no" } else { "a" };
    Ok(format!("{partition} partitionKey; this storage has seen the check in {}", list(names, 3)))
}

async fn offline() -> Result<String> {
    let is_microsofts = document()
        .query_selector("script[src^='https://appsforoffice.']")
        .is_ok_and(|it| it.is_some());
    let source = if is_microsofts { "Microsoft's" } else { "the pane's" };
    let network = if window().navigator().on_line() { "online" } else { "offline" };
    Ok(format!("office.js comes from {source} server; the web view is {network}"))
}
