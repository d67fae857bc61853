//! The builder that collects tools and checks them against `dist/`.

use std::path::Path;

use widget_protocol::{ManifestWidget, Tool};

use crate::{
    Service, StartError,
    dist::{self, Page},
    reply,
    route::Route,
};

/// A set of tools, not yet serving.
#[must_use]
pub struct Server {
    pub(crate) name: String,
    version: String,
    routes: Vec<Result<Route, StartError>>,
}

impl Server {
    /// A server that introduces itself by `name`.
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), version: "0.0.0".into(), routes: Vec::new() }
    }

    /// Sets the version that it reports, typically `env!("CARGO_PKG_VERSION")`.
    pub fn version(mut self, version: &str) -> Self {
        self.version = version.into();
        self
    }

    /// Adds a tool. The type of the handler's argument says which.
    ///
    /// The handler runs only on arguments that fit the tool's schema.
    pub fn tool<T, F, Fut>(mut self, handler: F) -> Self
    where
        T: Tool,
        F: Fn(T) -> Fut + Send + Sync + 'static,
        Fut: Future<Output = reply::Result<T>> + Send + 'static,
    {
        self.routes.push(Route::new(handler));
        self
    }

    /// Adds all the tools of another server.
    pub fn merge(mut self, other: Server) -> Self {
        self.routes.extend(other.routes);
        self
    }

    /// Reads the widgets' pages from `dist`, which need not exist if no tool has a widget.
    pub fn build(self, dist: impl AsRef<Path>) -> Result<Service, StartError> {
        let mut routes: Vec<Route> = Vec::new();
        for route in self.routes {
            let route = route?;
            if routes.iter().any(|other| other.definition.name == route.definition.name) {
                return Err(StartError::DuplicateTool(route.definition.name));
            }
            routes.push(route);
        }

        // A page is ours if it shares a tool with us: that takes in modals, which no tool opens.
        let is_ours = |entry: &ManifestWidget| {
            routes.iter().any(|route| {
                route.widget == Some(&entry.name)
                    || entry.tools.iter().any(|tool| tool.name == route.definition.name)
            })
        };
        let has_widgets = routes.iter().any(|route| route.widget.is_some());
        let pages = if has_widgets { dist::load(dist.as_ref(), is_ours)? } else { Vec::new() };
        for route in &mut routes {
            link(route, &pages)?;
        }
        Ok(Service::new(self.name, self.version, routes, pages))
    }
}

/// Points a tool at its widget, and checks that every page was built against the tool as it is.
fn link(route: &mut Route, pages: &[Page]) -> Result<(), StartError> {
    let tool = &mut route.definition;
    if let Some(widget) = route.widget {
        let missing =
            || StartError::MissingWidget { tool: tool.name.clone(), widget: widget.into() };
        let page = pages.iter().find(|page| page.entry.name == widget).ok_or_else(missing)?;
        tool.link_widget(&page.entry.uri);
    }
    let stale = pages.iter().find(|page| {
        page.entry.tools.iter().any(|built| {
            built.name == tool.name
                && (built.input_schema != tool.input_schema
                    || built.output_schema != tool.output_schema)
        })
    });
    stale.map_or(Ok(()), |page| {
        Err(StartError::StaleWidget { tool: tool.name.clone(), widget: page.entry.name.clone() })
    })
}
