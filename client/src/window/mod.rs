//! The bridge to the real window: macroquad for the board, and egui over it.

mod canvas;
mod frame_timer;
mod graphics;
mod input;
#[cfg(target_os = "linux")]
mod x11;

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use egui_miniquad::EguiMq;
use macroquad::conf::{Conf, UpdateTrigger};
use macroquad::miniquad::conf::{Icon, LinuxBackend};
use macroquad::miniquad::window;

use crate::action::FileAction;
use crate::app::{App, StartOptions};
use crate::redraw::Redraw;
use crate::scene::Scene;
use crate::store::Preference;
use crate::ui::Interface;
use canvas::Canvas;
use frame_timer::FrameTimer;
use graphics::with_graphics;
use input::Inputs;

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
pub(crate) struct Display {
    #[cfg(target_os = "linux")]
    x11: Option<x11::Screen>,
}

impl Display {
    /// Making a window with no display would panic, so this looks first.
    pub(crate) fn find() -> Result<Self, WindowError> {
        #[cfg(target_os = "linux")]
        let display = match x11::Screen::find() {
            Ok(screen) => Self { x11: Some(screen) },
            Err(_) if std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty()) => {
                Self { x11: None }
            }
            Err(cause) => return Err(WindowError::NoDisplay(cause)),
        };
        #[cfg(not(target_os = "linux"))]
        let display = Self {};
        Ok(display)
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
        native.platform.linux_wm_class = "lifeboard";
        native.platform.linux_backend = LinuxBackend::WaylandOnly;
        #[cfg(target_os = "linux")]
        if let Some(screen) = &self.x11 {
            let pixels =
                |axis: usize| ((size[axis] as f32 * screen.scale()) as u32).min(screen.size[axis]) as i32;
            native.window_width = pixels(0);
            native.window_height = pixels(1);
            native.window_title = first_title();
            native.platform.linux_backend = LinuxBackend::X11Only;
            native.platform.blocking_event_loop = true;
        }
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
        let mut inputs = Inputs::new();
        let mut scene = Scene::default();
        let stop = watch_for_signals(redraw.clone());
        #[cfg(target_os = "linux")]
        let own_window = self.x11.and_then(|screen| screen.find_window(&first_title(), &timer));
        #[cfg(target_os = "linux")]
        let mut title = String::new();
        #[cfg(target_os = "linux")]
        let can_sleep = own_window.is_some();
        #[cfg(not(target_os = "linux"))]
        let can_sleep = false;

        app.start();
        let mut last_frame = Instant::now();
        let mut size = size_in_points();
        while !stop.load(Ordering::Relaxed) {
            timer.begin_frame();
            keep_to_cap(&mut app, &mut last_frame);
            app.begin_frame();
            follow_size(&mut app, &mut size, &redraw);
            for path in macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path) {
                app.perform(FileAction::Drop(path.to_string_lossy().into()));
            }

            egui.egui_ctx().set_pixels_per_point(window::dpi_scale());
            let egui_has_keyboard = interface.has_keyboard(egui.egui_ctx(), app.forms());
            let mut input = inputs.take(&mut egui, egui_has_keyboard, interface.is_ready(app.forms()));
            #[cfg(target_os = "linux")]
            if own_window.as_ref().is_some_and(x11::OwnWindow::has_pointer_left) {
                input.extend(inputs.leave(&mut egui));
            }
            let is_idle = input.is_empty();
            with_graphics(|graphics| {
                egui.run(graphics, |_, ctx| {
                    crate::frame::run(ctx, &mut interface, &mut app, std::mem::take(&mut input))
                })
            });
            scene.compose(app.state());
            canvas.draw(app.state(), &scene);
            with_graphics(|graphics| egui.draw(graphics));

            #[cfg(target_os = "linux")]
            if let Some(own_window) = own_window.as_ref().filter(|_| title != app.state().link.board) {
                title.clone_from(&app.state().link.board);
                own_window.set_title(&format!("Lifeboard: {title}")).ok();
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

/// Only this process's window has this title, which is how it is found.
#[cfg(target_os = "linux")]
fn first_title() -> String {
    format!("Lifeboard ({})", std::process::id())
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
fn follow_size(app: &mut App, last_size: &mut [u32; 2], redraw: &Redraw) {
    let size = size_in_points();
    if let Some(wanted) = app.take_wanted_window_size() {
        let [width, height] = wanted.map(|side| (side as f32 * window::dpi_scale()) as u32);
        window::set_window_size(width, height);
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
