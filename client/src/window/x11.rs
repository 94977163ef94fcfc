//! A second connection to the X server, for what miniquad cannot do: check the display before a window is
//! made, change the title, and wake the event loop from another thread.

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::{
    AtomEnum, ChangeWindowAttributesAux, ClientMessageEvent, ConnectionExt, ENTER_NOTIFY_EVENT,
    EnterNotifyEvent, EventMask, PropMode, Window,
};
use x11rb::rust_connection::RustConnection;
use x11rb::wrapper::ConnectionExt as _;

use super::alarm::{Alarm, Rang};

const FIRST_NUDGE: Duration = Duration::from_millis(4);
const SLOWEST_NUDGE: Duration = Duration::from_millis(250);

pub(super) struct Screen {
    connection: Arc<RustConnection>,
    root: Window,
    pub(super) size: [u32; 2],
}

impl Screen {
    pub(super) fn find() -> Result<Self, String> {
        let (connection, number) = x11rb::connect(None).map_err(|error| error.to_string())?;
        let screen = &connection.setup().roots[number];
        let (root, size) = (screen.root, [screen.width_in_pixels, screen.height_in_pixels].map(u32::from));
        Ok(Self { connection: Arc::new(connection), root, size })
    }

    /// Pixels a point, found as miniquad finds it.
    pub(super) fn scale(&self) -> f32 {
        let resources = self.text_of(self.root, AtomEnum::RESOURCE_MANAGER).unwrap_or_default();
        let dpi =
            resources.lines().find_map(|line| line.strip_prefix("Xft.dpi:")?.trim().parse::<f32>().ok());
        dpi.map_or(1.0, |dpi| dpi / 96.0)
    }

    fn text_of(&self, window: Window, property: AtomEnum) -> Option<String> {
        let reply = self
            .connection
            .get_property(false, window, property, AtomEnum::ANY, 0, 1 << 16)
            .ok()?
            .reply()
            .ok()?;
        Some(String::from_utf8_lossy(&reply.value).into())
    }

    /// Finds the window with this title, and from then on makes it draw whenever `alarm` rings.
    pub(super) fn adopt(&self, title: &str, alarm: &Arc<Alarm>) -> Option<Adopted> {
        let mut unseen = std::collections::VecDeque::from([self.root]);
        let window = loop {
            let window = unseen.pop_front()?;
            if self.text_of(window, AtomEnum::WM_NAME).as_deref() == Some(title) {
                break window;
            }
            let tree = self.connection.query_tree(window).ok()?.reply();
            unseen.extend(tree.into_iter().flat_map(|tree| tree.children.into_iter().rev()));
        };
        let adopted = Adopted { connection: self.connection.clone(), window, pointer_left: Arc::default() };
        for job in [Adopted::keep_waking, Adopted::watch] {
            let (adopted, alarm) = (adopted.clone(), alarm.clone());
            // Each fails once the window has gone, and so ends.
            std::thread::spawn(move || job(&adopted, &alarm).ok());
        }
        Some(adopted)
    }
}

#[derive(Clone)]
pub(super) struct Adopted {
    connection: Arc<RustConnection>,
    window: Window,
    pointer_left: Arc<AtomicBool>,
}

impl Adopted {
    pub(super) fn has_pointer_left(&self) -> bool {
        self.pointer_left.load(Ordering::Relaxed)
    }

    pub(super) fn set_title(&self, title: &str) -> Result<(), Box<dyn Error>> {
        let atom = |name: &str| {
            Ok::<_, Box<dyn Error>>(self.connection.intern_atom(false, name.as_bytes())?.reply()?.atom)
        };
        let utf8 = atom("UTF8_STRING")?;
        for name in ["WM_NAME", "WM_ICON_NAME", "_NET_WM_NAME", "_NET_WM_ICON_NAME"] {
            self.connection.change_property8(
                PropMode::REPLACE,
                self.window,
                atom(name)?,
                utf8,
                title.as_bytes(),
            )?;
        }
        Ok(self.connection.flush()?)
    }

    /// A pointer "entering" with no button held makes macroquad draw a frame, and means nothing else to us.
    ///
    /// When miniquad goes to sleep with events queued, it handles them but draws only after one more. So
    /// empty messages follow, at growing intervals. They cause no frame by themselves.
    fn keep_waking(&self, alarm: &Alarm) -> Result<(), Box<dyn Error>> {
        let enter =
            EnterNotifyEvent { response_type: ENTER_NOTIFY_EVENT, event: self.window, ..Default::default() };
        let nothing = ClientMessageEvent::new(32, self.window, AtomEnum::NOTICE, [0; 5]);
        let mut patience = FIRST_NUDGE;
        loop {
            let rang = alarm.wait(patience);
            patience = if rang == Rang::TimedOut { (patience * 2).min(SLOWEST_NUDGE) } else { FIRST_NUDGE };
            match rang {
                Rang::Due => {
                    self.connection.send_event(false, self.window, EventMask::NO_EVENT, enter)?.check()?
                }
                Rang::TimedOut => {
                    self.connection.send_event(false, self.window, EventMask::NO_EVENT, nothing)?.check()?
                }
                Rang::FrameEnded => {}
            }
        }
    }

    /// macroquad passes on neither that the window was uncovered nor that the pointer left it.
    fn watch(&self, alarm: &Alarm) -> Result<(), Box<dyn Error>> {
        let mask = EventMask::EXPOSURE | EventMask::ENTER_WINDOW | EventMask::LEAVE_WINDOW;
        self.connection
            .change_window_attributes(self.window, &ChangeWindowAttributesAux::new().event_mask(mask))?
            .check()?;
        loop {
            alarm.set(Duration::ZERO);
            match self.connection.wait_for_event()? {
                Event::EnterNotify(_) => self.pointer_left.store(false, Ordering::Relaxed),
                Event::LeaveNotify(_) => self.pointer_left.store(true, Ordering::Relaxed),
                _ => {}
            }
        }
    }
}
