//! The words in which the others are told what a player has done. They follow that player's name.

use lifeboard_engine::Rule;
use lifeboard_protocol::command::Configure;
use lifeboard_protocol::convert::parse_rule;
use lifeboard_protocol::matches::MatchGame;
use lifeboard_protocol::policy::Announcement;
use lifeboard_protocol::{Command, PlayerId, Role, Settings};

use super::task::Task;
use crate::access::Roster;

/// Of those who lost work, no more are named.
const MAX_NAMED: usize = 3;
const MAX_RULE_CHARS: usize = 160;

/// For a task that has yet to start, if it works.
pub(crate) fn of(task: &Task, now: &Settings, roster: &Roster) -> Option<String> {
    let in_detail = if let Task::Command(command) = task { details(command, now, roster) } else { None };
    in_detail.or(match task.policy().announcement {
        Announcement::Always(words) => Some(words.into()),
        Announcement::IfRunning(words) if now.running => Some(words.into()),
        Announcement::IfPaused(words) if !now.running => Some(words.into()),
        _ => None,
    })
}

/// For the commands whose fields matter to the others.
fn details(command: &Command, now: &Settings, roster: &Roster) -> Option<String> {
    Some(match command {
        Command::NewGame(wanted) => format!("started a new {} game", wanted.preset),
        Command::StartMatch(wanted) if wanted.game == MatchGame::Territory => {
            "started a game of territory".into()
        }
        Command::StartMatch(wanted) => format!("started a {}", wanted.game),
        Command::Configure(wanted) => changes(wanted, now)?,
        Command::Grow(wanted) => changes(&Configure::new().width(wanted.width).height(wanted.height), now)?,
        Command::SetRole(wanted) => {
            let article = if wanted.role == Role::Editor { "an" } else { "a" };
            format!("made {} {article} {}", roster.name_of(wanted.player), wanted.role)
        }
        Command::Remove(wanted) => format!("removed {}", roster.name_of(wanted.player)),
        Command::Revert(wanted) => format!("reverted the edits of {}", roster.name_of(wanted.player)),
        Command::NameMoment(wanted) => format!("named a moment “{}”", wanted.name.trim()),
        Command::Label(wanted) if !wanted.text.trim().is_empty() => {
            format!("wrote the label “{}”", wanted.text.trim())
        }
        _ => return None,
    })
}

fn changes(wanted: &Configure, now: &Settings) -> Option<String> {
    let spelt = |text: &String| match parse_rule(text, &Rule::LIFE) {
        Ok((rule, suffix)) => suffix.map_or(rule.to_string(), |suffix| format!("{rule}:{suffix}")),
        // It is told only if it works, and then it was a table's name.
        Err(_) => text.trim().into(),
    };
    let named_in = |text: &String| Some(text.split_once("@RULE")?.1.split_whitespace().next()?.to_owned());
    let from_file = wanted.rule_file.as_ref().and_then(named_in);
    let title = wanted.title.as_deref().map(str::trim).filter(|title| *title != now.title_or(""));
    let rule = from_file.or_else(|| wanted.rule.as_ref().map(spelt).filter(|rule| *rule != now.rule));
    let is_joined_anew = wanted.edge_pair.is_some_and(|pair| Some(pair) != now.edge_pair)
        || wanted.edge_shift.is_some_and(|shift| Some(shift) != now.edge_shift);
    let size = (wanted.width.unwrap_or(now.width), wanted.height.unwrap_or(now.height));
    let changes = [
        rule.map(|rule| format!("the rule to {}", shortened(&rule))),
        (size != (now.width, now.height)).then(|| format!("the size to {}x{}", size.0, size.1)),
        wanted
            .edges
            .filter(|edges| *edges != now.edges)
            .map(|edges| format!("the edges to {edges}"))
            .or_else(|| is_joined_anew.then(|| "how the edges join".into())),
        wanted.access.filter(|access| *access != now.access).map(|access| format!("access to {access}")),
        title.map(
            |title| if title.is_empty() { "the title".into() } else { format!("the title to “{title}”") },
        ),
    ];
    let changes: Vec<String> = changes.into_iter().flatten().collect();
    let changed = (!changes.is_empty()).then(|| format!("changed {}", changes.join(" and ")));
    let switched = wanted.guests_watch.filter(|watch| *watch != now.guests_watch).map(|watch| {
        String::from(if watch {
            "made every guest a viewer for now"
        } else {
            "gave the guests their roles back"
        })
    });
    let shared = wanted.shared.filter(|shared| *shared != now.shared);
    let shared =
        shared.map(|shared| if shared { "shared the board" } else { "stopped sharing the board" }.into());
    changed.into_iter().chain(switched).chain(shared).reduce(|one, other| format!("{one}, and {other}"))
}

fn shortened(rule: &str) -> String {
    match rule.char_indices().nth(MAX_RULE_CHARS) {
        Some((end, _)) => format!("{}…", &rule[..end]),
        None => rule.into(),
    }
}

/// Adds whose work an edit removed to the words for it, if it has any.
pub(super) fn with_loss(words: Option<String>, losers: &[PlayerId], roster: &Roster) -> String {
    let mut names: Vec<String> = losers.iter().take(MAX_NAMED).map(|id| roster.name_of(*id)).collect();
    let last = match losers.len() - names.len() {
        0 => names.pop().unwrap_or_default(),
        more => format!("{more} more"),
    };
    let whose = if names.is_empty() { last } else { format!("{} and {last}", names.join(", ")) };
    match words {
        Some(words) => format!("{words}, which removed work by {whose}"),
        None => format!("removed work by {whose}"),
    }
}
