use widget_protocol::Tool;
use widget_server::{Reply, Result, Server, ToolError};

use crate::tools::{Home, Homes, RenderListingsWidget, Search};

pub fn server() -> Server {
    Server::new("listings").tool(search).tool(render_listings_widget)
}

async fn search(Search { max_rent, min_bedrooms }: Search) -> Result<Search> {
    let fits = |home: &Home| {
        home.rent <= max_rent.unwrap_or(u32::MAX) && Some(home.bedrooms) >= min_bedrooms
    };
    let found: Vec<Home> = homes().filter(fits).collect();
    let (step, why) = match found.len() {
        0 => ("Search again with looser limits.", "Nothing fits these."),
        _ => (
            "Pass the `id`s that best suit the user to render_listings_widget.",
            "The user cannot see any yet.",
        ),
    };
    Ok(reply(found).next(step, why))
}

async fn render_listings_widget(
    RenderListingsWidget { ids }: RenderListingsWidget,
) -> Result<RenderListingsWidget> {
    let mut chosen: Vec<Home> = Vec::new();
    for id in ids {
        let unknown =
            || ToolError::new(format!("No home has the `id` {id}. Use those that search gave."));
        let home = homes().find(|home| home.id == id).ok_or_else(unknown)?;
        if !chosen.contains(&home) {
            chosen.push(home);
        }
    }
    Ok(reply(chosen))
}

fn reply<T: Tool<Output = Homes>>(homes: Vec<Home>) -> Reply<T> {
    let mut text = format!("Sample homes in Larkhaven: {}.", homes.len());
    for Home { id, name, district, rent, bedrooms, description, .. } in &homes {
        text +=
            &format!("\n{id}. {name}, {district}: ${rent} a month, {bedrooms} bed. {description}");
    }
    Reply::new(Homes { homes }).text(text)
}

fn homes() -> impl Iterator<Item = Home> {
    #[rustfmt::skip]
    let rows = [
        ("Garden cottage", "Elm Park", 1850, 2, 74, (14, 28), "A fenced garden on a quiet lane. Dogs are welcome."),
        ("Harbour loft", "Old Quay", 2400, 1, 68, (84, 42), "Top floor, with a view of the boats. Lively at night."),
        ("Brick townhouse", "Market Hill", 3100, 3, 128, (52, 30), "Near the primary school, with a study and a yard."),
        ("Riverside bungalow", "Millbank", 2150, 2, 86, (24, 72), "All on one level, with a porch on the towpath."),
        ("Corner studio", "Market Hill", 1200, 1, 34, (62, 14), "Small and bright, a minute from the tram. No pets."),
        ("Orchard terrace", "Southfield", 2700, 3, 112, (50, 88), "Beside the park, with a garage and fruit trees."),
        ("Pilot's cottage", "The Point", 2950, 3, 104, (88, 86), "The last house before the dunes. Pets are welcome."),
        ("Mill apartment", "Millbank", 1650, 2, 61, (4, 48), "In a converted mill, with a lift and a bicycle room."),
        ("Painted row house", "Old Quay", 2250, 2, 80, (72, 62), "Steep stairs, a roof terrace, and cafés at the door."),
        ("Family house", "Elm Park", 3600, 4, 165, (30, 4), "A large kitchen and garden, with two parking places."),
    ];
    (1..).zip(rows).map(
        |(id, (name, district, rent, bedrooms, square_metres, (east, south), description))| {
            let (latitude, longitude) = samples::locate(east, south);
            let [name, district, description] = [name, district, description].map(String::from);
            Home {
                id,
                name,
                district,
                rent,
                bedrooms,
                square_metres,
                description,
                latitude,
                longitude,
            }
        },
    )
}
