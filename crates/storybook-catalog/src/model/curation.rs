use serde::{Deserialize, Serialize};

/// What a team wrote about a component outside its source.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Curation {
    /// A category in place of the one its title gives.
    pub category: String,
    /// More words to find it by.
    pub keywords: Vec<String>,
}
