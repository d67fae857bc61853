//! The preview: tools on one side, the conversation in the middle, and what goes on behind it.

mod form;
mod inspector;
mod session;
mod settings;
mod sheets;
mod stage;
mod tools;

use leptos::prelude::*;

use self::{
    inspector::Inspector, session::Session, settings::Switches, sheets::Sheets, stage::Stage,
    tools::Tools,
};

#[component]
pub fn Preview() -> impl IntoView {
    let session = Session::start();
    document().set_title("Widget preview");
    _ = document().document_element().map(|root| root.set_attribute("lang", "en"));
    Effect::new(move || crate::set_theme(session.settings.theme.get()));
    view! {
        <style>{include_str!("style.css")}</style>
        <div class="preview">
            <Tools session />
            <main><Switches session /><Stage session /></main>
            <Inspector session />
        </div>
        <Sheets session />
    }
}
