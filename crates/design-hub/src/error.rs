use std::{fmt, io, path::PathBuf};

use serde::{Deserialize, Serialize};

/// Why the hub could not start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// A list in an environment variable has a bad entry.
    #[error("TEMPAD_MCP_{variable} holds `{entry}`, but each entry must be {expected}")]
    Variable {
        /// The name, without its prefix.
        variable: &'static str,
        /// The bad entry.
        entry: String,
        /// What an entry looks like.
        expected: &'static str,
    },
    /// Other programs hold all the discovery ports.
    #[error(
        "the design hub needs one of the ports {0:?} on 127.0.0.1, and all are taken. \
         Stop a program that holds one, such as @tempad-dev/mcp"
    )]
    PortsTaken(Vec<u16>),
    /// The runtime or asset directory cannot be used.
    #[error(
        "the design hub cannot use {}: {cause}. \
         Name other directories in TEMPAD_MCP_RUNTIME_DIR and TEMPAD_MCP_ASSET_DIR",
        path.display()
    )]
    Directory {
        /// The directory.
        path: PathBuf,
        /// What went wrong there.
        cause: io::Error,
    },
    /// No loopback socket could be opened.
    #[error("the design hub cannot listen on 127.0.0.1: {0}")]
    Listen(io::Error),
}

impl StartError {
    pub(crate) fn in_directory(path: impl Into<PathBuf>) -> impl FnOnce(io::Error) -> Self {
        |cause| Self::Directory { path: path.into(), cause }
    }
}

/// Why a call failed, in the words of the hub or of the extension.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{message}")]
pub struct CallError {
    /// The kind of failure, when the protocol has a name for it.
    pub code: Option<ErrorCode>,
    /// The cause.
    pub message: String,
}

impl CallError {
    pub(crate) fn coded(code: ErrorCode, message: impl Into<String>) -> Self {
        Self { code: Some(code), message: message.into() }
    }

    pub(crate) fn other(message: impl Into<String>) -> Self {
        Self { code: None, message: message.into() }
    }
}

/// The failures that the protocol names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
pub enum ErrorCode {
    /// No extension, or no Figma tab, is active.
    NoActiveExtension,
    /// The extension did not answer in time.
    ExtensionTimeout,
    /// The extension or the tab went away during the call.
    ExtensionDisconnected,
    /// The selection is not exactly one visible node.
    InvalidSelection,
    /// The node is unknown or hidden.
    NodeNotVisible,
    /// The tab does not know where to upload.
    AssetServerNotConfigured,
    /// The tab cannot reach the extension's background worker.
    TransportNotConnected,
}

impl ErrorCode {
    /// What the user can do about it.
    pub fn advice(self) -> &'static str {
        match self {
            Self::InvalidSelection | Self::NodeNotVisible => {
                "Ask the user to select exactly one visible node in Figma, or pass the nodeId of one."
            }
            _ => {
                "Ask the user to enable MCP in the TemPad Dev panel in Figma, click its MCP badge \
                 to activate that tab, and keep the tab in front. Then call again."
            }
        }
    }
}

impl fmt::Display for ErrorCode {
    /// As the wire spells it: `NO_ACTIVE_EXTENSION`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}
