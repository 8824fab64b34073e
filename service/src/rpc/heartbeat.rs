//! Messages that say only that a stream is alive. A client gets them only if it asks.

use std::{ops::RangeInclusive, time::Duration};

use futures_util::{
    StreamExt,
    stream::{self, BoxStream},
};
use tokio::time::timeout;
use tonic::Status;

use crate::{
    convert::duration,
    error::{Reason, Result},
};

const PERIODS: RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_hours(1);

type Messages<T> = BoxStream<'static, Result<T, Status>>;

pub struct Heartbeat(Option<Duration>);

impl Heartbeat {
    pub fn read(asked: Option<prost_types::Duration>) -> Result<Self> {
        let period = asked.map(|period| {
            let period = duration(period).filter(|period| PERIODS.contains(period));
            period.ok_or_else(|| {
                Reason::InvalidArgument.because("heartbeat is from a second to an hour, or unset")
            })
        });
        period.transpose().map(Self)
    }

    pub fn fill_silences<T: Send + 'static>(self, messages: Messages<T>, beat: fn() -> T) -> Messages<T> {
        let Some(period) = self.0 else { return messages };
        Box::pin(stream::unfold(messages, move |mut messages| async move {
            let next = timeout(period, messages.next()).await.unwrap_or_else(|_| Some(Ok(beat())));
            next.map(|message| (message, messages))
        }))
    }
}
