//! Puts the scene's images on the screen.

use macroquad::prelude::*;

use super::graphics::with_graphics;
use crate::scene::Scene;
use crate::state::ScreenState;
use crate::view::{Image as Texels, Lattice, Point, Rgb, palette};

/// Grid lines fade in between these sizes of a cell, in points.
const GRID_FROM: f32 = 5.0;
const GRID_FULL: f32 = 12.0;
/// From this many pixels a cell, those of a honeycomb are drawn as hexagons.
const HEXAGONS_FROM: f64 = 3.0;
/// Textures grow in steps of this many texels, so that zooming seldom needs a new one.
const TEXTURE_STEP: usize = 256;

const VERTEX_SHADER: &str = "#version 100
attribute vec3 position;
attribute vec2 texcoord;
uniform mat4 Model;
uniform mat4 Projection;
varying highp vec2 uv;

void main() {
    gl_Position = Projection * Model * vec4(position, 1);
    uv = texcoord;
}";

// Each texel is a flat square, blended with its neighbour only in the pixel that they share.
const FRAGMENT_SHADER: &str = "#version 100
precision highp float;
varying highp vec2 uv;
uniform sampler2D Texture;
uniform vec2 TextureSize;
uniform vec2 ImageSize;
uniform float PixelsPerTexel;
uniform vec4 GridColour;
uniform vec2 GridPhase;
uniform vec4 Honeycomb;

float distance_squared(vec2 way) {
    return dot(way, way) - way.x * way.y;
}

// Each pixel belongs to the nearest middle of a cell. `Honeycomb` is the rectangle of cells to draw.
void honeycomb(vec2 place) {
    vec2 corner = floor(place - 0.5);
    vec2 cell = corner;
    float nearest = 9.0;
    float second = 9.0;
    for (int index = 0; index < 4; index++) {
        vec2 other = corner + vec2(mod(float(index), 2.0), float(index / 2));
        float apart = distance_squared(place - other - 0.5);
        second = min(second, max(apart, nearest));
        if (apart < nearest) {
            nearest = apart;
            cell = other;
        }
    }
    if (any(lessThan(cell, Honeycomb.xy)) || any(greaterThanEqual(cell, Honeycomb.xy + Honeycomb.zw))) {
        discard;
    }
    float on_line = clamp(1.0 - (second - nearest) / 2.0 * PixelsPerTexel, 0.0, 1.0);
    vec3 colour = texture2D(Texture, (cell + 0.5) / TextureSize).rgb;
    gl_FragColor = vec4(mix(colour, GridColour.rgb, on_line * GridColour.a), 1.0);
}

void main() {
    vec2 place = uv * TextureSize;
    if (Honeycomb.z > 0.0) {
        honeycomb(place);
        return;
    }
    vec2 seam = floor(place + 0.5);
    vec2 sharp = seam + clamp((place - seam) * max(PixelsPerTexel, 1.0), -0.5, 0.5);
    vec3 colour = texture2D(Texture, clamp(sharp, vec2(0.5), ImageSize - 0.5) / TextureSize).rgb;

    vec2 on_line = step(fract(place) * PixelsPerTexel, vec2(1.0));
    vec2 is_tenth = step(mod(floor(place) + GridPhase + 0.5, 10.0), vec2(1.0));
    vec2 strength = on_line * (0.6 + 0.4 * is_tenth) * GridColour.a;
    gl_FragColor = vec4(mix(colour, GridColour.rgb, max(strength.x, strength.y)), 1.0);
}";

pub(super) struct Canvas {
    material: Material,
    textures: Vec<Texture2D>,
}

fn colour([r, g, b]: Rgb) -> Color {
    Color::from_rgba(r, g, b, 255)
}

impl Canvas {
    pub(super) fn new() -> Result<Self, macroquad::Error> {
        let uniforms = vec![
            UniformDesc::new("TextureSize", UniformType::Float2),
            UniformDesc::new("ImageSize", UniformType::Float2),
            UniformDesc::new("PixelsPerTexel", UniformType::Float1),
            UniformDesc::new("GridColour", UniformType::Float4),
            UniformDesc::new("GridPhase", UniformType::Float2),
            UniformDesc::new("Honeycomb", UniformType::Float4),
        ];
        let source = ShaderSource::Glsl { vertex: VERTEX_SHADER, fragment: FRAGMENT_SHADER };
        let material = load_material(source, MaterialParams { uniforms, ..Default::default() })?;
        Ok(Self { material, textures: Vec::new() })
    }

    pub(super) fn draw(&mut self, state: ScreenState<'_>, scene: &Scene) {
        let is_plane = state.board.space().is_plane();
        clear_background(colour(if is_plane { state.palette.dead } else { state.palette.outside }));
        self.textures.resize_with(self.textures.len().max(scene.images().len()), Texture2D::empty);
        gl_use_material(&self.material);
        for (image, texture) in scene.images().iter().zip(&mut self.textures) {
            upload(image, texture);
            draw_image(state, image, texture, &self.material);
        }
        gl_use_default_material();
    }
}

fn upload(image: &Texels, texture: &mut Texture2D) {
    let [width, height] = image.size;
    if (texture.width() as usize) < width.max(2) || (texture.height() as usize) < height {
        let [width, height] = image.size.map(|side| side.next_multiple_of(TEXTURE_STEP));
        *texture = Texture2D::from_rgba8(width as u16, height as u16, &vec![0; width * height * 4]);
    }
    with_graphics(|graphics| {
        let bytes = image.texels.as_flattened();
        graphics.texture_update_part(texture.raw_miniquad_id(), 0, 0, width as i32, height as i32, bytes);
    });
}

fn draw_image(state: ScreenState<'_>, image: &Texels, texture: &Texture2D, material: &Material) {
    let (camera, density) = (state.editor.camera(), screen_dpi_scale());
    let (area, block) = (image.area.intersection(camera.visible()), image.block as f32);
    if area.is_empty() {
        return;
    }
    let [x, y, w, h] =
        [area.x - image.area.x, area.y - image.area.y, area.w, area.h].map(|it| it as f32 / block);

    let cell_points = camera.scale() as f32 / density;
    let strength = ((cell_points - GRID_FROM) / (GRID_FULL - GRID_FROM)).clamp(0.0, 1.0).sqrt();
    let grid = colour(palette::mix(state.palette.dead, state.palette.ink, 0.15));
    let shows_grid = state.preferences.grid && image.block == 1;
    material.set_uniform("TextureSize", texture.size());
    material.set_uniform("ImageSize", Vec2::from(image.size.map(|side| side as f32)));
    material.set_uniform("PixelsPerTexel", camera.scale() as f32 * block);
    material.set_uniform("GridColour", grid.with_alpha(if shows_grid { strength } else { 0.0 }).to_vec());
    material.set_uniform(
        "GridPhase",
        vec2(image.area.x.rem_euclid(10) as f32, image.area.y.rem_euclid(10) as f32),
    );
    let has_hexagons =
        camera.lattice() == Lattice::Hexagonal && image.block == 1 && camera.scale() >= HEXAGONS_FROM;
    material.set_uniform("Honeycomb", if has_hexagons { vec4(x, y, w, h) } else { Vec4::ZERO });
    // A hexagon's corners reach into the next cells.
    let area = area.grown(has_hexagons.into());
    let vertex = |(x, y): (i64, i64)| {
        let at = Vec2::from(camera.to_screen(Point::corner(x, y)).map(|it| it as f32)) / density;
        let in_texture = vec2((x - image.area.x) as f32, (y - image.area.y) as f32) / block / texture.size();
        Vertex::new(at.x, at.y, 0.0, in_texture.x, in_texture.y, WHITE)
    };
    let corners =
        [(area.x, area.y), (area.right(), area.y), (area.right(), area.bottom()), (area.x, area.bottom())];
    draw_mesh(&Mesh {
        vertices: corners.map(vertex).into(),
        indices: vec![0, 1, 2, 0, 2, 3],
        texture: Some(texture.clone()),
    });
}
