//! One request to the model.

use deskhand_core::providers::{Decoder, Delta, ErrorKind, ProviderError, Reply, Request};

use crate::browser::fetch;

const LARGEST_ERROR: usize = 100_000;

pub(super) async fn stream(request: Request, server: &str, show: impl Fn(Delta)) -> Reply {
    let mut decoder = Decoder::default();
    match fetch::send(request).await {
        Err(said) => {
            let causes =
                "Check the address and the key, that the server is running, and that it allows this page (CORS).";
            decoder.fail(ProviderError::new(
                ErrorKind::Network,
                format!("{server} could not be reached ({said}). {causes}"),
            ));
        }
        Ok(response) if !(200..300).contains(&response.status) => {
            decoder.fail(ProviderError::from_response(response.status, &response.text(LARGEST_ERROR).await));
        }
        Ok(mut response) => {
            // The decoder itself tells a stream that broke off from one that ended.
            while !decoder.is_done()
                && let Some(Ok(bytes)) = response.chunk().await
            {
                decoder.push(&bytes).into_iter().for_each(&show);
            }
        }
    }
    let (last, reply) = decoder.finish();
    last.into_iter().for_each(show);
    reply
}
