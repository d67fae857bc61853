mod events;
mod steps;
#[cfg(test)]
mod tests;

use std::time::Duration;

use booking::tools::{Booking, Choices, GetBooking, Problem, StartBooking, Step};
use leptos::prelude::*;
use widget_core::{messages, use_messages, use_server_data};
use widget_ui::{Alert, Progress, Shell, Tone, Word, provide_words};

use self::steps::Flow;

messages!(pub Text: "locales/en.json", "locales/es.json", "locales/zh.json");

#[component]
pub fn BookingFlow() -> impl IntoView {
    // The model makes the choices that the user gives in words.
    let server = use_server_data::<StartBooking>()
        .refresh_with(|it: &Booking| GetBooking { booking: it.booking.clone() })
        .poll_every(Duration::from_secs(4));
    let (text, data) = (use_messages::<Text>(), server.data());
    provide_words(move |word| (word == Word::Loading).then(|| text.loading()));
    let flow = Flow::new(server, text);

    let step = Memo::new(move |_| data.read().as_ref().map(|it| it.step));
    let title = move || match step.get() {
        None => text.title(),
        Some(Step::Service) => text.which_service(),
        Some(Step::Day) => text.which_day(),
        Some(Step::Time) => text.which_time(),
        Some(Step::Confirm) => text.check_details(),
        Some(Step::Booked) => text.booked(),
    };
    let number =
        move || step.get().filter(|step| *step != Step::Booked).map(|step| step as u32 + 1);
    let subtitle = move || {
        number().map_or_else(
            || text.workshop(),
            |number| format!("{} · {}", text.step(number), text.workshop()),
        )
    };
    // A poll knows of no problem, so the last stands until a choice changes.
    let last_problem = Memo::new(move |last: Option<&Option<(Problem, Choices)>>| {
        let Booking { problem, choices, .. } = data.get()?;
        let standing = last.cloned().flatten().filter(|(_, then)| *then == choices);
        problem.map(|problem| (problem, choices)).or(standing)
    });
    let problem = move || {
        let words = match last_problem.get()?.0 {
            Problem::DayUnavailable => text.day_unavailable(),
            Problem::TimeTaken => text.time_taken(),
            Problem::Changed => text.changed(),
        };
        Some(view! { <Alert tone=Tone::Danger>{words}</Alert> }.into_any())
    };
    let progress = move || {
        number().map(|number| {
            view! { <Progress label=text.step(number) value=f64::from(number) / 4.0 /> }.into_any()
        })
    };
    view! {
        <Shell title subtitle loading=server.is_loading()>
            {progress}
            {problem}
            {flow.view()}
        </Shell>
    }
}
