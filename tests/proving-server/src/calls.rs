use std::{
    sync::atomic::{AtomicU32, Ordering},
    time::Duration,
};

use widget_protocol::{data, tool};
use widget_server::{Context, Reply, Result, Server, ToolError};

pub fn server() -> Server {
    Server::new("calls")
        .tool(who)
        .tool(misbehave)
        .tool(slow_read)
        .tool(slow_write)
        .tool(steps_taken)
        .tool(deal)
}

/// Say what the server knows of the caller.
#[tool(output = Known, hidden = Secret, read_only, anonymous)]
struct Who {}

#[data]
struct Known {
    user: Option<String>,
    user_hint: Option<String>,
    conversation: Option<String>,
    locale: Option<String>,
    city: Option<String>,
    latitude: Option<f64>,
}

#[data]
struct Secret {
    secret: String,
}

async fn who(_: Who, cx: Context) -> Result<Who> {
    let location = cx.location().unwrap_or_default();
    let known = Known {
        user: cx.user().map(|user| user.id.clone()),
        user_hint: cx.user_hint().map(Into::into),
        conversation: cx.conversation().map(Into::into),
        locale: cx.locale().map(Into::into),
        city: location.city,
        latitude: location.latitude,
    };
    Ok(Reply::new(known)
        .text("That is you.")
        .next("Greet them.", "It is polite.")
        .hidden(Secret { secret: "hush".into() }))
}

/// Go wrong.
#[tool(output = Numbers)]
struct Misbehave {
    how: String,
}

#[data]
#[derive(Default)]
struct Numbers {
    whole: u64,
    real: f64,
    maybe: Vec<Option<f64>>,
}

async fn misbehave(Misbehave { how }: Misbehave) -> Result<Misbehave> {
    let mut numbers = Numbers::default();
    match how.as_str() {
        "panic" => panic!("on purpose"),
        "hang" => std::future::pending().await,
        "block" => std::thread::sleep(Duration::from_secs(6)),
        "leak" => Err(std::io::Error::other("/etc/internal-detail"))?,
        "nan" => numbers.real = f64::NAN,
        "some nan" => numbers.maybe = vec![None, Some(f64::NAN)],
        "huge" => numbers.whole = u64::MAX,
        _ => return Err(ToolError::new("Pick another `how`.")),
    }
    Ok(Reply::new(numbers))
}

/// Take steps of 100 ms, reporting each.
#[tool(output = Steps, read_only)]
struct SlowRead {
    steps: u32,
}

/// Take steps of 100 ms, reporting each. With `heed`, stop if cancelled.
#[tool(output = Steps)]
struct SlowWrite {
    steps: u32,
    heed: bool,
}

/// Say how many steps all calls have taken.
#[tool(output = Steps, read_only)]
struct StepsTaken {}

#[data]
struct Steps {
    steps: u32,
}

static STEPS: AtomicU32 = AtomicU32::new(0);

async fn walk(steps: u32, heed: bool, cx: Context) -> Steps {
    for step in (1..=steps).take_while(|_| !(heed && cx.is_cancelled())) {
        tokio::time::sleep(Duration::from_millis(100)).await;
        STEPS.fetch_add(1, Ordering::Relaxed);
        cx.progress(step.into(), Some(steps.into()), Some("Walking")).await;
    }
    Steps { steps }
}

async fn slow_read(SlowRead { steps }: SlowRead, cx: Context) -> Result<SlowRead> {
    Ok(Reply::new(walk(steps, false, cx).await))
}

async fn slow_write(SlowWrite { steps, heed }: SlowWrite, cx: Context) -> Result<SlowWrite> {
    Ok(Reply::new(walk(steps, heed, cx).await))
}

async fn steps_taken(_: StepsTaken) -> Result<StepsTaken> {
    Ok(Reply::new(Steps { steps: STEPS.load(Ordering::Relaxed) }))
}

/// A write that only the model makes.
#[tool(output = Self, model_only)]
struct Deal {}

async fn deal(call: Deal) -> Result<Deal> {
    Ok(Reply::new(call))
}
