//! Numbers, money and dates, through the browser's `Intl`.

use leptos::prelude::*;
use widget_protocol::money::{decimal, minor_units};

use super::{use_locale, use_time_zone};
use crate::{Json, bridge::Payload, browser::construct, hooks::shared};

/// Formats for the user's locale and time zone. Its methods are reactive.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let format = use_format();
/// view! { <p>{move || format.money(1999, "EUR")}</p> };
/// ```
pub fn use_format() -> Format {
    *shared(|| Format {
        locale: use_locale(),
        time_zone: use_time_zone(),
        made: StoredValue::new_local(Json::empty()),
    })
}

/// A handle from [`use_format`]. Instants are milliseconds since 1970, UTC.
#[derive(Clone, Copy)]
pub struct Format {
    pub(super) locale: ReadSignal<String>,
    time_zone: ReadSignal<String>,
    /// `Intl` objects, which are slow to make, by their class and arguments.
    made: StoredValue<Json, LocalStorage>,
}

impl Format {
    /// `1,234.5`.
    pub fn number(self, value: f64) -> String {
        self.format_number(Json::empty(), Json::number(value)).unwrap_or_default()
    }

    /// `1,234.50`, with this many decimals, up to 20.
    pub fn fixed(self, value: f64, decimals: u8) -> String {
        let digits = Json::number(decimals.min(20).into());
        let options =
            Json::object(&[("minimumFractionDigits", &digits), ("maximumFractionDigits", &digits)]);
        self.format_number(options, Json::number(value)).unwrap_or_default()
    }

    /// `1.2K` for 1,234.
    pub fn compact(self, value: f64) -> String {
        let options =
            Json::field("notation", "compact").with("maximumSignificantDigits", &Json::number(3.0));
        self.format_number(options, Json::number(value)).unwrap_or_default()
    }

    /// Six digits, or three decimals if that is more. A year such as `2027` has no separator.
    pub fn precise(self, value: f64) -> String {
        let options = Json::field("roundingPriority", "morePrecision")
            .with("useGrouping", &Json::string("min2"))
            .with("maximumSignificantDigits", &Json::number(6.0));
        self.format_number(options, Json::number(value)).unwrap_or_default()
    }

    /// `25%` for 0.25.
    pub fn percent(self, ratio: f64) -> String {
        self.format_number(Json::field("style", "percent"), Json::number(ratio)).unwrap_or_default()
    }

    /// `€19.99` for 1999 and `EUR`; `¥1,999` for 1999 and `JPY`. The amount is never rounded.
    pub fn money(self, minor_amount: i64, currency: &str) -> String {
        self.format_money(minor_amount, currency, "auto")
    }

    /// As [`money`](Self::money), but `€20` for 2000.
    pub fn short_money(self, minor_amount: i64, currency: &str) -> String {
        self.format_money(minor_amount, currency, "stripIfInteger")
    }

    /// `Sat, Jan 2` for `2027-01-02`, in any time zone. Empty for a day that is not one.
    pub fn day(self, iso_date: &str) -> String {
        let [short, numeric, utc] = ["short", "numeric", "UTC"].map(Json::string);
        let parts = [("weekday", &short), ("month", &short), ("day", &numeric), ("timeZone", &utc)];
        self.format_date(Json::object(&parts), js_sys::Date::parse(iso_date))
    }

    /// `3:04 PM` for `15:04`, in any time zone. Empty for a time that is not one.
    pub fn time_of_day(self, iso_time: &str) -> String {
        let options = Json::field("timeStyle", "short").with("timeZone", &Json::string("UTC"));
        self.format_date(options, js_sys::Date::parse(&["1970-01-01T", iso_time, "Z"].concat()))
    }

    /// `Jan 2, 2027`. Empty for an instant that is not one.
    pub fn date(self, instant: f64) -> String {
        self.format_instant(Json::field("dateStyle", "medium"), instant)
    }

    /// `3:04 PM`.
    pub fn time(self, instant: f64) -> String {
        self.format_instant(Json::field("timeStyle", "short"), instant)
    }

    /// `Jan 2, 2027, 3:04 PM`.
    pub fn date_time(self, instant: f64) -> String {
        let options = Json::field("dateStyle", "medium").with("timeStyle", &Json::string("short"));
        self.format_instant(options, instant)
    }

    fn format_money(self, minor_amount: i64, currency: &str, trailing_zeros: &str) -> String {
        let (units, decimal) = (minor_units(currency), decimal(minor_amount, currency));
        let options = Json::field("style", "currency").with("currency", &Json::string(currency));
        options.set("trailingZeroDisplay", &Json::string(trailing_zeros));
        // Custom shows fewer decimals than some currencies have, which must not hide a part.
        if minor_amount % 10_i64.pow(units) != 0 {
            options.set("minimumFractionDigits", &Json::number(units.into()));
        }
        self.format_number(options, Json::string(&decimal))
            .unwrap_or_else(|| format!("{decimal} {currency}"))
    }

    fn format_number(self, options: Json, value: Json) -> Option<String> {
        self.intl("Intl.NumberFormat", &self.locale.get(), options)?
            .invoke("format", &[value])?
            .as_string()
    }

    fn format_instant(self, options: Json, instant: f64) -> String {
        options.set("timeZone", &Json::string(&self.time_zone.get()));
        self.format_date(options, instant)
    }

    fn format_date(self, options: Json, instant: f64) -> String {
        let format = self.intl("Intl.DateTimeFormat", &self.locale.get(), options);
        format
            .and_then(|it| it.invoke("format", &[Json::number(instant)])?.as_string())
            .unwrap_or_default()
    }

    pub(super) fn intl(self, class: &str, locale: &str, options: Json) -> Option<Json> {
        let (made, key) = (self.made.get_value(), [class, locale, &options.to_text()?].concat());
        made.get(&key).or_else(|| {
            construct(class, &[Json::string(locale), options]).inspect(|it| made.set(&key, it))
        })
    }
}
