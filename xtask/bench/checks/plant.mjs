// Plants one mistake in each of a project's elements, in place, and prints as JSON those that the
// TypeScript compiler confirms. Run it on a copy: node plant.mjs TSCONFIG
import { writeFileSync } from 'node:fs';

import ts from 'typescript-5';

const MAX_FILES = 80;
const MAX_PER_FILE = 12;
const INVENTED = ['colorScheme', 'isRounded', 'appearanceMode', 'fluidWidth', 'elevationLevel'];

let seed = 1;
const pick = (items) => items[(seed = (seed * 48271) % 2147483647) % items.length];

const config = ts.getParsedCommandLineOfConfigFile(process.argv[2], { noEmit: true }, ts.sys);
const declarations = config.fileNames.filter((name) => name.endsWith('.d.ts'));
const candidates = config.fileNames.filter((name) => name.endsWith('.tsx')).toSorted();
const step = Math.ceil(candidates.length / MAX_FILES);
const files = candidates.filter((_, at) => at % step === 0);
const compile = () => ts.createProgram([...declarations, ...files], config.options);

function tagsOf(file) {
  const tags = [];
  const visit = (node) => {
    if (ts.isJsxOpeningLikeElement(node)) tags.push(node);
    ts.forEachChild(node, visit);
  };
  visit(file);
  return tags;
}

/** Whether the tag is imported from another of the project's own files. */
function isOwn(checker, tag) {
  let root = tag.tagName;
  while (ts.isPropertyAccessExpression(root)) root = root.expression;
  const symbol = checker.getSymbolAtLocation(root);
  if (!symbol || !(symbol.flags & ts.SymbolFlags.Alias)) return false;
  const home = checker.getAliasedSymbol(symbol).declarations?.[0]?.getSourceFile();
  return home !== undefined && !home.fileName.includes('node_modules');
}

function typo(name) {
  const at = 1 + pick(Array.from({ length: name.length - 2 }, (_, index) => index));
  const [before, letter, after] = [name.slice(0, at), name[at], name.slice(at + 1)];
  return pick([before + after, before + letter + letter + after, before + after[0] + letter + after.slice(1)]);
}

/** The edits that fit a tag, by kind. They know nothing of its types. */
function editsOf(tag) {
  const attributes = tag.attributes.properties.filter((it) => ts.isJsxAttribute(it) && /^\w{4,}$/.test(it.name.getText()));
  const strings = attributes.filter((it) => it.initializer && ts.isStringLiteral(it.initializer));
  const replace = (node, text) => ({ start: node.getStart(), end: node.end, text });
  const end = tag.attributes.pos;
  const edits = [{ kind: 'Invented prop', start: end, end, text: ` ${pick(INVENTED)}="x"` }];
  if (attributes.length > 0) {
    const { name } = pick(attributes);
    edits.push({ kind: 'Misspelt prop', ...replace(name, typo(name.getText())) });
    edits.push({ kind: 'Missing prop', ...replace(pick(attributes), '') });
  }
  if (strings.length > 0) {
    edits.push({ kind: 'Value outside a union', ...replace(pick(strings).initializer, '"gigantic"') });
    edits.push({ kind: 'Value of the wrong kind', ...replace(pick(strings).initializer, pick(['{42}', '{true}'])) });
  }
  return edits;
}

const isBlamed = (diagnostics, tag) => diagnostics.some(({ start }) => start >= tag.getStart() && start < tag.end);
const holdsTags = (tag) => tagsOf(tag).length > 1;

const before = compile();
const planted = new Map();
for (const name of files) {
  const file = before.getSourceFile(name);
  const known = before.getSemanticDiagnostics(file);
  const tags = tagsOf(file).map((tag, index) => ({ tag, index }));
  const clean = tags.filter(({ tag }) => !holdsTags(tag) && !isBlamed(known, tag) && isOwn(before.getTypeChecker(), tag));
  const edits = clean.slice(0, MAX_PER_FILE).map(({ tag, index }) => ({ index, ...pick(editsOf(tag)) }));
  const apply = (text, edit) => text.slice(0, edit.start) + edit.text + text.slice(edit.end);
  writeFileSync(name, edits.reduceRight(apply, file.text));
  planted.set(name, edits);
}

const after = compile();
const confirmed = [...planted].flatMap(([name, edits]) => {
  const file = after.getSourceFile(name);
  const [tags, diagnostics] = [tagsOf(file), after.getSemanticDiagnostics(file)];
  const place = (offset) => Object.values(file.getLineAndCharacterOfPosition(offset)).map((count) => count + 1);
  return edits
    .filter(({ index }) => isBlamed(diagnostics, tags[index]))
    .map(({ kind, index }) => ({ kind, file: name, start: place(tags[index].getStart()), end: place(tags[index].end) }));
});
console.log(JSON.stringify(confirmed));
