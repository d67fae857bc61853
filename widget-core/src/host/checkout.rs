//! The host's payment sheet.

use widget_protocol::{
    checkout::{Message, Order, Session},
    wire::member,
};

use super::Host;
use crate::{HostError, Json, Result, bridge::Payload};

/// How the payment sheet ended.
#[derive(Clone, Debug, PartialEq)]
pub enum Checkout {
    /// The server placed this order.
    Paid(Order),
    /// The server did not, for these reasons.
    NotPaid(Vec<Message>),
}

impl Host {
    /// Opens the host's payment sheet, which calls the server's `complete_checkout`.
    ///
    /// ```no_run
    /// # use widget_core::*;
    /// # async fn example(host: Host, session: widget_protocol::checkout::Session) -> Result<()> {
    /// if let Checkout::Paid(order) = host.request_checkout(session).await? {
    ///     host.open_link(order.permalink_url).await?;
    /// }
    /// # Ok(()) }
    /// ```
    ///
    /// A user who cancels gives [`HostError::Refused`], and so may a failed payment.
    pub async fn request_checkout(self, session: Session) -> Result<Checkout> {
        let reply = self.ask_user(member::REQUEST_CHECKOUT, &[Json::encode(&session)?]).await?;
        // Hosts give the tool's result, its session, or the order alone.
        let reply = reply.get("structuredContent").unwrap_or(reply);
        let is_order = reply.get("checkout_session_id").is_some();
        match (reply.get("order"), reply.get("messages")) {
            (Some(order), _) => order.decode().map(Checkout::Paid),
            (None, _) if is_order => reply.decode().map(Checkout::Paid),
            (None, Some(messages)) => messages.decode().map(Checkout::NotPaid),
            (None, None) => {
                Err(HostError::Undecodable("the reply has neither `order` nor `messages`".into()))
            }
        }
    }
}
