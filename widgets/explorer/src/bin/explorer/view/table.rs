use explorer::tools::{Orders, PRODUCTS, REGIONS};
use leptos::prelude::*;
use widget_core::Format;
use widget_ui::Column;

/// The columns of the table and of the CSV file. A row is an index into `orders`.
pub fn columns(orders: RwSignal<Orders>, format: Format) -> Vec<Column<u32>> {
    let text = move |title, read: fn(&Orders, usize) -> String| {
        Column::text(title, move |row: &u32| read(&orders.read_untracked(), *row as usize))
    };
    let number = move |title, read: fn(&Orders, usize) -> f64| {
        Column::number(title, move |row: &u32| read(&orders.read_untracked(), *row as usize))
    };
    vec![
        text("Date", |orders, row| iso_date(orders.day[row])).width(108),
        text("Region", |orders, row| REGIONS[usize::from(orders.region[row])].into()).width(84),
        text("Product", |orders, row| PRODUCTS[usize::from(orders.product[row])].into()).width(90),
        number("Quantity", |orders, row| orders.quantity[row].into()),
        number("Amount", |orders, row| f64::from(orders.cents[row]) / 100.0).shown_as(move |row| {
            format.money(orders.read_untracked().cents[*row as usize].into(), "USD")
        }),
        text("Note", |orders, row| orders.note[row].clone()).width(130),
    ]
}

fn iso_date(day_of_year: u16) -> String {
    const MONTH_STARTS: [u16; 12] = [0, 31, 59, 90, 120, 151, 181, 212, 243, 273, 304, 334];
    let month = MONTH_STARTS.partition_point(|start| *start <= day_of_year);
    format!("2026-{month:02}-{:02}", day_of_year - MONTH_STARTS[month - 1] + 1)
}
