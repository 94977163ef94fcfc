//! The graphics context that macroquad and egui share.

use macroquad::miniquad::RenderingBackend;

/// Lends out macroquad's graphics context, once what macroquad has queued is drawn.
#[expect(unsafe_code, reason = "macroquad has no safe way to share its context with egui")]
pub(super) fn with_graphics<T>(job: impl FnOnce(&mut dyn RenderingBackend) -> T) -> T {
    // SAFETY: this is the window's thread, calls do not nest, and the reference does not outlive `job`.
    let mut gl = unsafe { macroquad::window::get_internal_gl() };
    gl.flush();
    job(gl.quad_context)
}
