//! Where the answers about compact states are kept, for threads to read and write without locks.
//!
//! Each answer is written in one atomic word and refers to nothing else, so no ordering between words is needed.

use std::sync::atomic::{AtomicU16, AtomicU64, AtomicUsize, Ordering::Relaxed};

use crate::Error;
use crate::budget::Meter;
use crate::search::Question;

pub(crate) trait Store: Send + Sync {
    const BYTES_PER_ANSWER: u64;

    /// Makes room for a walk that starts with this question, and adds up to `unreported` states between counts.
    fn prepare(&mut self, question: Question, unreported: usize, meter: &Meter) -> Result<(), Error>;

    /// Counts states that were added, and says whether there is room for `unreported` more.
    fn count(&self, _added: usize, _unreported: usize) -> bool {
        true
    }

    fn prefetch(&self, _key: u64) {}

    /// The answer, or else whether some thread is looking for it.
    fn get(&self, key: u64, question: Question) -> Result<u32, bool>;

    #[inline(always)]
    fn value(&self, key: u64) -> Option<u32> {
        self.get(key, Question::Grundy).ok()
    }

    /// Marks a state as being solved, and says whether that added it.
    fn open(&self, key: u64, question: Question) -> bool;

    fn close(&self, key: u64, question: Question, answer: u32);

    fn abandon(&self, key: u64, question: Question);
}

/// Zeroed memory, which the system hands over only as it is touched.
///
/// # Safety
/// A `T` of all zero bytes must be valid.
unsafe fn zeroed<T>(length: usize) -> Box<[T]> {
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
    let mut memory = Box::<[T]>::new_zeroed_slice(length);
    // Search reads all over a large table, and with small pages it would mostly wait for their addresses.
    #[cfg(target_os = "linux")]
    {
        const HUGE_PAGE: usize = 2 << 20;
        let start = memory.as_mut_ptr().cast::<u8>();
        let skipped = start.align_offset(HUGE_PAGE);
        if let Some(bytes @ HUGE_PAGE..) = size_of_val(&*memory).checked_sub(skipped) {
            // SAFETY: the range lies within `memory`, and this advice changes no contents.
            unsafe {
                libc::madvise(start.add(skipped).cast(), bytes / HUGE_PAGE * HUGE_PAGE, libc::MADV_HUGEPAGE)
            };
        }
    }
    // SAFETY: the caller's promise.
    unsafe { memory.assume_init() }
}

/// For states that are numbered from 0, in a game that neither splits nor finds values by tests. So a walk asks
/// one question throughout, and each question has an array. Values are below 65,534.
pub(crate) struct Numbered {
    states: u64,
    /// For the last question prepared: 0 for nothing, 1 for a state being solved, or the answer plus 2.
    answers: Box<[AtomicU16]>,
    question: usize,
    others: [Box<[AtomicU16]>; 3],
}

impl Numbered {
    pub fn new(states: u64) -> Self {
        Self { states, answers: Box::default(), question: 0, others: Default::default() }
    }
}

impl Store for Numbered {
    const BYTES_PER_ANSWER: u64 = 0;

    fn prepare(&mut self, question: Question, _: usize, meter: &Meter) -> Result<(), Error> {
        self.others[self.question] = std::mem::take(&mut self.answers);
        self.question = question.index();
        self.answers = std::mem::take(&mut self.others[self.question]);
        if self.answers.is_empty() {
            let bytes = self.states.saturating_mul(2);
            meter.memory(bytes)?;
            // A budget may allow more than the machine has.
            if usize::try_from(bytes)
                .ok()
                .is_none_or(|bytes| Vec::<u8>::new().try_reserve_exact(bytes).is_err())
            {
                meter.release(bytes);
                return Err(meter.refuse(crate::Resource::Memory, bytes));
            }
            // SAFETY: zero is a valid integer.
            self.answers = unsafe { zeroed(self.states as usize) };
        }
        Ok(())
    }

    #[inline(always)]
    fn get(&self, key: u64, _: Question) -> Result<u32, bool> {
        let held = u32::from(self.answers[key as usize].load(Relaxed));
        held.checked_sub(2).ok_or(held == 1)
    }

    #[inline(always)]
    fn value(&self, key: u64) -> Option<u32> {
        u32::from(self.answers[key as usize].load(Relaxed)).checked_sub(2)
    }

    #[inline]
    fn open(&self, key: u64, _: Question) -> bool {
        self.answers[key as usize].compare_exchange(0, 1, Relaxed, Relaxed).is_ok()
    }

    #[inline]
    fn close(&self, key: u64, _: Question, answer: u32) {
        self.answers[key as usize].store(answer as u16 + 2, Relaxed);
    }

    fn abandon(&self, key: u64, _: Question) {
        _ = self.answers[key as usize].compare_exchange(1, 0, Relaxed, Relaxed);
    }
}

/// An open-addressed hash table, for keys other than 0 and values up to 45.
#[derive(Default)]
pub(crate) struct Hashed {
    slots: Box<[Slot]>,
    used: AtomicUsize,
}

#[repr(align(16))]
struct Slot {
    key: AtomicU64,
    /// A bit for each question that is answered, then the value if it is known, and a mark while any is open.
    /// A misère loss is held as value 0, since a store serves one ending.
    answers: AtomicU64,
}

const VALUE_SHIFT: u32 = 48;
const OPEN: u64 = 1 << 63;

impl Hashed {
    /// The hash's top bits choose the slot, so growing reads and writes in order.
    #[inline(always)]
    fn home(&self, key: u64) -> usize {
        let hash = (key ^ key >> 29).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        ((u128::from(hash) * self.slots.len() as u128) >> 64) as usize
    }

    /// The slot that has this key, or else the empty one where it would go, with the key that was there.
    #[inline(always)]
    fn find(&self, key: u64) -> (&Slot, u64) {
        let mut index = self.home(key);
        loop {
            let held = self.slots[index].key.load(Relaxed);
            if held == key || held == 0 {
                return (&self.slots[index], held);
            }
            index = (index + 1) & (self.slots.len() - 1);
        }
    }
}

impl Store for Hashed {
    /// The table is at least 5/16 full, and most states have several answers.
    const BYTES_PER_ANSWER: u64 = 52;

    fn prepare(&mut self, _: Question, unreported: usize, _: &Meter) -> Result<(), Error> {
        while !self.count(0, unreported) {
            // SAFETY: a slot is two integers.
            let larger = unsafe { zeroed((2 * self.slots.len()).max(128)) };
            for Slot { key, answers } in std::mem::replace(&mut self.slots, larger) {
                if let key @ 1.. = key.into_inner() {
                    let (slot, _) = self.find(key);
                    slot.key.store(key, Relaxed);
                    slot.answers.store(answers.into_inner(), Relaxed);
                }
            }
        }
        Ok(())
    }

    fn count(&self, added: usize, unreported: usize) -> bool {
        self.used.fetch_add(added, Relaxed) + added + unreported <= self.slots.len() / 8 * 5
    }

    #[inline(always)]
    fn prefetch(&self, _key: u64) {
        #[cfg(target_arch = "x86_64")]
        // SAFETY: every x86-64 processor has this instruction, and it never faults.
        unsafe {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            _mm_prefetch::<_MM_HINT_T0>(self.slots.as_ptr().wrapping_add(self.home(_key)).cast());
        }
    }

    #[inline(always)]
    fn get(&self, key: u64, question: Question) -> Result<u32, bool> {
        let (slot, held) = self.find(key);
        let answers = if held == key { slot.answers.load(Relaxed) } else { 0 };
        let value = ((answers >> VALUE_SHIFT & 63) as u32).wrapping_sub(1);
        match question {
            _ if answers >> question.index() & 1 == 0 => Err(answers & OPEN != 0),
            Question::Grundy => Ok(value),
            Question::IsMisereLoss => Ok((value == 0).into()),
            Question::HasValue(tested) => Ok((value == tested).into()),
        }
    }

    #[inline]
    fn open(&self, key: u64, _: Question) -> bool {
        loop {
            let (slot, held) = self.find(key);
            if held == key || slot.key.compare_exchange(0, key, Relaxed, Relaxed).is_ok() {
                slot.answers.fetch_or(OPEN, Relaxed);
                return held == 0;
            }
        }
    }

    #[inline]
    fn close(&self, key: u64, question: Question, answer: u32) {
        let value = match question {
            Question::Grundy => answer + 1,
            Question::IsMisereLoss => answer,
            Question::HasValue(tested) => answer * (tested + 1),
        };
        let news = 1 << question.index() | u64::from(value) << VALUE_SHIFT;
        _ = self.find(key).0.answers.fetch_update(Relaxed, Relaxed, |answers| Some(answers & !OPEN | news));
    }

    fn abandon(&self, key: u64, _: Question) {
        self.find(key).0.answers.fetch_and(!OPEN, Relaxed);
    }
}
