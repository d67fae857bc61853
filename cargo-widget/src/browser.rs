//! A headless browser, through WebDriver.

use std::{
    net::TcpListener,
    path::PathBuf,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

use anyhow::{Context, Result, bail, ensure};
use base64::{Engine, prelude::BASE64_STANDARD};
use reqwest::Method;
use serde_json::{Value, json};

use crate::{
    children::Running,
    process::{RUNTIME, interrupted},
    toolchain::{cache, conda_install},
};

/// The page gets this long between signs of progress.
const PATIENCE: Duration = Duration::from_secs(300);

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Kind {
    Chrome,
    Firefox,
}

pub struct Driver {
    pub kind: Kind,
    pub path: PathBuf,
}

impl Kind {
    /// The variable that names its driver, which wasm-bindgen's test runner reads too.
    pub fn variable(self) -> &'static str {
        if self == Self::Chrome { "CHROMEDRIVER" } else { "GECKODRIVER" }
    }
}

impl Driver {
    pub fn find(wanted: Option<Kind>) -> Result<Self> {
        let kinds = wanted.map_or(vec![Kind::Chrome, Kind::Firefox], |kind| vec![kind]);
        let cached = cache("geckodriver")?;
        let installed = |kind: &Kind| {
            let name = kind.variable().to_lowercase();
            let named = std::env::var_os(kind.variable()).map(PathBuf::from);
            let path = named.or_else(|| {
                which::which(&name)
                    .or_else(|_| which::which_in(&name, Some(cached.join("bin")), &cached))
                    .ok()
            });
            path.map(|path| Self { kind: *kind, path })
        };
        if let Some(driver) = kinds.iter().find_map(installed) {
            return Ok(driver);
        }
        // ChromeDriver must match its browser's version, and geckodriver need not.
        let has_firefox =
            ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"]
                .iter()
                .any(|it| which::which(it).is_ok());
        if kinds.contains(&Kind::Firefox) && has_firefox {
            ensure!(
                which::which("micromamba").is_ok(),
                "Firefox needs its driver. Run `cargo install --locked geckodriver`"
            );
            conda_install(&cached, &["geckodriver"])?;
            return installed(&Kind::Firefox).context("geckodriver was not installed");
        }
        let command = match (std::env::consts::OS, kinds[0]) {
            ("linux", Kind::Chrome) => "sudo apt-get install chromium-driver",
            ("linux", Kind::Firefox) => "sudo apt-get install firefox-esr",
            ("macos", Kind::Chrome) => "brew install --cask google-chrome chromedriver",
            ("macos", Kind::Firefox) => "brew install firefox geckodriver",
            _ => "winget install Mozilla.Firefox",
        };
        bail!(
            "this needs a browser and its WebDriver. Run `{command}`, or name a driver in {}",
            kinds[0].variable()
        )
    }
}

pub struct Browser {
    session: String,
    client: reqwest::Client,
    _driver: Running,
}

impl Browser {
    pub fn start(driver: &Driver) -> Result<Self> {
        let port = TcpListener::bind("127.0.0.1:0")?.local_addr()?.port();
        let mut command = Command::new(&driver.path);
        command.arg(format!("--port={port}")).stdout(Stdio::null()).stderr(Stdio::null());
        // ChromeDriver obeys any page on localhost, as a widget is, that knows its address.
        let base = if driver.kind == Kind::Chrome {
            format!("/{:032x}", rand::random::<u128>())
        } else {
            String::new()
        };
        command.args((!base.is_empty()).then(|| format!("--url-base={base}")));
        let running = Running::start(&mut command)
            .with_context(|| format!("cannot run {}", driver.path.display()))?;
        let client = reqwest::Client::builder().no_proxy().timeout(PATIENCE).build()?;
        let mut browser = Self {
            session: format!("http://127.0.0.1:{port}{base}/session"),
            client,
            _driver: running,
        };

        let started = Instant::now();
        while std::net::TcpStream::connect(("127.0.0.1", port)).is_err() {
            ensure!(
                started.elapsed() < Duration::from_secs(20),
                "{} did not start",
                driver.path.display()
            );
            std::thread::sleep(Duration::from_millis(20));
        }
        // Chrome will not use its sandbox as root, as in a container. Anyone else keeps it.
        let mut flags = vec![
            "--headless",
            "--disable-dev-shm-usage",
            "--hide-scrollbars",
            "--window-size=1280,2400",
        ];
        flags.extend(is_root().then_some("--no-sandbox"));
        let options = match driver.kind {
            Kind::Chrome => json!({ "goog:chromeOptions": { "args": flags } }),
            Kind::Firefox => {
                json!({ "moz:firefoxOptions": { "args": ["-headless", "--width=1280", "--height=2400"] } })
            }
        };
        let session = browser
            .ask(Method::POST, "", json!({ "capabilities": { "alwaysMatch": options } }))
            .context("starting the browser")?;
        browser.session += &format!("/{}", session["sessionId"].as_str().unwrap_or_default());
        Ok(browser)
    }

    /// Opens one of the preview's pages, and gives the JSON that it puts in `#report`.
    pub fn report_of(&self, url: &str, mut on_progress: impl FnMut(&str)) -> Result<Value> {
        const READ: &str = "return ['progress', 'report'].map((id) => document.getElementById(id)?.textContent.trim() ?? '')";
        self.ask(Method::POST, "/url", json!({ "url": url }))?;
        let (mut last, mut since) = (String::new(), Instant::now());
        let mut stop = Box::pin(interrupted());
        loop {
            let [progress, report]: [String; 2] = serde_json::from_value(self.ask(
                Method::POST,
                "/execute/sync",
                json!({ "script": READ, "args": [] }),
            )?)?;
            if progress != last {
                on_progress(&progress);
                (last, since) = (progress, Instant::now());
            }
            if !report.is_empty() {
                let report: Value = serde_json::from_str(&report)?;
                return report["error"]
                    .as_str()
                    .map_or(Ok(report.clone()), |error| bail!("{error}"));
            }
            ensure!(since.elapsed() < PATIENCE, "the browser stopped making progress at {last:?}");
            // Returning, and not dying, is what closes the browser.
            ensure!(
                RUNTIME.block_on(async {
                    tokio::time::timeout(Duration::from_millis(100), &mut stop).await.is_err()
                }),
                "interrupted"
            );
        }
    }

    /// A PNG of the first element that a CSS selector matches.
    pub fn screenshot(&self, selector: &str) -> Result<Vec<u8>> {
        let found = self.ask(
            Method::POST,
            "/element",
            json!({ "using": "css selector", "value": selector }),
        )?;
        let id = found.as_object().and_then(|it| it.values().next()?.as_str()).unwrap_or_default();
        let png = self.ask(Method::GET, &format!("/element/{id}/screenshot"), Value::Null)?;
        Ok(BASE64_STANDARD.decode(png.as_str().unwrap_or_default())?)
    }

    fn ask(&self, method: Method, path: &str, body: Value) -> Result<Value> {
        let request = self.client.request(method, format!("{}{path}", self.session));
        let request = if body.is_null() { request } else { request.json(&body) };
        let mut reply: Value = RUNTIME.block_on(async { request.send().await?.json().await })?;
        let value = reply["value"].take();
        ensure!(value["error"].is_null(), "{}", value["message"].as_str().unwrap_or_default());
        Ok(value)
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        _ = self.ask(Method::DELETE, "", Value::Null);
    }
}

fn is_root() -> bool {
    #[cfg(unix)]
    return rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    false
}
