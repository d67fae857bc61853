//! The host's state, and what a test can set and ask.

use std::{
    cell::{RefCell, RefMut},
    collections::HashMap,
    rc::Rc,
};

use futures::{channel::oneshot, future::LocalBoxFuture};
use serde_json::{Value, json};
use widget_protocol::wire::{
    DisplayMode, Feature, Theme, code,
    message::{GrantedMode, HostContext, RequestDisplayMode, openai::WidgetState},
};

use crate::{Event, Fault, ModelView, Profile, calls::Waiting, js::tick};

/// A result, or a JSON-RPC error's code and message.
pub(crate) type Answer = Result<Value, (i32, String)>;
type Post = Rc<dyn Fn(&Value)>;
type Handler = Rc<dyn Fn(Value) -> LocalBoxFuture<'static, Answer>>;

/// A simulated host with one view. Clones are handles to the same host.
///
/// Each `async` method returns once the view has reacted.
#[derive(Clone)]
pub struct TestHost {
    pub(crate) profile: Profile,
    state: Rc<RefCell<State>>,
}

#[derive(Default)]
pub(crate) struct State {
    pub faults: Vec<Fault>,
    /// Posts a message to the view.
    pub post: Option<Post>,
    pub observer: Option<Rc<dyn Fn(Event)>>,
    /// The globals of `window.openai`, for a view that is in a frame.
    pub framed_globals: Option<Value>,
    pub context: Value,
    /// By tool name, bridge method or `window.openai` member.
    pub handlers: HashMap<String, Handler>,
    /// Takes the tool calls that no handler does.
    pub server: Option<Handler>,
    pub waiting: Vec<Waiting>,
    pub asked: Vec<Option<oneshot::Sender<Answer>>>,
    /// Method or member, and parameters.
    pub sent: Vec<(String, Value)>,
    pub model: ModelView,
    pub input: Option<Value>,
    pub result: Option<Value>,
    pub view_state: Value,
    pub widget_state: Value,
    pub height: Option<f64>,
    /// A framed view has yet to confirm the handshake.
    pub awaits_handshake: bool,
    /// The view is on its way out, and nothing that it does counts.
    pub is_discarding: bool,
}

impl TestHost {
    /// A host with no view yet.
    pub fn new(profile: Profile) -> Self {
        let context = match profile {
            Profile::Minimal => json!({}),
            _ => json!({
                "theme": "light",
                "locale": "en-US",
                "displayMode": "inline",
                "availableDisplayModes": ["inline", "fullscreen", "pip"],
            }),
        };
        Self { profile, state: Rc::new(State { context, ..State::default() }.into()) }
    }

    /// Switches a fault on, before or after mounting.
    #[must_use]
    pub fn with(self, fault: Fault) -> Self {
        self.state().faults.push(fault);
        self
    }

    /// Switches a fault off.
    pub fn mend(&self, fault: Fault) {
        self.state().faults.retain(|other| *other != fault);
    }

    /// Adds to the host context that the view will start with.
    #[must_use]
    pub fn with_context(self, patch: Value) -> Self {
        self.merge_context(&patch);
        self
    }

    /// Starts with state that an earlier view saved, as [`TestHost::saved_state`] gave it.
    #[must_use]
    pub fn with_saved_state(self, saved: Value) -> Self {
        self.state().widget_state = WidgetState::new(Some(&Value::Null), Some(&saved), None).0;
        self.state().view_state = saved;
        self
    }

    /// Answers a bridge method or a `window.openai` member with `answer`, from now on.
    pub fn on(&self, name: &str, answer: impl Fn(Value) -> Value + 'static) {
        self.on_fallible(name, move |params| Ok(answer(params)));
    }

    /// Like [`TestHost::on`], where the answer may be a JSON-RPC error's code and message.
    pub fn on_fallible(
        &self,
        name: &str,
        answer: impl Fn(Value) -> Result<Value, (i32, String)> + 'static,
    ) {
        self.on_async(name, move |params| std::future::ready(answer(params)));
    }

    /// Like [`TestHost::on_fallible`], where the answer takes time.
    pub fn on_async<F>(&self, name: &str, answer: impl Fn(Value) -> F + 'static)
    where
        F: Future<Output = Result<Value, (i32, String)>> + 'static,
    {
        self.state().handlers.insert(name.into(), Rc::new(move |params| Box::pin(answer(params))));
    }

    /// Changes part of the host context, in the standard's words.
    pub async fn set_context(&self, patch: Value) {
        self.change_context(&patch);
        tick().await;
    }

    /// Changes the theme.
    pub async fn set_theme(&self, theme: Theme) {
        self.set_context(json!({ "theme": theme })).await;
    }

    /// Changes the locale, a BCP 47 tag.
    pub async fn set_locale(&self, locale: &str) {
        self.set_context(json!({ "locale": locale })).await;
    }

    /// Sends the view any notification.
    pub async fn notify(&self, method: &str, params: Value) {
        self.post_raw_notification(method, params);
        tick().await;
    }

    /// The parameters of each use that the view has made of a feature, by either route.
    pub fn uses_of(&self, feature: Feature) -> Vec<Value> {
        self.sent_where(|name| [feature.method(), feature.member()].contains(&Some(name)))
    }

    /// The parameters of each time that the view sent a bridge method or called a member.
    pub fn sent(&self, name: &str) -> Vec<Value> {
        self.sent_where(|other| other == name)
    }

    /// Every method and member that the view has used, in order, with its parameters.
    pub fn log(&self) -> Vec<(String, Value)> {
        self.state().sent.clone()
    }

    /// The private state that the host holds for the view; null if none.
    pub fn saved_state(&self) -> Value {
        match self.serves_on_bridge(Feature::SavedState) {
            true => self.state().view_state.clone(),
            false => self.private_content().unwrap_or_default(),
        }
    }

    /// The height that the view last reported.
    pub fn height(&self) -> Option<f64> {
        self.state().height
    }

    /// The mode that the view is shown in.
    pub fn display_mode(&self) -> DisplayMode {
        HostContext(self.state().context.clone()).display_mode().unwrap_or_default()
    }

    fn sent_where(&self, wanted: impl Fn(&str) -> bool) -> Vec<Value> {
        self.log().into_iter().filter(|(name, _)| wanted(name)).map(|(_, params)| params).collect()
    }

    pub(crate) fn state(&self) -> RefMut<'_, State> {
        self.state.borrow_mut()
    }

    pub(crate) fn has(&self, fault: Fault) -> bool {
        self.state().faults.contains(&fault)
    }

    pub(crate) fn serves_on_bridge(&self, feature: Feature) -> bool {
        let lacks = [Fault::Lacks(feature), Fault::LacksOnBridge(feature)];
        self.profile.serves_on_bridge(feature) && !lacks.into_iter().any(|it| self.has(it))
    }

    /// Applies the faults that concern `feature`, then any handler for `name`, then `otherwise`.
    pub(crate) async fn serve(
        &self,
        feature: Option<Feature>,
        name: &str,
        params: Value,
        otherwise: impl AsyncFnOnce(Value) -> Answer,
    ) -> Answer {
        if self.state().is_discarding || feature.is_some_and(|it| self.has(Fault::Refuses(it))) {
            return Err((code::REFUSED, "Not allowed".into()));
        }
        if feature.is_some_and(|it| self.has(Fault::Ignores(it))) {
            return std::future::pending().await;
        }
        let handler = self.state().handlers.get(name).cloned();
        match handler {
            Some(handler) => handler(params).await,
            None => otherwise(params).await,
        }
    }

    pub(crate) fn grant_display_mode(&self, params: Value) -> Value {
        let asked = RequestDisplayMode(params).mode().filter(|_| !self.has(Fault::StaysInline));
        let mode = asked.unwrap_or_default();
        // As the official host does, it leaves the view to learn this from the reply.
        self.merge_context(&json!({ "displayMode": mode }));
        GrantedMode::new(mode).0
    }

    pub(crate) fn change_context(&self, patch: &Value) {
        self.merge_context(patch);
        self.post_notification(HostContext(patch.clone()));
        self.set_globals(crate::openai::globals_of(patch));
    }

    fn merge_context(&self, patch: &Value) {
        for (key, value) in patch.as_object().into_iter().flatten() {
            self.state().context[key] = value.clone();
        }
    }
}
