//! Pictures of cells: a PNG of one moment, or an animated GIF of the next generations.

mod animation;
mod canvas;
mod colours;
mod label;
mod shot;

use crate::{Cells, Rect, Rule};
use canvas::Canvas;

pub use animation::{Animation, Length};
pub use label::Label;

const MAX_PNG_SIDE: i64 = 8192;
const MAX_GIF_SIDE: i64 = 2048;

/// The most generations in a GIF.
pub const MAX_GENERATIONS: u32 = 10_000;

/// The longest GIF, in bytes.
const MAX_GIF_BYTES: usize = 256 << 20;

/// How a picture looks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Style {
    pub live: [u8; 3],
    pub dead: [u8; 3],
    /// Pixels a cell. `None` picks a good size, and shades by density when the area is huge.
    pub cell: Option<u32>,
}

impl Default for Style {
    fn default() -> Self {
        Self { live: [0; 3], dead: [255; 3], cell: None }
    }
}

/// Why a picture cannot be made.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PictureError {
    #[error("the picture would be empty: the area and the cell size must be at least 1")]
    Empty,
    #[error(
        "the picture is too large: it would be {width}x{height} pixels, and the limit is {limit}x{limit}"
    )]
    TooLarge { width: i64, height: i64, limit: i64 },
    #[error("the animation is too long: the limits are {MAX_GENERATIONS} generations and {} MiB", MAX_GIF_BYTES >> 20)]
    TooLong,
    #[error("the picture could not be encoded: {0}")]
    Encoding(String),
    #[error(
        "the picture does not repeat within {MAX_GENERATIONS} generations, so it has no period to loop: crop it, or select one object"
    )]
    NoPeriod,
}

fn encoding(error: impl ToString) -> PictureError {
    PictureError::Encoding(error.to_string())
}

/// The cells inside `area`, as a PNG file. A hexagonal rule's rows each lie half a cell left of the one above.
pub fn png(rule: &Rule, cells: &Cells, area: Rect, style: &Style) -> Result<Vec<u8>, PictureError> {
    let canvas = Canvas::for_png(area, style, rule)?;
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, canvas.width() as u32, canvas.height() as u32);
    encoder.set_color(png::ColorType::Indexed);
    encoder.set_palette(canvas.palette(style));
    let mut writer = encoder.write_header().map_err(encoding)?;
    writer
        .write_image_data(
            &canvas.draw(cells.tiles().map(|(key, rows)| (key, rows, cells.states(key).clone()))),
        )
        .map_err(encoding)?;
    writer.finish().map_err(encoding)?;
    Ok(file)
}

/// An upper estimate of the heap that [`png()`] takes at its peak, in bytes, the file included.
pub fn memory_for_png(rule: &Rule, area: Rect, style: &Style) -> usize {
    const ENCODER_BYTES: usize = 64 << 10;
    let Ok(canvas) = Canvas::for_png(area, style, rule) else { return 0 };
    // A byte for the pixel, and either four for its count of cells or two for the compressed copies.
    let per_pixel = if canvas.block > 1 { 5 } else { 3 };
    ENCODER_BYTES + per_pixel * ((canvas.width() + 1) * canvas.height()) as usize
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Grid, NOBODY, Space, Topology};

    /// The width, and each pixel's red.
    fn decoded(file: &[u8]) -> (usize, Vec<u8>) {
        let mut decoder = png::Decoder::new(file);
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size()];
        let width = reader.next_frame(&mut pixels).unwrap().width;
        (width as usize, pixels.into_iter().step_by(3).collect())
    }

    #[test]
    fn a_png_shows_exactly_the_cells_of_its_area() {
        let (cells, area) = (Cells::random(Rect::new(-50, -50, 200, 200), 0.4, 1), Rect::new(-7, 3, 90, 70));
        let style = Style { live: [200, 0, 0], dead: [10, 0, 0], cell: Some(3) };
        let (width, reds) = decoded(&png(&Rule::LIFE, &cells, area, &style).unwrap());
        assert_eq!((width, reds.len()), (270, 270 * 210));
        for (index, red) in (0..).zip(reds) {
            assert_eq!(red, if cells.contains(index % 270 / 3 - 7, index / 270 / 3 + 3) { 200 } else { 10 });
        }
    }

    #[test]
    fn states_have_their_colours_and_a_honeycomb_is_slanted() {
        let (mut cells, style) = (Cells::new(), Style { cell: Some(2), ..Style::default() });
        for (x, y, state) in [(0, 0, 1), (1, 0, 2), (1, 1, 4)] {
            cells.set(x, y, state);
        }
        let rule = "/2/5H".parse::<Rule>().unwrap();
        let [o, a, b, d] = [0, 1, 2, 4].map(|state| style.colour_of(&rule, state)[0]);
        let expected = [[o, a, a, b, b].repeat(2), [o, o, d, d, o].repeat(2)].concat();
        assert_eq!(decoded(&png(&rule, &cells, Rect::new(0, 0, 2, 2), &style).unwrap()), (5, expected));
        for rule in ["WireWorld", "/2/3", "/2/24"].map(|rule| rule.parse::<Rule>().unwrap()) {
            let colours = std::collections::BTreeSet::from_iter(
                (0..=rule.last_state()).map(|state| style.colour_of(&rule, state)),
            );
            assert_eq!(colours.len(), rule.states().into());
        }
    }

    #[test]
    fn a_huge_area_is_shaded_unless_a_cell_size_is_asked_for() {
        let mut cells = Cells::filled(Rect::new(16, 0, 16, 16));
        cells.insert(65_535, 5);
        let area = Rect::new(0, 0, 65_536, 16);
        let (width, reds) = decoded(&png(&Rule::LIFE, &cells, area, &Style::default()).unwrap());
        assert_eq!((width, &reds[..3], reds[4095]), (4096, &[255, 0, 255][..], 239));

        let sized = |cell| png(&Rule::LIFE, &cells, area, &Style { cell: Some(cell), ..Style::default() });
        assert_eq!(sized(2), Err(PictureError::TooLarge { width: 131_072, height: 32, limit: 8192 }));
        assert_eq!(sized(0), Err(PictureError::Empty));
    }

    #[test]
    fn a_gif_has_a_frame_for_each_generation_and_can_be_cancelled() {
        let mut grid = Grid::new(Space::new(9, 9, Topology::Wall).unwrap(), &Rule::LIFE);
        grid.paint(&Cells::filled(Rect::new(3, 4, 3, 1)), NOBODY);
        let (area, style) = (Rect::new(3, 3, 3, 3), Style { cell: Some(1), ..Style::default() });
        let lasting =
            |generations| Animation { length: Length::Generations(generations), ..Animation::default() };
        let file = lasting(3).gif(grid.clone(), area, &style, &mut |_, _| true).unwrap().unwrap();
        let frames = gif::Decoder::new(&file[..]).unwrap().into_iter().map(Result::unwrap);
        let frames: Vec<_> = frames.map(|frame| (frame.delay, frame.buffer.to_vec())).collect();
        let (row, column) = (vec![0, 0, 0, 255, 255, 255, 0, 0, 0], [0, 255, 0].repeat(3));
        assert_eq!(frames, [(10, row.clone()), (10, column), (10, row)]);
        assert_eq!(lasting(9).gif(grid, area, &style, &mut |done, _| done < 2), Ok(None));
    }
}
