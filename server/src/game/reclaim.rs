//! The command `reclaim`. It only paints, so a painter may send it.

use lifeboard_engine::{Cells, NOBODY, Owner, Space};
use lifeboard_protocol::Role;
use lifeboard_protocol::reply::Undone;

use super::check;
use super::state::{Author, Game};
use super::work::{Answer, Hold, Work};
use crate::area::rect_of;
use crate::history::{Edit, Life, LossLookup, LostWork, Past, Physics};
use crate::refuse::Refusable;

pub(crate) fn start(game: &Game, author: Author, seq: u64) -> Refusable<Work> {
    let lookup = LossLookup::of(author.player, seq, game.history())?;
    let author = Author { mends: Some(seq), ..author };
    Ok(Work::edit(Hold::Nothing, |job| lookup.run(job), move |game, lost| put_back(game, author, &lost)))
}

/// If the cells no longer fit, an editor gets that much room back too.
fn put_back(game: &mut Game, author: Author, work: &LostWork) -> Refusable<Work> {
    let (lost, space, now) = (&work.cells, work.space, game.life().space());
    let fits = lost.bounds().is_none_or(|bounds| now.rect().covers(bounds));
    let room = (!fits && author.role.includes(Role::Editor)).then(|| room_for_both(now, space));
    let mut cells = lost.cropped(check::drawable(room.as_ref().map_or(now, |room| room.space_from(now))));
    for locked in game.locks().closed_to(author.player, author.role) {
        cells = cells.without(&cells.cropped(rect_of(locked)));
    }
    if cells.is_empty() {
        return Err(refusal!(
            Forbidden,
            "your cells lay where the board is now locked, or beyond its edge: ask a host"
        ));
    }
    let reachable = cells.population();
    let (cells, in_the_way) = missing(game.life(), &cells, [NOBODY, author.player, work.taken_by]);
    let undone = Undone::new(reachable - in_the_way, lost.population());
    if let Some(room) = room {
        game.commit(author, Edit::Configure(room), Past::Nothing, |_| {})?;
    }
    game.commit(author, Edit::stroke(Cells::new(), cells), Past::Nothing, |_| {})?;
    Ok(Work::done(Answer::with(|ack| ack.undone(undone))))
}

/// Those of `cells` that need painting, and how many more would, but are in another state and not one of these owners'.
fn missing(life: &Life, cells: &Cells, owners: [Owner; 3]) -> (Cells, u64) {
    let living = life.living(cells, None);
    if life.rule().states() == 2 {
        return (cells.without(&living), 0);
    }
    let mut in_the_way = living.without(&life.matching(cells, None));
    for owner in owners {
        in_the_way = in_the_way.without(&life.living(cells, Some(owner)));
    }
    (cells.without(&life.matching(cells, None)).without(&in_the_way), in_the_way.population())
}

fn room_for_both(now: Space, then: Space) -> Physics {
    if then.is_endless() {
        return Physics { topology: Some(then.topology()), ..Physics::default() };
    }
    let larger = |now: u32, then: u32| (then > now).then_some(then);
    Physics {
        width: larger(now.width(), then.width()),
        height: larger(now.height(), then.height()),
        ..Physics::default()
    }
}
