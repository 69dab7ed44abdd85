//! Filters over dates and times, which are ISO 8601 text. Null stays null.

use jiff::civil::Date;
use jiff::fmt::temporal::DateTimeParser;
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use minijinja::value::Kwargs;
use minijinja::{Error, Value};

use super::{given, invalid};
use crate::value::{list, moment};

/// The length of `2027-01-31`.
const DATE_LENGTH: usize = 10;

const SECONDS_A_DAY: i64 = 24 * 60 * 60;

fn parse(text: &str) -> Result<Timestamp, Error> {
    let midnight = |date: Date| {
        date.to_zoned_datetime(TimeZone::UTC)
            .map(|time| time.timestamp())
    };
    let parsed = match text.len() {
        DATE_LENGTH => text.parse().and_then(midnight).ok(),
        _ => moment(text),
    };
    parsed.ok_or_else(|| invalid(format!("`{text}` is neither a date nor a timestamp")))
}

/// The time zone of this name, or of an offset such as `+05:30`.
pub(super) fn zone(name: &str) -> Result<TimeZone, Error> {
    DateTimeParser::new()
        .parse_time_zone(name)
        .map_err(|_| invalid(format!("`{name}` is not a time zone such as Europe/Paris")))
}

/// `{{ "2027-01-02T01:00:00+05:30" | time }}` gives `2027-01-01T19:30:00Z`, which compares with `now`.
pub(super) fn time(value: Option<&str>) -> Result<Option<String>, Error> {
    value
        .map(|text| Ok(format!("{:.0}", parse(text)?)))
        .transpose()
}

/// `{{ "2027-01-01T23:00:00Z" | date }}` gives `2027-01-01`, and `date("Asia/Tokyo")` `2027-01-02`.
pub(super) fn date(value: Option<&str>, place: Option<&Value>) -> Result<Option<String>, Error> {
    let Some(text) = value else { return Ok(None) };
    let time = parse(text)?;
    Ok(Some(
        match given(place).filter(|_| text.len() > DATE_LENGTH) {
            Some(name) => time
                .to_zoned_datetime(zone(&name.to_string())?)
                .date()
                .to_string(),
            None => text.chars().take(DATE_LENGTH).collect(),
        },
    ))
}

/// `{{ "2027-01-02T01:00:00+01:00" | zone_among(["UTC", "Europe/Paris"]) }}` gives `Europe/Paris`: the
/// first of these zones that had the timestamp's offset at that time, or else the offset, `+01:00`.
pub(super) fn zone_among(text: &str, names: &Value) -> Result<String, Error> {
    let time = parse(text)?;
    let offset = text
        .get(text.len().saturating_sub(6)..)
        .filter(|end| end.starts_with(['+', '-']));
    let offset = offset.unwrap_or("+00:00");
    let wanted = zone(offset)?.to_offset(time);
    let mut names = list(names).iter().filter_map(Value::as_str);
    let found = names.find(|name| zone(name).is_ok_and(|zone| zone.to_offset(time) == wanted));
    Ok(found.unwrap_or(offset).to_owned())
}

/// `{{ today | shift(days=-7) }}` gives the date a week ago. A timestamp stays one; `hours` and `minutes` work too.
pub(super) fn shift(value: Option<&str>, by: Kwargs) -> Result<Option<String>, Error> {
    let part = |unit| {
        by.get::<Option<i32>>(unit)
            .map(|count| i64::from(count.unwrap_or(0)))
    };
    let minutes = (part("days")? * 24 + part("hours")?) * 60 + part("minutes")?;
    by.assert_all_used()?;
    let Some(text) = value else { return Ok(None) };
    let moved = parse(text)?.checked_add(SignedDuration::from_mins(minutes));
    let moved = format!("{:.0}", moved.map_err(|error| invalid(error.to_string()))?);
    if text.len() == DATE_LENGTH {
        date(Some(&moved), None)
    } else {
        Ok(Some(moved))
    }
}

/// `{{ "2027-01-06" | days_until("2027-01-09") }}` gives `3`, and `-3` the other way round. A timestamp
/// counts as its day in UTC.
pub(super) fn days_until(value: Option<&str>, end: &Value) -> Result<Option<i64>, Error> {
    let (Some(start), Some(end)) = (value, given(Some(end))) else {
        return Ok(None);
    };
    let day = |text: &str| parse(text).map(|time| time.as_second().div_euclid(SECONDS_A_DAY));
    Ok(Some(day(&end.to_string())? - day(start)?))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::template::program::tests::run;

    #[test]
    fn days_are_counted_by_the_calendar() {
        let source = "{{ [x | days_until('2027-03-01'), x | days_until('2027-01-30T23:59:00Z'), x | days_until(none)] }}";
        let days = run(source, json!("2027-01-31T23:00:00Z"));
        assert_eq!(days, Ok(Some(json!([29, -1, null]))));
    }

    #[test]
    fn zones_move_the_date_only_when_asked() {
        let source =
            "{{ [x | date, x | date('UTC'), x | time, x | date | shift(days=-2), none | date] }}";
        let expected = json!([
            "2027-01-02",
            "2027-01-01",
            "2027-01-01T19:30:00Z",
            "2026-12-31",
            null
        ]);
        assert_eq!(
            run(source, json!("2027-01-02T01:00:00.25+05:30")),
            Ok(Some(expected))
        );
    }
}
