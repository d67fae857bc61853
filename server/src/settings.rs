//! What an operator can set, by flag or environment.

use std::{net::IpAddr, num::NonZeroU32, path::PathBuf};

use clap::{CommandFactory, FromArgMatches, Parser};
use url::Url;

/// An MCP server, over Streamable HTTP at /mcp or over stdio.
#[derive(Clone, Parser)]
#[non_exhaustive]
pub struct Settings {
    /// The port to listen on; 0 takes any free one
    #[arg(long, env = "PORT", default_value_t = 3001)]
    pub port: u16,
    /// The address to listen on
    #[arg(long, env = "WIDGET_HOST", default_value = "127.0.0.1")]
    pub host: IpAddr,
    /// The URL that clients reach this server at, behind a tunnel or a public name
    #[arg(long, env = "WIDGET_PUBLIC_URL", value_name = "URL", value_parser = web_url)]
    pub public_url: Option<Url>,
    /// Another origin whose pages may call this server
    #[arg(long, env = "WIDGET_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',', value_parser = web_url)]
    pub allow_origin: Vec<Url>,
    /// Serve one client on standard input and output
    #[arg(long)]
    pub stdio: bool,
    /// The folder that `cargo widget build` wrote; by default the pages inside, or else dist
    #[arg(long, env = "WIDGET_DIST", value_name = "FOLDER")]
    pub dist: Option<PathBuf>,

    /// Seconds that a call may run without reporting progress, or a client may leave an answer unread
    #[arg(long, env = "WIDGET_CALL_TIMEOUT", value_name = "SECONDS", default_value = "55")]
    pub call_timeout: NonZeroU32,
    /// Requests a second from one caller, who may burst to four times as many
    #[arg(long, env = "WIDGET_RATE_LIMIT", value_name = "COUNT", default_value = "500")]
    pub rate_limit: NonZeroU32,
    /// The largest request, in bytes
    #[arg(long, env = "WIDGET_MAX_BODY", value_name = "BYTES", default_value_t = 4 << 20)]
    pub max_body: usize,

    /// An SQLite file, or a postgres:// URL
    #[cfg(feature = "store")]
    #[arg(long, env = "WIDGET_DATABASE", hide_env_values = true, default_value = "widget.sqlite")]
    pub database: String,
    /// Megabytes that one conversation may add to the store in a day. One caller may add ten times that
    #[cfg(feature = "store")]
    #[arg(long, env = "WIDGET_STORAGE_LIMIT", value_name = "MB", default_value = "32")]
    pub storage_limit: NonZeroU32,

    /// Turns sign-in on: the OAuth issuer whose tokens are accepted
    #[arg(long, env = "WIDGET_ISSUER", value_name = "URL", conflicts_with_all = ["stdio", "without_sign_in"])]
    pub issuer: Option<String>,
    /// The audience that tokens must have, if it is not this server's URL
    #[arg(long, env = "WIDGET_AUDIENCE", requires = "issuer")]
    pub audience: Option<String>,
    /// The scopes that clients ask for at first; by default those that read-only tools need
    #[arg(
        long,
        env = "WIDGET_FIRST_SCOPES",
        value_name = "SCOPE",
        value_delimiter = ',',
        requires = "issuer"
    )]
    pub first_scopes: Vec<String>,
    /// Let anyone call the tools that need OAuth scopes, for local use
    #[arg(long, env = "WIDGET_WITHOUT_SIGN_IN")]
    pub without_sign_in: bool,

    /// The least severe level to log
    #[arg(long, env = "WIDGET_LOG", value_name = "LEVEL", default_value = "info")]
    pub log: tracing::level_filters::LevelFilter,
    /// Log a JSON object on each line
    #[arg(long, env = "WIDGET_LOG_JSON")]
    pub log_json: bool,
}

impl Settings {
    /// The environment's settings, for a program that has a command line of its own.
    pub fn from_env() -> Result<Self, clap::Error> {
        Self::try_parse_from([""])
    }

    /// Ends the public URL with the path that the server is nested under, unless it does already.
    pub(crate) fn add_prefix(&mut self, prefix: &str) {
        let base = self.base_url();
        if !base.ends_with(prefix) {
            self.public_url = Url::parse(&(base + prefix)).ok();
        }
    }

    /// The URL of `/mcp`, as clients know it.
    pub(crate) fn endpoint(&self) -> String {
        self.base_url() + "/mcp"
    }

    pub(crate) fn base_url(&self) -> String {
        match &self.public_url {
            Some(url) => {
                url.origin().ascii_serialization()
                    + url.path().trim_end_matches('/').trim_end_matches("/mcp")
            }
            None => format!("http://{}", std::net::SocketAddr::new(self.host, self.port)),
        }
    }
}

impl Default for Settings {
    /// The defaults, whatever the environment says.
    fn default() -> Self {
        let matches = Self::command().mut_args(|setting| setting.env(None)).get_matches_from([""]);
        Self::from_arg_matches(&matches).expect("every setting has a default")
    }
}

pub(crate) fn is_loopback(host: &str) -> bool {
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}

fn web_url(text: &str) -> Result<Url, &'static str> {
    let is_plain = |url: &Url| url.query().is_none() && url.fragment().is_none();
    let url = Url::parse(text)
        .ok()
        .filter(|url| matches!(url.scheme(), "http" | "https") && is_plain(url));
    url.ok_or("write it like https://example.com")
}
