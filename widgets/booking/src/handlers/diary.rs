//! The workshop's free and taken times, which all bookings share.

use std::{collections::BTreeMap, time::Duration};

use jiff::{Timestamp, civil::Weekday, tz::TimeZone};
use widget_protocol::data;
use widget_server::{
    ToolError,
    store::{Scope, Store, Stored},
};

const TIMES: [&str; 6] = ["09:00", "10:30", "12:00", "14:00", "15:30", "17:00"];
const DAYS_AHEAD: usize = 6;

/// A day's taken times, each with its booking.
#[data]
#[derive(Default)]
struct Page {
    taken: BTreeMap<String, String>,
}

impl Stored for Page {
    const KIND: &str = "booking/day";
    const SCOPE: Scope = Scope::App;
    const LIFETIME: Option<Duration> = Some(Duration::from_hours(30 * 24));
}

/// From tomorrow, without Sundays. The workshop keeps UTC.
fn open_days() -> impl Iterator<Item = String> {
    let today = Timestamp::now().to_zoned_datetime(TimeZone::UTC).date();
    let days = today
        .series(jiff::Span::new().days(1))
        .skip(1)
        .filter(|day| day.weekday() != Weekday::Sunday);
    days.take(DAYS_AHEAD).map(|day| day.to_string())
}

pub fn is_open(day: &str) -> bool {
    open_days().any(|open| open == day)
}

pub async fn free_days(store: Store<'_>) -> Result<Vec<String>, ToolError> {
    let mut days = Vec::new();
    for day in open_days() {
        if !free_times(store, &day).await?.is_empty() {
            days.push(day);
        }
    }
    Ok(days)
}

pub async fn free_times(store: Store<'_>, day: &str) -> Result<Vec<String>, ToolError> {
    if !is_open(day) {
        return Ok(Vec::new());
    }
    let Page { taken } = store.get(day).await?.unwrap_or_default();
    Ok(TIMES.into_iter().filter(|time| !taken.contains_key(*time)).map(String::from).collect())
}

pub fn is_a_time(time: &str) -> bool {
    TIMES.contains(&time)
}

/// Takes a time, unless another booking has it. Taking it again changes nothing.
pub async fn take(
    store: Store<'_>,
    day: &str,
    time: &str,
    booking: &str,
) -> Result<bool, ToolError> {
    let take = |page: &mut Option<Page>| {
        Ok(page.get_or_insert_default().taken.entry(time.into()).or_insert(booking.into())
            == booking)
    };
    store.update(day, take).await
}

pub async fn give_back(
    store: Store<'_>,
    day: &str,
    time: &str,
    booking: &str,
) -> Result<(), ToolError> {
    let free = |page: &mut Option<Page>| {
        page.get_or_insert_default().taken.retain(|at, holder| at != time || holder != booking);
        Ok(())
    };
    store.update(day, free).await
}
