use std::process::Command;

use axum::{
    Json,
    http::{StatusCode, request::Parts},
    response::{Html, IntoResponse, Redirect, Response},
};
use serde_json::{Value, json};

use super::{Site, assert_has, storybook};
use crate::support::{Folder, Mcp, Served, Stdio, published, repository, run};

const METADATA: &str = "/.well-known/oauth-protected-resource";

/// Approves everybody, as Ada.
fn authorization_server() -> Site {
    Site::start(|request, own| match request.uri.path() {
        "/.well-known/oauth-authorization-server" => Json(json!({
            "issuer": own,
            "authorization_endpoint": format!("{own}/authorize"),
            "token_endpoint": format!("{own}/token"),
            "registration_endpoint": format!("{own}/register"),
            "response_types_supported": ["code"],
            "code_challenge_methods_supported": ["S256"],
        }))
        .into_response(),
        "/register" => {
            Json(json!({"client_id": "agent", "redirect_uris": ["http://localhost/callback"]}))
                .into_response()
        }
        "/authorize" => Redirect::to("http://localhost/callback?code=granted").into_response(),
        "/token" => Json(json!({"access_token": "Ada", "token_type": "Bearer"})).into_response(),
        _ => StatusCode::NOT_FOUND.into_response(),
    })
}

fn challenge(origin: &str) -> Response {
    let challenge =
        format!("Bearer realm=\"design, private\", resource_metadata=\"{origin}{METADATA}\"");
    (StatusCode::UNAUTHORIZED, [("www-authenticate", challenge)]).into_response()
}

/// Shows each user a component of their own. With `has_login_page`, only its `/mcp` challenges.
fn private(issuer: &str, has_login_page: bool) -> Site {
    let metadata =
        json!({"authorization_servers": [issuer], "scopes_supported": ["storybook:read"]});
    Site::start(move |request: &Parts, own| {
        let token = request.headers.get("authorization").map(|value| value.to_str().unwrap());
        match (request.uri.path(), token) {
            (METADATA, _) => Json(&metadata).into_response(),
            (_, Some("Bearer Ada")) => storybook(request, "", "AdaCard"),
            (_, Some("Bearer Bob")) => storybook(request, "", "BobCard"),
            (path, _) if has_login_page && path != "/mcp" => {
                Html("<h1>Log in</h1>").into_response()
            }
            _ => challenge(own),
        }
    })
}

fn composed(folder: &Folder, sites: &[(&str, &Site)]) -> Command {
    let mut command = folder.binary();
    command
        .arg("--source=.")
        .args(sites.iter().map(|(id, site)| format!("--source={id}={}", site.url)));
    command
}

fn list_as(server: &mut Served, token: &str) -> String {
    server.headers = vec![("authorization", format!("Bearer {token}"))];
    server.text("list-all-documentation", json!({}))
}

fn ask_for_private(server: &Served) -> reqwest::blocking::Response {
    let params = json!({"name": "docs-list", "arguments": {"storybookId": "Private"}});
    server
        .post()
        .json(&json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params}))
        .send()
        .unwrap()
}

#[test]
fn an_sdk_client_signs_in_with_a_separate_authorization_server() {
    for has_login_page in [false, true] {
        let (folder, issuer, public) = (published(), authorization_server(), Site::public("Icon"));
        let private = private(&issuer.url, has_login_page);
        let server = Served::start_with(
            &mut composed(&folder, &[("private", &private), ("public", &public)]),
            &["--endpoint=/api/mcp"],
        );
        // Clients refuse metadata whose `resource` is spelt otherwise than their URL.
        let url = server.url.replace("127.0.0.1", "localhost");
        let ran =
            run(Command::new("node").arg(repository("apps/cli/tests/clients/oauth.mjs")).arg(&url));
        let seen: Value =
            serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{}", ran.stderr));

        assert_has(seen["before"].as_str().unwrap(), &["Button", "Icon"]);
        assert_eq!(seen["wasAsked"], true);
        assert_eq!(
            [&seen["asked"]["resource"], &seen["asked"]["scope"]],
            [&json!(url), &json!("storybook:read")]
        );
        assert_has(seen["after"].as_str().unwrap(), &["Button", "Icon", "AdaCard"]);
        assert!(!public.has_seen("authorization"));
    }
}

#[test]
fn each_token_has_its_own_catalog_and_a_bad_one_locks_nothing() {
    for has_login_page in [false, true] {
        let (folder, private) = (published(), private("https://login.test", has_login_page));
        let mut server = Served::start(&mut composed(&folder, &[("private", &private)]));
        for (token, own, others) in [
            ("Ada", "AdaCard", "BobCard"),
            ("Bob", "BobCard", "AdaCard"),
            ("expired", "Source `private`: It is private", "Card"),
        ] {
            let list = list_as(&mut server, token);
            assert_has(&list, &["Button", own]);
            assert!(!list.contains(others), "{list}");
        }
        for (token, own, others) in [("Ada", "adacard", "bobcard"), ("Bob", "bobcard", "adacard")] {
            list_as(&mut server, token);
            let tokens = server.text("get-design-tokens", json!({}));
            assert!(tokens.contains(own) && !tokens.contains(others), "{tokens}");
        }
        list_as(&mut server, "expired");
        let refused = ask_for_private(&server);
        assert_eq!(refused.status(), 401);
        let expected = format!(
            "Bearer error=\"invalid_token\", resource_metadata=\"{}\"",
            server.at(METADATA)
        );
        assert_eq!(refused.headers()["www-authenticate"], expected);

        server.headers.clear();
        assert!(!server.text("list-all-documentation", json!({})).contains("Card"));
        let metadata: Value =
            server.http.get(server.at(&format!("{METADATA}/mcp"))).send().unwrap().json().unwrap();
        assert_eq!(
            [&metadata["resource"], &metadata["authorization_servers"]],
            [&json!(server.url), &json!(["https://login.test"])]
        );
    }
}

#[test]
fn a_private_source_by_itself_asks_at_once() {
    let (folder, private) = (Folder::with(&[]), private("https://login.test", false));
    let mut server = Served::start(folder.binary().args(["--source", &private.url]));
    let ping = server.post().json(&json!({"jsonrpc": "2.0", "id": 1, "method": "ping"}));
    assert_eq!(ping.send().unwrap().status(), 401);
    assert_has(&list_as(&mut server, "Ada"), &["AdaCard"]);

    let over_stdio = Stdio::start(folder.binary().args(["--source", &private.url]));
    assert_has(&over_stdio.error("docs-list", json!({})), &["It is private", "--source-header"]);
}

#[test]
fn a_token_goes_only_to_the_source_that_it_is_for() {
    let folder = published();
    let [first, second] = [(); 2].map(|()| private("https://login.test", false));
    let mut server =
        Served::start(&mut composed(&folder, &[("first", &first), ("second", &second)]));
    assert_has(&list_as(&mut server, "Ada"), &["AdaCard", "sign-in is for another source"]);
    assert_ne!(first.has_seen("authorization"), second.has_seen("authorization"));

    // This server's own token is for nobody else.
    let third = private("https://login.test", false);
    let mut server =
        Served::start_with(&mut composed(&folder, &[("private", &third)]), &["--token=Ada"]);
    assert_has(&list_as(&mut server, "Ada"), &["Button", "--source-header"]);
    assert!(!third.has_seen("authorization"));
}

#[test]
fn metadata_on_another_origin_is_not_fetched() {
    let (folder, elsewhere) = (published(), private("https://login.test", false));
    let origin = elsewhere.url.clone();
    let private = Site::start(move |_, _| challenge(&origin));
    let server = Served::start(&mut composed(&folder, &[("private", &private)]));
    assert_has(&ask_for_private(&server).text().unwrap(), &["wants credentials"]);
    assert_eq!(server.http.get(server.at(METADATA)).send().unwrap().status(), 404);
    assert!(elsewhere.requests.lock().unwrap().is_empty());
}

#[test]
fn configured_headers_go_to_their_own_source() {
    let (folder, private, public) =
        (published(), private("https://login.test", false), Site::public("Icon"));
    let command = || composed(&folder, &[("private", &private), ("public", &public)]);
    let mut server = Served::start(command().env(
        "STORYBOOK_MCP_SOURCE_HEADERS",
        "Private=Authorization: Bearer Bob\r\nprivate=X-Team: a=b: c\n",
    ));
    assert_has(&list_as(&mut server, "Ada"), &["Button", "BobCard", "Icon"]);
    assert_eq!(private.requests.lock().unwrap()[0].headers["x-team"], "a=b: c");
    assert!(!public.has_seen("authorization") && !public.has_seen("x-team"));

    for (header, cause) in
        [("privat=Authorization: secret", "private, public"), ("private=secret", "must look like")]
    {
        let ran = run(command().args(["call", "docs-list", "--source-header", header]));
        assert!(
            ran.code == 2 && ran.stderr.contains(cause) && !ran.stderr.contains("secret"),
            "{ran:?}"
        );
    }
}
