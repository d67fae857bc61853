//! A basket as the server priced it, from checkout to receipt.

use widget_protocol::{checkout::*, data, money::decimal};
use widget_server::{
    ToolError, User,
    store::{Scope, Stored},
};

use super::provider::Payments;
use crate::tools::{CreateCheckout, Currency, Product, Wanted};

const TAX_PERCENT: i64 = 8;

#[data]
pub struct Purchase {
    pub id: String,
    pub buyer: Option<[String; 2]>,
    pub currency: Currency,
    pub lines: Vec<Line>,
    pub stage: Stage,
    pub failures: u32,
}

#[data]
pub struct Line {
    pub product: String,
    pub name: String,
    pub quantity: u32,
    pub subtotal: i64,
    pub tax: i64,
}

#[data]
pub enum Stage {
    /// With why the last try failed.
    Open(Option<(ErrorCode, String)>),
    /// One call is paying or cancelling, since this many seconds after 1970.
    Held(u64),
    Paid {
        charge: String,
    },
    Cancelled,
}

/// The shop's page has no sign-in, so purchases are everyone's, under ids that cannot be guessed.
/// They are kept for good, since the paid ones are the orders.
impl Stored for Purchase {
    const KIND: &str = "shop/purchase";
    const SCOPE: Scope = Scope::App;
}

pub fn buyer(user: Option<&User>) -> Option<[String; 2]> {
    user.map(|user| [user.issuer.clone(), user.id.clone()])
}

pub fn not_found() -> ToolError {
    ToolError::new("There is no such checkout. Start again from the basket.")
}

pub fn money(amount: i64, currency: Currency) -> String {
    format!("{} {}", decimal(amount, currency.code()), currency.code())
}

impl Purchase {
    /// It gets its id when it is stored.
    pub fn price(
        call: &CreateCheckout,
        shelf: &[Product],
        user: Option<&User>,
    ) -> Result<Self, ToolError> {
        if let Some(Wanted { id, .. }) =
            call.items.iter().find(|it| shelf.iter().all(|product| product.id != it.id))
        {
            return Err(ToolError::new(format!(
                "No product has the `id` {id:?}. Use those that show_shop gave."
            )));
        }
        let mut lines = Vec::new();
        for Product { id, name, price, in_stock, .. } in shelf {
            let quantity: u32 =
                call.items.iter().filter(|it| it.id == *id).map(|it| it.quantity).sum();
            if quantity > *in_stock {
                return Err(ToolError::new(super::stock::shortage(name, *in_stock)));
            }
            let subtotal = price * i64::from(quantity);
            let tax = (subtotal * TAX_PERCENT + 50) / 100;
            lines.extend((quantity > 0).then(|| Line {
                product: id.clone(),
                name: name.clone(),
                quantity,
                subtotal,
                tax,
            }));
        }
        Ok(Self {
            id: String::new(),
            buyer: buyer(user),
            currency: call.currency,
            lines,
            stage: Stage::Open(None),
            failures: 0,
        })
    }

    pub fn tax(&self) -> i64 {
        self.lines.iter().map(|line| line.tax).sum()
    }

    pub fn total(&self) -> i64 {
        self.lines.iter().map(|line| line.subtotal).sum::<i64>() + self.tax()
    }

    /// Short enough to read out, and no key to the purchase.
    pub fn order_number(&self) -> String {
        self.id[..8].to_uppercase()
    }

    pub fn describe(&self) -> String {
        let lines: Vec<String> =
            self.lines.iter().map(|line| format!("{} × {}", line.quantity, line.name)).collect();
        let basket =
            format!("{}, for {} with tax.", lines.join(", "), money(self.total(), self.currency));
        match &self.stage {
            Stage::Paid { .. } => format!("Order {} is paid: {basket}", self.order_number()),
            Stage::Open(Some((_, why))) => format!("Not paid: {basket} {why}"),
            Stage::Cancelled => format!("Cancelled, and not charged: {basket}"),
            _ => format!("Not paid yet: {basket}"),
        }
    }

    pub fn session(
        &self,
        payments: &Payments,
        saved: Vec<ManagedPaymentMethod>,
        page_url: Option<String>,
    ) -> Session {
        let line = |Line { product, name, quantity, subtotal, tax }: &Line| LineItem {
            id: product.clone(),
            item: Item { id: product.clone(), quantity: *quantity },
            name: Some(name.clone()),
            base_amount: *subtotal,
            subtotal: *subtotal,
            tax: *tax,
            total: subtotal + tax,
            ..LineItem::default()
        };
        let total = |kind, text: &str, amount| Total { kind, display_text: text.into(), amount };
        let mut session = Session {
            id: self.id.clone(),
            status: Status::ReadyForPayment,
            currency: self.currency.code().into(),
            payment_mode: payments.mode.clone(),
            payment_provider: Some(PaymentProvider {
                provider: payments.provider.name().into(),
                merchant_id: payments.provider.merchant_id().into(),
                supported_payment_methods: vec![PaymentMethod::default()],
                managed_payment_methods: Some(saved),
            }),
            line_items: self.lines.iter().map(line).collect(),
            totals: vec![
                total(TotalKind::Tax, "Tax", self.tax()),
                total(TotalKind::Total, "Total", self.total()),
            ],
            ..Session::default()
        };
        match self.stage.clone() {
            Stage::Open(None) => {}
            Stage::Open(Some((code, content))) => {
                session.messages.push(Message {
                    kind: MessageKind::Error,
                    code: Some(code),
                    content,
                    ..Message::default()
                });
            }
            Stage::Held(_) => session.status = Status::InProgress,
            Stage::Cancelled => session.status = Status::Canceled,
            Stage::Paid { .. } => {
                session.status = Status::Completed;
                let permalink_url = page_url.unwrap_or_default();
                session.order = Some(Order {
                    id: self.order_number(),
                    checkout_session_id: self.id.clone(),
                    permalink_url,
                });
            }
        }
        session
    }
}
