//! `cargo widget test`.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use serde_json::json;

use crate::{
    browser::{Browser, Driver, Kind},
    build, dev, dist,
    preview::{self, Remote, Stage},
    process::{SELF, status},
    toolchain::{TARGET, Toolchain},
    workspace::Workspace,
};

#[derive(clap::Args)]
pub struct Options {
    /// Test this package, and not the workspace's default members
    #[arg(long, short, value_name = "NAME")]
    package: Vec<String>,
    /// The default is whichever is installed
    #[arg(long)]
    browser: Option<Kind>,
    /// Leave out the native tests
    #[arg(long)]
    wasm_only: bool,
    /// Then write pictures of the saved cases here: light and dark, wide and narrow
    #[arg(long, value_name = "FOLDER")]
    screenshots: Option<PathBuf>,
    /// Passed to each test binary, such as part of a test's name
    #[arg(last = true)]
    arguments: Vec<String>,
}

pub fn run(workspace: &Workspace, options: &Options) -> Result<()> {
    let driver = Driver::find(options.browser)?;
    let test = |what: &str, cargo: &mut Command, packages: &[String]| {
        status("Testing", what);
        let ended = cargo
            .args(packages.iter().map(|name| format!("--package={name}")))
            .arg("--")
            .args(&options.arguments)
            .status()?;
        ensure!(ended.success(), "the tests failed {what}");
        Ok(())
    };
    if !options.wasm_only {
        test("natively", workspace.cargo().arg("test"), &options.package)?;
    }

    let with_widgets =
        || workspace.widgets(&[]).map(|all| all.into_iter().map(|it| it.package).collect());
    let packages: Vec<String> =
        if options.package.is_empty() { with_widgets()? } else { options.package.clone() };
    let runner = json!([&*SELF, "test-runner"]);
    let mut cargo = Toolchain::find(workspace.root())?.cargo(workspace.root())?;
    cargo
        .args(["test", "--tests", "--no-fail-fast", "--target", TARGET])
        .arg(format!("--config=target.{TARGET}.runner={runner}"));
    cargo
        .env_remove(Kind::Firefox.variable())
        .env(driver.kind.variable(), &driver.path)
        .env("WASM_BINDGEN_USE_BROWSER", "1");
    // The runner's own limit, of 20 s for a whole binary, is soon reached on a slow machine.
    cargo.env(
        "WASM_BINDGEN_TEST_TIMEOUT",
        std::env::var_os("WASM_BINDGEN_TEST_TIMEOUT").unwrap_or("300".into()),
    );
    test("in the browser", &mut cargo, &packages)?;

    options.screenshots.as_ref().map_or(Ok(()), |folder| {
        screenshots(workspace, &options.package, &driver, folder).context("taking screenshots")
    })
}

fn screenshots(
    workspace: &Workspace,
    packages: &[String],
    driver: &Driver,
    folder: &Path,
) -> Result<()> {
    let dist = build::run(workspace, &build::Options::of(packages))?;
    let start =
        || dev::Server::start(&dev::Server::compile(workspace)?, &dist, &["--port=0".into()]);
    let server = workspace.server_url().is_none().then(start).transpose()?;
    let url =
        server.as_ref().map_or(workspace.server_url().unwrap_or_default(), |it| &it.url).to_owned();
    let stage = Stage::new(
        &url,
        Some(Remote::new(&url)?),
        dist::read(&dist)?,
        workspace.root().join("cases"),
    );
    let cases = stage.cases()?;
    ensure!(
        !cases.is_empty(),
        "there are no saved cases. Save one in the preview of `cargo widget dev`"
    );
    let (url, browser) = (preview::serve_headless(stage)?, Browser::start(driver)?);
    fs::create_dir_all(folder)?;
    for name in cases.iter().map(|case| &case.name) {
        for (theme, width) in [("light", "720"), ("dark", "720"), ("light", "360"), ("dark", "360")]
        {
            let page = reqwest::Url::parse_with_params(
                &url,
                [("case", &**name), ("theme", theme), ("width", width)],
            )?;
            if browser
                .report_of(page.as_str(), |_| {})
                .with_context(|| format!("opening the case {name}"))?["shown"]
                == true
            {
                let file = folder.join(format!("{name}-{theme}-{width}.png"));
                fs::write(&file, browser.screenshot("iframe")?)?;
                status("Wrote", file.display());
            }
        }
    }
    Ok(())
}
