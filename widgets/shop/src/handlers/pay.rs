//! The two ends of a purchase: an order, by any of the three ways of paying, or a cancellation.

use std::time::{Duration, SystemTime};

use widget_protocol::checkout::ErrorCode;
use widget_server::{ToolError, store::Store};

use super::{
    provider::{Charge, Payments, Pending, Refusal, Source},
    purchase::{Purchase, Stage, not_found},
    stock,
};

const PROVIDER_TIMEOUT: Duration = Duration::from_secs(20);
/// A call that has held a purchase for this many seconds has died, and another may take over. The
/// provider's key keeps that from charging twice.
const LEASE_SECONDS: u64 = 30;

/// Charges once, however many calls on however many instances ask. Each gets the same outcome.
pub async fn pay(
    store: Store<'_>,
    payments: &Payments,
    id: &str,
    source: Source<'_>,
) -> Result<Purchase, ToolError> {
    let (purchase, is_ours) = take_turn(store, id).await?;
    if !is_ours {
        return Ok(purchase);
    }
    if let Err(shortage) = stock::take(store, &purchase).await? {
        return settle(store, id, Stage::Open(Some((ErrorCode::OutOfStock, shortage)))).await;
    }
    let (amount, currency) = (purchase.total(), purchase.currency.code());
    let charging = payments.provider.charge(Charge { key: id, source, amount, currency });
    let stage = match in_time(charging).await {
        Ok(charge) => Stage::Paid { charge },
        Err(refusal) => {
            // A buyer who may have been charged keeps the goods, for the call that finds out.
            if !matches!(refusal, Refusal::Unavailable) {
                stock::put_back(store, &purchase).await?;
            }
            Stage::Open(Some(explain(refusal)))
        }
    };
    settle(store, id, stage).await
}

/// Cancels only once it is sure that no money has moved, so that a new checkout is never a second charge.
pub async fn cancel(
    store: Store<'_>,
    payments: &Payments,
    id: &str,
) -> Result<Purchase, ToolError> {
    let (purchase, is_ours) = take_turn(store, id).await?;
    if !is_ours {
        return Ok(purchase);
    }
    if purchase.failures == 0 {
        return settle(store, id, Stage::Cancelled).await;
    }
    let stage = match in_time(payments.provider.withdraw(id)).await {
        Ok(Some(charge)) => Stage::Paid { charge },
        Ok(None) => stock::put_back(store, &purchase).await.map(|()| Stage::Cancelled)?,
        Err(refusal) => Stage::Open(Some(explain(refusal))),
    };
    settle(store, id, stage).await
}

async fn in_time<T>(asking: Pending<'_, Result<T, Refusal>>) -> Result<T, Refusal> {
    tokio::time::timeout(PROVIDER_TIMEOUT, asking).await.unwrap_or(Err(Refusal::Unavailable))
}

/// Gives the purchase, and whether it is now this call's to settle. If not, it has the outcome of
/// the call that came first.
async fn take_turn(store: Store<'_>, id: &str) -> Result<(Purchase, bool), ToolError> {
    let mut has_waited = false;
    loop {
        match store.update(id, |purchase| claim(purchase, has_waited)).await? {
            (Purchase { stage: Stage::Held(_), .. }, false) => {
                tokio::time::sleep(Duration::from_millis(100)).await
            }
            turn => return Ok(turn),
        }
        has_waited = true;
    }
}

fn claim(stored: &mut Option<Purchase>, has_waited: bool) -> Result<(Purchase, bool), ToolError> {
    let (purchase, now) =
        (stored.as_mut().ok_or_else(not_found)?, SystemTime::UNIX_EPOCH.elapsed()?.as_secs());
    let is_ours = match purchase.stage {
        Stage::Open(_) => !has_waited,
        Stage::Held(since) if now > since + LEASE_SECONDS => {
            purchase.failures += 1;
            true
        }
        Stage::Held(_) | Stage::Paid { .. } | Stage::Cancelled => false,
    };
    if is_ours {
        purchase.stage = Stage::Held(now);
    }
    Ok((purchase.clone(), is_ours))
}

async fn settle(store: Store<'_>, id: &str, stage: Stage) -> Result<Purchase, ToolError> {
    let settle = |stored: &mut Option<Purchase>| {
        let stored = stored.as_mut().ok_or_else(not_found)?;
        // A call that outlived its lease must not undo the end that another reached.
        if !matches!(stored.stage, Stage::Paid { .. } | Stage::Cancelled) {
            stored.failures += u32::from(matches!(stage, Stage::Open(_)));
            stored.stage = stage;
        }
        Ok(stored.clone())
    };
    store.update(id, settle).await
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
