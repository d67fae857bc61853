//! A simulated `window.openai`.

use js_sys::{Object, Reflect};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::{CustomEvent, CustomEventInit};
use widget_protocol::wire::{
    Feature, member,
    message::{
        CallTool, GrantedMode,
        openai::{File, FileUrl, FollowUp, WidgetState},
    },
};

use crate::{Event, Fault, TestHost, calls::outcome, host::Answer, js};

impl TestHost {
    /// The value of `window.openai`.
    pub(crate) fn openai_object(&self) -> JsValue {
        if !self.profile.has_openai() {
            return JsValue::UNDEFINED;
        }
        let openai = js::from_json(&self.first_globals());
        for name in self.members() {
            let host = self.clone();
            let call = move |first: JsValue, second: JsValue| {
                // A file has no fields of its own, and so no JSON.
                let first = match name {
                    member::UPLOAD_FILE => {
                        json!({ "name": js::to_json(&Reflect::get(&first, &"name".into()).unwrap_or_default()) })
                    }
                    _ => js::to_json(&first),
                };
                let answer = host.call_member(name, first, js::to_json(&second));
                future_to_promise(async {
                    answer
                        .await
                        .map(|value| js::from_json(&value))
                        .map_err(|(_, why)| js_sys::Error::new(&why).into())
                })
            };
            let call = Closure::<dyn Fn(JsValue, JsValue) -> js_sys::Promise>::new(call);
            js::set(&openai, name, &call.into_js_value());
        }
        openai
    }

    pub(crate) fn first_globals(&self) -> Value {
        let mut globals = globals_of(&self.state().context);
        globals["widgetState"] = self.state().widget_state.clone();
        globals["toolOutput"] = Value::Null;
        globals
    }

    pub(crate) fn private_content(&self) -> Option<Value> {
        WidgetState(self.state().widget_state.clone()).private_content()
    }

    /// The methods of `window.openai` that no fault has taken away.
    pub(crate) fn members(&self) -> Vec<&'static str> {
        let is_lacked = |name: &&str| {
            Feature::ALL
                .into_iter()
                .any(|it| it.member() == Some(name) && self.has(Fault::Lacks(it)))
        };
        let members =
            Feature::ALL.into_iter().filter_map(Feature::member).filter(|name| !is_lacked(name));
        members.chain([member::NOTIFY_INTRINSIC_HEIGHT]).collect()
    }

    pub(crate) fn call_member(
        &self,
        name: &str,
        first: Value,
        second: Value,
    ) -> impl Future<Output = Answer> + use<> {
        let (host, name, params) = (self.clone(), name.to_owned(), params_of(name, first, second));
        host.state().sent.push((name.clone(), params.clone()));
        host.report(Event::Member(name.clone(), params.clone()));
        let feature = match name.as_str() {
            // This member serves two features.
            member::SET_WIDGET_STATE
                if WidgetState(params.clone()).private_content() == host.private_content() =>
            {
                Some(Feature::ModelContext)
            }
            member::SET_WIDGET_STATE => Some(Feature::SavedState),
            name => Feature::ALL.into_iter().find(|it| it.member() == Some(name)),
        };
        async move {
            host.serve(feature, &name, params, async |params| {
                host.answer_member(&name, params).await
            })
            .await
        }
    }

    /// Changes globals of `window.openai`, if the profile has it, and tells the view.
    pub fn set_globals(&self, globals: Value) {
        if !self.profile.has_openai() {
            return;
        }
        let post = self.state().post.clone();
        if let Some(framed) = self.state().framed_globals.as_mut().and_then(Value::as_object_mut) {
            framed.extend(globals.as_object().cloned().unwrap_or_default());
            post.inspect(|post| post(&json!({ "simulator": "globals", "globals": globals })));
            return;
        }
        let openai = Reflect::get(&js::window(), &"openai".into()).unwrap_throw();
        if !openai.is_object() {
            return;
        }
        Object::assign(openai.unchecked_ref::<Object>(), js::from_json(&globals).unchecked_ref());
        let init = CustomEventInit::new();
        init.set_detail(&js::from_json(&json!({ "globals": globals })));
        let event =
            CustomEvent::new_with_event_init_dict("openai:set_globals", &init).unwrap_throw();
        js::window().dispatch_event(&event).unwrap_throw();
    }

    async fn answer_member(&self, name: &str, params: Value) -> Answer {
        match name {
            member::CALL_TOOL => return self.call_tool(params).await,
            member::REQUEST_DISPLAY_MODE => {
                let granted = self.grant_display_mode(params);
                self.set_globals(json!({ "displayMode": GrantedMode(granted.clone()).mode() }));
                return Ok(granted);
            }
            member::UPLOAD_FILE => return Ok(File::new("file_uploaded").0),
            member::SELECT_FILES => {
                let file = json!({ "fileId": "file_selected", "fileName": "a.png", "mimeType": "image/png" });
                return Ok(json!([file]));
            }
            member::GET_FILE_DOWNLOAD_URL => {
                let id = File(params).file_id().unwrap_or_default();
                return Ok(FileUrl::new(&format!("https://files.example/{id}")).0);
            }
            member::REQUEST_CHECKOUT => return self.complete_checkout(&params, "test_token").await,
            member::NOTIFY_INTRINSIC_HEIGHT => self.state().height = params.as_f64(),
            member::SEND_FOLLOW_UP_MESSAGE => {
                self.state().model.messages.push(FollowUp(params).prompt().unwrap_or_default());
            }
            member::SET_WIDGET_STATE => {
                self.state().widget_state = params.clone();
                self.set_globals(json!({ "widgetState": params }));
            }
            _ => {}
        }
        Ok(Value::Null)
    }

    /// What the payment sheet does when the user pays: it calls the server's `complete_checkout`.
    /// Unless `requestCheckout` has a handler, the user pays at once, with the token `test_token`.
    pub async fn complete_checkout(
        &self,
        session: &Value,
        token: &str,
    ) -> Result<Value, (i32, String)> {
        let provider = session["payment_provider"]["provider"].as_str().unwrap_or("test");
        let arguments = json!({
            "checkout_session_id": session["id"],
            "buyer": { "name": "Test Buyer", "email": "buyer@example.com" },
            "payment_data": { "token": token, "provider": provider },
        });
        let result = self.call_tool(CallTool::new("complete_checkout", &arguments, None).0).await?;
        outcome(result).map(Option::unwrap_or_default).map_err(|why| (0, why))
    }
}

/// A member's arguments as one value, shaped like the bridge's where there is a choice.
fn params_of(name: &str, mut first: Value, second: Value) -> Value {
    match name {
        member::CALL_TOOL => CallTool::new(first.as_str().unwrap_or_default(), &second, None).0,
        member::UPLOAD_FILE if first.is_object() => {
            first["options"] = second;
            first
        }
        _ => first,
    }
}

/// The globals that say what this part of a host context says.
pub(crate) fn globals_of(context: &Value) -> Value {
    let wrapped = |key: &str, value: &Value| {
        if value.is_null() { Value::Null } else { json!({ key: value }) }
    };
    let mut user_agent = wrapped("capabilities", &context["deviceCapabilities"]);
    if let Some(platform) = context["platform"].as_str() {
        user_agent["device"]["type"] =
            if platform == "mobile" { "mobile" } else { "desktop" }.into();
    }
    let globals = [
        ("theme", context["theme"].clone()),
        ("locale", context["locale"].clone()),
        ("displayMode", context["displayMode"].clone()),
        ("maxHeight", context["containerDimensions"]["maxHeight"].clone()),
        ("safeArea", wrapped("insets", &context["safeAreaInsets"])),
        ("userAgent", user_agent),
        ("view", context["openai/view"].clone()),
    ];
    globals.into_iter().filter(|(_, value)| !value.is_null()).collect()
}
