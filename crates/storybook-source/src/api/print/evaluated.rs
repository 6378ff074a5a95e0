//! The text of a type's value, for when the way it was written says less.

use itertools::Itertools;

use super::{Choice, Printer};
use crate::{
    eval::{Object, Signature, Type},
    syntax::{
        Keyword, Pattern,
        literal::{key, quoted},
    },
    workspace::Origin,
};

const MAX_MEMBERS: usize = 30;
const MAX_NESTING: u32 = 4;

impl<'a> Printer<'_, 'a> {
    pub(super) fn evaluated(&self, whole: Type<'a>, nesting: u32) -> Vec<Choice> {
        let has = |tag| whole.members().iter().any(|member| member.same(Type::Str(tag)));
        let is_any_tag = ["abbr", "colgroup", "polyline"].into_iter().all(has);
        let others =
            whole.members().iter().filter(|member| !is_any_tag || !matches!(member, Type::Str(_)));
        let any_tag = is_any_tag.then(|| ("keyof JSX.IntrinsicElements".to_owned(), false));
        any_tag.into_iter().chain(others.map(|member| self.single(*member, nesting))).collect()
    }

    fn single(&self, single: Type<'a>, nesting: u32) -> Choice {
        let inner = nesting + 1;
        let text = match single {
            Type::Keyword(keyword) => keyword.text().to_owned(),
            Type::Str(text) => quoted(text),
            Type::Num(number) => number.to_string(),
            Type::Bool(flag) => flag.to_string(),
            Type::EnumMember(member) => {
                let value = self.single(member.value, inner).0;
                self.enums.borrow_mut().entry(member.owner).or_default().insert(member.name, value);
                format!("{}.{}", member.owner, member.name)
            }
            Type::Template([only]) if only.is(Keyword::String) => "string".to_owned(),
            Type::Template(pieces) => {
                let piece = |piece: &Type<'a>| match piece {
                    Type::Str(text) => text.replace('`', "\\`"),
                    open => format!("${{{}}}", self.single(*open, inner).0),
                };
                format!("`{}`", pieces.iter().map(piece).join(""))
            }
            Type::Array(_) | Type::Tuple(_) | Type::Object(_) if nesting > MAX_NESTING => {
                "object".to_owned()
            }
            Type::Array(element) => format!("{}[]", self.operand(element, inner)),
            Type::Tuple(items) => {
                format!("[{}]", items.iter().map(|item| self.text(item, inner)).join(", "))
            }
            Type::Object(object) => return self.object(object, nesting),
            Type::Opaque(name, args) => self.applied(name, args, nesting),
            Type::DomKeys(_) => "string".to_owned(),
            Type::Union(_) | Type::Unresolved(_) | Type::Hole(_) | Type::Variadic(..) => {
                "unknown".to_owned()
            }
        };
        (text, false)
    }

    fn object(&self, object: &Object<'a>, nesting: u32) -> Choice {
        let inner = nesting + 1;
        if let Some((declared, args)) =
            object.origin.filter(|(it, _)| nesting > 0 && it.scope.module.origin != Origin::Prelude)
        {
            self.named.borrow_mut().entry(declared.name().to_owned()).or_insert(*declared);
            return (self.applied(declared.name(), args, nesting), false);
        }
        if let Some(call) = object.calls.first() {
            return (self.signature(*call, inner), true);
        }
        let shown =
            object.members.iter().sorted_by_key(|member| member.module.origin).take(MAX_MEMBERS);
        let mut lines = shown
            .map(|it| {
                format!(
                    "{}{}: {}",
                    key(it.name),
                    if it.optional { "?" } else { "" },
                    self.member_type(it.value, it.optional, inner)
                )
            })
            .collect_vec();
        lines.extend(object.indexes.iter().map(|(key, value)| {
            format!("[key: {}]: {}", self.single(*key, inner).0, self.text(value, inner))
        }));
        let left_out = object.members.len().saturating_sub(MAX_MEMBERS);
        lines.extend((left_out > 0).then(|| format!("/* {left_out} more */")));
        lines.extend((!object.doms.is_empty()).then(|| "/* HTML attributes */".to_owned()));
        lines.extend(object.gaps.first().map(|reason| format!("/* incomplete: {reason} */")));
        (
            if lines.is_empty() { "{}".to_owned() } else { format!("{{ {} }}", lines.join("; ")) },
            false,
        )
    }

    fn signature(&self, call: Signature<'a>, nesting: u32) -> String {
        let result = call
            .function
            .returns
            .as_ref()
            .map(|returns| self.text(self.evaluator.lazy(returns, call.scope), nesting));
        let prefix = if call.function.constructs { "new " } else { "" };
        format!(
            "{prefix}({}) => {}",
            self.params(call, 0, nesting),
            result.as_deref().unwrap_or("unknown")
        )
    }

    /// A signature's parameters, after the first `skipped`.
    pub(crate) fn params(
        &self,
        Signature { function, scope }: Signature<'a>,
        skipped: usize,
        nesting: u32,
    ) -> String {
        let mut params = function.params.iter().skip(skipped).map(|param| {
            let name =
                if let Pattern::Name(binding) = &param.pattern { &binding.name } else { "options" };
            let (before, after) =
                if param.rest { ("...", "") } else { ("", if param.optional { "?" } else { "" }) };
            format!(
                "{before}{name}{after}: {}",
                self.member_type(self.evaluator.param_type(param, scope), param.optional, nesting)
            )
        });
        params.join(", ")
    }
}
