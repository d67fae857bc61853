//! The builder that collects tools, and checks them against the pages and the settings.

use std::{sync::Arc, time::Duration};

use widget_protocol::{ManifestWidget, Tool};

use crate::{
    Handler, Settings, Site, StartError,
    call::Supervisor,
    dist::{self, Page},
    route::Route,
    service::{Service, Shared},
};

/// A set of tools, not yet serving.
#[must_use]
pub struct Server {
    pub(crate) name: String,
    version: String,
    routes: Vec<Result<Route, StartError>>,
    has_store: bool,
    web_pages: axum::Router<Site>,
}

impl Server {
    /// A server that introduces itself by `name`.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            version: "0.0.0".into(),
            routes: Vec::new(),
            has_store: false,
            web_pages: axum::Router::new(),
        }
    }

    /// Sets the version that it reports, typically `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &str) -> Self {
        self.version = version.into();
        self
    }

    /// Adds a tool. The type of the handler's first argument says which.
    ///
    /// The handler runs only on arguments that fit the tool's schema.
    pub fn tool<T: Tool, A: 'static>(mut self, handler: impl Handler<T, A>) -> Self {
        self.routes.push(Route::new(handler));
        self
    }

    /// Opens the database at start, for [`Context::store`](crate::Context::store) and idempotency keys.
    #[cfg(feature = "store")]
    pub fn with_store(mut self) -> Self {
        self.has_store = true;
        self
    }

    /// Serves ordinary web pages beside `/mcp`, such as a checkout that a widget links to.
    ///
    /// They are behind the same address, rate and size guards, and are open to anyone: sign-in
    /// covers only `/mcp`.
    pub fn web_pages(mut self, pages: axum::Router<Site>) -> Self {
        self.web_pages = self.web_pages.merge(pages);
        self
    }

    /// Adds all the tools and web pages of another server.
    pub fn merge(mut self, other: Server) -> Self {
        self.routes.extend(other.routes);
        self.has_store |= other.has_store;
        self.web_pages(other.web_pages)
    }

    /// `/mcp`, `/health` and the sign-in metadata, to merge or nest into an axum app.
    ///
    /// ```no_run
    /// # use widget_server::{Server, Settings};
    /// # async fn example(server: Server) -> Result<(), Box<dyn std::error::Error>> {
    /// let app = axum::Router::new().nest("/chat", server.router(Settings::from_env()?).await?);
    /// # Ok(()) }
    /// ```
    ///
    /// Serve the app with `into_make_service_with_connect_info::<SocketAddr>()`, or anonymous
    /// callers all share one rate limit. Logging and shutdown are the app's own: turn the `rmcp` log
    /// target off, since it logs whole messages.
    pub async fn router(self, settings: Settings) -> Result<axum::Router, StartError> {
        Ok(crate::http::router(self.start(&settings).await?, settings))
    }

    pub(crate) async fn start(self, settings: &Settings) -> Result<Service, StartError> {
        let mut routes: Vec<Route> = Vec::new();
        for route in self.routes {
            let route = route?;
            if routes.iter().any(|other| other.name == route.name) {
                return Err(StartError::DuplicateTool(route.name.into()));
            }
            routes.push(route);
        }
        let pages = load_pages(&mut routes, settings)?;

        #[cfg(feature = "auth")]
        let auth = crate::auth::Auth::set_up(settings, &mut routes)?;
        if settings.issuer.is_some() && !cfg!(feature = "auth") {
            return Err(StartError::SignIn(
                "an issuer is set, and the `auth` feature is off".into(),
            ));
        }
        if let Some(route) = routes.iter().find(|route| !route.info.scopes.is_empty())
            && settings.issuer.is_none()
            && !settings.without_sign_in
        {
            return Err(StartError::SignInOff(route.name.into()));
        }

        Ok(Service(Arc::new(Shared {
            info: Shared::info(self.name, self.version),
            tools: routes.iter().map(Shared::tool).collect(),
            routes: routes.into_iter().map(Arc::new).collect(),
            pages,
            supervisor: Supervisor::new(Duration::from_secs(settings.call_timeout.get().into())),
            #[cfg(feature = "auth")]
            auth,
            web_pages: self.web_pages,
            site: Site {
                url: (!settings.stdio).then(|| settings.base_url().into()),
                #[cfg(feature = "store")]
                database: match self.has_store {
                    true => Some(crate::store::Database::open(&settings.database).await?),
                    false => None,
                },
            },
        })))
    }
}

/// Points tools at their widgets, and checks that every page was built against the tools as they are.
fn load_pages(routes: &mut [Route], settings: &Settings) -> Result<Vec<Page>, StartError> {
    if routes.iter().all(|route| route.info.widget.is_none()) {
        return Ok(Vec::new());
    }
    // A page that no tool opens, such as a modal, is ours if all its tools are.
    let is_opened =
        |entry: &ManifestWidget| routes.iter().any(|it| it.info.widget == Some(&entry.name));
    let is_ours = |entry: &ManifestWidget| {
        is_opened(entry)
            || entry.tools.iter().all(|tool| routes.iter().any(|it| it.name == tool.name))
    };
    let pages = dist::load(settings.dist.as_deref(), is_ours)?;

    for Page { entry, .. } in &pages {
        for built in &entry.tools {
            let (tool, widget) = (built.name.clone(), entry.name.clone());
            let Some(Route { definition: ours, .. }) = routes.iter().find(|it| it.name == tool)
            else {
                return Err(StartError::MissingTool { tool, widget });
            };
            // A view repeats a tool that it believes to be read-only.
            if (&built.input_schema, &built.output_schema, &built.annotations)
                != (&ours.input_schema, &ours.output_schema, &ours.annotations)
            {
                return Err(StartError::StaleWidget { tool, widget });
            }
        }
    }
    for route in routes {
        let Some(widget) = route.info.widget else { continue };
        let missing =
            || StartError::MissingWidget { tool: route.name.into(), widget: widget.into() };
        let page = pages.iter().find(|page| page.entry.name == widget).ok_or_else(missing)?;
        route.definition.link_widget(&page.entry.uri);
    }
    Ok(pages)
}
