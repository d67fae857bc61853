//! Where a request is addressed to, and where it comes from.

use std::net::{IpAddr, SocketAddr};

use axum::{
    extract::ConnectInfo,
    http::{HeaderValue, StatusCode, header, request::Parts, uri::Authority},
};
use url::Url;

use crate::{Settings, refusal::Refusal, settings::is_loopback};

/// What a request is for.
#[derive(PartialEq)]
pub(super) enum Target {
    Mcp,
    WebPage,
}

/// Keeps web pages out, whether they call across origins or rebind a name of theirs to us.
pub(super) fn check(settings: &Settings, request: &Parts, target: Target) -> Result<(), Refusal> {
    let forbidden = |message| Err(Refusal::new(StatusCode::FORBIDDEN, message));
    let named =
        request.headers.get(header::HOST).and_then(|it| Authority::try_from(it.as_bytes()).ok());
    let host = named.as_ref().or(request.uri.authority()).map_or("", Authority::host);
    let public = settings.public_url.as_ref().and_then(Url::host_str);
    if !is_loopback(host) && !public.is_some_and(|public| public.eq_ignore_ascii_case(host)) {
        return forbidden(format!(
            "This server does not answer to the name {host:?}. To serve it there, start it with \
             --public-url https://{host}, or set WIDGET_PUBLIC_URL."
        ));
    }
    // Chat hosts' servers send their own `Origin`. On the public name no page can pass for one: browsers
    // mark what they send, and one that did not would still need our leave to post JSON.
    if target == Target::Mcp
        && !is_loopback(host)
        && !request.headers.contains_key("sec-fetch-site")
    {
        return Ok(());
    }
    match request.headers.get_all(header::ORIGIN).iter().find(|it| !allows_origin(settings, it)) {
        Some(origin) => forbidden(format!(
            "Pages at {origin:?} may not call this server. To let them, start it with \
             --allow-origin, or set WIDGET_ALLOW_ORIGIN."
        )),
        None => Ok(()),
    }
}

/// Pages on loopback, such as the preview, are the user's own.
pub(super) fn allows_origin(settings: &Settings, origin: &HeaderValue) -> bool {
    let Some(origin) = origin.to_str().ok().and_then(|text| Url::parse(text).ok()) else {
        return false;
    };
    let mut allowed = settings.public_url.iter().chain(&settings.allow_origin);
    origin.host_str().is_some_and(is_loopback) || allowed.any(|url| url.origin() == origin.origin())
}

/// The client's address. Behind a proxy of our own, that is the last that the proxy recorded.
pub(super) fn of_client(settings: &Settings, request: &Parts) -> String {
    let Some(ConnectInfo(peer)) = request.extensions.get::<ConnectInfo<SocketAddr>>() else {
        return String::new();
    };
    let peer = peer.ip().to_canonical();
    let is_ours = match peer {
        IpAddr::V4(address) => address.is_loopback() || address.is_private(),
        IpAddr::V6(address) => address.is_loopback() || address.is_unique_local(),
    };
    let forwarded = || {
        let chain = request.headers.get_all("x-forwarded-for").iter().next_back()?.to_str().ok()?;
        chain.rsplit(',').next()?.trim().parse::<IpAddr>().ok()
    };
    (is_ours && settings.public_url.is_some()).then(forwarded).flatten().unwrap_or(peer).to_string()
}
