//! The `docs` toolset: find a component and get its true API.

#[cfg(feature = "usage")]
mod check;
pub(crate) mod find;
mod get;
mod get_story;
mod list;
mod search;
mod tokens;

use crate::Toolset;

const INSTRUCTIONS: &str = "This server knows the team's design system. Before you write UI, find components with \
search-documentation and read them with get-documentation (several ids in one call). Use only the props and imports \
shown there; where a reply says that props are unknown or incomplete, do not guess.";

pub(crate) fn toolset() -> Toolset {
    let toolset = Toolset::new("docs")
        .public()
        .instructions(INSTRUCTIONS)
        .tool(search::SearchDocumentation)
        .tool(get::GetDocumentation)
        .tool(get_story::GetDocumentationForStory)
        .tool(list::ListAllDocumentation)
        .tool(tokens::GetDesignTokens);
    #[cfg(feature = "usage")]
    let toolset = toolset
        .tool(check::CheckUsage)
        .instructions("Run check-usage on the JSX or Vue you write.");
    toolset
}
