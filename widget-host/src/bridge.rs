//! The host's end of the JSON-RPC bridge.

use futures::channel::oneshot;
use serde_json::{Value, json};
use wasm_bindgen_futures::spawn_local;
use widget_protocol::wire::{Feature, PROTOCOL_VERSION, code, method};

use crate::{Event, Fault, Profile, TestHost, host::Answer};

/// The official example host's.
const DEFAULT_STATE_CAP: usize = 65_536;

impl TestHost {
    /// Takes a message from the view.
    pub(crate) fn receive(&self, message: Value) {
        self.report(Event::FromView(message.clone()));
        let (id, params) = (message["id"].clone(), message["params"].clone());
        let Some(method) = message["method"].as_str().map(String::from) else {
            return self.take_answer(&message);
        };
        if !self.profile.has_bridge() {
            return;
        }
        if method == method::INITIALIZE && self.has(Fault::ListensLate) {
            return self.mend(Fault::ListensLate);
        }
        self.state().sent.push((method.clone(), params.clone()));
        if id.is_null() {
            return self.hear(&method, &params);
        }
        let host = self.clone();
        // A later view must not get the answer.
        let post = self.state().post.clone();
        spawn_local(async move {
            let reply = match host.answer(&method, params).await {
                Ok(result) => json!({ "jsonrpc": "2.0", "id": id, "result": result }),
                Err((code, message)) => {
                    json!({ "jsonrpc": "2.0", "id": id, "error": { "code": code, "message": message } })
                }
            };
            post.inspect(|post| post(&reply));
            host.report(Event::ToView(reply));
        });
    }

    /// Sends the view any request, and gives its result, or its error's code and message.
    pub async fn request(&self, method: &str, params: Value) -> Result<Value, (i32, String)> {
        let (answer, answered) = oneshot::channel();
        self.state().asked.push(Some(answer));
        let id = self.state().asked.len() - 1;
        self.post(json!({ "jsonrpc": "2.0", "id": id, "method": method, "params": params }));
        answered.await.expect("the sender lives as long as the host")
    }

    pub(crate) fn post_notification(&self, method: &str, params: Value) {
        let is_early = self.state().awaits_handshake && method != method::HOST_CONTEXT_CHANGED;
        if self.profile.has_bridge() && !is_early {
            self.post(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
        }
    }

    fn post(&self, message: Value) {
        let post = self.state().post.clone();
        if let Some(post) = post {
            post(&message);
            self.report(Event::ToView(message));
        }
    }

    fn take_answer(&self, reply: &Value) {
        let index = reply["id"].as_u64().and_then(|id| usize::try_from(id).ok());
        let Some(asker) = index.and_then(|id| self.state().asked.get_mut(id)?.take()) else {
            return;
        };
        _ = asker.send(match reply["error"]["code"].as_i64() {
            Some(code) => {
                Err((code as i32, reply["error"]["message"].as_str().unwrap_or("").into()))
            }
            None => Ok(reply["result"].clone()),
        });
    }

    fn hear(&self, method: &str, params: &Value) {
        match method {
            method::INITIALIZED => {
                self.state().awaits_handshake = false;
                self.replay_tool_call();
            }
            method::SIZE_CHANGED => self.state().height = params["height"].as_f64(),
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
            return Ok(json!({ "isError": true }));
        }
        self.serve(feature, name, params, async |params| {
            Ok(match name {
                method::INITIALIZE => self.handshake(),
                method::CALL_TOOL => self.call_tool(params).await?,
                method::REQUEST_DISPLAY_MODE => self.grant_display_mode(&params),
                method::SET_VIEW_STATE => self.save_view_state(&params["state"])?,
                method::MESSAGE => {
                    self.state().model.messages.push(crate::model::text_of(&params));
                    json!({})
                }
                method::UPDATE_MODEL_CONTEXT => {
                    self.state().model.context = params;
                    json!({})
                }
                method::CREATE_MESSAGE => {
                    self.state().model.sampling.push(params);
                    let content = json!({ "type": "text", "text": "A simulated completion." });
                    json!({ "role": "assistant", "model": "simulated", "content": content })
                }
                method::PING | method::OPEN_LINK | method::DOWNLOAD_FILE => json!({}),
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
            capabilities["viewState"]["maxBytes"] = self.state_cap().into();
            context["viewState"] = self.state().view_state.clone();
        }
        json!({
            "protocolVersion": PROTOCOL_VERSION,
            "hostInfo": { "name": "widget-host", "version": env!("CARGO_PKG_VERSION") },
            "hostCapabilities": capabilities,
            "hostContext": context,
        })
    }

    fn state_cap(&self) -> usize {
        let cap =
            |fault: &Fault| if let Fault::StateCap(bytes) = fault { Some(*bytes) } else { None };
        self.state().faults.iter().find_map(cap).unwrap_or(DEFAULT_STATE_CAP)
    }

    fn save_view_state(&self, state: &Value) -> Answer {
        if state.to_string().len() > self.state_cap() {
            return Err((code::INVALID_PARAMS, "The state is too large".into()));
        }
        self.state().view_state = state.clone();
        Ok(json!({}))
    }
}
