//! What to save, and where.

use std::path::{Path, PathBuf};

use lifeboard_engine::pattern::Format;
use lifeboard_protocol::http::ARCHIVE_EXTENSION;

use super::pattern_file::{typed_path, usual_folder};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ExportKind {
    Pattern(Format),
    /// The board with its history.
    Archive,
    /// A web page that plays it.
    Page,
    Png,
    Gif,
    Wav,
    Midi,
    /// Every plot, or every entry of a match.
    Plots,
}

impl ExportKind {
    pub(crate) const PATTERNS: [Self; 4] = [
        Self::Pattern(Format::Rle),
        Self::Pattern(Format::Plaintext),
        Self::Pattern(Format::Life106),
        Self::Pattern(Format::Macrocell),
    ];

    const SAVED: [Self; 6] = {
        let [rle, plaintext, life, macrocell] = Self::PATTERNS;
        [rle, plaintext, life, macrocell, Self::Archive, Self::Page]
    };

    fn extension(self) -> &'static str {
        match self {
            Self::Pattern(format) => format.extension(),
            Self::Archive => ARCHIVE_EXTENSION,
            Self::Page => "html",
            Self::Png => "png",
            Self::Gif => "gif",
            Self::Wav => "wav",
            Self::Midi => "mid",
            Self::Plots => "zip",
        }
    }

    /// Of its family, the one that a file's ending names.
    fn named_by(self, file: &Path) -> Option<Self> {
        let ending = file.extension()?;
        self.family().iter().copied().find(|kind| ending.eq_ignore_ascii_case(kind.extension()))
    }

    /// The kinds that one dialog chooses among.
    pub(crate) fn family(self) -> &'static [Self] {
        match self {
            Self::Pattern(_) | Self::Archive | Self::Page => &Self::SAVED,
            Self::Png | Self::Gif => &[Self::Png, Self::Gif],
            Self::Wav | Self::Midi => &[Self::Wav, Self::Midi],
            Self::Plots => &[Self::Plots],
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum GifLength {
    /// At most the export's generations.
    UntilOver,
    Generations,
    OnePeriod,
}

#[derive(Clone)]
pub(crate) struct GifOptions {
    /// Generations a frame.
    pub(crate) step: u32,
    pub(crate) frames_per_second: u32,
    pub(crate) is_cropped: bool,
    pub(crate) has_owners: bool,
    pub(crate) has_labels: bool,
    pub(crate) length: GifLength,
}

impl GifOptions {
    /// Browsers slow down anything faster.
    pub(crate) const MAX_FRAME_RATE: u32 = 50;
}

#[derive(Clone)]
pub(crate) struct Export {
    pub(crate) kind: ExportKind,
    pub(crate) path: String,
    /// The board's own file, which may be replaced without a question.
    pub(crate) own_file: Option<PathBuf>,
    pub(crate) only_selection: bool,
    /// The length of an animation or a tune.
    pub(crate) generations: u32,
    /// For a tune: the beats that have just played, rather than those to come.
    pub(crate) as_heard: bool,
    /// For a pattern: whether its rule names the board's size and edges, and whether it holds marks and labels.
    pub(crate) has_bounds: bool,
    pub(crate) has_marks: bool,
    /// For a picture: pixels a cell, unless a good size is to be picked.
    pub(crate) cell: Option<u32>,
    pub(crate) gif: GifOptions,
}

impl Export {
    pub(crate) const MAX_CELL_PIXELS: u32 = 64;

    /// It suggests the board's own file where that can hold all of it, and otherwise one that does not exist.
    pub(crate) fn new(kind: ExportKind, title: &str, own_file: Option<&Path>, has_selection: bool) -> Self {
        let folder = own_file.and_then(Path::parent).map_or_else(usual_folder, Into::into);
        let own =
            own_file.filter(|_| !has_selection).and_then(|file| Some((kind.named_by(file)?, file.into())));
        let (kind, file) = own.unwrap_or_else(|| (kind, unused_file(&folder, title, kind.extension())));
        Self {
            kind,
            path: file.to_string_lossy().into(),
            own_file: own_file.map(Into::into),
            only_selection: has_selection,
            generations: 128,
            as_heard: false,
            has_bounds: true,
            has_marks: false,
            cell: None,
            gif: GifOptions {
                step: 1,
                frames_per_second: 10,
                is_cropped: !has_selection,
                has_owners: false,
                has_labels: false,
                length: GifLength::UntilOver,
            },
        }
    }

    pub(crate) fn file(&self) -> PathBuf {
        let file = typed_path(&self.path);
        if file.extension().is_some() { file } else { file.with_extension(self.kind.extension()) }
    }

    pub(crate) fn set_kind(&mut self, kind: ExportKind) {
        self.path = self.file().with_extension(kind.extension()).to_string_lossy().into();
        self.kind = kind;
    }

    /// Whether this computer reads or steps the board for it, and so must know the rule and the edges.
    pub(crate) fn needs_engine(&self) -> bool {
        match self.kind {
            ExportKind::Pattern(_) | ExportKind::Archive | ExportKind::Page | ExportKind::Plots => false,
            ExportKind::Png | ExportKind::Gif => true,
            ExportKind::Wav | ExportKind::Midi => !self.as_heard,
        }
    }

    /// A typed extension chooses the kind.
    pub(crate) fn follow_extension(&mut self) {
        self.kind = self.kind.named_by(&self.file()).unwrap_or(self.kind);
    }

    /// Whether the file can be opened as this board again.
    pub(crate) fn is_whole_board(&self) -> bool {
        self.kind == ExportKind::Archive
            || matches!(self.kind, ExportKind::Pattern(_)) && !self.only_selection
    }

    pub(crate) fn is_to_own_file(&self) -> bool {
        self.is_whole_board() && self.own_file == std::path::absolute(self.file()).ok()
    }
}

/// A title is anyone's text, so it is made safe as a file's name.
fn unused_file(folder: &Path, title: &str, extension: &str) -> PathBuf {
    let options = sanitize_filename::Options { windows: true, truncate: true, replacement: "-" };
    let stem = sanitize_filename::sanitize_with_options(String::from_iter(title.chars().take(60)), options);
    let stem = Some(stem.trim_start_matches('.')).filter(|stem| !stem.is_empty()).unwrap_or("board");
    let file = |number: u32| match number {
        1 => folder.join(format!("{stem}.{extension}")),
        _ => folder.join(format!("{stem} {number}.{extension}")),
    };
    (1..1000).map(file).find(|file| !file.exists()).unwrap_or_else(|| file(1))
}
