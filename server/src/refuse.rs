/// A [`lifeboard_protocol::Refusal`] with this code and a formatted message.
macro_rules! refusal {
    ($code:ident, $($message:tt)+) => {
        lifeboard_protocol::Refusal::because(lifeboard_protocol::ErrorCode::$code, format!($($message)+))
    };
}

pub(crate) type Refusable<T> = Result<T, lifeboard_protocol::Refusal>;
