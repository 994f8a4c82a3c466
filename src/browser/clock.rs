//! Time, in milliseconds.

use chrono::NaiveDate;
use deskhand_session::ports::Clock;
use futures::future::LocalBoxFuture;
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use wasm_bindgen::JsValue;

pub fn now() -> f64 {
    Date::now()
}

pub async fn sleep(milliseconds: f64) {
    TimeoutFuture::new(milliseconds as u32).await;
}

pub fn local_date(time: f64) -> String {
    Date::new(&time.into()).to_locale_date_string("default", &JsValue::UNDEFINED).into()
}

pub struct BrowserClock;

impl Clock for BrowserClock {
    fn now(&self) -> f64 {
        now()
    }

    fn sleep(&self, milliseconds: f64) -> LocalBoxFuture<'static, ()> {
        Box::pin(sleep(milliseconds))
    }

    fn timestamp(&self) -> String {
        Date::new_0().to_iso_string().into()
    }

    fn today(&self) -> NaiveDate {
        let now = Date::new_0();
        NaiveDate::from_ymd_opt(now.get_full_year() as i32, now.get_month() + 1, now.get_date())
            .unwrap_or_default()
    }
}
