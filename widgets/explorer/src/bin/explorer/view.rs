mod charts;
mod loading;
mod table;
#[cfg(test)]
mod tests;

use explorer::tools::{Chart, ExploreOrders, Filter, FilterOrders, PRODUCTS, REGIONS};
use leptos::prelude::*;
use widget_core::{
    Feature, ModelContext, ToolState, WidgetState, use_format, use_host, use_model_context,
    use_partial_input, use_supports, use_tool_result, use_view_tool, use_widget_state,
};
use widget_protocol::data;
use widget_ui::{
    Bound, Button, DisplayModeButton, ErrorState, Input, InputKind, Select, Shell, Table, Variant,
    choice, csv, icons,
};

use self::{charts::chart, loading::use_orders, table::columns};

/// The input as far as the model has written it.
#[data]
#[derive(Default)]
#[serde(default)]
struct Draft {
    title: String,
    charts: Vec<Chart>,
}

/// The filter, once the user or the model has changed the one that the explorer opened with.
#[data]
#[derive(Default)]
struct Changed(Option<Filter>);

impl WidgetState for Changed {
    const KEY: &str = "filter";
}

#[component]
pub fn Explorer() -> impl IntoView {
    let (result, draft, changed) = (
        use_tool_result::<ExploreOrders>(),
        use_partial_input::<Draft>(),
        use_widget_state::<Changed>(),
    );
    let (host, format, (orders, pages)) = (use_host(), use_format(), use_orders());
    let layout = move || match &*result.read() {
        ToolState::Ready(report) => {
            Some(Draft { title: report.title.clone(), charts: report.charts.clone() })
        }
        ToolState::Pending => draft.get(),
        _ => None,
    };
    let filter = move || {
        changed.get().0.or_else(|| Some(result.read().ready()?.filter.clone())).unwrap_or_default()
    };
    let selection = Memo::new(move |_| orders.read().select(&filter()));

    use_model_context(move || {
        Some(ModelContext::default().text("The filter has changed.").data(&changed.get().0?))
    });
    use_view_tool(move |FilterOrders { filter }| async move {
        changed.set(Changed(Some(filter.checked()?)));
        match untrack(|| pages.is_done()) {
            true => Ok(selection.read_untracked().summary()),
            false => Err(untrack(|| pages.error())
                .map(|it| it.to_string())
                .unwrap_or("The orders are still loading. Call again for the totals.".into())),
        }
    });

    let part = move |of: fn(&mut Filter) -> &mut Option<String>| {
        let set = move |value: String| {
            let mut new = untrack(filter);
            *of(&mut new) = Some(value).filter(|it| !it.is_empty());
            changed.set(Changed(Some(new)));
        };
        Bound::new(move || of(&mut filter()).take().unwrap_or_default(), set)
    };
    let options = |names: &[&'static str]| {
        [choice(String::new(), "All")]
            .into_iter()
            .chain(names.iter().map(|name| choice(name.to_string(), *name)))
            .collect()
    };
    let download = move || {
        let file = csv(&columns(orders, format), &selection.read_untracked().rows);
        host.spawn(host.download("orders.csv", "text/csv", file));
    };
    let can_download = use_supports(Feature::Download);
    let actions = move || {
        view! {
            <Button variant=Variant::Quiet icon=icons::LuDownload label="Download as CSV"
                    hidden=move || !can_download.get() disabled=move || !pages.is_done() || layout().is_none() on_press=download />
            <DisplayModeButton />
        }
    };
    let subtitle = move || {
        let summary = selection.read().summary();
        let totals = format!(
            "{} sample orders · {}",
            format.number(summary.orders.into()),
            format.short_money(summary.revenue, "USD")
        );
        match (layout(), pages.is_done()) {
            (None, _) => String::new(),
            (_, true) => totals,
            (_, false) => totals + " so far",
        }
    };
    let status = move || {
        let failure = |detail| {
            view! { <ErrorState title="Some orders did not load" detail on_retry=move || pages.resume() /> }.into_any()
        };
        pages.error().map(|it| it.to_string()).into_iter().map(failure).collect_view()
    };
    let charts = move || {
        let kinds = layout().unwrap_or_default().charts;
        kinds.into_iter().map(|kind| chart(kind, orders, selection)).collect_view()
    };
    view! {
        <Shell title=move || layout().map(|it| it.title).filter(|it| !it.is_empty()).unwrap_or("Orders".into()) subtitle actions
            loading=move || result.read().is_pending() && layout().is_none()>
            <div class="explorer" hidden=move || layout().is_none()>
                {status}
                <div class="filters">
                    <Select label="Region" value=part(|it| &mut it.region) options=options(&REGIONS) />
                    <Select label="Product" value=part(|it| &mut it.product) options=options(&PRODUCTS) />
                    <Input label="Note" kind=InputKind::Search value=part(|it| &mut it.note) />
                </div>
                <div class="charts">{charts}</div>
                <Table label="Orders" rows=move || selection.read().rows.clone() columns=columns(orders, format) height=290 />
            </div>
        </Shell>
    }
}
