//! Paging the orders in from the server.

use explorer::tools::{GetOrders, Orders};
use leptos::{prelude::*, task::spawn_local};
use widget_core::{Host, HostError, Result, use_host};

/// Pages that are on their way at once.
const AT_ONCE: u32 = 4;

#[derive(Clone, Copy)]
pub struct Loader {
    host: Host,
    pub orders: RwSignal<Orders>,
    /// Pages that have come, and pages in all.
    progress: RwSignal<(u32, u32)>,
    pub error: RwSignal<Option<String>>,
}

impl Loader {
    pub fn start() -> Self {
        let loader = Self {
            host: use_host(),
            orders: RwSignal::default(),
            progress: RwSignal::new((0, 1)),
            error: RwSignal::new(None),
        };
        loader.resume();
        loader
    }

    /// Goes on from the first page that is missing.
    pub fn resume(self) {
        self.error.set(None);
        spawn_local(async move {
            self.error.set(self.load().await.err().map(|error| error.to_string()));
            self.orders.notify();
        });
    }

    pub fn is_done(self) -> bool {
        let (loaded, pages) = self.progress.get();
        loaded >= pages
    }

    async fn load(self) -> Result<()> {
        let mut asked = std::collections::VecDeque::new();
        loop {
            let (loaded, pages) = self.progress.get_untracked();
            for page in loaded + asked.len() as u32..pages.min(loaded + AT_ONCE) {
                let (reply, replied) = futures::channel::oneshot::channel();
                spawn_local(async move {
                    _ = reply.send(self.host.call_tool(&GetOrders { page }).await)
                });
                asked.push_back(replied);
            }
            let Some(next) = asked.pop_front() else { return Ok(()) };
            let page = next.await.or(Err(HostError::Closed))??;
            self.orders
                .write_untracked()
                .append(page.orders)
                .ok_or(HostError::Undecodable("a page's lists do not match".into()))?;
            self.progress.set((loaded + 1, page.pages));
            // The view goes over all the orders each time, so it is told only when they have doubled.
            if (loaded + 1).is_power_of_two() {
                self.orders.notify();
            }
        }
    }
}
