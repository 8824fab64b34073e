//! Paging. A token is a place in a list, with a checksum that ties it to its request.

use std::{fmt::Display, str::FromStr};

use prost::Message;

use crate::{
    convert::natural,
    error::{Error, Reason, Result},
    secret::{Digest, digest},
};

pub const DEFAULT_SIZE: usize = 100;
/// The most legal or winning moves in a reply.
pub const MAX_MOVES: usize = 10_000;

pub struct Page<Place> {
    pub size: usize,
    /// None on the first page. A token can be forged, so it is as untrusted as any field.
    pub place: Option<Place>,
    query: Digest,
}

impl<Place: FromStr + Display> Page<Place> {
    /// `query` is whatever must stay the same from page to page. A size over `most` is lowered.
    pub fn read(size: i32, most: usize, token: &str, query: &str) -> Result<Self> {
        let size = match natural(size, "page_size", Reason::InvalidArgument)? {
            0 => DEFAULT_SIZE,
            size => size,
        };
        let mut page =
            Self { size: size.min(most), place: None, query: digest(&[b"page", query.as_bytes()]) };
        if !token.is_empty() {
            let place = token.split_once('.').and_then(|(place, _)| place.parse().ok());
            page.place =
                Some(place.filter(|place| page.token(Some(place)) == token).ok_or_else(wrong_token)?);
        }
        Ok(page)
    }

    /// The token of the page that starts at `next`. Empty if there is none.
    pub fn token(&self, next: Option<&Place>) -> String {
        let Some(place) = next.map(Place::to_string) else { return String::new() };
        let checksum = hex::encode(&digest(&[&self.query, place.as_bytes()])[..4]);
        format!("{place}.{checksum}")
    }
}

pub fn wrong_token() -> Error {
    Reason::InvalidArgument.because("page_token must be the next_page_token of the same request, or empty")
}

/// The first of `items`, up to the one that reaches `bytes`.
pub fn fitting<M: Message>(items: impl IntoIterator<Item = M>, bytes: usize) -> Vec<M> {
    let mut used = 0;
    let has_room = |item: &M| {
        let before = used;
        // An item's tag and length take a few bytes more.
        used += item.encoded_len() + 4;
        before < bytes
    };
    items.into_iter().take_while(has_room).collect()
}
