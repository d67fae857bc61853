//! The builder that collects a server's tools and its other parts.

use std::sync::Arc;

use rmcp::{
    ServerHandler,
    model::{Icon, Implementation},
};
use serde_json::Value;
use widget_protocol::Tool;

use crate::{Handler, Settings, Site, StartError, beside::Beside, http, route::Route};

type MakeRoute<S> = Box<dyn FnOnce(&S) -> Result<Route, StartError> + Send + Sync>;

/// A set of tools, not yet serving. `S` is the state that its handlers still need, as in axum.
#[must_use]
pub struct Server<S = ()> {
    pub(crate) identity: Implementation,
    pub(crate) routes: Vec<MakeRoute<S>>,
    pub(crate) parts: Parts,
}

#[derive(Default)]
pub(crate) struct Parts {
    pub instructions: Option<String>,
    /// By the name of the tool or widget.
    pub extras: Vec<(String, Extra)>,
    pub beside: Option<Arc<dyn Beside>>,
    pub scope_hierarchy: Vec<[String; 2]>,
    pub has_store: bool,
    pub has_jobs: bool,
    pub web_pages: axum::Router<Site>,
}

pub(crate) enum Extra {
    ToolIcon(Icon),
    ToolMeta(String, Value),
    PageMeta(String, Value),
}

impl<S: Clone + Send + Sync + 'static> Server<S> {
    /// A server that introduces itself by `name`.
    pub fn new(name: &str) -> Self {
        let identity = Implementation::new(name, "0.0.0");
        Self { identity, routes: Vec::new(), parts: Parts::default() }
    }

    /// Sets the version that it reports, typically `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &str) -> Self {
        self.identity.version = version.into();
        self
    }

    /// Tells the model how the tools fit together.
    pub fn instructions(mut self, text: &str) -> Self {
        self.parts.instructions = Some(text.into());
        self
    }

    /// Adds an icon for the server, at an `https:` or `data:` URL.
    pub fn icon(mut self, url: &str) -> Self {
        self.identity.icons.get_or_insert_default().push(Icon::new(url));
        self
    }

    /// Adds a tool. The type of the handler's first argument says which.
    ///
    /// The handler runs only on arguments that fit the tool's schema. The tool's output must be a
    /// JSON object, so this does not build:
    ///
    /// ```compile_fail,E0080
    /// # use widget_server::{Reply, Server};
    /// /// List the names.
    /// #[widget_protocol::tool(output = Vec<String>)]
    /// struct ListNames {}
    ///
    /// Server::new("names").tool(async |_: ListNames| Ok(Reply::new(Vec::new())));
    /// ```
    pub fn tool<T: Tool, A: 'static>(mut self, handler: impl Handler<T, A, S>) -> Self {
        const {
            assert!(
                T::OUTPUT_MAY_BE_OBJECT,
                "a tool's output must be a JSON object: wrap it in a struct"
            );
        }
        self.routes.push(Box::new(|state| Route::new(handler, state.clone())));
        self
    }

    /// Adds an icon for a tool, at an `https:` or `data:` URL.
    pub fn tool_icon<T: Tool>(self, url: &str) -> Self {
        self.extra(T::NAME, Extra::ToolIcon(Icon::new(url)))
    }

    /// Adds a key to a tool's `_meta`.
    pub fn tool_meta<T: Tool>(self, key: &str, value: impl Into<Value>) -> Self {
        self.extra(T::NAME, Extra::ToolMeta(key.into(), value.into()))
    }

    /// Adds a key to the `_meta` of a widget's page.
    pub fn page_meta(self, widget: &str, key: &str, value: impl Into<Value>) -> Self {
        self.extra(widget, Extra::PageMeta(key.into(), value.into()))
    }

    /// Gives the handlers so far their [`State`](crate::State), which is cloned for each call.
    ///
    /// ```
    /// # use {std::sync::Arc, widget_protocol::tool, widget_server::*};
    /// # /// Greet.
    /// # #[tool(output = Self)]
    /// # struct Greet { text: String }
    /// async fn greet(_: Greet, State(greeting): State<Arc<String>>) -> Result<Greet> {
    ///     Ok(Reply::new(Greet { text: greeting.to_string() }))
    /// }
    ///
    /// let server: Server = Server::new("greeter").tool(greet).with_state(Arc::new("Hi".into()));
    /// ```
    pub fn with_state<Next>(self, state: S) -> Server<Next> {
        let given = |route: MakeRoute<S>| {
            let route = route(&state);
            Box::new(|_: &Next| route) as MakeRoute<Next>
        };
        let routes = self.routes.into_iter().map(given).collect();
        Server { identity: self.identity, routes, parts: self.parts }
    }

    /// Opens the database at start, for [`Context::store`](crate::Context::store) and idempotency keys.
    #[cfg(feature = "store")]
    pub fn with_store(mut self) -> Self {
        self.parts.has_store = true;
        self
    }

    /// Adds the store, and the tools `get_job` and `cancel_job`, for
    /// [`Context::start_job`](crate::Context::start_job).
    #[cfg(feature = "store")]
    pub fn with_jobs(mut self) -> Self {
        self.parts.has_jobs = true;
        self.with_store()
    }

    /// Says that a token with the scope `wider` may do all that one with `narrower` may.
    pub fn scope_includes(mut self, wider: &str, narrower: &str) -> Self {
        self.parts.scope_hierarchy.push([wider.into(), narrower.into()]);
        self
    }

    /// Serves the prompts, resources, completions and tools of an rmcp handler beside ours, behind the
    /// same guards. With sign-in, using any of them needs a user, whom [`User::of`](crate::User::of) gives.
    ///
    /// # Panics
    ///
    /// If there is such a handler already.
    pub fn beside(self, handler: impl ServerHandler) -> Self {
        self.with_beside(Some(Arc::new(handler)))
    }

    /// Serves ordinary web pages beside `/mcp`, such as a checkout that a widget links to.
    ///
    /// They are behind the same address, rate and size guards, and are open to anyone: sign-in
    /// covers only `/mcp`.
    pub fn web_pages(mut self, pages: axum::Router<Site>) -> Self {
        self.parts.web_pages = self.parts.web_pages.merge(pages);
        self
    }

    /// Adds all that another server has, but for its name, version and icons.
    pub fn merge(mut self, Server { routes, parts: theirs, .. }: Self) -> Self {
        self.routes.extend(routes);
        let ours = &mut self.parts;
        let instructions = ours.instructions.take().into_iter().chain(theirs.instructions);
        ours.instructions = instructions.reduce(|first, second| first + "\n\n" + &second);
        ours.extras.extend(theirs.extras);
        ours.scope_hierarchy.extend(theirs.scope_hierarchy);
        ours.has_store |= theirs.has_store;
        ours.has_jobs |= theirs.has_jobs;
        self.with_beside(theirs.beside).web_pages(theirs.web_pages)
    }

    fn extra(mut self, name: &str, extra: Extra) -> Self {
        self.parts.extras.push((name.into(), extra));
        self
    }

    fn with_beside(mut self, beside: Option<Arc<dyn Beside>>) -> Self {
        assert!(
            self.parts.beside.is_none() || beside.is_none(),
            "a server takes one handler beside it"
        );
        self.parts.beside = self.parts.beside.or(beside);
        self
    }
}

impl Server {
    /// `/mcp`, `/health` and the sign-in metadata, to merge into an axum app.
    ///
    /// ```no_run
    /// # use widget_server::{Server, Settings};
    /// # async fn example(server: Server) -> Result<(), Box<dyn std::error::Error>> {
    /// let app = axum::Router::new().merge(server.router(Settings::from_env()?).await?);
    /// # Ok(()) }
    /// ```
    ///
    /// Serve the app with `into_make_service_with_connect_info::<SocketAddr>()`, or anonymous
    /// callers all share one rate limit. Logging and shutdown are the app's own: turn the `rmcp` log
    /// target off, since it logs whole messages.
    pub async fn router(self, settings: Settings) -> Result<axum::Router, StartError> {
        Ok(http::router(self.start(&settings).await?, settings))
    }

    /// As [`router`](Self::router), with all under `prefix`, such as `/chat`. Merge it at the app's root,
    /// which is where clients look for the sign-in metadata.
    pub async fn router_at(
        self,
        prefix: &str,
        mut settings: Settings,
    ) -> Result<axum::Router, StartError> {
        settings.add_prefix(prefix);
        let service = self.start(&settings).await?;
        let router =
            axum::Router::new().nest(prefix, http::router(service.clone(), settings.clone()));
        Ok(router.merge(http::root_router(&service, settings)))
    }
}
