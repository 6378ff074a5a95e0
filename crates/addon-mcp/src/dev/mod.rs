//! The `dev` toolset: write stories and look at them.

pub(crate) mod selector;
mod story_instructions;

use storybook_mcp::Toolset;

use crate::AddonContext;

const INSTRUCTIONS: &str = "Call get-storybook-story-instructions before you write a story. End your answer with the \
preview-stories links of what you changed.";

pub(crate) fn toolset(context: &AddonContext) -> Toolset {
    let main = &context.storybook.all_sources()[0];
    let is_only_files = main.entry.is_some()
        || main.directory.as_ref().is_some_and(|directory| !directory.join("index.json").is_file());
    Toolset::new("dev")
        .on_by_default(
            context.storybook_url.is_some() || context.project.is_some() || !is_only_files,
        )
        .instructions(INSTRUCTIONS)
        .tool(story_instructions::StoryInstructions(context.project.clone()))
}
