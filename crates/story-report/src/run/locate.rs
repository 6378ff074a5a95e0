//! Finds a scenario's test function in its source, for runners that select by function name.
//!
//! Formatted Python, Go, Rust and C# all nest by indentation, which is all this reads.

use itertools::Itertools;
use regex::Regex;

use crate::model::Scenario;

/// How a language declares the scopes that make up a test's name. Group 1 is the name.
pub(super) struct Syntax {
    pub function: &'static str,
    pub container: Option<&'static str>,
}

pub(super) const PYTHON: Syntax =
    Syntax { function: r"^\s*(?:async\s+)?def\s+(test\w*)", container: Some(r"^\s*class\s+(\w+)") };
pub(super) const GO: Syntax =
    Syntax { function: r"^func\s+((?:Test|Example|Fuzz)\w*)\(", container: None };
pub(super) const RUST: Syntax = Syntax {
    function: r"^\s*(?:pub\S*\s+)?(?:async\s+)?fn\s+(\w+)",
    container: Some(r"^\s*(?:pub\S*\s+)?mod\s+(\w+)"),
};
pub(super) const CSHARP: Syntax = Syntax {
    function: r"^\s*public\s+(?:async\s+)?(?:void|Task|ValueTask)\s+(\w+)\s*\(",
    container: Some(r"^\s*(?:\w+\s+)*class\s+(\w+)"),
};

/// The path, outermost scope first, of each function that quotes the title or is named by it.
pub(super) fn test_functions<'a>(
    source: &'a str,
    syntax: &Syntax,
    scenario: &Scenario,
) -> Vec<Vec<&'a str>> {
    let compile = |pattern| Regex::new(pattern).expect("a valid pattern");
    let (function, container) = (compile(syntax.function), syntax.container.map(compile));
    let name = |pattern: &Regex, line: &'a str| Some(pattern.captures(line)?.get(1)?.as_str());
    let title = &scenario.title;
    let literals =
        [format!("\"{title}\""), format!("'{title}'"), format!("`{title}`"), format!("{title:?}")];
    let bare_name = title.split(['[', '/']).next();

    let mut scopes: Vec<(usize, &str, bool)> = Vec::new();
    let mut found = Vec::new();
    for line in source.lines() {
        let code = line.trim_start();
        // The ends of a long signature sit at the function's own depth.
        if code.is_empty() || code.starts_with([')', '{', '#']) || code.starts_with("//") {
            continue;
        }
        let depth = line.len() - code.len();
        scopes.retain(|(opened_at, ..)| *opened_at < depth);
        let in_function = scopes.iter().any(|(.., is_function)| *is_function);
        let declared = name(&function, line).filter(|_| !in_function);
        let opened =
            container.as_ref().and_then(|container| name(container, line)).filter(|_| !in_function);
        scopes.extend(declared.or(opened).map(|name| (depth, name, declared.is_some())));
        let is_named = declared.is_some() && declared == bare_name;
        if is_named
            || (in_function || declared.is_some())
                && literals.iter().any(|literal| code.contains(literal))
        {
            found.push(scopes.iter().map(|(_, name, _)| *name).collect_vec());
        }
    }
    found.into_iter().unique().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(syntax: &Syntax, source: &str, title: &str, expected: &[&str]) {
        let scenario = Scenario { title: title.into(), ..Scenario::default() };
        let found = test_functions(source, syntax, &scenario)
            .iter()
            .map(|path| path.join("::"))
            .collect_vec();
        assert_eq!(found, expected);
    }

    #[test]
    fn python_methods_and_long_signatures() {
        let source = "class TestCart:\r\n    async def test_a(\r\n        self,\r\n    ):\r\n        init('Adds')\r\n\r\n\
                      def helper():\r\n    print('Adds')\r\ndef test_b():\r\n    # 'Adds'\r\n    init(\"Adds twice\")\r\n";
        check(&PYTHON, source, "Adds", &["TestCart::test_a"]);
        check(&PYTHON, source, "test_b[1]", &["test_b"]);
        check(&PYTHON, source, "Removes", &[]);
    }

    #[test]
    fn rust_modules_and_escaped_quotes() {
        let source = "mod a {\n    fn x() {}\n}\nmod tests {\n    #[test]\n    fn y() {\n        new(\"Says \\\"hi\\\"\");\n    }\n}\n";
        check(&RUST, source, "Says \"hi\"", &["tests::y"]);
    }

    #[test]
    fn csharp_braces_on_their_own_lines() {
        let source = "public class Cart\n{\n    [Fact]\n    public async Task Adds()\n    {\n        Story.Init(\"Adds one\");\n    }\n}\n";
        check(&CSHARP, source, "Adds one", &["Cart::Adds"]);
    }
}
