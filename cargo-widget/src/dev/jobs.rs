//! The three kinds of rebuild. Each has a thread, so that a slow one holds up no other.

use std::{
    io,
    process::{Command, Stdio},
    sync::{
        Arc,
        mpsc::{Receiver, Sender, channel},
    },
    time::{Duration, Instant},
};

use anyhow::{Context, Result, ensure};

use super::{Dev, Server};
use crate::{
    bundle::{Bundler, Mode},
    children::Running,
    dist,
    preview::Remote,
    process::{CompileErrors, SELF, complain, status},
    workspace::WidgetBin,
};

/// A release build takes the cores that the next draft needs, so it waits for a pause in the edits.
const PAUSE: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Jobs {
    /// A quick build of the widget at this index.
    pub draft: Sender<usize>,
    /// `dist/` as it ships, and then the server. With `true`, at once.
    pub release: Sender<bool>,
    pub server: Sender<()>,
}

impl Jobs {
    pub fn start(dev: &Arc<Dev>) -> Result<Self> {
        let ((draft, drafts), (release, releases), (server, restarts)) =
            (channel(), channel(), channel());
        let jobs = Self { draft, release, server };
        let release = jobs.release.clone();
        let (for_drafts, for_releases, for_restarts, restart) =
            (dev.clone(), dev.clone(), dev.clone(), jobs.server.clone());
        std::thread::spawn(move || {
            for_drafts.report("draft", for_drafts.make_drafts(&drafts, &release))
        });
        std::thread::spawn(move || for_releases.make_releases(&releases, &restart));
        std::thread::spawn(move || {
            while let Ok(()) = restarts.recv() {
                restarts.try_iter().count();
                for_restarts.report("server", for_restarts.restart_server());
            }
        });
        Ok(jobs)
    }
}

impl Dev {
    /// Shows a job's error in the terminal and the page, or takes its last one away.
    pub(super) fn report(&self, job: &str, outcome: Result<()>) {
        let error = outcome.inspect_err(complain).err().map(|error| {
            match error.downcast_ref::<CompileErrors>() {
                Some(CompileErrors(errors)) if !errors.is_empty() => errors.clone(),
                Some(_) => "Cargo failed. The terminal has its message.".into(),
                None => format!("{error:#}"),
            }
        });
        if self.stage.state.borrow().errors.get(job) != error.as_ref() {
            self.stage.update(|state| {
                state.errors.remove(job);
                state.errors.extend(error.map(|error| (job.into(), error)));
            });
        }
    }

    fn make_drafts(&self, wanted: &Receiver<usize>, release: &Sender<bool>) -> Result<()> {
        let bundler = Bundler::new(&self.workspace)?;
        // The first edit would otherwise wait for every dependency to compile.
        _ = bundler.compile(&self.widget(self.on_screen()), Mode::Draft);
        status("Watching", "for edits");
        while let Ok(first) = wanted.recv() {
            let (bin, started) =
                (&self.widget(wanted.try_iter().last().unwrap_or(first)), Instant::now());
            let scripts = bundler
                .compile(bin, Mode::Draft)
                .and_then(|wasm| bundler.scripts(bin, &wasm, Mode::Draft));
            let publish = |scripts| {
                self.stage.update(|state| {
                    state.drafts.insert(bin.name.clone(), scripts);
                    state.page_revision += 1;
                    // Its errors were those of the source before this edit.
                    state.errors.remove("release");
                });
                status("Reloaded", format!("{} in {:.1?}", bin.name, started.elapsed()));
            };
            let is_mended =
                scripts.is_ok() && self.stage.state.borrow().errors.contains_key("draft");
            self.report("draft", scripts.map(publish));
            _ = is_mended.then(|| release.send(false));
        }
        Ok(())
    }

    /// The index of the widget that the preview last showed.
    pub(super) fn on_screen(&self) -> usize {
        let last_read = self.stage.state.borrow().last_read.clone();
        self.widgets().iter().position(|bin| Some(&bin.name) == last_read.as_ref()).unwrap_or(0)
    }

    /// A copy, so that no lock is held while it compiles.
    fn widget(&self, index: usize) -> WidgetBin {
        self.widgets()[index].clone()
    }

    fn make_releases(&self, wanted: &Receiver<bool>, restart: &Sender<()>) {
        while let Ok(mut is_urgent) = wanted.recv() {
            while let Ok(more) = wanted.recv_timeout(if is_urgent { Duration::ZERO } else { PAUSE })
            {
                is_urgent |= more;
            }
            // It would fail with the error that is on show already. Mending that asks for it again.
            if !is_urgent && self.stage.state.borrow().errors.contains_key("draft") {
                continue;
            }
            self.report("release", self.release().map(|()| _ = restart.send(())));
        }
    }

    /// In a process of its own, whose progress would only bury the drafts'.
    fn release(&self) -> Result<()> {
        let mut build = Command::new(&*SELF);
        build
            .current_dir(self.workspace.root())
            .args(["build", "--out"])
            .arg(&self.dist)
            .env("CARGO_TERM_QUIET", "true");
        build
            .args(self.build.package.iter().map(|name| format!("--package={name}")))
            .args(self.build.wasm_only.then_some("--wasm-only"));
        let mut build = Running::start(
            build.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()),
        )?;
        let said = io::read_to_string(build.stderr.take().context("the build has no output")?)?;
        ensure!(
            build.wait()?.success(),
            "the full build failed:\n{}",
            said.find("error").map_or(&*said, |start| &said[start..])
        );
        let pages = dist::read(&self.dist)?;
        self.stage.update(|state| {
            state.pages = pages;
            state.page_revision += 1;
            state.server_revision += 1;
        });
        status("Built", format!("{} as it ships", self.dist.display()));
        Ok(())
    }

    /// The last server runs on until the next has compiled.
    fn restart_server(&self) -> Result<()> {
        let Some(own) = &self.server else { return Ok(()) };
        Server::compile(&self.workspace)?;
        // Calls that are running get a moment to finish.
        let mut remote = crate::process::RUNTIME
            .block_on(async { tokio::time::timeout(PAUSE, self.stage.remote.write()).await.ok() });
        let url = own.start(&self.dist)?;
        if let Some(remote) = &mut remote {
            **remote = Some(Remote::new(&url)?);
        }
        self.stage.update(|state| state.server_revision += 1);
        status("Restarted", "the server");
        Ok(())
    }
}
