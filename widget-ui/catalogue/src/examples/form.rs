use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let (email, code) = (RwSignal::new(String::new()), RwSignal::new(String::new()));
    let sent = RwSignal::new("");
    let check = |code: String| (code.len() != 4).then(|| "A code has 4 characters.".to_string());
    view! {
        <Form on_submit=move || sent.set("Sent")>
            <Input label="Email" kind=InputKind::Email value=email required=true />
            <Input label="Code" value=code validate=check />
            <Row><Button submit=true variant=Variant::Primary>"Send"</Button><output>{sent}</output></Row>
        </Form>
    }
}
