mod picture;
#[cfg(test)]
mod tests;

use leptos::prelude::*;
use listings::tools::{Home, RenderListingsWidget};
use widget_core::{
    ModelContext, WidgetState, use_format, use_model_context, use_tool_result, use_widget_state,
};
use widget_protocol::data;
use widget_ui::{Badge, Button, Card, Carousel, Empty, Image, Map, Marker, Place, Shell, icons};

#[data]
#[derive(Default)]
struct Shortlist {
    ids: Vec<u32>,
}

impl WidgetState for Shortlist {
    const KEY: &str = "shortlist";
}

#[component]
pub fn Listings() -> impl IntoView {
    let result = use_tool_result::<RenderListingsWidget>();
    let body = move || {
        let homes = result.read().ready()?.homes.clone();
        Some(match homes.is_empty() {
            true => view! { <Empty icon=icons::LuHouse title="No homes to show" detail="Ask for a wider search." /> }.into_any(),
            false => view! { <Homes homes /> }.into_any(),
        })
    };
    view! {
        <Shell title="Homes in Larkhaven" loading=move || result.read().is_pending() actions=|| view! { <Badge>"Sample data"</Badge> }>
            {body}
        </Shell>
    }
}

#[component]
fn Homes(homes: Vec<Home>) -> impl IntoView {
    let (format, shortlist) = (use_format(), use_widget_state::<Shortlist>());
    let rent = move |home: &Home| format.short_money(i64::from(home.rent) * 100, "USD");
    let marker = |home: &Home| {
        let place = Place { latitude: home.latitude, longitude: home.longitude };
        Marker { place, text: rent(home), label: home.name.clone() }
    };
    let markers = homes.iter().map(marker).collect();
    let all = StoredValue::new(homes.clone());
    let is_chosen = move |index: usize| shortlist.get().ids.contains(&all.read_value()[index].id);

    let toggle = move |index: usize| {
        let (id, choose) = (all.read_value()[index].id, !is_chosen(index));
        shortlist.update(move |Shortlist { ids }| {
            ids.retain(|other| *other != id);
            ids.extend(choose.then_some(id));
        });
    };
    use_model_context(move || {
        let (homes, chosen) = (all.read_value(), shortlist.get());
        let names = homes.iter().filter(|it| chosen.ids.contains(&it.id)).map(|it| it.name.clone());
        let text =
            format!("The user has shortlisted: {}.", names.reduce(|all, it| all + ", " + &it)?);
        Some(ModelContext::default().text(&text).data(&chosen))
    });

    let card = move |(index, home): (usize, Home)| {
        let facts =
            format!("{} bed · {} m² · {}", home.bedrooms, home.square_metres, home.district);
        let icon = move || if is_chosen(index) { icons::LuCheck } else { icons::LuPlus };
        let (price, label) = (rent(&home), format!("Shortlist {}", home.name));
        view! {
            <Card>
                <Image src=picture::of(home.id) alt="" ratio="16/10" />
                <div>
                    <h2><span>{home.name}</span><span>{price}</span></h2>
                    <p class="ui-muted">{facts}</p>
                    <p>{home.description}</p>
                </div>
                <Button icon label pressed=move || is_chosen(index) on_press=move || toggle(index)>"Shortlist"</Button>
            </Card>
        }
    };
    view! {
        <Map label="Homes on a map" markers shapes=samples::town() tiles=samples::tiles() is_selected=is_chosen on_select=toggle />
        <Carousel label="Homes" width=232>{homes.into_iter().enumerate().map(card).collect_view()}</Carousel>
    }
}
