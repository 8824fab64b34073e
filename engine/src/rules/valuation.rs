//! Where the Grundy value of a single heap, or of a lone head, comes from.

use std::any::Any;
use std::cell::{Cell, RefCell};
use std::sync::Arc;

use crate::budget::Meter;
use crate::table::ranges::{RangeValues, Ranges};
use crate::table::whole::{self, Blueprint, Whole};
use crate::table::{self, Recurrence, Table};
use crate::{Error, MAX_HEAP, Method, Period};

#[derive(Clone)]
pub(crate) enum Valuation {
    /// A closed form. Its largest value on heaps 0..=n must be that of one of the last four, or of the last
    /// heap that is one short of a power of two. A game whose values repeat has a table instead.
    Formula(fn(u64) -> u64),
    /// A table of values, which may prove a period.
    Table(Recurrence),
    /// A subtraction game of many amounts, by a formula or a table of its own.
    Ranges(Ranges),
    /// Values that the ruleset computes itself. A query knows them by the `Arc`, so make it once.
    Own(Arc<dyn OwnValues>),
}

/// Computes the values of a game's single heaps or lone heads, from 0 up.
pub(crate) trait OwnValues: Send + Sync {
    /// The values of `0..=upto`, or of fewer if those prove a period.
    ///
    /// The result, the charges and any refusal must be the same whether or not values were kept from an
    /// earlier call. Of the memory, only what the result holds stays charged.
    fn compute(&self, upto: u64, meter: &Meter) -> Result<Computed, Error>;

    /// Prepares to go on from the `known` values, which end before `upto`.
    fn resume(self: Arc<Self>, known: &[u32], upto: u64, meter: &Meter) -> Result<NextValues, Error>;

    /// If its tables are worth keeping between calls: a name that no other game has, and the last heap of the
    /// table that serves `upto`.
    fn kept_as(&self, _upto: u64) -> Option<(String, u64)> {
        None
    }

    /// The period that these values, from 0 on, prove.
    fn period_of(&self, _values: &[u32]) -> Option<Period> {
        None
    }
}

/// Gives one more value at each call. After an error it must not be called again.
pub(crate) type NextValues = Box<dyn FnMut(&Meter) -> Result<u64, Error> + Send>;

/// A table of [`OwnValues`] that is kept between calls.
struct KeptValues {
    name: String,
    upto: u64,
    own: Arc<dyn OwnValues>,
}

impl PartialEq for KeptValues {
    fn eq(&self, other: &Self) -> bool {
        self.upto == other.upto && self.name == other.name
    }
}

impl Blueprint for KeptValues {
    type Table = Computed;

    fn covers(&self, other: &Self) -> bool {
        self.upto >= other.upto && self.name == other.name
    }

    fn compute(&self, meter: &Meter) -> Result<Computed, Error> {
        self.own.compute(self.upto, meter)
    }
}

/// What [`OwnValues`] computed. Cheap to clone.
#[derive(Clone)]
pub(crate) struct Computed {
    /// From 0 on. With a period, they reach at least to the end of its first round.
    pub values: Arc<[u64]>,
    /// A period that is proved, never one that is only observed.
    pub period: Option<Period>,
}

impl Computed {
    fn covers(&self, heap: u64) -> bool {
        self.period.is_some() || heap < self.values.len() as u64
    }

    /// The value of a heap that was asked for.
    #[inline]
    pub fn value(&self, heap: u64) -> u64 {
        let index = match self.period {
            Some(period) if heap >= self.values.len() as u64 => period.fold(heap),
            _ => heap,
        };
        self.values[index as usize]
    }

    pub fn largest(&self) -> u64 {
        self.values.iter().copied().max().unwrap_or(0)
    }
}

/// The values of a [`Valuation`] of any kind, paid for up to some heap.
#[derive(Clone)]
pub(crate) enum Lookup {
    Formula(fn(u64) -> u64),
    Table(Table),
    Ranges(RangeValues),
    Own(Computed),
}

impl Lookup {
    #[inline]
    pub fn value(&self, heap: u64) -> u64 {
        match self {
            Self::Formula(value) => value(heap),
            Self::Table(table) => table.value(heap),
            Self::Ranges(values) => values.value(heap),
            Self::Own(computed) => computed.value(heap),
        }
    }

    /// The period that is proved for every heap, if any.
    pub fn period(&self) -> Option<Period> {
        match self {
            Self::Formula(_) => None,
            Self::Table(table) => table.period().filter(|_| table.covers(MAX_HEAP)),
            Self::Ranges(values) => values.period(),
            Self::Own(computed) => computed.period,
        }
    }
}

enum Source {
    Table(Recurrence, Table),
    Own(Arc<dyn OwnValues>, Computed),
    Other(Arc<dyn Any + Send + Sync>),
}

struct HeldTable {
    source: Source,
    /// What it and the tables before it were charged.
    bytes_so_far: u64,
}

/// The tables that one call has paid for.
pub(crate) struct Tables<'a> {
    pub meter: Meter<'a>,
    held: RefCell<Vec<HeldTable>>,
    method: Cell<Method>,
}

impl<'a> Tables<'a> {
    pub fn new(meter: Meter<'a>) -> Self {
        Self { meter, held: RefCell::default(), method: Cell::new(Method::Formula) }
    }

    /// How many are held.
    #[inline]
    pub fn count(&self) -> usize {
        self.held.borrow().len()
    }

    /// Starts a question afresh, with only the first `count` tables paid for.
    #[inline]
    pub fn begin(&mut self, count: usize) {
        let held = self.held.get_mut();
        held.truncate(count);
        self.meter.begin(held.last().map_or(0, |held| held.bytes_so_far));
        self.method.set(Method::Formula);
    }

    /// The value of every heap or head up to `upto`.
    #[inline]
    pub fn lookup(&self, valuation: &Valuation, upto: u64) -> Result<Lookup, Error> {
        Ok(match valuation {
            Valuation::Formula(value) => Lookup::Formula(*value),
            Valuation::Table(recurrence) => Lookup::Table(self.cover(recurrence, upto)?),
            Valuation::Ranges(ranges) => Lookup::Ranges(ranges.values(upto, self)?),
            Valuation::Own(own) => Lookup::Own(self.compute(own, upto)?),
        })
    }

    /// A table with the value of every heap up to `upto`.
    pub fn cover(&self, recurrence: &Recurrence, upto: u64) -> Result<Table, Error> {
        let found = self.held.borrow().iter().find_map(|held| match &held.source {
            Source::Table(held, table) if table.covers(upto) && held == recurrence => Some(table.clone()),
            _ => None,
        });
        let table = match found {
            Some(table) => table,
            None => self.hold(
                || table::cover(recurrence, upto, &self.meter),
                |table| Source::Table(recurrence.clone(), table),
            )?,
        };
        self.used(if table.period().is_some() { Method::Period } else { Method::Table });
        Ok(table)
    }

    fn compute(&self, own: &Arc<dyn OwnValues>, upto: u64) -> Result<Computed, Error> {
        let found = self.held.borrow().iter().find_map(|held| match &held.source {
            Source::Own(held, computed) if computed.covers(upto) && Arc::ptr_eq(held, own) => {
                Some(computed.clone())
            }
            _ => None,
        });
        let computed = match found {
            Some(computed) => computed,
            None => {
                let make = || match own.kept_as(upto) {
                    Some((name, upto)) => {
                        Ok(whole::obtain(KeptValues { name, upto, own: own.clone() }, &self.meter)?
                            .table
                            .clone())
                    }
                    None => own.compute(upto, &self.meter),
                };
                self.hold(make, |computed| Source::Own(own.clone(), computed))?
            }
        };
        self.used(if computed.period.is_some() { Method::Period } else { Method::Table });
        Ok(computed)
    }

    /// A table with every value of `blueprint`. The caller records the method.
    pub fn whole<B: Blueprint>(&self, blueprint: B) -> Result<Arc<Whole<B>>, Error> {
        let found = self.find(|whole: &Whole<B>| whole.blueprint.covers(&blueprint));
        found.map_or_else(
            || self.hold(|| whole::obtain(blueprint, &self.meter), |whole| Source::Other(whole)),
            Ok,
        )
    }

    /// Any other table that a ruleset needs: one that is held and `suits`, or else the one that `make` pays for.
    pub fn keep<T: Any + Send + Sync>(
        &self,
        suits: impl Fn(&T) -> bool,
        make: impl FnOnce() -> Result<T, Error>,
    ) -> Result<Arc<T>, Error> {
        self.find(suits).map_or_else(|| self.hold(|| make().map(Arc::new), |table| Source::Other(table)), Ok)
    }

    fn find<T: Any + Send + Sync>(&self, suits: impl Fn(&T) -> bool) -> Option<Arc<T>> {
        self.held.borrow().iter().find_map(|held| match &held.source {
            Source::Other(other) => other.clone().downcast().ok().filter(|table: &Arc<T>| suits(table)),
            _ => None,
        })
    }

    /// Keeps what `make` gives, with the memory that it was charged.
    fn hold<T: Clone>(
        &self,
        make: impl FnOnce() -> Result<T, Error>,
        source: impl FnOnce(T) -> Source,
    ) -> Result<T, Error> {
        let before = self.meter.memory_held();
        let made = make()?;
        let mut held = self.held.borrow_mut();
        let bytes_so_far =
            held.last().map_or(0, |held| held.bytes_so_far) + self.meter.memory_held() - before;
        held.push(HeldTable { source: source(made.clone()), bytes_so_far });
        Ok(made)
    }

    /// Records that the answer rests on `method`.
    pub fn used(&self, method: Method) {
        self.method.set(self.method.get().max(method));
    }

    /// The costliest method used so far.
    pub fn method(&self) -> Method {
        self.method.get()
    }
}
