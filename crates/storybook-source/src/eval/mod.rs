//! A small, lazy evaluator of TypeScript's types and of constant expressions.
//!
//! It answers "what does this evaluate to?", never "is this program right?". Whatever it cannot
//! work out becomes [`Type::Unresolved`] with a reason, and its depth and steps are bounded.
//! One evaluator serves one story file and records what it read, so that the result can be kept
//! until any of that changes.

mod ambient;
mod combine;
mod constants;
mod declared;
mod expressions;
mod keys;
mod names;
mod nodes;
mod relate;
mod types;
mod values;

use std::cell::{Cell, RefCell};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

use crate::{
    syntax::{Decl, TypeNode, TypeParam},
    workspace::{Trail, Workspace},
};
pub(crate) use names::{Scope, Space, Symbol};
pub(crate) use types::*;
pub(crate) use values::{Entries, Value};

const MAX_DEPTH: u32 = 200;
const MAX_STEPS: u32 = 500_000;

pub(crate) struct Evaluator<'a> {
    pub workspace: &'a Workspace,
    arena: &'a Bump,
    trail: RefCell<Trail>,
    /// Declarations at the top of a file that take no type arguments.
    known: RefCell<FxHashMap<(*const Decl, Space), Option<Type<'a>>>>,
    /// The members of large objects, by name.
    tables: RefCell<FxHashMap<*const [Member<'a>], FxHashMap<&'a str, &'a Member<'a>>>>,
    /// Whether what is being evaluated has depended on a free type parameter.
    generic: Cell<bool>,
    /// The last unresolved type that was compared, and so may have left a hole unfilled.
    unknown_source: Cell<Option<Type<'a>>>,
    /// The file from which React's own types are looked for.
    home: Cell<Option<&'a crate::workspace::Module>>,
    depth: Cell<u32>,
    steps: Cell<u32>,
}

/// Runs `task` with a fresh evaluator, and gives what it read beside its result.
pub(crate) fn with_evaluator<T>(
    workspace: &Workspace,
    task: impl for<'a> FnOnce(&Evaluator<'a>) -> T,
) -> (T, Trail) {
    let arena = Bump::new();
    let evaluator = Evaluator {
        workspace,
        arena: &arena,
        trail: RefCell::default(),
        known: RefCell::default(),
        tables: RefCell::default(),
        generic: Cell::new(false),
        unknown_source: Cell::new(None),
        home: Cell::new(None),
        depth: Cell::new(0),
        steps: Cell::new(0),
    };
    let result = task(&evaluator);
    (result, evaluator.trail.into_inner())
}

impl<'a> Evaluator<'a> {
    /// Starts on another component, declared in `home`, with a full allowance of steps.
    pub(crate) fn begin(&self, home: &'a crate::workspace::Module) {
        self.steps.set(0);
        self.home.set(Some(home));
    }

    /// Takes one step deeper, unless a limit is reached.
    fn bounded<T>(&self, step: impl FnOnce() -> T) -> Option<T> {
        if self.depth.get() >= MAX_DEPTH || self.steps.get() >= MAX_STEPS {
            return None;
        }
        self.steps.set(self.steps.get() + 1);
        self.depth.set(self.depth.get() + 1);
        let result = step();
        self.depth.set(self.depth.get() - 1);
        Some(result)
    }

    pub(crate) fn thunk(&self, source: Source<'a>) -> Lazy<'a> {
        self.arena.alloc(Thunk { source, state: Cell::new(State::Waiting) })
    }

    pub(crate) fn ready(&self, result: Type<'a>) -> Lazy<'a> {
        self.thunk(Source::Ready(result))
    }

    pub(crate) fn lazy(&self, node: &'a TypeNode, scope: Scope<'a>) -> Lazy<'a> {
        self.thunk(Source::Node(node, scope))
    }

    pub(crate) fn either(&self, choices: &[Lazy<'a>]) -> Lazy<'a> {
        match choices {
            [only] => only,
            _ => self.thunk(Source::Either(self.arena.alloc_slice_copy(choices))),
        }
    }

    pub(crate) fn force(&self, lazy: Lazy<'a>) -> Type<'a> {
        match lazy.state.get() {
            State::Done { result, generic } => {
                self.generic.set(self.generic.get() || generic);
                result
            }
            State::Running => Type::Unresolved("a type refers to itself"),
            State::Waiting => {
                lazy.state.set(State::Running);
                let outer = self.generic.replace(false);
                let result =
                    self.bounded(|| self.compute(lazy.source)).unwrap_or(Type::TOO_COMPLEX);
                let generic = self.generic.get();
                lazy.state.set(State::Done { result, generic });
                self.generic.set(outer || generic);
                result
            }
        }
    }

    /// Whether the type depends on a type parameter that the component's user chooses.
    pub(crate) fn is_generic(&self, lazy: Lazy<'a>) -> bool {
        self.force(lazy);
        matches!(lazy.state.get(), State::Done { generic: true, .. })
    }

    fn compute(&self, source: Source<'a>) -> Type<'a> {
        match source {
            Source::Ready(result) => result,
            Source::Node(node, scope) => self.evaluate(node, scope),
            Source::Expr(expr, scope, literals) => self.type_of(expr, scope, literals),
            Source::Value(symbol) => self.type_of_symbol(symbol),
            Source::Both(a, b) => self.intersect(self.force(a), self.force(b)),
            Source::Either(choices) => self.union(choices.iter().map(|choice| self.force(choice))),
            Source::Defined(whole) => self.exclude(self.force(whole), Type::UNDEFINED),
            Source::Free(param, scope) => self.stand_in(param, scope),
        }
    }

    /// What a free type parameter is taken to be: all its choices if they are few, or its default.
    fn stand_in(&self, param: &'a TypeParam, scope: Scope<'a>) -> Type<'a> {
        const FEW: usize = 12;
        let constraint = param.constraint.as_ref().map(|node| self.evaluate(node, scope));
        let is_few = |it: &Type| {
            it.members().len() <= FEW
                && it.members().iter().all(|it| it.is_literal() || it.is_nullish())
        };
        let default = || param.default.as_ref().map(|node| self.evaluate(node, scope));
        let result = constraint.filter(is_few).or_else(default).or(constraint);
        self.generic.set(true);
        result.unwrap_or(Type::Keyword(crate::syntax::Keyword::Unknown))
    }

    pub(crate) fn text(&self, text: impl AsRef<str>) -> &'a str {
        self.arena.alloc_str(text.as_ref())
    }

    pub(crate) fn slice<T: Copy>(&self, items: impl IntoIterator<Item = T>) -> &'a [T] {
        self.arena.alloc_slice_copy(&items.into_iter().collect::<Vec<_>>())
    }

    fn object(&self, object: Object<'a>) -> Type<'a> {
        Type::Object(self.arena.alloc(object))
    }

    fn object_of(
        &self,
        members: Vec<Member<'a>>,
        indexes: Vec<(Type<'a>, Lazy<'a>)>,
        doms: Vec<Dom<'a>>,
        gaps: Vec<&'a str>,
    ) -> Type<'a> {
        let (members, indexes) = (self.slice(members), self.slice(indexes));
        self.object(Object {
            members,
            indexes,
            doms: self.slice(doms),
            gaps: self.slice(gaps),
            ..Object::default()
        })
    }

    fn unresolved(&self, reason: String) -> Type<'a> {
        Type::Unresolved(self.text(reason))
    }
}
