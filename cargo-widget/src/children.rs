//! The long-running programs that this one starts, and how `dev` takes them with it when it stops.

use std::{
    io,
    ops::{Deref, DerefMut},
    process::{Child, Command},
    sync::{Mutex, MutexGuard, PoisonError},
};

enum Supervision {
    /// Children share our process group, so the terminal's Ctrl-C reaches them.
    Off,
    /// Each child leads a group, with all that it starts.
    On(Vec<u32>),
    Stopped,
}

static SUPERVISION: Mutex<Supervision> = Mutex::new(Supervision::Off);

fn supervision() -> MutexGuard<'static, Supervision> {
    SUPERVISION.lock().unwrap_or_else(PoisonError::into_inner)
}

/// From now on, only [`stop_all`] stops children.
pub fn supervise() {
    *supervision() = Supervision::On(Vec::new());
}

/// Asks each child to end, with all that it has started, and lets no other start.
pub fn stop_all() {
    // Elsewhere, the console's own Ctrl-C reaches them.
    #[cfg_attr(not(unix), expect(unused_variables))]
    if let Supervision::On(groups) = std::mem::replace(&mut *supervision(), Supervision::Stopped) {
        #[cfg(unix)]
        for group in groups.into_iter().filter_map(|id| rustix::process::Pid::from_raw(id as i32)) {
            _ = rustix::process::kill_process_group(group, rustix::process::Signal::TERM);
        }
    }
}

/// A program that is stopped when this is dropped.
pub struct Running(Child);

impl Running {
    /// Starts a program that never ends by itself. It stays in our group, so that no signal spares it.
    pub fn start_in_our_group(command: &mut Command) -> io::Result<Self> {
        match *supervision() {
            Supervision::Stopped => Err(io::ErrorKind::Interrupted.into()),
            _ => command.spawn().map(Self),
        }
    }

    pub fn start(command: &mut Command) -> io::Result<Self> {
        match &mut *supervision() {
            Supervision::Off => command.spawn().map(Self),
            Supervision::On(groups) => {
                #[cfg(unix)]
                std::os::unix::process::CommandExt::process_group(command, 0);
                command.spawn().inspect(|child| groups.push(child.id())).map(Self)
            }
            Supervision::Stopped => Err(io::ErrorKind::Interrupted.into()),
        }
    }
}

impl Deref for Running {
    type Target = Child;

    fn deref(&self) -> &Child {
        &self.0
    }
}

impl DerefMut for Running {
    fn deref_mut(&mut self) -> &mut Child {
        &mut self.0
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Supervision::On(groups) = &mut *supervision() {
            groups.retain(|id| *id != self.0.id());
        }
        _ = (self.0.kill(), self.0.wait());
    }
}
