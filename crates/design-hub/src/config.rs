use std::{path::PathBuf, time::Duration};

use crate::StartError;

const MIB: u64 = 1024 * 1024;

/// The hub's settings. When processes share a hub, those of its holder apply.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Config {
    /// The hub takes the first free one. The extension only ever tries the defaults.
    pub ports: Vec<u16>,
    /// How long the extension may take over a call, uploads included.
    pub tool_timeout: Duration,
    /// How long a lone extension waits to be activated.
    pub auto_activate_grace: Duration,
    /// For how long after the start a call waits for an extension instead of failing.
    pub startup_wait: Duration,
    /// A socket that is silent for this long is dropped. The extension pings every 20 seconds.
    pub ping_timeout: Duration,
    /// The most extension sockets at once.
    pub max_extensions: usize,
    /// The lower-case `chrome-extension://` origins that may connect. Empty admits any extension.
    pub allowed_origins: Vec<String>,
    /// The largest upload.
    pub max_asset_bytes: u64,
    /// The most that all assets may take together.
    pub max_store_bytes: u64,
    /// The most uploads at once.
    pub max_uploads: usize,
    /// How long an unused asset is kept. `None` keeps it until its room is needed.
    pub asset_ttl: Option<Duration>,
    /// Where processes that share a hub meet.
    pub runtime_dir: PathBuf,
    /// Where assets are kept.
    pub asset_dir: PathBuf,
}

impl Default for Config {
    fn default() -> Self {
        let root = std::env::temp_dir().join("tempad-dev");
        Self {
            ports: vec![6220, 7431, 8127],
            tool_timeout: Duration::from_secs(15),
            auto_activate_grace: Duration::from_millis(1500),
            // The extension retries every 3 seconds, and then waits out the grace period.
            startup_wait: Duration::from_secs(6),
            ping_timeout: Duration::from_secs(65),
            max_extensions: 16,
            allowed_origins: Vec::new(),
            max_asset_bytes: 8 * MIB,
            max_store_bytes: 256 * MIB,
            max_uploads: 4,
            asset_ttl: Some(Duration::from_secs(30 * 24 * 60 * 60)),
            runtime_dir: root.join("run"),
            asset_dir: root.join("assets"),
        }
    }
}

impl Config {
    /// The defaults, changed by the `TEMPAD_MCP_*` environment variables.
    pub fn from_env() -> Result<Self, StartError> {
        Self::from_variables(|name| std::env::var(format!("TEMPAD_MCP_{name}")).ok())
    }

    fn from_variables(lookup: impl Fn(&str) -> Option<String>) -> Result<Self, StartError> {
        let text = |name: &str| lookup(name).filter(|value| !value.trim().is_empty());
        let number = |name: &str, least: u64| {
            let value = text(name)?;
            // The cap keeps deadlines and permit counts clear of overflow.
            let parsed = value.trim().parse().ok().filter(|n| (least..1 << 48).contains(n));
            if parsed.is_none() {
                tracing::warn!(
                    "TEMPAD_MCP_{name}={value} is not a usable number; using the default"
                );
            }
            parsed
        };
        let millis = |name, default| number(name, 1).map_or(default, Duration::from_millis);
        let count = |name, default| number(name, 1).map_or(default, |n| n.min(1 << 16) as usize);

        let default = Self::default();
        let ports = list("PORTS", text, "a port number", |entry| entry.parse().ok())?;
        Ok(Self {
            ports: if ports.is_empty() { default.ports } else { ports },
            tool_timeout: millis("TOOL_TIMEOUT", default.tool_timeout),
            auto_activate_grace: millis("AUTO_ACTIVATE_GRACE", default.auto_activate_grace),
            startup_wait: number("STARTUP_WAIT", 0)
                .map_or(default.startup_wait, Duration::from_millis),
            ping_timeout: millis("PING_TIMEOUT", default.ping_timeout),
            max_extensions: count("MAX_EXTENSION_CONNECTIONS", default.max_extensions),
            allowed_origins: list(
                "ALLOWED_EXTENSION_ORIGINS",
                text,
                "`chrome-extension://` followed by the extension's 32-letter id",
                extension_origin,
            )?,
            max_asset_bytes: number("MAX_ASSET_BYTES", 1).unwrap_or(default.max_asset_bytes),
            max_store_bytes: number("MAX_ASSET_STORE_BYTES", 1).unwrap_or(default.max_store_bytes),
            max_uploads: count("MAX_CONCURRENT_ASSET_UPLOADS", default.max_uploads),
            asset_ttl: number("ASSET_TTL_MS", 0)
                .map_or(default.asset_ttl, |ms| (ms > 0).then(|| Duration::from_millis(ms))),
            runtime_dir: text("RUNTIME_DIR").map_or(default.runtime_dir, PathBuf::from),
            asset_dir: text("ASSET_DIR").map_or(default.asset_dir, PathBuf::from),
        })
    }

    /// The origin in lower case, if it is that of an extension that may connect.
    pub(crate) fn admit(&self, origin: &str) -> Option<String> {
        extension_origin(origin).filter(|origin| {
            self.allowed_origins.is_empty() || self.allowed_origins.contains(origin)
        })
    }
}

fn list<T>(
    variable: &'static str,
    text: impl Fn(&str) -> Option<String>,
    expected: &'static str,
    parse: impl Fn(&str) -> Option<T>,
) -> Result<Vec<T>, StartError> {
    let text = text(variable).unwrap_or_default();
    let entries = text.split(',').map(str::trim).filter(|entry| !entry.is_empty());
    let invalid = |entry: &str| StartError::Variable { variable, entry: entry.into(), expected };
    entries.map(|entry| parse(entry).ok_or_else(|| invalid(entry))).collect()
}

fn extension_origin(text: &str) -> Option<String> {
    let origin = text.to_ascii_lowercase();
    let id = origin.strip_prefix("chrome-extension://")?;
    (id.len() == 32 && id.bytes().all(|letter| matches!(letter, b'a'..=b'p'))).then_some(origin)
}

#[cfg(test)]
mod tests {
    use super::*;

    const STORE_ORIGIN: &str = "chrome-extension://lgoeakbaikpkihoiphamaeopmliaimpc";

    fn read(variables: &[(&str, &str)]) -> Result<Config, StartError> {
        Config::from_variables(|name| {
            variables.iter().find(|(own, _)| *own == name).map(|(_, value)| value.to_string())
        })
    }

    #[test]
    fn the_default_ports_are_those_that_the_extension_tries() {
        assert_eq!(read(&[]).unwrap().ports, [6220, 7431, 8127]);
    }

    #[test]
    fn every_variable_is_read() {
        let origins = format!(" {} ,", STORE_ORIGIN.to_uppercase());
        let config = read(&[
            ("PORTS", "1, 2"),
            ("TOOL_TIMEOUT", "3"),
            ("AUTO_ACTIVATE_GRACE", " 4 "),
            ("STARTUP_WAIT", "0"),
            ("PING_TIMEOUT", "5"),
            ("MAX_EXTENSION_CONNECTIONS", "6"),
            ("ALLOWED_EXTENSION_ORIGINS", &origins),
            ("MAX_ASSET_BYTES", "7"),
            ("MAX_ASSET_STORE_BYTES", "8"),
            ("MAX_CONCURRENT_ASSET_UPLOADS", "9"),
            ("ASSET_TTL_MS", "0"),
            ("RUNTIME_DIR", "run dir"),
            ("ASSET_DIR", "é"),
        ]);
        let expected = Config {
            ports: vec![1, 2],
            tool_timeout: Duration::from_millis(3),
            auto_activate_grace: Duration::from_millis(4),
            startup_wait: Duration::ZERO,
            ping_timeout: Duration::from_millis(5),
            max_extensions: 6,
            allowed_origins: vec![STORE_ORIGIN.into()],
            max_asset_bytes: 7,
            max_store_bytes: 8,
            max_uploads: 9,
            asset_ttl: None,
            runtime_dir: "run dir".into(),
            asset_dir: "é".into(),
        };
        assert_eq!(config.unwrap(), expected);
    }

    #[test]
    fn an_unusable_number_means_the_default() {
        for value in ["0", "-5", "soon", "", "18446744073709551615"] {
            assert_eq!(read(&[("TOOL_TIMEOUT", value)]).unwrap(), Config::default(), "{value}");
        }
    }

    #[test]
    fn a_bad_origin_stops_the_start() {
        let error = read(&[("ALLOWED_EXTENSION_ORIGINS", "https://www.figma.com")]).unwrap_err();
        assert!(error.to_string().contains("`https://www.figma.com`"), "{error}");
    }
}
