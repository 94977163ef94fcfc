//! The speaker on Windows, through cpal. miniaudio's crate does not build with the GNU toolchain.

use cpal::traits::{DeviceTrait, HostTrait, StreamTrait};
use cpal::{BufferSize, StreamConfig};

use lifeboard_protocol::music::RATE;

/// Plays the stereo samples that `fill` gives, until the result is dropped.
pub(super) fn start(mut fill: impl FnMut(&mut [f32]) + Send + 'static) -> Option<impl Sized> {
    let config = StreamConfig { channels: 2, sample_rate: RATE, buffer_size: BufferSize::Default };
    let device = cpal::default_host().default_output_device()?;
    let stream = device.build_output_stream(config, move |out, _| fill(out), drop, None).ok()?;
    stream.play().ok()?;
    Some(stream)
}
