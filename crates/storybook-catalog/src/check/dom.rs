//! The attributes that React gives each element.

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

/// `[a,b]` starts the attributes of those elements, and `[*]` those of all. An attribute whose
/// type is simple has it after a colon.
const TABLE: &str = include_str!("dom.txt");
const GLOBAL: &str = "*";
const SVG: &str = "svg";
const SVG_CHILDREN: [&str; 11] = [
    "circle", "ellipse", "g", "image", "line", "path", "polygon", "polyline", "rect", "text", "use",
];

/// For each attribute, its elements with the type that it has there.
type Attributes = FxHashMap<&'static str, Vec<(&'static str, &'static str)>>;

static ATTRIBUTES: LazyLock<Attributes> = LazyLock::new(|| {
    let mut attributes = Attributes::default();
    let mut elements = "";
    for word in TABLE.split_whitespace() {
        if word.starts_with('[') {
            elements = word.trim_matches(['[', ']']);
            continue;
        }
        let (name, kind) = word.split_once(':').unwrap_or((word, ""));
        attributes
            .entry(name)
            .or_default()
            .extend(elements.split(',').map(|element| (element, kind)));
    }
    attributes
});

/// Which elements an attribute is looked for on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum On<'a> {
    Element(&'a str),
    AnyHtml,
    Any,
}

impl On<'_> {
    fn covers(self, owner: &str) -> bool {
        match self {
            Self::Element(element) => {
                [GLOBAL, element].contains(&owner)
                    || (owner == SVG && SVG_CHILDREN.contains(&element))
            }
            Self::AnyHtml => owner != SVG,
            Self::Any => true,
        }
    }
}

/// The attribute's type, which is empty when it is not simple or depends on the element.
pub(crate) fn attribute(on: On<'_>, name: &str) -> Option<&'static str> {
    let event = name.strip_suffix("Capture").filter(|event| event.starts_with("on"));
    let (_, kind) =
        ATTRIBUTES.get(event.unwrap_or(name))?.iter().find(|(owner, _)| on.covers(owner))?;
    Some(if matches!(on, On::Element(element) if element != SVG) { kind } else { "" })
}

/// The attributes' names, sorted.
pub(super) fn names(on: On<'_>) -> Vec<&'static str> {
    let found =
        ATTRIBUTES.iter().filter(|(_, owners)| owners.iter().any(|(owner, _)| on.covers(owner)));
    let mut names = Vec::from_iter(found.map(|(name, _)| *name));
    names.sort_unstable();
    names
}

/// Whether elements fire an event of this name, as the DOM spells it: `keydown`.
pub fn is_dom_event(name: &str) -> bool {
    const NOT_IN_REACT: [&str; 7] = [
        "animationcancel",
        "dblclick",
        "focusin",
        "focusout",
        "fullscreenchange",
        "selectionchange",
        "selectstart",
    ];
    let mut events = ATTRIBUTES.keys().filter_map(|attribute| attribute.strip_prefix("on"));
    NOT_IN_REACT.contains(&name) || events.any(|event| event.eq_ignore_ascii_case(name))
}
