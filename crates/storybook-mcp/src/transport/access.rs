//! Who may call: the checks of Host, Origin and bearer token.

use std::{
    net::IpAddr,
    sync::Arc,
    task::{Context, Poll},
};

use futures::{
    TryFutureExt,
    future::{Either, MapOk, Ready, ready},
};
use http::{HeaderMap, Request, Response, Uri, header, uri::Authority};
use subtle::ConstantTimeEq;

use super::{McpBody, Rejection};

/// Who may call a server. By default: loopback hosts, from no web page or a loopback one.
///
/// ```
/// use storybook_mcp::{Access, StorybookContext, create_storybook_mcp_handler};
///
/// let access = Access::default().allow_host("design.example.com").bearer_token("a long random secret");
/// let handler = create_storybook_mcp_handler(StorybookContext::new()).access(access);
/// ```
#[derive(Clone, Default)]
pub struct Access {
    hosts: Vec<String>,
    any_address: bool,
    token: Option<Arc<str>>,
}

pub(super) struct Admitted {
    /// The Host is known to be this server, so that it is safe to fetch from.
    pub(super) is_own_origin: bool,
}

impl Access {
    /// Also allows this name, on any port unless it has one, as Host and as a page's Origin.
    /// `.example.com` allows that domain and all below it; `*` allows every Host.
    #[must_use]
    pub fn allow_host(mut self, host: impl Into<String>) -> Self {
        self.hosts.push(host.into().to_ascii_lowercase());
        self
    }

    /// Also allows any IP address as Host. DNS rebinding needs a name, so this does not open it.
    #[must_use]
    pub fn allow_ip_addresses(self) -> Self {
        Self { any_address: true, ..self }
    }

    /// Requires `Authorization: Bearer <token>` on every request.
    #[must_use]
    pub fn bearer_token(self, token: &str) -> Self {
        Self { token: Some(token.into()), ..self }
    }

    /// Whether a caller's `Authorization` header is meant for this server.
    pub fn has_token(&self) -> bool {
        self.token.is_some()
    }

    pub(super) fn check(&self, uri: &Uri, headers: &HeaderMap) -> Result<Admitted, Rejection> {
        let host = authority(uri, headers).ok_or(Rejection::Host)?;
        let is_address = self.any_address && address(host.host()).is_some();
        if !(is_loopback(host.host())
            || is_address
            || self.names(&host)
            || self.hosts.iter().any(|allowed| allowed == "*"))
        {
            return Err(Rejection::Host);
        }
        for origin in headers.get_all(header::ORIGIN) {
            let origin = Uri::try_from(origin.as_bytes())
                .ok()
                .filter(|origin| matches!(origin.scheme_str(), Some("http" | "https")));
            let is_allowed = |origin: &Authority| {
                is_loopback(origin.host()) || self.names(origin) || is_address && *origin == host
            };
            if !origin.as_ref().and_then(Uri::authority).is_some_and(is_allowed) {
                return Err(Rejection::Origin);
            }
        }
        if let Some(token) = &self.token {
            let given = headers
                .get(header::AUTHORIZATION)
                .and_then(|value| value.to_str().ok()?.split_once(' '));
            if !given.is_some_and(|(scheme, given)| {
                scheme.eq_ignore_ascii_case("bearer")
                    && given.trim().as_bytes().ct_eq(token.as_bytes()).into()
            }) {
                return Err(Rejection::Token);
            }
        }
        // Once strangers can call, `Host: localhost:9200` would aim our fetches at this machine's other ports.
        let is_local_only = self.hosts.is_empty() && !self.any_address;
        Ok(Admitted {
            is_own_origin: is_local_only || self.hosts.iter().any(|allowed| host == **allowed),
        })
    }

    fn names(&self, authority: &Authority) -> bool {
        let name = authority.host().to_ascii_lowercase();
        self.hosts.iter().any(|allowed| match allowed.strip_prefix('.') {
            Some(domain) => name == domain || name.ends_with(allowed),
            None => *allowed == name || *authority == **allowed,
        })
    }
}

impl std::fmt::Debug for Access {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Access")
            .field("hosts", &self.hosts)
            .field("has_token", &self.token.is_some())
            .finish_non_exhaustive()
    }
}

/// HTTP/2 has no Host header and puts the authority in the URI.
pub(super) fn authority(uri: &Uri, headers: &HeaderMap) -> Option<Authority> {
    let authority = match headers.get(header::HOST) {
        Some(host) => Authority::try_from(host.as_bytes()).ok(),
        None => uri.authority().cloned(),
    };
    authority.filter(|authority| !authority.as_str().contains('@'))
}

pub(super) fn is_loopback(host: &str) -> bool {
    let last_label = host.rsplit('.').next().unwrap_or(host);
    last_label.eq_ignore_ascii_case("localhost")
        || address(host).is_some_and(|address| address.is_loopback())
}

fn address(host: &str) -> Option<IpAddr> {
    host.trim_start_matches('[').trim_end_matches(']').parse().ok()
}

/// Applies an [`Access`] to routes of your own.
///
/// ```
/// use storybook_mcp::{Access, AccessLayer};
///
/// let app: axum::Router = axum::Router::new().route("/", axum::routing::get("hello")).layer(AccessLayer::new(Access::default()));
/// ```
#[derive(Debug, Clone)]
pub struct AccessLayer(Arc<Access>);

impl AccessLayer {
    /// A layer that refuses what `access` does not allow.
    pub fn new(access: Access) -> Self {
        Self(Arc::new(access))
    }
}

impl<S> tower::Layer<S> for AccessLayer {
    type Service = AccessService<S>;

    fn layer(&self, inner: S) -> Self::Service {
        AccessService { access: self.0.clone(), inner }
    }
}

/// The service that [`AccessLayer`] makes.
#[derive(Debug, Clone)]
pub struct AccessService<S> {
    access: Arc<Access>,
    inner: S,
}

type Guarded<B> = Response<http_body_util::Either<B, McpBody>>;

impl<S, In, Out> tower::Service<Request<In>> for AccessService<S>
where
    S: tower::Service<Request<In>, Response = Response<Out>>,
{
    type Response = Guarded<Out>;
    type Error = S::Error;
    type Future = Either<
        MapOk<S::Future, fn(Response<Out>) -> Guarded<Out>>,
        Ready<Result<Guarded<Out>, S::Error>>,
    >;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), S::Error>> {
        self.inner.poll_ready(context)
    }

    fn call(&mut self, request: Request<In>) -> Self::Future {
        match self.access.check(request.uri(), request.headers()) {
            Ok(_) => Either::Left(
                self.inner
                    .call(request)
                    .map_ok(|response| response.map(http_body_util::Either::Left)),
            ),
            Err(rejection) => Either::Right(ready(Ok(rejection
                .into_response()
                .map(http_body_util::Either::Right)))),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether the host counts as our own origin, or the rejection.
    fn check(access: &Access, headers: &[(&'static str, &'static str)]) -> Result<bool, Rejection> {
        let headers = headers
            .iter()
            .map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap()))
            .collect();
        access.check(&Uri::from_static("/mcp"), &headers).map(|admitted| admitted.is_own_origin)
    }

    #[test]
    fn by_default_only_loopback_is_admitted() {
        let access = Access::default();
        for host in ["localhost:6007", "LOCALHOST", "127.0.0.1:1", "[::1]:6007", "app.localhost"] {
            assert_eq!(
                check(&access, &[("host", host), ("origin", "http://localhost:3000")]),
                Ok(true),
                "{host}"
            );
        }
        for host in [
            "evil.test",
            "localhost.evil.test",
            "127.0.0.1.evil.test",
            "evil.test@localhost",
            "192.0.2.1",
            "",
        ] {
            assert_eq!(check(&access, &[("host", host)]), Err(Rejection::Host), "{host}");
        }
        for origin in [
            "null",
            "https://evil.test",
            "http://localhost.evil.test",
            "file://localhost",
            "localhost",
        ] {
            assert_eq!(
                check(&access, &[("host", "localhost"), ("origin", origin)]),
                Err(Rejection::Origin),
                "{origin}"
            );
        }
    }

    #[test]
    fn only_an_exactly_named_host_is_fetched_from() {
        let access = Access::default()
            .allow_host("Design.test")
            .allow_host(".branches.test")
            .allow_ip_addresses();
        assert_eq!(
            check(&access, &[("host", "design.test"), ("origin", "https://design.test")]),
            Ok(true)
        );
        for host in ["design.test:9200", "localhost:9200", "a.branches.test", "192.0.2.1"] {
            assert_eq!(check(&access, &[("host", host)]), Ok(false), "{host}");
        }
        assert_eq!(check(&access, &[("host", "evilbranches.test")]), Err(Rejection::Host));
    }

    #[test]
    fn any_host_does_not_mean_any_page() {
        let access = Access::default().allow_host("*");
        assert_eq!(
            check(&access, &[("host", "evil.test"), ("origin", "http://evil.test")]),
            Err(Rejection::Origin)
        );
    }
}
