use std::{ops::Range, sync::LazyLock};

use rand::{RngExt, SeedableRng, rngs::StdRng};
use widget_protocol::{Page, money::decimal};
use widget_server::{Reply, Result, Server, ToolError};

use crate::tools::*;

const ROWS: usize = 100_000;
/// A page stays under the 150,000 characters past which a host may replace a result.
const PAGE_ROWS: usize = 2500;

static ORDERS: LazyLock<Orders> = LazyLock::new(sample_orders);

pub fn server() -> Server {
    Server::new("explorer").tool(explore_orders).tool(get_orders)
}

async fn explore_orders(
    ExploreOrders { title, charts, filter }: ExploreOrders,
) -> Result<ExploreOrders> {
    let filter = filter.checked().map_err(ToolError::new)?;
    let summary = ORDERS.select(&filter).summary();
    let list = |parts: &[(String, i64)]| {
        let sold = parts.iter().filter(|(_, cents)| *cents > 0);
        sold.map(|(name, cents)| format!("{name} ${}", decimal(*cents, "USD")))
            .collect::<Vec<_>>()
            .join(", ")
    };
    let Summary { orders, revenue, by_region, by_product } = &summary;
    let (revenue, by_region, by_product) =
        (decimal(*revenue, "USD"), list(by_region), list(by_product));
    let text = format!(
        "{orders} sample orders, worth ${revenue}.\nBy region: {by_region}\nBy product: {by_product}"
    );
    let step =
        "To look closer, call the view's filter_orders if you have it, and else this tool again.";
    Ok(Reply::new(Report { title, charts, filter, summary })
        .text(text)
        .next(step, "The rows are too many to read."))
}

async fn get_orders(GetOrders { cursor }: GetOrders) -> Result<GetOrders> {
    let all = &*ORDERS;
    let orders = |rows: Range<usize>| Orders {
        day: all.day[rows.clone()].into(),
        region: all.region[rows.clone()].into(),
        product: all.product[rows.clone()].into(),
        quantity: all.quantity[rows.clone()].into(),
        cents: all.cents[rows.clone()].into(),
        note: all.note[rows].into(),
    };
    let page = Page::of_rows(ROWS, PAGE_ROWS, cursor.as_deref(), orders);
    Ok(Reply::new(page.ok_or(ToolError::invalid_arguments("no page has this `cursor`"))?))
}

/// The same on every instance. Sales grow through the year, with a lull in summer.
fn sample_orders() -> Orders {
    const PRICES: [u32; PRODUCTS.len()] = [4900, 32900, 14900, 8900, 19900, 6900];
    const NOTES: [&str; 8] = [
        "Leave at the door",
        "Gift, please wrap",
        "Call first",
        "=SUM(A1:A9)",
        "Deliver after 5, \"back\" gate",
        "@reception",
        "Llamar antes de venir",
        "请放在门口",
    ];
    let (mut random, mut orders) = (StdRng::seed_from_u64(2026), Orders::default());
    while orders.day.len() < ROWS {
        let day: u16 = random.random_range(0..364);
        let demand = 0.45 + f64::from(day) / 1000.0 + 0.15 * (f64::from(day) / 58.0).cos();
        if !random.random_bool(demand) {
            continue;
        }
        let mut skewed = |count: usize| {
            random.random_range(0..count).min(random.random_range(0..count * 3 / 2)) as u8
        };
        let (region, product, quantity) =
            (skewed(REGIONS.len()), skewed(PRODUCTS.len()), skewed(12) + 1);
        orders.day.push(day);
        orders.region.push(region);
        orders.product.push(product);
        orders.quantity.push(quantity);
        orders.cents.push(
            PRICES[usize::from(product)] * u32::from(quantity) * random.random_range(75..=100)
                / 100,
        );
        orders.note.push(
            NOTES.get(random.random_range(0..NOTES.len() * 5)).copied().unwrap_or_default().into(),
        );
    }
    orders.day.sort_unstable();
    orders
}
