//! The system's file chooser. Each call blocks until it is closed, and may be made on any thread.

pub(crate) use system::{choose_to_open, choose_to_save};

#[cfg(not(target_os = "macos"))]
mod system {
    use std::path::PathBuf;

    use crate::files::PATTERN_EXTENSIONS;

    pub(crate) fn choose_to_open() -> Option<PathBuf> {
        let chooser = rfd::FileDialog::new().add_filter("Life patterns", &PATTERN_EXTENSIONS);
        chooser.add_filter("All files", &["*"]).pick_file()
    }

    pub(crate) fn choose_to_save(name: &str) -> Option<PathBuf> {
        rfd::FileDialog::new().set_file_name(name).save_file()
    }
}

/// AppKit's chooser needs the main thread, where it would stop the board's frames. So another process shows it.
#[cfg(target_os = "macos")]
mod system {
    use std::path::PathBuf;
    use std::process::Command;

    pub(crate) fn choose_to_open() -> Option<PathBuf> {
        ask("choose file", "")
    }

    pub(crate) fn choose_to_save(name: &str) -> Option<PathBuf> {
        ask("choose file name default name (item 1 of arguments)", name)
    }

    /// The name is an argument, and never part of the script.
    fn ask(question: &str, name: &str) -> Option<PathBuf> {
        let script = format!("on run arguments\nactivate\nPOSIX path of ({question})\nend run");
        let output = Command::new("/usr/bin/osascript").args(["-e", &script, "--", name]).output().ok()?;
        let path = String::from_utf8(output.stdout).ok()?;
        output.status.success().then(|| path.trim_end_matches('\n').into())
    }
}
