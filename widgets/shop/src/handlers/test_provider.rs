//! The provider of test mode.

use std::{collections::HashMap, time::Duration};

use maud::{Markup, html};
use tokio::sync::Mutex;
use widget_protocol::checkout::{ManagedPaymentMethod, PaymentMethodKind};
use widget_server::User;

use super::provider::{Charge, Pending, Provider, Refusal, Source};

/// Moves no money, and logs each charge that it is asked for.
#[derive(Default)]
pub struct TestProvider {
    /// The ids, by key, of the charges whose answers it has lost. Other instances do not know of them.
    unanswered: Mutex<HashMap<String, String>>,
}

/// This token is charged, and the answer is lost on the way back.
const UNANSWERED: &str = "test_unanswered";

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
            if let Some(id) = self.unanswered.lock().await.get(key) {
                return Ok(id.clone());
            }
            let (Source::Token(token) | Source::Saved(token)) = source;
            if token != UNANSWERED {
                let card = TEST_CARDS.into_iter().find(|card| card.0 == token);
                let (.., refusal) = card.ok_or(Refusal::InvalidToken)?;
                refusal.map_or(Ok(()), Err)?;
            }
            let id = format!("test_charge_{}", &key[..8]);
            tracing::info!(id, amount, currency, "test charge");
            if token == UNANSWERED {
                self.unanswered.lock().await.insert(key.into(), id);
                return Err(Refusal::Unavailable);
            }
            Ok(id)
        })
    }

    fn withdraw<'a>(&'a self, key: &'a str) -> Pending<'a, Result<Option<String>, Refusal>> {
        Box::pin(async move { Ok(self.unanswered.lock().await.get(key).cloned()) })
    }
}
