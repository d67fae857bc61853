//! Who takes the money.

use std::{pin::Pin, time::Duration};

use maud::{Markup, html};
use widget_protocol::checkout::{ManagedPaymentMethod, PaymentMethodKind, PaymentMode};
use widget_server::User;

pub type Pending<'a, T> = Pin<Box<dyn Future<Output = T> + Send + 'a>>;

/// A payment service.
pub trait Provider: Send + Sync {
    /// Its name in the checkout protocol, such as `stripe`.
    fn name(&self) -> &str;

    /// The shop's account there.
    fn merchant_id(&self) -> &str;

    /// What it has saved for a signed-in user.
    fn saved_methods<'a>(
        &'a self,
        user: Option<&'a User>,
    ) -> Pending<'a, Vec<ManagedPaymentMethod>>;

    /// Its part of the form on the shop's page, which must submit a `token`.
    fn form_fields(&self) -> Markup;

    /// Verifies the source, charges it, and gives the charge's id.
    ///
    /// A charge whose outcome is unknown is tried again, so at most one with a given `key` may succeed.
    /// After that, the same key gives the same id.
    fn charge<'a>(&'a self, charge: Charge<'a>) -> Pending<'a, Result<String, Refusal>>;
}

pub struct Charge<'a> {
    pub key: &'a str,
    pub source: Source<'a>,
    /// In the currency's minor unit.
    pub amount: i64,
    pub currency: &'a str,
}

#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// From the host's payment sheet or the shop's page. It has not been verified.
    Token(&'a str),
    /// The id of one of the buyer's saved methods.
    Saved(&'a str),
}

#[derive(Clone, Copy, Debug)]
pub enum Refusal {
    InvalidToken,
    Declined,
    /// The service did not answer, and may or may not have charged.
    Unavailable,
}

/// A provider, and whether its money is real.
pub struct Payments {
    pub(super) provider: Box<dyn Provider>,
    pub(super) mode: PaymentMode,
}

impl Payments {
    /// Test mode, unless `SHOP_MODE` is `live`. That needs a real provider.
    pub fn from_env(real: Option<Box<dyn Provider>>) -> Result<Self, &'static str> {
        match (std::env::var("SHOP_MODE").unwrap_or("test".into()).to_lowercase().as_str(), real) {
            ("test", _) => Ok(Self { provider: Box::new(TestProvider), mode: PaymentMode::Test }),
            ("live", Some(provider)) => Ok(Self { provider, mode: PaymentMode::Live }),
            ("live", None) => Err(
                "SHOP_MODE is live, and the shop has no real payment provider. Pass one to `Payments::from_env`",
            ),
            _ => Err("SHOP_MODE must be test or live"),
        }
    }
}

/// Moves no money, and logs each charge that it is asked for.
struct TestProvider;

/// Each card's token, name, last digits and outcome.
const TEST_CARDS: [(&str, &str, &str, Option<Refusal>); 3] = [
    ("test_token", "Test card", "4242", None),
    ("test_declined", "Declined card", "0002", Some(Refusal::Declined)),
    ("test_unavailable", "Outage card", "0119", Some(Refusal::Unavailable)),
];

impl Provider for TestProvider {
    fn name(&self) -> &str {
        "test"
    }

    fn merchant_id(&self) -> &str {
        "sample-tea-shop"
    }

    fn saved_methods<'a>(&'a self, _: Option<&'a User>) -> Pending<'a, Vec<ManagedPaymentMethod>> {
        let saved = TEST_CARDS.map(|(id, name, last4, _)| ManagedPaymentMethod {
            kind: PaymentMethodKind::Card,
            id: id.into(),
            display_name: name.into(),
            display_last4: last4.into(),
            display_brand: "test".into(),
        });
        Box::pin(async { saved.into() })
    }

    fn form_fields(&self) -> Markup {
        html! {
            label { "Card" select name="token" { @for (token, name, last4, _) in TEST_CARDS { option value=(token) { (name) " ···· " (last4) } } } }
        }
    }

    fn charge<'a>(
        &'a self,
        Charge { key, source, amount, currency }: Charge<'a>,
    ) -> Pending<'a, Result<String, Refusal>> {
        Box::pin(async move {
            // As a real service takes time, calls that race here do so too.
            tokio::time::sleep(Duration::from_millis(150)).await;
            let (Source::Token(token) | Source::Saved(token)) = source;
            let (.., refusal) =
                TEST_CARDS.into_iter().find(|card| card.0 == token).ok_or(Refusal::InvalidToken)?;
            refusal.map_or(Ok(()), Err)?;
            let id = format!("test_charge_{}", &key[..8]);
            tracing::info!(id, amount, currency, "test charge");
            Ok(id)
        })
    }
}
