//! Turns the window's events, in order, into the app's input and egui's.

use egui_miniquad::EguiMq;
use macroquad::miniquad::{KeyCode, KeyMods, MouseButton};

use super::events::{System, WindowEvent};
use super::keys::{self, Layout, is_command};
use crate::clipboard::Clipboard;
use crate::input::{Button, Input, Press};
use crate::shortcut::Key;
use crate::view::Pixel;

pub(super) struct Inputs {
    system: System,
    waiting: Vec<WindowEvent>,
    modifiers: KeyMods,
    pointer: Pixel,
    /// A bit for each button that is down.
    buttons_down: u8,
    clipboard: Clipboard,
}

impl Inputs {
    pub(super) fn new(system: System, clipboard: Clipboard) -> Self {
        Self {
            system,
            waiting: Vec::new(),
            modifiers: KeyMods::default(),
            pointer: [0.0; 2],
            buttons_down: 0,
            clipboard,
        }
    }

    pub(super) fn has_more(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Takes in the events that have come since the last frame.
    pub(super) fn receive(&mut self, events: &[WindowEvent], layout: Option<&mut dyn Layout>) {
        self.waiting.extend(keys::normalise(events, self.system, layout));
    }

    /// This frame's input. Keys go to egui if it has the keyboard, and otherwise to the app.
    ///
    /// A shortcut or a click may open or close a dialog, so whatever follows it waits for the next frame.
    pub(super) fn take(&mut self, egui: &mut EguiMq, egui_has_keyboard: bool, is_ready: bool) -> Vec<Input> {
        let mut inputs = Vec::new();
        let mut used = 0;
        let (mut settled, mut has_clicked, mut has_typed) = (is_ready, false, false);
        while let Some(event) = self.waiting.get(used).copied() {
            if !settled && matches!(event, WindowEvent::Down(..) | WindowEvent::KeyDown(..)) {
                break;
            }
            // A click on the board may open a label's field, and the keys after it are then text.
            if has_clicked && matches!(event, WindowEvent::KeyDown(..)) {
                break;
            }
            // Enter acts on what a dialog has made of its text, and a click takes the focus from the field, so the
            // text must have been laid out.
            let is_enter = matches!(event, WindowEvent::KeyDown(KeyCode::Enter | KeyCode::KpEnter, ..));
            if has_typed && (is_enter || matches!(event, WindowEvent::Down(..))) {
                break;
            }
            has_typed |=
                egui_has_keyboard && matches!(event, WindowEvent::Char(..) | WindowEvent::KeyDown(..));
            has_clicked |= matches!(event, WindowEvent::Down(..));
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
                // In New game, a digit leads on to a question.
                (WindowEvent::Char(letter, ..), _) if egui_has_keyboard && letter.is_ascii_digit() => false,
                (_, Some(Input::Key { repeat, .. })) => repeat,
                (WindowEvent::Up(..), Some(_)) => {
                    !egui_has_keyboard && !egui.egui_ctx().is_pointer_over_area()
                }
                _ => true,
            };
            inputs.extend(input);
            used += 1;
        }
        self.waiting.drain(..used);
        inputs
    }

    /// Moves the pointer off everything, once it is outside the window and no drag is under way.
    pub(super) fn leave(&mut self, egui: &mut EguiMq) -> Option<Input> {
        const NOWHERE: Pixel = [-1.0; 2];
        let is_free = !self.has_more() && self.pointer != NOWHERE && self.buttons_down == 0;
        if is_free { self.translate(WindowEvent::Move(NOWHERE), egui, false) } else { None }
    }

    /// On Wayland, miniquad reports where the pointer has got to since.
    fn place_of_click(&self, reported: Pixel) -> Pixel {
        if self.system == System::Wayland { self.pointer } else { reported }
    }

    fn translate(&mut self, event: WindowEvent, egui: &mut EguiMq, typing: bool) -> Option<Input> {
        match event {
            WindowEvent::Move(at) => {
                self.pointer = at;
                egui.mouse_motion_event(at[0] as f32, at[1] as f32);
                Some(Input::Move(at))
            }
            WindowEvent::Down(code, at) => {
                let (button, at) = (button_of(code)?, self.place_of_click(at));
                self.pointer = at;
                self.buttons_down |= 1 << button as u8;
                egui.mouse_button_down_event(code, at[0] as f32, at[1] as f32);
                Some(Input::Press(Press { button, at, shift: self.modifiers.shift, alt: self.modifiers.alt }))
            }
            WindowEvent::Up(code, at) => {
                let (button, at) = (button_of(code)?, self.place_of_click(at));
                self.buttons_down &= !(1 << button as u8);
                egui.mouse_button_up_event(code, at[0] as f32, at[1] as f32);
                Some(Input::Release { button, at })
            }
            WindowEvent::Wheel(x, y) => {
                let [x, y] = [x, y].map(|along| along / self.system.notch());
                egui.mouse_wheel_event(x, y);
                (y != 0.0).then_some(Input::Wheel { notches: y.clamp(-5.0, 5.0).into(), at: self.pointer })
            }
            WindowEvent::Char(character, modifiers, _) if typing => {
                if !is_command(modifiers) {
                    egui.char_event(character);
                }
                None
            }
            // Signs and digits are taken as typed, wherever the layout has them. Letters are taken by key.
            WindowEvent::Char(sign, modifiers, repeat) => {
                ((sign.is_ascii_punctuation() || sign.is_ascii_digit()) && !is_command(modifiers))
                    .then_some(Input::Key { key: Key::Plain(sign), repeat })
            }
            WindowEvent::KeyDown(KeyCode::V, modifiers, _)
                if typing && modifiers.ctrl && cfg!(target_os = "linux") =>
            {
                paste(egui, &self.clipboard.get().unwrap_or_default(), modifiers);
                None
            }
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

/// While miniquad waits for the clipboard's owner, it throws away what is typed on X11, and can hang on Wayland.
fn paste(egui: &mut EguiMq, text: &str, held: KeyMods) {
    const MAX_CHARS: usize = 64 << 10;
    // egui takes no text while Ctrl is down.
    egui.key_up_event(KeyCode::Unknown, KeyMods::default());
    text.chars().take(MAX_CHARS).for_each(|letter| egui.char_event(letter));
    egui.key_up_event(KeyCode::Unknown, held);
}

fn button_of(code: MouseButton) -> Option<Button> {
    match code {
        MouseButton::Left => Some(Button::Left),
        MouseButton::Middle => Some(Button::Middle),
        MouseButton::Right => Some(Button::Right),
        MouseButton::Unknown => None,
    }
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
        KeyCode::Tab if modifiers.ctrl && modifiers.shift => "Ctrl+Shift+Tab",
        KeyCode::Tab if modifiers.ctrl => "Ctrl+Tab",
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
