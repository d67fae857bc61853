//! The switches that say what kind of host this is.

use leptos::prelude::*;
use serde_json::{Value, json};
use widget_host::{Fault, Profile, Sandbox};
use widget_ui::{Button, Checkbox, Popover, Select, choice, icons};

use super::Session;

const FAULTS: [(Fault, &str); 6] = [
    (Fault::DropsMeta, "Drops _meta"),
    (Fault::ContentOnly, "Passes on only content"),
    (Fault::NoInput, "Sends no input"),
    (Fault::ListensLate, "Listens late"),
    (Fault::EchoesCalls, "Echoes the widget's calls"),
    (Fault::StaysInline, "Stays inline"),
];

#[derive(Clone, Copy)]
pub struct Settings {
    pub profile: RwSignal<Profile>,
    /// `None` is the strict policy, but for a draft from `dev`, which runs only as wasm.
    pub allow_wasm: RwSignal<Option<bool>>,
    pub theme: RwSignal<&'static str>,
    pub locale: RwSignal<&'static str>,
    pub is_phone: RwSignal<bool>,
    pub display_mode: RwSignal<&'static str>,
    pub streams: RwSignal<bool>,
    pub slow_calls: RwSignal<bool>,
    pub failed_calls: RwSignal<bool>,
    pub scripts_only: RwSignal<bool>,
    faults: [RwSignal<bool>; FAULTS.len()],
}

impl Settings {
    pub fn new() -> Self {
        let is_dark = window()
            .match_media("(prefers-color-scheme: dark)")
            .ok()
            .flatten()
            .is_some_and(|it| it.matches());
        let (allow_wasm, is_phone, streams, slow_calls, failed_calls, scripts_only, faults) =
            Default::default();
        let [theme, locale, display_mode] =
            [if is_dark { "dark" } else { "light" }, "en-US", "inline"].map(RwSignal::new);
        Self {
            profile: RwSignal::new(Profile::Strict),
            allow_wasm,
            theme,
            locale,
            is_phone,
            display_mode,
            streams,
            slow_calls,
            failed_calls,
            scripts_only,
            faults,
        }
    }

    /// The host context, in the standard's words.
    pub fn context(self) -> Value {
        if self.profile.get() == Profile::Minimal {
            return json!({});
        }
        let is_phone = self.is_phone.get();
        let (top, bottom) =
            if is_phone && self.display_mode.get() == "fullscreen" { (24, 34) } else { (0, 0) };
        json!({
            "theme": self.theme.get(),
            "locale": self.locale.get(),
            "displayMode": self.display_mode.get(),
            "platform": if is_phone { "mobile" } else { "web" },
            "deviceCapabilities": { "touch": is_phone, "hover": !is_phone },
            "safeAreaInsets": { "top": top, "right": 0, "bottom": bottom, "left": 0 },
        })
    }

    /// Each fault, and whether it is on.
    pub fn faults(self) -> impl Iterator<Item = (Fault, bool)> {
        FAULTS.into_iter().zip(self.faults).map(|((fault, _), is_on)| (fault, is_on.get()))
    }

    pub fn sandbox(self, is_draft: bool) -> Sandbox {
        let allow_wasm = self.allow_wasm.get().unwrap_or(is_draft);
        Sandbox {
            allow_wasm,
            scripts_only: self.scripts_only.get(),
            ..crate::sandbox(self.theme.get())
        }
    }
}

#[component]
pub fn Switches(session: Session) -> impl IntoView {
    let it = session.settings;
    let words =
        |words: &[&'static str]| words.iter().map(|word| choice(*word, *word)).collect::<Vec<_>>();
    let profiles = vec![
        choice(Profile::Strict, "Standard"),
        choice(Profile::ChatGpt, "Like ChatGPT"),
        choice(Profile::OpenAiOnly, "window.openai only"),
        choice(Profile::Minimal, "Minimal"),
    ];
    let engines = vec![
        choice(None, "Default"),
        choice(Some(true), "Wasm allowed"),
        choice(Some(false), "Wasm forbidden"),
    ];
    let own = [
        (it.slow_calls, "Slow calls"),
        (it.failed_calls, "Failed calls"),
        (it.scripts_only, "Allows only scripts"),
    ];
    let faults = own
        .into_iter()
        .chain(it.faults.into_iter().zip(FAULTS.map(|(_, label)| label)))
        .collect::<Vec<_>>();
    let counted = faults.clone();
    let fault_label = move || match counted.iter().filter(|(is_on, _)| is_on.get()).count() {
        0 => "Faults".into(),
        count => format!("Faults ({count})"),
    };
    view! {
        <div class="switches">
            <Select label="Host" value=it.profile options=profiles />
            <Select label="Engine" value=it.allow_wasm options=engines />
            <Select label="Theme" value=it.theme options=words(&["light", "dark"]) />
            <Select label="Locale" value=it.locale options=words(&["en-US", "es-MX", "zh-CN", "de-DE", "ja-JP", "hi-IN", "ar-EG"]) />
            <Select label="Device" value=it.is_phone options=vec![choice(false, "desktop"), choice(true, "phone")] />
            <Select label="Display" value=it.display_mode options=words(&["inline", "fullscreen", "pip"]) />
            <Popover label=fault_label icon=icons::LuZap>
                {faults.into_iter().map(|(value, label)| view! { <Checkbox label value /> }).collect_view()}
            </Popover>
            <Button icon=icons::LuRotateCw label="Remount" on_press=move || session.remount.notify() />
        </div>
    }
}
