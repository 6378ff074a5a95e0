//! Images and vectors that the extension exports, kept on disk and served over HTTP.

mod index;
mod routes;
mod store;

use std::{fmt, num::NonZeroU32, str::FromStr};

use serde::{Deserialize, Serialize};

pub(crate) use routes::AssetServer;
pub(crate) use store::Store;

/// A stored asset.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Asset {
    /// Its id.
    pub hash: ShortHash,
    /// Where to download it. The URL holds the hub's secret.
    pub url: String,
    /// Its media type.
    pub mime_type: String,
    /// Its length in bytes.
    pub size: u64,
    /// What the uploader said about it.
    #[serde(flatten)]
    pub metadata: Metadata,
}

/// What an uploader may say about an image.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Metadata {
    /// In pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub width: Option<NonZeroU32>,
    /// In pixels.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub height: Option<NonZeroU32>,
    /// Whether it is an SVG of one colour, which CSS can set.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub themeable: bool,
}

impl Metadata {
    fn or(self, earlier: Self) -> Self {
        Self {
            width: self.width.or(earlier.width),
            height: self.height.or(earlier.height),
            themeable: self.themeable || earlier.themeable,
        }
    }
}

/// The first eight hex digits of an asset's SHA-256, by which the protocol names it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct ShortHash([u8; 4]);

impl ShortHash {
    /// The name that `bytes` go by.
    pub fn of(bytes: &[u8]) -> Self {
        Digest::of(bytes).short()
    }

    /// Reads `<hash>` or `<hash>.<extension>`.
    fn from_file_name(name: &str) -> Option<Self> {
        name.split('.').next()?.parse().ok()
    }
}

impl FromStr for ShortHash {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        hex::FromHex::from_hex(text)
            .map(Self)
            .map_err(|_| format!("`{text}` is not an asset hash, which is eight hex digits"))
    }
}

impl TryFrom<String> for ShortHash {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

impl From<ShortHash> for String {
    fn from(hash: ShortHash) -> Self {
        hash.to_string()
    }
}

impl fmt::Display for ShortHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", u32::from_be_bytes(self.0))
    }
}

/// A whole SHA-256, which tells apart the assets that share a short hash.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Digest(#[serde(with = "hex")] [u8; 32]);

impl Digest {
    fn of(bytes: &[u8]) -> Self {
        Self(<sha2::Sha256 as sha2::Digest>::digest(bytes).into())
    }

    fn short(self) -> ShortHash {
        let [a, b, c, d, ..] = self.0;
        ShortHash([a, b, c, d])
    }
}

/// A `Content-Type` in lower case without its parameters, or the type of unknown bytes.
fn media_type(content_type: &str) -> String {
    let essence = content_type.split(';').next().unwrap_or_default().trim();
    let is_name = |name: &str| {
        (1..128).contains(&name.len())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || "+-._".contains(c))
    };
    match essence.split_once('/') {
        Some((kind, subtype)) if is_name(kind) && is_name(subtype) => essence.to_ascii_lowercase(),
        _ => "application/octet-stream".into(),
    }
}

/// The hash, with an extension for images.
fn file_name(hash: ShortHash, media_type: &str) -> String {
    match media_type.strip_prefix("image/").and_then(|subtype| subtype.split('+').next()) {
        Some("jpeg") => format!("{hash}.jpg"),
        Some(extension) if !extension.is_empty() && !extension.contains('.') => {
            format!("{hash}.{extension}")
        }
        _ => hash.to_string(),
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn images_get_an_extension() {
        let hash = ShortHash::of(b"abc");
        for (content_type, name) in [
            ("Image/SVG+XML; charset=utf-8", "ba7816bf.svg"),
            ("image/jpeg", "ba7816bf.jpg"),
            ("image/../x", "ba7816bf"),
            ("text/html", "ba7816bf"),
        ] {
            assert_eq!(file_name(hash, &media_type(content_type)), name);
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..Default::default() })]

        #[test]
        fn a_file_name_is_plain_and_gives_its_hash_back(
            bytes: [u8; 4],
            content_type in r#"image/[a-z./\\+;" \n]{0,12}"#,
        ) {
            let name = file_name(ShortHash(bytes), &media_type(&content_type));
            prop_assert!(name.chars().all(|c| c.is_ascii_alphanumeric() || c == '.'));
            prop_assert!(name.matches('.').count() <= 1);
            prop_assert_eq!(ShortHash::from_file_name(&name), Some(ShortHash(bytes)));
        }
    }
}
