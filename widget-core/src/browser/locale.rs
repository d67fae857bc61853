//! Language tags, as `Intl` understands them.

use widget_protocol::wire::{Direction, OWN_LANGUAGE};

use super::{Json, construct, global, root};
use crate::bridge::Payload;

fn parse(tag: &str) -> Option<Json> {
    construct("Intl.Locale", &[Json::string(&tag.replace('_', "-"))])
}

/// The first valid tag of the host's, the document's and the browser's, in canonical form.
pub(crate) fn resolve(from_host: Option<String>) -> String {
    let browser = global().at("navigator.language").and_then(|it| it.as_string());
    let document = root().get_attribute("lang").filter(|tag| !tag.ends_with(OWN_LANGUAGE));
    let mut tags = [from_host, document, browser].into_iter().flatten();
    tags.find_map(|tag| parse(&tag)?.invoke("toString", &[])?.as_string()).unwrap_or("en".into())
}

/// The script that a tag names or implies, such as `Hant` for `zh-TW`.
pub(crate) fn script(tag: &str) -> Option<String> {
    parse(tag)?.invoke("maximize", &[])?.get_string("script")
}

/// Not every browser has `Intl.Locale.getTextInfo`.
pub(crate) fn direction(tag: &str) -> Direction {
    const RIGHT_TO_LEFT: [&str; 9] =
        ["Adlm", "Arab", "Hebr", "Mand", "Nkoo", "Rohg", "Samr", "Syrc", "Thaa"];
    match script(tag).is_some_and(|script| RIGHT_TO_LEFT.contains(&script.as_str())) {
        true => Direction::Rtl,
        false => Direction::Ltr,
    }
}
