use leptos::prelude::*;
use web_sys::{File, HtmlInputElement};

use crate::{
    Icon, icons,
    support::{style::use_style, text::text},
};

/// An area on which to drop files, or to click and choose them.
#[component]
pub fn FilePicker(
    /// What it asks for.
    #[prop(into)]
    label: TextProp,
    /// Runs for each file. Check its type and size: `accept` only guides the browser's picker.
    #[prop(into)]
    on_pick: Callback<File>,
    /// A second line.
    #[prop(optional, into)]
    hint: TextProp,
    /// MIME types or extensions, with commas between.
    #[prop(optional, into)]
    accept: String,
    /// Takes several files at once.
    #[prop(optional)]
    multiple: bool,
) -> impl IntoView {
    use_style(include_str!("file_picker.css"));
    let pick = move |event| {
        let input: HtmlInputElement = event_target(&event);
        let Some(list) = input.files() else { return };
        let files: Vec<File> = (0..list.length()).filter_map(|index| list.item(index)).collect();
        // So that the same file can be picked again.
        input.set_value("");
        files.into_iter().for_each(|file| on_pick.run(file));
    };
    view! {
        <label class="ui-file">
            <Icon icon=icons::LuUpload />
            <strong>{text(label)}</strong>
            <small class="ui-muted">{text(hint)}</small>
            <input type="file" accept=accept multiple=multiple on:change=pick />
        </label>
    }
}
