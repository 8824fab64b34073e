//! Limits on work and memory, counted rather than timed so that a call always ends the same way.

use std::cell::Cell;
use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use crate::Error;

type Monitor = Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>;
type OnRefusal = Arc<dyn Fn(Resource, u64) + Send + Sync>;

/// What one call may spend on tables, search and long lists. A verdict or a move by formula is free.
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
    on_refusal: Option<OnRefusal>,
}

impl Default for Budget {
    /// 100 million steps, which is a few seconds, and 512 MiB.
    fn default() -> Self {
        Self { work: 100_000_000, memory: 512 << 20, monitor: None, on_refusal: None }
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

    /// Calls `listener` whenever the budget refuses something, with the least that would have allowed it. A call
    /// may then try another method, so it needs at least the smallest of these figures.
    #[must_use]
    #[doc(hidden)]
    pub fn on_refusal(self, listener: impl Fn(Resource, u64) + Send + Sync + 'static) -> Self {
        Self { on_refusal: Some(Arc::new(listener)), ..self }
    }

    /// The limit on work, in steps.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The limit on memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    pub(crate) fn exceeded(&self, resource: Resource) -> Error {
        self.short_of(resource, 0)
    }

    fn short_of(&self, resource: Resource, needed: u64) -> Error {
        let limit = match resource {
            Resource::Work => self.work,
            Resource::Memory => self.memory,
        };
        if let Some(listener) = &self.on_refusal {
            listener(resource, needed.max(limit.saturating_add(1)));
        }
        Error::BudgetExceeded { resource, limit }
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

/// `None` in place of a refusal, for work that the caller can do without.
pub(crate) fn within_budget<T>(result: Result<T, Error>) -> Result<Option<T>, Error> {
    match result {
        Err(Error::BudgetExceeded { .. }) => Ok(None),
        result => result.map(Some),
    }
}

/// What one question has spent of its budget.
pub(crate) struct Meter<'a> {
    budget: &'a Budget,
    work: Cell<u64>,
    memory: Cell<u64>,
    peak_memory: Cell<u64>,
    /// Whether any charge was refused, even if the caller then made do without.
    refused: Cell<bool>,
    formula_steps: Cell<u64>,
    /// The count of formula steps from which they are charged as work.
    formulas_free_until: Cell<u64>,
    unpolled: Cell<u64>,
    progress: Cell<Progress>,
}

impl<'a> Meter<'a> {
    const STEPS_PER_POLL: u64 = 1 << 15;
    /// What a series of formulas may take before it is charged: about a tenth of a second.
    const FREE_FORMULA_STEPS: u64 = 1 << 22;

    #[inline]
    pub fn new(budget: &'a Budget) -> Self {
        let zero = || Cell::new(0);
        Self {
            budget,
            work: zero(),
            memory: zero(),
            peak_memory: zero(),
            refused: Cell::new(false),
            formula_steps: zero(),
            formulas_free_until: Cell::new(u64::MAX),
            unpolled: zero(),
            progress: Cell::default(),
        }
    }

    /// A meter for work that has a `budget` of its own. Its monitor is told of this one's progress.
    pub fn aside<'b>(&self, budget: &'b Budget) -> Meter<'b> {
        Meter { progress: self.progress.clone(), ..Meter::new(budget) }
    }

    pub fn budget(&self) -> &'a Budget {
        self.budget
    }

    /// Grants the budget afresh, but for `bytes` that are still held, to the next of a series of questions.
    #[inline]
    pub fn begin(&self, bytes: u64) {
        self.work.set(0);
        self.memory.set(bytes);
        self.peak_memory.set(bytes);
        self.refused.set(false);
        self.formula_steps.set(0);
        self.formulas_free_until.set(u64::MAX);
    }

    /// Counts `steps` that a formula or a pass over the position takes. They are free until [`charge_formulas`](Self::charge_formulas).
    #[inline]
    pub fn formula(&self, steps: u64) -> Result<(), Error> {
        let total = self.formula_steps.get().saturating_add(steps);
        self.formula_steps.set(total);
        if total > self.formulas_free_until.get() { self.work(steps) } else { self.tick(steps) }
    }

    /// Charges formulas from shortly after now. One is free because the position's size bounds it, and
    /// nothing bounds a list of them.
    pub fn charge_formulas(&self) {
        self.formulas_free_until.set(self.formula_steps.get() + Self::FREE_FORMULA_STEPS);
    }

    #[inline]
    pub fn formula_steps(&self) -> u64 {
        self.formula_steps.get()
    }

    /// Charges for work that was done before this question, and for the memory that it holds.
    pub fn inherit(&self, steps: u64, bytes: u64) -> Result<(), Error> {
        self.afford(steps)?;
        self.work.set(self.work.get() + steps);
        self.memory(bytes)
    }

    /// Whether no charge was refused, nor would have been with `bytes` more held throughout.
    pub fn always_had_room_for(&self, bytes: u64) -> bool {
        !self.refused.get() && self.peak_memory.get().saturating_add(bytes) <= self.budget.memory
    }

    #[cold]
    pub fn refuse(&self, resource: Resource, needed: u64) -> Error {
        self.refused.set(true);
        self.budget.short_of(resource, needed)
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
        let total = self.work.get().saturating_add(steps);
        if total > self.budget.work { Err(self.refuse(Resource::Work, total)) } else { Ok(()) }
    }

    /// Keeps free work cancellable: counts `steps` towards the next poll alone.
    #[inline]
    pub fn tick(&self, steps: u64) -> Result<(), Error> {
        self.unpolled.set(self.unpolled.get().saturating_add(steps));
        if self.unpolled.get() < Self::STEPS_PER_POLL { Ok(()) } else { self.poll() }
    }

    /// Charges `bytes` of memory. Ask before allocating.
    pub fn memory(&self, bytes: u64) -> Result<(), Error> {
        let total = self.memory.get().saturating_add(bytes);
        if total > self.budget.memory {
            return Err(self.refuse(Resource::Memory, total));
        }
        self.memory.set(total);
        self.peak_memory.set(self.peak_memory.get().max(total));
        Ok(())
    }

    /// Runs `work`, and gives the most memory that it held at once too.
    pub fn with_peak<T>(&self, work: impl FnOnce() -> T) -> (T, u64) {
        let held = self.memory.get();
        let earlier = self.peak_memory.replace(held);
        let result = work();
        (result, self.peak_memory.replace(earlier.max(self.peak_memory.get())) - held)
    }

    /// Gives back `bytes` that were charged.
    pub fn release(&self, bytes: u64) {
        self.memory.set(self.memory.get() - bytes);
    }

    /// The steps charged so far.
    pub fn work_done(&self) -> u64 {
        self.work.get()
    }

    /// The bytes charged so far.
    pub fn memory_held(&self) -> u64 {
        self.memory.get()
    }

    /// The most bytes that were charged at once.
    pub fn peak_memory(&self) -> u64 {
        self.peak_memory.get()
    }

    /// Goes back to what had been charged before some work whose results are dropped.
    pub fn refund_to(&self, steps: u64, bytes: u64) {
        self.work.set(steps);
        self.memory.set(bytes);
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

    #[cold]
    fn poll(&self) -> Result<(), Error> {
        self.unpolled.set(0);
        match &self.budget.monitor {
            Some(monitor) if monitor(self.progress.get()).is_break() => Err(Error::Cancelled),
            _ => Ok(()),
        }
    }
}
