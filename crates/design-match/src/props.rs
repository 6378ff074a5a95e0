//! From an instance's Figma properties and text to props that the component really takes.

use indexmap::IndexMap;
use itertools::Itertools;
use serde_json::Value;
use storybook_catalog::text::{fold, shorten};

use crate::{
    Confidence::{self, High, Low, Medium, Pinned},
    markup::Instance,
    pins::{ComponentPin, PropertyPin},
    slots::{CHILDREN, Slot, Slots, number},
    words::{
        is_main_text, lists, needs_no_prop, picks_a_look, same_prop, singular, subject, switch,
        text_subject, words,
    },
};

const ARIA_LABEL: &str = "aria-label";

/// How one component would be used for one instance.
#[derive(Debug, Default)]
pub(crate) struct Usage {
    /// Children are the prop [`CHILDREN`].
    pub(crate) props: IndexMap<String, Given>,
    /// What the design has and the props lack, each with its reason.
    pub(crate) gaps: Vec<String>,
    /// How many Figma properties found a prop, and how many are at odds with the component.
    pub(crate) agreeing: usize,
    pub(crate) disagreeing: usize,
}

#[derive(Debug)]
pub(crate) struct Given {
    pub(crate) value: Value,
    pub(crate) confidence: Confidence,
    /// What in the design it comes from.
    pub(crate) from: String,
}

pub(crate) struct Mapper<'a> {
    slots: &'a Slots,
    instance: &'a Instance,
    pub(crate) usage: Usage,
}

impl<'a> Mapper<'a> {
    pub(crate) fn new(slots: &'a Slots, instance: &'a Instance) -> Self {
        Self { slots, instance, usage: Usage::default() }
    }

    /// Maps the properties, surest readings first, so that a guess never takes a prop from them.
    pub(crate) fn map_properties(&mut self, pin: Option<&ComponentPin>) {
        for (name, value) in pin.and_then(ComponentPin::props).into_iter().flatten() {
            self.give(name, value.clone(), Pinned, String::new());
        }
        let mut open = self.instance.properties.iter().collect_vec();
        open.retain(|(key, value)| {
            let Some(pin) = pin.and_then(|pin| pin.property(key, value)) else { return true };
            pin.inspect(|pin| self.apply(pin, key, value));
            false
        });
        open.retain(|(key, value)| !self.is_hidden_text(key, value));
        open.retain(|(key, value)| !self.by_name(key, value, High, names_the_prop));
        open.retain(|(key, value)| !self.by_name(key, value, Medium, same_prop));
        open.retain(|(key, value)| {
            !(self.is_told_by_value(key, value) && self.by_value(key, value))
        });
        open.retain(|(key, value)| !self.by_main_text(key, value));
        for (key, value) in open {
            self.explain(key, value);
        }
    }

    /// Reads words of the Figma name, such as `Primary` in `PrimaryButton`, as a variant.
    pub(crate) fn map_name_words(&mut self, words: &[String]) -> bool {
        let mut map = |word: &str| self.by_value("", word);
        words.is_empty() || map(&words.concat()) || words.iter().filter(|w| !map(w)).count() == 0
    }

    /// Places the text layers that no property accounts for.
    pub(crate) fn map_texts(&mut self, texts: &[String]) {
        let mut texts = self.unplaced(texts).collect_vec();
        let confidence = if texts.len() == 1 { Medium } else { Low };
        let needed = self.text_slots().filter(|slot| slot.prop.required);
        let mut places = needed.map(|slot| slot.prop.name.clone()).collect_vec();
        if texts.len() == places.len() + 1 {
            let spare = self.text_slots().filter(|slot| !slot.prop.required).exactly_one().ok();
            let spare = spare.map(|slot| slot.prop.name.clone());
            places.extend(self.takes_children().then(|| CHILDREN.into()).or(spare));
        }
        for (name, text) in places.iter().zip(texts.drain(..places.len().min(texts.len()))) {
            let confidence = if name == CHILDREN && places.len() == 1 { High } else { confidence };
            self.give(name, text.as_str().into(), confidence, "its text".into());
        }
        if !texts.is_empty() {
            let quoted = texts.iter().map(|text| Value::from(shorten(text, 80))).join(", ");
            self.usage.gaps.push(format!("text to place: {quoted}"));
        }
    }

    fn apply(&mut self, pin: &PropertyPin, key: &str, value: &str) {
        match pin {
            PropertyPin::Props(props) => {
                for (name, pinned) in props {
                    self.give(name, pinned.clone(), Pinned, String::new());
                }
            }
            PropertyPin::Prop(name) => {
                let slot = self.slots.all.iter().find(|slot| slot.prop.name == *name);
                match slot.map(|slot| self.fit(slot, value, true).ok_or(slot)) {
                    Some(Ok((value, _))) => self.give(name, value, Pinned, String::new()),
                    Some(Err(slot)) => self.usage.gaps.push(slot.refusal(key, value)),
                    // The usage check reports it if the component has no such prop.
                    None => self.give(name, value.into(), Pinned, String::new()),
                }
            }
        }
    }

    fn by_name(
        &mut self,
        key: &str,
        value: &str,
        most: Confidence,
        is: fn(&str, &str) -> bool,
    ) -> bool {
        let named = self.free_slots().filter(|slot| is(key, &slot.prop.name));
        let found = named
            .sorted_by_key(|slot| fold(&slot.prop.name) != fold(key))
            .find_map(|slot| Some((slot, self.fit(slot, value, self.is_text(key, value))?)));
        let Some((slot, (fitted, confidence))) = found else { return false };
        let is_implied = fitted == false && !slot.prop.required && slot.prop.default != "true";
        let name = slot.prop.name.clone();
        if !is_implied {
            self.give(&name, fitted, confidence.min(most), format!("{key}={value}"));
        }
        self.usage.agreeing += 1;
        true
    }

    /// Many props have a `large` or a `left`, so the value decides only when the property's name is
    /// vague, or when the value is too particular to be another prop's.
    fn is_told_by_value(&self, key: &str, value: &str) -> bool {
        let is_particular = words(value).len() > 2 || value.ends_with(|c: char| c.is_ascii_digit());
        picks_a_look(key, &self.instance.name)
            || same_prop(key, "checked")
            || (is_particular
                && value.starts_with(char::is_alphabetic)
                && !self.is_text(key, value))
    }

    /// `Type=Primary` for `variant="primary"`, and `State=Disabled` for `disabled`.
    fn by_value(&mut self, key: &str, value: &str) -> bool {
        // `Type=Default` may be a variant that is not the prop's default. `State=Default` never is.
        let is_variant =
            fold(value) == "default" && !key.is_empty() && !fold(key).contains("state");
        if (needs_no_prop(value) && !is_variant) || switch(value).is_some() {
            return false;
        }
        let current = || self.free_slots().filter(|slot| slot.prop.deprecated.is_none());
        // Stories give any words to a prop such as `id`, so theirs count only for a look or an icon.
        let is_enumerated = |slot: &&Slot| {
            !slot.accepts.literals.is_empty()
                || picks_a_look(&slot.prop.name, "")
                || (key.is_empty() && lists("name icon size", &slot.prop.name))
        };
        let literals = current()
            .filter(is_enumerated)
            .filter_map(|slot| Some((slot, slot.known_value(value)?)));
        let flags = current().filter(|slot| slot.takes(true)).filter_map(|slot| {
            let exact = subject(&slot.prop.name) == fold(value);
            (exact || same_prop(value, &slot.prop.name))
                .then(|| (slot, (true.into(), if exact { High } else { Medium })))
        });
        let best = literals.chain(flags).max_set_by_key(|(slot, (_, confidence))| {
            (picks_a_look(&slot.prop.name, ""), *confidence)
        });
        let Ok((slot, (fitted, _))) = best.into_iter().exactly_one() else { return false };
        let name = slot.prop.name.clone();
        let from = if key.is_empty() { "its name".into() } else { format!("{key}={value}") };
        self.give(&name, fitted, Medium, from);
        self.usage.agreeing += 1;
        true
    }

    /// `Label=Save` for a component that takes its label as children, or under another name.
    fn by_main_text(&mut self, key: &str, value: &str) -> bool {
        if !is_main_text(key) || !self.is_text(key, value) || self.names_a_slot(key).is_some() {
            return false;
        }
        // Beside other text it is one of several children, which only the design can arrange.
        let is_alone = self.unplaced(&self.instance.texts).all(|text| text == value);
        let only = self.text_slots().exactly_one().ok().map(|slot| &slot.prop);
        let (name, confidence) = match only {
            Some(prop) if prop.required || !self.takes_children() => (prop.name.clone(), Medium),
            _ if self.instance.texts.is_empty()
                && self
                    .free_slots()
                    .any(|slot| slot.prop.name == ARIA_LABEL && slot.prop.required) =>
            {
                (ARIA_LABEL.into(), Medium)
            }
            _ if self.takes_children() && is_alone => (CHILDREN.into(), High),
            _ => return false,
        };
        self.give(&name, value.into(), confidence, format!("{key}={value}"));
        true
    }

    fn explain(&mut self, key: &str, value: &str) {
        let is_shown = switch(value) == Some(true)
            && self.usage.props.iter().any(|(name, given)| {
                let from = given.from.split('=').next().unwrap_or_default();
                [name, from].iter().any(|name| text_subject(name) == text_subject(key))
            });
        if is_shown || switch(value) == Some(false) || needs_no_prop(value) {
            return;
        }
        let gap = match self.names_a_slot(key) {
            Some(slot) => slot.refusal(key, value),
            // A text is reported with the other text layers.
            None if self.is_shown(value) => return,
            None => format!("{key}={}: no known prop", shorten(value, 80)),
        };
        self.usage.disagreeing += usize::from(switch(value).is_none() && !self.is_text(key, value));
        self.usage.gaps.push(gap);
    }

    /// The value in the form that the prop takes, if it takes it.
    fn fit(&self, slot: &Slot, value: &str, is_text: bool) -> Option<(Value, Confidence)> {
        // `Label=on` shows a layer. It is not the label, unless the layer reads "on".
        let position = switch(value).filter(|_| !(self.is_shown(value) && slot.takes_text()));
        if let Some(on) = position {
            let flag = slot.takes(on).then_some((on.into(), High));
            return flag.or_else(|| slot.known_value(value));
        }
        if let Some(number) = number(value).filter(|_| slot.accepts.number) {
            return Some((number, High));
        }
        if is_text && slot.takes_text() && self.is_shown(value) {
            return Some((value.into(), High));
        }
        let names_the_flag = slot.takes(true) && subject(&slot.prop.name) == fold(value);
        let unseen_text = || (is_text && slot.takes_text()).then(|| (value.into(), Medium));
        let known = slot
            .known_value(value)
            .filter(|_| slot.accepts.is_closed() || !is_main_text(&slot.prop.name));
        known.or_else(|| names_the_flag.then_some((true.into(), High))).or_else(unseen_text)
    }

    fn unplaced<'t>(&self, texts: &'t [String]) -> impl Iterator<Item = &'t String> {
        let is_placed = |text: &String| {
            // `type="password"` does not show the word.
            self.usage
                .props
                .iter()
                .any(|(name, given)| given.value == *text && !picks_a_look(name, ""))
        };
        texts.iter().filter(move |text| !is_placed(text))
    }

    fn is_shown(&self, value: &str) -> bool {
        self.instance.texts.iter().any(|text| text == value)
    }

    /// Whether a property holds text. The extension does not say, so a variant could pass for one.
    fn is_text(&self, key: &str, value: &str) -> bool {
        let sounds_like_text = is_main_text(key)
            || lists("placeholder value name alt href url tooltip", &subject(key))
            || same_prop(key, "description");
        let is_variant = picks_a_look(key, &self.instance.name) || same_prop(key, "size");
        (self.is_shown(value) && !is_variant) || (switch(value).is_none() && sounds_like_text)
    }

    /// Figma keeps the text of a layer that is switched off.
    fn is_hidden_text(&self, key: &str, value: &str) -> bool {
        let hides = |(other, position): &(String, String)| {
            switch(position) == Some(false) && text_subject(other) == text_subject(key)
        };
        switch(value).is_none()
            && !self.is_shown(value)
            && self.instance.properties.iter().any(hides)
    }

    fn takes_children(&self) -> bool {
        self.slots.takes_children && !self.usage.props.contains_key(CHILDREN)
    }

    fn free_slots(&self) -> impl Iterator<Item = &Slot> {
        self.slots.all.iter().filter(|slot| !self.usage.props.contains_key(&slot.prop.name))
    }

    /// Unfilled props for the component's main text.
    fn text_slots(&self) -> impl Iterator<Item = &Slot> {
        self.free_slots().filter(|slot| {
            slot.takes_text() && lists("label text title heading message content", &slot.prop.name)
        })
    }

    fn names_a_slot(&self, key: &str) -> Option<&Slot> {
        let mut ways = [names_the_prop, same_prop].into_iter();
        ways.find_map(|is| self.free_slots().find(|slot| is(key, &slot.prop.name)))
    }

    fn give(&mut self, name: &str, value: Value, confidence: Confidence, from: String) {
        self.usage.props.insert(name.into(), Given { value, confidence, from });
    }
}

fn names_the_prop(key: &str, prop: &str) -> bool {
    let sorted = |name| words(name).iter().map(|word| singular(word)).sorted().join(" ");
    text_subject(key) == text_subject(prop) || sorted(key) == sorted(prop)
}
