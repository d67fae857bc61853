use widget_protocol::{Page, data, tool};

pub const REGIONS: [&str; 5] = ["North", "South", "East", "West", "Central"];
pub const PRODUCTS: [&str; 6] = ["Lamp", "Desk", "Chair", "Shelf", "Rug", "Mirror"];

/// Open an explorer of a furniture shop's 100,000 sample orders from 2026, with charts and a table.
#[tool(output = Report, title = "Explore orders", widget = "explorer", invoking = "Drawing the charts", read_only, idempotent)]
pub struct ExploreOrders {
    /// A heading that says what the user is looking for.
    #[schemars(length(max = 100))]
    pub title: String,
    /// The charts to draw, in order.
    #[schemars(length(max = 4))]
    pub charts: Vec<Chart>,
    #[serde(default)]
    pub filter: Filter,
}

/// Change the filter of the explorer that the user is looking at, and get the new totals.
#[tool(output = Summary, title = "Filter the explorer", idempotent)]
pub struct FilterOrders {
    pub filter: Filter,
}

/// Get a page of the orders, for the explorer.
#[tool(output = Page<Orders>, title = "Load orders", app_only, read_only, idempotent)]
pub struct GetOrders {
    /// Left out for the first page.
    pub cursor: Option<String>,
}

#[data]
#[derive(Copy)]
#[serde(rename_all = "snake_case")]
pub enum Chart {
    RevenueByWeek,
    RevenueByRegion,
    RevenueByProduct,
    AmountByQuantity,
}

/// An order must pass each part that is given.
#[data]
#[derive(Default)]
pub struct Filter {
    /// North, South, East, West or Central.
    pub region: Option<String>,
    /// Lamp, Desk, Chair, Shelf, Rug or Mirror.
    pub product: Option<String>,
    /// Text that the customer's note has, in any letter case.
    pub note: Option<String>,
}

#[data]
pub struct Report {
    pub title: String,
    pub charts: Vec<Chart>,
    pub filter: Filter,
    pub summary: Summary,
}

/// Amounts are US cents.
#[data]
pub struct Summary {
    pub orders: u32,
    pub revenue: i64,
    pub by_region: Vec<(String, i64)>,
    pub by_product: Vec<(String, i64)>,
}

/// Orders as a list for each field, which is a fraction of the size of a list of objects.
#[data]
#[derive(Default)]
pub struct Orders {
    /// Days since 1 January.
    pub day: Vec<u16>,
    /// Indices into [`REGIONS`].
    pub region: Vec<u8>,
    /// Indices into [`PRODUCTS`].
    pub product: Vec<u8>,
    pub quantity: Vec<u8>,
    pub cents: Vec<u32>,
    /// What the customer typed.
    pub note: Vec<String>,
}
