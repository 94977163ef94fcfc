//! The bridge to the real window: macroquad for the board, and egui over it.

mod canvas;
mod events;
mod frame_timer;
mod graphics;
mod input;
mod keys;
mod native;
#[cfg_attr(target_os = "linux", path = "linux/mod.rs")]
#[cfg_attr(target_os = "macos", path = "macos.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod platform;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use egui_miniquad::EguiMq;
use macroquad::conf::{Conf, UpdateTrigger};
use macroquad::miniquad::conf::Icon;
use macroquad::miniquad::window;

use crate::action::{ClipboardAction, FileAction};
use crate::app::{App, StartOptions};
use crate::redraw::Redraw;
use crate::scene::Scene;
use crate::store::Preference;
use crate::ui::Interface;
use canvas::Canvas;
use events::System;
use frame_timer::FrameTimer;
use graphics::with_graphics;
use input::Inputs;
use native::Native;
use platform::Desktop;

/// Where the event loop cannot be woken, an idle window still draws this often, to see its input.
const IDLE_POLL: Duration = Duration::from_millis(50);
/// While waiting for the frame-rate cap, notes still go to the synthesiser this often.
const RECEIVE_EVERY: Duration = Duration::from_millis(10);

#[derive(Debug, thiserror::Error)]
pub(crate) enum WindowError {
    #[cfg(target_os = "linux")]
    #[error("there is no display ({0})")]
    NoDisplay(x11rb::errors::ConnectError),
    #[error("the window system or OpenGL would not start")]
    Graphics,
}

/// Somewhere to open a window.
pub(crate) struct Display(Desktop);

impl Display {
    pub(crate) fn find() -> Result<Self, WindowError> {
        #[cfg(target_os = "linux")]
        return Desktop::find().map(Self).map_err(WindowError::NoDisplay);
        #[cfg(not(target_os = "linux"))]
        Ok(Self(Desktop))
    }

    /// Shows the app until its window is closed.
    pub(crate) fn run(self, options: StartOptions) -> Result<(), WindowError> {
        let timer = Arc::new(FrameTimer::default());
        let redraw = Redraw::new({
            let timer = timer.clone();
            move |delay| timer.set(delay)
        });
        let app = App::new(options, crate::store::default_folder().as_deref(), redraw.clone());
        let conf = self.conf(app.state().preferences.window_size);
        let opened = Rc::new(Cell::new(false));
        let frames = self.frames(app, timer, redraw, opened.clone());
        match catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, frames))) {
            Ok(()) if opened.get() => Ok(()),
            Err(panic) if opened.get() => std::panic::resume_unwind(panic),
            _ => Err(WindowError::Graphics),
        }
    }

    fn conf(&self, size: [u32; 2]) -> Conf {
        let mut conf = Conf::default();
        let native = &mut conf.miniquad_conf;
        [native.window_width, native.window_height] = size.map(|side| side as i32);
        native.window_title = "Lifeboard".into();
        native.high_dpi = true;
        native.icon = Some(icon());
        self.0.configure(native);
        conf.update_on = Some(UpdateTrigger {
            key_down: true,
            mouse_down: true,
            mouse_up: true,
            mouse_motion: true,
            mouse_wheel: true,
            ..Default::default()
        });
        conf
    }

    async fn frames(self, mut app: App, timer: Arc<FrameTimer>, redraw: Redraw, opened: Rc<Cell<bool>>) {
        let Ok(mut canvas) = Canvas::new().inspect_err(|error| eprintln!("lifeboard: {error}")) else {
            return;
        };
        opened.set(true);
        let mut egui = with_graphics(EguiMq::new);
        let mut interface = Interface::new(egui.egui_ctx(), redraw.clone());
        let mut inputs = Inputs::new(System::of_this_build(self.0.has_x11()), app.clipboard().clone());
        let mut scene = Scene::default();
        let stop = watch_for_signals(redraw.clone());
        let mut size = size_in_points();
        let mut native = self.0.attach(&timer, app.state().preferences.window_size);
        let (can_sleep, mut title) = (native.can_be_woken(), String::new());

        app.start();
        let mut last_frame = Instant::now();
        while !stop.load(Ordering::Relaxed) && !macroquad::input::is_quit_requested() {
            timer.begin_frame();
            keep_to_cap(&mut app, &mut last_frame);
            app.begin_frame();
            if !can_sleep && is_minimised() {
                macroquad::window::next_frame().await;
                continue;
            }
            follow_size(&mut app, &mut size, &*native, &redraw);
            let dropped = macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path);
            for path in dropped.chain(native.take_dropped()) {
                app.perform(FileAction::Drop(path.to_string_lossy().into()));
            }

            egui.egui_ctx().set_pixels_per_point(window::dpi_scale());
            let egui_has_keyboard = interface.has_keyboard(egui.egui_ctx(), app.forms());
            inputs.receive(native.layout());
            let mut input = inputs.take(&mut egui, egui_has_keyboard, interface.is_ready(app.forms()));
            if native.has_pointer_left() {
                input.extend(inputs.leave(&mut egui));
            }
            let is_idle = input.is_empty();
            with_graphics(|graphics| {
                egui.run(graphics, |_, ctx| {
                    crate::frame::run(ctx, &mut interface, &mut app, std::mem::take(&mut input));
                    take_over_copying(ctx, &mut app);
                })
            });
            scene.compose(app.state());
            canvas.draw(app.state(), &scene);
            with_graphics(|graphics| egui.draw(graphics));

            if title != app.state().link.board {
                title.clone_from(&app.state().link.board);
                native.show_title(&format!("Lifeboard: {title}"));
            }
            // Input is applied after the panels are laid out, so they show its effect one frame later.
            if inputs.has_more() || !is_idle {
                redraw.now();
            }
            if timer.end_frame() || !can_sleep {
                window::schedule_update();
            }
            macroquad::window::next_frame().await;
            if !can_sleep && is_idle && !timer.end_frame() {
                timer.wait(IDLE_POLL);
            }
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

/// A glider.
fn icon() -> Icon {
    fn pixels<const BYTES: usize>() -> [u8; BYTES] {
        let side = (BYTES / 4).isqrt();
        std::array::from_fn(|byte| {
            // In sixteenths of the side: a margin of one, then cells of four with gaps of one.
            let [x, y] = [byte / 4 % side, byte / 4 / side].map(|along| along * 16 / side);
            let lives = x % 5 != 0 && y % 5 != 0 && crate::ui::GLIDER.contains(&(x / 5, y / 5));
            (if lives { [0x56, 0xb4, 0xff, 0xff] } else { [0x0b, 0x10, 0x20, 0xff] })[byte % 4]
        })
    }
    Icon { small: pixels(), medium: pixels(), big: pixels() }
}
