//! The subcommand `export`. The server writes patterns and still pictures, and this program animates.

use std::io::Write;
use std::path::{Path, PathBuf};

use clap::{Args, value_parser};
use flate2::Compression;
use flate2::write::GzEncoder;
use lifeboard_engine::picture::MAX_GENERATIONS;
use lifeboard_protocol::convert::rect_of;
use serde_json::json;
use ureq::http::Method;

use super::arguments::Region;
use super::failure::Failure;
use super::report::Report;
use crate::files::{Export, ExportKind, ExportTask, GifLength, GifOptions, PatternSource};
use crate::net::{Api, BoardLink, area_query};
use crate::view::Palette;

const FORMATS: [&str; 9] = ["rle", "cells", "life106", "mc", "png", "gif", "zip", "html", "lifeboard"];
const GIF: &str = "Animated GIF";

fn up_to(most: u32) -> clap::builder::RangedI64ValueParser<u32> {
    value_parser!(u32).range(1..=i64::from(most))
}

#[derive(Args)]
#[command(about = None, long_about = None)]
pub(crate) struct ExportArguments {
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// [default: by the file's ending; with none, rle]. html is a page that plays it, lifeboard the board with its history, and zip a file for each plot, or each entry of a match
    #[arg(long, value_parser = FORMATS)]
    format: Option<String>,
    #[command(flatten)]
    region: Region,
    /// Add the board's marks and labels to RLE
    #[arg(long)]
    marks: bool,
    /// Leave the board's size and edges out of the rule, as for a forum post
    #[arg(long)]
    no_bounds: bool,
    /// Pixels a cell, in a picture
    #[arg(long, value_name = "N", value_parser = up_to(Export::MAX_CELL_PIXELS))]
    cell: Option<u32>,
    /// How many generations [default: until it is over, and at most 128]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_GENERATIONS), help_heading = GIF)]
    generations: Option<u32>,
    /// A seamless loop, which follows a spaceship
    #[arg(long, conflicts_with = "generations", help_heading = GIF)]
    one_period: bool,
    /// Generations a frame [default: 1]
    #[arg(long, value_name = "N", value_parser = up_to(MAX_GENERATIONS), help_heading = GIF)]
    step: Option<u32>,
    /// Frames a second [default: 10]
    #[arg(long, value_name = "N", value_parser = up_to(GifOptions::MAX_FRAME_RATE), help_heading = GIF)]
    fps: Option<u32>,
    /// Leave out the empty part [default: true, unless --area is given]
    #[arg(long, value_name = "true|false", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    #[arg(help_heading = GIF)]
    crop: Option<bool>,
    /// Show the board's labels
    #[arg(long, help_heading = GIF)]
    labels: bool,
    /// Show the players' colours
    #[arg(long, help_heading = GIF)]
    colours: bool,
}

/// By a file's name in lower case, without any `.gz`.
fn format_of(name: &str) -> Option<&str> {
    match name.rsplit_once('.') {
        None => Some("rle"),
        Some((_, "lif" | "life")) => Some("life106"),
        Some((_, "htm")) => Some("html"),
        Some((_, ending)) => FORMATS.contains(&ending).then_some(ending),
    }
}

impl ExportArguments {
    pub(super) fn export(&self, link: &BoardLink) -> Result<Report, Failure> {
        let output = self.output.as_deref().filter(|path| *path != "-");
        let name = output.and_then(Path::file_name).unwrap_or_default().to_string_lossy().to_lowercase();
        let unpacked_name = name.strip_suffix(".gz").unwrap_or(&name);
        let format = self.format.as_deref().or(format_of(unpacked_name));
        let format =
            format.ok_or_else(|| Failure::UnknownEnding(format!("cannot tell the format of {name}")))?;
        self.check_flags(format)?;
        let mut bytes = if format == "gif" { self.animate(link)? } else { self.download(link, format)? };
        let Some(path) = output else {
            if matches!(format, "png" | "gif" | "zip" | "lifeboard") {
                return Ok(Report::File(bytes));
            }
            let text = String::from_utf8_lossy(&bytes);
            return Ok(Report::new(text.trim_end().into(), json!({"format": format, "pattern": text})));
        };
        let unwritable = |error| Failure::file("write", path, error);
        if unpacked_name != name {
            let mut packer = GzEncoder::new(Vec::new(), Compression::default());
            bytes = packer.write_all(&bytes).and_then(|()| packer.finish()).map_err(unwritable)?;
        }
        std::fs::write(path, &bytes).map_err(unwritable)?;
        let file = path.display().to_string();
        Ok(Report::new(
            format!("Wrote {file}"),
            json!({"format": format, "file": file, "bytes": bytes.len()}),
        ))
    }

    fn check_flags(&self, format: &str) -> Result<(), Failure> {
        let flags = [
            ("--marks", self.marks, "rle"),
            ("--cell", self.cell.is_some(), "png and gif"),
            ("--generations", self.generations.is_some(), "gif"),
            ("--one-period", self.one_period, "gif"),
            ("--step", self.step.is_some(), "gif"),
            ("--fps", self.fps.is_some(), "gif"),
            ("--crop", self.crop.is_some(), "gif"),
            ("--labels", self.labels, "gif"),
            ("--area", self.region.area().is_some() && format == "lifeboard", "patterns, pictures and pages"),
            ("--colours", self.colours, "gif"),
        ];
        let misplaced =
            flags.into_iter().find(|(_, is_given, formats)| *is_given && !formats.contains(format));
        misplaced.map_or(Ok(()), |(flag, _, formats)| Err(Failure::NotForFormat { flag, formats }))
    }

    fn download(&self, link: &BoardLink, format: &str) -> Result<Vec<u8>, Failure> {
        let route = match format {
            "zip" => "plots.zip",
            "png" => "image.png",
            "html" => "page.html",
            "lifeboard" => "archive",
            _ => "pattern",
        };
        let mut query = area_query(self.region.area().map(rect_of));
        query.extend((route == "pattern").then(|| ("format", format.to_owned())));
        query.extend(self.cell.map(|cell| ("cell", cell.to_string())));
        query.extend(self.marks.then(|| ("marks", "true".into())));
        query.extend(self.no_bounds.then(|| ("bounds", "false".into())));
        Ok(Api::new(link).bytes(Method::GET, &["boards", &link.board, route], &query, &[])?)
    }

    fn animate(&self, link: &BoardLink) -> Result<Vec<u8>, Failure> {
        let (settings, mut export) = (
            Api::new(link).board()?.settings,
            Export::new(ExportKind::Gif, &link.board, None, self.region.area().is_some()),
        );
        // The server refuses an area that makes no sense, before anything here works with it.
        if self.region.area().is_some() {
            self.download(link, "rle")?;
        }
        (export.cell, export.generations) = (self.cell, self.generations.unwrap_or(export.generations));
        export.gif = GifOptions {
            step: self.step.unwrap_or(export.gif.step),
            frames_per_second: self.fps.unwrap_or(export.gif.frames_per_second),
            is_cropped: self.crop.unwrap_or(export.gif.is_cropped),
            has_owners: self.colours,
            has_labels: self.labels,
            length: match (self.one_period, self.generations) {
                (true, _) => GifLength::OnePeriod,
                (false, Some(_)) => GifLength::Generations,
                (false, None) => GifLength::UntilOver,
            },
        };
        let task = ExportTask {
            export,
            palette: Palette::new(settings.theme.into()),
            source: PatternSource { link: link.clone(), key: None, seq: None, settings, last_seen: None },
            area: self.region.area().map(rect_of),
            heard: Vec::new(),
            progress: Default::default(),
        };
        Ok(task.render()?.unwrap_or_default())
    }
}
