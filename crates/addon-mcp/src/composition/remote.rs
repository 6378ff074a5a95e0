//! A Storybook on the web. It is asked as a stranger first, and sees a caller's token only after it asked for one.

use std::{
    sync::{Arc, OnceLock},
    time::{Duration, Instant},
};

use futures::{FutureExt, future::BoxFuture};
use http::{HeaderMap, header::AUTHORIZATION, request::Parts};
use storybook_catalog::tokens::Tokens;
use storybook_mcp::{
    CatalogSource, Snapshot, Source, SourceError, StorybookContext,
    provider::{HttpProvider, ProviderError},
};
use tokio::sync::Mutex;
use url::{Host, Url};

use super::protection::{Protection, discover};

/// How long a source that offered no sign-in is left alone.
const DISCOVERY_INTERVAL: Duration = Duration::from_secs(30);

/// The source that clients sign in to. A client holds one token for this server, so the first stays.
pub(super) type Audience = OnceLock<(Url, Protection)>;

pub(super) struct Remote {
    source: Source,
    root: Url,
    headers: HeaderMap,
    as_stranger: StorybookContext,
    /// Keeps a catalog for each token.
    as_caller: StorybookContext,
    /// `None` where callers' tokens must not be passed on.
    audience: Option<Arc<Audience>>,
    protection: OnceLock<Protection>,
    last_discovery: Mutex<Option<Instant>>,
}

pub(super) enum Refusal {
    /// Signing in would help.
    SignIn,
    Other(SourceError),
}

impl Remote {
    pub(super) fn new(
        source: &Source,
        root: &Url,
        headers: HeaderMap,
        audience: Option<Arc<Audience>>,
    ) -> Self {
        let provider = || HttpProvider::new(root.clone()).headers(headers.clone());
        let has_credentials = headers.contains_key(AUTHORIZATION) || !root.username().is_empty();
        let mut plain = Source::new(&source.id);
        plain.entry.clone_from(&source.entry);
        Self {
            source: plain,
            root: root.clone(),
            as_stranger: StorybookContext::new().manifest_provider(provider()),
            as_caller: StorybookContext::new()
                .manifest_provider(provider().forward_authorization()),
            audience: audience.filter(|_| !has_credentials),
            headers,
            protection: OnceLock::new(),
            last_discovery: Mutex::default(),
        }
    }

    pub(super) fn id(&self) -> &str {
        &self.source.id
    }

    pub(super) async fn read(&self, request: &Parts) -> Result<Snapshot, Refusal> {
        let has_token = has_token(request);
        if !(has_token && self.is_owed_token()) {
            let error = match self.as_stranger.snapshot(request, &self.source).await {
                Ok(snapshot) => return Ok(snapshot),
                Err(error) => error,
            };
            self.look_for_sign_in(&error).await;
            if !self.is_owed_token() {
                return Err(Refusal::Other(self.with_advice(error)));
            }
            if !has_token {
                return Err(Refusal::SignIn);
            }
        }
        let error = match self.as_caller.snapshot(request, &self.source).await {
            Ok(snapshot) => return Ok(snapshot),
            Err(error) => error,
        };
        let is_signed_out = match &error {
            SourceError::Fetch { cause, .. } => matches!(cause, ProviderError::Unauthorized { .. }),
            // The login page that a stranger gets too.
            _ => self
                .as_stranger
                .snapshot(request, &self.source)
                .await
                .is_err_and(|theirs| theirs.to_string() == error.to_string()),
        };
        Err(if is_signed_out { Refusal::SignIn } else { Refusal::Other(error) })
    }

    async fn look_for_sign_in(&self, error: &SourceError) {
        let Some(audience) = &self.audience else { return };
        let challenge = match error {
            SourceError::Fetch { cause: ProviderError::Unauthorized { challenge }, .. } => {
                challenge.as_deref()
            }
            SourceError::Fetch { cause: ProviderError::Unavailable(_), .. } => return,
            _ => None,
        };
        let mut last = self.last_discovery.lock().await;
        if self.protection.get().is_some()
            || last.is_some_and(|last| last.elapsed() < DISCOVERY_INTERVAL)
        {
            return;
        }
        let found = discover(&self.root, self.headers.clone(), challenge).await;
        *last = Some(Instant::now());
        if let Some(found) = found {
            audience.get_or_init(|| (self.root.clone(), found.clone()));
            self.protection.get_or_init(|| found);
        }
    }

    /// Any server can name another's authorization server, so it must also be that source's neighbour.
    fn is_owed_token(&self) -> bool {
        let audience = self.audience.as_ref().and_then(|audience| audience.get());
        audience.zip(self.protection.get()).is_some_and(|((root, theirs), ours)| {
            theirs.authorization_servers == ours.authorization_servers
                && are_neighbours(root, &self.root, &theirs.authorization_servers[0])
        })
    }

    fn with_advice(&self, error: SourceError) -> SourceError {
        let is_refused = matches!(
            error,
            SourceError::Fetch {
                cause: ProviderError::Unauthorized { .. } | ProviderError::Forbidden,
                ..
            }
        );
        if self.protection.get().is_some() {
            SourceError::Other(format!(
                "It is private, and this server's one sign-in is for another source. {}",
                self.header_advice()
            ))
        } else if is_refused && self.headers.is_empty() {
            SourceError::Other(format!("{error} {}", self.header_advice()))
        } else {
            error
        }
    }

    fn header_advice(&self) -> String {
        format!(
            "Give it credentials with --source-header \"{}=Authorization: Bearer TOKEN\".",
            self.id()
        )
    }
}

impl CatalogSource for Remote {
    fn snapshot<'a>(
        &'a self,
        request: &'a Parts,
        _: &'a Source,
    ) -> BoxFuture<'a, Result<Snapshot, SourceError>> {
        let explain = |refusal| match refusal {
            Refusal::Other(error) => error,
            Refusal::SignIn if request.headers.is_empty() => {
                SourceError::Other(format!("It is private. {}", self.header_advice()))
            }
            Refusal::SignIn => SourceError::Other(format!(
                "It is private. A call with storybookId {:?} asks the user to sign in.",
                self.id()
            )),
        };
        self.read(request).map(move |result| result.map_err(explain)).boxed()
    }

    fn tokens<'a>(
        &'a self,
        request: &'a Parts,
        _: &'a Source,
    ) -> BoxFuture<'a, Result<Arc<Tokens>, SourceError>> {
        let reader = if has_token(request) && self.is_owed_token() {
            &self.as_caller
        } else {
            &self.as_stranger
        };
        reader.tokens(request, &self.source).boxed()
    }
}

fn has_token(request: &Parts) -> bool {
    let scheme = request.headers.get(AUTHORIZATION).and_then(|value| value.as_bytes().get(..7));
    scheme.is_some_and(|scheme| scheme.eq_ignore_ascii_case(b"bearer "))
}

/// The same origin, or both directly under the domain of their authorization server, as a host's tenants are.
fn are_neighbours(first: &Url, second: &Url, issuer: &str) -> bool {
    let parent = |url: &Url| match url.host() {
        Some(Host::Domain(name)) if url.scheme() == "https" => {
            Some(name.split_once('.')?.1.to_owned()).filter(|parent| parent.contains('.'))
        }
        _ => None,
    };
    let is_of_issuer = |domain: &String| {
        Url::parse(issuer).is_ok_and(|issuer| {
            issuer.host_str() == Some(domain) || parent(&issuer).as_ref() == Some(domain)
        })
    };
    first.origin() == second.origin()
        || parent(first).filter(is_of_issuer).is_some_and(|domain| parent(second) == Some(domain))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_token_is_shared_only_among_the_issuers_own_tenants() {
        for (first, second, issuer, expected) in [
            ("https://a.host.test/", "https://b.host.test/", "https://www.host.test", true),
            ("https://a.host.test/", "https://b.host.test/", "https://host.test/oauth", true),
            ("http://127.0.0.1:1/a/", "http://127.0.0.1:1/b/", "https://login.test", true),
            ("https://a.host.test/", "https://b.host.test/", "https://login.other.test", false),
            ("https://a.host.test/", "https://a.other.test/", "https://www.host.test", false),
            ("https://a.host.test/", "http://b.host.test/", "https://www.host.test", false),
            ("https://a.test/", "https://b.test/", "https://login.test", false),
            ("http://127.0.0.1:1/", "http://127.0.0.1:2/", "http://127.0.0.1:3", false),
        ] {
            assert_eq!(
                are_neighbours(&first.parse().unwrap(), &second.parse().unwrap(), issuer),
                expected,
                "{first} {second} {issuer}"
            );
        }
    }
}
