//! Requests to a provider, with their time limits and their diagnosis.

mod probe;

use deskhand_agent::providers::{
    Client, Decoder, Delta, ErrorKind, Finish, NoResponse, Optional, ProviderError, Reply, Request,
};
use futures::StreamExt;

pub use self::probe::{list_models, test_connection};
use crate::ports::{Ports, Response, before};

const MAX_ERROR_BYTES: usize = 100_000;
const MAX_SILENCE_MS: f64 = 120_000.0;
const MAX_STREAM_MS: f64 = 600_000.0;
const MAX_PROBE_MS: f64 = 5_000.0;

const TOO_LONG: &str = "The reply was not finished after 10 minutes, and was stopped. \
                        Lower the reasoning effort, or ask for less at a time.";
const SILENT: &str = "The provider sent nothing for 120 seconds, so the request was stopped. \
                      Retry, or choose a faster model.";
const NO_LAUNCHER: &str = "The deskhand program, which forwards this address, does not answer. \
                           Run `deskhand doctor`.";

pub(crate) enum RequestEvent<'a> {
    Sending(&'a Request),
    Delta(Delta),
    /// The provider refused this part, and the request goes again without it.
    LeftOut(Optional),
}

/// Streams one reply. An error in it names its cause and its remedy.
pub(crate) async fn ask(
    ports: &Ports,
    client: &mut Client,
    build: &dyn Fn(&Client) -> Request,
    tell: &dyn Fn(RequestEvent),
) -> Reply {
    loop {
        let request = build(client);
        let mut decoder = Decoder::new(client.connection.protocol);
        tell(RequestEvent::Sending(&request));
        let streaming = stream(ports, client, &request, &mut decoder, tell);
        match before(ports.clock.sleep(MAX_STREAM_MS), streaming).await {
            Some(Ok(())) => {}
            Some(Err(error)) => decoder.fail(error),
            None => decoder.fail(ProviderError::new(ErrorKind::TimedOut, TOO_LONG)),
        }
        let (last_deltas, reply) = decoder.finish();
        for delta in last_deltas {
            tell(RequestEvent::Delta(delta));
        }
        let reply = client.connection.conclude(reply);
        let Finish::Error(error) = &reply.finish else { return reply };
        match Optional::refused_in(error, &request.optional) {
            Some(part) if reply.text.is_empty() => {
                client.refused.insert(part);
                tell(RequestEvent::LeftOut(part));
            }
            _ => return Reply { finish: Finish::Error(client.diagnose(error.clone())), ..reply },
        }
    }
}

async fn stream(
    ports: &Ports,
    client: &Client,
    request: &Request,
    decoder: &mut Decoder,
    tell: &dyn Fn(RequestEvent),
) -> Result<(), ProviderError> {
    let mut response = open(ports, client, request).await?;
    // The decoder itself tells a stream that broke off from one that ended.
    while !decoder.is_done()
        && let Some(bytes) = unless_silent(ports, response.chunks.next()).await?
    {
        for delta in decoder.push(&bytes) {
            tell(RequestEvent::Delta(delta));
        }
    }
    Ok(())
}

async fn unless_silent<T>(
    ports: &Ports,
    future: impl Future<Output = T>,
) -> Result<T, ProviderError> {
    let value = before(ports.clock.sleep(MAX_SILENCE_MS), future).await;
    value.ok_or_else(|| ProviderError::new(ErrorKind::TimedOut, SILENT))
}

/// A response whose status is a success.
async fn open(
    ports: &Ports,
    client: &Client,
    request: &Request,
) -> Result<Response, ProviderError> {
    let launcher = ports.network.launcher().await;
    let response = match launcher
        .and_then(|launcher| request.through(&launcher, &client.connection.base_url))
    {
        Some(rerouted) => send_by_launcher(ports, &rerouted).await?,
        None => send_directly(ports, client, request).await?,
    };
    let Response { status, retry_after, .. } = response;
    if (200..300).contains(&status) {
        return Ok(response);
    }
    let body = unless_silent(ports, response.text(MAX_ERROR_BYTES)).await?;
    Err(ProviderError::from_response(status, &body, retry_after))
}

async fn send_directly(
    ports: &Ports,
    client: &Client,
    request: &Request,
) -> Result<Response, ProviderError> {
    let Ports { network, clock, .. } = ports;
    if let Some(response) = unless_silent(ports, network.send(request)).await? {
        return Ok(response);
    }
    let address = client.connection.base_url.to_string();
    let is_listening = before(clock.sleep(MAX_PROBE_MS), network.is_listening(&address)).await;
    Err(client.unreachable(NoResponse {
        origin: &network.origin(),
        is_listening: is_listening == Some(true),
    }))
}

async fn send_by_launcher(ports: &Ports, request: &Request) -> Result<Response, ProviderError> {
    let cause = match unless_silent(ports, ports.network.send(request)).await? {
        Some(response) if !response.is_refusal => return Ok(response),
        Some(refusal) => unless_silent(ports, refusal.text(MAX_ERROR_BYTES)).await?,
        None => NO_LAUNCHER.to_owned(),
    };
    Err(ProviderError::new(ErrorKind::Unreachable, cause))
}
