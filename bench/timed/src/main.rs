//! Offers the benchmark one view tool, which does a piece of work and says how long that took.

#[cfg(target_arch = "wasm32")]
mod view;

fn main() {
    #[cfg(target_arch = "wasm32")]
    widget_core::mount(view::Timed);
    #[cfg(not(target_arch = "wasm32"))]
    widget_protocol::Widget::new("Timings.").view_tool::<tools::Time>().export();
}

mod tools {
    use widget_protocol::{data, tool};

    /// Time one thing.
    #[tool(output = Timing)]
    pub struct Time {
        pub what: String,
        /// For the query.
        pub region: Option<String>,
        pub note: Option<String>,
    }

    #[data]
    pub struct Timing {
        pub milliseconds: f64,
        /// What the work came to, for the benchmark to check.
        pub result: i64,
    }
}
