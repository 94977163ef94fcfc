//! A board that another server owns. Like a room, it is a core with no threads, sockets or clock.
//!
//! It keeps a copy of the present, and shows that to this server's connections. It answers the commands that need no
//! more, and passes the rest on to the owner.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Instant;

use lifeboard_protocol::event::CloseReason;
use lifeboard_protocol::{Command, Refusal};
use rustc_hash::FxHashMap;

use super::mirror::{Mirror, Update};
use crate::budget::{Budget, Job, Purpose};
use crate::game::query::queries;
use crate::game::{Answer, Moment, Work, check};
use crate::refuse::Refusable;
use crate::room::{
    Bookmark, Cue, Input, Interests, Layout, Line, Looks, NO_MEMORY_FOR_VIEWS, Output, Payer, Publisher,
    Replies, ReplyTo, Request, Response, Room, SessionId, Snapshots, Stats, Task,
};

/// All that has happened at the owner since its last dispatch. It is applied whole, before anything is shown.
pub(crate) struct Dispatch {
    /// `None` while no connection here watches the board.
    pub update: Option<Update>,
    pub layout: Layout,
    pub pace: Option<f64>,
    pub bookmark: Bookmark,
    pub cues: Vec<Cue>,
    /// For this server's sessions.
    pub outputs: Vec<Output>,
}

/// What is left of a room or a relay that has lost the board.
pub(crate) struct Remains {
    /// `None` if no picture of it would be true.
    mirror: Option<Mirror>,
    layout: Layout,
    pub watchers: Vec<(SessionId, Interests)>,
    /// What they have been told.
    pub bookmark: Option<Bookmark>,
    /// The frames and events that had yet to go out.
    pub outputs: Vec<Output>,
}

impl Remains {
    pub(crate) fn of_room(room: Room, now: Instant) -> Self {
        let bookmark = room.bookmark();
        let (game, publisher) = room.end();
        let mirror = game.map(|game| {
            let (seq, memory) = (game.seq(), Arc::clone(game.present().memory));
            Mirror::of(seq, game.into_world(), &memory)
        });
        let bookmark = mirror.is_some().then_some(bookmark);
        Self::of(now, mirror, publisher, bookmark)
    }

    fn of(
        now: Instant,
        mirror: Option<Mirror>,
        mut publisher: Publisher,
        bookmark: Option<Bookmark>,
    ) -> Self {
        let mut outputs = Vec::new();
        if let Some(mirror) = &mirror {
            publisher.broadcast_to_all(now, mirror.present(), &mut outputs);
        }
        Self {
            mirror,
            layout: publisher.layout(),
            watchers: publisher.watchers().collect(),
            bookmark,
            outputs,
        }
    }
}

/// One socket's commands. Replies must keep their order, so a command is answered here only if none is at the owner.
#[derive(Default)]
struct Commands {
    at_owner: usize,
    look: Option<(ReplyTo, Arc<Job>)>,
    /// Behind the look.
    waiting: VecDeque<Box<Request>>,
    /// The owner has yet to hear of its view.
    has_moved: bool,
}

pub(crate) struct Relay {
    mirror: Mirror,
    /// The mirror failed to follow an update.
    is_astray: bool,
    /// Why there is no owner to ask, if there is none.
    outage: Option<Refusal>,
    publisher: Publisher,
    pace: Option<f64>,
    bookmark: Option<Bookmark>,
    commands: FxHashMap<SessionId, Commands>,
    replies: Replies,
    snapshots: Snapshots,
    looks: Looks,
    stats: Arc<Stats>,
    forwarded: Vec<Input>,
    outputs: Vec<Output>,
}

impl Relay {
    pub(crate) fn new(now: Instant, memory: &Arc<Budget>, stats: Arc<Stats>) -> Self {
        let mirror = Mirror::empty(memory);
        Self {
            publisher: Publisher::new(now, mirror.present(), Layout::default()),
            mirror,
            is_astray: false,
            outage: None,
            pace: None,
            bookmark: None,
            commands: FxHashMap::default(),
            replies: Replies::default(),
            snapshots: Snapshots::new(now),
            looks: Looks::default(),
            stats,
            forwarded: Vec::new(),
            outputs: Vec::new(),
        }
    }

    /// Goes on showing a board as it last was.
    pub(crate) fn hold(&mut self, remains: Remains) {
        let Some(mirror) = remains.mirror else { return };
        self.mirror = mirror;
        self.publisher.set_layout(remains.layout);
        for (id, interests) in remains.watchers {
            self.publisher.add(id, interests);
        }
    }

    /// From now on, what would go to the owner is refused.
    pub(crate) fn refuse_with(&mut self, outage: Refusal) {
        self.outage = Some(outage);
    }

    pub(crate) fn into_remains(self, now: Instant) -> Remains {
        for (_, job) in self.commands.values().filter_map(|commands| commands.look.as_ref()) {
            job.cancel();
        }
        Remains::of(now, (!self.is_astray).then_some(self.mirror), self.publisher, self.bookmark)
    }

    /// What the driver must do, in order. Take it after every call.
    pub(crate) fn take_outputs(&mut self) -> Vec<Output> {
        std::mem::take(&mut self.outputs)
    }

    /// What the owner must be sent, in order.
    pub(crate) fn take_forwarded(&mut self) -> Vec<Input> {
        std::mem::take(&mut self.forwarded)
    }

    /// After an error, call only [`Self::into_remains`].
    pub(crate) fn hear(
        &mut self,
        Dispatch { update, layout, pace, bookmark, cues, outputs }: Dispatch,
    ) -> Refusable<()> {
        match update {
            Some(update) => self.mirror.follow(update).inspect_err(|_| self.is_astray = true)?,
            None => self.mirror = Mirror::empty(self.mirror.present().memory),
        }
        self.pace = pace;
        self.bookmark = Some(bookmark);
        self.publisher.set_layout(layout);
        for cue in cues {
            self.publisher.follow(cue);
        }
        for output in outputs {
            match &output {
                Output::Deliver(id, reply) => {
                    self.note_answered(*id, reply.permits.len());
                    self.publisher.catch_up(*id, self.mirror.present(), &mut self.outputs);
                }
                Output::Settled(id, _) => self.note_answered(*id, 1),
                Output::Forget(id) => self.forget(*id),
                _ => {}
            }
            self.outputs.push(output);
        }
        Ok(())
    }

    fn note_answered(&mut self, id: SessionId, count: usize) {
        self.commands
            .entry(id)
            .and_modify(|commands| commands.at_owner = commands.at_owner.saturating_sub(count));
    }

    fn forget(&mut self, id: SessionId) {
        self.commands.remove(&id);
        self.replies.forget(id);
    }

    pub(crate) fn handle(&mut self, input: Input) {
        match input {
            Input::Request(id, request) => {
                self.commands.entry(id).or_default().waiting.push_back(request);
                self.start_commands(id);
            }
            Input::LookDone(id, response) => {
                self.looks.end(id);
                self.finish_look(id, *response);
            }
            Input::RepliesRead(id, bytes) => {
                self.replies.note_read(id, bytes);
                self.forward(input);
            }
            Input::Leave(id) => self.leave(id),
            other => self.forward(other),
        }
    }

    fn leave(&mut self, id: SessionId) {
        self.publisher.remove(id);
        if let Some((_, job)) = self.commands.get_mut(&id).and_then(|commands| commands.look.take()) {
            job.cancel();
        }
        self.start_commands(id);
        self.forward(Input::Leave(id));
    }

    fn forward(&mut self, input: Input) {
        let Some(outage) = self.outage.clone() else {
            if let Input::Request(id, _) = input {
                self.note_forwarded(id);
            }
            return self.forwarded.push(input);
        };
        match input {
            Input::Join(id, join) if !join.resumes => {
                self.outputs.extend([Output::Verdict(id, Err(outage)), Output::Forget(id)]);
            }
            Input::Visit(id, _, request) => {
                let refusal = if let Task::Refused(own) = request.task { own } else { outage };
                self.outputs.extend([Output::Answer(id, Box::new(Err(refusal))), Output::Forget(id)]);
            }
            Input::Request(id, request) => {
                let result = match (request.task, &request.reply_to) {
                    // Otherwise every move of the pointer would bring an error.
                    (Task::Command(Command::Cursor(_)), ReplyTo::Socket(None, _)) => {
                        Ok(Response::Plain(Box::new(Answer::plain())))
                    }
                    (Task::Refused(own), _) => Err(own),
                    _ => Err(outage),
                };
                self.reply(id, request.reply_to, result);
            }
            Input::Leave(id) => {
                self.forget(id);
                self.outputs.push(Output::Forget(id));
            }
            _ => {}
        }
    }

    fn note_forwarded(&mut self, id: SessionId) {
        let commands = self.commands.entry(id).or_default();
        commands.at_owner += 1;
        if std::mem::take(&mut commands.has_moved) {
            self.forwarded.push(Input::ViewMoved(id, self.publisher.interests(id).map(|(_, view)| view)));
        }
    }

    fn start_commands(&mut self, id: SessionId) {
        while let Some(commands) = self.commands.get_mut(&id).filter(|commands| commands.look.is_none())
            && let Some(request) = commands.waiting.pop_front()
        {
            let is_free = commands.at_owner == 0 && !self.replies.is_backed_up(id);
            match is_free.then(|| self.start_here(id, &request)).flatten() {
                Some(Ok(work)) => self.proceed(id, request.reply_to, work),
                Some(Err(refusal)) => self.reply(id, request.reply_to, Err(refusal)),
                None => self.forward(Input::Request(id, request)),
            }
        }
    }

    /// `None` if the command is one for the owner.
    fn start_here(&mut self, id: SessionId, request: &Request) -> Option<Refusable<Work>> {
        let (Task::Command(command), None) = (&request.task, &request.manner.once) else { return None };
        let (wants, _) = self.publisher.interests(id)?;
        let present = Moment::Present(self.mirror.present());
        Some(match command {
            Command::View(area) => check::view_rect(*area).map(|view| {
                self.publisher.change(id, wants, Some(view));
                self.commands.entry(id).or_default().has_moved = true;
                Work::acknowledged()
            }),
            Command::Resync => {
                self.stats.resyncs.add(1);
                self.publisher.start_afresh(id);
                Ok(Work::acknowledged())
            }
            Command::Overview(wanted) if wanted.seq.is_none() => queries::overview(present, wanted),
            Command::Bounds => queries::bounds(present),
            _ => return None,
        })
    }

    fn proceed(&mut self, id: SessionId, reply_to: ReplyTo, work: Work) {
        let job = Job::new(self.mirror.present().memory, Purpose::Looking);
        match work {
            Work::Done(answer) => return self.reply(id, reply_to, Ok(Response::Plain(answer))),
            Work::Edit(..) => return self.reply(id, reply_to, Err(refusal!(Busy, "a relay makes no edits"))),
            Work::Look(look) => self.add_look(id, Arc::clone(&job), look),
            Work::LookAtSnapshot(look) => self.snapshots.wait(id, look),
        }
        self.commands.entry(id).or_default().look = Some((reply_to, job));
    }

    fn add_look(
        &mut self,
        id: SessionId,
        job: Arc<Job>,
        look: impl FnOnce(&Job) -> Refusable<Answer> + Send + 'static,
    ) {
        let wants = self.publisher.interests(id).map(|(wants, _)| wants);
        // Only the owner knows the players. These looks are all short, and go in the order that they came.
        self.looks.add((id, Payer::new(0, None)), job, wants, look);
    }

    fn finish_look(&mut self, id: SessionId, response: Refusable<Response>) {
        if let Some((reply_to, _)) = self.commands.get_mut(&id).and_then(|commands| commands.look.take()) {
            self.reply(id, reply_to, response);
            self.start_commands(id);
        }
    }

    fn reply(&mut self, id: SessionId, reply_to: ReplyTo, result: Refusable<Response>) {
        let board = self.mirror.present();
        self.replies.push(id, reply_to, result, (board.seq, board.world.generation), 0);
        for released in self.replies.release(0) {
            released.send(&mut self.publisher, board, &mut self.outputs);
        }
    }

    /// When to call [`Self::poll`], if nothing comes in first.
    pub(crate) fn deadline(&self, now: Instant) -> Option<Instant> {
        self.snapshots
            .deadline()
            .into_iter()
            .chain(self.publisher.deadline(now, self.mirror.present().seq))
            .min()
    }

    /// Sends out whatever is due.
    pub(crate) fn poll(&mut self, now: Instant) {
        self.serve_snapshots(now);
        self.looks.start(now, &Line::new(now), &mut self.outputs);
        while let Some(id) = self.publisher.watcher_to_shed(self.mirror.present()) {
            self.outputs.push(Output::Disconnect(id, CloseReason::TooSlow, NO_MEMORY_FOR_VIEWS.into()));
            self.leave(id);
        }
        let board = self.mirror.present();
        self.publisher.note_pace(self.pace, board);
        self.publisher.broadcast(now, board, &mut self.outputs);
        self.publisher.serve_awaiting(board, &mut self.outputs);
        self.stats.connections.set(self.publisher.watchers().len());
        self.stats.memory.set(board.world.life.memory());
    }

    fn serve_snapshots(&mut self, now: Instant) {
        let Some((snapshot, looks)) = self.snapshots.serve(now, self.mirror.present()) else { return };
        for (id, look) in looks {
            let Some((_, job)) = self.commands.get(&id).and_then(|commands| commands.look.as_ref()) else {
                continue;
            };
            match snapshot.clone() {
                Ok(snapshot) => self.add_look(id, Arc::clone(job), |job| look(snapshot, job)),
                Err(refusal) => self.finish_look(id, Err(refusal)),
            }
        }
    }
}
