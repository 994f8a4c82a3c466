//! Requests to a provider, with their time limits and their diagnosis.

use deskhand_agent::providers::{
    Client, Decoder, Delta, ErrorKind, Finish, Optional, ProviderError, Reply, Request, Silence,
};

use super::launcher;
use crate::browser::clock::{before, sleep};
use crate::browser::fetch::{self, Response};
use crate::browser::page;

const LARGEST_ERROR: usize = 100_000;
const LONGEST_SILENCE: f64 = 120_000.0;
const LONGEST_STREAM: f64 = 600_000.0;
const LONGEST_PROBE: f64 = 5_000.0;

pub(super) enum Progress<'a> {
    Sending(&'a Request),
    Delta(Delta),
    /// The provider refused this part, and the request goes again without it.
    LeftOut(Optional),
}

/// An error in the reply names its cause and its remedy.
pub(super) async fn ask(
    client: &mut Client,
    build: impl Fn(&Client) -> Request,
    tell: impl Fn(Progress),
) -> Reply {
    loop {
        let (request, mut decoder) = (build(client), Decoder::new(client.connection.protocol));
        tell(Progress::Sending(&request));
        let streaming =
            stream(client, &request, &mut decoder, |delta| tell(Progress::Delta(delta)));
        let too_long = || {
            Err(ProviderError::new(
                ErrorKind::TimedOut,
                "The reply was not finished after 10 minutes, and was stopped. Lower the reasoning effort, or ask for less at a time.",
            ))
        };
        if let Err(error) = before(sleep(LONGEST_STREAM), streaming).await.unwrap_or_else(too_long)
        {
            decoder.fail(error);
        }
        let (last, reply) = decoder.finish();
        last.into_iter().for_each(|delta| tell(Progress::Delta(delta)));
        let reply = client.connection.conclude(reply);
        let Finish::Error(error) = &reply.finish else { return reply };
        let Some(part) =
            Optional::refused_in(error, &request.optional).filter(|_| reply.text.is_empty())
        else {
            return Reply { finish: Finish::Error(client.diagnose(error.clone())), ..reply };
        };
        client.refused.insert(part);
        tell(Progress::LeftOut(part));
    }
}

async fn stream(
    client: &Client,
    request: &Request,
    decoder: &mut Decoder,
    show: impl Fn(Delta),
) -> Result<(), ProviderError> {
    let mut response = open(client, request).await?;
    // The decoder itself tells a stream that broke off from one that ended.
    while !decoder.is_done()
        && let Some(bytes) = patiently(response.chunk()).await?
    {
        decoder.push(&bytes).into_iter().for_each(&show);
    }
    Ok(())
}

pub(super) async fn patiently<T>(future: impl Future<Output = T>) -> Result<T, ProviderError> {
    let silent = "The provider sent nothing for 120 seconds, so the request was stopped. Retry, or choose a faster model.";
    before(sleep(LONGEST_SILENCE), future)
        .await
        .ok_or_else(|| ProviderError::new(ErrorKind::TimedOut, silent))
}

/// A response that reports success.
pub(super) async fn open(client: &Client, request: &Request) -> Result<Response, ProviderError> {
    let response = match launcher::refresh()
        .await
        .and_then(|it| it.reroute(&client.connection.base_url, request))
    {
        Some(rerouted) => send_by_launcher(&rerouted).await?,
        None => send_directly(client, request).await?,
    };
    match (response.status, response.retry_after) {
        (200..300, _) => Ok(response),
        (status, retry_after) => Err(ProviderError::from_response(
            status,
            &patiently(response.text(LARGEST_ERROR)).await?,
            retry_after,
        )),
    }
}

async fn send_directly(client: &Client, request: &Request) -> Result<Response, ProviderError> {
    if let Some(response) = patiently(fetch::send(request)).await? {
        return Ok(response);
    }
    let is_listening =
        before(sleep(LONGEST_PROBE), fetch::is_listening(&client.connection.base_url.to_string()))
            .await;
    Err(client
        .unreachable(Silence { origin: &page::origin(), is_listening: is_listening == Some(true) }))
}

async fn send_by_launcher(request: &Request) -> Result<Response, ProviderError> {
    let cause = match patiently(fetch::send(request)).await? {
        Some(response) if !response.is_refusal => return Ok(response),
        Some(refusal) => patiently(refusal.text(LARGEST_ERROR)).await?,
        None => "The deskhand program, which forwards this address, does not answer. Run `deskhand doctor`.".to_owned(),
    };
    Err(ProviderError::new(ErrorKind::Unreachable, cause))
}
