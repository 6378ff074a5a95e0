//! `/<secret>/assets` and `/<secret>/assets/<hash>`.

use std::{io, num::NonZeroU32, path::PathBuf, sync::Arc, time::Duration};

use axum::{
    Json,
    body::{Body, HttpBody},
    extract::Request,
    http::{HeaderMap, HeaderName, Method, StatusCode, header, request::Parts},
    response::{IntoResponse, Response},
};
use bytes::{Bytes, BytesMut};
use futures::{Stream, stream};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use serde_json::json;
use tokio::{fs::File, io::AsyncReadExt, sync::Semaphore, time::timeout};

use super::{
    Asset, Metadata, ShortHash, Store, file_name,
    index::Record,
    media_type,
    store::{StoreError, Stored, Upload},
};
use crate::{
    Config,
    files::blocking,
    listener::{header_text, is_for_loopback, refusal},
    secret::Secret,
    switchboard::Switchboard,
};

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
const CHUNK_BYTES: usize = 256 * 1024;

const CORS_HEADERS: [(HeaderName, &str); 3] = [
    (header::VARY, "Origin"),
    (header::ACCESS_CONTROL_ALLOW_METHODS, "GET, POST, OPTIONS"),
    (
        header::ACCESS_CONTROL_ALLOW_HEADERS,
        "Content-Type, X-Asset-Width, X-Asset-Height, X-Asset-Themeable",
    ),
];

/// An SVG can hold script, so a download is never a page.
const DOWNLOAD_HEADERS: [(HeaderName, &str); 4] = [
    (header::CACHE_CONTROL, "private, max-age=31536000, immutable"),
    (header::CONTENT_SECURITY_POLICY, "default-src 'none'; sandbox"),
    (header::REFERRER_POLICY, "no-referrer"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
];

pub(crate) struct AssetServer {
    config: Arc<Config>,
    pub(crate) store: Store,
    pub(crate) board: Arc<Switchboard>,
    base_url: String,
    /// Ours, then those of the holders before us, which are good for downloads only.
    secrets: Vec<Secret>,
    upload_slots: Semaphore,
    /// One permit for each byte of the quota that no running upload has reserved.
    unreserved: Semaphore,
}

impl AssetServer {
    pub(crate) fn new(config: Arc<Config>, store: Store, port: u16, secrets: Vec<Secret>) -> Self {
        let base_url = format!("http://127.0.0.1:{port}/{}", secrets[0].reveal());
        let quota = config.max_store_bytes.min(Semaphore::MAX_PERMITS as u64);
        Self {
            board: Switchboard::new(config.clone(), base_url.clone()),
            upload_slots: Semaphore::new(config.max_uploads),
            unreserved: Semaphore::new(quota as usize),
            config,
            store,
            base_url,
            secrets,
        }
    }

    /// An asset's URL and its file.
    pub(crate) fn locate(&self, record: Record) -> (Asset, PathBuf) {
        let Record { hash, mime_type, size, metadata, file_path, .. } = record;
        let url = format!("{}/assets/{}", self.base_url, file_name(hash, &mime_type));
        (Asset { hash, url, mime_type, size, metadata }, file_path)
    }

    pub(crate) async fn handle(self: Arc<Self>, request: Request) -> Response {
        let (parts, mut body) = request.into_parts();
        let response = self.admit(&parts, &mut body).await;
        if !body.is_end_stream() {
            // A client that is still sending would otherwise see a reset instead of the refusal.
            let drain = async move { while let Some(Ok(_)) = body.frame().await {} };
            tokio::spawn(timeout(REQUEST_TIMEOUT, drain));
        }
        response
    }

    async fn admit(self: Arc<Self>, parts: &Parts, body: &mut Body) -> Response {
        let honoured = if parts.method == Method::GET { self.secrets.len() } else { 1 };
        let knows = |candidate| self.secrets[..honoured].iter().any(|secret| secret.is(candidate));
        let name = match Vec::from_iter(parts.uri.path().split('/'))[..] {
            ["", secret, "assets"] if knows(secret) => None,
            ["", secret, "assets", name] if knows(secret) => Some(name),
            _ => return not_found(),
        };
        if !is_for_loopback(&parts.headers) {
            return refusal(StatusCode::FORBIDDEN, "This server answers only as 127.0.0.1.");
        }
        let Some(origin) = parts.headers.get(header::ORIGIN) else {
            return self.route(name, parts, body).await;
        };
        let active = self.board.active_origin();
        if !active.is_some_and(|active| active.as_bytes().eq_ignore_ascii_case(origin.as_bytes())) {
            return refusal(
                StatusCode::FORBIDDEN,
                "Only the active extension may use this server.",
            );
        }
        let allow_origin = [(header::ACCESS_CONTROL_ALLOW_ORIGIN, origin.clone())];
        (allow_origin, CORS_HEADERS, self.route(name, parts, body).await).into_response()
    }

    async fn route(
        self: Arc<Self>,
        name: Option<&str>,
        parts: &Parts,
        body: &mut Body,
    ) -> Response {
        match (&parts.method, name.map(ShortHash::from_file_name)) {
            (&Method::OPTIONS, _) => StatusCode::NO_CONTENT.into_response(),
            (&Method::POST, None) => self.upload(None, &parts.headers, body).await,
            (_, None | Some(None)) => not_found(),
            (&Method::POST, Some(hash)) => self.upload(hash, &parts.headers, body).await,
            (&Method::GET, Some(Some(hash))) => self.download(hash).await.unwrap_or_else(not_found),
            _ => {
                let response = refusal(StatusCode::METHOD_NOT_ALLOWED, "Use GET or POST.");
                ([(header::ALLOW, "GET, POST, OPTIONS")], response).into_response()
            }
        }
    }

    async fn find(self: &Arc<Self>, hash: ShortHash) -> Option<Record> {
        let server = self.clone();
        blocking(move || server.store.get(hash)).await
    }

    async fn upload(
        self: Arc<Self>,
        claimed: Option<ShortHash>,
        headers: &HeaderMap,
        body: &mut Body,
    ) -> Response {
        let limit = self.config.max_asset_bytes;
        let too_large = || {
            refusal(StatusCode::PAYLOAD_TOO_LARGE, &format!("An asset may be up to {limit} bytes."))
        };
        let length = body.size_hint().exact().unwrap_or(limit);
        if length > limit {
            return too_large();
        }
        let known = match claimed {
            Some(hash) => self.find(hash).await.is_some(),
            None => false,
        };
        // A repeat needs no room, so it is never turned away for lack of any.
        let (slots, room) = if known { (0, 0) } else { (1, length.try_into().unwrap_or(u32::MAX)) };
        let Ok(_slot) = self.upload_slots.try_acquire_many(slots) else {
            return refusal(StatusCode::TOO_MANY_REQUESTS, "Too many uploads are running.");
        };
        let Ok(_room) = self.unreserved.try_acquire_many(room) else {
            return StoreError::Full.into_response();
        };

        let limited = Limited::new(body, limit.try_into().unwrap_or(usize::MAX));
        let bytes = match timeout(REQUEST_TIMEOUT, limited.collect()).await {
            Ok(Ok(collected)) => collected.to_bytes(),
            Ok(Err(error)) if error.is::<LengthLimitError>() => return too_large(),
            Ok(Err(_)) => return refusal(StatusCode::BAD_REQUEST, "The upload was cut short."),
            Err(_) => return refusal(StatusCode::REQUEST_TIMEOUT, "The upload took too long."),
        };
        let upload = Upload {
            claimed,
            bytes,
            media_type: media_type(header_text(headers, header::CONTENT_TYPE).unwrap_or_default()),
            metadata: metadata(headers),
            busy_since: self.board.busy_since(),
        };
        let server = self.clone();
        blocking(move || server.store.put(upload)).await.into_response()
    }

    async fn download(self: Arc<Self>, hash: ShortHash) -> Option<Response> {
        let record = self.find(hash).await?;
        let file = File::open(&record.file_path).await.ok()?;
        let name = file_name(hash, &record.mime_type);
        let headers = [
            (header::CONTENT_TYPE, record.mime_type),
            (header::CONTENT_LENGTH, record.size.to_string()),
            (header::CONTENT_DISPOSITION, format!("attachment; filename=\"{name}\"")),
        ];
        Some((headers, DOWNLOAD_HEADERS, Body::from_stream(chunks(file))).into_response())
    }
}

impl IntoResponse for Stored {
    fn into_response(self) -> Response {
        let Record { hash, size, .. } = self.record;
        let (status, message) = match self.is_new {
            true => (StatusCode::CREATED, "Stored."),
            false => (StatusCode::OK, "Already stored."),
        };
        let body = json!({ "message": message, "hash": hash, "size": size, "id": hash });
        (status, Json(body)).into_response()
    }
}

impl IntoResponse for StoreError {
    fn into_response(self) -> Response {
        tracing::warn!("an upload was refused: {self}");
        let status = match self {
            Self::Mismatch => StatusCode::BAD_REQUEST,
            // The extension then inlines the vector or exports the image again.
            Self::Collision => StatusCode::CONFLICT,
            Self::Full => StatusCode::INSUFFICIENT_STORAGE,
            Self::Disk(_) => StatusCode::INTERNAL_SERVER_ERROR,
        };
        refusal(status, &self.to_string())
    }
}

fn not_found() -> Response {
    refusal(StatusCode::NOT_FOUND, "Not found.")
}

fn metadata(headers: &HeaderMap) -> Metadata {
    let pixels = |name: &str| header_text(headers, name)?.parse::<NonZeroU32>().ok();
    Metadata {
        width: pixels("x-asset-width"),
        height: pixels("x-asset-height"),
        themeable: header_text(headers, "x-asset-themeable") == Some("true"),
    }
}

fn chunks(file: File) -> impl Stream<Item = io::Result<Bytes>> {
    stream::try_unfold(file, |mut file| async {
        let mut chunk = BytesMut::with_capacity(CHUNK_BYTES);
        let length = file.read_buf(&mut chunk).await?;
        Ok((length > 0).then(|| (chunk.freeze(), file)))
    })
}
