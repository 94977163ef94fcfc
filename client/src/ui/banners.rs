//! What floats over the board for a while: trouble, endings, the selection's buttons, progress and messages.

use std::time::Duration;

use egui::{Align, Align2, Context, Id, Layout, Margin, Pos2, Rect, RichText, Ui, vec2};
use egui_phosphor::regular as icon;
use lifeboard_protocol::command::Rewind;
use lifeboard_protocol::{Command, OnEnd, Role};

use super::style::{self, ACCENT, PROBLEM, WARNING};
use super::widgets::{self, action_button, action_tool, button, icon_button, muted, note, primary, wire};
use crate::app::{Action, App, Panel, Tone};
use crate::session::Status;
use crate::tools::Turn;
use crate::words;

const LINE_SHOWS_FOR: Duration = Duration::from_secs(7);
/// The room that the rail takes.
const RAIL: f32 = 60.0;

/// A card, and where the next one in its stack goes.
struct Stack<'a> {
    ctx: &'a Context,
    next: Pos2,
    pivot: Align2,
    width: f32,
}

impl Stack<'_> {
    fn card(&mut self, name: impl std::hash::Hash, margin: Margin, contents: impl FnOnce(&mut Ui)) {
        let area =
            egui::Area::new(Id::new(name)).pivot(self.pivot).fixed_pos(self.next).default_width(self.width);
        let shown = area.show(self.ctx, |ui| {
            ui.set_max_width(self.width);
            style::card().inner_margin(margin).show(ui, contents);
        });
        self.next.y -= (shown.response.rect.height() + 6.0) * self.pivot.y().to_sign();
    }
}

pub(super) fn show(ctx: &Context, app: &mut App, stage: Rect) {
    if app.session.you.is_none() || matches!(app.session.status, Status::Refused(_)) {
        let mut middle = Stack { ctx, next: stage.center(), pivot: Align2::CENTER_CENTER, width: 420.0 };
        middle.card("connection", Margin::same(20), |ui| not_connected(ui, app));
    }
    let room = Rect { min: stage.min + vec2(RAIL, 12.0), max: stage.max - vec2(12.0, 12.0) };
    let middle = if stage.width() > 760.0 { stage.center().x } else { room.center().x };
    let width = room.width().min(620.0);

    let mut top = Stack { ctx, next: Pos2::new(middle, room.top()), pivot: Align2::CENTER_TOP, width };
    if let (Status::Retrying(cause), true) = (&app.session.status, app.session.you.is_some()) {
        let text = format!("Disconnected: {cause}. Trying again…");
        top.card("reconnecting", Margin::symmetric(12, 6), |ui| message(ui, icon::PLUGS, WARNING, &text));
    }
    if app.tools.stamp.is_some() || (app.tools.selection.is_some() && !app.tools.is_dragging()) {
        top.card("selection", Margin::same(4), |ui| selection_bar(ui, app));
    }
    let is_news = |seq| app.session.settings.on_end == OnEnd::Pause && app.dismissed_ending != Some(seq);
    if app.session.sight.moment.is_none()
        && app.session.ending.as_ref().is_some_and(|ended| is_news(ended.seq))
    {
        top.card("ending", Margin::same(14), |ui| ending(ui, app));
    }

    let mut bottom = Stack {
        ctx,
        next: Pos2::new(middle, room.bottom()),
        pivot: Align2::CENTER_BOTTOM,
        width: width.min(520.0),
    };
    progress(&mut bottom, app);
    toasts(&mut bottom, app);
    if app.panel != Some(Panel::People) {
        recent_lines(ctx, app, Pos2::new(room.left(), bottom.next.y));
    }
}

fn message(ui: &mut Ui, symbol: &str, colour: egui::Color32, text: &str) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(symbol).font(style::icons(18.0)).color(colour));
        ui.add(egui::Label::new(text).wrap());
    });
}

fn not_connected(ui: &mut Ui, app: &mut App) {
    ui.set_width(380.0);
    let (Status::Retrying(cause) | Status::Refused(cause)) = app.session.status.clone() else {
        ui.heading("Connecting…");
        return note(ui, app.session.link.to_string());
    };
    ui.heading(if app.session.you.is_some() {
        "You are no longer on this board"
    } else {
        "Cannot join that board"
    });
    ui.label(RichText::new(format!("{}.", words::capitalised(cause.trim_end_matches('.')))).color(PROBLEM));
    ui.add_space(4.0);
    let field = ui.add(widgets::text_box(&mut app.address, "host, host:port or a link", f32::INFINITY));
    let entered = widgets::was_entered(&field);
    if app.dialog.is_none() && ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
        // So that a pasted link replaces the address that failed.
        widgets::select_all(ui, field.id, &app.address);
    }
    field.on_hover_text("The address that the host's window shows, or a link");
    ui.horizontal(|ui| {
        if widgets::with_key(primary(ui, "Join"), "Join this address", "Enter", None).clicked() || entered {
            app.join_address();
        }
        action_button(ui, app, Action::Lobby);
        if matches!(app.session.status, Status::Retrying(_)) {
            note(ui, "Still trying.");
        }
    });
}

fn selection_bar(ui: &mut Ui, app: &mut App) {
    const TURNS: [(Action, &str); 4] = [
        (Action::Turn(Turn::Anticlockwise), icon::ARROW_COUNTER_CLOCKWISE),
        (Action::Turn(Turn::Clockwise), icon::ARROW_CLOCKWISE),
        (Action::Turn(Turn::LeftRight), icon::FLIP_HORIZONTAL),
        (Action::Turn(Turn::TopBottom), icon::FLIP_VERTICAL),
    ];
    const FOR_SELECTION: [(Action, &str); 5] = [
        (Action::Cut, icon::SCISSORS),
        (Action::Copy, icon::COPY),
        (Action::Delete, icon::TRASH),
        (Action::Fill, icon::DICE_FIVE),
        (Action::Identify, icon::MICROSCOPE),
    ];
    let (title, tip, extras): (_, _, &[_]) = match (&app.tools.stamp, app.tools.selection) {
        (Some(stamp), _) => (
            stamp.name.chars().take(24).collect(),
            "Click to put it down. Shift+click keeps it in hand.",
            &[(Action::Forecast, icon::BINOCULARS)],
        ),
        (None, area) => {
            let area = area.unwrap_or_default();
            (
                format!("{}×{}", area.w, area.h),
                "With the Select tool, drag inside it to move it.",
                &FOR_SELECTION,
            )
        }
    };
    ui.horizontal(|ui| {
        ui.set_min_height(widgets::BUTTON);
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.add_space(8.0);
        ui.label(muted(title)).on_hover_text(tip);
        ui.add_space(6.0);
        for (action, symbol) in
            TURNS.iter().chain(extras).chain(&[(Action::KeepStamp, icon::STAR), (Action::Cancel, icon::X)])
        {
            action_tool(ui, app, *action, symbol, "");
        }
    });
}

fn ending(ui: &mut Ui, app: &mut App) {
    let Some(ended) = app.session.ending.clone() else { return };
    ui.set_width(350.0);
    ui.horizontal(|ui| {
        ui.heading(words::outcome(ended.outcome));
        if widgets::at_right(ui, |ui| icon_button(ui, icon::X, "Close")) {
            app.dismissed_ending = Some(ended.seq);
        }
    });
    ui.label(words::ending(&ended));
    if let Some(rank) = ended.rank {
        let text = if rank == 1 {
            "The longest run on this board!".into()
        } else {
            format!("Number {rank} among this board's longest runs.")
        };
        ui.label(RichText::new(format!("{}  {text}", icon::TROPHY)).color(WARNING));
    }
    ui.add_space(4.0);
    ui.horizontal(|ui| {
        wire(primary(ui, "Try again"), app, Action::TryAgain);
        action_button(ui, app, Action::NewGame);
        action_button(ui, app, Action::Show(Panel::Records));
    });
}

/// Returns whether Cancel was clicked.
fn progress_card(stack: &mut Stack<'_>, title: &str, share: f32, can_cancel: bool) -> bool {
    let mut cancelled = false;
    stack.card(title, Margin::symmetric(12, 8), |ui| {
        ui.horizontal(|ui| {
            ui.label(title);
            ui.add(egui::ProgressBar::new(share).desired_width(150.0).desired_height(8.0));
            cancelled = can_cancel && button(ui, "Cancel", "Stop, and change nothing");
        });
    });
    cancelled
}

fn progress(stack: &mut Stack<'_>, app: &mut App) {
    if let Some(progress) = &app.session.progress {
        let share = progress.done as f32 / progress.total as f32;
        if progress_card(stack, "Replaying history", share, app.session.has_role(Role::Host)) {
            app.session.send(Command::Cancel);
        }
    }
    if let Some(exporting) = &app.exporting {
        app.wake.after(Duration::from_millis(100));
        if progress_card(stack, "Saving", exporting.share_done(), true) {
            exporting.cancel();
        }
    }
}

fn toasts(stack: &mut Stack<'_>, app: &mut App) {
    let mut rewind_to = None;
    app.toasts.shown.retain(|toast| {
        let (symbol, colour) = match toast.tone {
            Tone::Info => (icon::INFO, ACCENT),
            Tone::Warning => (icon::WARNING, WARNING),
            Tone::Problem => (icon::WARNING_CIRCLE, PROBLEM),
        };
        let mut stays = true;
        // Messages rise above a dialog, and clicks pass through those that have no button.
        let area = egui::Area::new(Id::new(("toast", &toast.text))).order(egui::Order::Tooltip);
        let area = area.interactable(toast.rewind_to.is_some()).pivot(stack.pivot).fixed_pos(stack.next);
        let shown = area.default_width(stack.width).show(stack.ctx, |ui| {
            ui.set_max_width(stack.width);
            style::card().inner_margin(Margin::symmetric(12, 6)).show(ui, |ui| {
                message(ui, symbol, colour, &toast.text);
                if toast.rewind_to.is_some() {
                    ui.horizontal(|ui| {
                        if button(ui, "Rewind to before it", "Go back to just before that edit, for everyone")
                        {
                            (rewind_to, stays) = (toast.rewind_to, false);
                        }
                        stays &= !button(ui, "Leave it", "Keep the board as it is");
                    });
                }
            });
        });
        stack.next.y -= shown.response.rect.height() + 6.0;
        stays
    });
    if let Some(seq) = rewind_to {
        app.send_for_everyone("Rewind the board?", "Rewind", Command::Rewind(Rewind::new(seq)));
    }
}

/// The latest chat, and what others have just done.
fn recent_lines(ctx: &Context, app: &App, corner: Pos2) {
    let is_recent = |at: std::time::Instant| {
        LINE_SHOWS_FOR.checked_sub(at.elapsed()).inspect(|left| app.wake.after(*left))
    };
    let lines = app.session.crowd.lines.iter().rev().take_while(|line| is_recent(line.at).is_some());
    let is_mine = |player| player == app.session.my_id() || (player == 0 && app.session.crowd.count <= 1);
    let lines: Vec<_> =
        lines.filter(|line| !line.is_activity || !is_mine(line.remark.player)).take(4).collect();
    if lines.is_empty() {
        return;
    }
    let area = egui::Area::new(Id::new("recent lines"))
        .pivot(Align2::LEFT_BOTTOM)
        .fixed_pos(corner)
        .interactable(false);
    area.show(ctx, |ui| {
        ui.set_max_width(300.0);
        ui.with_layout(Layout::top_down(Align::Min), |ui| {
            for line in lines.into_iter().rev() {
                style::card()
                    .inner_margin(Margin::symmetric(10, 4))
                    .show(ui, |ui| super::panels::chat_line(ui, line));
            }
        });
    });
}
