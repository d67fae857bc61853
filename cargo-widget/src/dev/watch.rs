//! From a changed file to the least that must be rebuilt.

use std::{
    collections::HashSet,
    fs,
    path::{Path, PathBuf},
    sync::{
        Arc, PoisonError,
        mpsc::{Receiver, channel},
    },
    time::Duration,
};

use anyhow::Result;
use notify::{RecommendedWatcher, RecursiveMode, Watcher};

use super::{Dev, jobs::Jobs};
use crate::{
    bundle::Mode,
    page::css,
    process::status,
    workspace::{WidgetBin, Workspace},
};

/// An editor's save is several events.
const SETTLE: Duration = Duration::from_millis(20);

/// The local packages' files. Changes wait here from before the first build, so that none is missed.
pub struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<PathBuf>,
    roots: HashSet<PathBuf>,
    outputs: [PathBuf; 2],
}

impl Watch {
    pub fn start(workspace: &Workspace, dist: PathBuf) -> Result<Self> {
        let (send, events) = channel();
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            event
                .into_iter()
                .filter(|it| !it.kind.is_access())
                .flat_map(|it| it.paths)
                .for_each(|path| _ = send.send(path));
        })?;
        let local = workspace.metadata.packages.iter().filter(|package| package.source.is_none());
        let roots = local
            .filter_map(|it| Some(it.manifest_path.parent()?.into()))
            .chain([workspace.root().into()])
            .collect();
        let mut watch = Self {
            watcher,
            events,
            roots,
            outputs: [workspace.metadata.target_directory.clone().into(), dist],
        };
        for root in watch.roots.clone() {
            watch.watcher.watch(&root, RecursiveMode::NonRecursive)?;
            fs::read_dir(root)?.flatten().try_for_each(|entry| watch.add(&entry.path()))?;
        }
        Ok(watch)
    }

    fn add(&mut self, path: &Path) -> notify::Result<()> {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_output = self.outputs.iter().any(|it| it == path)
            || ["target", "node_modules"].contains(&&*name);
        match path.is_dir() && !is_output && !name.starts_with('.') {
            true => self.watcher.watch(path, RecursiveMode::Recursive),
            false => Ok(()),
        }
    }

    /// Only a source file counts, since a failed start may itself write a database or a log.
    pub fn wait_for_an_edit(&mut self) {
        let is_source = |path: &PathBuf| {
            has_extension(path, &["css", "json", "rs", "toml"]) || css::picture_type(path).is_some()
        };
        while self.next_changes().is_some_and(|changed| !changed.iter().any(is_source)) {}
    }

    fn next_changes(&mut self) -> Option<HashSet<PathBuf>> {
        let first = self.events.recv().ok()?;
        std::thread::sleep(SETTLE);
        let changed: HashSet<PathBuf> = self.events.try_iter().chain([first]).collect();
        for path in &changed {
            if path.parent().is_some_and(|parent| self.roots.contains(parent)) {
                _ = self.add(path);
            }
        }
        Some(changed)
    }

    pub(super) fn drive(mut self, dev: Arc<Dev>, jobs: Jobs) {
        std::thread::spawn(move || {
            while let Some(changed) = self.next_changes() {
                dev.react(&changed, &jobs);
            }
        });
    }
}

impl Dev {
    fn react(&self, changed: &HashSet<PathBuf>, jobs: &Jobs) {
        let widgets = self.widgets().clone();
        let artifacts: Vec<_> = widgets
            .iter()
            .map(|bin| [Mode::Both, Mode::Draft].map(|mode| mode.artifact(&self.workspace, bin)))
            .collect();
        let changed: HashSet<PathBuf> = changed.iter().map(|path| real(path)).collect();
        let is_restyled = |bin: &&WidgetBin| {
            css::sources(&bin.stylesheet()).iter().any(|it| changed.contains(&real(it)))
        };
        for bin in widgets.iter().filter(is_restyled) {
            let restyle =
                |css| self.stage.update(|state| _ = state.styles.insert(bin.name.clone(), css));
            self.report(
                &format!("styles of {}", bin.name),
                bin.css().map(restyle).inspect(|()| status("Restyled", &bin.name)),
            );
            _ = jobs.release.send(false);
        }
        if changed.iter().any(|path| path.starts_with(real(&self.workspace.root().join("cases")))) {
            self.stage.update(|_| {});
        }

        // A failed build's list of sources is out of date, and may lack the file that mends it.
        let has_failed = |job: &str| {
            let is_source = |path: &PathBuf| has_extension(path, &["json", "rs"]);
            self.stage.state.borrow().errors.contains_key(job) && changed.iter().any(is_source)
        };
        let affects = |artifact: &PathBuf| {
            changed.iter().any(|it| it.ends_with("Cargo.toml"))
                || sources_of(artifact).any(|it| changed.contains(&it))
        };
        let server_is_affected = self.server.as_ref().is_some_and(|server| affects(&server.binary));
        let affected: Vec<usize> =
            (0..artifacts.len()).filter(|index| artifacts[*index].iter().any(affects)).collect();

        // Others' drafts are out of date now, and the release build will bring their pages.
        let on_screen = self.on_screen();
        self.stage.state.send_if_modified(|state| {
            affected
                .iter()
                .filter(|index| **index != on_screen)
                .for_each(|index| _ = state.drafts.remove(&widgets[*index].name));
            false
        });
        if affected.contains(&on_screen) || has_failed("draft") {
            _ = jobs.draft.send(on_screen);
        }
        // Asking cargo takes a moment, so an edit to a file that a build has read does not.
        let is_unexplained = affected.is_empty() && !server_is_affected;
        let is_new = |path: &PathBuf| {
            path.is_dir()
                || path.ends_with("Cargo.toml")
                || is_unexplained && has_extension(path, &["rs"])
        };
        if changed.iter().any(is_new) && self.find_new_widgets() {
            _ = jobs.release.send(true);
        }
        // A changed contract needs new pages before its server will start.
        if !affected.is_empty() || has_failed("draft") || has_failed("release") {
            _ = jobs.release.send(server_is_affected);
        } else if server_is_affected || has_failed("server") {
            _ = jobs.server.send(());
        }
    }

    /// Gives whether there are any.
    fn find_new_widgets(&self) -> bool {
        let found = self.workspace.reload().and_then(|it| it.widgets(&self.build.package));
        let mut known = self.widgets.write().unwrap_or_else(PoisonError::into_inner);
        let mut new = found.unwrap_or_default();
        new.retain(|bin| known.iter().all(|other| other.name != bin.name));
        new.iter().for_each(|bin| status("Found", format!("the new widget {}", bin.name)));
        known.extend_from_slice(&new);
        !new.is_empty()
    }
}

/// The one path of a file that has several, if the file is still there.
fn real(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|it| own == *it))
}

/// The local files that cargo built an artifact from, as it lists them for `make`.
fn sources_of(artifact: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let rule =
        fs::read_to_string(artifact.with_extension("d")).unwrap_or_default().replace("\\ ", "\0");
    let files = rule.split_whitespace().skip(1).map(|file| PathBuf::from(file.replace('\0', " ")));
    files.map(|file| real(&file)).collect::<Vec<_>>().into_iter()
}
