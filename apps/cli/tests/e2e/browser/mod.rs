//! Stories in a real Chromium, on Storybook's dev server and on its static build.

mod built;
pub(crate) mod fixture;
mod lifetime;
mod looking;
mod pages;
mod saves;
mod verdicts;
mod whole_loop;

pub(crate) use fixture::{built, turn};
