mod diary;

use std::time::Duration;

use widget_protocol::Tool;
use widget_server::{
    Context, Reply, Result, Server, ToolError,
    store::{Scope, Stored},
};

use crate::tools::*;

pub fn server() -> Server {
    Server::new("booking")
        .with_store()
        .tool(start_booking)
        .tool(get_booking)
        .tool(choose_service)
        .tool(choose_day)
        .tool(choose_time)
        .tool(confirm_booking)
        .tool(reopen_step)
}

impl Stored for Choices {
    const KIND: &str = "booking/choices";
    const SCOPE: Scope = Scope::Handle;
    const LIFETIME: Option<Duration> = Some(Duration::from_hours(90 * 24));
}

impl Choices {
    fn step(&self) -> Step {
        match self {
            Self { service: None, .. } => Step::Service,
            Self { day: None, .. } => Step::Day,
            Self { time: None, .. } => Step::Time,
            Self { name: None, .. } => Step::Confirm,
            _ => Step::Booked,
        }
    }

    fn may_decide(&self, step: Step) -> std::result::Result<(), ToolError> {
        match self.step() {
            Step::Booked => {
                Err(ToolError::new("This booking is confirmed, and can no longer be changed."))
            }
            reached if reached < step => Err(too_early(reached)),
            _ => Ok(()),
        }
    }

    /// Takes back the choice of `step`, and all later ones.
    fn reopen(&mut self, step: Step) {
        self.service.take_if(|_| step <= Step::Service);
        self.day.take_if(|_| step <= Step::Day);
        self.time.take_if(|_| step <= Step::Time);
    }
}

async fn start_booking(
    StartBooking { service }: StartBooking,
    cx: Context,
) -> Result<StartBooking> {
    let choices = Choices { service, ..Choices::default() };
    let booking = cx.store().create(&choices).await?;
    reply(&cx, booking, choices, None).await
}

async fn get_booking(GetBooking { booking }: GetBooking, cx: Context) -> Result<GetBooking> {
    let choices = cx.store().get(&booking).await?.ok_or_else(no_such_booking)?;
    reply(&cx, booking, choices, None).await
}

async fn choose_service(
    ChooseService { booking, service }: ChooseService,
    cx: Context,
) -> Result<ChooseService> {
    decide(&cx, booking, Step::Service, None, |it| it.service = Some(service)).await
}

async fn choose_day(ChooseDay { booking, day }: ChooseDay, cx: Context) -> Result<ChooseDay> {
    if diary::free_times(cx.store(), &day).await?.is_empty() {
        let choices: Choices = cx.store().get(&booking).await?.ok_or_else(no_such_booking)?;
        choices.may_decide(Step::Day)?;
        return reply(&cx, booking, choices, Some(Problem::DayUnavailable)).await;
    }
    decide(&cx, booking, Step::Day, None, |it| it.day = Some(day)).await
}

async fn choose_time(
    ChooseTime { booking, day, time }: ChooseTime,
    cx: Context,
) -> Result<ChooseTime> {
    if !diary::is_open(&day) {
        return decide(&cx, booking, Step::Day, Some(Problem::DayUnavailable), |_| {}).await;
    }
    if !diary::is_a_time(&time) {
        return Err(ToolError::invalid_arguments("`time` must be one of the booking's `options`"));
    }
    let time = diary::free_times(cx.store(), &day).await?.into_iter().find(|free| *free == time);
    let problem = time.is_none().then_some(Problem::TimeTaken);
    decide(&cx, booking, Step::Time, problem, |it| (it.day, it.time) = (Some(day), time)).await
}

async fn reopen_step(ReopenStep { booking, step }: ReopenStep, cx: Context) -> Result<ReopenStep> {
    decide(&cx, booking, step, None, |_| {}).await
}

async fn confirm_booking(
    ConfirmBooking { booking, day, time, name }: ConfirmBooking,
    cx: Context,
) -> Result<ConfirmBooking> {
    let (store, name) = (cx.store(), name.trim());
    if name.is_empty() {
        return Err(ToolError::invalid_arguments("`name` is blank"));
    }
    let choices: Choices = store.get(&booking).await?.ok_or_else(no_such_booking)?;
    let agreed = (&day, &time);
    let (day, time) = match &choices {
        Choices { name: Some(_), .. } => return reply(&cx, booking, choices, None).await,
        Choices { day: Some(day), time: Some(time), .. } if (day, time) == agreed => agreed,
        _ => return reply(&cx, booking, choices, Some(Problem::Changed)).await,
    };
    if !diary::is_open(day) {
        return decide(&cx, booking, Step::Day, Some(Problem::DayUnavailable), |_| {}).await;
    }
    if !diary::take(store, day, time, &booking).await? {
        return decide(&cx, booking, Step::Time, Some(Problem::TimeTaken), |_| {}).await;
    }
    let confirm = |stored: &mut Option<Choices>| {
        let stored = stored.as_mut().ok_or_else(no_such_booking)?;
        if stored.name.is_none() {
            *stored = Choices { name: Some(name.into()), ..choices.clone() };
        }
        Ok(stored.clone())
    };
    let confirmed = store.update(&booking, confirm).await?;
    // Another call changed the time and confirmed that, while this one ran.
    if (&confirmed.day, &confirmed.time) != (&choices.day, &choices.time) {
        diary::give_back(store, day, time, &booking).await?;
    }
    reply(&cx, booking, confirmed, None).await
}

/// Goes back to `step`, and makes its choice.
async fn decide<T: Tool<Output = Booking>>(
    cx: &Context,
    booking: String,
    step: Step,
    problem: Option<Problem>,
    choose: impl FnOnce(&mut Choices),
) -> Result<T> {
    let change = |stored: &mut Option<Choices>| {
        let choices = stored.as_mut().ok_or_else(no_such_booking)?;
        choices.may_decide(step)?;
        choices.reopen(step);
        choose(choices);
        Ok(choices.clone())
    };
    let choices = cx.store().update(&booking, change).await?;
    reply(cx, booking, choices, problem).await
}

fn no_such_booking() -> ToolError {
    ToolError::new("There is no such `booking`. Call start_booking to begin one.")
}

fn too_early(reached: Step) -> ToolError {
    ToolError::new(format!("An earlier step is still open. Call {} first.", tool_for(reached)))
}

fn tool_for(step: Step) -> &'static str {
    [ChooseService::NAME, ChooseDay::NAME, ChooseTime::NAME, ConfirmBooking::NAME, GetBooking::NAME]
        [step as usize]
}

async fn reply<T: Tool<Output = Booking>>(
    cx: &Context,
    booking: String,
    choices: Choices,
    problem: Option<Problem>,
) -> Result<T> {
    let (step, [day, time]) =
        (choices.step(), [&choices.day, &choices.time].map(|it| it.clone().unwrap_or_default()));
    let options = match step {
        Step::Day => diary::free_days(cx.store()).await?,
        Step::Time => diary::free_times(cx.store(), &day).await?,
        _ => Vec::new(),
    };
    let failure = match problem {
        Some(Problem::DayUnavailable) => "Not booked: that day has no free time. ",
        Some(Problem::TimeTaken) => "Not booked: someone else took that time. ",
        Some(Problem::Changed) => "Not booked: the booking no longer has that day and time. ",
        None => "",
    };
    let state = match step {
        Step::Service => {
            "The sample workshop offers flat_tyre ($18), tune_up ($65) and bike_fit ($90).".into()
        }
        Step::Day | Step::Time if options.is_empty() => "Nothing is free.".into(),
        Step::Day => format!("Free days: {}.", options.join(", ")),
        Step::Time => format!("Free times on {day}: {}.", options.join(", ")),
        Step::Confirm => format!("{day} at {time} is chosen, and needs a name to be confirmed."),
        Step::Booked => format!("Booked for {day} at {time}, at the sample workshop."),
    };
    let reply = Reply::new(Booking { booking, step, choices, options, problem })
        .text(format!("{failure}{state}"));
    let next = format!(
        "Let the user choose in the widget. If they answer in words, call {}.",
        tool_for(step)
    );
    Ok(if step == Step::Booked {
        reply
    } else {
        reply.next(&next, "Each step is one decision, and it is theirs.")
    })
}
