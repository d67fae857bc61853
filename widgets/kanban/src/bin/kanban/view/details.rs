use kanban::tools::GetCardDetails;
use leptos::prelude::*;
use widget_core::{CallStatus, use_tool};
use widget_protocol::data;
use widget_ui::{Alert, Skeleton, Tone};

/// A card that the user opened.
#[data]
pub struct Opened {
    pub board: String,
    pub card: u32,
    pub title: String,
    /// `None` where the host dropped the result's `_meta`.
    pub text: Option<String>,
}

#[component]
pub fn CardDetails(card: Opened) -> impl IntoView {
    let (Opened { board, card, text, .. }, fetch) =
        (card, use_tool::<GetCardDetails>().without_notice());
    if text.is_none() {
        fetch.dispatch(GetCardDetails { board, card });
    }
    move || match (text.clone().or(fetch.value().map(|it| it.text)), fetch.status()) {
        (Some(text), _) => {
            let text = if text.is_empty() { "This card has no description.".into() } else { text };
            view! { <p class="details" dir="auto">{text}</p> }.into_any()
        }
        (None, CallStatus::Failed(error)) => {
            view! { <Alert tone=Tone::Danger>{error.to_string()}</Alert> }.into_any()
        }
        (None, _) => view! { <Skeleton lines=2 /> }.into_any(),
    }
}
