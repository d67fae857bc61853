//! What the preview knows, and how that follows the server and the build.

use gloo_timers::future::TimeoutFuture;
use leptos::{prelude::*, task::spawn_local};
use serde_json::{Value, json};
use widget_host::{Event, TestHost};

use super::{settings::Settings, sheets::Sheet};
use crate::{example::drafts, server, text};

const SLOW_MS: u32 = 3000;
const MAX_LOG_ENTRIES: usize = 500;

/// A tool call, and the widget that shows it.
#[derive(Clone, PartialEq)]
pub struct Turn {
    pub number: u32,
    pub tool: String,
    pub input: Value,
    /// `None` while the tool runs.
    pub result: Option<Value>,
}

#[derive(Clone, Copy)]
pub struct Session {
    pub settings: Settings,
    /// What the CLI last said: its cases, build errors and styles.
    pub state: RwSignal<Value>,
    pub tools: RwSignal<Vec<Value>>,
    pub turn: RwSignal<Option<Turn>>,
    pub error: RwSignal<Option<String>>,
    /// The host of the widget on show. It is made anew for each turn and profile.
    pub host: RwSignal<Option<TestHost>, LocalStorage>,
    /// Each event, with its number.
    pub log: RwSignal<Vec<(u32, Event)>>,
    pub sheet: RwSignal<Option<Sheet>>,
    /// Asks for the frame to be loaded again.
    pub remount: Trigger,
}

impl Session {
    pub fn start() -> Self {
        let (state, tools, turn, error, log, sheet) = Default::default();
        let session = Self {
            settings: Settings::new(),
            state,
            tools,
            turn,
            error,
            log,
            sheet,
            host: RwSignal::new_local(None),
            remount: Trigger::new(),
        };
        spawn_local(session.follow());
        session
    }

    async fn follow(self) {
        if let Some(url) = server::direct_url() {
            self.state.set(json!({ "server": url }));
            return self.list_tools().await;
        }
        loop {
            let known = self.state.get_untracked();
            match server::cli("state", json!({ "after": known["revision"] })).await {
                Ok(state) => {
                    let has_restarted = state["serverRevision"] != known["serverRevision"];
                    self.state.set(state);
                    if has_restarted {
                        spawn_local(self.list_tools());
                    }
                }
                Err(_) => {
                    self.state.set(json!({ "errors": ["cargo widget has stopped. This page goes on when it runs again."] }));
                    TimeoutFuture::new(1000).await;
                }
            }
        }
    }

    pub async fn list_tools(self) {
        let tools = server::tools().await;
        self.error.set(tools.as_ref().err().cloned());
        if let Some(tools) = tools.ok().filter(|it| *it != *self.tools.read_untracked()) {
            self.tools.set(tools);
        }
    }

    pub fn tool(self, name: &str) -> Option<Value> {
        self.tools.read().iter().find(|tool| tool["name"] == name).cloned()
    }

    pub fn record(self, event: Event) {
        self.log.update(|log| {
            log.push((log.last().map_or(0, |(number, _)| number + 1), event));
            log.drain(..log.len().saturating_sub(MAX_LOG_ENTRIES));
        });
    }

    /// Calls a tool as the model would. With a `result`, replays that instead.
    pub async fn begin_turn(self, tool: String, input: Value, result: Option<Value>) {
        let number = self.turn.read_untracked().as_ref().map_or(0, |turn| turn.number + 1);
        let is_current =
            || self.turn.read_untracked().as_ref().is_some_and(|turn| turn.number == number);
        let streams = self.settings.streams.get_untracked()
            && self.tool(&tool).as_ref().and_then(server::widget_uri).is_some();
        self.error.set(None);
        self.log.write().clear();
        self.sheet.set(None);
        self.host.set(Some(self.new_host().with_call((!streams).then(|| input.clone()), None)));
        self.turn.set(Some(Turn {
            number,
            tool: tool.clone(),
            input: input.clone(),
            result: None,
        }));

        if streams {
            // A model starts to write while the frame loads, and a host drops what comes too early.
            while is_current()
                && self.error.read_untracked().is_none()
                && !self.log.read_untracked().iter().any(|(_, it)| *it == Event::Loaded)
            {
                TimeoutFuture::new(50).await;
            }
            for draft in drafts(&input) {
                TimeoutFuture::new(200).await;
                let Some(host) = self.host.get_untracked().filter(|_| is_current()) else { return };
                host.send_partial_input(draft).await;
            }
        }
        if let Some(host) = self.host.get_untracked().filter(|_| streams && is_current()) {
            host.send_raw_input(input.clone()).await;
        }
        let result = match result {
            Some(result) => result,
            None => self.call(&tool, &input).await.unwrap_or_else(|why| widget_host::failure(&why)),
        };
        if let Some(host) = self.host.get_untracked().filter(|_| is_current()) {
            self.turn.set(Some(Turn { number, tool, input, result: Some(result.clone()) }));
            host.send_raw_result(result).await;
            // What the model sees has changed.
            self.log.notify();
        }
    }

    async fn call(self, tool: &str, input: &Value) -> Result<Value, String> {
        if self.settings.slow_calls.get_untracked() {
            TimeoutFuture::new(SLOW_MS).await;
        }
        match self.settings.failed_calls.get_untracked() {
            true => {
                Ok(widget_host::failure("The call failed, as the preview was asked to make it."))
            }
            false => server::call(tool, input).await,
        }
    }

    pub fn new_host(self) -> TestHost {
        let host = untrack(|| {
            TestHost::new(self.settings.profile.get()).with_context(self.settings.context())
        });
        host.observe(move |event| self.record(event));
        host.forward_calls(move |params| async move {
            let name = text(&params["name"]);
            let refusal = server::refusal(&self.tools.read_untracked(), &name);
            refusal.map_or(Ok(()), Err)?;
            self.call(&name, &params["arguments"]).await
        });
        server::forward_reads(&host);
        super::sheets::offer(self, &host);
        host
    }

    /// Moves the turn, and what its widget saved, to a host of the chosen profile.
    pub fn change_host(self) {
        let (Some(old), Some(turn)) = (self.host.get_untracked(), self.turn.get_untracked()) else {
            return;
        };
        self.host.set(Some(
            self.new_host()
                .with_saved_state(old.saved_state())
                .with_call(Some(turn.input), turn.result),
        ));
    }
}
