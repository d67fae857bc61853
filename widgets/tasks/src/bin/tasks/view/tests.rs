use tasks::tools::{SetTaskDone, ShowTasks, Task, TaskList, Ticked};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use widget_host::{Profile, TestHost};

wasm_bindgen_test_configure!(run_in_browser);

fn list(done: [bool; 3]) -> TaskList {
    let rows = [(1, "Milk", "Shop"), (3, "Bread", "Shop"), (2, "Call Ana", "Home")];
    let tasks = rows.into_iter().map(|(id, title, category)| Task {
        id,
        title: title.into(),
        category: category.into(),
        done: done[id as usize - 1],
    });
    TaskList { list: "abc".into(), tasks: tasks.collect() }
}

async fn showing(profile: Profile, list: TaskList) -> TestHost {
    let host = TestHost::new(profile).mount(crate::main).await;
    host.send_result::<ShowTasks>(list).await;
    host
}

fn ticked(host: &TestHost) -> Vec<String> {
    host.find_all("label:has(:checked)").iter().filter_map(|label| label.text_content()).collect()
}

#[wasm_bindgen_test]
async fn groups_tasks_by_category() {
    let host = showing(Profile::Strict, list([false, true, false])).await;
    assert_eq!(host.text(), "1 of 3 doneShopMilkBreadHomeCall Ana");
}

#[wasm_bindgen_test]
async fn a_tick_ends_on_the_servers_word_in_every_host() {
    for profile in Profile::ALL {
        let host = showing(profile, list([false; 3])).await;
        host.click("Bread").await;
        let call = host.take_call::<SetTaskDone>();
        assert_eq!(call.input, SetTaskDone { list: "abc".into(), id: 3, done: true });
        assert_eq!(ticked(&host), ["Bread"]);
        call.reply(Ticked { id: 3, done: false }).await;
        assert!(ticked(&host).is_empty());
    }
}

#[wasm_bindgen_test]
async fn a_failed_tick_is_taken_back_with_the_reason() {
    let host = showing(Profile::Strict, list([false; 3])).await;
    host.click("Milk").await;
    host.take_call::<SetTaskDone>().fail("The list is gone.").await;
    assert!(ticked(&host).is_empty());
    assert_eq!(host.alerts(), ["The list is gone."]);
}

#[wasm_bindgen_test]
async fn a_long_list_ends_up_whole_and_in_order() {
    let task =
        |id: u32| Task { id, title: id.to_string(), category: (id % 2).to_string(), done: false };
    let by_category = (0..300).step_by(2).chain((1..300).step_by(2));
    let tasks = by_category.clone().map(task).collect();
    let host = showing(Profile::Strict, TaskList { list: "abc".into(), tasks }).await;
    host.wait(150).await;
    assert_eq!(host.texts_of("label"), by_category.map(|id| id.to_string()).collect::<Vec<_>>());
    assert_eq!(host.texts_of("h2"), ["0", "1"]);
}
