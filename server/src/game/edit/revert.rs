//! The command `revert`, and its preview.

use lifeboard_engine::Space;
use lifeboard_protocol::reply::RevertPreview;
use lifeboard_protocol::{ErrorCode, Refusal, Settings, command, population_fields};

use crate::budget::Job;
use crate::format::{Edit, LeftOut};
use crate::game::bulletin::fit_settings;
use crate::game::game::{Author, Game};
use crate::game::query::overview::{self, Blocks};
use crate::game::work::{Answer, Hold, Work};
use crate::history::{History, Past, Revert, RevertLimits};
use crate::refuse::Refusable;

/// In blocks.
const PREVIEW_SIDE: i64 = 192;
/// In cells, round all that lives.
const PREVIEW_MARGIN: i64 = 4;

pub(crate) fn start(game: &Game, author: Author, wanted: &command::Revert) -> Refusable<Work> {
    game.history().route(wanted.since)?;
    let asked =
        LeftOut { player: wanted.player, since: wanted.since, settings: wanted.settings == Some(true) };
    Ok(if wanted.preview == Some(true) { preview(game, asked) } else { go_on(game, author, asked, None) })
}

/// The oldest moment stands for "as far back as possible", and a revert cannot cross what was thinned out.
fn within_reach(asked: LeftOut, history: &History) -> LeftOut {
    if asked.since == history.oldest() { LeftOut { since: history.unbroken_since(), ..asked } } else { asked }
}

fn answer_for(asked: LeftOut, done: LeftOut) -> Answer {
    let mut answer = Answer::plain();
    if done != asked {
        let warning =
            format!("Older history was thinned out, so only edits after moment {} are left out.", done.since);
        answer.ack.warnings = Some(vec![warning]);
    }
    answer
}

/// Puts back the settings besides physics that went with the edits, as undoing each would. The board runs or rests as it does.
fn put_back_play(left_out: LeftOut, history: &History, settings: &mut Settings) {
    let edits = history.entries_after(left_out.since).rev();
    let edits = edits.filter(|entry| left_out.settings && left_out.covers(entry, history));
    for play in edits.filter_map(|entry| entry.play.as_ref()) {
        let running = settings.running;
        play.undo(settings, false);
        settings.running = running;
    }
}

fn limits_of(game: &Game) -> RevertLimits {
    RevertLimits { cells: game.limits().cell_bytes, history: game.limits().history_bytes }
}

/// A replay that is too large has the next best thing to offer: the board as it was before the first of those edits.
fn catch_up(revert: &mut Revert, left_out: LeftOut, history: &History, job: &Job) -> Refusable<()> {
    let offer = |refusal: Refusal| {
        let first = history.entries_after(left_out.since).find(|entry| left_out.covers(entry, history));
        let moment = first.map_or(left_out.since, |entry| entry.before());
        refusal!(TooLarge, "without those edits {refusal}: rewind to moment {moment} instead")
            .rewind_to(moment)
    };
    revert
        .catch_up(history, job)
        .map_err(|refusal| if refusal.code == ErrorCode::TooLarge { offer(refusal) } else { refusal })
}

/// Generations wait meanwhile, so only edits can be left to catch up with.
fn go_on(game: &Game, author: Author, asked: LeftOut, begun: Option<Revert>) -> Work {
    let (history, limits) = (game.history().clone(), limits_of(game));
    let left_out = within_reach(asked, &history);
    let replay = move |job: &_| {
        let mut revert = match begun.filter(|revert| revert.can_catch_up(&history)) {
            Some(revert) => revert,
            None => Revert::begin(&history, limits, left_out, job)?,
        };
        catch_up(&mut revert, left_out, &history, job)?;
        Ok(revert)
    };
    let finish = move |game: &mut Game, revert: Revert| {
        if !revert.is_current(game.history()) {
            return Ok(go_on(game, author, asked, Some(revert)));
        }
        let mut settings = game.settings().clone();
        put_back_play(left_out, game.history(), &mut settings);
        game.commit(author, Edit::from(left_out), Past::Novel(Box::new(revert.finish())), |now| {
            *now = settings
        })?;
        Ok(Work::done(answer_for(asked, left_out)))
    };
    Work::edit(Hold::GenerationsForRevert, replay, finish)
}

fn preview(game: &Game, asked: LeftOut) -> Work {
    let (history, limits, mut settings) = (game.history().clone(), limits_of(game), game.settings().clone());
    Work::look(move |job: &Job| {
        let left_out = within_reach(asked, &history);
        let mut revert = Revert::begin(&history, limits, left_out, job)?;
        catch_up(&mut revert, left_out, &history, job)?;
        let (after, before) = (revert.finish(), history.route(history.seq())?.replay(job)?);
        put_back_play(left_out, &history, &mut settings);
        fit_settings(&mut settings, &after.world);

        let (before, after) = (&before.world.life, &after.world.life);
        let board = before.space().rect().union(after.space().rect());
        let live = before.bounds().into_iter().chain(after.bounds()).reduce(|one, other| one.union(other));
        let shown = live.map_or(after.space().home(), |live| live.grown(PREVIEW_MARGIN).intersection(board));
        let blocks = Blocks::fitting(shown, PREVIEW_SIDE, Space::PLANE);
        let edits = history.entries_after(left_out.since).filter(|entry| left_out.covers(entry, &history));
        let edits = edits.filter(|entry| entry.root() == entry.seq).count() as u64;
        let (population, _) = population_fields(after.population());

        let mut answer = answer_for(asked, left_out);
        let [before, after] = [before, after].map(|life| overview::of_life(life, blocks));
        answer.ack.preview = Some(RevertPreview::new(edits, settings, population, before, after));
        Ok(answer)
    })
}
