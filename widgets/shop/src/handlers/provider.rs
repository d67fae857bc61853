//! Who takes the money.

use std::pin::Pin;

use maud::Markup;
use widget_protocol::checkout::{ManagedPaymentMethod, PaymentMode};
use widget_server::User;

use super::test_provider::TestProvider;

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

    /// Gives the id of the charge with this key that succeeded. If there is none, none may from now on.
    fn withdraw<'a>(&'a self, key: &'a str) -> Pending<'a, Result<Option<String>, Refusal>>;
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
            ("test", _) => {
                Ok(Self { provider: Box::<TestProvider>::default(), mode: PaymentMode::Test })
            }
            ("live", Some(provider)) => Ok(Self { provider, mode: PaymentMode::Live }),
            ("live", None) => Err(
                "SHOP_MODE is live, and the shop has no real payment provider. Pass one to `Payments::from_env`",
            ),
            _ => Err("SHOP_MODE must be test or live"),
        }
    }
}
