use leptos::{ev::KeyboardEvent, prelude::*};

use crate::support::{
    Bound, Choice, Choices, dom,
    style::use_style,
    text::{aria, attribute, text},
};

/// A row of tabs over one panel. The children are the panel, and show what `value` says.
#[component]
pub fn Tabs<T: Clone + PartialEq + Send + Sync + 'static>(
    /// Names the tabs for screen readers.
    #[prop(into)]
    label: TextProp,
    /// The open tab.
    #[prop(into)]
    value: Bound<T>,
    /// The tabs.
    options: Vec<Choice<T>>,
    children: Children,
) -> impl IntoView {
    tabs(label, Choices::of(value, options), children)
}

fn tabs(label: TextProp, Choices { labels, chosen }: Choices, children: Children) -> impl IntoView {
    use_style(include_str!("tabs.css"));
    let (id, last) = (dom::new_id(), labels.len().saturating_sub(1));
    let open = move || chosen.get().min(last);
    let tab = |(index, label)| {
        let order = attribute(move || (open() != index).then(|| "-1".into()));
        view! {
            <button type="button" role="tab" id=format!("{id}-{index}") aria-controls=id.clone()
                aria-selected=aria(move || open() == index) tabindex=order on:click=move |_| chosen.set(index)>
                {text(label)}
            </button>
        }
    };
    let tabs = labels.into_iter().enumerate().map(tab).collect_view();
    let rove = move |event: KeyboardEvent| {
        if let Some(index) = dom::rove(&event, &dom::find_all(&dom::listener(&event), "button")) {
            chosen.set(index);
        }
    };
    let panel = id.clone();
    view! {
        <div class="ui-tabs">
            <div role="tablist" aria-label=text(label) on:keydown=rove>{tabs}</div>
            <div role="tabpanel" id=panel tabindex="0" aria-labelledby=attribute(move || Some(format!("{id}-{}", open())))>
                {children()}
            </div>
        </div>
    }
}
