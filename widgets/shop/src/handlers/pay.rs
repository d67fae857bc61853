//! The one way from a purchase to an order, which all three ways of paying take.

use std::time::{Duration, SystemTime};

use widget_protocol::checkout::ErrorCode;
use widget_server::{ToolError, store::Store};

use super::{
    provider::{Charge, Payments, Refusal, Source},
    purchase::{Purchase, Stage, not_found},
    stock,
};

const CHARGE_TIMEOUT: Duration = Duration::from_secs(20);
/// A call that has been paying for this many seconds has died, and another may take over. The
/// provider's key keeps that from charging twice.
const LEASE_SECONDS: u64 = 30;

/// Charges once, however many calls on however many instances ask. Each gets the same outcome.
pub async fn pay(
    store: Store<'_>,
    payments: &Payments,
    id: &str,
    source: Source<'_>,
) -> Result<Purchase, ToolError> {
    let mut has_waited = false;
    let purchase = loop {
        match store.update(id, |purchase| claim(purchase, has_waited)).await? {
            (purchase, true) => break purchase,
            (Purchase { stage: Stage::Paying(_), .. }, false) => {
                tokio::time::sleep(Duration::from_millis(100)).await
            }
            (settled, false) => return Ok(settled),
        }
        has_waited = true;
    };

    let stage = match stock::take(store, &purchase).await? {
        Err(shortage) => Stage::Open(Some((ErrorCode::OutOfStock, shortage))),
        Ok(()) => {
            let charge = Charge {
                key: id,
                source,
                amount: purchase.total(),
                currency: purchase.currency.code(),
            };
            match tokio::time::timeout(CHARGE_TIMEOUT, payments.provider.charge(charge))
                .await
                .unwrap_or(Err(Refusal::Unavailable))
            {
                Ok(charge) => Stage::Paid { charge },
                Err(refusal) => {
                    // A buyer who may have been charged keeps the goods, for the retry that finds out.
                    if !matches!(refusal, Refusal::Unavailable) {
                        stock::put_back(store, &purchase).await?;
                    }
                    Stage::Open(Some(explain(refusal)))
                }
            }
        }
    };
    let settle = |stored: &mut Option<Purchase>| {
        let stored = stored.as_mut().ok_or_else(not_found)?;
        if !matches!(stored.stage, Stage::Paid { .. }) {
            stored.failures += u32::from(matches!(stage, Stage::Open(_)));
            stored.stage = stage;
        }
        Ok(stored.clone())
    };
    store.update(id, settle).await
}

/// Gives the purchase, and whether it is now this call's to pay.
fn claim(stored: &mut Option<Purchase>, has_waited: bool) -> Result<(Purchase, bool), ToolError> {
    let (purchase, now) =
        (stored.as_mut().ok_or_else(not_found)?, SystemTime::UNIX_EPOCH.elapsed()?.as_secs());
    let is_ours = match purchase.stage {
        Stage::Open(_) => !has_waited,
        Stage::Paying(since) => now > since + LEASE_SECONDS,
        Stage::Paid { .. } => false,
    };
    if is_ours {
        purchase.stage = Stage::Paying(now);
    }
    Ok((purchase.clone(), is_ours))
}

fn explain(refusal: Refusal) -> (ErrorCode, String) {
    let (code, words) = match refusal {
        Refusal::Declined => {
            (ErrorCode::PaymentDeclined, "The card was declined. You were not charged.")
        }
        Refusal::InvalidToken => {
            (ErrorCode::Invalid, "The payment could not be verified. You were not charged.")
        }
        Refusal::Unavailable => (
            ErrorCode::Invalid,
            "The payment service did not answer. Try again: this checkout is never charged twice.",
        ),
    };
    (code, words.into())
}
