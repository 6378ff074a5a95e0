//! The one import that a component needs. A manifest lists all those of its stories.

use std::sync::LazyLock;

use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use regex::Regex;
use storybook_catalog::text::one_line;

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(crate) enum Import {
    /// What stands in the braces, and the module without its quotes.
    Named(String, String),
    /// Whole statements.
    Other(String),
}

impl Import {
    /// The part of `statements` that binds `component`.
    pub(crate) fn of(component: &str, statements: &str) -> Option<Self> {
        static STATEMENT: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r#"import\s+([^{'";]*?)[\s,]*(?:\{([^}]*)\})?\s*from\s*['"]([^'"]+)"#)
                .expect("the pattern is valid")
        });
        let binding = component.split('.').next();
        let binds = |specifier: &&str| specifier.split_whitespace().last() == binding;
        STATEMENT.captures_iter(statements).find_map(|found| {
            let (outside, module) = (&found[1], &found[3]);
            if binds(&outside) {
                return Some(Self::Other(format!("import {outside} from \"{module}\";")));
            }
            let specifier = found.get(2)?.as_str().split(',').find(binds)?;
            Some(Self::Named(one_line(specifier), module.into()))
        })
    }
}

/// As code, with one statement for each module.
pub(crate) fn merge(imports: impl Iterator<Item = Import>) -> String {
    let mut by_module = IndexMap::<_, IndexSet<_>>::new();
    let mut others = IndexSet::new();
    for import in imports {
        match import {
            Import::Named(name, module) => by_module.entry(module).or_default().insert(name),
            Import::Other(statements) => others.insert(statements),
        };
    }
    let named = by_module.iter().map(|(module, names)| {
        format!("import {{ {} }} from \"{module}\";", names.iter().join(", "))
    });
    named.chain(others).join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_components_own_bindings_are_kept() {
        let statements = "import { useState } from 'react';
            import Logo, {\n  CardList,\n  Card,\n  Btn as Button,\n} from '@acme/ui'
            import * as Menu from \"@acme/menu\";";
        let names = ["Card.Header", "Logo", "Button", "Menu.Root", "Card", "Absent"];
        let element = [Import::Other("import '@acme/tag';".into())];
        let imports = names.iter().filter_map(|name| Import::of(name, statements)).chain(element);
        let expected = [
            r#"import { Card, Btn as Button } from "@acme/ui";"#,
            r#"import Logo from "@acme/ui";"#,
            r#"import * as Menu from "@acme/menu";"#,
            "import '@acme/tag';",
        ];
        assert_eq!(merge(imports), expected.join("\n"));
    }
}
