//! Drives the ledger: tells it what the host says of tools, and makes the calls that it asks for.

use std::{
    cell::{Cell, RefCell, RefMut},
    rc::Rc,
};

use js_sys::Date;
use wasm_bindgen_futures::spawn_local;
use widget_protocol::wire::{
    INSTANCE_ID, Message, member,
    message::{
        Block, CallTool, ToolCancelled, ToolInput, ToolInputPartial, ToolResult,
        openai::EarlyToolResult,
    },
};

use super::{Delivery, Session, Topic, calls::Finally, notices};
use crate::{
    HostError, Result, ToolState,
    bridge::{Millis, Payload, check_limits},
    browser::{
        Json, JsonCell,
        notice::Notice,
        timer::{self, Timeout},
        watch::Neighbours,
    },
    ledger::{Backlog, CallId, Event, Ledger, Route},
};

#[derive(Default)]
pub(super) struct Tools {
    ledger: RefCell<Ledger<Json>>,
    timer: Cell<Option<Timeout>>,
    /// The `_meta` of the opening call's results.
    meta: JsonCell,
}

impl Session {
    /// Gives the ledger news or a command, with the time, and does all that follows from it.
    /// The time is the wall clock's, because the journal carries it from one view to the next.
    pub fn tell(self: &Rc<Self>, news: impl FnOnce(&mut Ledger<Json>, Millis)) {
        news(&mut self.ledger(), Date::now());
        self.pump_ledger();
    }

    pub fn input(&self) -> Option<Json> {
        self.ledger().input()
    }

    pub fn partial_input(&self) -> Option<Json> {
        self.ledger().partial_input()
    }

    pub fn result(&self) -> ToolState<Json> {
        self.ledger().result()
    }

    pub fn meta(&self) -> Option<Json> {
        Some(self.tools.meta.get()).filter(Json::is_object)
    }

    pub fn unsaved(&self) -> usize {
        self.ledger().unsaved()
    }

    pub fn backlog(&self) -> Backlog<Json> {
        self.ledger().backlog()
    }

    pub fn neighbours(&self) -> Rc<Neighbours> {
        self.extension(Neighbours::join)
    }

    /// Calls a server tool, and gives its whole result. Dropping the future cancels the call.
    pub async fn call_tool(
        self: &Rc<Self>,
        call: CallTool<Json>,
        writes: bool,
        delivery: Delivery,
    ) -> Result<ToolResult<Json>> {
        let id = self.ledger().start_call(&call, writes);
        let reply = Cell::new(None);
        let _ended =
            Finally(|| self.end_call(id, reply.take().unwrap_or(Err(HostError::TimedOut))));
        let result = self.send_call(call, delivery).await;
        reply.set(Some(result.clone()));
        result
    }

    pub(super) fn hear_of_opening_call(self: &Rc<Self>, method: &str, params: &Json) {
        if let Some(input) = ToolInput::of(method, params) {
            self.take_input(input.arguments(), Route::Bridge);
        } else if let Some(draft) = ToolInputPartial::of(method, params) {
            self.tell(|ledger, _| ledger.handle_partial_input(arguments(draft.arguments())));
        } else if let Some(result) = ToolResult::of(method, params) {
            self.take_result(result, Route::Bridge);
        } else if let Some(cancelled) = ToolCancelled::of(method, params) {
            self.tell(|ledger, now| ledger.handle_cancelled(cancelled.reason(), now));
        }
    }

    pub(super) fn take_input(self: &Rc<Self>, input: Option<Json>, route: Route) {
        self.tell(|ledger, now| ledger.handle_input(arguments(input), route, now));
    }

    pub(super) fn take_result(self: &Rc<Self>, result: ToolResult<Json>, route: Route) {
        self.tell(|ledger, now| ledger.handle_result(result, route, now));
    }

    /// Merged, since the two routes may each carry a part.
    pub(super) fn take_meta(&self, meta: &Json) {
        let known = self.meta().unwrap_or_else(Json::empty);
        let merged = known.merged(meta);
        if meta.is_object() && !merged.same_as(&known) {
            self.tools.meta.set(merged);
            self.changed(Topic::Hidden);
        }
    }

    pub(super) fn drop_message(self: &Rc<Self>, error: HostError) {
        self.set_notice(notices::TOOL, Some(Notice::error(&error)));
        self.tell(|ledger, now| ledger.handle_dropped(error, now));
    }

    fn ledger(&self) -> RefMut<'_, Ledger<Json>> {
        self.tools.ledger.borrow_mut()
    }

    fn pump_ledger(self: &Rc<Self>) {
        while let Some(event) = { self.ledger().poll_event() } {
            match event {
                Event::Call(id, call) => spawn_local(self.clone().make_call(id, call)),
                Event::Input => self.changed(Topic::Input),
                Event::Meta(meta) => self.take_meta(&meta),
                Event::Result => self.show_result(),
                Event::Wrote => self.neighbours().announce(),
                Event::Backlog => self.changed(Topic::Backlog),
                Event::Show(shape, standing) => shape.show(standing),
                Event::Saved(change, snapshot) => change.saved(&*snapshot),
            }
        }
        let wake = self.ledger().poll_timeout().map(|deadline| {
            let session = self.clone();
            let wake = move || session.tell(Ledger::handle_timeout);
            timer::after(deadline - Date::now(), Box::new(wake))
        });
        self.tools.timer.set(wake);
    }

    fn show_result(&self) {
        let notice = match self.result() {
            // A view that does not ask for the result loses nothing by its having no data.
            ToolState::Failed(HostError::Undecodable(_)) => None,
            ToolState::Failed(error) => Some(Notice::error(&error)),
            ToolState::Cancelled(None) => Some(Notice::hint("Cancelled.")),
            ToolState::Cancelled(Some(why)) => Some(Notice::hint(&["Cancelled: ", &why].concat())),
            _ => None,
        };
        self.set_notice(notices::TOOL, notice);
        self.changed(Topic::Result);
        self.measure_soon();
    }

    async fn make_call(self: Rc<Self>, id: CallId, call: Result<CallTool<Json>>) {
        let reply = match call {
            Ok(call) => self.send_call(call, Delivery::PLAIN).await,
            Err(error) => Err(error),
        };
        if !reply.as_ref().is_ok_and(|result| result.is_error() != Some(true)) {
            // The view must have drawn a write's guess, or it would not see it taken back.
            timer::sleep(0.0).await;
        }
        self.end_call(id, reply);
    }

    fn end_call(self: &Rc<Self>, id: CallId, reply: Result<ToolResult<Json>>) {
        self.tell(|ledger, now| ledger.handle_reply(id, reply, now));
    }

    async fn send_call(
        self: &Rc<Self>,
        call: CallTool<Json>,
        mut delivery: Delivery,
    ) -> Result<ToolResult<Json>> {
        let name = Json::string(&call.name().unwrap_or_default());
        let arguments = vec![name, call.arguments().unwrap_or(Json::NULL)];
        delivery.alias = Some((member::CALL_TOOL, arguments));
        let result = self.request(call, delivery).await?;
        Ok(match EarlyToolResult(result.0.clone()).text() {
            Some(text) if result.content().is_empty() => {
                let content = ToolResult::new(vec![Block::of_text(&text)], None, None, None);
                ToolResult(result.0.merged(&content.0))
            }
            _ => result,
        })
    }
}

/// What a result's `_meta` holds for the view's author, if anything.
pub(crate) fn hidden_part(meta: Json) -> Option<Json> {
    let hidden = meta.without(INSTANCE_ID);
    (!hidden.keys().is_empty() || meta.keys().is_empty()).then_some(hidden)
}

/// Some hosts send the arguments as JSON text.
fn arguments(arguments: Option<Json>) -> Json {
    let arguments = arguments.unwrap_or_else(Json::empty);
    let parsed = arguments.as_string().and_then(|text| Json::parse(&text));
    parsed.filter(|parsed| check_limits(parsed).is_ok()).unwrap_or(arguments)
}
