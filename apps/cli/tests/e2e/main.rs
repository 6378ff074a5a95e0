//! The real binary, driven as users and their clients drive it.

mod docs;
mod support;
