//! Gives a Storybook an address: by being told one, serving a build, or finding or starting a dev server.

mod dev_server;
mod index;
mod listing;
mod loopback;
mod running;
mod static_files;

use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::time::Duration;

use tokio::sync::Mutex;
use url::Url;

use self::dev_server::DevServer;
pub(crate) use self::listing::{Lister, Listing};
pub use self::loopback::LoopbackServer;
pub use self::static_files::built_storybook;
use crate::{Error, Result};

/// A dev server holds requests back while it compiles.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(120);
/// A server that is killed may drop its connections a moment before it stops listening.
const DYING_TIME: Duration = Duration::from_millis(200);

/// A folder of stories and their Storybook configuration.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Project {
    /// Where Storybook runs. Story files are named relative to it.
    pub dir: PathBuf,
    /// The folder of the `main` file, usually `.storybook`.
    pub config_dir: PathBuf,
}

impl Project {
    /// A file of an installed package, looked for as Node does.
    pub fn installed_file(&self, path: &str) -> Option<PathBuf> {
        self.config_dir
            .ancestors()
            .map(|dir| dir.join("node_modules").join(path))
            .find(|file| file.is_file())
    }
}

/// Where a Storybook is.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Location {
    /// Already served at an address. With its project, saved files are noticed at once.
    Url(Url, Option<Project>),
    /// The output of `storybook build`.
    Built(PathBuf),
    /// A project, whose running dev server is used or else started.
    Project(Project),
}

enum Server {
    Static(LoopbackServer),
    Theirs(Url),
    Starting(DevServer),
    Ours(DevServer),
}

/// A Storybook that is given an address on first need. A server started for it stops when it is dropped.
pub struct Storybook {
    location: Location,
    server: Mutex<Option<Server>>,
    http: std::sync::OnceLock<reqwest::Client>,
}

impl Storybook {
    /// Starts nothing yet.
    pub fn new(location: Location) -> Self {
        Self { location, server: Mutex::default(), http: std::sync::OnceLock::new() }
    }

    /// The address of the Storybook, ending in a slash. The first call may start a server and wait for it.
    pub async fn url(&self) -> Result<Url> {
        let mut server = self.server.lock().await;
        loop {
            match (&self.location, &mut *server) {
                (Location::Url(url, _), _) => return Ok(as_folder(url)),
                (_, Some(Server::Static(files))) => return Ok(files.url().clone()),
                (_, Some(Server::Theirs(url) | Server::Ours(DevServer { url, .. }))) => {
                    if is_listening(url).await {
                        return Ok(url.clone());
                    }
                    *server = None;
                }
                // A call that is cancelled here leaves the server starting, for the next call to wait on.
                (_, Some(Server::Starting(dev))) => {
                    let ready = dev.wait_until_ready(self.http()).await;
                    let Some(Server::Starting(dev)) = server.take() else {
                        unreachable!("matched above")
                    };
                    if !ready {
                        return Err(Error::StorybookStart(dev.process.last_words().await));
                    }
                    *server = Some(Server::Ours(dev));
                }
                (Location::Built(dir), None) => {
                    let files = built_storybook(dir);
                    *server = Some(Server::Static(LoopbackServer::start(files).await?));
                }
                (Location::Project(project), None) => {
                    *server = Some(match self.running_dev_server().await {
                        Some(url) => Server::Theirs(url),
                        None => Server::Starting(DevServer::spawn(project)?),
                    });
                }
            }
        }
    }

    /// Does `work` at the Storybook's address, and once more if it failed because the dev server has been replaced.
    pub(crate) async fn with_url<T, F: Future<Output = Result<T>>>(
        &self,
        work: impl Fn(Url) -> F,
    ) -> Result<T> {
        let first = self.url().await?;
        let error = match work(first.clone()).await {
            Ok(done) => return Ok(done),
            Err(error) => error,
        };
        if matches!(self.location, Location::Project(_)) {
            tokio::time::sleep(DYING_TIME).await;
        }
        let second = self.url().await?;
        if second == first { Err(error) } else { work(second).await }
    }

    /// The address of a dev server that is already running for the project. It starts nothing.
    pub async fn running_dev_server(&self) -> Option<Url> {
        let project = self.project()?.clone();
        for url in tokio::task::spawn_blocking(move || running::addresses(&project)).await.ok()? {
            if serves_preview(self.http(), &url).await {
                return Some(url);
            }
        }
        None
    }

    /// The project behind the Storybook, if it is known.
    pub fn project(&self) -> Option<&Project> {
        match &self.location {
            Location::Url(_, project) => project.as_ref(),
            Location::Built(_) => None,
            Location::Project(project) => Some(project),
        }
    }

    /// The folder whose files decide what the Storybook shows.
    pub(crate) fn folder(&self) -> Option<&Path> {
        match &self.location {
            Location::Built(dir) => Some(dir),
            _ => self.project().map(|project| project.dir.as_path()),
        }
    }

    pub(crate) fn http(&self) -> &reqwest::Client {
        self.http.get_or_init(|| {
            let within_the_storybook = reqwest::redirect::Policy::custom(|hop| {
                let stays =
                    hop.previous().len() < 5 && hop.previous()[0].origin() == hop.url().origin();
                if stays { hop.follow() } else { hop.stop() }
            });
            let builder =
                reqwest::Client::builder().timeout(REQUEST_TIMEOUT).redirect(within_the_storybook);
            let is_remote = matches!(&self.location, Location::Url(url, _) if !is_loopback(url));
            let builder = if is_remote { builder } else { builder.no_proxy() };
            builder.build().expect("the HTTP client's settings are valid")
        })
    }
}

fn local_url(address: SocketAddr) -> Url {
    Url::parse(&format!("http://{address}/")).expect("a socket address is a valid authority")
}

fn is_loopback(url: &Url) -> bool {
    matches!(url.host_str(), Some("localhost" | "127.0.0.1" | "[::1]"))
}

/// People paste the address bar, with a page and a selected story in it.
fn as_folder(url: &Url) -> Url {
    let path = url
        .path()
        .trim_end_matches("index.html")
        .trim_end_matches("iframe.html")
        .trim_end_matches('/');
    url.join(&format!("{path}/")).unwrap_or_else(|_| url.clone())
}

async fn is_listening(url: &Url) -> bool {
    tokio::net::TcpStream::connect(url.authority()).await.is_ok()
}

async fn serves_preview(http: &reqwest::Client, url: &Url) -> bool {
    http.get(format!("{url}iframe.html"))
        .send()
        .await
        .is_ok_and(|response| response.status().is_success())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pasted_address_keeps_its_base_path() {
        for (pasted, folder) in [
            ("http://localhost:6006", "http://localhost:6006/"),
            ("http://localhost:6006/?path=/story/button--primary", "http://localhost:6006/"),
            ("https://example.com/design", "https://example.com/design/"),
            ("https://example.com/design/iframe.html?id=a#b", "https://example.com/design/"),
        ] {
            assert_eq!(as_folder(&pasted.parse().unwrap()).as_str(), folder);
        }
    }
}
