use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::{doc::*, *};
use widget_host::{Fault, Profile, TestHost, json};
use widget_protocol::data;

use crate::{
    connect, hooks,
    state::{Notes, add},
    strict,
};

#[data]
struct Picked {
    room: u32,
}

impl HandOff for Picked {
    const NAME: &str = "room_picked";

    fn report(&self) -> String {
        format!("The user selected room {}.", self.room)
    }

    fn next_step(&self) -> String {
        "Ask for dates.".into()
    }
}

/// Past the debounce of a derived context.
const SETTLED: u32 = 300;

const TALKING: [Profile; 3] = [Profile::Strict, Profile::ChatGpt, Profile::OpenAiOnly];

#[wasm_bindgen_test]
async fn a_hand_off_starts_a_turn_or_joins_the_context() {
    for profile in TALKING {
        let (host, view) = connect(TestHost::new(profile)).await;
        view.set_model_context(ModelContext::default().text("Three rooms are shown."))
            .await
            .unwrap();
        view.hand_off(Picked { room: 1 }, Turn::Next).await.unwrap();
        view.hand_off(Picked { room: 2 }, Turn::Next).await.unwrap();
        let model = host.model();
        assert!(model.messages.is_empty());
        assert!(
            model.contains("Three rooms")
                && model.contains("room 2.")
                && !model.contains("room 1.")
        );

        view.hand_off(Picked { room: 3 }, Turn::Start).await.unwrap();
        assert_eq!(host.model().messages, ["The user selected room 3."]);
        assert!(host.model().contains("Ask for dates.") && host.model().contains("[room_picked]"));
    }
}

#[wasm_bindgen_test]
async fn where_there_is_no_context_the_details_go_with_the_message() {
    let (host, view) = connect(strict().with(Fault::Lacks(Feature::ModelContext))).await;
    view.hand_off(Picked { room: 3 }, Turn::Start).await.unwrap();
    let details = "Ask for dates.\n\n[room_picked] {\"room\":3}";
    let content = json!([
        { "type": "text", "text": "The user selected room 3." },
        { "type": "text", "text": details, "annotations": { "audience": ["assistant"] } },
    ]);
    assert_eq!(host.sent("ui/message"), [json!({ "role": "user", "content": content })]);
}

#[wasm_bindgen_test]
async fn a_double_press_sends_one_message_unless_the_first_was_refused() {
    for profile in TALKING {
        let (host, view) =
            connect(TestHost::new(profile).with(Fault::Refuses(Feature::Message))).await;
        let press = |room| view.hand_off(Picked { room }, Turn::Start);
        assert!(press(1).await.unwrap_err().to_string().contains("message box"));
        assert!(!host.model().contains("room 1."));

        host.mend(Fault::Refuses(Feature::Message));
        assert_eq!(futures::join!(press(1), press(1)), (Ok(()), Ok(())));
        press(1).await.unwrap();
        press(2).await.unwrap();
        for _ in 0..2 {
            view.send_message("Hello").await.unwrap();
        }
        let sent = ["The user selected room 1.", "The user selected room 2.", "Hello"];
        assert_eq!(host.model().messages, sent);
    }
}

#[wasm_bindgen_test]
async fn derived_context_follows_its_signals_and_its_component() {
    for profile in TALKING {
        let host = TestHost::new(profile);
        let (zoom, is_shown) = (RwSignal::new(None), RwSignal::new(true));
        let map = move || use_model_context(move || Some(format!("Zoom {}.", zoom.get()?)));
        host.mount(move || mount(move || move || is_shown.get().then(map))).await;
        let updates =
            || host.sent("ui/update-model-context").len() + host.sent("setWidgetState").len();
        host.wait(SETTLED).await;
        assert_eq!(updates(), 0, "it has nothing to say yet");

        for level in 1..=5 {
            zoom.set(Some(level));
            host.wait(0).await;
        }
        host.wait(SETTLED).await;
        assert!(host.model().contains("Zoom 5."));
        zoom.set(Some(5));
        host.wait(SETTLED).await;
        assert_eq!(updates(), 1, "{profile:?}");

        is_shown.set(false);
        host.wait(0).await;
        host.teardown().await;
        assert!(!host.model().contains("Zoom"), "{profile:?}");
    }
}

#[wasm_bindgen_test]
async fn a_derived_hand_off_is_told_once_across_remounts() {
    let host = strict();
    let view = || {
        let room = RwSignal::new(Some(1));
        use_hand_off(move || Some(Picked { room: room.get()? }));
        room
    };
    hooks(&host, view).await;
    host.send_result::<RollDice>(Roll { sides: 6, value: 1 }).await;
    let room = hooks(&host, view).await;
    host.wait(0).await;
    assert_eq!(host.uses_of(Feature::ModelContext).len(), 1);
    assert!(host.model().contains("room 1."));

    room.set(None);
    host.wait(10).await;
    assert!(!host.model().contains("room 1."));
}

#[wasm_bindgen_test]
async fn a_derived_hand_off_that_was_never_confirmed_is_sent_by_the_next_view() {
    let host = strict().with(Fault::Ignores(Feature::ModelContext));
    let view = || use_hand_off(|| Some(Picked { room: 1 }));
    hooks(&host, view).await;
    host.send_result::<RollDice>(Roll { sides: 6, value: 1 }).await;
    host.mend(Fault::Ignores(Feature::ModelContext));
    hooks(&host, view).await;
    host.wait(10).await;
    assert!(host.model().contains("room 1."));
}

#[wasm_bindgen_test]
async fn support_is_learnt_from_the_hosts_answer() {
    let host = TestHost::new(Profile::Minimal);
    let (view, can_send) = hooks(&host, || (use_host(), use_supports(Feature::Message))).await;
    assert!(can_send.get_untracked());
    view.spawn(view.send_message("Hello"));
    host.wait(0).await;
    assert!(!can_send.get_untracked());
    assert_eq!(
        host.alerts(),
        ["This host takes no messages from widgets. Type yours in the message box."]
    );
}

#[wasm_bindgen_test]
async fn images_go_by_widget_state_and_only_there() {
    let context = || ModelContext::default().text("A photo.").image(&FileId("file_1".into()));
    let (host, view) = connect(TestHost::new(Profile::ChatGpt)).await;
    view.set_model_context(context()).await.unwrap();
    assert_eq!(host.model().widget_state, json!({ "modelContent": null, "imageIds": ["file_1"] }));
    assert_eq!(
        host.model().context,
        json!({ "content": [{ "type": "text", "text": "A photo." }] })
    );
    view.set_model_context(ModelContext::default()).await.unwrap();
    assert!(!host.model().contains("file_1"));

    let (host, view) = connect(strict()).await;
    assert!(matches!(view.set_model_context(context()).await, Err(HostError::Unsupported(_))));
    assert!(!host.model().contains("A photo."));
}

#[wasm_bindgen_test]
async fn sampling_is_not_sent_to_a_host_that_has_not_offered_it() {
    let (host, view) = connect(strict()).await;
    assert_eq!(
        view.sample(Sampling::new("Hi", 5)).await.unwrap().text(),
        "A simulated completion."
    );
    let with_tools = view.sample(Sampling::new("Hi", 5).tool::<Add>()).await;
    assert_eq!(with_tools.err(), Some(HostError::Unsupported("sampling.tools".into())));
    assert_eq!(host.uses_of(Feature::Sampling).len(), 1);

    for profile in [Profile::ChatGpt, Profile::OpenAiOnly, Profile::Minimal] {
        let (host, view) = connect(TestHost::new(profile)).await;
        assert!(matches!(
            view.sample(Sampling::new("Hi", 5)).await,
            Err(HostError::Unsupported(_))
        ));
        assert!(host.uses_of(Feature::Sampling).is_empty());
    }
}

#[wasm_bindgen_test]
async fn private_state_and_hidden_data_reach_the_model_by_no_route() {
    let faults = [
        Fault::EchoesCalls,
        Fault::LacksOnBridge(Feature::ModelContext),
        Fault::LacksOnBridge(Feature::SavedState),
        Fault::Refuses(Feature::ModelContext),
    ];
    for (profile, fault) in
        Profile::ALL.into_iter().flat_map(|profile| faults.map(|fault| (profile, fault)))
    {
        let host =
            TestHost::new(profile).with(fault).with_saved_state(json!({ "older": "SECRET-saved" }));
        let (view, notes, hidden, counter) = hooks(&host, || {
            use_model_context(|| Some(String::from("derived")));
            use_view_tool(async |_: RollDice| Ok(Roll { sides: 6, value: 1 }));
            (
                use_host(),
                use_widget_state::<Notes>(),
                use_hidden_data::<ShowCount>(),
                use_server_data::<ShowCount>(),
            )
        })
        .await;
        let history = History { history: vec!["SECRET-hidden".into()] };
        host.send_result_with_hidden::<ShowCount>(Count { value: 1 }, history.clone()).await;
        assert_eq!(hidden.get_untracked(), Some(history));

        add(notes, "SECRET-first");
        let shared = view
            .set_model_context(ModelContext::default().text("public").data(&Count { value: 1 }))
            .await;
        add(notes, "SECRET-second");
        host.on_call(|Add { amount }| Ok(Count { value: amount }));
        counter.mutate(Add { amount: 1 }, |_| {});
        _ = view.hand_off(Picked { room: 1 }, Turn::Next).await;
        _ = view.hand_off(Picked { room: 1 }, Turn::Start).await;
        if view.supports(Feature::Sampling) {
            view.sample(Sampling::new("Hi", 5)).await.unwrap();
        }
        host.call_view_tool(RollDice { sides: 6 }).await.unwrap();
        host.teardown().await;

        let case = format!("{profile:?} with {fault:?}");
        assert!(shared.is_err() || host.model().contains("public"), "{case}");
        assert!(!host.model().contains("SECRET"), "{case}: {:?}", host.model());
        // Nor was either in anything that the view ever sent, but for the two private slots.
        for (name, mut params) in host.log() {
            match name.as_str() {
                "ui/set-view-state" => params["state"] = json!(null),
                "setWidgetState" => {
                    assert!(params.get("modelContent").is_some(), "{case}: a plain object");
                    params["privateContent"] = json!(null);
                }
                _ => {}
            }
            assert!(!params.to_string().contains("SECRET"), "{case}: {name} {params}");
        }
        if !host.uses_of(Feature::SavedState).is_empty() {
            assert!(host.saved_state().to_string().contains("SECRET-second"), "{case}");
        }
    }
}

#[wasm_bindgen_test]
async fn a_hand_off_leaves_the_context_when_refused_withdrawn_or_overtaken() {
    let (host, view) = connect(strict().with(Fault::Refuses(Feature::ModelContext))).await;
    view.hand_off(Picked { room: 1 }, Turn::Next).await.unwrap_err();
    host.mend(Fault::Refuses(Feature::ModelContext));
    view.set_model_context(ModelContext::default()).await.unwrap();
    assert!(!host.model().contains("room 1."));

    view.hand_off(Picked { room: 2 }, Turn::Next).await.unwrap();
    view.withdraw::<Picked>().await.unwrap();
    assert!(!host.model().contains("room 2."));

    view.hand_off(Picked { room: 3 }, Turn::Next).await.unwrap();
    view.hand_off(Picked { room: 4 }, Turn::Start).await.unwrap();
    assert!(!host.model().contains("room 3.") && host.model().contains("room 4."));
}
