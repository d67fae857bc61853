use booking::tools::*;
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use widget_host::{Profile, TestHost, json};

wasm_bindgen_test_configure!(run_in_browser);

fn at(step: Step, options: &[&str]) -> Booking {
    let choices = Choices {
        service: (step > Step::Service).then_some(Service::TuneUp),
        day: (step > Step::Day).then(|| "2027-03-05".into()),
        time: (step > Step::Time).then(|| "09:00".into()),
        name: (step > Step::Confirm).then(|| "Test".into()),
    };
    Booking {
        booking: "b".into(),
        step,
        choices,
        options: options.iter().map(|it| it.to_string()).collect(),
        problem: None,
    }
}

async fn showing(host: TestHost, booking: Booking) -> TestHost {
    host.mount(crate::main).await;
    host.send_result::<StartBooking>(booking).await;
    host
}

#[wasm_bindgen_test]
async fn a_choice_calls_its_tool_once_and_starts_no_turn() {
    for profile in Profile::ALL {
        // A day is the same day in every time zone.
        let host = TestHost::new(profile).with_context(json!({ "timeZone": "Pacific/Honolulu" }));
        let host = showing(host, at(Step::Day, &["2027-03-05"])).await;
        host.click("Fri, Mar 5").await;
        host.click("Fri, Mar 5").await;
        assert_eq!(
            host.calls::<ChooseDay>(),
            [ChooseDay { booking: "b".into(), day: "2027-03-05".into() }]
        );
        host.take_call::<ChooseDay>().reply(at(Step::Time, &["14:00"])).await;
        assert!(host.text_of(".slots").starts_with("2:00") && host.model().messages.is_empty());
    }
}

#[wasm_bindgen_test]
async fn confirming_needs_a_name_and_tells_the_model() {
    let host = showing(TestHost::new(Profile::Strict), at(Step::Confirm, &[])).await;
    host.click("Confirm booking").await;
    assert!(host.calls::<ConfirmBooking>().is_empty() && host.text().contains("Enter a name."));
    host.fill("input", "Test").await;
    host.click("Confirm booking").await;
    host.take_call::<ConfirmBooking>().reply(at(Step::Booked, &[])).await;
    assert!(host.model().contains("[booking_confirmed]") && host.model().messages.is_empty());
}

#[wasm_bindgen_test]
async fn a_taken_time_is_explained_in_each_language() {
    let taken = Booking { problem: Some(Problem::TimeTaken), ..at(Step::Time, &[]) };
    let host = showing(TestHost::new(Profile::Strict), taken).await;
    for (locale, start) in
        [("es-MX", "Otra persona"), ("zh-CN", "该时段"), ("en-GB", "Someone else")]
    {
        host.set_locale(locale).await;
        assert!(host.alerts()[0].starts_with(start), "{:?}", host.alerts());
    }
    host.click("None of these suits").await;
    assert!(host.model().messages.len() == 1 && host.model().contains("[no_time_suits]"));
}

#[wasm_bindgen_test]
async fn a_problem_outlasts_a_read_and_the_models_choice_appears() {
    let taken = Booking { problem: Some(Problem::TimeTaken), ..at(Step::Time, &[]) };
    let host = TestHost::new(Profile::Strict);
    host.on_call(|_: GetBooking| Ok(at(Step::Time, &["14:00"])));
    let host = showing(host, taken).await;
    host.wait(200).await;
    assert!(host.text_of(".slots").starts_with("2:00") && host.alerts().len() == 1);

    host.on_call(|_: GetBooking| Ok(at(Step::Confirm, &[])));
    host.wait(4200).await;
    assert!(host.text().contains("Check and confirm") && host.alerts().is_empty());
}
