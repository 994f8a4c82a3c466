//! What *Check this Office* says about the pane itself, in every application.

use std::rc::Rc;

use deskhand_base::text::list;
use deskhand_base::{BaseUrl, Failure, Result};
use deskhand_session::ports::{Shelf, StorageError, Store};
use deskhand_session::self_test::PaneChecks;
use deskhand_tools::Host;
use deskhand_tools::self_test::Probe;
use leptos::prelude::{document, window};

use crate::browser::page;
use crate::browser::storage::IndexedDb;

const KEY_IS_KEPT: &str = "a CryptoKey is stored, and decrypts";

pub fn pane_checks(host: &Rc<dyn Host>) -> PaneChecks {
    let may_fail = "it may fail, unless office.js comes from the pane's server";
    let probes = vec![
        Probe::new("Keeping a key in IndexedDB", KEY_IS_KEPT, host, keeping_a_key),
        Probe::new("Storage shared between applications", "it may be shared or not", host, sharing)
            .by_hand("Run this check in another application: shared storage then names both."),
        Probe::new("The pane's certificate", "HTTPS, a secure context", &(), certificate),
        Probe::new("A cold start offline", may_fail, &(), offline)
            .by_hand("Quit Office, disconnect from the network, start Office and open the pane."),
    ];
    PaneChecks { user_agent: window().navigator().user_agent().unwrap_or_default(), probes }
}

/// A database of the check's own, beside the one with the user's keys and chats.
async fn scratch_store(host: &dyn Host) -> Result<IndexedDb> {
    let store = IndexedDb::open(&format!("{}check-", host.office().environment().partition)).await;
    if store.is_open() { Ok(store) } else { Err(Failure::host("IndexedDB does not open")) }
}

async fn keeping_a_key(host: Rc<dyn Host>) -> Result<String> {
    const SECRET: &str = "not a key";
    let store = scratch_store(&*host).await?;
    let address = BaseUrl::parse("https://check.invalid").map_err(Failure::invalid)?;
    let sealed = store.seal(&address, SECRET).await;
    let sealed = sealed.map_err(|_| Failure::host("WebCrypto makes no key"))?;
    let round_trip = async {
        let writing = store.begin()?;
        writing.put_opaque(Shelf::Secrets, "probe", sealed)?;
        writing.commit().await?;
        let stored = store.begin()?.opaque(Shelf::Secrets, "probe").await?;
        store.unseal(&address, stored.ok_or(StorageError)?).await
    };
    let works = round_trip.await.is_ok_and(|opened| opened == SECRET);
    Ok(if works { KEY_IS_KEPT } else { "IndexedDB opens, but keeps no CryptoKey" }.to_owned())
}

/// Each application leaves its name, for the next to find.
async fn sharing(host: Rc<dyn Host>) -> Result<String> {
    let store = scratch_store(&*host).await?;
    let application = host.info().name;
    let names = async {
        let transaction = store.begin()?;
        transaction.put_text(Shelf::Settings, application, application.to_owned())?;
        let names = transaction.texts_under(Shelf::Settings, "").await?;
        transaction.commit().await.map(|()| names)
    };
    let names = names.await.map_err(|_| Failure::host("IndexedDB opens, but cannot be written"))?;
    let partition = if host.office().environment().partition.is_empty() { "no" } else { "a" };
    Ok(format!("{partition} partitionKey; this storage has seen the check in {}", list(names, 3)))
}

async fn certificate((): ()) -> Result<String> {
    let scheme = if page::origin().starts_with("https:") { "HTTPS" } else { "HTTP" };
    let article = if window().is_secure_context() { "a" } else { "no" };
    Ok(format!("{scheme}, {article} secure context"))
}

async fn offline((): ()) -> Result<String> {
    let microsofts = document().query_selector("script[src^='https://appsforoffice.']");
    let source = if matches!(microsofts, Ok(Some(_))) { "Microsoft's" } else { "the pane's" };
    let network = if window().navigator().on_line() { "online" } else { "offline" };
    Ok(format!("office.js comes from {source} server; the web view is {network}"))
}
