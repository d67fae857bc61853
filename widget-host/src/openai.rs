//! A simulated `window.openai`.

use js_sys::{Object, Reflect};
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::{CustomEvent, CustomEventInit};
use widget_protocol::wire::{Feature, member};

use crate::{Fault, TestHost, host::Answer, js};

impl TestHost {
    /// The value of `window.openai`.
    pub(crate) fn openai_object(&self) -> JsValue {
        if !self.profile.has_openai() {
            return JsValue::UNDEFINED;
        }
        let mut globals = globals_of(&self.state().context);
        globals["widgetState"] = self.state().widget_state.clone();
        globals["toolOutput"] = Value::Null;
        let openai = js::from_json(&globals);

        let members = Feature::ALL.into_iter().filter_map(|it| Some((Some(it), it.member()?)));
        let members: Vec<_> = members.chain([(None, member::NOTIFY_INTRINSIC_HEIGHT)]).collect();
        for &(feature, name) in &members {
            let host = self.clone();
            let call = move |first: JsValue, second: JsValue| {
                let (host, params) = (host.clone(), params_of(name, &first, &second));
                host.state().sent.push((name.into(), params.clone()));
                // This member serves two features.
                let shares_only = name == member::SET_WIDGET_STATE
                    && params["privateContent"] == host.state().widget_state["privateContent"];
                let feature = if shares_only { Some(Feature::ModelContext) } else { feature };
                future_to_promise(async move {
                    let otherwise = async |params| host.answer_member(name, params).await;
                    match host.serve(feature, name, params, otherwise).await {
                        Ok(value) => Ok(js::from_json(&value)),
                        Err((_, message)) => Err(js_sys::Error::new(&message).into()),
                    }
                })
            };
            let call = Closure::<dyn Fn(JsValue, JsValue) -> js_sys::Promise>::new(call);
            js::set(&openai, name, &call.into_js_value());
        }
        for (_, name) in
            members.iter().filter(|(it, _)| it.is_some_and(|it| self.has(Fault::Lacks(it))))
        {
            js::set(&openai, name, &JsValue::UNDEFINED);
        }
        openai
    }

    /// Changes globals of `window.openai`, if the profile has it, and tells the view.
    pub fn set_globals(&self, globals: Value) {
        let openai = Reflect::get(&js::window(), &"openai".into()).unwrap_throw();
        if !self.profile.has_openai() || !openai.is_object() {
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
                let granted = self.grant_display_mode(&params);
                self.set_globals(json!({ "displayMode": granted["mode"] }));
                return Ok(granted);
            }
            member::UPLOAD_FILE => return Ok(json!({ "fileId": "file_uploaded" })),
            member::SELECT_FILES => {
                let file = json!({ "fileId": "file_selected", "fileName": "a.png", "mimeType": "image/png" });
                return Ok(json!([file]));
            }
            member::GET_FILE_DOWNLOAD_URL => {
                let id = params["fileId"].as_str().unwrap_or_default();
                return Ok(json!({ "downloadUrl": format!("https://files.example/{id}") }));
            }
            member::REQUEST_CHECKOUT => return self.complete_checkout(&params).await,
            member::NOTIFY_INTRINSIC_HEIGHT => self.state().height = params.as_f64(),
            member::SEND_FOLLOW_UP_MESSAGE => {
                self.state().model.messages.push(params["prompt"].as_str().unwrap_or("").into());
            }
            member::SET_WIDGET_STATE => {
                self.state().widget_state = params.clone();
                self.set_globals(json!({ "widgetState": params }));
            }
            _ => {}
        }
        Ok(Value::Null)
    }

    /// The user pays at once, and the server's tool decides the rest.
    async fn complete_checkout(&self, session: &Value) -> Answer {
        let provider = session["payment_provider"]["provider"].as_str().unwrap_or("test");
        let arguments = json!({
            "checkout_session_id": session["id"],
            "buyer": { "first_name": "Test", "last_name": "Buyer", "email": "buyer@example.com" },
            "payment_data": { "token": "test_token", "provider": provider },
        });
        let result =
            self.call_tool(json!({ "name": "complete_checkout", "arguments": arguments })).await?;
        match result["isError"] == true {
            true => Err((0, crate::model::text_of(&result))),
            false => Ok(result["structuredContent"].clone()),
        }
    }
}

/// A member's arguments as one value, shaped like the bridge's where there is a choice.
fn params_of(name: &str, first: &JsValue, second: &JsValue) -> Value {
    let field = |key: &str| js::to_json(&Reflect::get(first, &key.into()).unwrap_or_default());
    match name {
        member::CALL_TOOL => {
            json!({ "name": js::to_json(first), "arguments": js::to_json(second) })
        }
        member::UPLOAD_FILE => json!({ "name": field("name"), "options": js::to_json(second) }),
        _ => js::to_json(first),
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
