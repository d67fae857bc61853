//! Tools that the view serves to the model.

use std::{
    cell::RefCell,
    rc::{Rc, Weak},
};

use futures::future::{AbortHandle, LocalBoxFuture, abortable};
use leptos::prelude::on_cleanup;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::{future_to_promise, spawn_local};
use widget_protocol::{
    Tool,
    wire::{
        code,
        message::{Block, CallTool, Cancelled, ToolResult, Tools, ToolsChanged},
        method,
    },
};

use super::{hold, notices::NoticeSlot, use_host};
use crate::{
    Host, HostError, Json,
    bridge::Payload,
    browser::{construct, document, page::tool_definition},
    session::{Session, Subscription, Topic},
};

type Outcome = Result<Json, String>;

struct ViewTool {
    name: &'static str,
    definition: Json,
    run: Box<dyn Fn(Json) -> LocalBoxFuture<'static, Outcome>>,
}

/// Lets the model call `T` on this view, for as long as the component lives. The error is a message
/// for the model.
///
/// ```no_run
/// # use {leptos::prelude::*, widget_core::*, widget_protocol::tool};
/// /// Highlight a row of the table that the user is looking at.
/// #[tool(output = Self)]
/// struct Highlight {
///     row: u32,
/// }
///
/// let highlighted = RwSignal::new(None);
/// use_view_tool(move |call: Highlight| async move {
///     highlighted.set(Some(call.row));
///     Ok(call)
/// });
/// ```
///
/// Define the tool with your other tools, where `#[widget]` finds its schema. The input's types are
/// checked, and its `#[schemars]` constraints are not. Where the browser has WebMCP, the tool is
/// offered there too. A host that does not ask for view tools never calls it.
pub fn use_view_tool<T, F>(handler: impl Fn(T) -> F + 'static)
where
    T: Tool,
    F: Future<Output = Result<T::Output, String>> + 'static,
{
    let run = move |arguments: Json| -> LocalBoxFuture<'static, Outcome> {
        let running = arguments.decode().map(&handler).map_err(|error| match error {
            HostError::Undecodable(why) => format!("Invalid arguments: {why}."),
            other => other.to_string(),
        });
        Box::pin(async { Json::encode(&running?.await?).map_err(|error| error.to_string()) })
    };
    match tool_definition(T::NAME_IN_VIEW, T::INFO.description) {
        Ok(definition) => {
            offer(Rc::new(ViewTool { name: T::NAME_IN_VIEW, definition, run: Box::new(run) }))
        }
        Err(error) => NoticeSlot::new().set_error(Some(&error)),
    }
}

fn offer(tool: Rc<ViewTool>) {
    let host = use_host();
    let registry = registry(host);
    registry.tools.borrow_mut().retain(|tool| tool.strong_count() > 0);
    registry.tools.borrow_mut().push(Rc::downgrade(&tool));
    hold(Box::new((mirror_to_web_mcp(&tool), tool)));
    let announce = move || host.session().notify(ToolsChanged::new());
    announce();
    on_cleanup(announce);
}

struct Registry {
    tools: RefCell<Vec<Weak<ViewTool>>>,
    running: RefCell<Vec<(Json, AbortHandle)>>,
    _subscriptions: [Subscription; 3],
}

fn registry(host: Host) -> Rc<Registry> {
    let session = host.session();
    let on = |topic, handle: fn(Host, &Json)| {
        session.subscribe(topic, Rc::new(move |it| handle(host, it)))
    };
    session.extension(|| Registry {
        tools: RefCell::default(),
        running: RefCell::default(),
        _subscriptions: [
            on(Topic::Request(method::LIST_TOOLS), list),
            on(Topic::Request(method::CALL_TOOL), call),
            on(Topic::Notification(method::CANCELLED), cancel),
        ],
    })
}

/// Of two components that offer one tool, the newer serves it.
fn live_tools(host: Host) -> Vec<Rc<ViewTool>> {
    let mut live: Vec<Rc<ViewTool>> = Vec::new();
    for tool in registry(host).tools.borrow().iter().filter_map(Weak::upgrade) {
        live.retain(|other| other.name != tool.name);
        live.push(tool);
    }
    live
}

fn list(host: Host, request: &Json) {
    let [id, _] = &request.items()[..] else { return };
    let tools: Vec<Json> = live_tools(host).iter().map(|tool| tool.definition.clone()).collect();
    host.session().respond(id, Ok(Tools::new(&Json::array(&tools), None).0));
}

fn call(host: Host, request: &Json) {
    let [id, params] = &request.items()[..] else { return };
    let call = CallTool(params.clone());
    let name = call.name().unwrap_or_default();
    let Some(tool) = live_tools(host).into_iter().find(|tool| tool.name == name) else {
        return host
            .session()
            .respond(id, Err((code::INVALID_PARAMS, &format!("Unknown tool: {name}"))));
    };
    let (running, abort) = abortable((tool.run)(call.arguments().unwrap_or_else(Json::empty)));
    let (registry, id) = (registry(host), id.clone());
    registry.running.borrow_mut().push((id.clone(), abort));
    spawn_local(async move {
        if let Ok(outcome) = running.await {
            respond(&host.session(), &id, outcome);
        }
        registry.running.borrow_mut().retain(|(other, _)| other.0 != id.0);
    });
}

fn respond(session: &Session, id: &Json, outcome: Outcome) {
    let (text, output) = match outcome {
        Ok(output) => (output.to_text().unwrap_or_default(), Some(output)),
        Err(message) => (message, None),
    };
    let is_error = output.is_none().then_some(true);
    let result = ToolResult::new(vec![Block::of_text(&text)], output.as_ref(), is_error, None);
    session.respond(id, Ok(result.0));
}

fn cancel(host: Host, params: &Json) {
    let wanted = Cancelled(params.clone()).request_id().unwrap_or(Json::NULL);
    let registry = registry(host);
    registry
        .running
        .borrow()
        .iter()
        .filter(|(id, _)| id.0 == wanted.0)
        .for_each(|(_, it)| it.abort());
}

/// Withdraws a tool from WebMCP when dropped.
struct Mirrored(Json);

impl Drop for Mirrored {
    fn drop(&mut self) {
        self.0.invoke("abort", &[]);
    }
}

fn mirror_to_web_mcp(tool: &Rc<ViewTool>) -> Option<Mirrored> {
    let context = Json(document().into()).get("modelContext")?;
    let (controller, weak) = (construct("AbortController", &[])?, Rc::downgrade(tool));
    let execute = Closure::<dyn Fn(JsValue) -> js_sys::Promise>::new(move |input| {
        let running = weak.upgrade().map(|tool| (tool.run)(Json(input)));
        future_to_promise(async {
            let outcome = running.ok_or_else(|| JsError::new("The tool is gone."))?.await;
            outcome.map(|output| output.0).map_err(|why| JsError::new(&why).into())
        })
    });
    let definition = tool.definition.with("execute", &Json(execute.into_js_value()));
    context.invoke(
        "registerTool",
        &[definition, Json::object(&[("signal", &controller.get("signal")?)])],
    );
    Some(Mirrored(controller))
}
