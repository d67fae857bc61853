//! Stylesheets that are added to the page when first used.

use std::cell::RefCell;

use leptos::prelude::document;

const TOKENS: &str = include_str!("tokens.css");

thread_local! {
    static ADDED: RefCell<Vec<&'static str>> = const { RefCell::new(Vec::new()) };
}

/// Adds `css` once. It goes in a layer, so that any rule of the author's wins over it.
pub fn use_style(css: &'static str) {
    ADDED.with_borrow_mut(|added| {
        for css in [TOKENS, css] {
            if !added.iter().any(|other| std::ptr::eq(*other, css)) {
                added.push(css);
                add(css);
            }
        }
    });
}

fn add(css: &str) -> Option<()> {
    let sheet = document().create_element("style").ok()?;
    sheet.set_text_content(Some(&["@layer base, ui; @layer ui {", css, "}"].concat()));
    document().head()?.append_child(&sheet).ok().map(drop)
}
