use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::*;
use widget_host::{Profile, TestHost, json};

use crate::{hooks, strict};

messages!(Text:
    "tests/locales/en.json",
    "tests/locales/es-MX.json",
    "tests/locales/es.json",
    "tests/locales/ar.json",
    "tests/locales/zh.json",
    "tests/locales/zh-Hant.json",
);

#[wasm_bindgen_test]
async fn messages_fall_back_from_region_to_language_to_default() {
    let host = strict();
    let text = hooks(&host, use_messages::<Text>).await;
    for (locale, expected) in [
        ("es-MX", ["Carro", "Hola, <Ana>", "it moved to there {ok}"]),
        ("es_mx", ["Carro", "Hola, <Ana>", "it moved to there {ok}"]),
        ("es-AR", ["Coche", "Hola, <Ana>", "it moved to there {ok}"]),
        ("zh-CN", ["汽车", "Hello, <Ana>", "there：it"]),
        ("zh-TW", ["汽車", "Hello, <Ana>", "there：it"]),
        ("fi", ["Car", "Hello, <Ana>", "it moved to there {ok}"]),
    ] {
        host.set_locale(locale).await;
        assert_eq!(
            untrack(|| [text.car(), text.greeting("<Ana>"), text.moved("there", "it")]),
            expected,
            "{locale}"
        );
    }
}

#[wasm_bindgen_test]
async fn plurals_and_direction_follow_the_language_of_the_message() {
    let host = strict();
    let text = hooks(&host, use_messages::<Text>).await;
    for (locale, count, expected, lang, dir) in [
        ("en", 0, "All done", "en", "ltr"),
        ("en", 1, "1 task left", "en", "ltr"),
        ("es", 12_000, "Quedan 12.000 tareas", "es", "ltr"),
        ("ar", 2, "مهمتان", "ar", "rtl"),
        // In Russian 21 is `one`, and in Hebrew text runs right to left. These messages are English.
        ("ru", 21, "21 tasks left", "en", "ltr"),
        ("he", 2, "2 tasks left", "en", "ltr"),
    ] {
        host.set_locale(locale).await;
        assert_eq!(untrack(|| text.tasks_left(count)), expected);
        let view = host.find("#widget");
        assert_eq!([view.lang(), view.dir()], [lang, dir]);
    }
}

#[wasm_bindgen_test]
async fn without_a_locale_from_the_host_the_documents_is_followed() {
    let host = TestHost::new(Profile::Minimal);
    host.mount(|| {
        mount(|| {
            let text = use_messages::<Text>();
            move || text.car()
        });
    })
    .await;
    host.find("html").set_lang("es-MX");
    host.wait(0).await;
    assert_eq!(host.text(), "Carro");
}

#[wasm_bindgen_test]
async fn money_knows_minor_units_and_never_rounds() {
    let format = hooks(&strict(), use_format).await;
    for (amount, currency, expected) in [
        (1999, "usd", "$19.99"),
        (1900, "USD", "$19.00"),
        (-5, "EUR", "-€0.05"),
        (1999, "JPY", "¥1,999"),
        (1999, "KWD", "KWD\u{a0}1.999"),
        (1_250_500, "IQD", "IQD\u{a0}1,250.500"),
        (i64::MAX, "USD", "$92,233,720,368,547,758.07"),
        (1999, "not money", "19.99 not money"),
    ] {
        assert_eq!(untrack(|| format.money(amount, currency)), expected);
    }
}

#[wasm_bindgen_test]
async fn numbers_and_dates_follow_the_locale_and_time_zone() {
    let host = strict().with_context(json!({ "locale": "de-DE", "timeZone": "Asia/Tokyo" }));
    let format = hooks(&host, use_format).await;
    let new_years_eve_in_london = 1_798_747_200_000.0;
    untrack(|| {
        assert_eq!(
            [format.number(1234.5), format.fixed(2.0, 2), format.percent(0.25)],
            ["1.234,5", "2,00", "25\u{a0}%"]
        );
        assert_eq!(format.date_time(new_years_eve_in_london), "01.01.2027, 05:00");
        assert_eq!(
            [format.date(0.0), format.time(0.0), format.date(f64::NAN)],
            ["01.01.1970", "09:00", ""]
        );
    });
}
