//! Whether an edit to a barrel leaves alone the stories that use only its earlier exports.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use crate::{
    syntax::{
        DeclKind, ExportTarget, Name,
        loading::{Eager, added_reexports},
    },
    workspace::{FileId, Module, Workspace, is_installed},
};

/// The values that `barrel` exports beyond `before`. `None` if anything else differs, or if loading
/// them could disturb what it exported before.
pub(super) fn added_names(
    workspace: &Workspace,
    barrel: &Module,
    before: &str,
) -> Option<FxHashSet<Name>> {
    let added = added_reexports(&barrel.path, before, &barrel.text)?;
    let (mut names, mut targets) = (FxHashSet::default(), Vec::new());
    let mut earlier = requests(barrel).collect_vec();
    for reexport in added.iter().filter(|it| !it.type_only) {
        let target = link(workspace, barrel, &reexport.specifier)?;
        let own = reexport.name.clone().map_or_else(|| exported(workspace, target), |it| vec![it]);
        names.extend(own);
        targets.push(target);
        earlier.swap_remove(earlier.iter().position(|it| **it == reexport.specifier)?);
    }

    let earlier = earlier.into_iter().filter_map(|it| link(workspace, barrel, it));
    let known = loaded(workspace, earlier, Some(barrel.id));
    let mut new = loaded(workspace, targets.iter().copied(), Some(barrel.id));
    new.retain(|file| !known.contains(file));
    let leads_back = |file: FileId| loaded(workspace, [file], None).contains(&barrel.id);
    // A cycle that is entered at another file runs in another order.
    let entered = new.iter().flat_map(|file| loads(workspace, workspace.module(*file)));
    let reorders = entered.chain(targets).filter(|it| known.contains(it)).unique().any(leads_back);
    let disturbs = new.iter().map(|file| workspace.module(*file)).any(|module| {
        module.error.is_some() || has_effects(module) || reads_early(workspace, module, leads_back)
    });
    (!reorders && !disturbs).then_some(names)
}

/// Whether loading it may change more than its own declarations, as a global stylesheet does.
fn has_effects(module: &Module) -> bool {
    let is_assigned = |kind: &DeclKind| matches!(kind, DeclKind::Assigned { .. });
    let is_foreign = |name: &str| {
        module.block.import(name).is_some()
            || module.block.named(name).iter().all(|it| is_assigned(&it.kind))
    };
    let has_styles = module.has_extension(&["vue", "svelte"]) && module.text.contains("<style");
    has_styles
        || !module.bare_imports.is_empty()
        || !module.block.effects.is_empty()
        || module.block.decls.iter().any(|it| is_assigned(&it.kind) && is_foreign(&it.name))
}

/// Whether it may use an import from a cycle while it loads, when that may have no value yet.
fn reads_early(
    workspace: &Workspace,
    module: &Module,
    leads_back: impl Fn(FileId) -> bool,
) -> bool {
    let values = module.block.imports().filter(|(_, import)| !import.type_only);
    let cyclic =
        values.filter(|(_, it)| link(workspace, module, &it.specifier).is_some_and(&leads_back));
    let cyclic = cyclic.map(|(name, _)| name).collect_vec();
    let is_from_package = |name: &Name| {
        module.block.import(name).is_some_and(|it| link(workspace, module, &it.specifier).is_none())
    };
    !cyclic.is_empty()
        && Eager::of(&module.path, &module.text).is_none_or(|eager| {
            eager.reads.iter().any(|name| cyclic.contains(&name.as_str()))
                || !eager.calls.iter().all(|name| name.as_ref().is_some_and(is_from_package))
        })
}

/// What `export *` takes from a file.
fn exported(workspace: &Workspace, file: FileId) -> Vec<Name> {
    let module = workspace.module(file);
    let names = module.block.exports.keys().chain(workspace.stars(module).keys());
    names.filter(|name| *name != "default").cloned().collect()
}

/// The specifiers that a file loads before it runs: one for each name.
fn requests(module: &Module) -> impl Iterator<Item = &Name> {
    let reexports = module.block.exports.values().filter_map(|export| match &export.target {
        ExportTarget::From(import) => Some(import),
        ExportTarget::Local(_) => None,
    });
    let imports = module.block.imports().map(|(_, import)| import).chain(reexports);
    let values = imports.filter(|import| !import.type_only).map(|import| &import.specifier);
    values.chain(&module.block.stars).chain(&module.bare_imports)
}

fn link(workspace: &Workspace, from: &Module, specifier: &str) -> Option<FileId> {
    workspace.link(from, specifier).filter(|file| !is_installed(workspace.path(*file)))
}

fn loads(workspace: &Workspace, module: &Module) -> Vec<FileId> {
    requests(module).filter_map(|specifier| link(workspace, module, specifier)).collect()
}

/// These files and all that they load, without going through `except`.
fn loaded(
    workspace: &Workspace,
    files: impl IntoIterator<Item = FileId>,
    except: Option<FileId>,
) -> FxHashSet<FileId> {
    let (mut pending, mut found) = (Vec::from_iter(files), FxHashSet::default());
    while let Some(file) = pending.pop() {
        if Some(file) != except && found.insert(file) {
            pending.extend(loads(workspace, workspace.module(file)));
        }
    }
    found
}
