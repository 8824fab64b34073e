//! Where the Grundy value of a single heap comes from.

use std::cell::{Cell, RefCell};

use crate::budget::Meter;
use crate::table::{self, Recurrence, Table};
use crate::{Error, Method};

#[derive(Clone)]
pub(crate) enum Valuation {
    /// A closed form. Its largest value on heaps 0..=n is that of one of the last four.
    Formula(fn(u64) -> u64),
    /// A table of values, which may prove a period.
    Table(Recurrence),
}

/// The tables that one call has paid for.
pub(crate) struct Tables<'a> {
    pub meter: Meter<'a>,
    held: RefCell<Vec<(Recurrence, Table)>>,
    method: Cell<Method>,
}

impl<'a> Tables<'a> {
    pub fn new(meter: Meter<'a>) -> Self {
        Self { meter, held: RefCell::default(), method: Cell::new(Method::Formula) }
    }

    /// A table with the value of every heap up to `upto`.
    pub fn cover(&self, recurrence: &Recurrence, upto: u64) -> Result<Table, Error> {
        let mut held = self.held.borrow_mut();
        let found = held.iter().find(|(known, table)| table.covers(upto) && known == recurrence);
        let table = match found {
            Some((_, table)) => table.clone(),
            None => {
                let table = table::cover(recurrence, upto, &self.meter)?;
                held.push((recurrence.clone(), table.clone()));
                table
            }
        };
        self.used(if table.period().is_some() { Method::Period } else { Method::Table });
        Ok(table)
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
