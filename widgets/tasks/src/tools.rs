use widget_protocol::{data, tool};

/// Create a task list, which is kept for a year after its last change.
#[tool(output = TaskList, title = "Create tasks", invoking = "Making the list", model_only)]
pub struct CreateTasks {
    #[schemars(length(max = 50_000))]
    pub tasks: Vec<NewTask>,
}

/// Show a task list as it now stands, with a checkbox for each task.
#[tool(output = TaskList, title = "Show tasks", widget = "tasks", after = CreateTasks, read_only, idempotent)]
pub struct ShowTasks {
    /// The `list` that create_tasks gave.
    pub list: String,
}

/// Mark a task as done or not done.
#[tool(output = Ticked, title = "Tick a task", idempotent)]
pub struct SetTaskDone {
    /// The `list` that create_tasks gave.
    pub list: String,
    /// The task's `id`.
    pub id: u32,
    pub done: bool,
}

#[data]
pub struct Ticked {
    pub id: u32,
    pub done: bool,
}

#[data]
pub struct NewTask {
    #[schemars(length(min = 1))]
    pub title: String,
    /// The heading to group the task under.
    pub category: String,
}

#[data]
pub struct TaskList {
    /// Names this list. Without sign-in, whoever has it can read and change the list.
    pub list: String,
    /// The tasks of each category come together.
    pub tasks: Vec<Task>,
}

#[data]
pub struct Task {
    pub id: u32,
    pub title: String,
    pub category: String,
    pub done: bool,
}

impl TaskList {
    pub fn apply(&mut self, Ticked { id, done }: Ticked) {
        self.tasks.iter_mut().filter(|task| task.id == id).for_each(|task| task.done = done);
    }
}
