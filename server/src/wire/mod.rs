//! Turning boards and answers into WebSocket messages.

mod answer;
mod camera;
mod encode;
mod framing;
mod picture;
mod prediction;
mod sharing;
mod subscription;

pub(crate) use answer::{EncodedAnswer, error_message};
pub(crate) use camera::Camera;
pub(crate) use framing::{close_message, event_message, ping_message, pong_message};
pub(crate) use sharing::{SentPictures, SharedPicture};
pub(crate) use subscription::Subscription;
