//! Reverting a player, after a look at what would come of it.

use egui::{Id, Rect, Sense, Ui, Vec2};
use lifeboard_protocol::command::{Revert, Rewind};
use lifeboard_protocol::reply::{Overview, RevertPreview};
use lifeboard_protocol::{Command, Settings};

use super::parts::{Answer, footer};
use crate::action::{BoardAction, RevertForm};
use crate::net::ApiError;
use crate::session::BoardState;
use crate::text::words;
use crate::ui::controls::Controls;
use crate::ui::pictures::{self, Pictures};
use crate::ui::style::colour;
use crate::ui::widgets::{muted, note, pick, problem, row};
use crate::view::{Density, Image, Palette};

const MAX_LISTED_EDITS: u64 = 50;
const PICTURE_HEIGHT: f32 = 150.0;

pub(super) fn show(
    ui: &mut Ui,
    form: &mut RevertForm,
    board: &BoardState,
    palette: &Palette,
    pictures: &mut Pictures,
    controls: &mut Controls,
) -> Answer {
    ui.heading("Revert a player");
    if rewind_offered(form).is_none() {
        note(
            ui,
            "History is replayed without their drawing, their rewinds and their changes of rule, size and game, so the \
         damage that spread from those goes too. Everyone else's edits stay.",
        );
    }
    let choice = choose(ui, form, board);
    if choice != form.previewed {
        form.preview = None;
        form.previewed.clone_from(&choice);
        if let Some(revert) = choice.clone() {
            controls.push(BoardAction::PreviewRevert(revert));
        }
    }
    if let Some(seq) = rewind_offered(form) {
        return offer_rewind(ui, seq, controls);
    }
    let mut is_ready = false;
    match form.preview.as_deref() {
        None if choice.is_some() => note(ui, "Working out what would come of it…"),
        None => {}
        Some(Err(error)) => problem(ui, error),
        Some(Ok(preview)) if preview.edits == 0 => note(ui, "They have changed nothing since then."),
        Some(Ok(preview)) => {
            is_ready = true;
            ui.columns(2, |columns| {
                let sides = [("Now", &preview.before), ("After the revert", &preview.after)];
                for (ui, (title, overview)) in columns.iter_mut().zip(sides) {
                    ui.label(muted(title).small());
                    picture(ui, overview, palette, pictures);
                }
            });
            ui.label(summary(preview, &board.settings));
        }
    }
    let answer = footer(ui, "Revert", is_ready, |_| {});
    if let (Answer::Accepted, Some(revert)) = (answer, choice) {
        controls.push(BoardAction::Revert(revert));
    }
    answer
}

fn rewind_offered(form: &RevertForm) -> Option<u64> {
    match form.preview.as_deref()? {
        Err(ApiError::Refused(refusal)) => refusal.rewind_to,
        _ => None,
    }
}

fn offer_rewind(ui: &mut Ui, seq: u64, controls: &mut Controls) -> Answer {
    ui.label(
        "Without their edits, the board is too much work to replay. You can rewind it to just before the first of \
         them. That takes back everyone's later edits too, and Undo brings them back.",
    );
    let answer = footer(ui, "Rewind", true, |_| {});
    if answer == Answer::Accepted {
        controls.push(BoardAction::Send(Command::Rewind(Rewind::new(seq))));
    }
    answer
}

fn choose(
    ui: &mut Ui,
    RevertForm { player, since, .. }: &mut RevertForm,
    board: &BoardState,
) -> Option<Revert> {
    let (roster, timeline) = (&board.roster, board.answers.timeline.as_ref());
    let everyone = roster.everyone().map(|it| (Some(it.id), it.name.clone()));
    let name = player.map_or("Choose…".into(), |id| roster.name_of(id));
    *player = row(ui, "Player", |ui| pick(ui, "Whose edits to leave out", &name, player, everyone))
        .unwrap_or(*player);

    let edits =
        timeline.iter().flat_map(|timeline| &timeline.edits).filter(|edit| Some(edit.player) == *player);
    let mut moments = vec![(None, "The start of history".to_owned())];
    moments.extend(board.viewport.moment.map(|seq| (Some(seq), "The moment on screen".into())));
    moments.extend(board.named_moments().iter().map(|named| (Some(named.seq), named.name.clone())));
    moments.extend((1..=MAX_LISTED_EDITS).zip(edits.rev()).map(|(count, edit)| {
        let label = format!("{} ago ({})", words::count(count, "edit"), edit.kind.replace('_', " "));
        (Some(edit.seq.saturating_sub(1)), label)
    }));
    let shown = moments.iter().find(|(seq, _)| seq == since);
    let shown = shown.map_or("An earlier moment".into(), |(_, name)| name.clone());
    *since = row(ui, "From", |ui| pick(ui, "Their edits after this are left out", &shown, since, moments))
        .unwrap_or(*since);

    let oldest = timeline.and_then(|timeline| timeline.spans.first()).map(|[first, _]| *first);
    Some(Revert::new((*player)?, since.or(oldest)?).settings(true))
}

fn picture(ui: &mut Ui, overview: &Overview, palette: &Palette, pictures: &mut Pictures) {
    let (place, _) = ui.allocate_exact_size(Vec2::new(ui.available_width(), PICTURE_HEIGHT), Sense::hover());
    ui.painter().rect_filled(place, 4, colour(palette.dead));
    let Some(density) = Density::new(overview) else { return };
    let texture =
        pictures.texture(ui.ctx(), Id::new(("revert", overview.columns, &overview.density)), || {
            let mut image = Image::default();
            image.draw_density(&density, palette);
            image
        });
    let size = texture.size_vec2() * (place.size() / texture.size_vec2()).min_elem();
    pictures::paint(ui, texture, Rect::from_center_size(place.center(), size));
}

fn summary(preview: &RevertPreview, now: &Settings) -> String {
    let (then, edits) = (&preview.settings, words::count(preview.edits, "edit"));
    let mut text =
        format!("Without their {edits}, the board has {}.", words::short_cell_count(preview.population));
    if then.rule != now.rule {
        text += &format!(" Its rule goes back to {}.", then.rule);
    }
    if words::board_size(then) != words::board_size(now) {
        text += &format!(" Its size goes back to {}.", words::board_size(then));
    }
    text + " Undo takes the revert back."
}
