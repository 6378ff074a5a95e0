//! `.storybook/main` and `preview`, read without running them.

use std::path::{Path, PathBuf};

use path_clean::PathClean;
use storybook_catalog::Diagnostic;

use super::aliases;
use crate::{
    eval::{Entries, Evaluator, Space, Value},
    snippet::Markup,
    syntax::ExprKind,
    workspace::{FileId, Module, glob},
};

pub(crate) const DEFAULT_FILES: &str = "**/*.@(mdx|stories.@(js|jsx|mjs|ts|tsx))";
const EXTENSIONS: [&str; 8] = ["ts", "js", "tsx", "jsx", "mts", "mjs", "cts", "cjs"];

/// Where stories are, as one entry of `stories` in Storybook's configuration says.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct StorySpecifier {
    /// Absolute, or relative to the configuration folder.
    pub directory: PathBuf,
    /// A glob below `directory`.
    pub files: String,
    /// Put before each title.
    pub title_prefix: String,
}

impl StorySpecifier {
    /// Reads an entry that is a string: a glob, a folder or a file.
    pub fn parse(entry: &str, config_dir: &Path) -> Self {
        let (directory, files) =
            glob::split(entry).unwrap_or_else(|| match entry.rsplit_once('/') {
                _ if config_dir.join(entry).is_dir() => (entry, DEFAULT_FILES),
                Some(parts) => parts,
                None => (".", entry),
            });
        Self { directory: directory.into(), files: files.to_owned(), title_prefix: String::new() }
    }
}

/// Another Storybook that this one composes.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StorybookRef {
    /// Its key in `refs`.
    pub id: String,
    /// Its title, or else its key.
    pub title: String,
    /// Where it is published. Empty if that cannot be read without running the configuration.
    pub url: String,
}

#[derive(Default, Clone, PartialEq)]
pub(crate) struct Config {
    pub specifiers: Vec<StorySpecifier>,
    /// Entries of `stories` that need running.
    pub unread: Vec<Diagnostic>,
    pub framework: String,
    pub refs: Vec<StorybookRef>,
    pub docs_name: String,
    /// Set when automatic pages are on or off for every component, whatever its tags.
    pub autodocs: Option<bool>,
    pub tags: Vec<String>,
    pub main: Option<FileId>,
    pub preview: Option<FileId>,
    pub aliases: Vec<(String, PathBuf)>,
    pub tsconfig: Option<PathBuf>,
}

impl Config {
    pub(crate) fn read<'a>(evaluator: &Evaluator<'a>, config_dir: &Path) -> Self {
        let workspace = evaluator.workspace;
        let load = |directory: &Path, name: &str| {
            workspace.disk.observe_directory(directory);
            script_in(directory, name)
                .filter(|path| workspace.may_read(path))
                .map(|path| evaluator.module(workspace.id(&path)))
        };
        let (main, preview) = (load(config_dir, "main"), load(config_dir, "preview"));
        let settings = main.map(|main| settings_of(evaluator, main)).unwrap_or_default();
        let setting = |path: &[&str]| evaluator.get_path(settings.get(path[0])?, &path[1..]);
        let mut config = Self {
            framework: setting(&["framework", "name"])
                .or(setting(&["framework"]))
                .map(|it| package_name(evaluator, it))
                .unwrap_or_default(),
            refs: setting(&["refs"]).map(|refs| read_refs(evaluator, refs)).unwrap_or_default(),
            docs_name: setting(&["docs", "defaultName"])
                .and_then(|it| evaluator.string(it))
                .unwrap_or("Docs".to_owned()),
            autodocs: setting(&["docs", "autodocs"]).and_then(|it| {
                if let ExprKind::Bool(flag) = it.expr.kind { Some(flag) } else { None }
            }),
            tags: ["dev", "test", "manifest"].map(str::to_owned).into(),
            main: main.map(|main| main.id),
            preview: preview.map(|preview| preview.id),
            tsconfig: setting(&["typescript", "reactDocgenTypescriptOptions", "tsconfigPath"])
                .and_then(|path| Some(workspace.root.join(evaluator.string(path)?).clean())),
            ..Self::default()
        };
        if settings.unread.is_empty()
            && settings.get("docs").is_none()
            && lacks_docs_addon(evaluator, settings.get("addons"))
        {
            config.autodocs = Some(false);
        }
        config.tags.extend(
            evaluator
                .strings(preview.and_then(|preview| settings_of(evaluator, preview).get("tags"))),
        );
        match main {
            Some(main) => config.read_stories(evaluator, main, settings.get("stories"), config_dir),
            None => config.unread.push(Diagnostic::new(
                workspace.display(config_dir),
                "it has no `main` file that is inside the repository",
            )),
        }
        for module in [main, load(&workspace.root, "vite.config")].into_iter().flatten() {
            config.aliases.extend(aliases::find(evaluator, module));
        }
        config
    }

    pub(crate) fn markup(&self) -> Option<Markup> {
        Markup::of(&self.framework)
    }

    fn read_stories<'a>(
        &mut self,
        evaluator: &Evaluator<'a>,
        main: &'a Module,
        stories: Option<Value<'a>>,
        config_dir: &Path,
    ) {
        let file = evaluator.workspace.display(&main.path);
        let Some(stories) = stories else {
            let problem = evaluator.workspace.diagnostic(main);
            return self.unread.push(problem.unwrap_or(Diagnostic::new(
                file,
                "its `stories` cannot be found without running it",
            )));
        };
        let list = evaluator
            .function(stories)
            .and_then(|function| evaluator.invoke(function, &[]))
            .unwrap_or(stories);
        if main.text.to_lowercase().contains("stories.push(") {
            self.unread.push(Diagnostic::new(&file, "it adds to `stories` while it runs"));
        }
        for entry in evaluator.items(list).unwrap_or_else(|| vec![stories]) {
            let text = |key| evaluator.get(entry, key).map(|value| evaluator.string(value));
            let specifier = evaluator
                .string(entry)
                .map(|entry| StorySpecifier::parse(&entry, config_dir))
                .or_else(|| {
                    Some(StorySpecifier {
                        directory: text("directory")??.into(),
                        files: text("files").unwrap_or(Some(DEFAULT_FILES.to_owned()))?,
                        title_prefix: text("titlePrefix").unwrap_or(Some(String::new()))?,
                    })
                });
            match specifier {
                Some(specifier) => self.specifiers.push(specifier),
                None => {
                    let message = format!("in `stories`, {}", entry.needs_running());
                    let (line, column) = entry.scope.module.position(entry.expr.span.start);
                    self.unread.push(
                        Diagnostic::new(
                            evaluator.workspace.display(&entry.scope.module.path),
                            message,
                        )
                        .at(line, column),
                    );
                }
            }
        }
    }
}

/// `directory/name.ts`, or the same with another extension.
pub(crate) fn script_in(directory: &Path, name: &str) -> Option<PathBuf> {
    EXTENSIONS
        .iter()
        .map(|extension| directory.join(format!("{name}.{extension}")))
        .find(|path| path.is_file())
}

/// A configuration file's default export, over its named ones.
fn settings_of<'a>(evaluator: &Evaluator<'a>, module: &'a Module) -> Entries<'a> {
    let exported = |name: &'a str| evaluator.export(module, name, Space::Value);
    let mut settings = Entries::default();
    settings.known.extend(
        module
            .block
            .exports
            .keys()
            .filter_map(|name| Some((name.as_str(), evaluator.value_of(exported(name)?)?))),
    );
    if let Some(default) = exported("default") {
        let function = evaluator
            .value_of(default)
            .and_then(|value| evaluator.function(value))
            .or(evaluator.function_of(default));
        let returned = function.and_then(|function| evaluator.invoke(function, &[]));
        settings.extend(
            returned
                .map_or_else(|| evaluator.entries_of(default), |value| evaluator.entries(value)),
        );
    }
    settings
}

/// The package that a string names, also inside helpers such as `getAbsolutePath("...")`.
fn package_name<'a>(evaluator: &Evaluator<'a>, value: Value<'a>) -> String {
    const MAX_HELPERS: usize = 8;
    let argument = |value: &Value<'a>| match &value.expr.kind {
        ExprKind::Call(call) => Some(evaluator.fold(value.at(call.args.first()?))),
        _ => None,
    };
    let innermost =
        std::iter::successors(Some(evaluator.fold(value)), argument).take(MAX_HELPERS).last();
    let name = innermost.and_then(|value| evaluator.string(value)).unwrap_or_default();
    name.trim_end_matches("/package.json").to_owned()
}

/// Whether it is certain that no addon makes automatic pages. Anyone else's addon may be a preset.
fn lacks_docs_addon<'a>(evaluator: &Evaluator<'a>, addons: Option<Value<'a>>) -> bool {
    let Some(addons) = addons else { return true };
    evaluator.items(addons).is_some_and(|addons| {
        addons.into_iter().all(|addon| {
            let name = package_name(evaluator, evaluator.get(addon, "name").unwrap_or(addon));
            name.strip_prefix("@storybook/addon-")
                .is_some_and(|name| !["docs", "essentials"].iter().any(|it| name.starts_with(it)))
        })
    })
}

fn read_refs<'a>(evaluator: &Evaluator<'a>, refs: Value<'a>) -> Vec<StorybookRef> {
    // A function's last `return` is the one for a published Storybook.
    let returned = evaluator.function(refs).and_then(|it| {
        let body = it.function.body.as_ref()?;
        Some(Value { expr: body.result.as_ref()?, scope: evaluator.enter(it.scope, &body.block) })
    });
    let each =
        evaluator.entries(returned.unwrap_or(refs)).known.into_iter().filter_map(|(id, value)| {
            let text = |key| evaluator.string(evaluator.get(value, key)?);
            let is_disabled = evaluator
                .get(value, "disable")
                .is_some_and(|it| matches!(it.expr.kind, ExprKind::Bool(true)));
            let url = text("url").or_else(|| evaluator.string(value)).unwrap_or_default();
            (!is_disabled).then(|| StorybookRef {
                id: id.to_owned(),
                title: text("title").unwrap_or_else(|| id.to_owned()),
                url,
            })
        });
    each.collect()
}
