//! A misère verdict in terms of the quotient.

use crate::error::{clip, listed};
use crate::misere::Element;
use crate::{Component, Move, Period, Position, Quotient};

/// The most heaps, elements or relations that a sentence lists.
const MOST_LISTED: usize = 12;

/// What a quotient is, each heap's element, their product, and why the `winning` move wins or none does.
pub(super) fn reasons(position: &Position, quotient: &Quotient, winning: Option<&Move>) -> Vec<String> {
    let product = usize::from(quotient.element_of(position));
    let verdict = match quotient.is_lost(product) {
        true => "is a lost element, so the player to move loses",
        false => "is not a lost element, so the player to move wins",
    };
    let ending = match winning {
        Some(mv) => why_it_works(position, quotient, mv),
        None => {
            "No move leads from a lost element to another. So whatever is played either ends the game, which loses, \
             or lets the opponent move back to a lost element.".into()
        }
    };
    let sum = format!("{} That {verdict}.", working(position, quotient));
    vec![theory(quotient), sum, ending]
}

fn theory(quotient: &Quotient) -> String {
    let heaps = match (quotient.period(), quotient.upto()) {
        (Some(Period { period, preperiod }), _) => {
            format!("of any size (their elements repeat with period {period} from heap {preperiod})")
        }
        (_, upto) => format!("of up to {}", upto.unwrap_or(0)),
    };
    let nim = match quotient.largest_nim_heap() {
        0 => String::new(),
        most => format!(", beside Nim heaps of up to {most}"),
    };
    let lost: Vec<String> = quotient.lost().map(|element| quotient.name(element)).collect();
    let lost = match &lost[..] {
        [only] => format!("is {only}"),
        _ if lost.len() <= MOST_LISTED => format!("is {}", listed(&lost, "or")),
        _ => format!("is one of {} lost elements, such as {}", lost.len(), listed(&lost[..3], "and")),
    };
    format!(
        "Misère play is decided here by the game's quotient for heaps {heaps}{nim}. That is a small algebra, in which \
         letters multiply and 1 changes nothing, and it has {} elements. Each heap has an element, and the player to \
         move loses exactly when the product of the heaps' elements {lost}.",
        quotient.order()
    )
}

/// "A (7) has ab, and B (5) has c. Their product is abc."
fn working(position: &Position, quotient: &Quotient) -> String {
    let heaps = || {
        position.live().flat_map(|(index, component)| {
            let sizes = component.heaps().iter().enumerate().filter(|&(_, &size)| size > 0);
            sizes.map(move |(heap, &size)| (index, heap, size, quotient.element_in(component, size)))
        })
    };
    let (count, name) = (heaps().count(), |element: Element| quotient.name(element.into()));
    let each = heaps().take(MOST_LISTED).map(|(index, heap, size, element)| {
        format!("{} ({size}) has the element {}", position.label(index, heap), name(element))
    });
    let others = (count > MOST_LISTED).then(|| format!("so on for {} more", count - MOST_LISTED));
    let (each, product) = (listed(each.chain(others), "and"), name(quotient.element_of(position)));
    if count == 1 {
        return format!("Heap {each}.");
    }
    if count > MOST_LISTED {
        return format!("Heap {each}. By this quotient's rules their product is {product}.");
    }
    let (word, relations) = quotient.working(&heaps().map(|(.., element)| element).collect::<Vec<_>>());
    let rules = match &relations[..] {
        [] => return format!("Heap {each}. Their product is {product}."),
        [(left, right)] => format!("rule {left} = {right} reduces"),
        _ if relations.len() > MOST_LISTED => "rules reduce".into(),
        _ => format!(
            "rules {} reduce",
            listed(relations.iter().map(|(left, right)| format!("{left} = {right}")), "and")
        ),
    };
    format!("Heap {each}. Their product is {word}, which this quotient's {rules} to {product}.")
}

fn why_it_works(position: &Position, quotient: &Quotient, mv: &Move) -> String {
    let (moved, take) = (&position.components()[mv.component()], mv.takes()[0]);
    let (size, next) = (moved.heaps()[take.heap], position.after(mv));
    let left = match mv.split_into() {
        [] => heaps_left(quotient, moved, &[size - take.count]),
        into => heaps_left(quotient, moved, into),
    };
    format!(
        "\"{}\" puts {left} in place of {}. That leaves {}, whose product is {}: a lost element. Any reply leaves an \
         element that is not lost, and from there a lost one can always be reached again.",
        position.describe(mv),
        quotient.name(quotient.element_in(moved, size).into()),
        clip(&next),
        quotient.name(quotient.element_of(&next).into()),
    )
}

/// "b and ab, the elements of heaps 2 and 3,"
fn heaps_left(quotient: &Quotient, moved: &Component, heaps: &[u64]) -> String {
    let name = |&heap: &u64| quotient.name(quotient.element_in(moved, heap).into());
    match heaps {
        [0] => "1, the element of an empty heap,".into(),
        [heap] => format!("{}, the element of a heap of {heap},", name(heap)),
        _ if heaps.len() > MOST_LISTED => format!("the elements of {} heaps", heaps.len()),
        _ => format!(
            "{}, the elements of heaps of {},",
            listed(heaps.iter().map(name), "and"),
            listed(heaps, "and")
        ),
    }
}
