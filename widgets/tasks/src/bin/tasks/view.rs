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
        let list = tasks.data().with_untracked(|it| it.as_ref().map(|it| it.list.clone()));
        let (Some(list), Ok(id), done) = (list, checkbox.value().parse(), checkbox.checked())
        else {
            return;
        };
        let expected = move |list: &mut TaskList| set_done(list, Ticked { id, done });
        tasks.mutate_with(SetTaskDone { list, id, done }, expected, set_done);
    };

    let gradual = use_gradual();
    view! { <main on:change=tick>{move || tasks.data().read().as_ref().map(|it| list(it, gradual))}</main> }
}

fn set_done(list: &mut TaskList, Ticked { id, done }: Ticked) {
    list.tasks.iter_mut().filter(|task| task.id == id).for_each(|task| task.done = done);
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
    let mut room = gradual.count(tasks.len());
    let group = |mut tasks: Vec<&Task>| {
        tasks.truncate(room);
        room -= tasks.len();
        let category = tasks.first()?.category.clone();
        Some(
            view! { <section><h2>{category}</h2>{tasks.into_iter().map(row).collect_view()}</section> },
        )
    };
    view! {
        <h1 style=format!("--done:{done};--all:{}", tasks.len())>{heading}</h1>
        {by_category(tasks).into_iter().map_while(group).collect_view()}
    }
}

/// Categories come in the order of their first tasks.
fn by_category(tasks: &[Task]) -> Vec<Vec<&Task>> {
    // A `HashMap` would add 4 KB to the page.
    let (mut groups, mut sorted) = (Vec::<Vec<&Task>>::new(), Vec::<usize>::new());
    for task in tasks {
        match sorted.binary_search_by(|group| groups[*group][0].category.cmp(&task.category)) {
            Ok(place) => groups[sorted[place]].push(task),
            Err(place) => {
                sorted.insert(place, groups.len());
                groups.push(vec![task]);
            }
        }
    }
    groups
}
