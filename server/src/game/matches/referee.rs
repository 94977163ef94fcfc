//! A match's course: starting, joining, entering, the reveal, and the end of each round.

use std::time::Duration;

use lifeboard_engine::{Cells, Rect};
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::matches::{MatchGame, Phase, StartMatch, TOP_LEVEL};
use lifeboard_protocol::{Edges, PlayerId, Role, Settings};

use super::contest::{self, Lifespan};
use super::rules::{cells_of, pairs_of, speed_to_show};
use crate::format::{Edit, Match, Physics, PlayChange, PlaySettings, Rules, Seat};
use crate::game::edit::edits::{Revisit, revisit};
use crate::game::edit::preset;
use crate::game::game::{Author, Game};
use crate::game::{Work, check};
use crate::history::Past;
use crate::refuse::Refusable;

const MAX_BOTS: usize = 8;
/// The `kind` of the edits that a match makes by itself.
pub(super) const REFEREES_EDIT: &str = "match";

/// How soon everyone must hear of a change.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) enum News {
    Scores,
    Phase,
}

#[derive(Default)]
pub(crate) struct Referee {
    pub(in crate::game) current: Option<Match>,
    pub(in crate::game) has_unsaved: bool,
    pub news: Option<News>,
}

/// What a job has worked out for the match.
pub(crate) enum Move {
    Entry {
        bot: PlayerId,
        round: u32,
        cells: Cells,
    },
    Paint {
        bot: PlayerId,
        cells: Cells,
    },
    /// Of a contest's entries, by seat.
    Lifespans(Vec<Lifespan>),
}

impl Referee {
    pub(crate) fn current(&self) -> Option<&Match> {
        self.current.as_ref()
    }

    /// The scores carry the players' names.
    pub(crate) fn note_rename(&mut self) {
        self.news = self.news.or(self.current.as_ref().map(|_| News::Scores));
    }

    pub(super) fn required(&self) -> Refusable<&Match> {
        self.current()
            .ok_or_else(|| refusal!(NotFound, "there is no match on this board: `start_match` starts one"))
    }

    /// The match and the player's seat, while they can enter.
    pub(super) fn drawing_seat(&self, player: PlayerId) -> Refusable<(&Match, usize)> {
        let current = self.required()?;
        match (current.phase, current.seat_of(player)) {
            _ if current.rules.game == MatchGame::Territory => {
                Err(refusal!(Invalid, "territory has no entries: use `paint` and `place`"))
            }
            (_, None) => Err(refusal!(Forbidden, "you have not joined the match")),
            (Phase::Drawing, Some(seat)) => Ok((current, seat)),
            _ => Err(refusal!(Forbidden, "the time to draw is over")),
        }
    }

    pub(super) fn change(&mut self, news: News, change: impl FnOnce(&mut Match)) {
        if let Some(current) = &mut self.current {
            change(current);
        }
        self.has_unsaved = true;
        self.news = self.news.filter(|earlier| *earlier > news).or(Some(news));
    }

    fn check_may_end(&self, author: Author) -> Refusable<()> {
        match self.current() {
            Some(current) if current.is_hosted && !author.is_host() => {
                Err(refusal!(Forbidden, "a host started this match, so only a host can end or replace it"))
            }
            _ => Ok(()),
        }
    }
}

/// Not a host: a guest's match must not push the host's landmarks out of history.
fn on_behalf_of(player: PlayerId, kind: &'static str) -> Author {
    Author { player, role: Role::Editor, kind, is_careful: false, stroke: None, mends: None, spare_seed: 0 }
}

impl Game {
    pub(crate) fn start_match(
        &mut self,
        author: Author,
        wanted: &StartMatch,
        is_here: impl Fn(PlayerId) -> bool,
    ) -> Refusable<()> {
        let rules = Rules::of(wanted)?;
        self.referee.check_may_end(author)?;
        if !author.is_host() && !self.locks.is_empty() {
            return Err(refusal!(
                Forbidden,
                "a match takes the whole board, and a host has locked part of it"
            ));
        }
        let last_seats = self
            .referee
            .current()
            .filter(|_| wanted.rematch == Some(true))
            .into_iter()
            .flat_map(|it| &it.seats);
        let staying = last_seats
            .filter(|seat| !seat.is_out)
            .filter(|seat| seat.bot.is_some() || seat.player == author.player || is_here(seat.player));
        let seats: Vec<Seat> = staying
            .take(rules.game.seats())
            .map(|seat| Seat { player: seat.player, bot: seat.bot, ..Seat::default() })
            .collect();
        let is_territory = rules.game == MatchGame::Territory;
        let came_after = self.referee.current().map_or(self.seq(), |last| last.came_after);
        // The last match's cells are no work that anyone could lose.
        let author = Author { is_careful: author.is_careful && self.referee.current.is_none(), ..author };
        self.start_board(author, &rules.board(seats.len()), Cells::new(), is_territory)?;
        self.bulletin.loss.take_if(|_| self.referee.current.is_some());
        self.referee.current = Some(Match {
            rules,
            is_hosted: author.is_host(),
            seq: self.seq(),
            came_after,
            phase: if is_territory { Phase::Running } else { Phase::Drawing },
            round: 1,
            seats,
            deadline: None,
            stops_at: rules.generations.filter(|_| is_territory),
        });
        self.referee.change(News::Phase, |_| {});
        Ok(())
    }

    /// A sandbox, but for the size, edges and speed that are `wanted`.
    fn start_board(
        &mut self,
        author: Author,
        wanted: &Configure,
        cells: Cells,
        running: bool,
    ) -> Refusable<()> {
        let Configure { width, height, edges, speed, .. } = *wanted;
        let wanted = Configure { width, height, edges, speed, ..preset::plain(author.seed(None)?) };
        let physics = check::physics(&wanted, self.life().space())?;
        self.commit(author, Edit::start(physics, 0.0, cells), Past::Nothing, |settings| {
            check::apply_other_settings(&wanted, settings);
            settings.running = running;
        })?;
        Ok(())
    }

    /// Locks and plots belong to the board as it was before, so with any of those that board comes back.
    pub(crate) fn end_match(&mut self, author: Author) -> Refusable<Option<Work>> {
        let before = Revisit::Rewind(self.referee.required()?.came_after);
        self.referee.check_may_end(author)?;
        if !self.locks.is_empty() {
            let earlier = self.settings_before_matches();
            self.change_settings(|settings| *settings = earlier);
        }
        self.referee.current = None;
        self.referee.change(News::Phase, |_| {});
        self.set_running(false);
        let author = Author { is_careful: false, ..author };
        Ok((!self.locks.is_empty()).then(|| revisit(self, author, before).ok()).flatten())
    }

    /// The present ones, with the speed, theme and music that a match has replaced.
    pub(crate) fn settings_before_matches(&self) -> Settings {
        let mut settings = self.settings().clone();
        let start = self.referee.current().and_then(|current| self.history().entry(current.came_after + 1));
        if let Some(play) = start.and_then(|start| start.play.as_deref()) {
            let since = PlayChange { before: play.before.clone(), after: PlaySettings::of(&settings) };
            since.undo(&mut settings, false);
            settings.running = false;
        }
        settings
    }

    /// Lets any editor end or replace a host's finished match.
    pub(crate) fn release_match(&mut self) {
        self.referee.change(News::Phase, |current| current.is_hosted = false);
    }

    /// Takes a player out of the match, with their entry. Their cells on the board live on.
    pub(crate) fn unseat(&mut self, player: PlayerId) -> Refusable<Option<Seat>> {
        let Some((current, index)) = self.referee.current().and_then(|it| Some((it, it.seat_of(player)?)))
        else {
            return Ok(None);
        };
        let (rules, last, seat) = (current.rules, current.seats.len() - 1, current.seats[index].clone());
        if !current.is_open_to_newcomers() {
            self.referee.change(News::Phase, |current| {
                current.seats[index] = Seat { is_out: true, bot: None, entry: Vec::new(), ..seat.clone() };
            });
            return Ok(Some(seat));
        }
        self.fit_board_to(last)?;
        // The last to join moves into the gap, so that the plots stay evenly spaced.
        let [from, to] = [last, index].map(|seat| rules.plot(seat).unwrap_or_default());
        self.referee.change(News::Phase, |current| {
            for [x, y] in &mut current.seats[last].entry {
                (*x, *y) = (*x + to.x - from.x, *y + to.y - from.y);
            }
            current.seats.swap_remove(index);
            current.deadline.take_if(|_| last < 2);
        });
        Ok(Some(seat))
    }

    fn fit_board_to(&mut self, players: usize) -> Refusable<()> {
        let width = self.referee.required()?.rules.board(players).width;
        if width != Some(self.life().space().width()) {
            let resize = Edit::Configure(Physics { width, ..Physics::default() });
            self.commit(on_behalf_of(0, REFEREES_EDIT), resize, Past::Nothing, |_| {})?;
        }
        Ok(())
    }

    /// Refuses one more player, or one more bot of this level.
    pub(crate) fn check_free_seat(&self, bot: Option<u8>) -> Refusable<()> {
        let current = self.referee.required()?;
        let (game, bots) =
            (current.rules.game, current.seats.iter().filter(|seat| seat.bot.is_some()).count());
        if bot.is_some_and(|level| !(1..=TOP_LEVEL).contains(&level)) {
            Err(refusal!(Invalid, "level: expected 1 to {TOP_LEVEL}"))
        } else if !current.is_open_to_newcomers() {
            Err(refusal!(Forbidden, "this {game} has begun: wait for the next"))
        } else if bot.is_some() && bots >= MAX_BOTS {
            Err(refusal!(TooLarge, "a match has at most {MAX_BOTS} bots"))
        } else if current.seats.len() >= game.seats() && self.idle_seat().is_none() {
            Err(refusal!(TooLarge, "this {game} is full, with {} players", game.seats()))
        } else {
            Ok(())
        }
    }

    /// In a full territory, that of the least player who holds nothing.
    fn idle_seat(&self) -> Option<usize> {
        let (current, scores) =
            (self.referee.current().filter(|it| it.is_open_territory())?, self.life().cells_by_owner());
        let idle = current
            .seats
            .iter()
            .enumerate()
            .filter(|(_, seat)| seat.bot.is_none() && !scores.contains_key(&seat.player));
        idle.min_by_key(|(_, seat)| seat.best).map(|(index, _)| index)
    }

    /// Returns their plot. Joining again changes nothing.
    pub(crate) fn join_match(&mut self, player: PlayerId, bot: Option<u8>) -> Refusable<Option<Rect>> {
        let current = self.referee.required()?;
        let (rules, taken) = (current.rules, current.seats.len());
        if player == 0 {
            return Err(refusal!(
                Forbidden,
                "only a player can join: use a WebSocket, or send a player's `key`"
            ));
        } else if let Some(seat) = current.seat_of(player) {
            return Ok(rules.plot(seat));
        }
        self.check_free_seat(bot)?;
        self.fit_board_to(taken + 1)?;
        let seat = Seat { player, bot, earning_since: self.generation(), ..Seat::default() };
        let displaced = (taken >= rules.game.seats()).then(|| self.idle_seat()).flatten();
        self.referee.change(News::Scores, |current| {
            displaced.map(|index| current.seats.remove(index));
            current.seats.push(seat);
        });
        Ok(rules.plot(taken))
    }

    pub(crate) fn enter(&mut self, player: PlayerId, points: &[[i64; 2]]) -> Refusable<()> {
        let (current, seat) = self.referee.drawing_seat(player)?;
        let (plot, allowance) = (current.rules.plot(seat).unwrap_or_default(), current.rules.cells);
        if let Some([x, y]) = points.iter().find(|[x, y]| !plot.contains(*x, *y)) {
            let Rect { x: left, y: top, w, h } = plot;
            return Err(refusal!(
                OutOfBounds,
                "cell ({x}, {y}) is outside your plot, the {w}x{h} area at ({left}, {top})"
            ));
        }
        let entry = pairs_of(&cells_of(points));
        if entry.len() > allowance as usize {
            return Err(refusal!(TooLarge, "an entry has at most {allowance} cells, not {}", entry.len()));
        }
        self.referee.change(News::Scores, |current| current.seats[seat].entry = entry);
        Ok(())
    }

    pub(crate) fn ready(&mut self, player: PlayerId) -> Refusable<()> {
        let (_, seat) = self.referee.drawing_seat(player)?;
        self.referee.change(News::Scores, |current| current.seats[seat].is_ready = true);
        Ok(())
    }

    /// Starts the clock, or runs the round, if it is time to. `now` is since 1970.
    pub(crate) fn keep_time(&mut self, now: Duration, has_left: impl Fn(PlayerId) -> bool) -> Refusable<()> {
        let Some(current) = self.referee.current() else { return Ok(()) };
        if current.phase == Phase::Running
            && current.rules.game == MatchGame::Duel
            && !self.settings().running
        {
            // It has paused itself for want of memory.
            self.check_room_to_run()?;
            self.set_running(true);
            return Ok(());
        } else if current.phase != Phase::Drawing || current.seats.len() < 2 {
            return Ok(());
        }
        let people = || current.seats.iter().filter(|seat| seat.bot.is_none() && !seat.is_out);
        // Bots alone do not run on without someone whose connection has dropped.
        let all_are_ready =
            current.seats.iter().all(|seat| seat.is_ready || seat.is_out || has_left(seat.player))
                && (people().any(|seat| seat.is_ready) || people().next().is_none());
        if all_are_ready || current.deadline.is_some_and(|deadline| deadline <= now) {
            self.reveal()?;
        } else if current.deadline.is_none() {
            let deadline = now + Duration::from_secs_f64(current.rules.seconds);
            self.referee.change(News::Phase, |current| current.deadline = Some(deadline));
        }
        Ok(())
    }

    /// The entries land in one turn of the room, so they are shown and stored together.
    fn reveal(&mut self) -> Refusable<()> {
        let Match { rules, seats, .. } = self.referee.required()?.clone();
        for seat in seats.iter().filter(|seat| !seat.entry.is_empty()) {
            let stroke = Edit::stroke(Cells::new(), cells_of(&seat.entry));
            self.commit(on_behalf_of(seat.player, REFEREES_EDIT), stroke, Past::Nothing, |_| {})?;
        }
        self.bulletin.loss = None;
        let stops_at = (rules.game == MatchGame::Duel).then(|| self.generation() + rules.length());
        self.referee.change(News::Phase, |current| {
            (current.phase, current.deadline, current.stops_at) = (Phase::Running, None, stops_at);
            for seat in &mut current.seats {
                seat.revealed.push(std::mem::take(&mut seat.entry));
                seat.is_ready = false;
            }
        });
        self.set_running(stops_at.is_some());
        Ok(())
    }

    /// How many generations the board may take before the match must be looked at.
    pub(in crate::game) fn generations_allowed(&self) -> u64 {
        let stops_at = self.referee.current().and_then(|current| current.stops_at);
        stops_at.map_or(u64::MAX, |last| last.saturating_sub(self.generation()))
    }

    /// Call after generations, each one that is stepped if they are to count towards a best score.
    pub(in crate::game) fn keep_score(&mut self) {
        if self.referee.current().is_none_or(|current| current.phase != Phase::Running) {
            return;
        }
        let (generation, scores) = (self.generation(), self.life().cells_by_owner());
        self.referee.change(News::Scores, |current| {
            let points = current.rules.graph_step().map_or(0, |step| generation / step + 1) as usize;
            for seat in &mut current.seats {
                let score = scores.get(&seat.player).map_or(0, |cells| *cells as u64);
                seat.best = seat.best.max(score);
                seat.graph.resize(points.max(seat.graph.len()), score);
            }
        });
    }

    /// Call after a slice of generations.
    pub(in crate::game) fn end_round_if_due(&mut self) {
        let is_running =
            self.settings().running || self.referee.current().is_some_and(|it| it.phase == Phase::Running);
        if self.generations_allowed() > 0 || !is_running {
            return;
        }
        self.bulletin.halt();
        self.referee.change(News::Phase, |current| {
            if current.round < current.rules.rounds {
                (current.phase, current.round) = (Phase::Drawing, current.round + 1);
            } else {
                current.phase = Phase::Over;
            }
        });
    }

    /// A bot is held to the same rules as anyone. A move that comes too late is refused.
    pub(crate) fn make_move(&mut self, worked_out: Move) -> Refusable<()> {
        match worked_out {
            Move::Entry { round, .. } if round != self.referee.required()?.round => Ok(()),
            Move::Entry { bot, cells, .. } => {
                self.enter(bot, &pairs_of(&cells)).and_then(|()| self.ready(bot))
            }
            Move::Paint { bot, cells } => self
                .commit(on_behalf_of(bot, "paint"), Edit::stroke(Cells::new(), cells), Past::Nothing, |_| {})
                .map(drop),
            Move::Lifespans(lifespans) => self.end_contest(&lifespans),
        }
    }

    /// The board then shows the winner's entry, alone on a plane, for as long as that lives.
    fn end_contest(&mut self, lifespans: &[Lifespan]) -> Refusable<()> {
        let seats = self.referee.required()?.seats.iter().zip(lifespans).filter(|(seat, _)| !seat.is_out);
        let best = seats.rev().max_by_key(|(_, lifespan)| **lifespan).filter(|(_, it)| it.generations > 0);
        let stops_at = best.map(|(_, lifespan)| lifespan.generations);
        if let Some((seat, lifespan)) = best {
            let (author, cells) =
                (on_behalf_of(seat.player, REFEREES_EDIT), contest::centred(&seat.revealed.concat()));
            let plane =
                contest::stage().edges(Edges::Unbounded).speed(speed_to_show(lifespan.generations / 2));
            self.start_board(author, &plane, cells, true)?;
            self.bulletin.loss = None;
        }
        self.referee.change(News::Phase, |current| {
            (current.phase, current.stops_at) = (Phase::Over, stops_at);
            for (seat, lifespan) in current.seats.iter_mut().zip(lifespans) {
                (seat.best, seat.outlives) = (lifespan.generations, lifespan.outlives);
            }
        });
        Ok(())
    }
}
