//! What the extension's markup says about a design.

use std::sync::LazyLock;

use html5gum::{StartTag, Token, Tokenizer};
use indexmap::{IndexMap, IndexSet};
use itertools::Itertools;
use regex::Regex;
use storybook_catalog::text::one_line;

use crate::words::lists;

const MAX_BYTES: usize = 1024 * 1024;
const MAX_DEPTH: usize = 256;
const MAX_PROPERTIES: usize = 128;
/// Each name that matches nothing costs a search for the nearest ones.
const MAX_COMPONENTS: usize = 1000;
const MAX_VARIABLES: usize = 1000;
const VOID_TAGS: [&[u8]; 4] = [b"br", b"hr", b"img", b"input"];
/// The tags of Figma's text layers.
const TEXT_TAGS: [&[u8]; 2] = [b"span", b"p"];

/// The instances and variables in a design.
#[derive(Debug, Default, PartialEq)]
pub struct Design {
    pub(crate) instances: Vec<Instance>,
    /// Each `var(--name)`, in order of first use.
    pub(crate) variables: IndexMap<String, Reference>,
    /// The variable modes that nodes set, as `Collection=Mode`.
    pub(crate) modes: IndexSet<String>,
}

/// What the uses of a variable tell about it.
#[derive(Debug, Default, PartialEq)]
pub(crate) struct Reference {
    /// The value after the comma in `var(--name, 4px)`.
    pub(crate) fallback: String,
    /// What the first class that holds it sets, such as `gap` or `rounded`.
    pub(crate) purpose: String,
}

/// An instance of a Figma component.
#[derive(Debug, Default, Clone, PartialEq)]
pub(crate) struct Instance {
    pub(crate) name: String,
    pub(crate) properties: Vec<(String, String)>,
    pub(crate) node_id: String,
    /// The position of the instance that it is in, which is always an earlier one.
    pub(crate) parent: Option<usize>,
    /// Its text layers, without those of instances in it.
    pub(crate) texts: Vec<String>,
}

/// Markup that is past a limit.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum MarkupError {
    /// It is too long.
    #[error("The markup is over {MAX_BYTES} bytes. Match one part of the design at a time.")]
    TooLong,
    /// It is nested too deeply.
    #[error("The markup is over {MAX_DEPTH} levels deep. Match one part of the design at a time.")]
    TooDeep,
    /// An instance has more properties than any real component.
    #[error("An instance in the markup has over {MAX_PROPERTIES} properties.")]
    TooManyProperties,
    /// It has instances of too many components.
    #[error(
        "The markup uses over {MAX_COMPONENTS} components. Match one part of the design at a time."
    )]
    TooManyComponents,
    /// It uses too many variables.
    #[error(
        "The markup uses over {MAX_VARIABLES} variables. Match one part of the design at a time."
    )]
    TooManyVariables,
}

struct Open {
    tag: Vec<u8>,
    instance: Option<usize>,
    in_text: bool,
}

impl Design {
    /// Reads the JSX or Vue markup that the extension's `get_code` gives.
    pub fn parse(markup: &str) -> Result<Self, MarkupError> {
        if markup.len() > MAX_BYTES {
            return Err(MarkupError::TooLong);
        }
        let mut design = Self::default();
        let mut open = Vec::<Open>::new();
        let mut text = String::new();
        for Ok(token) in Tokenizer::new(markup) {
            let (instance, in_text) =
                open.last().map_or((None, false), |o| (o.instance, o.in_text));
            match token {
                Token::String(run) => text.push_str(&String::from_utf8_lossy(&run)),
                Token::StartTag(tag) => {
                    match (in_text, &tag.name[..]) {
                        (false, _) => design.end_text(instance, &mut text),
                        (true, b"br" | b"li") => text.push(' '),
                        (true, _) => {}
                    }
                    let instance = design.read_tag(&tag, instance).or(instance);
                    if !tag.self_closing && !VOID_TAGS.contains(&&tag.name[..]) {
                        let in_text = in_text || TEXT_TAGS.contains(&&tag.name[..]);
                        open.push(Open { tag: tag.name.to_vec(), instance, in_text });
                    }
                    if open.len() > MAX_DEPTH {
                        return Err(MarkupError::TooDeep);
                    }
                }
                Token::EndTag(tag) => {
                    let start = open.iter().rposition(|open| open.tag == tag.name[..]);
                    open.truncate(start.unwrap_or(open.len()));
                    if !open.last().is_some_and(|open| open.in_text) {
                        design.end_text(instance, &mut text);
                    }
                }
                _ => {}
            }
        }
        design.end_text(open.last().and_then(|open| open.instance), &mut text);
        if design.instances.iter().any(|instance| instance.properties.len() > MAX_PROPERTIES) {
            return Err(MarkupError::TooManyProperties);
        }
        if design.instances.iter().unique_by(|instance| &instance.name).count() > MAX_COMPONENTS {
            return Err(MarkupError::TooManyComponents);
        }
        if design.variables.len() > MAX_VARIABLES {
            return Err(MarkupError::TooManyVariables);
        }
        Ok(design)
    }

    fn end_text(&mut self, instance: Option<usize>, text: &mut String) {
        let layer = one_line(&std::mem::take(text));
        let is_comment = layer.starts_with("{/*") && layer.ends_with("*/}");
        if let Some(instance) = instance.filter(|_| !layer.is_empty() && !is_comment) {
            self.instances[instance].texts.push(layer);
        }
    }

    /// Notes a tag's hints and variables. Returns its position if it is an instance.
    fn read_tag(&mut self, tag: &StartTag<()>, parent: Option<usize>) -> Option<usize> {
        static VARIABLE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(concat!(
                r"(?:([a-z]+)[a-z-]*-(?:\[(?:[a-z-]+:)?var)?)?",
                r"\((?:[a-z-]+:)?(--[\w-]+)(?:,((?:[^()]|\([^()]*\))*))?\)",
            ))
            .expect("the pattern is valid")
        });
        let (mut hint, mut node_id) = (String::new(), String::new());
        for (name, value) in &tag.attributes {
            let value = String::from_utf8_lossy(value);
            match &name[..] {
                b"data-hint-design-component" => hint = one_line(&value),
                b"data-hint-id" => node_id = one_line(&value),
                b"data-hint-variable-mode" => {
                    self.modes.extend(value.split(';').map(one_line).filter(|m| !m.is_empty()));
                }
                _ => {
                    for found in VARIABLE.captures_iter(&value) {
                        let known = self.variables.entry(found[2].to_owned()).or_default();
                        if let Some(class) = found.get(1).filter(|_| known.purpose.is_empty()) {
                            let is_padding =
                                lists("p px py pt pr pb pl m mx my mt mr mb ml", class.as_str());
                            known.purpose =
                                if is_padding { "padding" } else { class.as_str() }.into();
                        }
                        if let Some(fallback) = found.get(3) {
                            // A class writes a space as an underscore.
                            known.fallback = one_line(&fallback.as_str().replace('_', " "));
                        }
                    }
                }
            }
        }
        (!hint.is_empty()).then(|| {
            let (name, properties) = split_hint(&hint);
            self.instances.push(Instance { name, properties, node_id, parent, texts: Vec::new() });
            self.instances.len() - 1
        })
    }
}

/// Splits `Name[Key=Value][Key=Value]`. Brackets and `=` in a value are not escaped, so a property
/// starts only at a `[Key=` that follows the name or a `]`.
fn split_hint(hint: &str) -> (String, Vec<(String, String)>) {
    static KEY: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"\[([^\[\]=]+)=").expect("the pattern is valid"));
    let mut keys = Vec::new();
    for found in KEY.captures_iter(hint).filter(|_| hint.ends_with(']')) {
        let whole = found.get_match();
        if keys.is_empty() || hint[..whole.start()].ends_with(']') {
            keys.push((whole.range(), found[1].trim().to_owned()));
        }
    }
    let name = &hint[..keys.first().map_or(hint.len(), |(range, _)| range.start)];
    let ends = keys.iter().skip(1).map(|(range, _)| range.start).chain([hint.len()]);
    let properties = keys
        .iter()
        .zip(ends)
        .map(|((range, key), end)| (key.clone(), hint[range.end..end - 1].trim().to_owned()));
    (name.trim().to_owned(), properties.collect())
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn text_belongs_to_the_nearest_instance_layer_by_layer() {
        let design = Design::parse(
            r#"<div data-hint-design-component="Card" data-hint-variable-mode="Theme=Dark;Size=S">
                <p className="text-[var(--Ink,rgb(0_0_0))]">Fish <b>&amp;</b> chips<br />today</p>
                <div data-hint-design-component="Button[Label=Say &quot;hi&quot;]" data-hint-id="1:2">
                  <svg className="size-(--icon)" /><span>Say "hi"</span>
                </div>
                <img data-hint-design-component="Avatar"><span>£4</span>
                {/* omitted direct children: 1:3 */}
              </div><span>outside</span>"#,
        )
        .unwrap();
        let seen: Vec<_> =
            design.instances.iter().map(|it| (&*it.name, it.parent, it.texts.join("|"))).collect();
        assert_eq!(
            seen,
            [
                ("Card", None, "Fish & chips today|£4".into()),
                ("Button", Some(0), r#"Say "hi""#.into()),
                ("Avatar", Some(0), String::new()),
            ]
        );
        assert_eq!(design.instances[1].properties, [("Label".into(), r#"Say "hi""#.into())]);
        let variables = design.variables.iter().map(|(name, it)| [name, &it.fallback, &it.purpose]);
        assert_eq!(
            Vec::from_iter(variables),
            [["--Ink", "rgb(0 0 0)", "text"], ["--icon", "", "size"]]
        );
        assert_eq!(Vec::from_iter(design.modes), ["Theme=Dark", "Size=S"]);
    }

    #[test]
    fn a_byte_order_mark_and_crlf_change_nothing() {
        let clean = "<div\n data-hint-design-component=\"Tag\">\n<p>Two\nlines</p></div>";
        let saved = format!("\u{feff}{}", clean.replace('\n', "\r\n"));
        assert_eq!(Design::parse(&saved), Design::parse(clean));
    }

    #[test]
    fn limits_are_refusals() {
        assert_eq!(Design::parse(&"<div>".repeat(100_000)), Err(MarkupError::TooDeep));
        assert_eq!(Design::parse(&" ".repeat(MAX_BYTES + 1)), Err(MarkupError::TooLong));
        let crowded = format!(r#"<a data-hint-design-component="A{}">"#, "[k=v]".repeat(129));
        assert_eq!(Design::parse(&crowded), Err(MarkupError::TooManyProperties));
        let instance = |n| format!(r#"<a data-hint-design-component="A{n}" />"#);
        let varied: String = (0..=MAX_COMPONENTS).map(instance).collect();
        assert_eq!(Design::parse(&varied), Err(MarkupError::TooManyComponents));
        let classes: String = (0..=MAX_VARIABLES).map(|n| format!("p-(--v{n}) ")).collect();
        let refusal = Design::parse(&format!(r#"<a class="{classes}">"#));
        assert_eq!(refusal, Err(MarkupError::TooManyVariables));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(8), ..Default::default() })]

        #[test]
        fn a_hint_gives_back_what_went_in(
            name in r"(\[Old\])?[A-Zé/]{1,6}",
            properties in prop::collection::vec(("[A-Za-z]{1,5}", r"[a=é\[\]]{1,8}"), 0..4),
        ) {
            // Only `][` in a value cannot be told from the start of the next property.
            prop_assume!(properties.iter().all(|(_, value)| !value.contains("][")));
            let written: String = properties.iter().map(|(k, v)| format!("[{k}={v}]")).collect();
            prop_assert_eq!(split_hint(&format!("{name}{written}")), (name, properties));
        }

        #[test]
        fn broken_markup_never_panics(
            markup in r#"(<p|</p>|<i |data-hint-design-component="|[\[\]=>/"é&]|\(--a,){0,24}"#,
        ) {
            prop_assert!(Design::parse(&markup).is_ok());
        }
    }
}
