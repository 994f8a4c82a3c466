//! The way to the tests' provider.

use deskhand_agent::providers::Request;
use deskhand_base::launcher::Launcher;
use deskhand_session::ports::{Network, Response};
use futures::StreamExt;
use futures::future::{LocalBoxFuture, ready};
use http_body_util::BodyExt;
use hyper::Method;

use crate::http::Http;

impl Network for Http {
    fn send<'a>(&'a self, request: &'a Request) -> LocalBoxFuture<'a, Option<Response>> {
        Box::pin(async move {
            let method = if request.body.is_some() { Method::POST } else { Method::GET };
            let body = request.body.clone().unwrap_or_default();
            let response = self.send(method, &request.url, &request.headers, body).await.ok()?;
            let number = |header: &str| -> Option<f64> {
                response.headers().get(header)?.to_str().ok()?.trim().parse().ok()
            };
            let milliseconds = number("retry-after-ms");
            Some(Response {
                status: response.status().as_u16(),
                retry_after: milliseconds.map(|wait| wait / 1000.0).or(number("retry-after")),
                is_refusal: false,
                chunks: response
                    .into_data_stream()
                    .take_while(|chunk| ready(chunk.is_ok()))
                    .map(|chunk| chunk.unwrap_or_default().into())
                    .boxed_local(),
            })
        })
    }

    fn is_listening<'a>(&'a self, url: &'a str) -> LocalBoxFuture<'a, bool> {
        Box::pin(async move { self.send(Method::HEAD, url, &[], String::new()).await.is_ok() })
    }

    fn origin(&self) -> String {
        "http://127.0.0.1".to_owned()
    }

    fn launcher(&self) -> LocalBoxFuture<'_, Option<Launcher>> {
        Box::pin(ready(None))
    }
}
