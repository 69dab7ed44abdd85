//! Comparing times in SQL, where they are text: `datetime()` writes a space and no offset, and agents write a `T` and one.

use std::borrow::Cow;
use std::cmp::Ordering;

use jiff::civil::DateTime;

use crate::value::moment;

/// What makes a comparison go by [`compare`].
pub(super) const COLLATE: &str = " COLLATE time";

/// The length of `2027-01-06 12:00:00`.
const PLAIN_LENGTH: usize = 19;

/// A timestamp such as `2027-01-06T13:00:00+01:00` as `datetime()` writes it. Any other text stays.
fn as_sql_writes(text: &str) -> Cow<'_, str> {
    let has_t = text.get(10..11) == Some("T");
    if !has_t && text.len() <= PLAIN_LENGTH {
        return text.into();
    }
    match moment(text) {
        Some(time) => time.strftime("%F %T%.f").to_string().into(),
        // Without an offset it is UTC, as it is for SQLite.
        None if has_t && text.parse::<DateTime>().is_ok() => text.replacen('T', " ", 1).into(),
        None => text.into(),
    }
}

pub(super) fn compare(one: &str, other: &str) -> Ordering {
    as_sql_writes(one).cmp(&as_sql_writes(other))
}

/// `sql` with [`COLLATE`] after each quoted timestamp. A column's own collation is lost in `max()` or `coalesce()`.
pub(super) fn with_collation(sql: &str) -> String {
    let mut collated = String::with_capacity(sql.len());
    let mut pieces = sql.split_inclusive('\'').enumerate().peekable();
    while let Some((number, piece)) = pieces.next() {
        let is_alias = (collated.get(collated.len().saturating_sub(5)..))
            .is_some_and(|end| end.eq_ignore_ascii_case(" as '"));
        collated.push_str(piece);
        let quoted = piece
            .strip_suffix('\'')
            .filter(|_| number % 2 == 1 && !is_alias);
        let goes_on = pieces.peek().is_some_and(|(_, next)| *next == "'");
        if !goes_on && quoted.is_some_and(|text| matches!(as_sql_writes(text), Cow::Owned(_))) {
            collated.push_str(COLLATE);
        }
    }
    collated
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_value_that_is_a_timestamp_gets_the_collation() {
        let plain = "SELECT 1 AS '2027-01-06T10:00' WHERE a IN ('2027-01-06T10:00 outage', '2027-01-06T10:00''s')";
        assert_eq!(with_collation(plain), plain);
        let compared = "'it''s' < '2027-01-06T10:00'";
        assert_eq!(with_collation(compared), format!("{compared}{COLLATE}"));
    }
}
