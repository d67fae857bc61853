use dice::tools::{RenderDiceWidget, Roll, RollDice};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};
use widget_host::{Profile, TestHost};

wasm_bindgen_test_configure!(run_in_browser);

async fn showing_four(profile: Profile) -> TestHost {
    let host = TestHost::new(profile).mount(crate::main).await;
    host.send_result::<RenderDiceWidget>(Roll { sides: 20, value: 4 }).await;
    host
}

#[wasm_bindgen_test]
async fn rolls_again_in_every_host() {
    for profile in Profile::ALL {
        let host = showing_four(profile).await;
        assert_eq!(host.text_of("output"), "4");
        host.on_call(|RollDice { sides }| Ok(Roll { sides, value: 17 }));
        host.click("Re-roll").await;
        assert_eq!(host.text_of("output"), "17");
        assert_eq!(host.calls::<RollDice>(), [RollDice { sides: 20 }]);
    }
}

#[wasm_bindgen_test]
async fn a_slow_earlier_roll_does_not_replace_a_later_one() {
    let host = showing_four(Profile::Strict).await;
    host.click("Re-roll").await;
    host.click("Re-roll").await;
    let (earlier, later) = (host.take_call::<RollDice>(), host.take_call::<RollDice>());
    later.reply(Roll { sides: 20, value: 2 }).await;
    earlier.reply(Roll { sides: 20, value: 1 }).await;
    assert_eq!(host.text_of("output"), "2");
}
