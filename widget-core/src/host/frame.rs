//! The frame that the view lives in, and ways out of it.

use serde::Serialize;
use widget_protocol::wire::{
    DisplayMode, LogLevel, member,
    message::{
        Log, OpenLink, RequestDisplayMode, RequestTeardown,
        openai::{Link as Href, Modal},
    },
};

use super::Host;
use crate::{
    HostError, Json, Result,
    bridge::Payload,
    browser::{construct, openai},
    ledger::Ledger,
    session::{DEFAULT_TIMEOUT, Delivery, Link, Session},
};

impl Host {
    /// Opens an absolute URL outside the frame. URLs that run code, such as `javascript:`, are refused.
    pub async fn open_link(self, url: impl AsRef<str>) -> Result<()> {
        let url = link(url.as_ref())?;
        let delivery = Delivery::or_alias(member::OPEN_EXTERNAL, vec![Href::new(url).0]);
        self.ask(OpenLink::new(url), delivery).await.map(drop)
    }

    /// Asks for a display mode, and gives the one that the host granted, which may be another.
    ///
    /// ```no_run
    /// # use widget_core::*;
    /// let host = use_host();
    /// host.spawn(host.request_display_mode(DisplayMode::Fullscreen));
    /// ```
    ///
    /// Declare the mode with `Widget::display_modes`. One that the host does not list is not asked for.
    pub async fn request_display_mode(self, mode: DisplayMode) -> Result<DisplayMode> {
        let session = self.session();
        session.linked(Some(member::REQUEST_DISPLAY_MODE)).await;
        if session.available_display_modes().is_some_and(|modes| !modes.contains(&mode)) {
            return Err(HostError::Unsupported(mode.as_str().into()));
        }
        let request = RequestDisplayMode::<Json>::new(mode);
        let delivery = Delivery::or_alias(member::REQUEST_DISPLAY_MODE, vec![request.0.clone()]);
        if let Some(granted) = self.ask(request, delivery).await?.mode() {
            session.adopt_display_mode(granted);
        }
        Ok(session.display_mode())
    }

    /// Asks the host to close the view. It may not; if it does, teardown comes first.
    pub async fn request_close(self) -> Result<()> {
        let session = self.session();
        // The standard's form is a notification, which a host that lacks it drops in silence. So
        // this is the one place where the alias comes first.
        if session.linked(Some(member::REQUEST_CLOSE)).await == Link::Connected
            && !openai::has(member::REQUEST_CLOSE)
        {
            session.notify(RequestTeardown::new());
            return Ok(());
        }
        session.call_member(member::REQUEST_CLOSE, &[], DEFAULT_TIMEOUT).await.map(drop)
    }

    /// Opens a widget of this server in the host's modal: the one at a `ui://` URI, or else this one.
    /// There, [`use_modal_params`](crate::use_modal_params) gives `params`.
    pub async fn request_modal(
        self,
        template: Option<String>,
        params: impl Serialize,
    ) -> Result<()> {
        let (session, options) =
            (self.session(), Modal::new(&Json::encode(&params)?, template.as_deref()));
        session.tell(Ledger::handle_modal);
        // Some hosts answer when the modal opens, and others when it closes.
        let opened = self.ask_user(member::REQUEST_MODAL, &[options.0]).await;
        session.tell(Ledger::handle_modal);
        opened.map(drop)
    }

    /// Sets where fullscreen's "open in app" button leads.
    pub async fn set_open_in_app_url(self, url: impl AsRef<str>) -> Result<()> {
        let arguments = [Href::new(link(url.as_ref())?).0];
        let session = self.session();
        session
            .call_member(member::SET_OPEN_IN_APP_URL, &arguments, DEFAULT_TIMEOUT)
            .await
            .map(drop)
    }

    /// Reports this width and height, in pixels, in place of the content's. `None` goes back to measuring.
    pub fn set_size(self, size: Option<(f64, f64)>) {
        self.session().choose_size(size);
    }

    /// Writes to the host's log, where it has one.
    pub fn log(self, level: LogLevel, data: &(impl Serialize + ?Sized)) {
        let data = Json::encode(data).unwrap_or_else(|error| Json::string(&error.to_string()));
        self.session().notify(Log::new(level, &data));
    }

    /// Calls a `window.openai` method that waits on the user, and so has no time-out.
    pub(super) async fn ask_user(self, name: &str, arguments: &[Json]) -> Result<Json> {
        self.session().call_member(name, arguments, f64::INFINITY).await
    }
}

impl Session {
    pub(crate) fn display_mode(&self) -> DisplayMode {
        self.context().display_mode().unwrap_or_default()
    }

    pub(crate) fn available_display_modes(&self) -> Option<Vec<DisplayMode>> {
        let words = self.context().available_display_modes()?.items();
        Some(words.iter().filter_map(|word| DisplayMode::parse(&word.as_string()?)).collect())
    }
}

/// Links often come from users' data.
fn link(url: &str) -> Result<&str> {
    match construct("URL", &[Json::string(url)])
        .and_then(|url| url.get_string("protocol"))
        .as_deref()
    {
        None => Err(HostError::Unencodable("a link must be an absolute URL".into())),
        Some("javascript:" | "vbscript:" | "data:") => {
            Err(HostError::Unencodable("a link must not run code".into()))
        }
        Some(_) => Ok(url),
    }
}
