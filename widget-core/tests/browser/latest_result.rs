use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::{doc::*, *};
use widget_host::{Profile, TestHost};

use crate::{hooks, strict};

const D6: RollDice = RollDice { sides: 6 };

fn roll(value: u32) -> Roll {
    Roll { sides: 6, value }
}

async fn opened(host: &TestHost) -> LatestResult<RollDice> {
    let latest = hooks(host, use_latest_result::<RollDice>).await;
    host.send_result::<RollDice>(roll(1)).await;
    latest
}

fn value(latest: LatestResult<RollDice>) -> u32 {
    untrack(|| latest.get()).unwrap().value
}

#[wasm_bindgen_test]
async fn the_views_own_result_outlives_a_remount_and_gives_way_to_a_newer_one() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile);
        host.on_call(|_: RollDice| Ok(roll(2)));
        opened(&host).await.dispatch(D6);
        host.wait(10).await;

        let latest = hooks(&host, use_latest_result::<RollDice>).await;
        assert_eq!(value(latest), 2, "{profile:?}");
        host.send_result::<RollDice>(roll(3)).await;
        assert_eq!(value(latest), 3, "{profile:?}");
        assert_eq!(value(hooks(&host, use_latest_result::<RollDice>).await), 3, "{profile:?}");
    }
}

#[wasm_bindgen_test]
async fn neither_a_slow_reply_nor_a_failure_replaces_the_newest_result() {
    let host = strict();
    let latest = opened(&host).await;
    let call = async || {
        latest.dispatch(D6);
        host.wait(0).await;
        host.take_call::<RollDice>()
    };
    let (slow, quick) = (call().await, call().await);
    quick.reply(roll(3)).await;
    slow.reply(roll(2)).await;
    call().await.fail("No dice.").await;
    assert_eq!((value(latest), host.alerts()), (3, vec!["No dice.".into()]));
}
