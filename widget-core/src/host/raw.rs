//! Methods that have no typed form yet.

use serde::Serialize;

use super::Host;
use crate::{Json, Result, bridge::Payload, session::Delivery};

impl Host {
    /// Sends any request over the bridge.
    ///
    /// ```no_run
    /// # use {std::collections::BTreeMap, widget_core::*};
    /// # async fn example(host: Host) -> Result<()> {
    /// let reply = host.request_raw("vendor/count", BTreeMap::from([("of", "sheep")])).await?;
    /// let counts: BTreeMap<String, u32> = reply.decode()?;
    /// # Ok(()) }
    /// ```
    pub async fn request_raw(
        self,
        method: impl AsRef<str>,
        params: impl Serialize,
    ) -> Result<Json> {
        self.session().request_raw(method.as_ref(), object(&params)?, Delivery::PLAIN).await
    }

    /// Sends any notification over the bridge.
    pub fn notify_raw(self, method: &str, params: impl Serialize) -> Result<()> {
        self.session().notify_raw(method, &object(&params)?);
        Ok(())
    }

    /// Calls any method of `window.openai`, with no time-out.
    pub async fn call_openai_raw(
        self,
        method: impl AsRef<str>,
        arguments: Vec<Json>,
    ) -> Result<Json> {
        self.ask_user(method.as_ref(), &arguments).await
    }

    /// One of the host's capabilities by dotted path, such as `sandbox.permissions.camera`.
    pub fn capability_raw(self, path: &str) -> Option<Json> {
        self.session().capability(path)
    }
}

/// JSON-RPC has no null parameters, so `()` is sent as `{}`.
fn object(params: &impl Serialize) -> Result<Json> {
    Json::encode(params).map(|params| if params.0.is_null() { Json::empty() } else { params })
}
