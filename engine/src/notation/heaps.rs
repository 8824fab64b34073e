//! The state of a component: a list of heaps or a row of coins.

use super::scanner::{Fault, Scanner};
use crate::MAX_HEAPS;
use crate::error::clip;

/// Reads `3 5 7`, `3,5,7`, `3;5;7`, `[3, 5, 7]` or `3-5-7`.
pub(super) fn heaps(scanner: &mut Scanner) -> Result<Vec<u64>, Fault> {
    let close = open_bracket(scanner);
    let mut heaps = Vec::new();
    let mut after_comma = false;
    while heaps.len() <= MAX_HEAPS {
        let may_end = !heaps.is_empty() || close.is_some();
        if may_end && !matches!(scanner.peek(), Some('0'..='9' | '-' | '.')) {
            break;
        }
        let start = scanner.offset();
        let text = scanner.rest();
        let grouped = (close.is_none() && !after_comma).then(|| thousands(text)).flatten();
        heaps.push(scanner.number("a heap")?);
        let digits = &text[..text.len() - scanner.rest().len()];
        if let Some(number) = grouped {
            let (shown, whole) = (clip(number), clip(number.replace(',', "")));
            let groups = number.split(',').map(|group| group.parse::<u16>().unwrap_or(0).to_string());
            let apart = groups.collect::<Vec<_>>().join(" ");
            let why = format!("is \"{shown}\" one heap or several? Write \"{whole}\", or \"{apart}\"");
            return Err(Fault::new(start, why));
        }
        if heaps.len() > 1 && digits.len() == 3 && digits.starts_with('0') {
            let why = format!(
                "\"{digits}\" looks like the end of the heap before it: write each heap in plain digits"
            );
            return Err(Fault::new(start, why));
        }
        let mut next = scanner.adjacent();
        let next = (next.next(), next.next());
        after_comma = matches!(next, (Some(','), Some('0'..='9')));
        if matches!(next, (Some('-'), Some('0'..='9'))) {
            scanner.eat('-');
        } else {
            separators(scanner)?;
        }
    }
    close_bracket(scanner, close)?;
    Ok(heaps)
}

/// Reads `HTH`, `h t h` or `[H, T, H]`.
pub(super) fn coins(scanner: &mut Scanner) -> Result<Vec<bool>, Fault> {
    let close = open_bracket(scanner);
    let mut coins = Vec::new();
    while coins.len() <= MAX_HEAPS {
        match scanner.peek() {
            Some(side @ ('H' | 'h' | 'T' | 't')) => {
                scanner.eat(side);
                coins.push(side.eq_ignore_ascii_case(&'h'));
                separators(scanner)?;
            }
            None | Some('+' | ']' | ')') => break,
            Some(other) => return Err(scanner.fault(format!("a coin is H or T, not {other:?}"))),
        }
    }
    close_bracket(scanner, close)?;
    Ok(coins)
}

/// Skips one separator, or the run of them that a spreadsheet leaves at the end of a row.
fn separators(scanner: &mut Scanner) -> Result<(), Fault> {
    if scanner.eat_separator() {
        let second = scanner.offset();
        if scanner.eat_separator() {
            while scanner.eat_separator() {}
            if scanner.peek().is_some() {
                return Err(Fault::new(second, "nothing stands between two separators"));
            }
        }
    }
    Ok(())
}

/// The start of `text`, if it could be one number with commas between its thousands.
fn thousands(text: &str) -> Option<&str> {
    let run = &text[..text.len() - text.trim_start_matches(|c: char| c == ',' || c.is_ascii_digit()).len()];
    let run = run.trim_end_matches(',');
    let (first, rest) = run.split_once(',')?;
    let leads = (1..=3).contains(&first.len()) && !first.starts_with('0');
    // Nineteen digits is as long as a heap gets.
    (leads && run.len() <= 25 && rest.split(',').all(|group| group.len() == 3)).then_some(run)
}

fn open_bracket(scanner: &mut Scanner) -> Option<char> {
    [('[', ']'), ('(', ')')].into_iter().find(|&(open, _)| scanner.eat(open)).map(|(_, close)| close)
}

fn close_bracket(scanner: &mut Scanner, close: Option<char>) -> Result<(), Fault> {
    match close {
        Some(close) if !scanner.eat(close) => Err(scanner.fault(format!("expected \"{close}\""))),
        _ => Ok(()),
    }
}
