//! Time, in milliseconds.

use std::pin::pin;

use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use wasm_bindgen::JsValue;

pub fn now() -> f64 {
    Date::now()
}

pub async fn sleep(milliseconds: f64) {
    TimeoutFuture::new(milliseconds as u32).await;
}

/// `None` if `limit` ends first. The future is then dropped.
pub async fn before<T>(limit: impl Future, future: impl Future<Output = T>) -> Option<T> {
    match select(pin!(future), pin!(limit)).await {
        Either::Left((value, _)) => Some(value),
        Either::Right(_) => None,
    }
}

pub fn timestamp() -> String {
    Date::new_0().to_iso_string().into()
}

pub fn local_date(time: f64) -> String {
    Date::new(&time.into()).to_locale_date_string("default", &JsValue::UNDEFINED).into()
}
