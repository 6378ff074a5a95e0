//! Finds out whether a source wants OAuth, and from whom (RFC 9728).

use std::time::Duration;

use http::{HeaderMap, StatusCode, header};
use serde::Deserialize;
use serde_json::json;
use url::Url;

const MAX_METADATA_BYTES: usize = 64 * 1024;
const TIMEOUT: Duration = Duration::from_secs(5);

/// What a private source says about signing in to it.
#[derive(Debug, Clone, Deserialize)]
pub(super) struct Protection {
    pub(super) authorization_servers: Vec<String>,
    #[serde(default)]
    pub(super) scopes_supported: Vec<String>,
}

/// `challenge` is the `WWW-Authenticate` header that came in place of the manifest, if one did.
pub(super) async fn discover(
    root: &Url,
    headers: HeaderMap,
    challenge: Option<&str>,
) -> Option<Protection> {
    let client = reqwest::Client::builder()
        .default_headers(headers)
        .redirect(reqwest::redirect::Policy::none());
    let client = client.timeout(TIMEOUT).build().ok()?;
    let location = match challenge.and_then(metadata_url) {
        Some(location) => location,
        // Some hosts answer a stranger with a login page, and challenge only on their own endpoint.
        None => {
            let mut endpoint = root.clone();
            endpoint.path_segments_mut().ok()?.pop_if_empty().push("mcp");
            let ping =
                client.post(endpoint).json(&json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}));
            let answer = ping
                .send()
                .await
                .ok()
                .filter(|answer| answer.status() == StatusCode::UNAUTHORIZED)?;
            metadata_url(answer.headers().get(header::WWW_AUTHENTICATE)?.to_str().ok()?)?
        }
    };
    if location.origin() != root.origin() {
        tracing::warn!(
            "{} keeps its OAuth metadata on another origin, which is not asked",
            root.origin().ascii_serialization()
        );
        return None;
    }
    let mut answer = client.get(location).send().await.ok()?.error_for_status().ok()?;
    let mut metadata = Vec::new();
    while let Some(chunk) = answer.chunk().await.ok()? {
        metadata.extend(chunk);
        if metadata.len() > MAX_METADATA_BYTES {
            return None;
        }
    }
    serde_json::from_slice(&metadata)
        .ok()
        .filter(|found: &Protection| !found.authorization_servers.is_empty())
}

fn metadata_url(challenge: &str) -> Option<Url> {
    let challenges = http_auth::parse_challenges(challenge).ok()?;
    let bearer =
        challenges.iter().find(|challenge| challenge.scheme.eq_ignore_ascii_case("bearer"))?;
    let (_, value) =
        bearer.params.iter().find(|(name, _)| name.eq_ignore_ascii_case("resource_metadata"))?;
    value.to_unescaped().parse().ok()
}
