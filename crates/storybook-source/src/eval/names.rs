//! What a name refers to, through scopes, imports and barrels.

use super::{Declared, Evaluator, Lazy};
use crate::{
    syntax::{Block, DeclKind, EXPORT_ASSIGNMENT, ExportTarget, Import, Reference},
    workspace::{FileId, Module, Origin, package::package_named},
};

pub(crate) type Scope<'a> = &'a Frame<'a>;

pub(crate) struct Frame<'a> {
    pub module: &'a Module,
    parent: Option<Scope<'a>>,
    names: Names<'a>,
}

enum Names<'a> {
    Block(&'a Block),
    One(Space, &'a str, Lazy<'a>),
}

impl<'a> Frame<'a> {
    /// The block whose declarations this scope holds.
    pub(crate) fn block(&self) -> &'a Block {
        match self.names {
            Names::Block(block) => block,
            Names::One(..) => &self.module.block,
        }
    }

    pub(crate) fn is_top_level(&self) -> bool {
        self.parent.is_none()
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Space {
    Type,
    Value,
    /// What stands before the dot in a type's name.
    Container,
}

impl Space {
    fn holds(self, kind: &DeclKind) -> bool {
        match kind {
            DeclKind::Import(_) | DeclKind::Assigned { .. } => false,
            DeclKind::Enum(_) => true,
            DeclKind::Namespace(block) => {
                self == Self::Container
                    || (self == Self::Value && block.decls.iter().any(|it| self.holds(&it.kind)))
            }
            DeclKind::Class(_) => self != Self::Container,
            DeclKind::Interface(_) | DeclKind::Alias { .. } => self == Self::Type,
            DeclKind::Variable { .. } | DeclKind::Destructured { .. } | DeclKind::Function(_) => {
                self == Self::Value
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(crate) enum Symbol<'a> {
    /// A type argument, or the argument of a call.
    Bound(Lazy<'a>),
    Declared(Declared<'a>),
    /// All that a specifier exports.
    Namespace {
        from: &'a Module,
        specifier: &'a str,
    },
    /// Not declared anywhere that is read, like `HTMLElement`.
    Global(&'a str),
    /// Cannot be found, for this reason.
    Missing(&'a str),
}

impl<'a> Symbol<'a> {
    pub(crate) fn declared(self) -> Option<Declared<'a>> {
        match self {
            Self::Declared(declared) => Some(declared),
            _ => None,
        }
    }
}

impl<'a> Evaluator<'a> {
    pub(crate) fn module(&self, id: FileId) -> &'a Module {
        self.trail.borrow_mut().files.insert(id);
        self.workspace.module(id)
    }

    pub(crate) fn link(&self, from: &Module, specifier: &str) -> Option<&'a Module> {
        self.link_id(from, specifier).map(|id| self.module(id))
    }

    /// Which file an import names, without reading that file.
    pub(crate) fn link_id(&self, from: &Module, specifier: &str) -> Option<FileId> {
        let found = self.workspace.link(from, specifier);
        if from.origin == Origin::Project {
            self.trail.borrow_mut().links.insert((from.id, specifier.into()), found);
        }
        found
    }

    /// The source behind a subpath of the package that holds `module`.
    pub(crate) fn entry(&self, module: &Module, subpath: &str) -> Option<&'a Module> {
        let mut trail = self.trail.borrow_mut();
        let found = *trail
            .entries
            .entry((module.id, subpath.into()))
            .or_insert_with(|| self.workspace.entry(module.id, subpath));
        drop(trail);
        found.map(|id| self.module(id))
    }

    pub(crate) fn top(&self, module: &'a Module) -> Scope<'a> {
        self.arena.alloc(Frame { module, parent: None, names: Names::Block(&module.block) })
    }

    pub(crate) fn enter(&self, parent: Scope<'a>, block: &'a Block) -> Scope<'a> {
        self.arena.alloc(Frame {
            module: parent.module,
            parent: Some(parent),
            names: Names::Block(block),
        })
    }

    pub(crate) fn bind(
        &self,
        parent: Scope<'a>,
        space: Space,
        name: &'a str,
        to: Lazy<'a>,
    ) -> Scope<'a> {
        self.arena.alloc(Frame {
            module: parent.module,
            parent: Some(parent),
            names: Names::One(space, name, to),
        })
    }

    pub(crate) fn lookup(&self, scope: Scope<'a>, name: &'a str, space: Space) -> Symbol<'a> {
        let global = || self.local(self.top(self.workspace.standard_library()), name, space);
        self.local(scope, name, space)
            .or_else(global)
            .or_else(|| self.ambient(scope.module, name, space))
            .unwrap_or(Symbol::Global(name))
    }

    pub(super) fn local(&self, scope: Scope<'a>, name: &str, space: Space) -> Option<Symbol<'a>> {
        std::iter::successors(Some(scope), |scope| scope.parent).find_map(|scope| {
            match scope.names {
                Names::One(own_space, own, to) => {
                    (own_space == space && own == name).then_some(Symbol::Bound(to))
                }
                Names::Block(block) => self.declared_in(block, scope, name, space),
            }
        })
    }

    fn declared_in(
        &self,
        block: &'a Block,
        scope: Scope<'a>,
        name: &str,
        space: Space,
    ) -> Option<Symbol<'a>> {
        let decls = block.named(name);
        if decls.iter().any(|decl| space.holds(&decl.kind)) {
            return Some(Symbol::Declared(Declared { decls, scope }));
        }
        decls.iter().find_map(|decl| match &decl.kind {
            DeclKind::Import(import) => Some(self.follow(scope.module, import, space)),
            _ => None,
        })
    }

    pub(crate) fn follow(&self, from: &'a Module, import: &'a Import, space: Space) -> Symbol<'a> {
        let whole = Symbol::Namespace { from, specifier: &import.specifier };
        import.name.as_ref().map_or(whole, |name| self.member(whole, name, space))
    }

    /// What `A.B.C` or `import("x").A` names in a type.
    pub(crate) fn resolve(&self, reference: &'a Reference, scope: Scope<'a>) -> Symbol<'a> {
        let space =
            |at: usize| if at + 1 == reference.path.len() { Space::Type } else { Space::Container };
        let (start, skipped) = match &reference.specifier {
            Some(specifier) => (Symbol::Namespace { from: scope.module, specifier }, 0),
            None => (self.lookup(scope, &reference.path[0], space(0)), 1),
        };
        reference
            .path
            .iter()
            .enumerate()
            .skip(skipped)
            .fold(start, |owner, (at, name)| self.member(owner, name, space(at)))
    }

    /// A member of a module, a namespace or an enum.
    pub(crate) fn member(&self, owner: Symbol<'a>, name: &'a str, space: Space) -> Symbol<'a> {
        let found = self.bounded(|| match owner {
            Symbol::Namespace { from, specifier } => {
                Some(self.imported(from, specifier, name, space))
            }
            Symbol::Declared(declared) => self.nested(declared, name, space),
            Symbol::Global(outer) => Some(Symbol::Global(self.text(format!("{outer}.{name}")))),
            Symbol::Missing(_) => Some(owner),
            Symbol::Bound(_) => None,
        });
        found
            .flatten()
            .unwrap_or_else(|| Symbol::Missing(self.text(format!("`{name}` cannot be found"))))
    }

    pub(super) fn nested(
        &self,
        owner: Declared<'a>,
        name: &'a str,
        space: Space,
    ) -> Option<Symbol<'a>> {
        owner.decls.iter().find_map(|decl| match &decl.kind {
            DeclKind::Namespace(block) => {
                self.exported_by(self.enter(owner.scope, block), name, space)
            }
            DeclKind::Enum(_) if space == Space::Type => Some(Symbol::Bound(
                self.property(self.type_of_symbol(Symbol::Declared(owner)), name)?,
            )),
            _ => None,
        })
    }

    fn imported(
        &self,
        from: &'a Module,
        specifier: &'a str,
        name: &'a str,
        space: Space,
    ) -> Symbol<'a> {
        let whole = Symbol::Namespace { from, specifier };
        let prelude = self.workspace.prelude(specifier);
        if let Some(prelude) = prelude {
            if prelude.block.exports.contains_key(name) {
                return self.export(prelude, name, space).unwrap_or(Symbol::Global(name));
            } else if name == "default" {
                return whole;
            }
        }
        let Some(module) = self.link(from, specifier) else {
            let (source, cause) = match package_named(specifier) {
                Some(package) => (package, "is not installed"),
                None => (specifier, "cannot be found"),
            };
            let what = if name == "default" {
                "the default export".to_owned()
            } else {
                format!("`{name}`")
            };
            let missing = || Symbol::Missing(self.text(format!("{what} from `{source}` {cause}")));
            return if prelude.is_some() { Symbol::Global(name) } else { missing() };
        };
        let ambient = || {
            let decls = module.block.named(&format!("\"{specifier}\""));
            (!decls.is_empty())
                .then(|| self.nested(Declared { decls, scope: self.top(module) }, name, space))?
        };
        self.export(module, name, space).or_else(ambient).unwrap_or_else(|| {
            match self.workspace.diagnostic(module) {
                Some(problem) => Symbol::Missing(self.text(problem.to_string())),
                None if name == "default" && module.origin == Origin::Installed => whole,
                None => {
                    Symbol::Missing(self.text(format!(
                        "`{name}` is not among the readable exports of `{specifier}`"
                    )))
                }
            }
        })
    }

    pub(crate) fn export(
        &self,
        module: &'a Module,
        name: &'a str,
        space: Space,
    ) -> Option<Symbol<'a>> {
        let scope = self.top(module);
        if name == "default" && module.has_extension(&["vue", "svelte"]) {
            return Some(Symbol::Declared(Declared { decls: &module.whole, scope }));
        }
        if module.block.exports.contains_key(EXPORT_ASSIGNMENT) {
            let assigned = |space| self.exported_by(scope, EXPORT_ASSIGNMENT, space);
            return match name {
                "default" => assigned(space),
                _ => Some(self.member(assigned(Space::Container)?, name, space)),
            };
        }
        self.exported_by(scope, name, space).or_else(|| {
            let next = self.star(module, name)?;
            self.bounded(|| self.export(next, name, space))?
        })
    }

    fn star(&self, barrel: &'a Module, name: &str) -> Option<&'a Module> {
        let found = self.workspace.stars(barrel).get(name).copied();
        if barrel.origin == Origin::Project {
            self.trail.borrow_mut().stars.insert((barrel.id, name.into()), found);
        }
        found.map(|id| self.module(id))
    }

    fn exported_by(&self, scope: Scope<'a>, name: &str, space: Space) -> Option<Symbol<'a>> {
        let block = scope.block();
        match block.exports.get(name).map(|export| &export.target) {
            Some(ExportTarget::Local(local)) => self.local(scope, local, space),
            Some(ExportTarget::From(import)) => Some(self.follow(scope.module, import, space)),
            // In a declaration file or namespace, what is declared is exported.
            None if !scope.is_top_level()
                || scope.module.path.to_string_lossy().contains(".d.") =>
            {
                let decls = block.named(name);
                decls
                    .iter()
                    .any(|decl| space.holds(&decl.kind))
                    .then_some(Symbol::Declared(Declared { decls, scope }))
            }
            None => None,
        }
    }

    /// The names of all that a module exports as values.
    pub(crate) fn export_names(&self, module: &'a Module) -> Vec<&'a str> {
        // Any of the files behind it may gain a name.
        for specifier in &module.block.stars {
            self.link(module, specifier);
        }
        let own = module
            .block
            .exports
            .iter()
            .filter(|(_, export)| !export.type_only)
            .map(|(name, _)| name.as_str());
        let mut starred: Vec<_> =
            self.workspace.stars(module).keys().map(|name| name.as_str()).collect();
        starred.sort_unstable();
        own.chain(starred).collect()
    }
}
