use leptos::prelude::*;
use wasm_bindgen_test::wasm_bindgen_test;
use widget_core::{doc::*, *};
use widget_host::{Fault, Profile, TestHost, json};

use crate::{hooks, strict};

#[wasm_bindgen_test]
async fn the_context_is_the_same_by_either_route() {
    for profile in Profile::ALL {
        let host = TestHost::new(profile);
        let (theme, mode, container, safe, device, direction, modal) = hooks(&host, || {
            let modal = use_modal_params::<Count>();
            (
                use_theme(),
                use_display_mode(),
                use_container(),
                use_safe_area(),
                use_device(),
                use_direction(),
                modal,
            )
        })
        .await;
        assert_eq!(container.get_untracked().height, Extent::Unbounded);
        host.set_context(json!({
            "theme": "dark",
            "displayMode": "fullscreen",
            "containerDimensions": { "maxHeight": 300 },
            "safeAreaInsets": { "top": 1, "right": 2, "bottom": 3, "left": 4 },
            "platform": "mobile",
            "deviceCapabilities": { "touch": true, "hover": false },
            "openai/view": { "mode": "modal", "params": { "value": 3 } },
        }))
        .await;
        host.set_locale("he-IL").await;

        assert_eq!(
            (theme.get_untracked(), mode.get_untracked()),
            (Theme::Dark, DisplayMode::Fullscreen)
        );
        assert_eq!(
            container.get_untracked(),
            Container { width: Extent::Unbounded, height: Extent::AtMost(300.0) }
        );
        assert_eq!(safe.get_untracked(), SafeArea { top: 1.0, right: 2.0, bottom: 3.0, left: 4.0 });
        let Device { platform, touch, hover, .. } = device.get_untracked();
        assert_eq!((platform, touch, hover), (Platform::Mobile, true, false));
        assert_eq!(
            (direction.get_untracked(), modal.get_untracked()),
            (Direction::Rtl, Some(Count { value: 3 }))
        );
        assert_eq!(host.find("html").get_attribute("data-theme").unwrap(), "dark");
    }
}

#[wasm_bindgen_test]
async fn a_context_of_the_wrong_shape_gives_defaults() {
    let host = strict();
    let (mode, container, safe, zone, locale, fonts) = hooks(&host, || {
        (
            use_display_mode(),
            use_container(),
            use_safe_area(),
            use_time_zone(),
            use_locale(),
            use_fonts(),
        )
    })
    .await;
    let keys = [
        "theme",
        "displayMode",
        "containerDimensions",
        "safeAreaInsets",
        "timeZone",
        "locale",
        "styles",
    ];
    for junk in [
        json!(null),
        json!(7),
        json!("no such thing!"),
        json!([1]),
        json!({ "variables": [], "top": "x" }),
    ] {
        host.set_context(keys.into_iter().map(|key| (key, junk.clone())).collect()).await;
        assert_eq!((mode.get_untracked(), safe.get_untracked()), Default::default());
        assert_eq!(
            (container.get_untracked().width, fonts.get_untracked()),
            (Extent::Unbounded, Fonts::default())
        );
        assert!(!zone.get_untracked().contains(' ') && !locale.get_untracked().contains(' '));
    }
}

#[wasm_bindgen_test]
async fn only_the_granted_mode_is_adopted_and_an_unlisted_one_is_not_asked_for() {
    let host = strict()
        .with(Fault::StaysInline)
        .with_context(json!({ "availableDisplayModes": ["inline", "fullscreen"] }));
    let (view, mode) = hooks(&host, || (use_host(), use_display_mode())).await;
    assert_eq!(view.request_display_mode(DisplayMode::Fullscreen).await, Ok(DisplayMode::Inline));
    assert!(matches!(
        view.request_display_mode(DisplayMode::Pip).await,
        Err(HostError::Unsupported(_))
    ));
    host.mend(Fault::StaysInline);
    view.request_display_mode(DisplayMode::Fullscreen).await.unwrap();
    assert_eq!(
        (mode.get_untracked(), host.uses_of(Feature::DisplayMode).len()),
        (DisplayMode::Fullscreen, 2)
    );
}

#[wasm_bindgen_test]
async fn a_view_can_choose_its_size() {
    for host in [strict(), TestHost::new(Profile::OpenAiOnly)] {
        let view = hooks(&host, || {
            use_host().set_size(Some((100.0, 12_345.0)));
            use_host()
        })
        .await;
        assert_eq!(host.height(), Some(12_345.0));
        view.set_size(None);
        host.wait(0).await;
        assert_ne!(host.height(), Some(12_345.0));
    }
}
