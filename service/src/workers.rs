//! Runs the engine's heavy work off the async threads, a few jobs at a time.

use std::{ops::ControlFlow, sync::Arc};

use nimatron::{Budget, Position};
use nimatron_proto::v1 as pb;
use prometheus_client::metrics::gauge::Gauge;
use tokio::sync::Semaphore;
use tokio_util::sync::CancellationToken;

use crate::{
    config::Limits,
    convert,
    error::{Reason, Result},
    metrics::{Counted, Metrics},
};

/// The most jobs in a lane, running or waiting.
const MAX_JOBS: usize = 1024;

/// Input up to this size is read on an async thread, in less time than a hand-over would take.
pub const SMALL_INPUT_BYTES: usize = 512;

/// Bots have a lane of their own, so that no amount of analysis delays a move.
pub struct Workers {
    pub analysis: Lane,
    pub bots: Lane,
    max_heaps: usize,
}

impl Workers {
    pub fn new(limits: &Limits, metrics: &Metrics) -> Self {
        let lane = || Lane {
            threads: Arc::new(Semaphore::new(limits.analysis_threads.into())),
            places: Semaphore::new(MAX_JOBS),
            jobs: metrics.engine_jobs.clone(),
            allowance: Allowance {
                budget: Budget::default().with_work(limits.max_work).with_memory(limits.max_memory),
                caller_left: CancellationToken::new(),
            },
        };
        Self { analysis: lane(), bots: lane(), max_heaps: limits.max_heaps }
    }

    /// Reads a request's position: on a thread, unless the request is `small`.
    pub async fn read_position(
        &self,
        small: bool,
        notation: String,
        typed: Option<pb::Position>,
    ) -> Result<Position> {
        let max_heaps = self.max_heaps;
        self.analysis.run(small, move |_| convert::read_position(&notation, typed.as_ref(), max_heaps)).await
    }
}

/// What a job may spend, and whether anyone still wants its answer.
pub struct Allowance {
    pub budget: Budget,
    caller_left: CancellationToken,
}

impl Allowance {
    /// For loops outside the engine. Those inside are stopped by the budget's monitor.
    pub fn check_wanted(&self) -> Result<()> {
        if self.caller_left.is_cancelled() { Err(nimatron::Error::Cancelled.into()) } else { Ok(()) }
    }
}

pub struct Lane {
    threads: Arc<Semaphore>,
    places: Semaphore,
    jobs: Gauge,
    allowance: Allowance,
}

impl Lane {
    /// Runs `job` here if it is `instant`, and otherwise on a thread. Dropping the future stops it.
    pub async fn run<T, F>(&self, instant: bool, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: FnOnce(&Allowance) -> Result<T> + Send + 'static,
    {
        if instant { job(&self.allowance) } else { Box::pin(self.run_on_thread(job)).await }
    }

    async fn run_on_thread<T, F>(&self, job: F) -> Result<T>
    where
        T: Send + 'static,
        F: FnOnce(&Allowance) -> Result<T> + Send + 'static,
    {
        let _place = self.places.try_acquire().map_err(|_| {
            Reason::Busy.because("the server is busy; try again later, or raise --analysis-threads")
        })?;
        let counted = Counted::new(&self.jobs);
        let thread = self.threads.clone().acquire_owned().await;

        let caller_left = CancellationToken::new();
        let _on_drop = caller_left.clone().drop_guard();
        let watched = caller_left.clone();
        let budget = self.allowance.budget.clone().with_monitor(move |_| {
            if watched.is_cancelled() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let finished = tokio::task::spawn_blocking(move || {
            // Held by the thread, which outlives a caller that leaves.
            let _held = (thread, counted);
            job(&Allowance { budget, caller_left })
        });
        finished.await.unwrap_or_else(|_| Err(Reason::Internal.because("the engine failed")))
    }
}
