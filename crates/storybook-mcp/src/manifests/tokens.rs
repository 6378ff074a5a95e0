//! The design tokens of a published Storybook, read when they are first asked for.

use std::{collections::HashSet, sync::Arc, time::Instant};

use storybook_catalog::{
    Diagnostic,
    tokens::{TOKENS_MANIFEST, TokenReader, Tokens, page::PREVIEW_PAGE},
};

use super::{
    PATIENCE,
    load::{Loader, Seen, blocking, seen},
};
use crate::{
    SourceError,
    provider::{Fetched, ProviderError},
};

/// Without our own manifest: token files that a static folder may hold, then the page.
const STARTS: [&str; 3] = ["tokens.json", "design-tokens.json", PREVIEW_PAGE];
const MAX_FILES: usize = 1000;

/// Tokens, with the versions of the files that gave them.
pub(super) struct TokenReading {
    tokens: Arc<Tokens>,
    files: Vec<(String, Seen)>,
    checked: Instant,
}

impl Loader {
    /// The current tokens. While the source is down or slow, they are the last that were read.
    pub(super) async fn tokens(
        &self,
        slot: &mut Option<TokenReading>,
    ) -> Result<Arc<Tokens>, SourceError> {
        let Some(known) = slot else {
            return Ok(slot.insert(self.read_tokens().await?).tokens.clone());
        };
        let has_changed =
            known.files.iter().any(|(path, seen)| seen.has_changed(path, &*self.provider));
        if has_changed || known.checked.elapsed() >= self.provider.max_age() {
            let renew = async {
                let is_same = self.revalidate(&known.files, &mut Default::default()).await?;
                if is_same { Ok(None) } else { self.read_tokens().await.map(Some) }
            };
            match tokio::time::timeout(PATIENCE, renew).await {
                Ok(Ok(Some(renewed))) => *known = renewed,
                Err(_)
                | Ok(
                    Ok(None) | Err(SourceError::Fetch { cause: ProviderError::Unavailable(_), .. }),
                ) => {
                    known.checked = Instant::now();
                }
                Ok(Err(error)) => {
                    *slot = None;
                    return Err(error);
                }
            }
        }
        Ok(known.tokens.clone())
    }

    async fn read_tokens(&self) -> Result<TokenReading, SourceError> {
        let mut files = Vec::new();
        let tokens = match self.read_all(vec![TOKENS_MANIFEST.to_owned()], &mut files).await?.pop()
        {
            Some((_, bytes)) => Tokens::from_manifest(&bytes).map_err(SourceError::Unreadable)?,
            None => self.tokens_of_build(&mut files).await?,
        };
        Ok(TokenReading { tokens: Arc::new(tokens), files, checked: Instant::now() })
    }

    async fn tokens_of_build(
        &self,
        files: &mut Vec<(String, Seen)>,
    ) -> Result<Tokens, SourceError> {
        let base = self.source.url.as_ref().map_or("/", |url| url.path());
        let mut reader = TokenReader::default();
        let mut wanted = Vec::from(STARTS.map(str::to_owned));
        let mut known = HashSet::new();
        while !wanted.is_empty() {
            let texts = self.read_all(wanted, files).await?;
            let base = base.to_owned();
            let parse = move || {
                let read = |(path, bytes): &(String, Vec<u8>)| {
                    reader.built_file(path, &String::from_utf8_lossy(bytes), &base)
                };
                let links: Vec<String> = texts.iter().flat_map(read).collect();
                (reader, links)
            };
            (reader, wanted) = blocking(parse).await?;
            wanted.retain(|path| known.insert(path.clone()) && known.len() <= MAX_FILES);
        }
        if known.len() > MAX_FILES {
            let message = format!("only the first {MAX_FILES} files that it leads to are read.");
            reader.problem(Diagnostic::new(PREVIEW_PAGE, message));
        }
        let is_lost = |(path, seen): &&(String, Seen)| {
            *seen == Seen::Absent && path.ends_with(".css") && !path.starts_with("assets/")
        };
        for (path, _) in files.iter().filter(is_lost) {
            reader.problem(Diagnostic::new(path, "is linked, but cannot be found."));
        }
        blocking(move || reader.finish()).await
    }

    /// The files that exist. Tokens with holes would mislead, so any other failure fails all.
    async fn read_all(
        &self,
        paths: Vec<String>,
        files: &mut Vec<(String, Seen)>,
    ) -> Result<Vec<(String, Vec<u8>)>, SourceError> {
        let mut found = Vec::new();
        for (path, answer) in
            self.fetch_all(paths.into_iter().map(|path| (path, None)).collect()).await?
        {
            files.push((path.clone(), seen(&answer, true)));
            match answer {
                Ok(Fetched::File { bytes, .. }) => found.push((path, bytes)),
                Ok(Fetched::Unchanged)
                | Err(ProviderError::NotFound | ProviderError::Forbidden) => {}
                Err(cause) => return Err(SourceError::Fetch { path, cause }),
            }
        }
        Ok(found)
    }
}
