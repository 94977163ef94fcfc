//! The window's events as miniquad reports them, and the systems that it reports them differently on.

use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

use crate::view::Pixel;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum System {
    X11,
    Wayland,
    Windows,
    MacOs,
}

impl System {
    pub(super) fn of_this_build(has_x11: bool) -> Self {
        match () {
            _ if cfg!(windows) => Self::Windows,
            _ if cfg!(target_os = "macos") => Self::MacOs,
            _ if has_x11 => Self::X11,
            _ => Self::Wayland,
        }
    }

    /// What is reported for one notch of the wheel.
    pub(super) fn notch(self) -> f32 {
        match self {
            Self::X11 => 1.0,
            Self::Wayland => 15.0,
            Self::Windows => 120.0,
            Self::MacOs => 40.0,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum WindowEvent {
    Move(Pixel),
    Down(MouseButton, Pixel),
    Up(MouseButton, Pixel),
    Wheel(f32, f32),
    /// This and the next say whether they are repeats.
    Char(char, KeyMods, bool),
    KeyDown(KeyCode, KeyMods, bool),
    KeyUp(KeyCode, KeyMods),
    FocusLost,
}

#[derive(Default)]
pub(super) struct Recorder(pub(super) Vec<WindowEvent>);

impl EventHandler for Recorder {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.0.push(WindowEvent::Move([x.into(), y.into()]));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.0.push(WindowEvent::Wheel(x, y));
    }

    fn mouse_button_down_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.0.push(WindowEvent::Down(button, [x.into(), y.into()]));
    }

    fn mouse_button_up_event(&mut self, button: MouseButton, x: f32, y: f32) {
        self.0.push(WindowEvent::Up(button, [x.into(), y.into()]));
    }

    fn char_event(&mut self, character: char, modifiers: KeyMods, repeat: bool) {
        self.0.push(WindowEvent::Char(character, modifiers, repeat));
    }

    fn key_down_event(&mut self, code: KeyCode, modifiers: KeyMods, repeat: bool) {
        self.0.push(WindowEvent::KeyDown(code, modifiers, repeat));
    }

    fn key_up_event(&mut self, code: KeyCode, modifiers: KeyMods) {
        self.0.push(WindowEvent::KeyUp(code, modifiers));
    }

    fn window_minimized_event(&mut self) {
        self.0.push(WindowEvent::FocusLost);
    }
}
