//! Dead keys and the Compose key, by the system's own table. libxkbcommon reads it, and miniquad needs that anyway.

#![expect(unsafe_code, reason = "libxkbcommon is loaded at run time, and has no safe wrapper that is")]

use std::ffi::{CStr, CString};
use std::ptr::NonNull;

use xkbcommon_dl::{
    XkbCommonCompose, xkb_compose_compile_flags, xkb_compose_state, xkb_compose_state_flags,
    xkb_compose_status, xkb_context_flags, xkbcommon_compose_option, xkbcommon_option,
};

/// The symbols that are older than Unicode, and that the table still names letters by.
const OLD_SYMBOLS: std::ops::Range<u32> = 0x20..0x2100;
const UNICODE_SYMBOLS: u32 = 0x0100_0000;

pub(super) fn character_of(symbol: u32) -> Option<char> {
    // SAFETY: it takes any number.
    let code = unsafe { (xkbcommon_option()?.xkb_keysym_to_utf32)(symbol) };
    char::from_u32(code).filter(|_| code != 0)
}

pub(super) struct Composer {
    library: &'static XkbCommonCompose,
    state: NonNull<xkb_compose_state>,
}

impl Composer {
    pub(super) fn new() -> Option<Self> {
        let variables =
            ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
        let own = variables.filter_map(|locale| CString::new(locale).ok()).find(|locale| !locale.is_empty());
        // The tables of other encodings lack most letters.
        let own = own.filter(|locale| locale.to_bytes().ends_with(b".UTF-8"));
        own.and_then(|locale| Self::for_locale(&locale)).or_else(|| Self::for_locale(c"en_US.UTF-8"))
    }

    fn for_locale(locale: &CStr) -> Option<Self> {
        let (common, library) = (xkbcommon_option()?, xkbcommon_compose_option()?);
        // SAFETY: each pointer is checked before it is used. The table holds its context, and the state its table,
        // so our own references to those two can go.
        unsafe {
            let context =
                NonNull::new((common.xkb_context_new)(xkb_context_flags::XKB_CONTEXT_NO_DEFAULT_INCLUDES))?;
            let flags = xkb_compose_compile_flags::XKB_COMPOSE_COMPILE_NO_FLAGS;
            let table = (library.xkb_compose_table_new_from_locale)(context.as_ptr(), locale.as_ptr(), flags);
            (common.xkb_context_unref)(context.as_ptr());
            let table = NonNull::new(table)?.as_ptr();
            let state =
                (library.xkb_compose_state_new)(table, xkb_compose_state_flags::XKB_COMPOSE_STATE_NO_FLAGS);
            (library.xkb_compose_table_unref)(table);
            Some(Self { library, state: NonNull::new(state)? })
        }
    }

    /// The text that is now complete, which may be none. `None` if the key is part of no sequence.
    pub(super) fn press(&mut self, symbol: u32) -> Option<String> {
        let (state, mut text) = (self.state.as_ptr(), [0u8; 64]);
        // SAFETY: the state lives as long as `self`, and the library writes no more than the length it is given.
        let status = unsafe {
            (self.library.xkb_compose_state_feed)(state, symbol);
            (self.library.xkb_compose_state_get_utf8)(state, text.as_mut_ptr().cast(), text.len());
            (self.library.xkb_compose_state_get_status)(state)
        };
        match status {
            xkb_compose_status::XKB_COMPOSE_COMPOSING => Some(String::new()),
            xkb_compose_status::XKB_COMPOSE_COMPOSED => {
                Some(CStr::from_bytes_until_nul(&text).ok()?.to_string_lossy().into())
            }
            _ => None,
        }
    }

    pub(super) fn press_character(&mut self, typed: char) -> Option<String> {
        let old = OLD_SYMBOLS.into_iter().find(|symbol| character_of(*symbol) == Some(typed));
        self.press(old.unwrap_or(UNICODE_SYMBOLS + u32::from(typed)))
    }
}

impl Drop for Composer {
    fn drop(&mut self) {
        // SAFETY: this is the one reference to the state.
        unsafe { (self.library.xkb_compose_state_unref)(self.state.as_ptr()) }
    }
}
