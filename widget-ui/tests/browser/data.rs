use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_ui::*;

use crate::{show, signal};

type Entry = (&'static str, f64);

fn columns() -> Vec<Column<Entry>> {
    vec![
        Column::text("Name", |row: &Entry| row.0.into()),
        Column::number("Size", |row: &Entry| row.1),
    ]
}

#[wasm_bindgen_test]
async fn a_table_sorts_as_the_language_does_and_keeps_blanks_last() {
    let rows = vec![("zebra", 2.0), ("Äpfel", f64::NAN), ("item 10", -1.0), ("item 9", 1000.0)];
    let host = show(|| view! { <Table label="Rows" rows columns=columns() /> }).await;
    let names = || host.texts_of("td:first-child");
    host.click("Name").await;
    assert_eq!(names(), ["Äpfel", "item 9", "item 10", "zebra"]);
    host.set_locale("sv").await;
    assert_eq!(names(), ["item 9", "item 10", "zebra", "Äpfel"]);
    host.set_locale("en").await;
    for sizes in [["-1", "2", "1,000", ""], ["1,000", "2", "-1", ""], ["2", "", "-1", "1,000"]] {
        host.click("Size").await;
        assert_eq!(host.texts_of("td:last-child"), sizes);
    }
}

#[wasm_bindgen_test]
async fn a_table_covers_its_window_at_any_length_and_position() {
    let rows = signal(Vec::new());
    let shown = rows.clone();
    let columns = || vec![Column::text("Row", u32::to_string)];
    let host =
        show(move || view! { <Table label="Rows" rows=shown columns=columns() height=200 /> })
            .await;
    let table = host.find(".ui-table");
    // The longest is taller than a browser can lay out.
    for count in [1_000_000, 5000, 30, 7] {
        rows.set((1..=count).collect());
        host.wait(0).await;
        for thousandths in [0, 1, 333, 500, 998, 1000] {
            table.set_scroll_top((i64::from(table.scroll_height()) * thousandths / 1000) as i32);
            table.dispatch_event(&web_sys::Event::new("scroll").unwrap()).unwrap();
            host.wait(0).await;
            let (cells, window) = (host.find_all("td"), table.get_bounding_client_rect());
            let (first, last) = (
                cells[0].get_bounding_client_rect(),
                cells[cells.len() - 1].get_bounding_client_rect(),
            );
            assert!(
                cells.len() < 20
                    && first.top() <= window.top() + 38.0
                    && last.bottom() >= window.bottom() - 2.0,
                "{count} at {thousandths}"
            );
        }
        assert_eq!(host.texts_of("td").last(), Some(&count.to_string()));
    }
}

#[wasm_bindgen_test]
fn no_text_in_a_csv_can_start_a_formula() {
    let cell =
        |text| csv(&columns(), &[(text, -2.5)]).lines().skip(1).collect::<Vec<_>>().join("\n");
    assert_eq!(cell("plain, \"quoted\" - fine"), r#""plain, ""quoted"" - fine",-2.5"#);
    for text in ["=1", "+1", "-1", "@x", " =1", "＝1"] {
        assert_eq!(cell(text), format!("\"'{text}\",-2.5"));
    }
    assert_eq!(cell("\t=1;=2\n+3"), "\"\t'=1;'=2\n'+3\",-2.5");
}

#[wasm_bindgen_test]
async fn charts_take_any_numbers() {
    let series = signal(Vec::new());
    let shown = series.clone();
    let host = show(move || view! { <LineChart label="Line" series=shown /> }).await;
    let cases: [(&[(f64, f64)], &str); 5] = [
        (&[], ""),
        (&[(3.0, 4.0)], "M500 500h0"),
        (&[(0.0, 0.0), (1.0, f64::NAN), (2.0, 1.0), (4.0, 2.0)], "M0 1000h0M500 500h0L1000 0"),
        (&[(-1e308, 0.0), (1e308, 0.0)], "M0 1000h0L1000 1000"),
        (&[(0.0, 0.1), (1.0, 0.3)], "M0 1000h0L1000 0"),
    ];
    for (points, path) in cases {
        series.set(vec![Series { name: "A".into(), points: points.into() }]);
        host.wait(0).await;
        assert_eq!(host.find("path").get_attribute("d").unwrap(), path, "{points:?}");
    }
    host.find(".ui-plot").focus().unwrap();
    host.press("End").await;
    assert_eq!(host.text_of("figure [role=status]"), "A · 1: 0.3");

    series.set(vec![Series {
        name: "A".into(),
        points: (0..200_000).map(|x| (f64::from(x), f64::from(x % 97))).collect(),
    }]);
    host.wait(0).await;
    assert!(host.find("path").get_attribute("d").unwrap().matches('L').count() <= 4004);
}

#[wasm_bindgen_test]
async fn a_map_asks_for_the_tiles_in_sight() {
    // In the standard numbering, the Eiffel Tower is on tile 16/33185/22545.
    let center = Place { latitude: 48.8584, longitude: 2.2945 };
    let host = show(move || {
        let viewport = RwSignal::new(Some(Viewport { center, zoom: 16.0 }));
        let tiles = Some(Tiles { template: "data:,{z}/{x}/{y}", attribution: "Credit" });
        view! { <Map label="Map" markers=vec![] viewport tiles is_selected=|_: usize| false on_select=|_: usize| {} /> }
    })
    .await;
    let has = |tile: &str| host.find_all(&format!("i[style*='data:,{tile}']")).len();
    assert_eq!(
        (has("16/33185/22545"), has("16/33185/22548"), host.text_of("small").as_str()),
        (1, 0, "Credit")
    );
    host.find(".ui-map").focus().unwrap();
    host.press("-").await;
    assert_eq!((has("15/16592/11272"), has("16/")), (1, 0));
}

#[wasm_bindgen_test]
async fn a_charts_ticks_are_short_only_where_that_is_exact() {
    let points = vec![(2020.0, 0.0), (2024.0, 19_876.5)];
    let series = vec![Series { name: "Sales".into(), points }];
    let host = show(|| view! { <LineChart label="Sales" series /> }).await;
    assert_eq!(host.texts_of(".ui-x"), ["2020", "2021", "2022", "2023", "2024"]);
    assert_eq!(host.texts_of(".ui-y"), ["0", "5K", "10K", "15K", "20K"]);
    host.find(".ui-plot").focus().unwrap();
    host.press("End").await;
    assert_eq!(host.text_of(".ui-legend"), "Sales · 2024: 19,876.5");
}
