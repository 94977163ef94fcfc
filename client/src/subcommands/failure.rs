//! Why a subcommand failed, and the exit code that says so.

use std::io;
use std::path::{Path, PathBuf};

use lifeboard_protocol::{ErrorCode, Refusal, Role};
use serde_json::{Value, json};

use crate::files::{ExportError, TransferError};
use crate::net::{ApiError, LinkError};

pub(super) const EXIT_CODES: &str = "Exit codes: 0 done, 1 refused, 2 bad arguments, 3 no server, 4 not found, \
                                     5 forbidden, 6 server busy or failing, 7 file error";

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    #[error(transparent)]
    BadLink(#[from] LinkError),
    #[error("the data folder holds no admin token: name the server's folder with --data, or give --token")]
    NoAdminToken,
    #[error("{0} is an address for guests, so the admin token was not sent: use the server's own address")]
    AdminAsGuest(String),
    #[error(
        "{0}: end its name in .rle, .cells, .lif, .mc, .png, .gif, .html or .lifeboard, or give --format"
    )]
    UnknownEnding(String),
    #[error("{flag} is only for {formats}")]
    NotForFormat { flag: &'static str, formats: &'static str },
    #[error(transparent)]
    Api(#[from] ApiError),
    #[error(transparent)]
    Export(ExportError),
    #[error("cannot {action} {}: {source}", path.display())]
    File { action: &'static str, path: PathBuf, source: io::Error },
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        ApiError::Refused(refusal.into()).into()
    }
}

impl From<ExportError> for Failure {
    fn from(error: ExportError) -> Self {
        if let ExportError::Transfer(TransferError::Api(error)) = error {
            Self::Api(error)
        } else {
            Self::Export(error)
        }
    }
}

impl Failure {
    pub(super) fn file(action: &'static str, path: &Path, source: io::Error) -> Self {
        Self::File { action, path: path.into(), source }
    }

    pub(super) fn lacks_a_host(&self) -> bool {
        matches!(self, Self::Api(ApiError::Refused(refusal)) if refusal.role == Some(Role::Host))
    }

    pub(super) fn exit_code(&self) -> u8 {
        match self {
            Self::BadLink(_)
            | Self::NoAdminToken
            | Self::AdminAsGuest(_)
            | Self::UnknownEnding(_)
            | Self::NotForFormat { .. } => 2,
            Self::Api(ApiError::Refused(refusal)) => match refusal.code {
                ErrorCode::NotFound => 4,
                ErrorCode::Forbidden => 5,
                ErrorCode::Busy | ErrorCode::Storage | ErrorCode::Damaged => 6,
                ErrorCode::InDoubt => 3,
                _ => 1,
            },
            Self::Api(_) => 3,
            Self::Export(_) => 1,
            Self::File { .. } => 7,
        }
    }

    /// In the form of the server's own errors.
    pub(super) fn to_json(&self) -> Value {
        let code = match self {
            Self::Api(ApiError::Refused(refusal)) => return json!(refusal),
            Self::Api(_) => "unreachable",
            Self::Export(_) => "invalid",
            Self::BadLink(_)
            | Self::NoAdminToken
            | Self::AdminAsGuest(_)
            | Self::UnknownEnding(_)
            | Self::NotForFormat { .. } => "usage",
            Self::File { .. } => "file",
        };
        json!({"code": code, "message": self.to_string()})
    }
}
