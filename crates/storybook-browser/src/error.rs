use std::path::PathBuf;

/// The result of anything that needs the browser or the Storybook.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why no story could be shown. What goes wrong inside a story is a [`Failure`](crate::Failure) instead.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// There is no browser in any of the usual places.
    #[error(
        "No Chrome, Chromium or Edge was found. Install one (`apt install chromium`, `brew install --cask google-chrome`, \
         `winget install Google.Chrome`), or give its path with --browser."
    )]
    NoBrowser,
    /// The browser exists but did not come up.
    #[error("The browser {} did not start. Name another with --browser.\n{output}", .path.display())]
    BrowserStart {
        /// The executable.
        path: PathBuf,
        /// The end of what it printed.
        output: String,
    },
    /// The tab crashed or was closed, or the whole browser went away.
    #[error("The browser tab crashed or was closed.")]
    TabLost,
    /// The browser refused a command, or a script of ours threw.
    #[error("The browser reported: {0}")]
    Protocol(String),
    /// The project has no `storybook` package to start.
    #[error(
        "Storybook is not installed in {}. Install the project's dependencies (`npm install`), or start Storybook \
         yourself and pass --storybook-url.",
        .0.display()
    )]
    StorybookNotInstalled(PathBuf),
    /// The project's dev server did not come up.
    #[error(
        "`storybook dev` did not start. Fix the cause, or start it yourself and pass --storybook-url.\n{0}"
    )]
    StorybookStart(String),
    /// Nothing usable answers at the Storybook's address.
    #[error(
        "No Storybook answers at {url}: {cause}. Start it (`npm run storybook`), or correct --storybook-url."
    )]
    StorybookUnreachable {
        /// The address, without credentials.
        url: String,
        /// What happened instead.
        cause: String,
    },
    /// Storybook could not list its stories, usually because one file does not parse.
    #[error("Storybook cannot index its stories:\n{0}")]
    Index(String),
    /// `iframe.html` did not become ready, usually because the preview file is broken.
    #[error("Storybook's preview did not load, so no story can render:\n{0}")]
    Preview(String),
    /// The caller's CSS selector does not parse.
    #[error("`{0}` is not a valid CSS selector.")]
    Selector(String),
    /// A screenshot could not be decoded or encoded.
    #[error("The screenshot could not be processed: {0}")]
    Image(#[from] image::ImageError),
    /// The operating system refused a port, a folder or a process.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}
