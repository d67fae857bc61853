//! A ledger's driver, its host and its user, and what must hold between them.

use std::{collections::BTreeSet, rc::Rc};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde_json::{Value, json};
use widget_core::{
    HostError, Result,
    ledger::{Backlog, CallId, Event, Expected, Ledger, Route, Shape, Source, Write},
};
use widget_protocol::wire::message::{CallTool, ToolResult};

use crate::{
    server::{LISTS, Server, write_id},
    view::{List, Tick},
};

/// What a ledger may hold beside the writes that wait and the calls that run.
const SPARE: usize = 20;

/// How often each fate has met a write. Runs in which one is rare prove little.
#[derive(Clone, Copy, Debug, Default)]
pub struct Counts {
    pub saved: u32,
    pub failed: u32,
    pub replayed: u32,
    pub lost: u32,
}

/// A call on its way, and what the server answered, once it has.
struct Flight(CallId, Value, Option<Value>);

pub struct World {
    seed: u64,
    rng: StdRng,
    now: f64,
    counts: Counts,
    remounts: bool,
    server: Server,

    // The host.
    routes: &'static [Route],
    echoes: bool,
    flights: Vec<Flight>,
    last_reply: Option<(CallId, Value)>,
    /// The newest real result, which a remount replays.
    opening: Value,

    // The view.
    ledger: Ledger<Value>,
    shape: Rc<dyn Shape<Value>>,
    polls: bool,
    shown: Value,
    is_flagged: bool,
    journal: Vec<Value>,
    last_write: u64,
    /// Writes that have been neither confirmed nor reported.
    owed: BTreeSet<u64>,
}

impl World {
    pub fn new(seed: u64, counts: Counts) -> Self {
        let (mut rng, server) = (StdRng::seed_from_u64(seed), Server::default());
        let polls: bool = rng.random();
        let mut world = Self {
            seed,
            now: 0.0,
            counts,
            remounts: true,
            routes: if rng.random() { &[Route::Bridge] } else { &[Route::Bridge, Route::Globals] },
            echoes: rng.random(),
            flights: Vec::new(),
            last_reply: None,
            opening: server.read(LISTS[0]),
            ledger: Ledger::default(),
            shape: Rc::new(List { interval: polls.then_some(3000.0) }),
            polls,
            shown: Value::Null,
            is_flagged: false,
            journal: Vec::new(),
            last_write: 0,
            owed: BTreeSet::new(),
            server,
            rng,
        };
        world.remount();
        world
    }

    pub fn without_remounts(self) -> Self {
        Self { remounts: false, ..self }
    }

    pub fn step(&mut self) {
        let list = *LISTS.choose(&mut self.rng).unwrap();
        match self.rng.random_range(0..100) {
            0..14 => self.write(),
            14..68 => self.move_a_call(),
            68..82 => {
                let longest = if self.rng.random_bool(0.1) { 200_000.0 } else { 1500.0 };
                let span = self.rng.random_range(0.0..longest);
                self.wait(span);
            }
            82..88 => {
                self.opening = self.server.read(list);
                self.open();
            }
            88..91 => {
                self.server.change(list);
                if !self.polls {
                    self.tell(Ledger::handle_change_elsewhere);
                }
            }
            91..94 => {
                let is_in_sight = self.rng.random_bool(0.7);
                self.tell(|ledger, now| ledger.handle_sight(is_in_sight, now));
            }
            94..97 => {
                if let Some((id, data)) = self.last_reply.clone() {
                    self.tell(|ledger, now| ledger.handle_reply(id, Ok(result(&data)), now));
                }
            }
            97 if self.remounts => self.tear_down(),
            _ if self.remounts => self.remount(),
            _ => {}
        }
        let seed = self.seed;
        if self.flights.is_empty() {
            assert_eq!(self.shown["list"], self.opening["list"], "seed {seed}: a result was lost");
        }
        let held = self.ledger.footprint();
        assert!(held <= self.owed.len() + self.flights.len() + SPARE, "seed {seed}: holds {held}");
    }

    /// Lets all calls through from now on, after which the view must show the truth.
    pub fn settle(mut self) -> Counts {
        self.tell(|ledger, now| ledger.handle_sight(true, now));
        for _ in 0..70 {
            while !self.flights.is_empty() {
                let flight = self.flights.remove(0);
                self.answer(flight);
            }
            self.wait(1000.0);
        }
        let (seed, truth) = (self.seed, self.server.read(self.opening["list"].as_str().unwrap()));
        assert_eq!((&self.shown, self.is_flagged), (&truth, false), "seed {seed}");
        assert!(self.owed.is_empty(), "seed {seed}: {:?}", self.owed);
        self.counts
    }

    fn write(&mut self) {
        self.last_write += 1;
        self.owed.insert(self.last_write);
        let (list, is_idempotent) = (self.shown["list"].clone(), self.rng.random());
        let title = if is_idempotent { "set" } else { "add" };
        let call = Ok(CallTool::new(title, &json!({ "list": list, "id": self.last_write }), None));
        let (write, shape) =
            (Write { call, title, is_idempotent, change: Rc::new(Tick(list)) }, self.shape.clone());
        self.tell(|ledger, now| ledger.write(shape, write, now));
    }

    /// Calls overtake each other, and each may be lost on the way there or back.
    fn move_a_call(&mut self) {
        if self.flights.is_empty() {
            return;
        }
        let index = self.rng.random_range(0..self.flights.len());
        let Flight(id, call, data) = self.flights.remove(index);
        match self.rng.random_range(0..10) {
            0 => self.end(id, Err(HostError::TimedOut)),
            1 if data.is_none() => self.end(id, Ok(ToolResult(json!({ "isError": true })))),
            2..5 if data.is_none() => {
                let data = self.server.run(&call);
                self.flights.push(Flight(id, call, Some(data)));
            }
            _ => self.answer(Flight(id, call, data)),
        }
    }

    fn answer(&mut self, Flight(id, call, data): Flight) {
        let data = data.unwrap_or_else(|| self.server.run(&call));
        let echoes_first = self.rng.random();
        if self.echoes && echoes_first {
            self.announce_result(&data);
        }
        self.end(id, Ok(result(&data)));
        if self.echoes && !echoes_first {
            self.announce_result(&data);
        }
        self.last_reply = Some((id, data));
    }

    fn end(&mut self, id: CallId, reply: Result<ToolResult<Value>>) {
        self.tell(|ledger, now| ledger.handle_reply(id, reply, now));
    }

    fn open(&mut self) {
        self.announce_input(&json!({ "list": self.opening["list"] }));
        self.announce_result(&self.opening.clone());
    }

    fn announce_input(&mut self, input: &Value) {
        for route in self.routes {
            self.tell(|ledger, now| ledger.handle_input(input.clone(), *route, now));
        }
    }

    fn announce_result(&mut self, data: &Value) {
        for route in self.routes {
            self.tell(|ledger, now| ledger.handle_result(result(data), *route, now));
        }
    }

    fn tear_down(&mut self) {
        self.tell(|ledger, _| ledger.handle_teardown());
        (0..self.rng.random_range(0..10)).for_each(|_| self.move_a_call());
        self.tell(|ledger, _| ledger.close());
        self.remount();
    }

    /// Only the journal outlives a view. Its last calls may still reach the server.
    fn remount(&mut self) {
        for Flight(_, call, data) in std::mem::take(&mut self.flights) {
            if data.is_none() && self.rng.random() {
                self.server.run(&call);
            }
        }
        self.now += *[100.0, 100.0, 600_000.0].choose(&mut self.rng).unwrap();
        (self.ledger, self.last_reply) = (Ledger::default(), None);
        let (shape, journal) = (self.shape.clone(), self.journal.clone());
        let tool =
            Expected { fits: |data: &Value| data["list"].is_string(), read_only: Some("show") };
        self.tell(|ledger, now| ledger.expect(tool, now));
        self.tell(|ledger, now| ledger.add_replica(shape, Source::Opening, now));
        self.open();
        self.tell(|ledger, now| ledger.restore(journal, now));
        self.counts.replayed += self.owed.len() as u32;
    }

    fn wait(&mut self, span: f64) {
        let end = self.now + span;
        while let Some(wake) = self.ledger.poll_timeout().filter(|wake| *wake <= end) {
            self.now = self.now.max(wake);
            self.tell(Ledger::handle_timeout);
        }
        self.now = end;
    }

    fn tell(&mut self, news: impl FnOnce(&mut Ledger<Value>, f64)) {
        news(&mut self.ledger, self.now);
        let mut inputs = Vec::new();
        while let Some(event) = self.ledger.poll_event() {
            match event {
                Event::Call(id, call) => {
                    let call = call.unwrap().0;
                    inputs.extend(self.echoes.then(|| call["arguments"].clone()));
                    self.flights.push(Flight(id, call, None));
                    let writes = self.flights.iter().filter_map(|it| write_id(&it.1));
                    assert!(writes.count() <= 1, "seed {}: two writes at once", self.seed);
                }
                Event::Backlog => self.account(self.ledger.backlog()),
                Event::Show(_, standing) => {
                    let data = standing.snapshot.unwrap();
                    self.shown = data.downcast_ref::<Value>().unwrap().clone();
                    standing.changes.iter().for_each(|change| change.guess(&mut self.shown));
                    self.is_flagged = standing.is_saving || standing.error.is_some();
                }
                _ => {}
            }
        }
        inputs.iter().for_each(|input| self.announce_input(input));
    }

    /// A write leaves the journal only when it has been made, or the user is told of it.
    fn account(&mut self, Backlog { journal, failure, lost }: Backlog<Value>) {
        let id_of = |entry: &Value| write_id(&entry["call"]).unwrap();
        let waiting: BTreeSet<u64> = journal[lost.len()..].iter().map(id_of).collect();
        for id in self.owed.difference(&waiting) {
            if lost.iter().any(|entry| id_of(&entry.0) == *id) {
                self.counts.lost += 1;
            } else if self.server.runs.contains_key(id) {
                self.counts.saved += 1;
            } else {
                assert!(failure.is_some(), "seed {}: write {id} was dropped", self.seed);
                self.counts.failed += 1;
            }
        }
        (self.owed, self.journal) = (waiting, journal);
    }
}

fn result(data: &Value) -> ToolResult<Value> {
    ToolResult(json!({ "structuredContent": data }))
}
