//! Moves in words. Heaps are A, B, C, and coins and the parts of a sum count from 1.

use std::fmt::{self, Display};

use super::scanner::{Fault, Scanner};
use crate::error::listed;
use crate::moves::heap_index;
use crate::{Error, Layout, Move, Position, Take, heap_label};

/// A move that names more heaps or scattered coins than this is described in part.
const MAX_NAMED: usize = 24;

fn in_part(f: &mut impl fmt::Write, component: usize) -> fmt::Result {
    write!(f, " in part {}", component as u128 + 1)
}

/// Lists the first of `count` items.
fn some<T: Display>(items: impl Iterator<Item = T>, count: usize) -> String {
    let named = items.take(MAX_NAMED).map(|item| item.to_string());
    listed(named.chain((count > MAX_NAMED).then(|| format!("{} more", count - MAX_NAMED))), "and")
}

fn words(mv: &Move) -> String {
    let place = |&coin: &usize| coin as u128 + 1;
    let take = |take: &Take| {
        let leaving = take.into.map(|[left, right]| format!(" leaving {left} and {right}"));
        format!("{} from {}{}", take.count, heap_label(take.heap), leaving.unwrap_or_default())
    };
    match (mv.takes(), mv.flips()) {
        ([], []) => "pass".into(),
        ([], [coin]) => format!("turn coin {}", place(coin)),
        ([], run @ [first, _, .., last]) if last - first == run.len() - 1 => {
            format!("turn coins {} to {}", place(first), place(last))
        }
        ([], coins) => format!("turn coins {}", some(coins.iter().map(place), coins.len())),
        ([Take { heap, count: 0, into: Some([left, right]) }], _) => {
            format!("split {} into {left} and {right}", heap_label(*heap))
        }
        (takes, _) => format!("take {}", some(takes.iter().map(take), takes.len())),
    }
}

impl Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&words(self))?;
        if self.component() > 0 { in_part(f, self.component()) } else { Ok(()) }
    }
}

impl Position {
    /// A move in the words that suit this position, which [`parse_move`](Self::parse_move) reads back.
    pub fn describe(&self, mv: &Move) -> String {
        let own = self.components().get(mv.component()).and_then(|part| part.logic().describe(mv));
        let mut text = own.unwrap_or_else(|| words(mv));
        if self.components().len() > 1 || mv.component() > 0 {
            in_part(&mut text, mv.component()).expect("a String takes any text");
        }
        text
    }

    /// Reads a legal move as people type it.
    ///
    /// ```
    /// use nimatron::{Move, Position};
    ///
    /// let position: Position = "kayles 3 9".parse()?;
    /// assert_eq!(position.parse_move("take 2 from B")?, Move::take(1, 2));
    /// assert_eq!(position.parse_move("b2")?, Move::take(1, 2));
    /// assert_eq!(position.play(&position.parse_move("B 1 leaving 3 5")?)?.to_string(), "kayles 3 3 5");
    /// # Ok::<(), nimatron::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::IllegalMove`] if the text is not a move, or the move is not legal here.
    pub fn parse_move(&self, text: &str) -> Result<Move, Error> {
        let mv = self.read_move(text).map_err(|fault| Error::IllegalMove(fault.in_text(text)))?;
        self.check(&mv)?;
        Ok(mv)
    }

    fn read_move(&self, text: &str) -> Result<Move, Fault> {
        let (body, component) = match part_suffix(text) {
            Some((body, part)) if (1..=self.components().len()).contains(&part) => (body, part - 1),
            None if self.components().len() == 1 || self.is_over() => (text, 0),
            None if let Some((only, _)) = self.only_live() => (text, only),
            _ => {
                let why = format!("end with \"in part N\", where N is 1 to {}", self.components().len());
                return Err(Fault::new(text.len(), why));
            }
        };
        let (part, scanner) = (&self.components()[component], &mut Scanner::new(body));
        let mv = if part.layout() == Layout::Coins {
            Move::flip(flips(scanner, part.state().len())?)
        } else {
            let mut live = part.heaps().iter().enumerate().filter(|&(_, &size)| size > 0);
            let only = live.next().filter(|_| live.next().is_none()).map(|(heap, _)| heap);
            Move::new(0, takes(scanner, only)?, [])
        };
        Ok(mv.in_component(component))
    }
}

/// Splits off a closing "in part 2".
fn part_suffix(text: &str) -> Option<(&str, usize)> {
    let start = text.to_ascii_lowercase().rfind("in part")?;
    Some((&text[..start], text[start + "in part".len()..].trim().parse().ok()?))
}

fn eat_any(scanner: &mut Scanner, words: &[&str]) -> bool {
    words.iter().any(|word| scanner.eat_word(word))
}

/// Skips what may stand between two items, and says whether another follows.
fn more(scanner: &mut Scanner) -> bool {
    scanner.eat_separator();
    scanner.eat_word("and");
    scanner.peek().is_some()
}

fn flips(scanner: &mut Scanner, coins: usize) -> Result<Vec<usize>, Fault> {
    for words in [&["turn", "flip"][..], &["over"], &["coin", "coins"]] {
        eat_any(scanner, words);
    }
    let place = |scanner: &mut Scanner| {
        let start = scanner.offset();
        let place = usize::try_from(scanner.number("a coin's place")?).unwrap_or(usize::MAX);
        let outside = || Fault::new(start, format!("the coins are numbered 1 to {coins}"));
        place.checked_sub(1).filter(|&coin| coin < coins).ok_or_else(outside)
    };
    let mut flips = Vec::new();
    // More flips than coins must repeat one, and the move's check will say so.
    while flips.is_empty() || (flips.len() <= coins && more(scanner)) {
        let first = place(scanner)?;
        let last = if scanner.eat('-') || scanner.eat_word("to") { place(scanner)? } else { first };
        flips.extend(first.min(last)..=first.max(last));
    }
    Ok(flips)
}

/// `only` is the heap meant where none is named.
fn takes(scanner: &mut Scanner, only: Option<usize>) -> Result<Vec<Take>, Fault> {
    eat_any(scanner, &["take", "remove", "move", "split"]);
    let mut takes = vec![take(scanner, only)?];
    while more(scanner) {
        takes.push(take(scanner, None)?);
    }
    Ok(takes)
}

/// Reads "B 3" or "3 from B", then perhaps "leaving 1 and 2". A split may name no count.
fn take(scanner: &mut Scanner, only: Option<usize>) -> Result<Take, Fault> {
    const HOW: &str = "name a heap by its letter and a count, as in \"B 3\"";
    const SPLIT: &[&str] = &["leaving", "into"];
    let splits = |scanner: &Scanner| eat_any(&mut scanner.clone(), SPLIT);
    let heap = |scanner: &mut Scanner| {
        scanner
            .attempt(|scanner| (scanner.eat_word("heap") && scanner.peek()?.is_alphabetic()).then_some(()));
        // No label is longer, so a longer word is a mistyped command.
        let named = scanner.attempt(|scanner| heap_index(&scanner.word().filter(|word| word.len() <= 6)?));
        named.ok_or_else(|| scanner.fault(HOW))
    };
    let (heap, count) = if scanner.peek().is_some_and(|c| c == '-' || c.is_ascii_digit()) {
        let count = scanner.number("a count")?;
        scanner.eat_word("down");
        let unnamed = !scanner.eat_word("from") && (scanner.peek().is_none() || splits(scanner));
        (only.filter(|_| unnamed).map_or_else(|| heap(scanner), Ok)?, count)
    } else {
        let start = scanner.offset();
        let heap = heap(scanner)?;
        if scanner.peek().is_none() {
            return Err(Fault::new(start, HOW));
        }
        let _ = scanner.eat_separator() || scanner.eat(':');
        (heap, if splits(scanner) { 0 } else { scanner.number("a count after the heap's letter")? })
    };
    let mut into = None;
    if eat_any(scanner, SPLIT) {
        let left = scanner.number("a part")?;
        let _ = scanner.eat('+') || more(scanner);
        into = Some([left, scanner.number("a second part")?]);
    }
    Ok(Take { heap, count, into })
}
