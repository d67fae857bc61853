use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_ui::*;

use crate::show;

#[wasm_bindgen_test]
async fn controls_of_one_value_agree() {
    let host = show(|| {
        let (size, on) = (RwSignal::new('m'), RwSignal::new(false));
        let options = |prefix: &str| {
            ['s', 'm', 'l'].map(|size| choice(size, format!("{prefix}{size}"))).to_vec()
        };
        view! {
            <Select label="Size" value=size options=options("") />
            <RadioGroup label="Size" value=size options=options("radio ") />
            <Segmented label="Size" value=size options=options("segment ") />
            <Checkbox label="Box" value=on />
            <Switch label="Switch" value=on />
        }
    })
    .await;
    let chosen = || host.texts_of("option:checked, label:has(:checked)");
    assert_eq!(chosen(), ["m", "radio m", "segment m"]);
    host.fill("select", "l").await;
    host.click("Box").await;
    assert_eq!(chosen(), ["l", "radio l", "segment l", "Box", "Switch"]);
    host.click("segment s").await;
    host.click("Switch").await;
    assert_eq!(chosen(), ["s", "radio s", "segment s"]);
}

#[wasm_bindgen_test]
async fn a_form_refuses_a_backward_range_and_a_busy_button() {
    let host = show(|| {
        let (stay, sent) =
            (RwSignal::new(("2027-03-05".to_string(), String::new())), RwSignal::new(0));
        view! {
            <Form on_submit=move || *sent.write() += 1>
                <DateRange start_label="From" end_label="To" value=stay required=true />
                <Button submit=true busy=move || { sent.get() > 0 }>"Send"</Button>
            </Form>
            <output>{sent}</output>
        }
    })
    .await;
    for (end, sent, invalid) in
        [("", "0", 1), ("2027-03-04", "0", 1), ("2027-03-06", "1", 0), ("2027-03-07", "1", 0)]
    {
        host.fill(".ui-field + .ui-field input", end).await;
        host.click("Send").await;
        assert_eq!(
            (host.text_of("output").as_str(), host.find_all("[aria-invalid=true]").len()),
            (sent, invalid),
            "{end}"
        );
    }
}

#[wasm_bindgen_test]
async fn an_error_goes_when_another_field_or_the_code_mends_it() {
    let host = show(|| {
        let stay = RwSignal::new(("2027-03-05".to_string(), "2027-03-04".to_string()));
        let note = RwSignal::new(String::new());
        view! {
            <Form on_submit=|| ()>
                <DateRange start_label="From" end_label="To" value=stay />
                <Textarea label="Note" value=note required=true />
                <Button on_press=move || note.set("None".into())>"Fill"</Button>
                <Button submit=true>"Send"</Button>
            </Form>
        }
    })
    .await;
    let invalid = || host.find_all("[aria-invalid=true]").len();
    host.click("Send").await;
    assert_eq!(invalid(), 2);
    host.fill("input", "2027-03-01").await;
    assert_eq!(invalid(), 1);
    host.click("Fill").await;
    assert_eq!(invalid(), 0);
}

#[wasm_bindgen_test]
async fn a_select_is_blank_while_its_value_is_no_option() {
    let options = || vec![choice(Some(1), "One"), choice(Some(2), "Two")];
    let host =
        show(move || view! { <Select label="Size" value=RwSignal::new(None) options=options() /> })
            .await;
    assert!(host.find_all("option:checked").is_empty());
    host.fill("select", "One").await;
    assert_eq!(host.texts_of("option:checked"), ["One"]);
}
