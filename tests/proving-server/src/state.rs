use std::time::Duration;

use widget_protocol::{data, tool};
use widget_server::{
    Context, Reply, Result, Server, ToolError,
    store::{Scope, Stored},
};

pub fn server() -> Server {
    Server::new("state").with_store().tool(count)
}

/// Add to a counter, or with no `add` read it.
#[tool(output = Counted)]
struct Count {
    kind: String,
    key: String,
    add: Option<i32>,
    /// How long to wait after writing.
    linger_ms: Option<u64>,
    /// How long to wait before that.
    delay_ms: Option<u64>,
}

#[data]
struct Counted {
    count: i32,
}

macro_rules! counter {
    ($name:ident, $kind:literal, $scope:ident $(, $item:item)*) => {
        #[data]
        #[derive(Default)]
        struct $name(i32);

        impl Stored for $name {
            const KIND: &str = $kind;
            const SCOPE: Scope = Scope::$scope;
            $($item)*
        }

        impl AsMut<i32> for $name {
            fn as_mut(&mut self) -> &mut i32 {
                &mut self.0
            }
        }
    };
}

counter!(OfApp, "counter", App);
counter!(OfUser, "counter", User);
counter!(OfConversation, "counter", Conversation);
counter!(Brief, "brief", App, const LIFETIME: Option<Duration> = Some(Duration::from_secs(1)););
counter!(
    InHundredths,
    "counter",
    App,
    const VERSION: u32 = 2;,
    fn migrate(_: u32, whole: serde_json::Value) -> Option<Self> {
        Some(Self(i32::try_from(whole.as_i64()?).ok()?.checked_mul(100)?))
    }
);

async fn count(input: Count, cx: Context) -> Result<Count> {
    match input.kind.as_str() {
        "user" => count_in::<OfUser>(input, cx).await,
        "conversation" => count_in::<OfConversation>(input, cx).await,
        "brief" => count_in::<Brief>(input, cx).await,
        "hundredths" => count_in::<InHundredths>(input, cx).await,
        _ => count_in::<OfApp>(input, cx).await,
    }
}

async fn count_in<T: Stored + Default + AsMut<i32>>(input: Count, cx: Context) -> Result<Count> {
    pause(input.delay_ms).await;
    let count = match input.add {
        None => *cx.store().get::<T>(&input.key).await?.unwrap_or_default().as_mut(),
        Some(amount) => {
            let add = |slot: &mut Option<T>| {
                let count = slot.get_or_insert_default().as_mut();
                *count += amount;
                if *count < 0 { Err(ToolError::new("Too few.")) } else { Ok(*count) }
            };
            cx.store().update(&input.key, add).await?
        }
    };
    pause(input.linger_ms).await;
    Ok(Reply::new(Counted { count }))
}

async fn pause(milliseconds: Option<u64>) {
    if let Some(milliseconds) = milliseconds {
        tokio::time::sleep(Duration::from_millis(milliseconds)).await;
    }
}
