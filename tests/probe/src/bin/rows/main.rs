//! A list whose rows are deleted through a dialog.

use widget_protocol::{data, tool};

/// Show the rows.
#[tool(output = Rows, widget = "rows", read_only)]
struct ShowRows {}

/// Delete a row.
#[tool(output = Rows, app_only)]
struct DeleteRow {
    row: String,
}

#[data]
struct Rows {
    rows: Vec<String>,
}

#[cfg(target_arch = "wasm32")]
fn main() {
    use leptos::prelude::*;
    use widget_core::{use_server_data, use_tool};
    use widget_ui::{Dialog, use_dialog};

    widget_core::mount(|| {
        let (shown, delete) = (use_server_data::<ShowRows>().data(), use_tool::<DeleteRow>());
        let dialog = use_dialog::<String>("delete");
        let button = move |row: String| {
            view! { <button on:click=move |_| dialog.open(row.clone())>{row.clone()}</button> }
        };
        view! {
            {move || shown.get().map(|shown| shown.rows.into_iter().map(button).collect_view())}
            <Dialog dialog title=String::clone let:row>
                <button on:click=move |_| delete.dispatch(DeleteRow { row: row.clone() })>"Delete"</button>
            </Dialog>
        }
    });
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    widget_protocol::Widget::new("Rows.").tool::<ShowRows>().tool::<DeleteRow>().export();
}
