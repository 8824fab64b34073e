//! An input is a position, and then a line for each move. The moves that are accepted are those that are listed.
//!
//! Each line is tried as typed text and as a click, and its numbers are tried as a move of every kind.

use nimatron::{
    Cell, Edge, Error, Move, Position, Rejection, Slide, Take,
    scene::{self, Detail, Scene, Selection},
};
use nimatron_server::convert::{read_move, write_move};

use crate::{
    Target, notation,
    promises::{CELLS, assert_is_a_sentence, in_little_memory},
};

pub const TARGET: Target = Target { name: "moves", check, seeds, words, mutate: None };

const MOST_LISTED: usize = 200;
const MOST_LINES: usize = 8;

fn seeds() -> Vec<Vec<u8>> {
    let seed = |notation: &str| {
        let position: Position = notation.parse().unwrap();
        let last = position.legal_moves().take(MOST_LISTED).last().unwrap();
        let click = Scene::of_position(&position, Detail::Interactive).targets().last();
        let click = click.map_or(String::new(), |target| target.to_string());
        format!("{notation}\n{click}\n{}\n0 1 1 1", position.describe(&last)).into()
    };
    notation::examples().map(seed).collect()
}

pub fn words() -> Vec<String> {
    let words = "\n|take |from | and |leaving |split |into |turn |coins | to |rows | in columns |remove |vertex |\
                 cut | copy |slide |cover |eat | in part |A1|B2|ZZZZZZZZZZZZZ|object:|cut:|cell:|0:0:";
    words.split('|').map(String::from).chain(notation::words()).collect()
}

fn check(input: &[u8]) -> bool {
    let text = String::from_utf8_lossy(input);
    let mut lines = text.split('\n');
    let Ok(start) = Position::read_within(lines.next().unwrap_or_default(), CELLS) else { return false };
    let (mut turn, mut played) = (Turn::new(start), false);
    for line in lines.take(MOST_LINES) {
        let numbers = line.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok());
        let numbers: Vec<u64> = numbers.collect();
        let (typed, clicked) = (turn.read(line), turn.click(line));
        let tried = typed.into_iter().chain(clicked).chain(turn.far_move(&numbers)).chain(values(&numbers));
        let accepted: Vec<Position> = tried.filter_map(|mv| turn.play(&mv)).collect();
        // A click keeps the position, so that the next can add to it.
        if let Some(after) = accepted.into_iter().next().filter(|_| !line.contains(':')) {
            (turn, played) = (Turn::new(after), true);
        }
    }
    played
}

/// A move of every kind that these numbers spell, in the first two components.
fn values(numbers: &[u64]) -> Vec<Move> {
    let at = |index: usize| numbers.get(index).copied().unwrap_or(0);
    let (first, pairs) = (at(0) as usize, numbers.chunks_exact(2));
    let takes = pairs.clone().map(|pair| Take::new(pair[0] as usize, pair[1]));
    let coins = numbers.iter().map(|&coin| coin as usize);
    let moves = [
        Move::split(first, at(1), numbers.get(2..).unwrap_or_default()),
        Move::new(0, takes.clone(), []),
        Move::new(0, [Take { heap: first, count: at(1), into: Some([at(2), at(3)]) }, Take::new(1, 1)], []),
        Move::new(0, takes.take(1), coins.clone()),
        Move::flip(coins),
        Move::on_cells(pairs.map(|pair| Cell { row: pair[0] as u32, column: pair[1] as u32 })),
        Move::at_vertex(at(0)),
        Edge { ends: [at(0), at(1)], copy: at(2) as usize }.into(),
        Slide { token: first, to: at(1) }.into(),
        Move::to_option(first, at(1) as usize),
    ];
    let component = numbers.len().saturating_sub(1) % 2 * (at(numbers.len().saturating_sub(1)) as usize);
    moves.into_iter().flat_map(|mv| [mv.clone().in_component(component), mv]).collect()
}

struct Turn {
    selection: Selection,
    listed: Vec<Move>,
}

impl Turn {
    fn new(position: Position) -> Self {
        let listed: Vec<Move> = position.legal_moves().take(MOST_LISTED).collect();
        let count = position.move_count().unwrap_or(u128::MAX);
        assert_eq!(
            (listed.len() as u128, listed.is_empty()),
            (count.min(MOST_LISTED as u128), position.is_over())
        );
        listed.iter().step_by(1 + listed.len() / 8).for_each(|mv| position.check(mv).unwrap());
        Self { selection: Selection::new(position), listed }
    }

    fn position(&self) -> &Position {
        self.selection.position()
    }

    fn read(&self, text: &str) -> Option<Move> {
        let read = in_little_memory(|| self.position().read_move(text)).map_err(assert_is_illegal).ok()?;
        self.position().check(&read).unwrap();
        Some(read)
    }

    fn click(&mut self, key: &str) -> Option<Move> {
        let target: scene::Target = key.parse().ok()?;
        let before = self.selection.clone();
        if let Err(error) = in_little_memory(|| self.selection.click(target)) {
            assert!(matches!(error, Error::InvalidArgument(_)) && self.selection == before, "{error:?}");
        }
        in_little_memory(|| Scene::of_selection(&self.selection, None, Detail::Interactive));
        self.selection.to_move()
    }

    /// A jump into the list lands on the move that a walk reaches.
    fn far_move(&self, numbers: &[u64]) -> Option<Move> {
        let &[index] = numbers else { return None };
        let mv = self.position().legal_moves().nth(index as usize);
        assert_eq!(mv.is_some(), self.position().move_count().is_none_or(|count| u128::from(index) < count));
        assert!(self.listed.get(index as usize).is_none_or(|listed| Some(listed) == mv.as_ref()));
        mv.inspect(|mv| self.position().check(mv).unwrap())
    }

    fn play(&self, mv: &Move) -> Option<Position> {
        let (position, is_listed) = (self.position(), self.listed.contains(&as_listed(mv)));
        if let Err(rejection) = position.legality(mv) {
            assert!(!is_listed, "{mv:?} is listed: {rejection}");
            assert_is_illegal(rejection);
            return None;
        }
        assert!(is_listed || self.listed.len() == MOST_LISTED, "{mv:?} is not listed in {position}");
        assert_eq!(position.parse_move(&position.describe(mv)).as_ref(), Ok(mv));
        assert_eq!(&read_move(&write_move(mv)).unwrap(), mv);
        let after = position.play(mv).unwrap();
        assert_ne!(&after, position);
        notation::assert_reads_back(&after);
        let marked = Selection::of_move(position.clone(), mv).unwrap();
        assert_eq!(marked.to_move().as_ref().map(as_listed), Some(as_listed(mv)));
        Some(after)
    }
}

/// A split is listed once, with its smallest heap first.
fn as_listed(mv: &Move) -> Move {
    let mut heaps = mv.split_into().to_vec();
    heaps.sort_unstable();
    match mv.takes() {
        [take] if !heaps.is_empty() => {
            Move::split(take.heap, take.count, &heaps).in_component(mv.component())
        }
        _ => mv.clone(),
    }
}

fn assert_is_illegal(rejection: Rejection) {
    assert_is_a_sentence(&rejection.to_string());
    assert!(matches!(rejection.into(), Error::IllegalMove(_)));
}
