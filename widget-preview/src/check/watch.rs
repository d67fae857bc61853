//! Runs a widget until it has settled, and notes what it did.

use std::{cell::RefCell, pin::pin, rc::Rc};

use futures::future::{Either, select};
use gloo_timers::future::TimeoutFuture;
use js_sys::Date;
use serde_json::Value;
use web_sys::HtmlIFrameElement;
use widget_host::{Event, Look, Sandbox, TestHost};
use widget_protocol::wire::method;

use crate::{server, text};

/// A widget that has shown something, and then said nothing for this long, has settled.
const QUIET_MS: f64 = 300.0;
/// From when the page has loaded.
const DEADLINE_MS: f64 = 5000.0;
const LOAD_DEADLINE_MS: f64 = 20_000.0;
/// This many growths in a row, and more to come at the deadline, are a loop.
const ENDLESS_GROWTH: usize = 30;

#[derive(Clone, Default)]
pub struct Seen {
    pub look: Look,
    /// The parameters of its `ui/initialize`.
    pub hello: Option<Value>,
    pub is_connected: bool,
    pub uses_openai: bool,
    pub heights: Vec<f64>,
    /// Each directive, with what it blocked.
    pub violations: Vec<(String, String)>,
    pub errors: Vec<String>,
    pub unloaded_scripts: Vec<String>,
    /// Why a host would refuse each of its calls that one would.
    pub refused_calls: Vec<String>,
    loaded_at: Option<f64>,
    last_event_at: f64,
    running_calls: u32,
}

impl Seen {
    pub fn is_blank(&self) -> bool {
        self.look.text.is_empty() && !self.look.has_graphics
    }

    pub fn has_collapsed(&self) -> bool {
        self.heights.last().is_some_and(|height| *height < 1.0)
    }

    pub fn grows_without_end(&self) -> bool {
        // An animation ends, and then the page goes quiet.
        Date::now() - self.last_event_at < QUIET_MS
            && self.heights.windows(2).rev().take_while(|pair| pair[1] > pair[0]).count()
                >= ENDLESS_GROWTH
    }

    fn note(&mut self, event: Event) {
        self.last_event_at = Date::now();
        self.heights.extend(event.height());
        match event {
            Event::Loaded => self.loaded_at = Some(Date::now()),
            Event::FromView(message) => match message["method"].as_str().unwrap_or_default() {
                method::INITIALIZE => self.hello = Some(message["params"].clone()),
                method::INITIALIZED => self.is_connected = true,
                _ => {}
            },
            Event::Member(..) => self.uses_openai = true,
            Event::Unloaded(url) => self.unloaded_scripts.push(url),
            Event::Violation { directive, blocked } => self.violations.push((directive, blocked)),
            // Browsers report this for layouts that are fine.
            Event::Error(message) if !message.contains("ResizeObserver loop") => {
                self.errors.push(message)
            }
            _ => {}
        }
    }
}

/// The frame follows each height that the widget reports, as in real hosts. Only read-only calls reach the server.
pub async fn watch(
    frame: &HtmlIFrameElement,
    resource: &Value,
    host: &TestHost,
    sandbox: &Sandbox,
    tools: &[Value],
) -> Seen {
    let seen = Rc::new(RefCell::new(Seen::default()));
    let (notes, sized) = (seen.clone(), frame.clone());
    host.observe(move |event| {
        notes.borrow_mut().note(event);
        // A browser may stop drawing a frame with no height, which could then never grow.
        notes.borrow().heights.last().inspect(|it| sized.set_height(&it.max(1.0).to_string()));
    });
    let (notes, tools) = (seen.clone(), Rc::<[Value]>::from(tools));
    host.forward_calls(move |params| forward(params, tools.clone(), notes.clone()));
    server::forward_reads(host);

    frame.set_height("150");
    let (framed, started_at) = (host.open_in_frame(frame, resource, sandbox), Date::now());
    loop {
        TimeoutFuture::new(50).await;
        let Some(loaded_at) = ({ seen.borrow().loaded_at }) else {
            if Date::now() - started_at > LOAD_DEADLINE_MS {
                break;
            }
            continue;
        };
        let is_over = Date::now() - loaded_at > DEADLINE_MS;
        let is_quiet = || {
            Date::now() - seen.borrow().last_event_at > QUIET_MS && seen.borrow().running_calls == 0
        };
        let has_spoken = seen.borrow().is_connected || seen.borrow().uses_openai;
        if is_over || is_quiet() && has_spoken {
            if let Either::Left((look, _)) =
                select(pin!(framed.look()), TimeoutFuture::new(DEADLINE_MS as u32)).await
            {
                seen.borrow_mut().look = look;
            }
            // A page that was busy, and not done, has spoken again by now.
            if is_over || is_quiet() && !seen.borrow().is_blank() && !seen.borrow().has_collapsed()
            {
                break;
            }
        }
    }
    host.observe(|_| {});
    seen.borrow().clone()
}

async fn forward(
    params: Value,
    tools: Rc<[Value]>,
    seen: Rc<RefCell<Seen>>,
) -> Result<Value, String> {
    let name = text(&params["name"]);
    if let Some(refusal) = server::refusal(&tools, &name) {
        seen.borrow_mut().refused_calls.push(refusal.clone());
        return Err(refusal);
    }
    if !server::is_read_only(&tools, &name) {
        return Ok(widget_host::failure("This host calls only tools that are marked read-only."));
    }
    seen.borrow_mut().running_calls += 1;
    let result = server::call(&name, &params["arguments"]).await;
    seen.borrow_mut().running_calls -= 1;
    result
}
