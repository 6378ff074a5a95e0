//! The ways in which designers and developers name one thing.

use storybook_catalog::text::fold;
pub(crate) use storybook_catalog::text::lowercase_words as words;

/// Each line lists names for one prop.
const SAME_PROP: &[&str] = &[
    "size scale",
    "orientation direction layout axis",
    "placement position side",
    "align alignment",
    "title heading headline header",
    "description hint helper helpertext helptext hinttext caption supportingtext subtitle subtext",
    "error errormessage errortext invalid",
    "checked check selected on toggled toggle",
    "open opened expanded",
    "loading busy pending",
    "dismissible dismissable closable closeable dismiss close closebutton dismissbutton removable",
    "fullwidth block fluid stretch",
    "indeterminate mixed",
    "starticon iconstart leadingicon iconleading lefticon iconleft iconbefore prefixicon",
    "endicon iconend trailingicon icontrailing righticon iconright iconafter suffixicon",
];

/// Each line lists spellings of one value.
const SAME_VALUE: &[&str] = &[
    "xxs 2xs xxsmall",
    "xs xsmall extrasmall",
    "s sm small",
    "m md medium",
    "l lg large",
    "xl xlarge extralarge",
    "xxl 2xl xxlarge",
    "danger destructive error failed critical negative",
    "success positive",
    "warning warn caution",
    "info information informative informational",
    "outline outlined bordered",
    "solid filled contained",
    "horizontal row",
    "vertical column",
    "start left leading",
    "end right trailing",
    "center centre middle",
    "circle circular round",
    "gray grey",
];

/// Properties whose name says only that they pick a look or a state.
const LOOKS: &str = "variant type kind style appearance hierarchy emphasis priority intent tone \
    color colour status severity theme state states mode property";
/// Values that are the absence of a prop, or that the browser brings about.
const NO_PROP: &str = "default rest idle enabled normal regular none hover hovered focus focused \
    focusvisible pressed";
/// Names for the main text of a component.
const MAIN_TEXT: &str = "label text title heading content message children";

/// Good enough to let `Tabs` meet `Tab`, since both sides go through it.
pub(crate) fn singular(word: &str) -> &str {
    word.strip_suffix('s').filter(|stem| stem.len() > 2 && !stem.ends_with('s')).unwrap_or(word)
}

/// The number in a word such as `v03`.
pub(crate) fn version(word: &str) -> Option<u32> {
    word.strip_prefix('v')?.parse().ok()
}

/// A property's or prop's name without the verb that marks a boolean: `Show icon`, `isDisabled`.
pub(crate) fn subject(name: &str) -> String {
    match &words(name)[..] {
        [verb, rest @ ..] if !rest.is_empty() && lists("is has show with", verb) => rest.concat(),
        all => all.concat(),
    }
}

/// What a text property fills: `label` for `Label text`.
pub(crate) fn text_subject(name: &str) -> String {
    let subject = subject(name);
    subject.strip_suffix("text").filter(|rest| !rest.is_empty()).unwrap_or(&subject).to_owned()
}

pub(crate) fn same_prop(a: &str, b: &str) -> bool {
    share_a_line(SAME_PROP, &subject(a), &subject(b))
}

pub(crate) fn same_value(a: &str, b: &str) -> bool {
    share_a_line(SAME_VALUE, &fold(a), &fold(b))
}

/// Whether a property's name is as vague as `Type`, or as `Button type` on a `Button`.
pub(crate) fn picks_a_look(key: &str, component: &str) -> bool {
    let (key, own) = (words(key), words(component));
    let is_vague = |word: &String| lists(LOOKS, word) || word.parse::<u8>().is_ok();
    key.iter().any(is_vague) && key.iter().all(|word| is_vague(word) || own.contains(word))
}

pub(crate) fn needs_no_prop(value: &str) -> bool {
    lists(NO_PROP, &fold(value))
}

pub(crate) fn is_main_text(name: &str) -> bool {
    words(name).last().is_some_and(|word| lists(MAIN_TEXT, word))
        && !["description", "error"].iter().any(|lesser| same_prop(name, lesser))
}

/// A switch's position. The extension writes `on` and `off`; variants use the others.
pub(crate) fn switch(value: &str) -> Option<bool> {
    match &*value.to_lowercase() {
        "on" | "true" | "yes" => Some(true),
        "off" | "false" | "no" => Some(false),
        _ => None,
    }
}

pub(crate) fn lists(line: &str, word: &str) -> bool {
    line.split(' ').any(|listed| listed == word)
}

fn share_a_line(lines: &[&str], a: &str, b: &str) -> bool {
    lines.iter().any(|line| lists(line, a) && lists(line, b))
}
