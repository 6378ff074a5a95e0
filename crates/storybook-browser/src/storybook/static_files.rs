//! A built Storybook's own files.

use std::{path::Path, sync::Arc};

use axum::{
    Router,
    extract::{Request, State},
    http::StatusCode,
    middleware::{self, Next},
    response::{IntoResponse, Response},
};
use percent_encoding::percent_decode_str;
use tower_http::services::ServeDir;

/// Serves the files in a folder, but none that is hidden or that a link leads out to.
pub fn built_storybook(directory: &Path) -> Router {
    Router::new()
        .fallback_service(ServeDir::new(directory))
        .layer(middleware::from_fn_with_state(Arc::from(directory), confine))
}

async fn confine(State(directory): State<Arc<Path>>, request: Request, next: Next) -> Response {
    let path = percent_decode_str(request.uri().path()).decode_utf8_lossy().into_owned();
    let is_hidden = path.split(['/', '\\']).any(|segment| segment.starts_with('.'));
    let is_inside = move || {
        let file = directory.join(path.trim_start_matches('/'));
        let file =
            dunce::canonicalize(if file.is_dir() { file.join("index.html") } else { file }).ok()?;
        Some(file.starts_with(dunce::canonicalize(&directory).ok()?))
    };
    if is_hidden || tokio::task::spawn_blocking(is_inside).await.ok().flatten() != Some(true) {
        return StatusCode::NOT_FOUND.into_response();
    }
    next.run(request).await
}
