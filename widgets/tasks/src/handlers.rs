use std::{collections::HashMap, time::Duration};

use widget_protocol::{Tool, data};
use widget_server::{
    Context, Reply, Result, Server, ToolError,
    store::{Scope, Stored},
};

use crate::tools::{CreateTasks, NewTask, SetTaskDone, ShowTasks, Task, TaskList, Ticked};

pub fn server() -> Server {
    Server::new("tasks").with_store().tool(create_tasks).tool(show_tasks).tool(set_task_done)
}

/// The tasks as they were made. Each tick since is kept within it, so that a tick is a small write.
#[data]
struct List {
    tasks: Vec<Task>,
}

impl Stored for List {
    const KIND: &str = "tasks/list";
    const SCOPE: Scope = Scope::Handle;
    const LIFETIME: Option<Duration> = Some(Duration::from_hours(365 * 24));
}

impl Stored for Ticked {
    const KIND: &str = "tasks/tick";
    const SCOPE: Scope = Scope::Handle;
}

async fn create_tasks(CreateTasks { tasks }: CreateTasks, cx: Context) -> Result<CreateTasks> {
    let task = |(id, NewTask { title, category })| Task { id, title, category, done: false };
    let stored = List { tasks: (1..).zip(tasks).map(task).collect() };
    let list = cx.store().create(&stored).await?;
    Ok(reply(list, stored.tasks)
        .next("Pass `list` to show_tasks.", "The user cannot see the list yet."))
}

async fn show_tasks(ShowTasks { list }: ShowTasks, cx: Context) -> Result<ShowTasks> {
    let parent = cx.store().parent::<List>(&list).await?.ok_or_else(no_such_list)?;
    let List { mut tasks } = cx.store().get(&list).await?.ok_or_else(no_such_list)?;
    for (_, Ticked { id, done }) in cx.store().within(&parent).list().all().await? {
        tasks[id as usize - 1].done = done;
    }
    Ok(reply(list, tasks))
}

async fn set_task_done(
    SetTaskDone { list, id, done }: SetTaskDone,
    cx: Context,
) -> Result<SetTaskDone> {
    let parent = cx.store().parent::<List>(&list).await?.ok_or_else(no_such_list)?;
    let List { tasks } = cx.store().get(&list).await?.ok_or_else(no_such_list)?;
    let no_such_task = || ToolError::new(format!("This list has no task whose `id` is {id}."));
    let task = tasks.iter().find(|task| task.id == id).ok_or_else(no_such_task)?;
    let ticked = Ticked { id, done };
    cx.store().within(&parent).put(&id.to_string(), &ticked).await?;
    Ok(Reply::new(ticked).text(format!("[{}] {}", if done { 'x' } else { ' ' }, task.title)))
}

fn no_such_list() -> ToolError {
    ToolError::new("There is no such `list`. Call create_tasks to make one.")
}

fn reply<T: Tool<Output = TaskList>>(list: String, mut tasks: Vec<Task>) -> Reply<T> {
    /// The rest are in the data, which the model reads too.
    const LISTED: usize = 50;
    // Categories come in the order of their first tasks.
    let firsts: HashMap<_, _> = tasks.iter().rev().map(|it| (it.category.clone(), it.id)).collect();
    tasks.sort_by_key(|task| firsts[&task.category]);
    let done = tasks.iter().filter(|task| task.done).count();
    let mut text = format!("{done} of {} tasks done.", tasks.len());
    for Task { title, category, done, .. } in tasks.iter().take(LISTED) {
        text += &format!("\n[{}] {title} ({category})", if *done { 'x' } else { ' ' });
    }
    if tasks.len() > LISTED {
        text += &format!("\n... and {} more.", tasks.len() - LISTED);
    }
    Reply::new(TaskList { list, tasks }).text(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_list_is_its_makers_alone() {
        let anyone = server().test().await.unwrap();
        let (ana, ben) = (anyone.as_user("ana"), anyone.as_user("ben"));
        let tasks = vec![NewTask { title: "Milk".into(), category: "Shop".into() }];
        let list = ana.call(CreateTasks { tasks }).await.unwrap().list;

        let tick = SetTaskDone { list: list.clone(), id: 1, done: true };
        assert!(ben.call(tick.clone()).await.unwrap_err().message().contains("no such `list`"));
        ana.call(tick).await.unwrap();
        assert!(ana.call(ShowTasks { list }).await.unwrap().tasks[0].done);
    }
}
