//! Calls to a server's handlers from a test, with no transport and no built pages.

use serde_json::{Value, json};
use widget_protocol::{
    Tool,
    wire::{Content, NEXT_STEP},
};

use crate::{
    Context, Server, Settings, StartError, ToolError, User, caller::Caller, context::Call,
    service::Service,
};

impl Server {
    /// Starts the server in this process, with an empty store that goes when its last client does.
    ///
    /// ```
    /// # use widget_protocol::tool;
    /// # use widget_server::{Reply, Result, Server};
    /// # /// Say it back.
    /// # #[tool(output = Self)]
    /// # struct Echo { text: String }
    /// # async fn echo(call: Echo) -> Result<Echo> { Ok(Reply::new(call)) }
    /// # #[tokio::main] async fn main() {
    /// let client = Server::new("echo").tool(echo).test().await.unwrap();
    /// let answer = client.as_user("ana").call(Echo { text: "Hi".into() }).await.unwrap();
    /// assert_eq!(answer.text, "Hi");
    /// # }
    /// ```
    ///
    /// Schemas, time-outs and the loop guard apply. Tokens and scopes are not checked.
    pub async fn test(self) -> Result<TestClient, StartError> {
        #[cfg(feature = "store")]
        let folder =
            tempfile::tempdir().map_err(|error| StartError::Database(error.to_string()))?;
        let settings = Settings {
            without_sign_in: true,
            #[cfg(feature = "store")]
            database: folder.path().join("test.sqlite").to_string_lossy().into(),
            ..Settings::default()
        };
        Ok(TestClient {
            service: self.start_with(&settings, |_, _| Ok(Vec::new())).await?,
            user: None,
            conversation: None,
            #[cfg(feature = "store")]
            _folder: folder.into(),
        })
    }
}

/// A typed client from [`Server::test`]. It is anonymous until told otherwise.
#[derive(Clone)]
pub struct TestClient {
    service: Service,
    user: Option<User>,
    conversation: Option<String>,
    #[cfg(feature = "store")]
    _folder: std::sync::Arc<tempfile::TempDir>,
}

/// All that a tool gave.
#[derive(Debug)]
#[non_exhaustive]
pub struct TestReply<T: Tool> {
    /// Its data.
    pub output: T::Output,
    /// Its data for the widget alone.
    pub hidden: Option<T::Hidden>,
    /// What it told the model to do next.
    pub next: Option<String>,
    /// Its text, pictures, sounds and files.
    pub content: Vec<Content>,
}

impl TestClient {
    /// A client of the same server, signed in as the user with this id.
    #[must_use]
    pub fn as_user(&self, id: &str) -> Self {
        let user = User { issuer: "test".into(), id: id.into(), scopes: Vec::new() };
        Self { user: Some(user), ..self.clone() }
    }

    /// The same client, in the conversation of this name.
    #[must_use]
    pub fn in_conversation(&self, name: &str) -> Self {
        Self { conversation: Some(name.into()), ..self.clone() }
    }

    /// Calls a tool, and gives its data.
    pub async fn call<T: Tool>(&self, input: T) -> Result<T::Output, ToolError> {
        Ok(self.reply(input).await?.output)
    }

    /// Calls a tool, and gives all of its result.
    pub async fn reply<T: Tool>(&self, input: T) -> Result<TestReply<T>, ToolError> {
        let unknown = || ToolError::new(format!("Unknown tool: {}", T::NAME));
        let route = self.service.0.route(T::NAME).ok_or_else(unknown)?.clone();
        let call = self.service.0.supervisor.call(route, json!(input), self.context_for(T::NAME));
        let result = call.await?;
        let mut output = result.structured_content.unwrap_or_default();
        let next = output.as_object_mut().and_then(|fields| fields.shift_remove(NEXT_STEP));
        Ok(TestReply {
            output: serde_json::from_value(output)?,
            hidden: result.meta.and_then(|meta| serde_json::from_value(Value::Object(meta.0)).ok()),
            next: next.and_then(|next| Some(next.as_str()?.into())),
            content: serde_json::from_value(json!(result.content))?,
        })
    }

    /// What a handler would get for this client's call, with which a test can fill or read the store.
    pub fn context(&self) -> Context {
        self.context_for("test")
    }

    fn context_for(&self, tool: &'static str) -> Context {
        let caller = Caller { user: self.user.clone(), ..Caller::default() };
        let mut meta = serde_json::Map::new();
        meta.extend(self.conversation.clone().map(|name| ("openai/session".into(), name.into())));
        Context(Call::new(caller, meta, tool, self.service.0.site.clone()).into())
    }
}
