//! One view's life with its host: drives the bridge and the ledger, and keeps what the host has said.
//!
//! Both routes to the host, the bridge and `window.openai`, end in the same state here. Changes are
//! published by [`Topic`]. No borrow is held while a listener runs.

mod calls;
mod globals;
mod notices;
mod size;
mod storage;
mod teardown;
mod tools;
mod topics;

use std::{
    any::{Any, TypeId},
    cell::{Cell, RefCell, RefMut},
    rc::Rc,
};

pub(crate) use calls::{DEFAULT_TIMEOUT, Delivery};
pub(crate) use teardown::{Flush, Stage};
pub(crate) use tools::hidden_part;
pub(crate) use topics::{Subscription, Topic};
use wasm_bindgen_futures::spawn_local;
use widget_protocol::wire::{
    Message, Notification, PROTOCOL_VERSION, code,
    message::{
        AppCapabilities, Empty, HostContext, Implementation, Initialize, InitializeResult,
        ListTools, ResourceTeardown, Tools,
    },
};

use crate::{
    bridge::{Bridge, Event, Payload},
    browser::{
        Json, JsonCell, forms,
        notice::Notice,
        now, openai,
        page::Page,
        theme::HostStyles,
        timer::{self, Timeout},
        transport,
    },
};

/// How far the handshake has come.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Link {
    Connecting,
    Connected,
    /// The host has not answered, or has refused. It may yet connect.
    NoBridge,
    Closed,
}

pub(crate) struct Session {
    bridge: RefCell<Bridge<Json>>,
    timer: Cell<Option<Timeout>>,
    /// The window's listeners, dropped at teardown.
    listeners: Cell<Option<Box<dyn Any>>>,
    size: size::Size,
    styles: RefCell<HostStyles>,
    topics: topics::Topics,
    calls: calls::Calls,
    tools: tools::Tools,
    /// Each global of `window.openai`, as last heard.
    globals: Json,
    teardown: teardown::Teardown,
    /// The state of features that are in use, which others then need not carry.
    extensions: RefCell<Vec<Rc<dyn Any>>>,
    /// Has a key for each method that the host has said it does not know.
    pub unsupported: Json,
    pub notices: notices::Notices,
    pub link: Cell<Link>,
    handshake: JsonCell,
    context: JsonCell,
}

impl Session {
    pub fn start() -> Rc<Self> {
        let page = Page::get();
        // The loader asks while the engine starts, which saves a round trip.
        let asked = page.as_ref().and_then(|page| page.config("initialize"));
        let params = asked.clone().unwrap_or_else(undeclared_initialize);
        let session = Rc::new(Self {
            bridge: Bridge::new(params, asked.is_some(), now()).into(),
            timer: None.into(),
            listeners: None.into(),
            size: Default::default(),
            styles: RefCell::default(),
            topics: Default::default(),
            calls: Default::default(),
            tools: Default::default(),
            globals: Json::empty(),
            teardown: Default::default(),
            extensions: RefCell::default(),
            unsupported: Json::empty(),
            notices: Default::default(),
            link: Link::Connecting.into(),
            handshake: JsonCell::default(),
            context: JsonCell::default(),
        });

        session.context.set(Json::empty());
        session.bridge().skip_ids(js_sys::Date::now() as u64 as u32 % (1 << 30));

        let (hears_messages, hears_globals) = (session.clone(), session.clone());
        session.listeners.set(Some(Box::new((
            forms::submit_without_navigating(),
            transport::listen(move |message| hears_messages.receive(&message)),
            openai::listen(move |globals| hears_globals.apply_globals(&globals)),
        ))));
        session.read_globals();
        let (early, late) = page.map_or((Json::NULL, None), |page| page.take_backlog());
        if late.is_some() {
            session.bridge().skip_confirmation();
        }
        while let Some(message) = early.shift() {
            session.bridge().handle_message(&message, now());
        }
        session.pump();
        session.clone().catch_up(late.unwrap_or(Json::NULL));
        session
    }

    /// The host sent these to a view that was ready, so each waits for the view to take in the last.
    fn catch_up(self: Rc<Self>, messages: Json) {
        spawn_local(async move {
            if let Some(message) = messages.shift() {
                self.receive(&message);
                self.catch_up(messages);
            }
        });
    }

    pub fn notify<N: Notification<Json>>(&self, notification: N) {
        self.notify_raw(N::METHOD, &notification.into_json());
    }

    pub fn notify_raw(&self, method: &str, params: &Json) {
        self.bridge().notify(method, params);
        self.transmit();
    }

    pub fn respond(&self, id: &Json, answer: Result<Json, (i32, &str)>) {
        self.bridge().respond(id, answer);
        self.transmit();
    }

    /// The host's answer to the handshake.
    pub fn handshake(&self) -> InitializeResult<Json> {
        InitializeResult(self.handshake.get())
    }

    /// The host context, with every change so far.
    pub fn context(&self) -> HostContext<Json> {
        HostContext(self.context.get())
    }

    /// One of `hostCapabilities`, by dotted path.
    pub fn capability(&self, path: &str) -> Option<Json> {
        self.handshake().host_capabilities()?.at(path)
    }

    /// This session's one value of type `T`, made on first use.
    pub fn extension<T: 'static>(&self, make: impl FnOnce() -> T) -> Rc<T> {
        let known = self.extension_by_id(TypeId::of::<T>()).and_then(|it| it.downcast().ok());
        known.unwrap_or_else(|| {
            let made = Rc::new(make());
            self.add_extension(made.clone());
            made
        })
    }

    fn extension_by_id(&self, id: TypeId) -> Option<Rc<dyn Any>> {
        self.extensions.borrow().iter().find(|it| (***it).type_id() == id).cloned()
    }

    fn add_extension(&self, extension: Rc<dyn Any>) {
        self.extensions.borrow_mut().push(extension);
    }

    /// Each `borrow_mut` puts its own place in the source into the page, so there is only this one.
    fn bridge(&self) -> RefMut<'_, Bridge<Json>> {
        self.bridge.borrow_mut()
    }

    fn receive(self: &Rc<Self>, message: &Json) {
        self.bridge().handle_message(message, now());
        self.pump();
    }

    fn transmit(&self) {
        while let Some(message) = { self.bridge().poll_transmit() } {
            transport::post(&message);
        }
    }

    /// Does all that the bridge asks for.
    fn pump(self: &Rc<Self>) {
        self.transmit();
        while let Some(event) = { self.bridge().poll_event() } {
            self.handle(event);
        }
        let wake = self.bridge().poll_timeout().map(|deadline| {
            let session = self.clone();
            timer::after(
                deadline - now(),
                Box::new(move || {
                    session.bridge().handle_timeout(now());
                    session.pump();
                }),
            )
        });
        self.timer.set(wake);
    }

    fn handle(self: &Rc<Self>, event: Event<Json>) {
        match event {
            Event::Connected(result) => {
                self.read_globals();
                self.handshake.set(result);
                self.patch_context(&self.handshake().host_context());
                self.set_notice(notices::CONNECTION, None);
                self.set_link(Link::Connected);
            }
            Event::Silent => self.set_link(Link::NoBridge),
            Event::ConnectFailed(error) => {
                self.set_link(Link::NoBridge);
                if openai::object().is_none() {
                    let text = format_args!("This widget could not connect. {error}");
                    self.set_notice(notices::CONNECTION, Some(Notice::error(&text)));
                }
            }
            Event::Incoming { id: Some(id), method, params } => self.serve(id, &method, params),
            Event::Incoming { id: None, method, params } => self.hear(&method, &params),
            Event::Dropped(error) => self.drop_message(error),
            Event::Progress(call, params) => self.calls.progress(call, params),
            Event::Settled(call, result) => self.calls.settle(call, result),
        }
    }

    fn serve(self: &Rc<Self>, id: Json, method: &str, params: Json) {
        if method == ResourceTeardown::<Json>::METHOD {
            self.tear_down(id);
        } else if !self.publish(Topic::Request(method), &Json::array(&[id.clone(), params])) {
            // A view that has declared tools must list them, even before it has any.
            let answer = match method == ListTools::<Json>::METHOD {
                true => Ok(Tools::new(&Json::array(&[]), None).0),
                false => Err((code::METHOD_NOT_FOUND, "Method not found")),
            };
            self.respond(&id, answer);
        }
    }

    fn hear(self: &Rc<Self>, method: &str, params: &Json) {
        match HostContext::of(method, params) {
            Some(patch) => self.patch_context(&patch),
            None => self.hear_of_opening_call(method, params),
        }
        self.publish(Topic::Notification(method), params);
    }

    /// Merges shallowly, as the official SDK does.
    pub fn patch_context(&self, patch: &HostContext<Json>) {
        if patch.0.is_object() {
            self.context.merge(&patch.0);
            self.styles.borrow_mut().apply(patch);
            self.changed(Topic::Context);
        }
    }

    fn set_link(self: &Rc<Self>, link: Link) {
        self.link.set(link);
        if link == Link::NoBridge {
            self.read_globals();
        }
        self.restart_size_reports();
        self.changed(Topic::Link);
        self.changed(Topic::Context);
    }
}

/// The handshake of a view outside a bundled page, where its declaration is not known.
fn undeclared_initialize() -> Json {
    let (app, tools) = (Implementation::new("widget", "0"), Empty::new());
    Initialize::new(PROTOCOL_VERSION, &app, &AppCapabilities::new(Some(&tools))).0
}
