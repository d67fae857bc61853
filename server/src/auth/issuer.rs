//! Checks tokens against the keys that their issuer publishes.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use jsonwebtoken::{AlgorithmFamily, DecodingKey, Validation, errors::ErrorKind, jwk::Jwk};
use serde::Deserialize;
use serde_json::Value;
use tokio::sync::{Mutex, RwLock};
use url::Url;

use crate::{User, settings::is_loopback};

/// How long a key that the issuer has withdrawn may still be accepted.
const KEYS_LIFETIME: Duration = Duration::from_secs(300);
/// Unknown key ids cost anyone nothing to send, so they cause a fetch at most this often.
const FETCH_INTERVAL: Duration = Duration::from_secs(5);
const FETCH_TIMEOUT: Duration = Duration::from_secs(5);
const CLOCK_SKEW_SECONDS: u64 = 5;

pub(super) enum Rejection {
    Invalid(&'static str),
    NoKeys,
}

struct Keys {
    by_id: Vec<(Option<String>, DecodingKey)>,
    fetched: Instant,
}

pub(super) struct Issuer {
    pub id: String,
    url: Url,
    audience: String,
    http: reqwest::Client,
    keys: RwLock<Option<Arc<Keys>>>,
    /// When a fetch last began. Held during one.
    last_fetch: Mutex<Option<Instant>>,
}

#[derive(Deserialize)]
struct Claims {
    sub: String,
    #[serde(default)]
    scope: Value,
    /// Some issuers' name for `scope`.
    #[serde(default)]
    scp: Value,
}

impl Issuer {
    pub fn new(id: &str, audience: &str) -> Result<Self, String> {
        let url = secure_url(id).map_err(|why| format!("--issuer: {why}"))?;
        let http =
            reqwest::Client::builder().timeout(FETCH_TIMEOUT).https_only(url.scheme() == "https");
        Ok(Self {
            id: id.into(),
            url,
            audience: audience.into(),
            http: http.build().map_err(|error| error.to_string())?,
            keys: RwLock::default(),
            last_fetch: Mutex::default(),
        })
    }

    pub async fn verify(&self, token: &str) -> Result<User, Rejection> {
        let unsigned = || Rejection::Invalid("The token is not a JWT signed with a public key.");
        let header = jsonwebtoken::decode_header(token).map_err(|_| unsigned())?;
        let mut rules = Validation::new(header.alg);
        rules.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        rules.set_issuer(&[&self.id]);
        rules.set_audience(&[&self.audience]);
        (rules.validate_nbf, rules.leeway) = (true, CLOCK_SKEW_SECONDS);

        let keys = self.keys_for(header.kid.as_deref()).await.ok_or(Rejection::NoKeys)?;
        let mut why = "The token is not signed by the issuer.";
        for (_, key) in
            keys.by_id.iter().filter(|(id, _)| header.kid.is_none() || *id == header.kid)
        {
            why = match jsonwebtoken::decode::<Claims>(token, key, &rules)
                .map_err(|it| it.into_kind())
            {
                Ok(token) if !token.claims.sub.is_empty() => return Ok(self.user(token.claims)),
                Err(ErrorKind::ExpiredSignature) => "The token has expired.",
                Err(ErrorKind::ImmatureSignature) => "The token is not valid yet.",
                Err(ErrorKind::InvalidAudience) => "The token is for another audience.",
                Err(ErrorKind::InvalidIssuer) => "The token is from another issuer.",
                Ok(_) | Err(ErrorKind::MissingRequiredClaim(_) | ErrorKind::Json(_)) => {
                    "The token lacks one of exp, iss, aud and sub."
                }
                Err(_) => why,
            };
        }
        Err(Rejection::Invalid(why))
    }

    fn user(&self, Claims { sub, scope, scp }: Claims) -> User {
        let claimed =
            [scope, scp].into_iter().flat_map(|it| it.as_array().cloned().unwrap_or(vec![it]));
        let claimed: Vec<Value> = claimed.collect();
        let scopes = claimed.iter().filter_map(Value::as_str).flat_map(str::split_whitespace);
        User { issuer: self.id.clone(), id: sub, scopes: scopes.map(Into::into).collect() }
    }

    /// Fetches afresh for a key that is not known, which is how rotation shows. While the issuer
    /// is away, the last keys stay in use.
    async fn keys_for(&self, wanted: Option<&str>) -> Option<Arc<Keys>> {
        let has_wanted = |keys: &Keys| {
            keys.by_id.iter().any(|(id, _)| wanted.is_none() || id.as_deref() == wanted)
        };
        let known = self.keys.read().await.clone().filter(|keys| has_wanted(keys));
        let mut last_fetch = match known {
            Some(keys) if keys.fetched.elapsed() < KEYS_LIFETIME => return Some(keys),
            // One request renews them, and the others do not wait for it.
            Some(keys) => match self.last_fetch.try_lock() {
                Ok(lock) => lock,
                Err(_) => return Some(keys),
            },
            None => self.last_fetch.lock().await,
        };
        if last_fetch.is_none_or(|at| at.elapsed() >= FETCH_INTERVAL) {
            *last_fetch = Some(Instant::now());
            match self.fetch_keys().await {
                Ok(keys) => *self.keys.write().await = Some(Arc::new(keys)),
                Err(cause) => tracing::error!(cause, "cannot fetch the issuer's keys"),
            }
        }
        // An unknown key is the token's fault only if the last fetch worked.
        self.keys
            .read()
            .await
            .clone()
            .filter(|keys| has_wanted(keys) || Some(keys.fetched) >= *last_fetch)
    }

    async fn fetch_keys(&self) -> Result<Keys, String> {
        let metadata = self.discover().await?;
        if metadata["issuer"] != self.id {
            return Err(format!(
                "it calls itself {}, and --issuer must match that exactly",
                metadata["issuer"]
            ));
        }
        let set = self
            .get(secure_url(metadata["jwks_uri"].as_str().unwrap_or_default())?.as_str())
            .await?;
        // A key of a kind that we do not know must not spoil the rest. A shared secret proves nothing.
        let signing =
            set["keys"].as_array().into_iter().flatten().filter(|key| key["use"] != "enc");
        let keys = signing.filter_map(|key| {
            let jwk = Jwk::deserialize(key).ok()?;
            let key = DecodingKey::from_jwk(&jwk)
                .ok()
                .filter(|key| key.family() != AlgorithmFamily::Hmac)?;
            Some((jwk.common.key_id, key))
        });
        let by_id: Vec<_> = keys.collect();
        if by_id.is_empty() {
            return Err("it publishes no signing key".into());
        }
        Ok(Keys { by_id, fetched: Instant::now() })
    }

    /// RFC 8414's place, and then OpenID Connect's.
    async fn discover(&self) -> Result<Value, String> {
        let (origin, path) =
            (self.url.origin().ascii_serialization(), self.url.path().trim_end_matches('/'));
        match self.get(&format!("{origin}/.well-known/oauth-authorization-server{path}")).await {
            Ok(metadata) if metadata["jwks_uri"].is_string() => Ok(metadata),
            _ => self.get(&format!("{origin}{path}/.well-known/openid-configuration")).await,
        }
    }

    async fn get(&self, url: &str) -> Result<Value, String> {
        let fetch = async { self.http.get(url).send().await?.error_for_status()?.json().await };
        fetch.await.map_err(|error: reqwest::Error| error.to_string())
    }
}

fn secure_url(text: &str) -> Result<Url, String> {
    let is_secure = |url: &Url| url.scheme() == "https" || url.host_str().is_some_and(is_loopback);
    Url::parse(text)
        .ok()
        .filter(is_secure)
        .ok_or(format!("{text:?} must be an https URL, or on loopback"))
}
