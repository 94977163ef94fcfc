//! What a match lets players do. Whatever is not named here is refused, so a new command cannot get round the rules.

use lifeboard_engine::Cells;
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::convert::rect_of;
use lifeboard_protocol::matches::Phase;
use lifeboard_protocol::{Refusal, Role};

use super::referee::{News, REFEREES_EDIT, Referee};
use crate::format::{Edit, Match};
use crate::game::game::{Author, Game};
use crate::refuse::Refusable;

const OF_THE_MATCH: [&str; 6] = ["start_match", "end_match", "join_match", "enter", "ready", "add_bot"];
/// `configure` is looked at again, field by field.
const OF_THE_PEOPLE: [&str; 8] =
    ["invite", "revoke", "set_role", "remove", "rename", "name_moment", "unname_moment", "configure"];
const IN_TERRITORY: [&str; 3] = ["paint", "place", "erase"];
const FOR_HOSTS_IN_TERRITORY: [&str; 3] = ["pause", "resume", "step"];

fn forbidden(current: &Match, what: &str) -> Refusal {
    let hint = match current.phase {
        Phase::Drawing if IN_TERRITORY.contains(&what) => "draw with `enter`",
        _ => "`end_match` makes the board a sandbox again",
    };
    refusal!(Forbidden, "`{what}` is not allowed in a {} match: {hint}", current.rules.game)
}

impl Referee {
    /// For a command that writes.
    pub(crate) fn check_allowed(&self, command: &str, role: Role) -> Refusable<()> {
        let Some(current) = self.current() else { return Ok(()) };
        let suits_territory = IN_TERRITORY.contains(&command)
            || role == Role::Host && FOR_HOSTS_IN_TERRITORY.contains(&command);
        let is_allowed = OF_THE_MATCH.contains(&command)
            || OF_THE_PEOPLE.contains(&command)
            || current.is_open_territory() && suits_territory;
        if is_allowed { Ok(()) } else { Err(forbidden(current, command)) }
    }

    pub(in crate::game) fn check_settings(&self, wanted: &Configure, role: Role) -> Refusable<()> {
        let Some(current) = self.current() else { return Ok(()) };
        let Configure { access, shared, guests_watch, theme, speed, .. } = *wanted;
        let (speed, title) = (speed.filter(|_| role == Role::Host), wanted.title.clone());
        match *wanted == (Configure { access, shared, guests_watch, theme, speed, title, ..Configure::new() })
        {
            true => Ok(()),
            false => Err(forbidden(current, "configure")),
        }
    }

    /// Spends cells that [`Game::price`] has found a player to have.
    pub(in crate::game) fn charge(&mut self, (seat, cost): (usize, u64), generation: u64) {
        self.change(News::Scores, |current| {
            let (rules, since) = (current.rules, &mut current.seats[seat].earning_since);
            let earliest = generation.saturating_sub(u64::from(rules.cells) * rules.refill);
            *since = earliest.max(*since) + cost * rules.refill;
        });
    }
}

impl Game {
    /// Every edit comes here. In territory it returns the author's seat and what they must pay, and leaves out the cells
    /// that live already: painting over those would make them the painter's.
    pub(in crate::game) fn price(&self, author: Author, edit: &mut Edit) -> Refusable<Option<(usize, u64)>> {
        let Some(current) =
            self.referee.current().filter(|_| ![REFEREES_EDIT, "start_match"].contains(&author.kind))
        else {
            return Ok(None);
        };
        let (true, Edit::Draw { wipe, fill: None, erase, paint }) = (current.is_open_territory(), edit)
        else {
            return Err(forbidden(current, author.kind));
        };
        let seat =
            current.seat_of(author.player).ok_or_else(|| refusal!(Forbidden, "join the match first"))?;
        let life = self.life();
        let mut removed: Cells = life.living(erase, None);
        for area in wipe {
            removed.add(&life.cells_in(rect_of(*area)));
        }
        if life.living(&removed, Some(author.player)) != removed {
            return Err(refusal!(Forbidden, "in territory nobody erases another player's cells"));
        }
        *paint = paint.without(&life.living(paint, None).without(&removed));
        let (cost, left) = (paint.population(), current.cells_left(&current.seats[seat], self.generation()));
        if cost > left.into() {
            let refill = current.rules.refill;
            return Err(refusal!(
                TooLarge,
                "that takes {cost} of your cells, and you have {left}; you get one more every {refill} generations"
            ));
        }
        Ok(Some((seat, cost)))
    }
}
