//! Puts the scene's images on the screen.

use macroquad::prelude::*;

use super::graphics::with_graphics;
use crate::scene::Scene;
use crate::state::ScreenState;
use crate::view::{Image as Texels, Point, Rgb, palette};

/// Grid lines fade in between these sizes of a cell, in points.
const GRID_FROM: f32 = 5.0;
const GRID_FULL: f32 = 12.0;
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

void main() {
    vec2 place = uv * TextureSize;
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
    let to_points =
        |x: i64, y: i64| Vec2::from(camera.to_screen(Point::corner(x, y)).map(|it| it as f32)) / density;
    let (corner, far) = (to_points(area.x, area.y), to_points(area.right(), area.bottom()));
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
    let placing = DrawTextureParams {
        dest_size: Some(far - corner),
        source: Some(Rect::new(x, y, w, h)),
        ..Default::default()
    };
    draw_texture_ex(texture, corner.x, corner.y, WHITE, placing);
}
