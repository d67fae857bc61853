//! What the five widgets' tests share.

use restaurants::tools::{Restaurant, Restaurants};

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);

pub fn two() -> Restaurants {
    let restaurant = |id: u32, name: &str, dish: &str| Restaurant {
        id,
        name: name.into(),
        cuisine: "Pizza".into(),
        district: "Old Quay".into(),
        rating: 4.5,
        price: 2,
        dish: dish.into(),
        description: String::new(),
        hours: "12:00–23:00".into(),
        latitude: 45.5,
        longitude: 4.8 + f64::from(id) / 100.0,
        has_video: true,
    };
    Restaurants {
        restaurants: vec![restaurant(1, "Ember", "Margherita"), restaurant(2, "Kettle", "Ramen")],
    }
}
