//! Makes every system's key events alike: first the key, named by the letter that it has in the player's layout,
//! and then the text that it types.

use macroquad::miniquad::{KeyCode, KeyMods};

use super::events::{System, WindowEvent};

const LETTERS: [KeyCode; 26] = {
    use KeyCode::*;
    [A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z]
};

/// What miniquad leaves out, where the system can be asked for it.
pub(super) trait Layout {
    /// The Latin letter on the key that types this character of another script.
    fn latin_letter(&self, typed: char) -> Option<char>;

    /// The text for a key that has been pressed, after any dead keys before it.
    fn compose(&mut self, typed: Option<char>, is_repeat: bool) -> String;
}

pub(super) fn is_command(modifiers: KeyMods) -> bool {
    modifiers.ctrl || modifiers.logo
}

/// Whether it is a key that layouts differ in. Their codes are those of ASCII.
fn types_text(code: KeyCode) -> bool {
    (0x21..0x7f).contains(&(code as u16))
        || matches!(code, KeyCode::Unknown | KeyCode::World1 | KeyCode::World2)
}

pub(super) fn normalise(
    events: &[WindowEvent],
    system: System,
    mut layout: Option<&mut dyn Layout>,
) -> Vec<WindowEvent> {
    use WindowEvent::{Char, KeyDown};
    let (mut rest, mut normal) = (events, Vec::with_capacity(events.len()));
    loop {
        let (code, modifiers, repeat, typed, after) = match (system, rest) {
            (_, []) => return normal,
            (System::X11, [Char(typed, ..), KeyDown(code, modifiers, repeat), after @ ..])
            | (
                System::Wayland | System::Windows | System::MacOs,
                [KeyDown(code, modifiers, repeat), Char(typed, ..), after @ ..],
            ) => (*code, *modifiers, *repeat, Some(*typed), after),
            (_, [KeyDown(code, modifiers, repeat), after @ ..]) => (*code, *modifiers, *repeat, None, after),
            (_, [other, after @ ..]) => {
                normal.push(*other);
                rest = after;
                continue;
            }
        };
        rest = after;
        // Windows reports AltGr as Ctrl and Alt together.
        let is_alt_gr = system == System::Windows && modifiers.ctrl && modifiers.alt;
        let modifiers = KeyMods { ctrl: modifiers.ctrl && !is_alt_gr, ..modifiers };
        let named = match types_text(code) {
            true => code_in_layout(code, typed, modifiers, system, layout.as_deref()),
            false => code,
        };
        let text = match layout.as_deref_mut().filter(|_| typed.is_some() || types_text(code)) {
            Some(layout) => layout.compose(typed, repeat),
            None => String::from_iter(typed),
        };
        normal.push(KeyDown(named, modifiers, repeat));
        normal.extend(text.chars().map(|typed| Char(typed, modifiers, repeat)));
    }
}

/// Windows and macOS name a key by its place on a US keyboard, and X11 by the first of the player's layouts.
fn code_in_layout(
    code: KeyCode,
    typed: Option<char>,
    modifiers: KeyMods,
    system: System,
    layout: Option<&dyn Layout>,
) -> KeyCode {
    let no_letter = if LETTERS.contains(&code) { KeyCode::Unknown } else { code };
    let letter = match typed {
        Some(letter) if letter.is_ascii_alphabetic() => letter,
        // With Ctrl, the letters type the codes 1 to 26.
        Some(control @ '\x01'..='\x1a') => char::from(control as u8 - 1 + b'a'),
        Some(sign) if sign.is_ascii() => return no_letter,
        Some(other) => match layout.and_then(|layout| layout.latin_letter(other)) {
            Some(letter) => letter,
            // An accented letter or a sign, on a layout that has the plain letters elsewhere.
            None if other < '\u{250}' => return no_letter,
            None => return code,
        },
        None if system == System::Windows && modifiers.ctrl => return no_letter,
        None => return code,
    };
    let index = (letter.to_ascii_lowercase() as usize).wrapping_sub('a' as usize);
    LETTERS.get(index).copied().unwrap_or(no_letter)
}

#[cfg(test)]
mod tests {
    use KeyCode::{Backspace, Comma, P, Q, R, Unknown, Y, Z};
    use System::{MacOs, Wayland, Windows, X11};
    use WindowEvent::{Char, KeyDown};

    use super::*;

    const PLAIN: KeyMods = KeyMods { shift: false, ctrl: false, alt: false, logo: false };
    const CTRL: KeyMods = KeyMods { ctrl: true, ..PLAIN };
    const CMD: KeyMods = KeyMods { logo: true, ..PLAIN };

    fn press(system: System, code: KeyCode, typed: Option<char>, modifiers: KeyMods) -> Vec<WindowEvent> {
        let mut events = vec![KeyDown(code, modifiers, false)];
        events.extend(typed.map(|typed| Char(typed, modifiers, false)));
        if system == X11 {
            events.reverse();
        }
        normalise(&events, system, None)
    }

    #[test]
    fn a_key_is_named_by_its_letter_in_the_layout() {
        for (layout, system, reported, typed, modifiers, meant) in [
            ("QWERTZ", Windows, Y, Some('\x1a'), CTRL, Z),
            ("QWERTZ", MacOs, Y, Some('z'), CMD, Z),
            ("Dvorak", Windows, R, Some('p'), PLAIN, P),
            ("Dvorak", MacOs, Q, Some('\''), PLAIN, Unknown),
            ("Dvorak", Windows, Z, None, CTRL, Unknown),
            ("Dvorak", Windows, Comma, Some('\x1a'), CTRL, Z),
            ("Russian", Windows, R, Some('к'), PLAIN, R),
            ("Turkish F", MacOs, R, Some('ı'), PLAIN, Unknown),
            ("second layout", X11, Y, Some('z'), CTRL, Z),
            ("US", Windows, Backspace, Some('\x08'), PLAIN, Backspace),
        ] {
            assert_eq!(
                press(system, reported, typed, modifiers)[0],
                KeyDown(meant, modifiers, false),
                "{layout}"
            );
        }
    }

    #[test]
    fn a_keys_text_follows_it_on_every_system() {
        for system in [X11, Wayland, Windows, MacOs] {
            assert_eq!(
                press(system, R, Some('r'), PLAIN),
                [KeyDown(R, PLAIN, false), Char('r', PLAIN, false)]
            );
        }
    }

    #[test]
    fn alt_gr_is_no_command() {
        let alt = KeyMods { alt: true, ..PLAIN };
        let events = press(Windows, Q, Some('@'), KeyMods { ctrl: true, ..alt });
        assert_eq!(events, [KeyDown(Unknown, alt, false), Char('@', alt, false)]);
    }
}
