//! A proved misère quotient, and the call that asks for one.

use std::cmp::Reverse;
use std::fmt;
use std::sync::{Arc, OnceLock};

use super::Goal;
use super::heap_game::{HeapGame, representative};
use super::monoid::{Element, Monoid};
use super::presentation::Presentation;
use crate::budget::Meter;
use crate::error::clip;
use crate::{Budget, Component, Error, MAX_HEAP, Period, Position, Rules};

/// A monoid, with the elements of all the heaps that it has been proved for. Nim heaps from 0 come first.
#[derive(Clone)]
pub(super) struct Stage {
    pub monoid: Arc<Monoid>,
    pub elements: Vec<Element>,
    presentation: Arc<OnceLock<Presentation>>,
}

impl Stage {
    pub fn new(monoid: Arc<Monoid>, elements: Vec<Element>) -> Self {
        Self { monoid, elements, presentation: Arc::default() }
    }

    /// With room for the presentation, whose words and relations have come to less than this for each element.
    pub fn bytes(&self) -> u64 {
        self.monoid.bytes() + (size_of_val(&self.elements[..]) + 256 * self.monoid.order()) as u64
    }
}

/// The misère quotient of a heap game: a commutative monoid with an element for each heap. A sum of heaps is lost
/// for the player to move exactly when the product of their elements is a lost one. Cheap to clone.
///
/// Elements are numbers below the [`order`](Self::order), and 0 is the identity. A method that is given a larger
/// number panics.
///
/// ```
/// let kayles = nimatron::quotient(&"kayles".parse()?, None, &Default::default())?;
/// assert_eq!((kayles.order(), kayles.lost().count()), (40, 9));
/// let [two, five] = [2, 5].map(|heap| kayles.element(heap).unwrap());
/// assert_eq!(kayles.name(kayles.multiply(two, five)), "bc");
/// # Ok::<(), nimatron::Error>(())
/// ```
#[derive(Clone)]
pub struct Quotient {
    pub(super) game: HeapGame,
    /// The largest Nim heap that it covers too.
    pub(super) nim: u64,
    pub(super) stage: Arc<Stage>,
    /// How many of the game's heaps were proved one by one.
    pub(super) heaps: usize,
    pub(super) period: Option<Period>,
}

/// Why there is no quotient, with as much of one as was proved.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub struct QuotientError {
    /// What went wrong.
    pub error: Error,
    /// The quotient up to the last heap that was proved before the budget ran out.
    pub proved: Option<Quotient>,
}

impl fmt::Display for QuotientError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.error)?;
        let Some(proved) = &self.proved else { return Ok(()) };
        write!(
            f,
            ": the quotient was proved up to heap {}, where its order is {}",
            proved.heaps - 1,
            proved.order()
        )
    }
}

impl From<QuotientError> for Error {
    fn from(unfinished: QuotientError) -> Self {
        unfinished.error
    }
}

/// Builds and proves the misère quotient of the heaps up to `upto`, or with `None` of all heaps.
///
/// It stops early if the heaps' elements prove a period, and then covers every heap.
///
/// # Errors
/// [`Error::InvalidArgument`] if the game is not played on independent heaps, or is your own and has not been asked
/// about `upto`. Otherwise the budget's errors, with what was proved.
pub fn quotient(rules: &Rules, upto: Option<u64>, budget: &Budget) -> Result<Quotient, QuotientError> {
    let invalid = |why: String| QuotientError { error: Error::InvalidArgument(why), proved: None };
    let name = || clip(rules);
    match upto {
        _ if !rules.has_quotient() => {
            return Err(invalid(format!(
                "{} has no quotient, which needs the values of independent heaps",
                name()
            )));
        }
        Some(upto) if upto > MAX_HEAP => {
            return Err(invalid(format!("a heap holds at most {MAX_HEAP}, not {upto}")));
        }
        Some(upto) => rules.moves().validate(&[upto]).map_err(invalid)?,
        None if rules.is_custom() => {
            let why = "no number of heaps proves what its rule will answer next";
            return Err(invalid(format!("give the last heap for the quotient of {}: {why}", name())));
        }
        None => {}
    }
    let goal = Goal { rules, nim: 0, upto };
    match crate::analyser::quotients().reach(goal, &Meter::new(budget), &mut Vec::new(), true) {
        (proved, Ok(())) => Ok(proved.expect("heap 0 at least was proved")),
        (proved, Err(error)) => Err(QuotientError { error, proved }),
    }
}

impl Quotient {
    /// The game whose heaps it decides.
    pub fn rules(&self) -> &Rules {
        &self.game.rules
    }

    /// The number of elements.
    pub fn order(&self) -> usize {
        self.monoid().order()
    }

    /// The last heap that it covers, or `None` if a period takes it to every heap.
    pub fn upto(&self) -> Option<u64> {
        self.period.is_none().then_some(self.heaps as u64 - 1)
    }

    /// The least period and preperiod of the heaps' elements, if they are proved.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// Every element, in the order of their names.
    pub fn elements(&self) -> impl Iterator<Item = usize> + '_ {
        self.presentation().elements.iter().map(|&element| element.into())
    }

    /// The elements of the positions that the player to move loses, in the order of their names.
    pub fn lost(&self) -> impl Iterator<Item = usize> + '_ {
        self.elements().filter(|&element| self.is_lost(element))
    }

    /// Whether the player to move loses a position of this element.
    pub fn is_lost(&self, element: usize) -> bool {
        self.monoid().lost[element]
    }

    /// The element of one heap, unless it is beyond [`upto`](Self::upto).
    pub fn element(&self, heap: u64) -> Option<usize> {
        representative(heap, self.heaps, self.period)
            .map(|heap| self.stage.elements[self.nim as usize + 1 + heap].into())
    }

    /// The element of each heap from 0, as far as [`upto`](Self::upto) or the end of the period's first round.
    pub fn heap_elements(&self) -> impl Iterator<Item = usize> + '_ {
        let heaps = self.period.map_or(self.heaps as u64, |proved| proved.preperiod + proved.period);
        (0..heaps).filter_map(|heap| self.element(heap))
    }

    /// The element of a sum of positions with these two.
    pub fn multiply(&self, x: usize, y: usize) -> usize {
        self.monoid().table[x * self.order()..][..self.order()][y].into()
    }

    /// A word such as "ab²c". The identity is "1".
    pub fn name(&self, element: usize) -> String {
        self.presentation().spell(&self.presentation().words[element])
    }

    /// The element of any word in the generators. Powers may also be written "b2" or "b^2".
    pub fn read(&self, word: &str) -> Option<usize> {
        let power = |(generator, power): (u32, u64)| {
            let squares = std::iter::successors(Some(self.stage.elements[generator as usize]), |&x| {
                Some(self.monoid().times(x, x))
            });
            (0..u64::BITS)
                .zip(squares)
                .filter(move |(bit, _)| power >> bit & 1 == 1)
                .map(|(_, square)| square)
        };
        Some(self.monoid().product(self.presentation().read(word)?.into_iter().flat_map(power)).into())
    }

    /// Each letter, with the least heap that has it as its element.
    pub fn generators(&self) -> impl Iterator<Item = (String, u64)> + '_ {
        let presentation = self.presentation();
        let own = presentation.generators.iter().filter(|&&heap| u64::from(heap) > self.nim);
        own.map(|&heap| (presentation.letter(heap), u64::from(heap) - self.nim - 1))
    }

    /// Pairs of equal words. Putting the second for the first, as long as one fits, takes any word to its
    /// element's name. So with the generators they present the monoid.
    pub fn relations(&self) -> impl Iterator<Item = (String, String)> + '_ {
        (0..self.presentation().relations.len()).map(|index| self.relation(index))
    }

    fn relation(&self, index: usize) -> (String, String) {
        let (word, element) = &self.presentation().relations[index];
        (self.presentation().spell(word), self.name((*element).into()))
    }

    /// The word that the names of `factors` make together, and the relations that reduce it.
    pub(crate) fn working(&self, factors: &[Element]) -> (String, Vec<(String, String)>) {
        let presentation = self.presentation();
        let mut word: Vec<u32> =
            factors.iter().flat_map(|&x| &presentation.words[usize::from(x)]).copied().collect();
        word.sort_unstable_by_key(|&heap| Reverse(heap));
        let spelt = presentation.spell(&word);
        (spelt, presentation.reduction(word).into_iter().map(|index| self.relation(index)).collect())
    }

    pub(super) fn monoid(&self) -> &Monoid {
        &self.stage.monoid
    }

    fn presentation(&self) -> &Presentation {
        self.stage.presentation.get_or_init(|| Presentation::new(self.monoid(), &self.stage.elements))
    }

    /// The largest Nim heap that it covers too.
    pub(crate) fn largest_nim_heap(&self) -> u64 {
        self.nim
    }

    /// The element of a heap that it covers, in a component of its game or else of Nim.
    #[inline]
    pub(crate) fn element_in(&self, component: &Component, heap: u64) -> Element {
        if component.rules().is_nim() {
            self.stage.elements[heap as usize]
        } else {
            self.element(heap).expect("the quotient covers the position") as Element
        }
    }

    /// The element of a position that it covers.
    pub(crate) fn element_of(&self, position: &Position) -> Element {
        let heaps =
            position.live().flat_map(|(_, it)| it.heaps().iter().map(move |&heap| self.element_in(it, heap)));
        self.monoid().product(heaps)
    }

    /// The exponents of the genus of a position, if it covers enough Nim heaps to tell them.
    pub(crate) fn exponents(&self, position: &Position) -> Option<Vec<u64>> {
        let (monoid, nim) = (self.monoid(), &self.stage.elements[..=self.nim as usize]);
        let (two, mut sums) = (*nim.get(2)?, vec![self.element_of(position)]);
        // Whatever comes after an element has come again has been seen, and the exponents end in period 2.
        while let Some(next) =
            Some(monoid.times(sums[sums.len() - 1], two)).filter(|next| !sums.contains(next))
        {
            sums.push(next);
        }
        sums.push(monoid.times(sums[sums.len() - 1], two));
        sums.into_iter().map(|sum| self.misere_value(sum)).collect()
    }

    /// The Nim heap beside which a position of this element is lost, if it is one of those covered.
    pub(crate) fn misere_value(&self, element: Element) -> Option<u64> {
        let is_lost = |&heap: &u64| {
            self.monoid().is_lost(self.monoid().times(element, self.stage.elements[heap as usize]))
        };
        (0..=self.nim).find(is_lost)
    }
}

impl fmt::Display for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let lost = self.monoid().lost.iter().filter(|&&lost| lost).count();
        write!(f, "misere {}: order {}, {lost} lost, ", self.rules(), self.order())?;
        match self.period {
            Some(Period { period, preperiod }) => {
                write!(f, "every heap, with period {period} from heap {preperiod}")
            }
            None => write!(f, "heaps up to {}", self.heaps - 1),
        }
    }
}

impl fmt::Debug for Quotient {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Quotient({self})")
    }
}
