//! Takes the batches that the bridge relays, and delays or holds them if a fault says so.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use axum::extract::State;

use super::{Refusal, Server, Shared, bad_request, internal_error};
use crate::protocol::{Batches, Document, Purpose, Request};

pub async fn sync<D: Document>(State(server): Shared<D>, body: String) -> Result<String, Refusal> {
    // Office finishes a batch even if the pane has gone, so the batch must not be dropped with the
    // connection.
    tokio::spawn(run(server, body)).await.map_err(internal_error)?
}

async fn run<D: Document>(server: Arc<Server<D>>, body: String) -> Result<String, Refusal> {
    let inspect = server.with_host(move |host| {
        Request::parse(&body)
            .map(|request| (host.purpose(&request), host.faults.latency_ms, request))
    });
    let (purpose, latency, request) = inspect.await?.map_err(bad_request)?;
    if purpose != Purpose::Housekeeping {
        server.syncs.fetch_add(1, Ordering::SeqCst);
        if latency > 0 {
            tokio::time::sleep(Duration::from_millis(latency)).await;
        }
        hold(&server, purpose).await?;
    }
    server.change(move |host| host.execute(&request)).await
}

async fn hold<D>(server: &Server<D>, purpose: Purpose) -> Result<(), Refusal> {
    let passes = |hang: &Option<Batches>| hang.is_none_or(|held| !held.include(purpose));
    let mut hang = server.hang.subscribe();
    if !passes(&hang.borrow()) {
        server.held.fetch_add(1, Ordering::SeqCst);
        let released = hang.wait_for(passes).await.map(drop);
        server.held.fetch_sub(1, Ordering::SeqCst);
        released.map_err(internal_error)?;
    }
    Ok(())
}
