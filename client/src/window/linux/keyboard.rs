//! The X server's keyboard map, for the layouts after the first and for the dead keys, which miniquad drops.

use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use x11rb::protocol::xkb::{self, ConnectionExt as _, KeySymMap, KeyType, MapPart};
use x11rb::protocol::xproto::{KeyPressEvent, Keycode, Keysym};
use x11rb::rust_connection::RustConnection;

use super::compose::{Composer, character_of};
use crate::window::keys::Layout;

/// The first key code of each row of letters on a US keyboard.
const US_ROWS: [(Keycode, &str); 3] = [(24, "qwertyuiop"), (38, "asdfghjkl"), (52, "zxcvbnm")];
const DEAD_KEYS: std::ops::RangeInclusive<Keysym> = 0xfe50..=0xfe93;
const COMPOSE_KEY: Keysym = 0xff20;
/// The two connections hear of a key at about the same time, in either order.
const DEAD_KEY_WAIT: Duration = Duration::from_millis(100);
/// One that miniquad has not reported after this long is not matched with a later key.
const DEAD_KEY_LIFETIME: Duration = Duration::from_secs(2);
const MAX_WAITING_DEAD_KEYS: usize = 64;

/// Read anew for each key that needs it, so that it follows a change of layout.
struct Keymap {
    types: Vec<KeyType>,
    first_code: Keycode,
    keys: Vec<KeySymMap>,
}

impl Keymap {
    fn read(connection: &RustConnection) -> Option<Self> {
        let (keyboard, parts) = (xkb::ID::USE_CORE_KBD.into(), MapPart::KEY_TYPES | MapPart::KEY_SYMS);
        let (no_part, no_mods) = (0u16.into(), 0u16.into());
        let request = connection
            .xkb_get_map(keyboard, parts, no_part, 0, 0, 0, 0, 0, 0, 0, 0, no_mods, 0, 0, 0, 0, 0, 0);
        let reply = request.ok()?.reply().ok()?;
        Some(Self {
            types: reply.map.types_rtrn?,
            first_code: reply.first_key_sym,
            keys: reply.map.syms_rtrn?,
        })
    }

    fn symbol_of(&self, press: &KeyPressEvent) -> Option<Keysym> {
        let (key, state) =
            (self.keys.get(usize::from(press.detail.checked_sub(self.first_code)?))?, u16::from(press.state));
        let group = usize::from(state >> 13 & 3).checked_rem(usize::from(key.group_info & 0xf))?;
        let kind = self.types.get(usize::from(key.kt_index[group]))?;
        let modifiers = state & u16::from(kind.mods_mask);
        let entry = kind.map.iter().find(|entry| entry.active && u16::from(entry.mods_mask) == modifiers);
        key.syms.get(group * usize::from(key.width) + entry.map_or(0, |entry| entry.level.into())).copied()
    }

    fn latin_letter(&self, typed: char) -> Option<char> {
        let has_it = |key: &KeySymMap| key.syms.iter().any(|symbol| character_of(*symbol) == Some(typed));
        let index = self.keys.iter().position(has_it)?;
        let key = &self.keys[index];
        let unshifted = key.syms.iter().step_by(usize::from(key.width).max(1));
        let own = unshifted.filter_map(|symbol| character_of(*symbol)).find(char::is_ascii_lowercase);
        let code = usize::from(self.first_code) + index;
        let on_us = |(first, row): &(Keycode, &str)| row.chars().nth(code.checked_sub(usize::from(*first))?);
        own.or_else(|| US_ROWS.iter().find_map(on_us))
    }
}

/// The end that the thread which hears every key has.
pub(super) struct DeadKeys {
    connection: Arc<RustConnection>,
    pressed: mpsc::SyncSender<(Keysym, Instant)>,
}

impl DeadKeys {
    pub(super) fn note(&self, press: &KeyPressEvent) {
        let symbol = Keymap::read(&self.connection).and_then(|keymap| keymap.symbol_of(press));
        if let Some(symbol) = symbol.filter(|symbol| DEAD_KEYS.contains(symbol) || *symbol == COMPOSE_KEY) {
            self.pressed.try_send((symbol, Instant::now())).ok();
        }
    }
}

pub(super) struct Keyboard {
    connection: Arc<RustConnection>,
    dead_keys: mpsc::Receiver<(Keysym, Instant)>,
    /// Made at the first dead key. `None` inside if the system has no table for them.
    composer: Option<Option<Composer>>,
}

impl Keyboard {
    pub(super) fn open(connection: &Arc<RustConnection>) -> Option<(Self, DeadKeys)> {
        connection.xkb_use_extension(1, 0).ok()?.reply().ok().filter(|reply| reply.supported)?;
        let (pressed, dead_keys) = mpsc::sync_channel(MAX_WAITING_DEAD_KEYS);
        let keyboard = Self { connection: connection.clone(), dead_keys, composer: None };
        Some((keyboard, DeadKeys { connection: connection.clone(), pressed }))
    }

    fn next_dead_key(&self, wait: Duration) -> Option<Keysym> {
        let mut pressed = std::iter::from_fn(|| self.dead_keys.recv_timeout(wait).ok());
        pressed.find(|(_, at)| at.elapsed() < DEAD_KEY_LIFETIME).map(|(symbol, _)| symbol)
    }
}

impl Layout for Keyboard {
    fn latin_letter(&self, typed: char) -> Option<char> {
        // `é` has a key of its own, on a layout whose Latin letters have theirs.
        let is_other_script = typed >= '\u{370}' && typed.is_alphabetic();
        is_other_script.then(|| Keymap::read(&self.connection)?.latin_letter(typed))?
    }

    fn compose(&mut self, typed: Option<char>, is_repeat: bool) -> String {
        // A held volume key types nothing either, and must not hold up every frame.
        let wait = if is_repeat { Duration::ZERO } else { DEAD_KEY_WAIT };
        if typed.is_none()
            && let Some(symbol) = self.next_dead_key(wait)
            && let Some(composer) = self.composer.get_or_insert_with(Composer::new)
        {
            return composer.press(symbol).unwrap_or_default();
        }
        let composer = self.composer.as_mut().and_then(Option::as_mut);
        let composed = composer.zip(typed).and_then(|(composer, typed)| composer.press_character(typed));
        composed.unwrap_or_else(|| String::from_iter(typed))
    }
}
