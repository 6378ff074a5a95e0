//! Custom properties that a stylesheet sets for a whole page or theme.

use std::{borrow::Cow, sync::LazyLock};

use cssparser::{ParseError, Parser, Token};
use itertools::Itertools;
use regex::Regex;

use super::{
    resolve::Declaration,
    selector::{self, MAX_THEME_NAME_BYTES, Reach},
};
use crate::{
    jsdoc::{split_tags, take_tag},
    text::{fold, one_line, shorten},
};

pub(super) const MAX_DEPTH: usize = 16;
/// A class that sets this many custom properties is a theme, whatever it is called.
const MANY: usize = 40;

#[derive(Default)]
pub(super) struct Found {
    pub(super) declarations: Vec<Declaration>,
    pub(super) is_too_deep: bool,
}

pub(super) fn read(path: &str, text: &str) -> Found {
    static LINE_COMMENT: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)(^|\s)//(.*)$").expect("the pattern is valid"));
    let is_preprocessed =
        [".scss", ".less"].iter().any(|extension| path.to_lowercase().ends_with(extension));
    let text =
        if is_preprocessed { LINE_COMMENT.replace_all(text, "$1/*$2 */") } else { Cow::from(text) };
    let mut found = Found::default();
    block(&mut Parser::new(&text), None, "", 0, &mut found);
    found
}

/// `reach` is that of the enclosing rule, and `condition` the theme that enclosing at-rules name.
fn block(
    parser: &mut Parser<'_>,
    reach: Option<&Reach>,
    condition: &str,
    depth: usize,
    found: &mut Found,
) {
    let mut own: Vec<Declaration> = Vec::new();
    let mut nested = Found::default();
    let (mut comment, mut is_same_line) = ("", false);
    loop {
        let start = parser.position();
        match parser.next_including_whitespace_and_comments().cloned() {
            Err(_) => break,
            Ok(Token::Semicolon) => {}
            Ok(Token::WhiteSpace(space)) => {
                is_same_line &= !space.contains('\n');
                comment = if space.matches('\n').count() > 1 { "" } else { comment };
            }
            Ok(Token::Comment(text)) => match own.last_mut().filter(|_| is_same_line) {
                Some(last) => describe(last, text),
                None => comment = text,
            },
            Ok(Token::Ident(name))
                if name.starts_with("--") && parser.try_parse(Parser::expect_colon).is_ok() =>
            {
                let mut declaration = Declaration {
                    name: name.to_string(),
                    value: value(parser),
                    ..Declaration::default()
                };
                describe(&mut declaration, std::mem::take(&mut comment));
                own.push(declaration);
                is_same_line = true;
            }
            Ok(mut token) => {
                (comment, is_same_line) = ("", false);
                while !matches!(token, Token::CurlyBracketBlock | Token::Semicolon) {
                    token = parser.next().cloned().unwrap_or(Token::Semicolon);
                }
                found.is_too_deep |= token == Token::CurlyBracketBlock && depth == MAX_DEPTH;
                if token == Token::CurlyBracketBlock && depth < MAX_DEPTH {
                    let prelude = parser.slice_from(start).trim_end_matches('{').trim();
                    let _ = parser.parse_nested_block(|inner| {
                        // Most rules set no custom property, and their selectors need no reading.
                        let state = inner.state();
                        while inner.next().is_ok() {}
                        if inner.slice_from(state.position()).contains("--") {
                            inner.reset(&state);
                            let (reach, condition) = enter(prelude, reach, condition);
                            block(inner, reach.as_ref(), &condition, depth + 1, &mut nested);
                        }
                        Ok::<_, ParseError<()>>(())
                    });
                }
            }
        }
    }
    let theme = match reach {
        Some(Reach::Theme(theme)) => Some(theme),
        // `.Button { --Button-color }` is no theme, however many it has.
        Some(Reach::Unsure(theme)) if own.len() >= MANY => Some(theme)
            .filter(|theme| theme.is_empty() || !fold(&own[0].name).starts_with(&fold(theme))),
        _ => None,
    };
    if let Some(theme) = theme {
        let theme = combine(theme, condition);
        let is_set = |it: &Declaration| !["", "initial"].contains(&&*it.value);
        found.declarations.extend(
            own.into_iter().filter(is_set).map(|it| Declaration { theme: theme.clone(), ..it }),
        );
    }
    found.declarations.append(&mut nested.declarations);
    found.is_too_deep |= nested.is_too_deep;
}

fn combine(a: &str, b: &str) -> String {
    let name = [a, b].into_iter().filter(|name| !name.is_empty()).dedup().join(" ");
    shorten(&name, MAX_THEME_NAME_BYTES).into_owned()
}

fn enter(prelude: &str, outer: Option<&Reach>, condition: &str) -> (Option<Reach>, String) {
    let (keyword, rest) = prelude
        .split_at(prelude.find(|c: char| c.is_whitespace() || c == '(').unwrap_or(prelude.len()));
    let reach = match keyword {
        "@media" => return (outer.cloned(), combine(condition, &selector::media_theme(rest))),
        "@variant" => return (outer.cloned(), combine(condition, rest.trim())),
        "@layer" | "@supports" => outer.cloned(),
        "@theme" => Some(Reach::Theme(String::new())),
        "@mixin" => Some(selector::mixin_reach(rest)),
        _ if keyword.starts_with('@') => Some(Reach::Local),
        _ => Some(match (outer, selector::reach(prelude)) {
            (None, reach) => reach,
            (Some(Reach::Theme(outer)), Reach::Theme(inner)) => {
                Reach::Theme(combine(outer, &inner))
            }
            (Some(Reach::Theme(outer)), _) if prelude.starts_with("&:not(") => {
                Reach::Theme(outer.clone())
            }
            _ => Reach::Local,
        }),
    };
    (reach, condition.to_owned())
}

/// The text up to the end of the declaration, without comments.
fn value(parser: &mut Parser<'_>) -> String {
    let mut text = String::new();
    let mut start = parser.position();
    loop {
        let ended = match parser.next_including_whitespace_and_comments() {
            Ok(Token::Comment(_)) => false,
            Ok(Token::Semicolon) | Err(_) => true,
            Ok(_) => continue,
        };
        let piece = parser.slice_from(start);
        text.push_str(if ended {
            piece.trim_end_matches(';')
        } else {
            &piece[..piece.rfind("/*").unwrap_or(0)]
        });
        if ended {
            return one_line(text.trim_end().trim_end_matches("!important"))
                .replace("( ", "(")
                .replace(" )", ")");
        }
        start = parser.position();
    }
}

fn describe(declaration: &mut Declaration, comment: &str) {
    // Banners and linter directives describe no token.
    if comment.is_empty()
        || ["---", "===", "stylelint-", "prettier-"].iter().any(|mark| comment.contains(mark))
    {
        return;
    }
    let lines = comment.lines().map(|line| line.trim().trim_start_matches(['*', '/', '!']).trim());
    let (prose, mut tags) = split_tags(&{ lines }.join("\n"));
    declaration.deprecated = take_tag(&mut tags, &["deprecated"]);
    declaration.description = one_line(&prose);
}
