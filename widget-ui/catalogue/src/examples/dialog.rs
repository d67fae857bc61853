use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let details = use_dialog::<String>("walk");
    view! {
        <Button on_press=move || details.open("Harbour walk".into())>"Details"</Button>
        <Dialog dialog=details title=|walk: &String| walk.clone() let:walk>
            <p>{walk} " starts at the ferry pier."</p>
        </Dialog>
    }
}
