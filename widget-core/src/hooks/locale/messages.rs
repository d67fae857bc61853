//! Message catalogues, with plurals and fallback.

use std::fmt::{Display, Write};

use leptos::prelude::*;

use self::catalogue::{Catalogue, Part, Translator};
use super::{Format, use_format};
use crate::{
    Json,
    bridge::Payload,
    browser::{locale, page},
};

/// A set of catalogues, as [`messages!`](crate::messages) makes it.
pub trait Messages {
    /// The default comes first.
    #[doc(hidden)]
    const CATALOGUES: &'static [Catalogue];
    #[doc(hidden)]
    fn new(translator: Translator) -> Self;
}

/// The messages for the user's locale, with a reactive method for each.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*};
/// messages!(Text: "tests/locales/en.json", "tests/locales/es.json", "tests/locales/es-MX.json");
///
/// let text = use_messages::<Text>();
/// view! { <h1>{move || text.greeting("Ana")}</h1> <p>{move || text.tasks_left(3)}</p> };
/// ```
///
/// A message missing from `es-MX` comes from `es`, and then from the default. The view's `lang` and
/// `dir` are those of the best catalogue, so untranslated text is not mirrored.
pub fn use_messages<M: Messages>() -> M {
    M::new(Translator::new(M::CATALOGUES))
}

/// What `messages!` expands to.
#[allow(missing_docs)]
pub mod catalogue {
    use super::*;

    /// Each key's forms: `other` alone, or plural categories and exact counts such as `=0`.
    pub type Entry = (&'static str, &'static [(&'static str, &'static [Part])]);

    pub struct Catalogue {
        pub locale: &'static str,
        pub entries: &'static [Entry],
    }

    pub enum Part {
        Text(&'static str),
        Count,
        Argument(usize),
    }

    #[derive(Clone, Copy)]
    pub struct Translator {
        pub(super) catalogues: &'static [Catalogue],
        /// Indices of catalogues, best first.
        pub(super) order: Memo<Vec<usize>>,
        pub(super) format: Format,
    }
}

impl Translator {
    fn new(catalogues: &'static [Catalogue]) -> Self {
        let format = use_format();
        let order = Memo::new(move |_| fallback_order(catalogues, &format.locale.get()));
        let container = page::container();
        Effect::new(move || {
            let best = catalogues[order.get()[0]].locale;
            _ = container.set_attribute("lang", best);
            _ = container.set_attribute("dir", locale::direction(best).as_str());
        });
        Self { catalogues, order, format }
    }

    #[doc(hidden)]
    pub fn translate(self, key: &str, count: Option<usize>, arguments: &[&dyn Display]) -> String {
        let found = self.order.get().into_iter().find_map(|index| {
            let Catalogue { locale, entries } = self.catalogues[index];
            entries.iter().find(|(other, _)| *other == key).map(|(_, forms)| (locale, *forms))
        });
        let Some((locale, forms)) = found else { return key.into() };
        let form =
            |name: &str| forms.iter().find(|(other, _)| *other == name).map(|(_, parts)| *parts);
        let plural = count.and_then(|count| {
            // The rules are those of the language that the message is in.
            let rules = self.format.intl("Intl.PluralRules", locale, Json::empty())?;
            let category = rules.invoke("select", &[Json::number(count as f64)])?.as_string()?;
            form(&format!("={count}")).or_else(|| form(&category))
        });

        let mut text = String::new();
        for part in plural.or_else(|| form("other")).unwrap_or_default() {
            match part {
                Part::Text(literal) => text += literal,
                Part::Count => text += &self.format.number(count.unwrap_or_default() as f64),
                Part::Argument(index) => _ = write!(text, "{}", arguments[*index]),
            }
        }
        text
    }
}

/// The catalogues in the locale's language and script, closest first, and then the default.
fn fallback_order(catalogues: &[Catalogue], wanted: &str) -> Vec<usize> {
    let wanted_parts: Vec<&str> = wanted.split('-').collect();
    let mut ranked = Vec::new();
    for (index, catalogue) in catalogues.iter().enumerate() {
        let parts: Vec<&str> = catalogue.locale.split('-').collect();
        let is_wanted = |part: &&&str| wanted_parts.iter().any(|it| it.eq_ignore_ascii_case(part));
        if parts[0].eq_ignore_ascii_case(wanted_parts[0]) {
            let other_script = locale::script(catalogue.locale) != locale::script(wanted);
            let matched = parts.iter().filter(is_wanted).count();
            let rank = (other_script, matched < parts.len(), std::cmp::Reverse(matched));
            ranked.insert(ranked.partition_point(|(other, _)| *other <= rank), (rank, index));
        }
    }
    ranked.into_iter().map(|(_, index)| index).chain([0]).collect()
}
