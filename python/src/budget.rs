//! Budgets, and running the engine under one: without the GIL, open to Ctrl-C, and showing progress.

use std::ops::ControlFlow;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use nimatron::{Progress, Resource};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBool, PyDict};

use crate::errors::{Kind, Raised, Result, is_out_of_reach, refusal};
use crate::extract::{Number, shown};

/// Limits on one call: `work` in steps of some tens of nanoseconds, and `memory` in bytes.
///
/// The defaults are 100 million steps and 512 MiB. Work is counted, not timed, so a call that fits
/// once always fits. A verdict or a move by formula costs nothing.
#[pyclass(module = "nimatron", frozen, eq, hash, from_py_object)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Budget {
    /// The limit on work, in steps.
    #[pyo3(get)]
    work: u64,
    /// The limit on memory, in bytes.
    #[pyo3(get)]
    memory: u64,
}

#[pymethods]
impl Budget {
    #[new]
    #[pyo3(signature = (*, work=None, memory=None))]
    fn new(work: Option<&Bound<'_, PyAny>>, memory: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let default = nimatron::Budget::default();
        Ok(Self {
            work: work.map_or(Ok(default.work()), |work| Number::argument("work").read(work))?,
            memory: memory.map_or(Ok(default.memory()), |memory| Number::argument("memory").read(memory))?,
        })
    }

    fn __repr__(&self) -> String {
        format!("Budget(work={}, memory={})", self.work, self.memory)
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((), Bound<'py, PyDict>)> {
        Ok(((), [("work", self.work), ("memory", self.memory)].into_py_dict(py)?))
    }
}

impl Budget {
    /// A limit on work alone.
    pub fn of_work(work: u64) -> Self {
        Self { work, memory: u64::MAX }
    }
}

/// The engine's form of a `budget=` argument.
pub fn limits(budget: Option<Budget>) -> nimatron::Budget {
    let default = nimatron::Budget::default();
    match budget {
        Some(Budget { work, memory }) => default.with_work(work).with_memory(memory),
        None => default,
    }
}

/// Where a call's progress goes.
#[derive(Default)]
pub enum Report {
    #[default]
    Nowhere,
    Function(Py<PyAny>),
    /// A bar that opens once the call has run for a while.
    Later {
        label: String,
        forced: bool,
    },
    Bar(Py<PyAny>),
}

impl Report {
    /// Reads a `progress=` argument.
    pub fn new(progress: Option<&Bound<'_, PyAny>>, label: String) -> PyResult<Self> {
        let Some(progress) = progress else { return Ok(Self::Later { label, forced: false }) };
        match progress.cast::<PyBool>() {
            Ok(flag) if flag.is_true() => Ok(Self::Later { label, forced: true }),
            Ok(_) => Ok(Self::Nowhere),
            Err(_) if progress.is_callable() => Ok(Self::Function(progress.clone().unbind())),
            Err(_) => Err(Kind::InvalidArgument.error(format!(
                "progress is a bool or a function of (done, total), not {}",
                shown(progress)
            ))),
        }
    }

    fn update(&mut self, py: Python<'_>, running: Duration, done: u64, total: u64) -> PyResult<()> {
        if let Self::Later { label, forced } = self
            && running >= Duration::from_millis(500)
        {
            let bar = py.import("nimatron._shared.progress")?.call_method1("bar", (&*label, *forced))?;
            *self = if bar.is_none() { Self::Nowhere } else { Self::Bar(bar.unbind()) };
        }
        match self {
            Self::Function(function) => function.call1(py, (done, total)).map(drop),
            Self::Bar(bar) => bar.call_method1(py, "update", (done, total)).map(drop),
            Self::Nowhere | Self::Later { .. } => Ok(()),
        }
    }
}

/// What the engine's monitor keeps between polls.
struct Watch {
    report: Report,
    started: Instant,
    polled: Instant,
    interrupt: Option<PyErr>,
}

impl Watch {
    fn poll(&mut self, progress: Progress) -> ControlFlow<()> {
        // Taking the GIL from a busy thread costs milliseconds, so it is taken seldom.
        if self.polled.elapsed() < Duration::from_millis(50) {
            return ControlFlow::Continue(());
        }
        let polled = Python::try_attach(|py| {
            py.check_signals()?;
            self.report.update(py, self.started.elapsed(), progress.done, progress.total)
        });
        self.polled = Instant::now();
        self.interrupt = polled.and_then(PyResult::err);
        if self.interrupt.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// The least of each resource that would have spared a call one of its refusals.
#[derive(Default)]
struct Needs(Vec<(Resource, u64)>);

impl Needs {
    fn note(&mut self, resource: Resource, needed: u64) {
        match self.0.iter_mut().find(|(known, _)| *known == resource) {
            Some((_, least)) => *least = needed.min(*least),
            None => self.0.push((resource, needed)),
        }
    }

    /// A refusal with advice that fits what was needed, or any other error as it is.
    fn advise(&self, py: Python<'_>, error: Raised, budget: &nimatron::Budget) -> Raised {
        let ran_out =
            error.0.value(py).getattr("resource").map(|resource| resource.to_string()).unwrap_or_default();
        // Another method may have failed for a little of the other resource.
        let nearest = self.0.iter().min_by_key(|&&(resource, needed)| {
            (is_out_of_reach(resource, needed), resource.to_string() != ran_out)
        });
        match nearest {
            Some(&(resource, needed)) if resource.to_string() == ran_out => {
                let limit = if resource == Resource::Work { budget.work() } else { budget.memory() };
                Raised(refusal(resource, limit, needed))
            }
            _ => error,
        }
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` under a budget that obeys Ctrl-C and reports progress towards `total`.
pub fn watched<T>(
    py: Python<'_>,
    limits: nimatron::Budget,
    (report, total): (Report, u64),
    work: impl FnOnce(&nimatron::Budget) -> Result<T>,
) -> Result<T> {
    let now = Instant::now();
    let watch = Arc::new(Mutex::new(Watch { report, started: now, polled: now, interrupt: None }));
    let monitor = Arc::clone(&watch);
    let needs = Arc::new(Mutex::new(Needs::default()));
    let listener = Arc::clone(&needs);
    let budget = limits
        .with_monitor(move |progress| lock(&monitor).poll(progress))
        .on_refusal(move |resource, needed| lock(&listener).note(resource, needed));
    let result = work(&budget).map_err(|error| lock(&needs).advise(py, error, &budget));
    let mut watch = lock(&watch);
    // A total of 0 is unknown, so there is no last figure to give.
    if result.is_ok() && total > 0 {
        watch.report.update(py, Duration::ZERO, total, total)?;
    }
    if let Report::Bar(bar) = &watch.report {
        bar.call_method0(py, "close")?;
    }
    watch.interrupt.take().map_or(result, |interrupt| Err(Raised(interrupt)))
}

/// Asks the engine about `position`, without the GIL unless the answer is instant.
#[inline]
pub fn ask<T: Send>(
    py: Python<'_>,
    position: &nimatron::Position,
    budget: Option<Budget>,
    question: impl Send + FnOnce(&nimatron::Budget) -> Result<T, nimatron::Error>,
) -> Result<T> {
    if position.is_instant() { Ok(question(&limits(budget))?) } else { at_length(py, budget, question) }
}

/// Runs work that may take long, without the GIL.
pub fn at_length<T: Send>(
    py: Python<'_>,
    budget: Option<Budget>,
    work: impl Send + FnOnce(&nimatron::Budget) -> Result<T, nimatron::Error>,
) -> Result<T> {
    watched(py, limits(budget), Default::default(), |budget| Ok(py.detach(|| work(budget))?))
}
