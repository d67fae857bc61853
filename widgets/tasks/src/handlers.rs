use std::time::Duration;

use widget_protocol::{Tool, data};
use widget_server::{
    Context, Reply, Result, Server, ToolError,
    store::{Scope, Stored},
};

use crate::tools::{CreateTasks, NewTask, SetTaskDone, ShowTasks, Task, TaskList};

pub fn server() -> Server {
    Server::new("tasks").with_store().tool(create_tasks).tool(show_tasks).tool(set_task_done)
}

#[data]
struct List {
    tasks: Vec<Task>,
}

impl Stored for List {
    const KIND: &str = "tasks/list";
    const SCOPE: Scope = Scope::Handle;
    const LIFETIME: Option<Duration> = Some(Duration::from_hours(365 * 24));
}

async fn create_tasks(CreateTasks { tasks }: CreateTasks, cx: Context) -> Result<CreateTasks> {
    let list = format!("{:032x}", rand::random::<u128>());
    let task = |(id, NewTask { title, category })| Task { id, title, category, done: false };
    let stored = List { tasks: (1..).zip(tasks).map(task).collect() };
    cx.store().put(&list, &stored).await?;
    Ok(reply(list, stored.tasks)
        .next("Pass `list` to show_tasks.", "The user cannot see the list yet."))
}

async fn show_tasks(ShowTasks { list }: ShowTasks, cx: Context) -> Result<ShowTasks> {
    let List { tasks } = cx.store().get(&list).await?.ok_or_else(no_such_list)?;
    Ok(reply(list, tasks))
}

async fn set_task_done(
    SetTaskDone { list, id, done }: SetTaskDone,
    cx: Context,
) -> Result<SetTaskDone> {
    let no_such_task = || ToolError::new(format!("This list has no task whose `id` is {id}."));
    let tick = |stored: &mut Option<List>| {
        let List { tasks } = stored.as_mut().ok_or_else(no_such_list)?;
        tasks.iter_mut().find(|task| task.id == id).ok_or_else(no_such_task)?.done = done;
        Ok(tasks.clone())
    };
    let tasks = cx.store().update(&list, tick).await?;
    Ok(reply(list, tasks))
}

fn no_such_list() -> ToolError {
    ToolError::new("There is no such `list`. Call create_tasks to make one.")
}

fn reply<T: Tool<Output = TaskList>>(list: String, tasks: Vec<Task>) -> Reply<T> {
    /// The rest are in the data, which the model reads too.
    const LISTED: usize = 50;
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
