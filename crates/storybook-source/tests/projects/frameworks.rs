//! Frameworks other than React.

use crate::*;

fn main_for(framework: &str) -> String {
    format!(
        "//- .storybook/main.ts\nexport default {{ stories: ['../src'], framework: {{ name: getAbsolutePath('@storybook/{framework}') }} }}\n"
    )
}

fn vue(story: &str, file: &str) -> Arc<Component> {
    let main = main_for("vue3-vite");
    only_component(&format!(
        "{main}//- src/c.stories.ts\nimport C from './C.vue'; export default {{ component: C }};\n{story}\n//- src/C.vue\n{file}"
    ))
}

fn members(list: &[storybook_catalog::Member]) -> String {
    list.iter()
        .map(|it| format!("{} {} {}", it.name, it.type_text, it.description).trim().to_owned())
        .join("; ")
}

#[test]
fn script_setup_macros_are_read() {
    let component = vue(
        "export const A = { args: { size: 'l', count: 2, default: 'Hi' } };",
        r#"<template><!-- @slot The label. --><slot /></template>
<script setup lang="ts" generic="T extends Record<string, any>">
import type { Size } from './types';
withDefaults(defineProps<{ size?: Size; rows?: T[]; id: string }>(), { size: 's', rows: () => [] });
const emit = defineEmits<{ /** Picked. */ (e: 'pick', row: T): void }>();
const open = defineModel<boolean>('open', { required: true });
defineSlots<{ row(props: { row: T }): any }>();
function reset(hard?: boolean) {}
defineExpose({ reset, open });
</script>
//- src/types.ts
export type Size = 's' | 'l'"#,
    );
    let api = &component.api;
    assert_eq!(props(api), r#"size?: "s" | "l" = "s"; rows?: T[] = []; id: string; open: boolean"#);
    assert_eq!(members(&api.events), "pick [row: T] Picked.; update:open [value: boolean]");
    assert_eq!(members(&api.slots), "row { row: T }; default  The label.");
    assert_eq!(members(&api.methods), "reset (hard?: boolean)");
    assert_eq!(api.type_params, "<T extends Record<string, any>>");
    assert_eq!(
        component.stories[0].snippet,
        "<script setup lang=\"ts\">\nimport C from \"./src/C.vue\";\n</script>\n\n<template>\n  <C size=\"l\" :count=\"2\">Hi</C>\n</template>"
    );
}

#[test]
fn runtime_declarations_are_read() {
    let component = vue(
        "export const A = {};",
        r#"<script lang="ts">
import { defineComponent, type PropType } from 'vue';
const shared = { id: [String, Number] };
export default defineComponent({
  props: { ...shared, tone: { type: String as PropType<'a' | 'b'>, required: true }, flat: { type: Boolean, default: true } },
  emits: ['close'],
});
</script>"#,
    );
    assert_eq!(
        props(&component.api),
        r#"id?: string | number; tone: "a" | "b"; flat?: boolean = true"#
    );
    assert_eq!(members(&component.api.events), "close");
}

#[test]
fn a_template_may_live_in_a_variable() {
    let component = vue(
        "import { ref } from 'vue'; const template = `<C v-bind=\"args\" v-model=\"text\" />`;
export const A = { args: { size: 'l' }, render: (args) => ({ components: { C }, template, setup() {
  const text = ref('');
  return { args, text };
} }) };",
        "<script setup></script>",
    );
    let expected = r#"<script setup lang="ts">
import C from "./src/C.vue";
import { ref } from "vue";

const text = ref('');
</script>

<template>
  <C size="l" v-model="text" />
</template>"#;
    assert_eq!(component.stories[0].snippet, expected);
}

#[test]
fn a_vue_snippet_imports_what_it_uses_in_its_script() {
    let component = vue(
        "import { VBtn, VMenu } from 'kit';
export const A = { args: { modelValue: '', size: 'l' }, render: (args) => ({ components: { C, VBtn, VMenu }, setup: () => ({ args }),
  template: '<C v-bind=\"args\" v-model=\"$root.text\"><v-btn /></C>' }) };",
        "<script setup></script>",
    );
    let expected = r#"<script setup lang="ts">
import C from "./src/C.vue";
import { VBtn } from "kit";
</script>

<template>
  <C size="l" v-model="$root.text"><v-btn /></C>
</template>"#;
    assert_eq!((&*component.stories[0].imports, &*component.stories[0].snippet), ("", expected));
}

#[test]
fn elements_get_their_manifest() {
    let story = "//- src/x.stories.ts\nimport './x'; export default { title: 'Tag', component: 'x-tag' }; export const A = { args: { tone: 'calm', flat: true } };";
    let manifest = r#"//- package.json
        {"name": "tags", "customElements": "out/elements.json", "exports": {"./x.js": "./dist/x.js"}}
        //- src/x.ts
        //- src/more.stories.ts
        export default { title: 'Recipes/Tags', component: 'x-tag' }; export const B = {};
        //- out/elements.json
        {"schemaVersion": "1.0.0", "modules": [{"kind": "javascript-module", "path": "src/x.ts", "declarations": [
          {"kind": "class", "name": "XTag", "customElement": true, "tagName": "x-tag", "attributes": [{"name": "tone"}], "slots": [{"name": "icon"}]}]}]}"#;
    let main = main_for("web-components-vite");
    let component = only_component(&format!("{main}{story}{manifest}"));
    assert_eq!([&component.api.props[0].name, &component.api.slots[0].name], ["tone", "icon"]);
    assert_eq!(component.stories[0].snippet, r#"<x-tag tone="calm" flat></x-tag>"#);
    assert_eq!((component.import.as_str(), component.stories.len()), (r#"import "tags/x.js";"#, 2));
    assert_eq!(read(&format!("{main}{story}")).diagnostics[0].file, "custom-elements.json");
}

#[test]
fn angular_components_get_their_compodoc_entry() {
    let component = only_component(&format!(
        r#"{}//- src/tag.component.ts
        @Component({{ selector: 'x-tag' }}) export class TagComponent {{}}
        //- src/tag.stories.ts
        import {{ TagComponent }} from './tag.component'; export default {{ component: TagComponent }}; export const A = {{ args: {{ count: 2 }} }};
        //- documentation.json
        {{"components": [{{"name": "TagComponent", "selector": "x-tag", "file": "src/tag.component.ts", "inputsClass": [{{"name": "count", "type": "number"}}]}}]}}"#,
        main_for("angular")
    ));
    assert_eq!(props(&component.api), "count?: number");
    assert_eq!(component.stories[0].snippet, r#"<x-tag [count]="2"></x-tag>"#);
}

#[test]
fn svelte_props_are_read_from_runes_and_from_exports() {
    let svelte = |script: &str| {
        let main = main_for("svelte-vite");
        let story =
            "import C from './C.svelte'; export default { component: C }; export const A = {};";
        let component = only_component(&format!(
            "{main}//- src/c.stories.ts\n{story}\n//- src/C.svelte\n<script lang=\"ts\">{script}</script>\n<p>Hi</p>"
        ));
        props(&component.api)
    };
    let expected = r#"label: string; size?: "s" | "l" = "s""#;
    assert_eq!(
        svelte(
            "interface Props { label: string; size?: 's' | 'l' }\nlet { label, size = 's' }: Props = $props();"
        ),
        expected
    );
    assert_eq!(svelte("export let label: string;\nexport let size: 's' | 'l' = 's';"), expected);
}
