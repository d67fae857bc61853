//! Components that take the host's colours, fonts and radii.
//!
//! ```no_run
//! # #[cfg(target_arch = "wasm32")] {
//! use {leptos::prelude::*, widget_ui::*};
//!
//! let name = RwSignal::new(String::new());
//! view! {
//!     <Shell title="Sign the guest book">
//!         <Form on_submit=move || name.set(String::new())>
//!             <Input label="Name" value=name required=true />
//!             <Button submit=true variant=Variant::Primary>"Sign"</Button>
//!         </Form>
//!     </Shell>
//! };
//! # }
//! ```
//!
//! A component's styles travel in the module, so those of an unused one are not in the page.

#![cfg(target_arch = "wasm32")]
#![warn(missing_docs)]

mod content;
mod controls;
mod data;
mod feedback;
mod layout;
mod support;

pub use content::*;
pub use controls::*;
pub use data::*;
pub use feedback::*;
/// The [Lucide](https://lucide.dev) icons. A page holds only those that it names.
pub use icondata_lu as icons;
pub use layout::*;
pub use support::{Bound, Choice, Word, choice, provide_words, text::lowercase};
