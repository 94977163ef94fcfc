//! Help: the basics, the keys, and Life for someone who has never met it.

use egui::{Rect, Sense, Ui, Vec2, vec2};

use super::parts::{Answer, title};
use crate::shortcut::{BINDINGS, Panel, Shortcut};
use crate::ui::style::{ACCENT, CONTROL, GOOD, MUTED, PROBLEM};
use crate::ui::widgets::{self, at_right, keycap, scroll_area, section, strong};

const MOUSE: [(&str, &str); 6] = [
    ("Paint", "Left button"),
    ("Erase", "Right button"),
    ("Pan", "Middle drag"),
    ("Zoom", "Wheel"),
    ("Stamp and keep", "Shift+click"),
    ("Point, for everyone", "Alt+click"),
];

/// A title, a sentence, which of the eight neighbours live, and whether the middle cell does before and after.
const RULES: [(&str, &str, u8, [bool; 2]); 4] = [
    ("Loneliness", "A live cell with fewer than two live neighbours dies.", 0b0000_0001, [true, false]),
    ("Survival", "A live cell with two or three live neighbours lives on.", 0b0001_0010, [true, true]),
    ("Crowding", "A live cell with more than three live neighbours dies.", 0b1010_0101, [true, false]),
    ("Birth", "An empty cell with exactly three live neighbours comes alive.", 0b0100_0101, [false, true]),
];

const TOPICS: [(&str, &str); 8] = [
    (
        "The goal",
        "You draw a start, and watch what it becomes. Five cells can crawl across the board, \
         or boil for a thousand generations. In the Challenge (New game), the aim is a drawing that lasts as long as \
         possible, and the board keeps a table of its longest runs. Duels, territory and contests have winners.",
    ),
    (
        "The three endings",
        "A run ends when nothing new can happen. The Challenge has a name for each way:\n\
         Entropy: every cell has died.\n\
         No moving cells: only still lifes are left, which are shapes that never change.\n\
         Frozen evolution: the board repeats itself for ever. The length of that loop is its period.\n\
         A run's lifespan counts the generations from the last edit to its ending. On a plane, spaceships that will \
         never meet anything do not keep a run going.",
    ),
    (
        "Walls and wrapping",
        "A solid border is a wall: nothing lives beyond it. A dashed border wraps: what leaves one side comes in on \
         the other. If it has arrows, what leaves at one comes in at the arrow with the same label.",
    ),
    (
        "The plane",
        "A board with no border is a plane, which goes on in every direction (New game, or open a file). There, Go to \
         generation can leap billions of generations at once. If you lose the pattern, F finds it, and auto-fit keeps \
         it in view as it grows. To follow a spaceship, select it and track it.",
    ),
    (
        "Other rules",
        "Life is one rule among many. Board settings has a picker with dozens more, each with a preview. Some give a cell more \
         states, such as Brian's Brain and WireWorld: there a colour is a state, and a swatch under the tools picks the one to draw.",
    ),
    (
        "Sparks",
        "On some boards a small cluster of cells now and then lands in an empty spot, with a flash, so that life \
         never stays dead. Such a board has no ending.",
    ),
    (
        "The sequencer",
        "In a Jam, each row has a sound: drums, notes or chords. Every generation the playhead moves one column to \
         the right, and plays the rows whose cell there is alive. Everyone hears the same tune.",
    ),
    (
        "Playing together",
        "Cells take the colour of whoever painted them, and a newborn takes the colour of most of its parents. A \
         stroke lands when you let go. Undo takes back only your own work, and the timeline lets you look into the \
         past while the others play on. Click a player to follow their view. A padlock marks an area that a host \
         keeps for some players.",
    ),
];

/// With their heading, in points.
const RULES_HEIGHT: f32 = 150.0;

#[derive(Clone, Copy, Default, Hash, PartialEq)]
enum Page {
    #[default]
    Basics,
    Keys,
    Game,
}

pub(super) fn show(ui: &mut Ui) -> Answer {
    widgets::remembered(ui, "help page", |ui, page: &mut Page| {
        let answer = title(ui, "Help", |ui| {
            ui.add_space(12.0);
            let pages = [
                (Page::Basics, "Basics", "What to try first"),
                (Page::Keys, "Keys", "Every key and mouse button"),
                (Page::Game, "What is Life?", "The rules, endings, sparks and music"),
            ];
            *page = widgets::choice(ui, *page, &pages).unwrap_or(*page);
        });
        let height = (ui.ctx().screen_rect().height() - 130.0).min(520.0);
        ui.allocate_ui(vec2(ui.available_width(), height), |ui| {
            ui.set_min_height(height);
            scroll_area().id_salt(*page).auto_shrink(false).show(ui, |ui| {
                ui.set_max_width(ui.available_width() - 14.0);
                match page {
                    Page::Basics => basics(ui, height),
                    Page::Keys => keys(ui),
                    Page::Game => game(ui),
                }
            });
        });
        answer
    })
}

fn basics(ui: &mut Ui, height: f32) {
    let steps = [
        ("Draw", "Left button".into(), "Drag on the board to bring cells to life. The right button erases."),
        ("Run", Shortcut::RunOrPause.key(), "Starts time, and stops it again, for everyone on the board."),
        ("Look around", "Wheel".into(), "Zooms. Drag with the middle button to move."),
        (
            "Try a pattern",
            Shortcut::Show(Panel::Patterns).key(),
            "Pick a glider or a gun, and click to put it down.",
        ),
        ("Undo", Shortcut::Undo.key(), "Takes back your own last edit, and nobody else's."),
        (
            "Invite",
            Shortcut::Show(Panel::Share).key(),
            "Gives a link that friends open on a phone or a computer.",
        ),
        ("Play to win", Shortcut::NewGame.key(), "New game has duels, territory, contests and a challenge."),
        ("Open a file", Shortcut::Open.key(), "Each opens in a tab, and is still there tomorrow."),
    ];
    // The steps share the height that the rules leave.
    let gap = ((height - RULES_HEIGHT) / steps.len() as f32 - ui.spacing().interact_size.y).max(2.0);
    ui.add_space(gap / 2.0);
    egui::Grid::new("basics").num_columns(3).spacing(vec2(16.0, gap)).show(ui, |ui| {
        for (name, key, text) in steps {
            ui.label(strong(name).color(ACCENT));
            keycap(ui, &key);
            ui.add(egui::Label::new(text).wrap());
            ui.end_row();
        }
    });
    section(ui, "The rules");
    rules(ui);
}

fn keys(ui: &mut Ui) {
    let line = |ui: &mut Ui, label: &str, key: &str| {
        ui.horizontal(|ui| {
            ui.label(egui::RichText::new(label).size(12.5));
            at_right(ui, |ui| keycap(ui, key));
        });
    };
    ui.spacing_mut().item_spacing = vec2(22.0, 2.0);
    ui.spacing_mut().interact_size.y = 19.0;
    let count = if ui.available_width() > 640.0 { 3 } else { 1 };
    ui.columns(count, |columns| {
        for column in columns.iter_mut() {
            column.spacing_mut().item_spacing.x = 2.0;
        }
        section(&mut columns[0], "Mouse");
        for (label, key) in MOUSE {
            line(&mut columns[0], label, key);
        }
        for ((heading, bindings), column) in BINDINGS.into_iter().zip([0, 1, 1, 2, 0, 2, 1, 0]) {
            let ui = &mut columns[column % count];
            section(ui, heading);
            for binding in bindings {
                let other = binding.shortcut.variant().map(|variant| format!(", {}", variant.key));
                line(ui, binding.label, &(binding.shortcut.key() + &other.unwrap_or_default()));
            }
        }
    });
}

fn game(ui: &mut Ui) {
    ui.label(
        "The Game of Life, by John Conway, is played on a grid of cells, each alive or empty. Every cell has eight \
         neighbours. Time moves in generations: in each one, all cells follow four rules at once.",
    );
    rules(ui);
    for (heading, text) in TOPICS {
        ui.add_space(6.0);
        ui.label(strong(heading).color(ACCENT));
        ui.label(text);
    }
}

fn rules(ui: &mut Ui) {
    for pair in RULES.chunks(2) {
        ui.columns(2, |columns| {
            for (ui, (name, sentence, neighbours, middle)) in columns.iter_mut().zip(pair) {
                ui.horizontal(|ui| {
                    neighbourhood(ui, *neighbours, *middle);
                    widgets::caption(ui, name, sentence);
                });
            }
        });
    }
}

/// Nine cells. The middle one's outline says whether it will live.
fn neighbourhood(ui: &mut Ui, neighbours: u8, [before, after]: [bool; 2]) {
    let (place, _) = ui.allocate_exact_size(Vec2::splat(48.0), Sense::hover());
    for index in 0..9 {
        let cell = Rect::from_min_size(
            place.min + vec2((index % 3) as f32, (index / 3) as f32) * 16.0,
            Vec2::splat(14.0),
        );
        if index == 4 {
            let fate = if after { GOOD } else { PROBLEM };
            ui.painter().rect(
                cell,
                2,
                if before { fate } else { CONTROL },
                (2.0, fate),
                egui::StrokeKind::Inside,
            );
        } else {
            let lives = neighbours >> (index - usize::from(index > 4)) & 1 == 1;
            ui.painter().rect_filled(cell, 2, if lives { MUTED } else { CONTROL });
        }
    }
}
