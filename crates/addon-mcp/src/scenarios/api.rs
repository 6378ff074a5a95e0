//! The HTTP API of executable-stories-mcp: each route spells one operation's arguments.

use axum::{
    Json, Router,
    extract::{
        Path, Query, Request, State,
        rejection::{JsonRejection, PathRejection},
    },
    middleware::{self, Next},
    response::{IntoResponse, Response},
    routing::{MethodRouter, get, post},
};
use http::{StatusCode, header};
use serde_json::{Map, Value, json};
use story_report::Error;

use super::{Desk, operation::Operation, progress, queries, runs};

type Arguments = Map<String, Value>;
type Parameters = Query<Vec<(String, String)>>;

pub(super) fn router(desk: Desk) -> Router {
    let stateful = Router::new()
        .route("/diff", query::<progress::GetDiff>())
        .route("/trajectory", query::<progress::GetTrajectory>())
        .route("/loop-status", query::<progress::GetLoopStatus>())
        .route("/run-scenario", command::<runs::RunScenario>())
        .route("/run-scenarios", command::<runs::RunScenarios>())
        .route("/run-changed", command::<runs::RunChanged>())
        .route_layer(middleware::from_fn(refuse_web_pages));
    Router::new()
        .route("/health", get(Json(json!({ "ok": true, "name": "executable-stories-mcp" }))))
        .route("/scenarios", query::<queries::ListScenarios>())
        .route("/scenarios/failing", query::<queries::GetFailing>())
        .route("/scenarios/covering", query::<queries::GetForPaths>())
        .route("/scenarios/{*id}", get(scenario))
        .route("/scenario-index", query::<queries::GetIndex>())
        .route("/features", query::<queries::GetFeatures>())
        .route("/manifest", query::<queries::GetManifest>())
        .merge(stateful)
        .method_not_allowed_fallback(not_found)
        .with_state(desk)
}

pub(super) async fn not_found() -> Response {
    failure(StatusCode::NOT_FOUND, "No such route. Runs take POST; everything else takes GET.")
}

/// An image tag can send a GET without an `Origin`, but not without saying where it is from.
async fn refuse_web_pages(request: Request, next: Next) -> Response {
    let headers = request.headers();
    let is_from_page = headers.contains_key(header::ORIGIN)
        || headers.contains_key(header::REFERER)
        || headers.get("sec-fetch-site").is_some_and(|site| site != "none");
    if is_from_page {
        return failure(
            StatusCode::FORBIDDEN,
            "A web page may not run tests or change the session.",
        );
    }
    next.run(request).await
}

fn query<T: Operation>() -> MethodRouter<Desk> {
    get(async |State(desk): State<Desk>, parameters: Parameters| {
        answer::<T>(&desk, arguments(parameters)).await
    })
}

fn command<T: Operation>() -> MethodRouter<Desk> {
    post(
        async |State(desk): State<Desk>,
               parameters: Parameters,
               body: Result<Json<Arguments>, JsonRejection>| {
            let mut arguments = arguments(parameters);
            match body {
                Ok(Json(body)) => {
                    arguments.extend(body.into_iter().filter(|(_, value)| !value.is_null()))
                }
                Err(rejection) => return failure(rejection.status(), rejection.body_text()),
            }
            answer::<T>(&desk, arguments).await
        },
    )
}

async fn scenario(
    State(desk): State<Desk>,
    id: Result<Path<String>, PathRejection>,
    parameters: Parameters,
) -> Response {
    let mut arguments = arguments(parameters);
    match id {
        Ok(Path(id)) => arguments.insert("idOrTitle".into(), id.into()),
        Err(rejection) => return failure(rejection.status(), rejection.body_text()),
    };
    answer::<queries::GetScenario>(&desk, arguments).await
}

/// The query string under the names that the tools use. A list left out is an empty one.
fn arguments(Query(parameters): Parameters) -> Arguments {
    const LISTS: [(&str, &str); 5] = [
        ("status", "statuses"),
        ("tag", "tags"),
        ("sourceFile", "sourceFiles"),
        ("path", "paths"),
        ("idOrTitle", "idsOrTitles"),
    ];
    let given = || parameters.iter().filter(|(_, value)| !value.is_empty());
    let mut arguments = Arguments::new();
    for (parameter, argument) in LISTS {
        let values = given().filter(|(name, _)| name == parameter).map(|(_, value)| value.as_str());
        arguments.insert(argument.into(), values.collect());
    }
    for (name, value) in given() {
        let text = || Value::from(value.as_str());
        match name.as_str() {
            "reportPath" => {
                arguments.extend([(name.clone(), text()), ("currentReportPath".into(), text())])
            }
            "session" => arguments.extend([(name.clone(), text())]),
            "baseline" => arguments.extend([("baselineReportPath".into(), text())]),
            "reset" | "offset" | "limit" => {
                arguments.extend([(name.clone(), value.parse().unwrap_or_else(|_| text()))])
            }
            _ => {}
        }
    }
    if let Some((_, current)) = given().find(|(name, _)| name == "current") {
        arguments.insert("currentReportPath".into(), current.as_str().into());
    }
    arguments
}

/// A script has no reply budget, so results are whole unless it asks for a page.
async fn answer<T: Operation>(desk: &Desk, arguments: Arguments) -> Response {
    let operation: T = match serde_json::from_value(arguments.into()) {
        Ok(operation) => operation,
        Err(error) => {
            return failure(StatusCode::BAD_REQUEST, format!("Invalid arguments: {error}."));
        }
    };
    match operation.answer(desk, None).await {
        Ok(reply) => {
            let content = [
                ("content-type", "application/json".into()),
                ("x-total-count", reply.total.to_string()),
            ];
            let next = reply.next_offset.map(|offset| [("x-next-offset", offset.to_string())]);
            (content, next, reply.json).into_response()
        }
        Err(error @ Error::UnknownScenario(_)) => failure(StatusCode::NOT_FOUND, error),
        Err(error @ Error::OutsideRepository(_)) => failure(StatusCode::FORBIDDEN, error),
        Err(error @ Error::Request(_)) => failure(StatusCode::BAD_REQUEST, error),
        Err(error) => failure(StatusCode::INTERNAL_SERVER_ERROR, error),
    }
}

fn failure(status: StatusCode, error: impl ToString) -> Response {
    (status, Json(json!({ "error": error.to_string() }))).into_response()
}
