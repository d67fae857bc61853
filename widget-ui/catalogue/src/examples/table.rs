use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let rows: Vec<u32> = (1..=100_000).collect();
    let columns = vec![
        Column::text("Parcel", |row: &u32| format!("Parcel {row}")),
        Column::number("Grams", |row: &u32| f64::from(row * 7919 % 5000)),
    ];
    let filter = RwSignal::new(String::new());
    view! {
        <Stack>
            <Input label="Find" kind=InputKind::Search value=filter />
            <Table label="Parcels" rows columns filter height=220 />
        </Stack>
    }
}
