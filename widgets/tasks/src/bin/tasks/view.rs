use leptos::prelude::*;
use tasks::tools::{SetTaskDone, ShowTasks, Task, TaskList};
use widget_core::{use_tool, use_tool_result};

#[component]
pub fn Tasks() -> impl IntoView {
    let shown = use_tool_result::<ShowTasks>();
    let set_done = use_tool::<SetTaskDone>();

    move || {
        // Drawing again when a call ends also takes back a tick that failed.
        set_done.status();
        let TaskList { list, tasks } =
            set_done.value().or_else(|| shown.read().ready().cloned())?;
        let list = StoredValue::new(list);
        let heading =
            format!("{} of {} done", tasks.iter().filter(|it| it.done).count(), tasks.len());
        let row = move |Task { id, title, done, .. }| {
            let tick = move |event| {
                let done = event_target_checked(&event);
                set_done.dispatch(SetTaskDone { list: list.get_value(), id, done });
            };
            view! { <label><input type="checkbox" prop:checked=done on:change=tick />{title}</label> }
        };
        let groups = by_category(tasks).into_iter().map(|(category, tasks)| {
            view! { <section><h2>{category}</h2>{tasks.into_iter().map(row).collect_view()}</section> }
        });
        Some(view! { <main><h1>{heading}</h1>{groups.collect_view()}</main> })
    }
}

/// Categories come in the order of their first tasks.
fn by_category(tasks: Vec<Task>) -> Vec<(String, Vec<Task>)> {
    let mut groups: Vec<(String, Vec<Task>)> = Vec::new();
    for task in tasks {
        match groups.iter_mut().rfind(|(category, _)| *category == task.category) {
            Some((_, group)) => group.push(task),
            None => groups.push((task.category.clone(), vec![task])),
        }
    }
    groups
}
