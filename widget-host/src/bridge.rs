//! The host's end of the JSON-RPC bridge.

use futures::channel::oneshot;
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;
use widget_protocol::wire::{
    Feature, Notification, PROTOCOL_VERSION, code,
    message::{
        Acceptance, Block, CreateMessageResult, Empty, Envelope, HostContext, Implementation,
        InitializeResult, RpcError, SendMessage, SetViewState, SizeChanged, ViewStateCapability,
    },
    method,
};

use crate::{Event, Fault, Profile, TestHost, host::Answer};

/// The official example host's.
const DEFAULT_STATE_CAP: usize = 65_536;

impl TestHost {
    /// Takes a message from the view.
    pub(crate) fn receive(&self, message: Value) {
        self.report(Event::FromView(message.clone()));
        let message = Envelope(message);
        let Some(Value::String(method)) = message.method() else {
            return self.take_answer(&message);
        };
        let params = message.params().unwrap_or_default();
        if !self.profile.has_bridge() {
            return;
        }
        if method == method::INITIALIZE && self.has(Fault::ListensLate) {
            return self.mend(Fault::ListensLate);
        }
        self.state().sent.push((method.clone(), params.clone()));
        let Some(id) = message.id() else { return self.hear(&method, params) };
        let host = self.clone();
        // A later view must not get the answer.
        let post = self.state().post.clone();
        spawn_local(async move {
            let answer = host.answer(&method, params).await;
            let answer = answer.as_ref().cloned().map_err(|(code, why)| (*code, why.as_str()));
            let reply = Envelope::reply(&id, answer).0;
            post.inspect(|post| post(&reply));
            host.report(Event::ToView(reply));
        });
    }

    /// Sends the view any request, and gives its result, or its error's code and message.
    pub async fn request(&self, method: &str, params: Value) -> Result<Value, (i32, String)> {
        let (answer, answered) = oneshot::channel();
        self.state().asked.push(Some(answer));
        let id = self.state().asked.len() - 1;
        self.post(Envelope::call(Some(&id.into()), method, &params).0);
        answered.await.expect("the sender lives as long as the host")
    }

    pub(crate) fn post_notification<N: Notification<Value>>(&self, notification: N) {
        self.post_raw_notification(N::METHOD, notification.into_json());
    }

    pub(crate) fn post_raw_notification(&self, method: &str, params: Value) {
        let is_early = self.state().awaits_handshake && method != method::HOST_CONTEXT_CHANGED;
        if self.profile.has_bridge() && !is_early {
            self.post(Envelope::call(None, method, &params).0);
        }
    }

    fn post(&self, message: Value) {
        let post = self.state().post.clone();
        if let Some(post) = post {
            post(&message);
            self.report(Event::ToView(message));
        }
    }

    fn take_answer(&self, reply: &Envelope<Value>) {
        let index = reply.id().and_then(|id| usize::try_from(id.as_u64()?).ok());
        let Some(asker) = index.and_then(|id| self.state().asked.get_mut(id)?.take()) else {
            return;
        };
        let error = RpcError(reply.error().unwrap_or_default());
        _ = asker.send(match error.code() {
            Some(code) => Err((code as i32, error.message().unwrap_or_default())),
            None => Ok(reply.result().unwrap_or_default()),
        });
    }

    fn hear(&self, method: &str, params: Value) {
        match method {
            method::INITIALIZED => {
                self.state().awaits_handshake = false;
                self.replay_tool_call();
            }
            method::SIZE_CHANGED => self.state().height = SizeChanged(params).height(),
            _ => {}
        }
    }

    async fn answer(&self, name: &str, params: Value) -> Answer {
        let feature = Feature::ALL.into_iter().find(|feature| feature.method() == Some(name));
        let not_found = || Err((code::METHOD_NOT_FOUND, "Method not found".into()));
        if feature.is_some_and(|feature| !self.serves_on_bridge(feature)) {
            return not_found();
        }
        // The official SDK's way to refuse these is a result.
        let refuses_in_result = [Feature::Message, Feature::OpenLink, Feature::Download];
        if feature.is_some_and(|it| refuses_in_result.contains(&it) && self.has(Fault::Refuses(it)))
        {
            return Ok(Acceptance::new(Some(true), None).0);
        }
        self.serve(feature, name, params, async |params| {
            Ok(match name {
                method::INITIALIZE => self.handshake(),
                method::CALL_TOOL => self.call_tool(params).await?,
                method::REQUEST_DISPLAY_MODE => self.grant_display_mode(params),
                method::SET_VIEW_STATE => self.save_view_state(SetViewState(params))?,
                method::MESSAGE => {
                    let blocks = SendMessage(params).content();
                    let texts: Vec<_> = blocks.iter().filter_map(Block::text).collect();
                    self.state().model.messages.push(texts.join("\n"));
                    Empty::new().0
                }
                method::UPDATE_MODEL_CONTEXT => {
                    self.state().model.context = params;
                    Empty::new().0
                }
                method::CREATE_MESSAGE => {
                    self.state().model.sampling.push(params);
                    let content = Block::of_text("A simulated completion.").0;
                    CreateMessageResult::new("assistant", &content, "simulated", None).0
                }
                method::PING | method::OPEN_LINK | method::DOWNLOAD_FILE => Empty::new().0,
                _ => return not_found(),
            })
        })
        .await
    }

    fn handshake(&self) -> Value {
        let advertises = |feature: &Feature| {
            self.serves_on_bridge(*feature)
                && (self.profile != Profile::Minimal || *feature == Feature::OpenLink)
        };
        let keys = Feature::ALL.into_iter().filter(advertises).filter_map(Feature::capability);
        let mut capabilities: Value = keys.map(|key| (key, json!({}))).collect();
        let mut context = self.state().context.clone();
        if self.serves_on_bridge(Feature::SavedState) {
            capabilities["viewState"] =
                ViewStateCapability::new(Some(self.state_cap() as f64), None).0;
            context["viewState"] = self.state().view_state.clone();
        }
        let host = Implementation::new("widget-host", env!("CARGO_PKG_VERSION"));
        InitializeResult::new(PROTOCOL_VERSION, &host, &capabilities, &HostContext(context)).0
    }

    fn state_cap(&self) -> usize {
        let cap =
            |fault: &Fault| if let Fault::StateCap(bytes) = fault { Some(*bytes) } else { None };
        self.state().faults.iter().find_map(cap).unwrap_or(DEFAULT_STATE_CAP)
    }

    fn save_view_state(&self, request: SetViewState<Value>) -> Answer {
        let state = request.state().unwrap_or_default();
        if state.to_string().len() > self.state_cap() {
            return Err((code::INVALID_PARAMS, "The state is too large".into()));
        }
        self.state().view_state = state;
        Ok(Empty::new().0)
    }
}
