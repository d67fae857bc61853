use explorer::{
    query::Selection,
    tools::{Chart, Orders},
};
use leptos::prelude::*;
use widget_core::use_format;
use widget_ui::{BarChart, LineChart, ScatterChart, Series};

/// More dots than this only darken the same places.
const MAX_DOTS: usize = 3000;

pub fn chart(kind: Chart, orders: RwSignal<Orders>, selection: Memo<Selection>) -> AnyView {
    let format = use_format();
    let money = Callback::new(move |dollars| format!("${}", format.compact(dollars)));
    let dollars = |cents: i64| cents as f64 / 100.0;
    let series = move || {
        let (selection, orders) = (selection.read(), orders.read());
        let points = match kind {
            Chart::RevenueByWeek => {
                (1..).map(f64::from).zip(selection.by_week.map(dollars)).collect()
            }
            _ => {
                let rows = selection
                    .rows
                    .iter()
                    .step_by(selection.rows.len() / MAX_DOTS + 1)
                    .map(|row| *row as usize);
                rows.map(|row| (orders.quantity[row].into(), dollars(orders.cents[row].into())))
                    .collect()
            }
        };
        vec![Series { name: "Orders".into(), points }]
    };
    let bars = move || {
        let summary = selection.read().summary();
        let parts =
            if kind == Chart::RevenueByRegion { summary.by_region } else { summary.by_product };
        parts.into_iter().map(|(name, cents)| (name, dollars(cents))).collect::<Vec<_>>()
    };
    match kind {
        Chart::RevenueByWeek => {
            view! { <LineChart label="Revenue by week" series format_y=money /> }.into_any()
        }
        Chart::AmountByQuantity => {
            view! { <ScatterChart label="Amount by quantity, sampled" series format_y=money /> }
                .into_any()
        }
        Chart::RevenueByRegion => {
            view! { <BarChart label="Revenue by region" bars format=money /> }.into_any()
        }
        Chart::RevenueByProduct => {
            view! { <BarChart label="Revenue by product" bars format=money /> }.into_any()
        }
    }
}
