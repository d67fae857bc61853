use leptos::{html, prelude::*};
use wasm_bindgen::JsCast;
use web_sys::HtmlDocument;

use crate::{
    Button, Variant, Word, icons,
    support::{style::use_style, text::text},
};

/// Code as it is written, with a button to copy it.
#[component]
pub fn CodeBlock(
    /// The code.
    #[prop(into)]
    code: TextProp,
) -> impl IntoView {
    use_style(include_str!("code_block.css"));
    let (node, copied) = (NodeRef::<html::Pre>::new(), RwSignal::new(false));
    // The Clipboard API needs a permission that frames seldom have. If this fails, the code is left selected.
    let copy = move || {
        let selection = window().get_selection().ok()??;
        selection.select_all_children(&node.get_untracked()?.into()).ok()?;
        document()
            .unchecked_into::<HtmlDocument>()
            .exec_command("copy")
            .ok()
            .filter(|done| *done)?;
        selection.remove_all_ranges().ok()
    };
    let (before, after) = (Word::Copy.or("Copy"), Word::Copied.or("Copied"));
    let icon = Signal::derive(move || if copied.get() { icons::LuCheck } else { icons::LuCopy });
    view! {
        <div class="ui-code" dir="ltr" on:focusout=move |_| _ = copied.try_set(false)>
            <pre tabindex="0" node_ref=node><code>{text(code)}</code></pre>
            <Button variant=Variant::Quiet icon label=move || if copied.get() { after.get() } else { before.get() }
                on_press=move || copied.set(copy().is_some()) />
        </div>
    }
}
