//! The short way for the common request: a well-formed `tools/call` that wants no progress.
//!
//! rmcp starts a service of several tasks and channels for each stateless request, which costs more
//! than most tools do. Anything that is not plainly valid is left to rmcp, and so are all its errors.

use http::{HeaderMap, HeaderValue, Response, header};
use http_body_util::{BodyExt, Full};
use rmcp::model::{JsonObject, ProtocolVersion, RequestId, RequestMetaObject, ResultType};
use serde::{Deserialize, Serialize};

use super::McpBody;
use crate::Reply;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct PlainCall<'a> {
    jsonrpc: &'a str,
    pub(super) id: RequestId,
    method: &'a str,
    pub(super) params: Params<'a>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Params<'a> {
    pub(super) name: &'a str,
    #[serde(default)]
    pub(super) arguments: JsonObject,
    #[serde(rename = "_meta", default)]
    meta: RequestMetaObject,
}

impl<'a> PlainCall<'a> {
    pub(super) fn read(headers: &HeaderMap, body: &'a [u8]) -> Option<Self> {
        let call: Self = serde_json::from_slice(body).ok()?;
        let meta = &call.params.meta;
        let has_only = |name: &str, expected: &str| headers.get_all(name).iter().eq([expected]);
        let is_consistent = match meta.protocol_version() {
            Some(version) => {
                version == ProtocolVersion::V_2026_07_28
                    && has_only("mcp-protocol-version", version.as_str())
                    && has_only("mcp-method", call.method)
                    && has_only("mcp-name", call.params.name)
                    && meta.missing_required_keys(&version).is_empty()
            }
            None => {
                let mut earlier = ProtocolVersion::KNOWN_VERSIONS
                    .iter()
                    .map(ProtocolVersion::as_str)
                    .filter(|known| *known < ProtocolVersion::V_2026_07_28.as_str());
                !headers.contains_key("mcp-protocol-version")
                    || earlier.any(|known| has_only("mcp-protocol-version", known))
            }
        };
        (is_consistent
            && call.jsonrpc == "2.0"
            && call.method == "tools/call"
            && !meta.contains_key("progressToken"))
        .then_some(call)
    }

    pub(super) fn respond(&self, reply: Reply) -> Response<McpBody> {
        #[derive(Serialize)]
        struct Message<'a, T> {
            jsonrpc: &'a str,
            id: &'a RequestId,
            result: T,
        }

        let mut result = reply.into_result();
        result.result_type = self.params.meta.protocol_version().map(|_| ResultType::COMPLETE);
        let mut body = Vec::with_capacity(4096);
        serde_json::to_writer(&mut body, &Message { jsonrpc: self.jsonrpc, id: &self.id, result })
            .expect("a result is JSON");
        let mut response = Response::new(Full::from(body).boxed());
        response
            .headers_mut()
            .insert(header::CONTENT_TYPE, HeaderValue::from_static("application/json"));
        response
    }
}
