//! The real time, which a test can move forward.

use std::time::Duration;

use chrono::{DateTime, Local, NaiveDate, SecondsFormat, TimeDelta, Utc};
use deskhand_session::ports::Clock;
use futures::future::LocalBoxFuture;
use tokio::sync::watch;
use tokio::time::{Instant, timeout_at};

#[derive(Default)]
pub struct AdjustableClock {
    /// How far it is ahead of the real time.
    lead: watch::Sender<Duration>,
}

fn duration(milliseconds: f64) -> Duration {
    Duration::from_secs_f64(milliseconds.max(0.0) / 1000.0)
}

impl AdjustableClock {
    pub fn fast_forward(&self, milliseconds: f64) {
        self.lead.send_modify(|lead| *lead += duration(milliseconds));
    }

    fn moment(&self) -> DateTime<Utc> {
        Utc::now() + TimeDelta::from_std(*self.lead.borrow()).unwrap_or_default()
    }
}

impl Clock for AdjustableClock {
    fn now(&self) -> f64 {
        self.moment().timestamp_millis() as f64
    }

    fn sleep(&self, milliseconds: f64) -> LocalBoxFuture<'static, ()> {
        let mut lead = self.lead.subscribe();
        let end = Instant::now() + *lead.borrow() + duration(milliseconds);
        Box::pin(async move {
            // Even a sleep of no length lets other tasks run, as a timer in the browser does.
            tokio::task::yield_now().await;
            loop {
                let real_end = end - *lead.borrow_and_update();
                let Ok(Ok(())) = timeout_at(real_end, lead.changed()).await else { return };
            }
        })
    }

    fn timestamp(&self) -> String {
        self.moment().to_rfc3339_opts(SecondsFormat::Millis, true)
    }

    fn today(&self) -> NaiveDate {
        self.moment().with_timezone(&Local).date_naive()
    }
}
