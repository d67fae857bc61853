//! What the host offers.

use widget_protocol::wire::{
    Feature, member,
    message::{Ping, ViewStateCapability},
};

use super::Host;
use crate::{
    HostError, Result,
    bridge::Payload,
    browser::openai,
    session::{Delivery, Link, Session},
};

/// How the host introduced itself. It is for logs: to decide anything, ask for a [`Feature`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HostInfo {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
}

impl Host {
    /// Whether the host offers a feature now. [`use_supports`](crate::use_supports) is reactive.
    pub fn supports(self, feature: Feature) -> bool {
        self.session().supports(feature)
    }

    /// How the host introduced itself, once it has answered the handshake.
    pub fn info(self) -> Option<HostInfo> {
        let info = self.session().handshake().host_info();
        Some(HostInfo { name: info.name()?, version: info.version()? })
    }

    /// Checks that the host is listening on the bridge.
    pub async fn ping(self) -> Result<()> {
        self.ask(Ping::new(), Delivery::PLAIN).await.map(drop)
    }

    /// For methods that must not be sent to a host that has not advertised them.
    pub(super) async fn require(self, capability: &str) -> Result<()> {
        let session = self.session();
        match (session.linked(None).await, session.capability(capability)) {
            (Link::Closed, _) => Err(HostError::Closed),
            (_, None) => Err(HostError::Unsupported(capability.into())),
            (_, Some(_)) => Ok(()),
        }
    }
}

impl Session {
    pub(crate) fn supports(&self, feature: Feature) -> bool {
        let has_member = feature.member().is_some_and(openai::has)
            || feature == Feature::Message && openai::has(member::SEND_FOLLOWUP_TURN);
        self.link.get() != Link::Closed && (self.bridge_serves(feature) || has_member)
    }

    fn bridge_serves(&self, feature: Feature) -> bool {
        let is_possible = self.link.get() == Link::Connected
            && feature.method().is_some_and(|method| !self.unsupported.is_true(method));
        let capability = || self.capability(feature.capability()?);
        is_possible
            && match feature {
                // Hosts serve these without saying so.
                Feature::CallTool | Feature::Message | Feature::ModelContext | Feature::Close => {
                    true
                }
                Feature::DisplayMode => self
                    .context()
                    .available_display_modes()
                    .is_none_or(|modes| modes.items().len() > 1),
                _ => {
                    capability().is_some_and(|it| ViewStateCapability(it).read_only() != Some(true))
                }
            }
    }
}
