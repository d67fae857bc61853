//! Checks a server's tools against each other, the pages and the settings, and starts it.

use std::{sync::Arc, time::Duration};

use widget_protocol::{ManifestWidget, Schemas, ToolDefinition};

use crate::{
    Server, Settings, Site, StartError,
    audience::Audience,
    call::Supervisor,
    dist::{self, Page},
    route::Route,
    server::Extra,
    service::{Service, Shared},
};

type LoadPages = fn(&mut [Route], &Settings) -> Result<Vec<Page>, StartError>;

impl Server {
    pub(crate) async fn start(self, settings: &Settings) -> Result<Service, StartError> {
        self.start_with(settings, load_pages).await
    }

    pub(crate) async fn start_with(
        self,
        settings: &Settings,
        load_pages: LoadPages,
    ) -> Result<Service, StartError> {
        let parts = self.parts;
        let mut routes: Vec<Route> = Vec::new();
        for route in self.routes {
            let route = route(&())?;
            if routes.iter().any(|other| other.name == route.name) {
                return Err(StartError::DuplicateTool(route.name.into()));
            }
            routes.push(route);
        }
        #[cfg(feature = "store")]
        if parts.has_jobs {
            routes.extend(crate::jobs::routes()?);
        }
        let mut pages = load_pages(&mut routes, settings)?;
        for (name, extra) in parts.extras {
            add_extra(&mut routes, &mut pages, &name, extra)
                .ok_or(StartError::UnknownName(name))?;
        }

        #[cfg(feature = "auth")]
        let auth = crate::auth::Auth::set_up(settings, &mut routes, parts.scope_hierarchy)?;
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
            info: Shared::info(self.identity, parts.instructions, parts.beside.as_deref()),
            tools: routes.into_iter().map(Shared::listed).collect(),
            pages,
            beside: parts.beside,
            supervisor: Supervisor::new(Duration::from_secs(settings.call_timeout.get().into())),
            audience: Audience::new(),
            #[cfg(feature = "auth")]
            auth,
            has_sign_in: settings.issuer.is_some(),
            web_pages: parts.web_pages,
            site: Site {
                url: (!settings.stdio).then(|| settings.base_url().into()),
                #[cfg(feature = "store")]
                database: match parts.has_store {
                    true => Some(crate::store::Database::open(settings).await?),
                    false => None,
                },
            },
        })))
    }
}

/// Gives nothing if there is no tool or widget of this name.
fn add_extra(routes: &mut [Route], pages: &mut [Page], name: &str, extra: Extra) -> Option<()> {
    let route = routes.iter_mut().find(|route| route.name == name);
    match extra {
        Extra::ToolIcon(icon) => route?.icons.push(icon),
        Extra::ToolMeta(key, value) => merge(route?.definition.meta.entry(key), value),
        // A test's server has no pages.
        Extra::PageMeta(..) if pages.is_empty() => {}
        Extra::PageMeta(key, value) => {
            merge(pages.iter_mut().find(|it| it.entry.name == name)?.entry.meta.entry(key), value);
        }
    }
    Some(())
}

/// An object adds to one that is there, so that a key under `ui` does not cost a tool its widget.
fn merge(entry: serde_json::map::Entry, value: serde_json::Value) {
    match (entry.or_insert(serde_json::Value::Null), value) {
        (serde_json::Value::Object(known), serde_json::Value::Object(more)) => known.extend(more),
        (known, value) => *known = value,
    }
}

/// In one form, whichever release wrote them.
fn schemas(tool: &ToolDefinition) -> Schemas {
    Schemas { input: tool.input_schema.clone(), output: tool.output_schema.clone() }.portable()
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
            if (schemas(built), &built.annotations) != (schemas(ours), &ours.annotations) {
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
