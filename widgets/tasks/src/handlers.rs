use std::{
    collections::BTreeMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use widget_protocol::Tool;
use widget_server::{Reply, Result, Server, ToolError};

use crate::tools::{CreateTasks, NewTask, SetTaskDone, ShowTasks, Task, TaskList};

pub fn server() -> Server {
    Server::new("tasks").tool(create_tasks).tool(show_tasks).tool(set_task_done)
}

async fn create_tasks(CreateTasks { tasks }: CreateTasks) -> Result<CreateTasks> {
    let list = format!("{:032x}", rand::random::<u128>());
    let tasks = (1..).zip(tasks);
    let tasks =
        tasks.map(|(id, NewTask { title, category })| Task { id, title, category, done: false });
    let tasks: Vec<_> = tasks.collect();
    lists().insert(list.clone(), tasks.clone());
    Ok(reply(list, tasks))
}

async fn show_tasks(ShowTasks { list }: ShowTasks) -> Result<ShowTasks> {
    let tasks = lists().get(&list).ok_or_else(no_such_list)?.clone();
    Ok(reply(list, tasks))
}

async fn set_task_done(SetTaskDone { list, id, done }: SetTaskDone) -> Result<SetTaskDone> {
    let mut lists = lists();
    let tasks = lists.get_mut(&list).ok_or_else(no_such_list)?;
    let no_such_task = || ToolError::new(format!("This list has no task whose `id` is {id}."));
    tasks.iter_mut().find(|task| task.id == id).ok_or_else(no_such_task)?.done = done;
    Ok(reply(list, tasks.clone()))
}

/// The lists live as long as the server does.
fn lists() -> MutexGuard<'static, BTreeMap<String, Vec<Task>>> {
    static LISTS: Mutex<BTreeMap<String, Vec<Task>>> = Mutex::new(BTreeMap::new());
    LISTS.lock().unwrap_or_else(PoisonError::into_inner)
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
