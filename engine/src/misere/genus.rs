//! The genus of a position (Conway, *On Numbers and Games*, chapter 12).

use std::fmt;

/// A position's Grundy value, with the misère values of it plus 0, 1, 2… Nim heaps of 2.
///
/// ```
/// let genus = "kayles 5".parse::<nimatron::Position>()?.genus(&Default::default())?;
/// assert_eq!((genus.grundy(), genus.exponents(), genus.to_string()), (4, &[1, 4, 6][..], "4^146".into()));
/// # Ok::<(), nimatron::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Genus {
    grundy: u64,
    exponents: Vec<u64>,
}

impl Genus {
    /// A genus whose last two `exponents` alternate for ever, or `None` if there are fewer than two.
    #[doc(hidden)]
    pub fn new(grundy: u64, mut exponents: Vec<u64>) -> Option<Self> {
        while matches!(exponents[..], [.., first, _, last] if first == last) {
            exponents.pop();
        }
        (exponents.len() >= 2).then_some(Self { grundy, exponents })
    }

    /// That of Nim heaps with this nim-sum, which is `firm` if one of them exceeds 1.
    pub(crate) fn of_nim(sum: u64, firm: bool) -> Self {
        Self { grundy: sum, exponents: if firm { vec![sum, sum ^ 2] } else { vec![sum ^ 1, sum ^ 2, sum] } }
    }

    /// That of a position whose options have these.
    pub(crate) fn of_options(options: &[&Self]) -> Self {
        let mex = |values: &mut dyn Iterator<Item = u64>| {
            let mut seen = vec![false; options.len() + 4];
            values.for_each(|value| seen[(value as usize).min(options.len() + 3)] = true);
            seen.iter().position(|&seen| !seen).expect("there are more numbers than values") as u64
        };
        let each = |twos: usize| options.iter().map(move |option| option.exponent(twos));
        let settled = options.iter().map(|option| option.exponents.len()).fold(3, usize::max);
        let mut exponents = vec![if options.is_empty() { 1 } else { mex(&mut each(0)) }];
        while exponents.len() < settled || exponents[exponents.len() - 1] != exponents[exponents.len() - 3] {
            // A heap of 2 may be taken, or cut to 1, which changes a misère value by 1.
            let fewer = exponents[exponents.len() - 1];
            exponents.push(mex(&mut each(exponents.len()).chain([fewer, fewer ^ 1])));
        }
        Self::new(mex(&mut options.iter().map(|option| option.grundy)), exponents).expect("there are three")
    }

    fn exponent(&self, twos: usize) -> u64 {
        let start = self.exponents.len() - 2;
        self.exponents[twos.checked_sub(start).map_or(twos, |beyond| start + beyond % 2)]
    }

    /// The Grundy value in normal play.
    pub fn grundy(&self) -> u64 {
        self.grundy
    }

    /// The misère values, cut where the last two alternate for ever.
    pub fn exponents(&self) -> &[u64] {
        &self.exponents
    }

    /// The Grundy value with a finished game counted as 1. It is 0 just if the player to move loses in misère play.
    pub fn misere_value(&self) -> u64 {
        self.exponents[0]
    }

    /// Whether some position of Nim has this genus.
    pub(crate) fn is_of_nim(&self) -> bool {
        *self == Self::of_nim(self.grundy, true)
            || (self.grundy < 2 && *self == Self::of_nim(self.grundy, false))
    }
}

/// "4^146", or "8^(8,10)" where an exponent has two digits.
impl fmt::Display for Genus {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let exponents: Vec<String> = self.exponents.iter().map(u64::to_string).collect();
        match self.exponents.iter().all(|&exponent| exponent < 10) {
            true => write!(f, "{}^{}", self.grundy, exponents.concat()),
            false => write!(f, "{}^({})", self.grundy, exponents.join(",")),
        }
    }
}
