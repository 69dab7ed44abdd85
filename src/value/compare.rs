//! Comparing two values, for operators, tests and the `where` filter alike.
//!
//! Jinja orders any two values, so a missing date would be before today, and a row would quietly
//! differ from its own name. Here the first is neither before nor after, and the second is an error.

use std::cmp::Ordering;
use std::collections::HashSet;

use jiff::Timestamp;
use jiff::civil::Date;
use minijinja::value::ValueKind;
use minijinja::{Error, ErrorKind, Value};

use super::absent::is_absent;
use super::record::pairs;

/// Whether `left` is `==`, `!=`, `<`, `<=`, `>` or `>=` to `right`.
pub fn compare(left: &Value, operator: &str, right: &Value) -> Result<bool, Error> {
    let holds: fn(Ordering) -> bool = match operator {
        "==" => return equal(left, right),
        "!=" => return Ok(!equal(left, right)?),
        "<" => Ordering::is_lt,
        "<=" => Ordering::is_le,
        ">" => Ordering::is_gt,
        ">=" => Ordering::is_ge,
        _ => return Err(invalid(format!("`{operator}` is not a comparison"))),
    };
    match (Type::of(left)?, Type::of(right)?) {
        (Type::Nothing, _) | (_, Type::Nothing) => Ok(false),
        (one, other) if one != other => Err(unlike(left, right)),
        _ => Ok(holds(
            order_in_time(left, right).unwrap_or_else(|| left.cmp(right)),
        )),
    }
}

fn equal(left: &Value, right: &Value) -> Result<bool, Error> {
    require_comparable(left, std::slice::from_ref(right))?;
    Ok(left == right || order_in_time(left, right).is_some_and(Ordering::is_eq))
}

/// Fails if `value` is of another type than all the `others`, and so could never equal one.
///
/// An empty or false value goes with any type, as in `x == ""` or `x != none`.
pub fn require_comparable(value: &Value, others: &[Value]) -> Result<(), Error> {
    let own = Type::of(value)?;
    for other in others {
        if Type::of(other)? == own || !is_filled(value) || !is_filled(other) {
            return Ok(());
        }
    }
    others
        .first()
        .map_or(Ok(()), |other| Err(unlike(value, other)))
}

fn is_filled(value: &Value) -> bool {
    value.is_true() && value.kind() != ValueKind::Bool
}

/// The moment that `value` names, if it is a timestamp.
pub fn timestamp(value: &Value) -> Option<Timestamp> {
    moment(value.as_str()?)
}

/// Reads a time with an offset, or a time in UTC as SQL writes it: `2027-01-06 12:00:00`.
pub fn moment(text: &str) -> Option<Timestamp> {
    match text.get(10..11)? {
        "T" => text.parse().ok(),
        " " => (text.parse().or_else(|_| format!("{text}Z").parse())).ok(),
        _ => None,
    }
}

/// Two timestamps compare as moments, whatever their zones. Beside a date, one counts as its day as
/// written, which Plane does in the time zone of the key's user.
fn order_in_time(left: &Value, right: &Value) -> Option<Ordering> {
    match (timestamp(left), timestamp(right)) {
        (Some(left), Some(right)) => Some(left.cmp(&right)),
        (None, None) => None,
        _ if left.len() != Some(10) && right.len() != Some(10) => None,
        _ => Some(day(left)?.cmp(&day(right)?)),
    }
}

fn day(value: &Value) -> Option<Date> {
    let text = value.as_str()?.get(..10)?;
    // Most text is no date, and a failure to parse is costly.
    text.get(4..5).filter(|mark| *mark == "-")?;
    text.parse().ok()
}

/// The times in a list, so that `in` can find one as `==` would.
#[derive(Default)]
pub struct Times {
    moments: HashSet<Timestamp>,
    /// The day of each entry, and whether that entry is a timestamp.
    days: HashSet<(Date, bool)>,
}

impl Times {
    /// Passes over the entries that are neither dates nor timestamps.
    pub fn among(entries: &[Value]) -> Self {
        let mut times = Self::default();
        for (day, moment) in entries.iter().filter_map(Self::read) {
            times.days.insert((day, moment.is_some()));
            times.moments.extend(moment);
        }
        times
    }

    fn read(value: &Value) -> Option<(Date, Option<Timestamp>)> {
        let (day, moment) = (day(value)?, timestamp(value));
        (moment.is_some() || value.len() == Some(10)).then_some((day, moment))
    }

    /// Whether `value` is one of them, though it may be written otherwise.
    pub fn has(&self, value: &Value) -> bool {
        !self.days.is_empty()
            && Self::read(value).is_some_and(|(day, moment)| {
                self.days.contains(&(day, moment.is_none()))
                    || moment.is_some_and(|moment| self.moments.contains(&moment))
            })
    }
}

#[derive(PartialEq)]
enum Type {
    /// Null or absent.
    Nothing,
    Number,
    Text,
    List,
    Map,
}

impl Type {
    fn of(value: &Value) -> Result<Self, Error> {
        Ok(match value.kind() {
            ValueKind::Bool | ValueKind::Number => Self::Number,
            ValueKind::String => Self::Text,
            _ if value.is_none() || is_absent(value) => Self::Nothing,
            ValueKind::Undefined => return Err(ErrorKind::UndefinedError.into()),
            ValueKind::Seq | ValueKind::Iterable => Self::List,
            _ => Self::Map,
        })
    }
}

fn unlike(left: &Value, right: &Value) -> Error {
    let describe = |value: &Value| match Type::of(value) {
        Ok(Type::Text) => "text".to_owned(),
        Ok(Type::Number) => "a number".to_owned(),
        Ok(Type::List) => "a list".to_owned(),
        _ => {
            let fields: Vec<_> = pairs(value).map(|(name, _)| name).take(6).collect();
            format!("a map (with fields such as {})", fields.join(", "))
        }
    };
    invalid(format!(
        "{} cannot be compared with {}",
        describe(left),
        describe(right)
    ))
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidOperation, message)
}
