//! Prints [`compute::report`]: in a page on wasm, and natively for values given as an argument.

mod compute;

#[cfg(target_arch = "wasm32")]
fn main() {
    use leptos::prelude::*;
    use wasm_bindgen::{JsCast, JsValue, closure::Closure};

    /// Sends an integer out to JavaScript and back, through imports and an export.
    fn round_trip(text: &str) -> String {
        let big = JsValue::from(text.parse::<i64>().unwrap());
        let negate = Closure::<dyn Fn(i64) -> i64>::new(i64::wrapping_neg);
        let negate: &js_sys::Function = negate.as_ref().unchecked_ref();
        i64::try_from(negate.call1(&JsValue::NULL, &big).unwrap()).unwrap().to_string()
    }

    fn recurse(depth: u32) -> u32 {
        if depth == u32::MAX { 0 } else { std::hint::black_box(recurse(depth + 1)) }
    }

    widget_core::mount(|| {
        let result = widget_core::use_tool_result::<compute::Compute>();
        let negated = |it: &compute::Values| {
            it.wide.iter().map(|it| round_trip(it) + " ").collect::<String>()
        };
        let (clicks, inner) = (RwSignal::new(0), NodeRef::<leptos::html::Span>::new());
        let click_inner = move |_| {
            inner.get().unwrap().click();
            *clicks.write() += 1;
        };
        view! {
            <p id="nested" on:click=click_inner><span node_ref=inner>{clicks}</span></p>
            <pre id="report">{move || result.read().ready().map(compute::report)}</pre>
            <pre id="negated">{move || result.read().ready().map(negated)}</pre>
            <button on:click=|_| panic!("on purpose")>"Panic"</button>
            <button on:click=|_| _ = recurse(0)>"Overflow"</button>
        }
    });
}

#[cfg(not(target_arch = "wasm32"))]
fn main() {
    match std::env::args().nth(1) {
        Some(values) => print!("{}", compute::report(&serde_json::from_str(&values).unwrap())),
        None => widget_protocol::Widget::new("Arithmetic.").tool::<compute::Compute>().export(),
    }
}
