use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_host::{Fault, Feature, Profile, TestHost, json};
use widget_ui::*;

use crate::{show, signal};

#[wasm_bindgen_test]
async fn markdown_keeps_html_as_text_and_fetches_nothing() {
    let source = "<script>alert(1)</script>\n\n<b>x</b> ![pixel](https://a.example/p.png) [run](javascript:alert(1))";
    let host = show(move || view! { <Markdown source /> }).await;
    assert!(host.find_all("#widget :is(script, b, img)").is_empty());
    assert_eq!(host.texts_of("#widget p"), ["<script>alert(1)</script>\n", "<b>x</b> pixel run"]);
    host.click("run").await;
    host.click("pixel").await;
    assert_eq!(host.uses_of(Feature::OpenLink), [json!({ "url": "https://a.example/p.png" })]);
}

#[wasm_bindgen_test]
async fn markdown_follows_its_source_and_reads_a_bom_and_crlf() {
    let source = signal(String::from("plain"));
    let shown = source.clone();
    let host = show(move || view! { <Markdown source=shown /> }).await;
    source.set("\u{feff}# Title\r\n\r\n3. three\r\n\r\n| a |\r\n|---|\r\n| b |\r\n".into());
    host.wait(0).await;
    assert_eq!(
        host.texts_of("#widget :is(p, h2, ol[start='3'], th, td)"),
        ["Title", "three", "a", "b"]
    );
}

#[wasm_bindgen_test]
async fn deep_markdown_is_flattened() {
    let host = show(|| view! { <Markdown source=">".repeat(50_000) + " deep" /> }).await;
    assert_eq!((host.text().as_str(), host.find_all("blockquote").len()), ("deep", 24));
}

#[wasm_bindgen_test]
async fn a_picture_that_fails_gives_way_to_words() {
    let host =
        show(|| view! { <Avatar name="design team lead" src="data:image/png;base64,AA==" /> })
            .await;
    host.wait(100).await;
    assert_eq!(host.find(".ui-avatar").inner_text(), "DT");
}

#[wasm_bindgen_test]
async fn a_dialog_opens_in_the_frame_if_the_host_refuses_and_words_translate() {
    let view = || {
        provide_words(|word| (word == Word::Close).then(|| "Cerrar".into()));
        let dialog = use_dialog::<u32>("number");
        view! {
            <Button on_press=move || dialog.open(7)>"Open"</Button>
            <Dialog dialog title=|_: &u32| "Number".to_string() let:number><p style="height:900px">{number}</p></Dialog>
        }
    };
    let host = TestHost::new(Profile::ChatGpt).with(Fault::Refuses(Feature::Modal));
    host.mount(|| widget_core::mount(view)).await.click("Open").await;
    assert_eq!(host.text_of("dialog:modal p"), "7");
    let room = || host.find("body").get_attribute("style").unwrap();
    assert!(
        host.find("body").offset_height() > 900,
        "the frame would cut the dialog off: {}",
        room()
    );
    host.click("Cerrar").await;
    assert_eq!((host.find_all("dialog").len(), room().as_str()), (0, "min-height: 0px;"));
}

#[wasm_bindgen_test]
async fn a_fullscreen_shell_keeps_clear_of_the_edges() {
    let host = show(|| view! { <Shell title="Title">"Body"</Shell> }).await;
    let insets = json!({ "top": 40, "right": 0, "bottom": 120, "left": 10 });
    host.set_context(json!({ "displayMode": "fullscreen", "safeAreaInsets": insets })).await;
    let style = window().get_computed_style(&host.find("main.ui-shell")).unwrap().unwrap();
    assert_eq!(style.get_property_value("padding").unwrap(), "56px 16px 136px 26px");
}
