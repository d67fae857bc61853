//! ChatGPT's payment sheet: the session that a widget opens it with, and the tool that it calls.
//!
//! Amounts are integers in the currency's minor unit. OpenAI's examples and the Agentic Commerce
//! Protocol differ in their words, so every enum has an `Other`.

#![allow(missing_docs, reason = "the fields and variants are the protocol's own")]

use std::collections::BTreeMap;

use crate::{data, tool};

macro_rules! open_enum {
    ($name:ident: $first:ident $(, $variant:ident $(= $word:literal)?)*) => {
        #[data]
        #[derive(Default, Eq)]
        #[serde(rename_all = "snake_case")]
        pub enum $name {
            #[default]
            $first,
            $($(#[serde(rename = $word)])? $variant,)*
            #[serde(untagged)]
            Other(String),
        }
    };
}

open_enum!(Status: NotReadyForPayment, ReadyForPayment, InProgress, Completed, Canceled);
open_enum!(PaymentMode: Test, Live);
open_enum!(PaymentMethodKind: Card, ApplePay, GooglePay);
open_enum!(TotalKind: Total, ItemsBaseAmount, ItemsDiscount, Subtotal, Discount, Fulfillment, Tax, Fee);
open_enum!(FulfillmentKind: Shipping, Digital);
open_enum!(MessageKind: Info, Error);
open_enum!(ErrorCode: Invalid, Missing, OutOfStock, RequiresSignIn, PaymentDeclined, Requires3ds = "requires_3ds");
open_enum!(ContentType: Plain, Markdown);
open_enum!(LinkKind: TermsOfUse, PrivacyPolicy, SupportUrl, SellerShopPolicies);

/// A purchase, as the server priced it.
#[data]
#[derive(Default)]
pub struct Session {
    pub id: String,
    pub status: Status,
    pub currency: String,
    #[serde(default)]
    pub payment_mode: PaymentMode,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub payment_provider: Option<PaymentProvider>,
    #[serde(default)]
    pub line_items: Vec<LineItem>,
    #[serde(default)]
    pub totals: Vec<Total>,
    #[serde(default)]
    pub fulfillment_options: Vec<FulfillmentOption>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fulfillment_option_id: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fulfillment_address: Option<Address>,
    #[serde(default)]
    pub messages: Vec<Message>,
    #[serde(default)]
    pub links: Vec<Link>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metadata: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub order: Option<Order>,
}

#[data]
#[derive(Default)]
pub struct PaymentProvider {
    pub provider: String,
    pub merchant_id: String,
    pub supported_payment_methods: Vec<PaymentMethod>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub managed_payment_methods: Option<Vec<ManagedPaymentMethod>>,
}

#[data]
#[derive(Default)]
pub struct PaymentMethod {
    #[serde(rename = "type")]
    pub kind: PaymentMethodKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub allowed_card_brands: Option<Vec<String>>,
}

/// A method that the merchant has saved for this buyer.
#[data]
#[derive(Default)]
pub struct ManagedPaymentMethod {
    #[serde(rename = "type")]
    pub kind: PaymentMethodKind,
    pub id: String,
    pub display_name: String,
    pub display_last4: String,
    pub display_brand: String,
}

#[data]
#[derive(Default)]
pub struct LineItem {
    pub id: String,
    pub item: Item,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub images: Option<Vec<String>>,
    pub base_amount: i64,
    pub discount: i64,
    pub subtotal: i64,
    pub tax: i64,
    pub total: i64,
}

#[data]
#[derive(Default)]
pub struct Item {
    pub id: String,
    pub quantity: u32,
}

#[data]
#[derive(Default)]
pub struct Total {
    #[serde(rename = "type")]
    pub kind: TotalKind,
    pub display_text: String,
    pub amount: i64,
}

#[data]
#[derive(Default)]
pub struct FulfillmentOption {
    #[serde(rename = "type")]
    pub kind: FulfillmentKind,
    pub id: String,
    pub title: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub subtitle: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub carrier: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub earliest_delivery_time: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub latest_delivery_time: Option<String>,
    pub subtotal: i64,
    pub tax: i64,
    pub total: i64,
}

/// Countries differ in which of these they have. What is left out is empty.
#[data]
#[derive(Default)]
#[serde(default)]
pub struct Address {
    pub name: String,
    pub line_one: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line_two: Option<String>,
    pub city: String,
    pub state: String,
    pub country: String,
    pub postal_code: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phone_number: Option<String>,
}

/// A note for the buyer, or why the purchase failed. `param` is a JSONPath into the session.
#[data]
#[derive(Default)]
pub struct Message {
    #[serde(rename = "type")]
    pub kind: MessageKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<ErrorCode>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub param: Option<String>,
    #[serde(default)]
    pub content_type: ContentType,
    pub content: String,
}

#[data]
#[derive(Default)]
pub struct Link {
    #[serde(rename = "type")]
    pub kind: LinkKind,
    pub url: String,
}

/// A completed purchase.
#[data]
#[derive(Default)]
pub struct Order {
    pub id: String,
    pub checkout_session_id: String,
    pub permalink_url: String,
}

/// Charge the buyer for a checkout session, and place the order. The payment sheet calls this.
#[tool(output = Session, app_only, idempotent, open_world)]
pub struct CompleteCheckout {
    pub checkout_session_id: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub buyer: Option<Buyer>,
    pub payment_data: PaymentData,
}

/// The payment sheet may give any of these. What it leaves out is empty.
#[data]
#[derive(Default)]
#[serde(default)]
pub struct Buyer {
    /// The whole name, where that is not given in parts.
    pub name: String,
    pub first_name: String,
    pub last_name: String,
    pub email: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub phone_number: Option<String>,
}

#[data]
#[derive(Default)]
pub struct PaymentData {
    pub token: String,
    pub provider: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub billing_address: Option<Address>,
}
