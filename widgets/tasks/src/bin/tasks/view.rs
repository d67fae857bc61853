#[cfg(test)]
mod tests;

use std::time::Duration;

use leptos::{prelude::*, web_sys::HtmlInputElement};
use tasks::tools::{SetTaskDone, ShowTasks, Task, TaskList, Ticked};
use widget_core::{Gradual, use_gradual, use_server_data};

#[component]
pub fn Tasks() -> impl IntoView {
    // The model ticks tasks too.
    let tasks = use_server_data::<ShowTasks>()
        .refresh_with(|TaskList { list, .. }| ShowTasks { list: list.clone() })
        .poll_every(Duration::from_secs(5))
        .tell_model(describe);

    // One listener serves every row, however many there are.
    let tick = move |event| {
        let checkbox: HtmlInputElement = event_target(&event);
        let list = tasks.with_untracked(|it| it.list.clone());
        let (Some(list), Ok(id), done) = (list, checkbox.value().parse(), checkbox.checked())
        else {
            return;
        };
        let expected = move |list: &mut TaskList| list.apply(Ticked { id, done });
        tasks.mutate_with(SetTaskDone { list, id, done }, expected, TaskList::apply);
    };

    let gradual = use_gradual();
    view! { <main on:change=tick>{move || tasks.with(|it| list(it, gradual))}</main> }
}

/// A list may be far longer than the model should be sent.
fn describe(TaskList { list, tasks }: &TaskList) -> String {
    let done = tasks.iter().filter(|task| task.done);
    let lead =
        format!("List {list} now has {} of {} tasks done", done.clone().count(), tasks.len());
    done.take(100).fold(lead, |text, task| text + "\n- " + &task.title)
}

fn list(TaskList { tasks, .. }: &TaskList, gradual: Gradual) -> impl IntoView + use<> {
    let done = tasks.iter().filter(|task| task.done).count();
    let heading = if tasks.is_empty() {
        "No tasks".into()
    } else {
        format!("{done} of {} done", tasks.len())
    };
    let row = |Task { id, title, done, .. }: &Task| {
        view! { <label><input type="checkbox" value=*id prop:checked=*done />{title.clone()}</label> }
    };
    let group = |tasks: &[Task]| {
        view! { <section><h2>{tasks[0].category.clone()}</h2>{tasks.iter().map(row).collect_view()}</section> }
    };
    let shown = &tasks[..gradual.count(tasks.len())];
    view! {
        <h1 style=format!("--done:{done};--all:{}", tasks.len())>{heading}</h1>
        {shown.chunk_by(|a, b| a.category == b.category).map(group).collect_view()}
    }
}
