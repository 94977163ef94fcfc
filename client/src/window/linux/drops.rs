//! Files dropped on the window, by XDND. miniquad takes only bare paths, and file managers offer `text/uri-list`.
//!
//! A drag's messages go only to the connection that made the window. So a hidden one of ours is named as its proxy.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use x11rb::connection::Connection;
use x11rb::errors::ReplyOrIdError;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    Atom, AtomEnum, ClientMessageEvent, ConnectionExt, CreateWindowAux, EventMask, PropMode, Window,
    WindowClass,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

const XDND_VERSION: u32 = 5;
/// In units of four bytes.
const MAX_LIST_LENGTH: u32 = 16 << 10;

x11rb::atom_manager! {
    Atoms: AtomsCookie {
        XdndAware,
        XdndProxy,
        XdndPosition,
        XdndStatus,
        XdndDrop,
        XdndFinished,
        XdndSelection,
        XdndActionCopy,
        UTF8_STRING,
        uri_list: b"text/uri-list",
    }
}

pub(super) struct DropTarget {
    connection: Arc<RustConnection>,
    atoms: Atoms,
    window: Window,
    proxy: Window,
    /// Of the drop that is being fetched.
    source: Option<Window>,
    dropped: mpsc::Sender<PathBuf>,
}

impl DropTarget {
    pub(super) fn open(
        connection: &Arc<RustConnection>,
        root: Window,
        window: Window,
        dropped: mpsc::Sender<PathBuf>,
    ) -> Result<Self, ReplyOrIdError> {
        let (atoms, proxy) = (Atoms::new(&**connection)?.reply()?, connection.generate_id()?);
        connection.create_window(
            0,
            proxy,
            root,
            0,
            0,
            1,
            1,
            0,
            WindowClass::INPUT_ONLY,
            0,
            &CreateWindowAux::new(),
        )?;
        connection.change_property32(
            PropMode::REPLACE,
            proxy,
            atoms.XdndAware,
            AtomEnum::ATOM,
            &[XDND_VERSION],
        )?;
        for owner in [proxy, window] {
            connection.change_property32(
                PropMode::REPLACE,
                owner,
                atoms.XdndProxy,
                AtomEnum::WINDOW,
                &[proxy],
            )?;
        }
        Ok(Self { connection: connection.clone(), atoms, window, proxy, source: None, dropped })
    }

    pub(super) fn handle(&mut self, event: &Event) -> Result<(), ReplyOrIdError> {
        let atoms = self.atoms;
        match event {
            Event::ClientMessage(message) if message.type_ == atoms.XdndPosition => {
                self.tell(message.data.as_data32()[0], atoms.XdndStatus, [1, 0, 0, atoms.XdndActionCopy])?;
            }
            Event::ClientMessage(message) if message.type_ == atoms.XdndDrop => {
                let [source, _, time, ..] = message.data.as_data32();
                self.source = Some(source);
                self.ask_for(atoms.uri_list, time)?;
            }
            Event::SelectionNotify(answer)
                if answer.property == x11rb::NONE && answer.target == atoms.uri_list =>
            {
                self.ask_for(atoms.UTF8_STRING, answer.time)?;
            }
            Event::SelectionNotify(_) => self.finish()?,
            _ => {}
        }
        Ok(self.connection.flush()?)
    }

    fn ask_for(&self, form: Atom, time: u32) -> Result<(), ReplyOrIdError> {
        self.connection.convert_selection(
            self.proxy,
            self.atoms.XdndSelection,
            form,
            self.atoms.XdndSelection,
            time,
        )?;
        Ok(())
    }

    fn finish(&mut self) -> Result<(), ReplyOrIdError> {
        let Some(source) = self.source.take() else { return Ok(()) };
        let list = self.connection.get_property(
            true,
            self.proxy,
            self.atoms.XdndSelection,
            AtomEnum::ANY,
            0,
            MAX_LIST_LENGTH,
        )?;
        // Each file would replace the one before it.
        let path = first_path(&String::from_utf8_lossy(&list.reply()?.value));
        let is_taken = path.is_some_and(|path| self.dropped.send(path).is_ok());
        let action = if is_taken { self.atoms.XdndActionCopy } else { x11rb::NONE };
        self.tell(source, self.atoms.XdndFinished, [is_taken.into(), action, 0, 0])
    }

    fn tell(&self, source: Window, kind: Atom, [a, b, c, d]: [u32; 4]) -> Result<(), ReplyOrIdError> {
        let message = ClientMessageEvent::new(32, source, kind, [self.window, a, b, c, d]);
        self.connection.send_event(false, source, EventMask::NO_EVENT, message)?;
        Ok(())
    }
}

fn first_path(list: &str) -> Option<PathBuf> {
    list.split(['\r', '\n', '\0']).find_map(|line| match line.strip_prefix("file:") {
        // Some name this computer, as in `file://host/path`.
        Some(rest) => {
            let path = rest.strip_prefix("//").map_or(Some(rest), |rest| rest.get(rest.find('/')?..))?;
            url::Url::parse(&format!("file://{path}")).ok()?.to_file_path().ok()
        }
        None => line.starts_with('/').then(|| line.into()),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_list_gives_its_first_file() {
        for list in [
            "file:///home/a%20b/g%C3%BCn.rle\r\nfile:///other\r\n",
            "# a comment\nhttps://example.org/x\nfile://laptop/home/a%20b/gün.rle",
            "file:/home/a b/gün.rle\0",
            "/home/a b/gün.rle",
        ] {
            assert_eq!(super::first_path(list).unwrap().to_str(), Some("/home/a b/gün.rle"));
        }
        assert_eq!(super::first_path("some words"), None);
    }
}
