//! What the caches of tables, searches and quotients have in common.

/// The bytes that tables of single heaps may keep between calls, and searches as many again.
pub(crate) const DEFAULT_LIMIT: u64 = 256 << 20;

/// The share of that limit for each smaller cache: other tables, and quotients.
pub(crate) fn small_share(limit: u64) -> u64 {
    limit / 4
}

/// Takes entries off the front of `kept`, where the oldest are, until at most `most` are left within `limit` bytes.
pub(crate) fn evict<T>(kept: &mut Vec<T>, most: usize, limit: u64, bytes: impl Fn(&T) -> u64) -> Vec<T> {
    let mut room = limit;
    let fits = |entry: &&T| room.checked_sub(bytes(entry)).map(|left| room = left).is_some();
    let too_many = kept.len() - kept.iter().rev().take(most).take_while(fits).count();
    kept.drain(..too_many).collect()
}
