//! The user's language and place.

mod format;
mod messages;

pub use format::{Format, use_format};
use leptos::prelude::*;
#[doc(hidden)]
pub use messages::catalogue;
pub use messages::{Messages, use_messages};
pub use widget_protocol::money::minor_units;
use widget_protocol::wire::Direction;

use super::{hold, shared, use_host, watch};
use crate::{
    Json,
    bridge::Payload,
    browser::{self, construct, locale},
    session::{Session, Topic},
};

fn current_locale(session: &Session) -> String {
    locale::resolve(session.context().locale())
}

/// Makes a change of `<html lang>` count as a change of context.
fn follow_document_language() {
    struct Following;
    let host = use_host();
    shared(|| {
        hold(browser::watch::language(move || host.session().changed(Topic::Context)));
        Following
    });
}

/// The user's locale as a valid BCP 47 tag: the host's, or else `<html lang>`, or else the browser's.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let locale = use_locale();
/// let uses_miles = move || locale.get() == "en-US";
/// ```
pub fn use_locale() -> ReadSignal<String> {
    follow_document_language();
    watch(Topic::Context, current_locale)
}

/// The direction of the locale's script. [`use_messages`] sets `dir` on the view by itself.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let direction = use_direction();
/// view! { <main dir=move || direction.get().as_str() /> };
/// ```
pub fn use_direction() -> ReadSignal<Direction> {
    follow_document_language();
    watch(Topic::Context, |session| locale::direction(&current_locale(session)))
}

/// The user's IANA time zone: the host's if that is valid, or else the browser's.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// let zone = use_time_zone();
/// view! { <p>"Times are in " {zone}</p> };
/// ```
pub fn use_time_zone() -> ReadSignal<String> {
    let resolve = |options: Json| {
        let format = construct("Intl.DateTimeFormat", &[Json::array(&[]), options])?;
        format.invoke("resolvedOptions", &[])?.get_string("timeZone")
    };
    watch(Topic::Context, move |session| {
        let from_host = session.context().time_zone();
        let zone = from_host.and_then(|zone| resolve(Json::field("timeZone", &zone)));
        zone.or_else(|| resolve(Json::empty())).unwrap_or("UTC".into())
    })
}
