//! Whether a stamp can go on a board, and what to say if it cannot.

use lifeboard_engine::{Rule, Space, Topology};
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::convert::rule_of;
use lifeboard_protocol::{Command, Settings};

use crate::action::{Actions, BoardAction, Dialog, Offer, ToastAction};
use crate::convert::editable;
use crate::text::words;
use crate::tools::Stamp;

/// For a stamp that was made for another rule, it offers the ways to run that.
pub(super) fn can_be_picked_up(
    stamp: &Stamp,
    made_for: Option<&Rule>,
    settings: &Settings,
    actions: &mut Actions,
) -> bool {
    if stamp.is_empty() {
        actions.info("That pattern has no live cells.");
        return false;
    }
    let rule = rule_of(settings).ok();
    let lacks_states = rule.as_ref().is_some_and(|rule| stamp.cells.highest_state() > rule.last_state());
    let (here, lack) =
        (words::rule(&settings.rule), if lacks_states { ", which lacks some of its states" } else { "" });
    match made_for.filter(|made_for| rule.as_ref() != Some(made_for)) {
        Some(made_for) => {
            let text = format!(
                "This pattern was made for {}. The board runs {here}{lack}.",
                words::rule(&made_for.to_string())
            );
            actions.push(ToastAction::Offer(text, Offer::OtherRule(stamp.clone(), made_for.clone())));
        }
        None if lacks_states => actions.problem(format!("That pattern has states that {here} lacks.")),
        None => {}
    }
    !lacks_states
}

/// For a stamp that does not fit. Returns whether any board could hold it.
pub(super) fn offer_room(stamp: &Stamp, space: Space, actions: &mut Actions) -> bool {
    let board = editable(space);
    let sizes = format!(
        "The pattern is {}×{}, and the board is {}×{}.",
        stamp.width,
        stamp.height,
        space.width(),
        space.height()
    );
    let limit = i64::from(Space::MAX_SIDE);
    if stamp.width.max(stamp.height) > limit {
        actions.problem(format!("{sizes} No board is larger than {limit}×{limit}."));
        return false;
    }

    let roomy = |needed: i64, room: i64, side: u32| {
        if needed > room { (needed + needed / 4 + 32).min(limit) as u32 } else { side }
    };
    let (width, height) =
        (roomy(stamp.width, board.w, space.width()), roomy(stamp.height, board.h, space.height()));
    let (width, height) = if space.topology() == Topology::Sphere {
        (width.max(height), width.max(height))
    } else {
        (width, height)
    };
    let enlarge = Command::Configure(Configure::new().width(width).height(height));
    let title = format!("Enlarge the board to {width}×{height}?");
    actions.push(Dialog::confirm(title, sizes, "Enlarge", BoardAction::SendFromPresent(enlarge)));

    true
}
