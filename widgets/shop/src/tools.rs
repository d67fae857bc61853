pub use widget_protocol::checkout::CompleteCheckout;
use widget_protocol::{checkout::Session, data, tool};

/// Show the sample tea shop, where the user can fill a basket and pay.
#[tool(output = Shelf, title = "Show the shop", widget = "shop", read_only, idempotent)]
pub struct ShowShop {
    /// The default is USD.
    pub currency: Option<Currency>,
}

/// Price a basket, and get the address of the shop's page on which the user can pay for it.
#[tool(output = Quote, title = "Start a checkout")]
pub struct CreateCheckout {
    pub currency: Currency,
    #[schemars(length(min = 1, max = 20))]
    pub items: Vec<Wanted>,
}

/// Read a checkout, with its receipt once it is paid.
#[tool(output = Quote, title = "Read a checkout", read_only, idempotent)]
pub struct GetCheckout {
    /// The session's `id`.
    pub checkout_session_id: String,
}

/// Give a checkout up, so that it cannot be paid. Do this before starting another in its place.
#[tool(output = Cancellation, title = "Cancel a checkout", destructive, idempotent, open_world)]
pub struct CancelCheckout {
    /// The session's `id`.
    pub checkout_session_id: String,
}

/// Charge a method that the shop has saved for this user, and place the order.
#[tool(output = Quote, title = "Pay with a saved method", app_only, idempotent, open_world)]
pub struct PayWithSavedMethod {
    /// The session's `id`.
    pub checkout_session_id: String,
    /// The `id` of one of its `managed_payment_methods`.
    pub method_id: String,
}

#[data]
#[derive(Copy, Default)]
#[serde(rename_all = "UPPERCASE")]
pub enum Currency {
    #[default]
    Usd,
    Jpy,
    Kwd,
}

impl Currency {
    pub fn code(self) -> &'static str {
        ["USD", "JPY", "KWD"][self as usize]
    }
}

#[data]
pub struct Shelf {
    pub currency: Currency,
    pub products: Vec<Product>,
}

#[data]
pub struct Product {
    pub id: String,
    pub name: String,
    pub description: String,
    /// In the currency's minor unit: cents, yen or fils.
    pub price: i64,
    pub in_stock: u32,
}

/// It has no price: only the server sets those.
#[data]
pub struct Wanted {
    /// A product's `id`.
    pub id: String,
    #[schemars(range(min = 1, max = 99))]
    pub quantity: u32,
}

#[data]
pub struct Quote {
    pub session: Session,
    /// The shop's own page for paying. A server that is not on the web has none.
    pub page_url: Option<String>,
    /// How many payments have been tried and failed. The session's `messages` explain the last.
    pub failures: u32,
}

#[data]
pub struct Cancellation {
    /// The checkout, if it still stands: it is paid, or may have been.
    pub standing: Option<Quote>,
}
