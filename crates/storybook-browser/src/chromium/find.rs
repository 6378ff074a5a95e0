//! Where a Chromium-based browser is installed.

use std::env;
use std::path::{Path, PathBuf};

use crate::{Error, Result};

/// The headless shell comes first because it starts fastest.
const COMMANDS: [&str; 9] = [
    "chrome-headless-shell",
    "chromium-headless-shell",
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "chrome",
    "microsoft-edge",
    "brave-browser",
];

const LINUX_PATHS: [&str; 4] = [
    "/opt/google/chrome/chrome",
    "/usr/bin/chromium",
    "/snap/bin/chromium",
    "/opt/microsoft/msedge/msedge",
];

const MACOS_APPS: [&str; 4] = ["Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser"];

const WINDOWS_PATHS: [&str; 3] = [
    r"Google\Chrome\Application\chrome.exe",
    r"Chromium\Application\chrome.exe",
    r"Microsoft\Edge\Application\msedge.exe",
];

/// The browser that `setting` names, else one on `PATH` or in a usual place.
pub fn find_browser(setting: Option<&Path>) -> Result<PathBuf> {
    if let Some(path) = setting {
        return which::which(path).map_err(|_| Error::BrowserStart {
            path: path.to_owned(),
            output: "It is not an executable.".into(),
        });
    }
    let candidates = COMMANDS.iter().map(PathBuf::from).chain(install_places());
    candidates.into_iter().find_map(|path| which::which(path).ok()).ok_or(Error::NoBrowser)
}

fn install_places() -> Vec<PathBuf> {
    match env::consts::OS {
        "macos" => ["/".into()]
            .into_iter()
            .chain(dirs::home_dir())
            .flat_map(|root| {
                MACOS_APPS
                    .map(|app| root.join(format!("Applications/{app}.app/Contents/MacOS/{app}")))
            })
            .collect(),
        "windows" => ["LOCALAPPDATA", "ProgramFiles", "ProgramFiles(x86)"]
            .into_iter()
            .filter_map(env::var_os)
            .flat_map(|root| WINDOWS_PATHS.map(|path| Path::new(&root).join(path)))
            .collect(),
        _ => LINUX_PATHS.map(PathBuf::from).into(),
    }
}
