//! Limits on work and memory, counted rather than timed so that a call always ends the same way.

use std::cell::Cell;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::Error;

type Monitor = Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>;

/// What one call may spend on tables and search. Formulas are free.
///
/// ```
/// use nimatron::{Budget, Error, Position};
///
/// let position: Position = "misere kayles 30".parse()?;
/// let small = Budget::default().with_work(100);
/// assert!(matches!(position.outcome(&small), Err(Error::BudgetExceeded { .. })));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Budget {
    work: u64,
    memory: u64,
    monitor: Option<Monitor>,
}

impl Default for Budget {
    /// 100 million steps, which is a few seconds, and 512 MiB.
    fn default() -> Self {
        Self { work: 100_000_000, memory: 512 << 20, monitor: None }
    }
}

impl Budget {
    /// Sets the limit on work. A step takes some tens of nanoseconds.
    #[must_use]
    pub fn with_work(self, steps: u64) -> Self {
        Self { work: steps, ..self }
    }

    /// Sets the limit on the memory that tables and search hold.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: bytes, ..self }
    }

    /// Calls `monitor` every few milliseconds of long work. `Break` ends the call with
    /// [`Error::Cancelled`].
    #[must_use]
    pub fn with_monitor(self, monitor: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static) -> Self {
        Self { monitor: Some(Arc::new(monitor)), ..self }
    }

    /// The limit on work, in steps.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The limit on memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    pub(crate) fn limit(&self, resource: Resource) -> u64 {
        match resource {
            Resource::Work => self.work,
            Resource::Memory => self.memory,
        }
    }
}

impl fmt::Debug for Budget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Budget")
            .field("work", &self.work)
            .field("memory", &self.memory)
            .finish_non_exhaustive()
    }
}

/// How far a long call has come: heaps of a sequence, or games of a match.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Items finished.
    pub done: u64,
    /// Items in all, or 0 where that is unknown, as in search.
    pub total: u64,
}

/// One of the two things that a [`Budget`] limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Resource {
    /// Steps of computation.
    Work,
    /// Bytes held.
    Memory,
}

impl Resource {
    pub(crate) fn unit(self) -> &'static str {
        match self {
            Self::Work => "steps",
            Self::Memory => "bytes",
        }
    }
}

impl fmt::Display for Resource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Work => "work",
            Self::Memory => "memory",
        })
    }
}

/// What one call has spent of its budget.
pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    work: Cell<u64>,
    memory: Cell<u64>,
    unpolled: Cell<u64>,
    progress: Cell<Progress>,
}

impl<'a> Meter<'a> {
    const STEPS_PER_POLL: u64 = 1 << 15;

    pub fn new(budget: &'a Budget) -> Self {
        let zero = || Cell::new(0);
        Self { budget, work: zero(), memory: zero(), unpolled: zero(), progress: Cell::default() }
    }

    /// Charges `steps` of work, and now and then lets the monitor cancel.
    #[inline]
    pub fn work(&self, steps: u64) -> Result<(), Error> {
        self.afford(steps)?;
        self.work.set(self.work.get().saturating_add(steps));
        self.tick(steps)
    }

    /// Fails at once if `steps` more would not fit, without charging them.
    #[inline]
    pub fn afford(&self, steps: u64) -> Result<(), Error> {
        let limit = self.budget.work;
        if self.work.get().saturating_add(steps) > limit {
            return Err(Error::BudgetExceeded { resource: Resource::Work, limit });
        }
        Ok(())
    }

    /// Keeps free work cancellable: counts `steps` towards the next poll alone.
    #[inline]
    pub fn tick(&self, steps: u64) -> Result<(), Error> {
        self.unpolled.set(self.unpolled.get().saturating_add(steps));
        if self.unpolled.get() < Self::STEPS_PER_POLL { Ok(()) } else { self.poll() }
    }

    /// Charges `bytes` of memory. Ask before allocating.
    pub fn memory(&self, bytes: u64) -> Result<(), Error> {
        let (total, limit) = (self.memory.get().saturating_add(bytes), self.budget.memory);
        if total > limit {
            return Err(Error::BudgetExceeded { resource: Resource::Memory, limit });
        }
        self.memory.set(total);
        Ok(())
    }

    /// Gives back `bytes` that were charged.
    pub fn release(&self, bytes: u64) {
        self.memory.set(self.memory.get() - bytes);
    }

    /// The bytes charged so far.
    pub fn memory_held(&self) -> u64 {
        self.memory.get()
    }

    /// Records progress for the next poll.
    #[inline]
    pub fn note_progress(&self, done: u64, total: u64) {
        self.progress.set(Progress { done, total });
    }

    /// Reports progress now, and lets the monitor cancel.
    pub fn progress(&self, done: u64, total: u64) -> Result<(), Error> {
        self.note_progress(done, total);
        self.poll()
    }

    /// Grants the work budget afresh, for the next of a series of questions.
    #[inline]
    pub fn renew_work(&self) {
        self.work.set(0);
    }

    #[cold]
    fn poll(&self) -> Result<(), Error> {
        self.unpolled.set(0);
        match &self.budget.monitor {
            Some(monitor) if monitor(self.progress.get()).is_break() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}
