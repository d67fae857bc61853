//! What the shop sells, and how much of it is left.

use std::{collections::BTreeMap, time::Duration};

use widget_protocol::data;
use widget_server::{
    ToolError,
    store::{Scope, Store, Stored},
};

use super::purchase::{Line, Purchase};
use crate::tools::{Currency, Product};

/// Id, name, description, the price in each [`Currency`], and how many there were to begin with.
const PRODUCTS: [(&str, &str, &str, [i64; 3], u32); 4] = [
    ("sencha", "Spring sencha", "100 g tin", [1450, 2200, 4450], 500),
    ("mug", "Stoneware mug", "350 ml", [2200, 3300, 6750], 500),
    ("teapot", "Iron teapot", "800 ml", [6800, 10200, 20875], 3),
    ("whisk", "Bamboo whisk", "For matcha", [1800, 2700, 5525], 0),
];

const KEY: &str = "stock";

/// What each purchase has taken, so that taking twice takes once.
#[data]
#[derive(Default)]
struct Taken(BTreeMap<String, Vec<Line>>);

/// The sample shop restocks after a day without a sale.
impl Stored for Taken {
    const KIND: &str = "shop/taken";
    const SCOPE: Scope = Scope::App;
    const LIFETIME: Option<Duration> = Some(Duration::from_hours(24));
}

impl Taken {
    fn left(&self, product: &str) -> u32 {
        let at_first = PRODUCTS.iter().find(|it| it.0 == product).map_or(0, |it| it.4);
        at_first.saturating_sub(
            self.0
                .values()
                .flatten()
                .filter(|line| line.product == product)
                .map(|line| line.quantity)
                .sum(),
        )
    }
}

pub async fn shelf(store: Store<'_>, currency: Currency) -> Result<Vec<Product>, ToolError> {
    let taken: Taken = store.get(KEY).await?.unwrap_or_default();
    let products = PRODUCTS.map(|(id, name, description, prices, _)| Product {
        id: id.into(),
        name: name.into(),
        description: description.into(),
        price: prices[currency as usize],
        in_stock: taken.left(id),
    });
    Ok(products.into())
}

pub fn shortage(name: &str, left: u32) -> String {
    match left {
        0 => format!("{name} is out of stock."),
        left => format!("{name} is nearly out of stock, with only {left} left."),
    }
}

/// Takes all of a purchase's items, or else none and says what is short.
pub async fn take(store: Store<'_>, purchase: &Purchase) -> Result<Result<(), String>, ToolError> {
    let take = |taken: &mut Option<Taken>| {
        let taken = taken.get_or_insert_default();
        taken.0.remove(&purchase.id);
        if let Some(line) =
            purchase.lines.iter().find(|line| taken.left(&line.product) < line.quantity)
        {
            return Ok(Err(shortage(&line.name, taken.left(&line.product))));
        }
        taken.0.insert(purchase.id.clone(), purchase.lines.clone());
        Ok(Ok(()))
    };
    store.update(KEY, take).await
}

pub async fn put_back(store: Store<'_>, purchase: &Purchase) -> Result<(), ToolError> {
    store
        .update(KEY, |taken: &mut Option<Taken>| {
            Ok(_ = taken.get_or_insert_default().0.remove(&purchase.id))
        })
        .await
}
