//! The bridge to the real window: macroquad for the board, and egui over it.

mod alarm;
mod canvas;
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
use macroquad::miniquad::{RenderingBackend, window};

use crate::app::{App, Scene, Start};
use crate::ui::Interface;
use crate::wake::Wake;
use alarm::Alarm;
use canvas::Canvas;
use input::Inputs;

/// Where the event loop cannot be woken, an idle window still draws this often, to see its input.
const IDLE_POLL: Duration = Duration::from_millis(50);
/// While waiting for the frame-rate cap, notes still go to the synthesiser this often.
const RECEIVE_EVERY: Duration = Duration::from_millis(10);

/// Somewhere to open a window.
pub(crate) struct Display {
    #[cfg(target_os = "linux")]
    x11: Option<x11::Screen>,
}

impl Display {
    /// Making a window with no display would panic, so this looks first.
    pub(crate) fn find() -> Result<Self, String> {
        #[cfg(target_os = "linux")]
        let display = match x11::Screen::find() {
            Ok(screen) => Self { x11: Some(screen) },
            Err(_) if std::env::var_os("WAYLAND_DISPLAY").is_some_and(|name| !name.is_empty()) => {
                Self { x11: None }
            }
            Err(cause) => return Err(cause),
        };
        #[cfg(not(target_os = "linux"))]
        let display = Self {};
        Ok(display)
    }

    /// Shows the app until its window is closed.
    pub(crate) fn run(self, start: Start) -> Result<(), String> {
        let alarm = Arc::new(Alarm::default());
        let ringer = alarm.clone();
        let app = App::new(
            start,
            crate::store::default_folder().as_deref(),
            Wake::new(move |delay| ringer.set(delay)),
        );
        let conf = self.conf(app.preferences.value.window_size);
        let opened = Rc::new(Cell::new(false));
        let frames = self.frames(app, alarm, opened.clone());
        match catch_unwind(AssertUnwindSafe(|| macroquad::Window::from_config(conf, frames))) {
            Ok(()) if opened.get() => Ok(()),
            Err(panic) if opened.get() => std::panic::resume_unwind(panic),
            _ => Err("the window system or OpenGL would not start".into()),
        }
    }

    fn conf(&self, size: [u32; 2]) -> Conf {
        let mut conf = Conf::default();
        let native = &mut conf.miniquad_conf;
        [native.window_width, native.window_height] = size.map(|side| side as i32);
        (native.window_title, native.high_dpi, native.icon) = ("Lifeboard".into(), true, Some(icon()));
        native.platform.linux_wm_class = "lifeboard";
        native.platform.linux_backend = LinuxBackend::WaylandOnly;
        #[cfg(target_os = "linux")]
        if let Some(screen) = &self.x11 {
            let pixels =
                |axis: usize| ((size[axis] as f32 * screen.scale()) as u32).min(screen.size[axis]) as i32;
            (native.window_width, native.window_height, native.window_title) =
                (pixels(0), pixels(1), first_title());
            (native.platform.linux_backend, native.platform.blocking_event_loop) =
                (LinuxBackend::X11Only, true);
        }
        let (key_down, mouse_down, mouse_up, mouse_motion, mouse_wheel) = (true, true, true, true, true);
        conf.update_on = Some(UpdateTrigger {
            key_down,
            mouse_down,
            mouse_up,
            mouse_motion,
            mouse_wheel,
            ..Default::default()
        });
        conf
    }

    async fn frames(self, mut app: App, alarm: Arc<Alarm>, opened: Rc<Cell<bool>>) {
        let Ok(mut canvas) = Canvas::new().inspect_err(|error| eprintln!("lifeboard: {error}")) else {
            return;
        };
        opened.set(true);
        let mut egui = with_graphics(EguiMq::new);
        let mut interface = Interface::new(egui.egui_ctx(), app.wake.clone());
        let (mut inputs, mut scene, stop) =
            (Inputs::new(), Scene::default(), watch_for_signals(app.wake.clone()));
        #[cfg(target_os = "linux")]
        let (adopted, mut title) =
            (self.x11.and_then(|screen| screen.adopt(&first_title(), &alarm)), String::new());
        #[cfg(target_os = "linux")]
        let can_sleep = adopted.is_some();
        #[cfg(not(target_os = "linux"))]
        let can_sleep = false;

        app.join_address();
        let (mut last_frame, mut size) = (Instant::now(), size_in_points());
        while !stop.load(Ordering::Relaxed) {
            alarm.begin_frame();
            keep_to_cap(&mut app, &mut last_frame);
            app.begin_frame();
            follow_size(&mut app, &mut size);
            for path in macroquad::input::get_dropped_files().into_iter().filter_map(|file| file.path) {
                app.pick_up_path(&path.to_string_lossy());
            }

            egui.egui_ctx().set_pixels_per_point(window::dpi_scale());
            let egui_has_keyboard = interface.has_keyboard(egui.egui_ctx(), &app);
            let mut input = inputs.take(&mut egui, egui_has_keyboard, interface.is_ready(&app));
            #[cfg(target_os = "linux")]
            if adopted.as_ref().is_some_and(x11::Adopted::has_pointer_left) {
                input.extend(inputs.leave(&mut egui));
            }
            let is_idle = input.is_empty();
            with_graphics(|graphics| {
                egui.run(graphics, |_, ctx| interface.show(ctx, &mut app, std::mem::take(&mut input)))
            });
            scene.compose(&app);
            canvas.draw(&app, &scene);
            with_graphics(|graphics| egui.draw(graphics));

            #[cfg(target_os = "linux")]
            if let Some(adopted) = adopted.as_ref().filter(|_| title != app.session.link.board) {
                title.clone_from(&app.session.link.board);
                adopted.set_title(&format!("Lifeboard: {title}")).ok();
            }
            // Input is applied after the panels are laid out, so they show its effect one frame later.
            if inputs.has_more() || !is_idle {
                app.wake.now();
            }
            if alarm.end_frame() || !can_sleep {
                window::schedule_update();
            }
            macroquad::window::next_frame().await;
            if !can_sleep && is_idle && !alarm.end_frame() {
                alarm.wait(IDLE_POLL);
            }
        }
    }
}

/// Only this process's window has this title, which is how it is found.
#[cfg(target_os = "linux")]
fn first_title() -> String {
    format!("Lifeboard ({})", std::process::id())
}

/// Lends out macroquad's graphics context, once what macroquad has queued is drawn.
#[expect(unsafe_code, reason = "macroquad has no safe way to share its context with egui")]
fn with_graphics<T>(job: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: this is the window's thread, calls do not nest, and the reference does not outlive `job`.
    let mut gl = unsafe { macroquad::window::get_internal_gl() };
    gl.flush();
    job(gl.quad_context)
}

fn keep_to_cap(app: &mut App, last_frame: &mut Instant) {
    let due = *last_frame + Duration::from_secs(1) / app.preferences.value.frame_cap;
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
fn follow_size(app: &mut App, last_size: &mut [u32; 2]) {
    let preferences = &mut app.preferences.value;
    if std::mem::take(&mut app.wants_resize) {
        let [width, height] = preferences.window_size.map(|side| (side as f32 * window::dpi_scale()) as u32);
        window::set_window_size(width, height);
        app.wake.now();
    } else if std::mem::replace(last_size, size_in_points()) != *last_size {
        preferences.window_size = *last_size;
        preferences.tidy();
    }
}

/// A flag that is raised when the window should close.
fn watch_for_signals(wake: Wake) -> Arc<AtomicBool> {
    let stop = Arc::new(AtomicBool::new(false));
    if let (Ok(wait), flag) = (crate::signals::listen(), stop.clone()) {
        std::thread::spawn(move || {
            wait();
            flag.store(true, Ordering::Relaxed);
            wake.now();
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
