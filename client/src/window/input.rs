//! Turns the window's events, in order, into the app's input and egui's.

use egui_miniquad::EguiMq;
use macroquad::input::{is_mouse_button_down, utils};
use macroquad::miniquad::{EventHandler, KeyCode, KeyMods, MouseButton};

use crate::input::{Button, Input, Press};
use crate::shortcut::Key;
use crate::view::Pixel;

/// What miniquad reports for one notch of the wheel.
const NOTCH: f32 = if cfg!(windows) {
    120.0
} else if cfg!(target_os = "macos") {
    40.0
} else {
    1.0
};

#[derive(Clone, Copy)]
enum WindowEvent {
    Move(Pixel),
    Down(MouseButton, Pixel),
    Up(MouseButton, Pixel),
    Wheel(f32, f32),
    Char(char, KeyMods, bool),
    KeyDown(KeyCode, KeyMods, bool),
    KeyUp(KeyCode, KeyMods),
    FocusLost,
}

struct Recorder(Vec<WindowEvent>);

impl EventHandler for Recorder {
    fn update(&mut self) {}

    fn draw(&mut self) {}

    fn mouse_motion_event(&mut self, x: f32, y: f32) {
        self.0.push(WindowEvent::Move([x.into(), y.into()]));
    }

    fn mouse_wheel_event(&mut self, x: f32, y: f32) {
        self.0.push(WindowEvent::Wheel(x / NOTCH, y / NOTCH));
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

pub(super) struct Inputs {
    subscriber: usize,
    waiting: Recorder,
    modifiers: KeyMods,
    pointer: Pixel,
    /// A bit for each button that is down. macroquad forgets them when the pointer leaves the window.
    buttons_down: u8,
}

impl Inputs {
    pub(super) fn new() -> Self {
        let subscriber = utils::register_input_subscriber();
        Self {
            subscriber,
            waiting: Recorder(Vec::new()),
            modifiers: KeyMods::default(),
            pointer: [0.0; 2],
            buttons_down: 0,
        }
    }

    pub(super) fn has_more(&self) -> bool {
        !self.waiting.0.is_empty()
    }

    /// This frame's input. Keys go to egui if it has the keyboard, and otherwise to the app.
    ///
    /// A shortcut or a click may open or close a dialog, so whatever follows it waits for the next frame.
    pub(super) fn take(&mut self, egui: &mut EguiMq, egui_has_keyboard: bool, is_ready: bool) -> Vec<Input> {
        let start = self.waiting.0.len();
        utils::repeat_all_miniquad_input(&mut self.waiting, self.subscriber);
        macroquad::input::clear_input_queue();
        self.drop_false_releases(start);

        let mut inputs = Vec::new();
        let mut used = 0;
        let mut settled = is_ready;
        while let Some(event) = self.waiting.0.get(used).copied() {
            // On Linux a key's character comes before the key, and elsewhere after it.
            let starts_a_key = matches!(event, WindowEvent::Char(..)) && cfg!(target_os = "linux");
            if !settled && (starts_a_key || matches!(event, WindowEvent::Down(..) | WindowEvent::KeyDown(..)))
            {
                break;
            }
            let input = self.translate(event, egui, egui_has_keyboard);
            settled &= match (event, input) {
                (
                    WindowEvent::KeyDown(
                        KeyCode::Enter | KeyCode::KpEnter | KeyCode::Escape | KeyCode::Tab | KeyCode::Space,
                        _,
                        false,
                    ),
                    _,
                ) => false,
                (_, Some(Input::Key { repeat, .. })) => repeat,
                (WindowEvent::Up(..), Some(_)) => {
                    !egui_has_keyboard && !egui.egui_ctx().is_pointer_over_area()
                }
                _ => true,
            };
            inputs.extend(input);
            used += 1;
        }
        self.waiting.0.drain(..used);
        inputs
    }

    /// Moves the pointer off everything, once it is outside the window and no drag is under way.
    #[cfg(target_os = "linux")]
    pub(super) fn leave(&mut self, egui: &mut EguiMq) -> Option<Input> {
        const NOWHERE: Pixel = [-1.0; 2];
        let is_free = !self.has_more() && self.pointer != NOWHERE && self.buttons_down == 0;
        if is_free { self.translate(WindowEvent::Move(NOWHERE), egui, false) } else { None }
    }

    /// When a drag comes back into the window, macroquad reports a release of the button that is still held.
    fn drop_false_releases(&mut self, start: usize) {
        let held = [MouseButton::Left, MouseButton::Middle, MouseButton::Right].into_iter();
        for held in held.filter(|button| is_mouse_button_down(*button)) {
            let concerns = |event: &WindowEvent| matches!(event, WindowEvent::Down(it, _) | WindowEvent::Up(it, _) if *it == held);
            if let Some(last) = self.waiting.0[start..].iter_mut().rfind(|event| concerns(event))
                && let WindowEvent::Up(_, at) = *last
            {
                *last = WindowEvent::Move(at);
            }
        }
    }

    fn translate(&mut self, event: WindowEvent, egui: &mut EguiMq, typing: bool) -> Option<Input> {
        match event {
            WindowEvent::Move(at) => {
                self.pointer = at;
                egui.mouse_motion_event(at[0] as f32, at[1] as f32);
                Some(Input::Move(at))
            }
            WindowEvent::Down(code, at) => {
                let button = button_of(code)?;
                self.pointer = at;
                self.buttons_down |= 1 << button as u8;
                egui.mouse_button_down_event(code, at[0] as f32, at[1] as f32);
                Some(Input::Press(Press { button, at, shift: self.modifiers.shift, alt: self.modifiers.alt }))
            }
            WindowEvent::Up(code, at) => {
                let button = button_of(code)?;
                self.buttons_down &= !(1 << button as u8);
                egui.mouse_button_up_event(code, at[0] as f32, at[1] as f32);
                Some(Input::Release { button, at })
            }
            WindowEvent::Wheel(x, y) => {
                egui.mouse_wheel_event(x, y);
                (y != 0.0).then_some(Input::Wheel { notches: y.clamp(-5.0, 5.0).into(), at: self.pointer })
            }
            WindowEvent::Char(character, modifiers, _) if typing => {
                // AltGr arrives as Ctrl and Alt together on Windows.
                if !is_command(modifiers) || modifiers.alt {
                    egui.char_event(character);
                }
                None
            }
            // Signs are taken as typed, wherever the layout has them. Letters are taken by key.
            WindowEvent::Char(sign, modifiers, repeat) => (sign.is_ascii_punctuation()
                && !is_command(modifiers))
            .then_some(Input::Key { key: Key::Plain(sign), repeat }),
            WindowEvent::KeyDown(code, modifiers, repeat) => {
                self.modifiers = corrected(modifiers, code, true);
                // egui must always know the modifiers, but a Tab would give it the focus.
                egui.key_down_event(if typing { code } else { KeyCode::Unknown }, self.modifiers);
                let key = key_of(code, self.modifiers).filter(|key| !typing || *key == Key::Named("F1"))?;
                Some(Input::Key { key, repeat })
            }
            WindowEvent::KeyUp(code, modifiers) => {
                self.modifiers = corrected(modifiers, code, false);
                egui.key_up_event(code, self.modifiers);
                None
            }
            WindowEvent::FocusLost => {
                self.translate(WindowEvent::KeyUp(KeyCode::Unknown, KeyMods::default()), egui, typing)
            }
        }
    }
}

fn button_of(code: MouseButton) -> Option<Button> {
    match code {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Right => Some(Button::Right),
        MouseButton::Unknown => None,
    }
}

fn is_command(modifiers: KeyMods) -> bool {
    modifiers.ctrl || modifiers.logo
}

/// X11 reports the modifiers as they were before the key.
fn corrected(mut modifiers: KeyMods, code: KeyCode, is_down: bool) -> KeyMods {
    match code {
        KeyCode::LeftShift | KeyCode::RightShift => modifiers.shift = is_down,
        KeyCode::LeftControl | KeyCode::RightControl => modifiers.ctrl = is_down,
        KeyCode::LeftAlt | KeyCode::RightAlt => modifiers.alt = is_down,
        KeyCode::LeftSuper | KeyCode::RightSuper => modifiers.logo = is_down,
        _ => {}
    }
    modifiers
}

fn key_of(code: KeyCode, modifiers: KeyMods) -> Option<Key> {
    let name = match code {
        _ if modifiers.alt => return None,
        KeyCode::Space => "Space",
        KeyCode::Enter | KeyCode::KpEnter => "Enter",
        KeyCode::Tab => "Tab",
        KeyCode::Backspace => "Backspace",
        KeyCode::Delete => "Delete",
        KeyCode::Escape => "Esc",
        KeyCode::Left => "Left",
        KeyCode::Right => "Right",
        KeyCode::Up => "Up",
        KeyCode::Down => "Down",
        KeyCode::F1 => "F1",
        KeyCode::F2 => "F2",
        KeyCode::F4 => "F4",
        KeyCode::F5 => "F5",
        _ => {
            // The codes of letters, digits and signs are their ASCII ones.
            let character = char::from(u8::try_from(code as u16).ok()?).to_ascii_lowercase();
            return match (is_command(modifiers), modifiers.shift) {
                (true, false) => Some(Key::Ctrl(character)),
                (true, true) => Some(Key::CtrlShift(character)),
                (false, _) if !character.is_ascii_lowercase() => None,
                (false, false) => Some(Key::Plain(character)),
                (false, true) => Some(Key::Shift(character)),
            };
        }
    };
    Some(Key::Named(name))
}
