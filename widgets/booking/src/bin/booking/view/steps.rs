//! One decision at a time. Each choice calls its tool directly, since the next step is obvious.

use booking::tools::*;
use leptos::{html::Div, prelude::*};
use widget_core::{Format, Host, ServerData, Turn, use_format, use_hand_off, use_host};
use widget_protocol::Tool;
use widget_ui::{Button, Empty, Form, Icon, IconData, Input, Row, Variant, icons};

use super::{
    Text,
    events::{BookingConfirmed, NoTimeSuits},
};

#[derive(Clone, Copy)]
pub struct Flow {
    server: ServerData<Booking>,
    text: Text,
    host: Host,
    format: Format,
    /// It outlasts going back a step.
    name: RwSignal<String>,
    panel: NodeRef<Div>,
}

impl Flow {
    pub fn new(server: ServerData<Booking>, text: Text) -> Self {
        use_hand_off(move || {
            let Booking { booking, step, choices, .. } = server.data().get()?;
            (step == Step::Booked).then_some(BookingConfirmed { booking, choices })
        });
        Self {
            server,
            text,
            host: use_host(),
            format: use_format(),
            name: RwSignal::default(),
            panel: NodeRef::new(),
        }
    }

    pub fn view(self) -> impl IntoView {
        // Drawing a step again would lose the focus, so a poll that only drops the problem must not.
        let shown =
            Memo::new(move |_| Some(Booking { problem: None, ..self.server.data().get()? }));
        let step = move || shown.get().map(|booking| self.step(booking));
        view! { <div class="step" tabindex="-1" node_ref=self.panel aria-busy=move || self.server.is_saving().get().to_string()>{step}</div> }
    }

    fn id(self) -> String {
        self.server
            .data()
            .read_untracked()
            .as_ref()
            .map(|it| it.booking.clone())
            .unwrap_or_default()
    }

    fn send<T: Tool<Output = Booking>>(self, call: T) {
        if !self.server.is_saving().get_untracked() {
            // The button that had the focus goes with its step.
            self.server.send(call, move |_| _ = self.panel.get_untracked().map(|it| it.focus()));
        }
    }

    fn step(self, Booking { step, choices, options, .. }: Booking) -> AnyView {
        let Self { text, format, .. } = self;
        // Calls say what the user saw, since the model can change the booking too.
        let seen = StoredValue::new(
            [&choices.day, &choices.time].map(|it| it.clone().unwrap_or_default()),
        );
        let slot = |option: String| match step {
            Step::Day => self.option(format.day(&option), move || {
                self.send(ChooseDay { booking: self.id(), day: option.clone() })
            }),
            _ => self.option(format.time_of_day(&option), move || {
                self.send(ChooseTime {
                    booking: self.id(),
                    day: seen.get_value()[0].clone(),
                    time: option.clone(),
                })
            }),
        };
        let help = move || {
            self.host.spawn(self.host.hand_off(NoTimeSuits { booking: self.id() }, Turn::Start))
        };
        match step {
            Step::Service => {
                Service::ALL.map(|service| self.service(service)).collect_view().into_any()
            }
            Step::Day | Step::Time => {
                let slots = match options.is_empty() {
                    true => view! { <Empty icon=icons::LuCalendarX title=text.nothing_free() /> }.into_any(),
                    false => view! { <div class="slots">{options.into_iter().map(slot).collect_view()}</div> }.into_any(),
                };
                view! {
                    {self.summary(choices)}
                    {slots}
                    <Row spread=true>{self.back(step)}<Button variant=Variant::Quiet on_press=help>{text.none_suits()}</Button></Row>
                }
                .into_any()
            }
            Step::Confirm => {
                let confirm = move || {
                    let [day, time] = seen.get_value();
                    self.send(ConfirmBooking {
                        booking: self.id(),
                        day,
                        time,
                        name: self.name.get_untracked(),
                    });
                };
                let validate = move |name: String| match name.trim().chars().count() {
                    0 => Some(text.name_missing()),
                    1..=100 => None,
                    _ => Some(text.name_too_long()),
                };
                view! {
                    {self.summary(choices)}
                    <Form on_submit=confirm>
                        <Input label=text.name() value=self.name validate />
                        <Row spread=true>
                            {self.back(step)}
                            <Button submit=true variant=Variant::Primary busy=self.server.is_saving()>{text.confirm()}</Button>
                        </Row>
                    </Form>
                }
                .into_any()
            }
            Step::Booked => self.summary(choices),
        }
    }

    fn option(self, label: String, on_press: impl Fn() + Send + Sync + 'static) -> AnyView {
        view! { <Button on_press>{label}</Button> }.into_any()
    }

    fn back(self, from: Step) -> AnyView {
        let step = [Step::Service, Step::Day, Step::Time][from as usize - 1];
        self.option(self.text.back(), move || self.send(ReopenStep { booking: self.id(), step }))
    }

    fn describe(self, service: Service) -> (IconData, String, String) {
        let text = self.text;
        match service {
            Service::FlatTyre => (icons::LuCircleDot, text.flat_tyre(), text.flat_tyre_detail()),
            Service::TuneUp => (icons::LuWrench, text.tune_up(), text.tune_up_detail()),
            Service::BikeFit => (icons::LuBike, text.bike_fit(), text.bike_fit_detail()),
        }
    }

    fn service(self, service: Service) -> impl IntoView {
        let ((icon, name, detail), price) =
            (self.describe(service), self.format.short_money(service.price(), "USD"));
        view! {
            <Button icon on_press=move || self.send(ChooseService { booking: self.id(), service })>
                <span class="service"><strong>{name}</strong><span class="ui-muted">{detail}</span></span>
                {price}
            </Button>
        }
    }

    /// What has been chosen so far.
    fn summary(self, Choices { service, day, time, name }: Choices) -> AnyView {
        let service = service.map(|it| {
            let (icon, name, _) = self.describe(it);
            (icon, format!("{name} · {}", self.format.short_money(it.price(), "USD")))
        });
        let lines = [
            service,
            day.map(|day| (icons::LuCalendar, self.format.day(&day))),
            time.map(|time| (icons::LuClock, self.format.time_of_day(&time))),
            name.map(|name| (icons::LuCircleCheck, self.text.booked_for(name))),
        ];
        let line = |(icon, words): (IconData, String)| view! { <li><Icon icon />{words}</li> };
        view! { <ul class="summary">{lines.into_iter().flatten().map(line).collect_view()}</ul> }
            .into_any()
    }
}
