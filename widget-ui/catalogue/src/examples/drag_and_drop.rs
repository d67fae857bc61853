use leptos::prelude::*;
use widget_ui::*;

pub fn example() -> impl IntoView {
    let stops = RwSignal::new(vec!["Pier".to_string(), "Market".into(), "Lighthouse".into()]);
    let reorder = move |Moved { item, index, .. }| {
        let mut stops = stops.write();
        stops.retain(|stop| *stop != item);
        stops.insert(index, item);
    };
    view! {
        <DragArea on_move=reorder>
            <DropZone id="route" label="Route">
                <For each=move || stops.get() key=String::clone let:stop>
                    <Draggable id=stop.clone() label=stop.clone()>{stop}</Draggable>
                </For>
            </DropZone>
        </DragArea>
    }
}
