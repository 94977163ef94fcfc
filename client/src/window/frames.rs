//! The app in an open window, one frame at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use egui_miniquad::EguiMq;
use macroquad::miniquad::{RenderingBackend, ShaderError, window};

use super::canvas::Canvas;
use super::events::{Events, System};
use super::frame_timer::FrameTimer;
use super::input::Inputs;
use super::native::Native;
use super::platform::Desktop;
use crate::action::{Action, ClipboardAction, FileAction};
use crate::app::App;
use crate::redraw::Redraw;
use crate::scene::Scene;
use crate::store::Preference;
use crate::ui::Interface;

/// Where the event loop cannot be woken, an idle window still draws this often, to see its input.
const IDLE_POLL: Duration = Duration::from_millis(50);
/// While waiting for the frame-rate cap, notes still go to the synthesiser this often.
const RECEIVE_EVERY: Duration = Duration::from_millis(10);

pub(super) struct Frames {
    app: App,
    interface: Interface,
    inputs: Inputs,
    scene: Scene,
    canvas: Canvas,
    egui: EguiMq,
    graphics: Box<dyn RenderingBackend>,
    native: Box<dyn Native>,
    timer: Arc<FrameTimer>,
    redraw: Redraw,
    was_signalled: Arc<AtomicBool>,
    /// Until the app has been told.
    wants_to_close: bool,
    /// In points.
    size: [u32; 2],
    title: String,
    last_frame: Instant,
}

impl Frames {
    /// Call once the window is open.
    pub(super) fn new(
        mut app: App,
        desktop: Desktop,
        timer: Arc<FrameTimer>,
        redraw: Redraw,
    ) -> Result<Self, ShaderError> {
        let mut graphics = window::new_rendering_backend();
        let canvas = Canvas::new(&mut *graphics)?;
        let egui = EguiMq::new(&mut *graphics);
        app.start();
        Ok(Self {
            interface: Interface::new(egui.egui_ctx(), redraw.clone()),
            inputs: Inputs::new(System::of_this_build(desktop.has_x11()), app.clipboard.clone()),
            scene: Scene::default(),
            was_signalled: watch_for_signals(redraw.clone()),
            wants_to_close: false,
            size: size_in_points(),
            native: desktop.attach(&timer, app.state().preferences.window_size),
            title: String::new(),
            last_frame: Instant::now(),
            app,
            canvas,
            egui,
            graphics,
            timer,
            redraw,
        })
    }

    /// Whether the window should close. A signal asks no question, since nobody may be there to answer.
    pub(super) fn is_over(&self) -> bool {
        self.app.has_quit || self.was_signalled.load(Ordering::Relaxed)
    }

    /// One frame, with the events that have come since the last.
    pub(super) fn run(&mut self, events: Events) {
        let can_sleep = self.native.can_be_woken();
        if !can_sleep && events.is_empty() && !self.timer.end_frame() {
            self.timer.wait(IDLE_POLL);
        }
        self.timer.begin_frame();
        keep_to_cap(&mut self.app, &mut self.last_frame);
        self.app.begin_frame();
        self.inputs.receive(&events.input, self.native.layout());
        for path in events.dropped.into_iter().chain(self.native.take_dropped()) {
            self.app.perform(FileAction::Open(path.to_string_lossy().into()));
        }
        let is_shown = can_sleep || !is_minimised();
        if is_shown {
            follow_size(&mut self.app, &mut self.size, &*self.native, &self.redraw);
            self.interact();
            self.draw();
        }
        self.wants_to_close |= events.wants_to_close;
        // The input that came first may end a stroke, and so make a draft.
        if self.wants_to_close && !(is_shown && self.inputs.has_more()) {
            self.ask_to_close();
        }
        if self.timer.end_frame() || !can_sleep {
            window::schedule_update();
        }
    }

    fn ask_to_close(&mut self) {
        self.wants_to_close = false;
        self.app.perform(Action::Quit);
        if self.app.asks_about_drafts() {
            self.native.restore();
            self.redraw.now();
        }
    }

    /// Lays out the panels, and gives them and the app their input.
    fn interact(&mut self) {
        let Self { app, interface, inputs, egui, native, .. } = self;
        egui.egui_ctx().set_pixels_per_point(window::dpi_scale());
        let egui_has_keyboard = interface.has_keyboard(egui.egui_ctx(), &app.forms);
        let mut input =
            inputs.take(egui, egui_has_keyboard, interface.is_ready(&app.forms) && !app.is_arriving());
        if native.has_pointer_left() {
            input.extend(inputs.leave(egui));
        }
        // Input is applied after the panels are laid out, so they show its effect one frame later.
        if inputs.has_more() || !input.is_empty() {
            self.redraw.now();
        }
        egui.run(&mut *self.graphics, |_, ctx| {
            crate::frame::run(ctx, interface, app, std::mem::take(&mut input));
            take_over_copying(ctx, app);
            serve_input_method(ctx, &mut **native);
        });
    }

    fn draw(&mut self) {
        let (state, graphics) = (self.app.state(), &mut *self.graphics);
        self.scene.compose(state);
        self.canvas.draw(graphics, state, &self.scene);
        self.egui.draw(graphics);
        graphics.commit_frame();
        if self.title != state.title() {
            self.title = state.title().into();
            self.native.show_title(&format!("Lifeboard: {}", self.title));
        }
    }
}

/// On X11, most programs cannot paste from miniquad's clipboard, which will not list its formats.
fn take_over_copying(ctx: &egui::Context, app: &mut App) {
    for command in ctx.output_mut(|output| std::mem::take(&mut output.commands)) {
        if let egui::OutputCommand::CopyText(text) = command {
            app.perform(ClipboardAction::CopyTyped(text));
        }
    }
}

fn serve_input_method(ctx: &egui::Context, native: &mut dyn Native) {
    let caret = ctx.output(|output| output.ime).map(|field| field.cursor_rect);
    native.follow_caret(caret);
    let text = native.unfinished_text();
    if let Some(caret) = caret.filter(|_| !text.is_empty()) {
        let area = egui::Area::new("unfinished text".into()).order(egui::Order::Tooltip).interactable(false);
        area.fixed_pos(caret.left_top()).show(ctx, |ui| {
            let text = egui::RichText::new(text).underline().background_color(ui.visuals().extreme_bg_color);
            ui.add(egui::Label::new(text).extend());
        });
    }
}

/// Windows then gives a size of one pixel, which must be neither laid out nor remembered.
fn is_minimised() -> bool {
    window::screen_size() == (1.0, 1.0)
}

fn keep_to_cap(app: &mut App, last_frame: &mut Instant) {
    let due = *last_frame + Duration::from_secs(1) / app.state().preferences.frame_cap;
    while let Some(wait) = due.checked_duration_since(Instant::now()) {
        std::thread::sleep(wait.min(RECEIVE_EVERY));
        app.receive();
    }
    // Counting from when it was due keeps oversleeping from lowering the rate.
    *last_frame = due.max(Instant::now() - Duration::from_millis(2));
}

fn size_in_points() -> [u32; 2] {
    <[f32; 2]>::from(window::screen_size()).map(|side| (side / window::dpi_scale()).round() as u32)
}

/// A typed size resizes the window, and a dragged one is remembered.
fn follow_size(app: &mut App, last_size: &mut [u32; 2], native: &dyn Native, redraw: &Redraw) {
    let size = size_in_points();
    if let Some(wanted) = app.take_wanted_window_size() {
        native.resize(wanted);
        redraw.now();
    } else if size != *last_size {
        *last_size = size;
        app.perform(Preference::WindowSize(size));
    }
}

/// A flag that is raised when the window should close.
fn watch_for_signals(redraw: Redraw) -> Arc<AtomicBool> {
    let stop = Arc::new(AtomicBool::new(false));
    if let Ok(wait) = crate::signals::listen() {
        let flag = stop.clone();
        std::thread::spawn(move || {
            wait();
            flag.store(true, Ordering::Relaxed);
            redraw.now();
        });
    }
    stop
}
