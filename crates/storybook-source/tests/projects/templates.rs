//! Usage checks of Vue templates.

use storybook_catalog::Catalog;
use storybook_source::usage::{Checker, Reach, Report};

use crate::*;

const LIBRARY: &str = r#"//- .storybook/main.ts
export default { stories: ['../src'], framework: '@storybook/vue3-vite' }
//- src/SyAlert.vue
<script setup lang="ts">
defineProps<{ title: string; type?: 'info' | 'error'; maxLines?: number; closable?: boolean; modelValue?: boolean }>()
</script>
//- src/alert.stories.ts
import SyAlert from './SyAlert.vue'; export default { component: SyAlert }; export const A = { args: { title: 'Hi' } };"#;

/// The reports on `text` as a file, and as code in no file.
fn check(text: &str) -> [Report; 2] {
    let fixture = Fixture::new(LIBRARY);
    fixture.write("src/Page.vue", format!("\u{feff}{}", text.replace('\n', "\r\n")));
    let project = fixture.open();
    let catalog = Catalog::new(project.contents());
    let checker = Checker::new(&[&catalog], Reach::Project(&project));
    [checker.paths(&[fixture.root.join("src/Page.vue")]).unwrap(), checker.code(text)]
}

#[test]
fn mistakes_have_their_place_and_a_fix_in_vue() {
    let page = r#"<script setup>import SyAlert from './SyAlert.vue'</script>
<template>
  <SyAlert title="é" type="danger" max-lines="2" :closeable="true" />
  <sy-alert :type="'info'" /><SyAlret />
</template>"#;
    for report in check(page) {
        assert_eq!(
            report
                .problems
                .iter()
                .map(|it| format!("{}:{} {}", it.line, it.column, it.message))
                .collect_vec(),
            [
                r#"3:22 `type` of `SyAlert` takes "info" | "error", not "danger"."#,
                r#"3:36 `maxLines` of `SyAlert` takes number, not "2". Did you mean `:maxLines="2"`?"#,
                "3:50 `SyAlert` has no prop `closeable`. Did you mean `closable`?",
                "4:4 `SyAlert` needs `title` (string). Add it.",
                "4:31 The library has no `SyAlret`. Did you mean `SyAlert`?",
            ]
        );
    }
}

#[test]
fn what_vue_allows_raises_nothing_and_the_unknown_is_named() {
    let page = r#"<SyAlert v-if="a > 1" v-model.lazy="open" :title closable @close="n < 2" #default="{ x }" class="a" data-id="1" tabindex="0" is-closable dismissible>
  <!-- <SyAlert /> --> {{ a <SyAlert }}
  <Transition><SyAlert v-bind="all" closable="closable" :max-lines="2" /></Transition><SyToggle />
</SyAlert>"#;
    for report in check(page) {
        assert_eq!((report.uses, &report.problems[..]), (2, &[][..]));
        let unknown = report.not_checked();
        assert!(
            unknown.contains("<SyAlert dismissible>") && unknown.contains("exist: SyToggle"),
            "{unknown}"
        );
    }
}
