//! A simulated MCP Apps host, for wasm-bindgen tests and the preview page.
//!
//! ```no_run
//! # use widget_protocol::tool;
//! # /// Roll a die.
//! # #[tool(output = Roll)] struct RollDice { sides: u32 }
//! # #[widget_protocol::data] struct Roll { sides: u32, value: u32 }
//! # fn widget_main() {}
//! use widget_host::{TestHost, Profile};
//!
//! # async fn test() {
//! let host = TestHost::new(Profile::Strict).mount(widget_main).await;
//! host.send_result::<RollDice>(Roll { sides: 6, value: 4 }).await;
//! host.click("Re-roll").await;
//! host.take_call::<RollDice>().reply(Roll { sides: 6, value: 2 }).await;
//! assert_eq!(host.text_of("output"), "2");
//! # }
//! ```
//!
//! The host stands in for the page's `window.parent` and `window.openai`, so a view runs the code
//! that it runs in production. Its profiles are simulations, made from hosts' documentation and
//! source and from public reports.

#![cfg(target_arch = "wasm32")]
#![warn(missing_docs)]

mod bridge;
mod calls;
mod dom;
mod events;
mod frame;
mod host;
mod js;
mod model;
mod openai;
mod page;
mod profile;
mod results;

pub use calls::Call;
pub use events::Event;
pub use frame::{Framed, Look, Sandbox, is_origin, may_be_probe, run_sandbox_proxy};
pub use host::TestHost;
pub use model::ModelView;
pub use profile::{Fault, Profile};
pub use results::failure;
pub use serde_json::{Value, json};
pub use widget_protocol::wire::Feature;
