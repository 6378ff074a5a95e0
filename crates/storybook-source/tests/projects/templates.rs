//! Usage checks of Vue templates.

use storybook_catalog::Catalog;
use storybook_source::usage::{Checker, Reach, Report};

use crate::*;

const LIBRARY: &str = r#"//- .storybook/main.ts
export default { stories: ['../src'], framework: '@storybook/vue3-vite' }
//- src/SyAlert.vue
<script setup lang="ts">
defineProps<{ title: string; type?: 'info' | 'error'; maxLines?: number; closable?: boolean; modelValue?: boolean }>()
defineEmits(['afterLeave'])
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

fn messages(report: &Report) -> String {
    report.problems.iter().map(|it| format!("{}:{} {}", it.line, it.column, it.message)).join("\n")
}

#[test]
fn tags_must_pair_up() {
    let allowed = "<docs>\n<b> is </i>\n</docs>\n<template><br><input></input><p /><textarea><b></textarea><style-guide></Style-Guide></template>\n<style>a > b {}</style>";
    for (page, expected) in [
        (
            "<template>\n<SyAlert title=\"a\"></SyAlret>\n</template>",
            "2:22 `</SyAlret>` closes nothing; the open element is `<SyAlert>`.",
        ),
        ("<template>\n<ul><li></ul>\n</template>", "2:6 `<li>` has no end tag."),
        ("<template>\n<p />", "1:2 `<template>` has no end tag."),
        ("<p /></p>", "1:8 `</p>` closes nothing."),
        ("<template lang=\"pug\">\np a <b>\n</template>", ""),
        (allowed, ""),
    ] {
        for report in check(page) {
            assert_eq!(messages(&report), expected, "{page}");
        }
    }
}

#[test]
fn events_that_nothing_declares_are_named() {
    let page = r#"<SyAlert title="a" @after-leave.once="f" @keydown.enter="f" @dblclick="f" @[name]="f" @vue:mounted="f" @save="f" v-on:bogus="f" />"#;
    for report in check(page) {
        assert_eq!(
            report.not_checked(),
            "Not checked:\n- not a declared event, so possibly invented: <SyAlert @bogus>, <SyAlert @save>"
        );
    }
}

#[test]
fn code_with_a_path_that_leads_nowhere_is_checked_by_name() {
    let [file, code] = check(
        "<script setup>import { SyAlert, Mine } from '../componets'</script>\n<template><SyAlert /><Mine /></template>",
    );
    assert!(messages(&file).contains("There is no module \"../componets\""), "{file:?}");
    assert_eq!(messages(&code), "2:12 `SyAlert` needs `title` (string). Add it.");
    let gaps = code.not_checked();
    assert!(gaps.contains("by name): ../componets") && gaps.contains("followed: Mine"), "{gaps}");
}

#[test]
fn the_prefix_of_a_library_makes_no_names_alike() {
    let names = ["SyTabs", "SyDialog", "SyIcon"];
    let files = names.map(|name| {
        format!(
            "\n//- src/{name}.vue\n<script setup>defineProps(['a'])</script>\n//- src/{name}.stories.ts
import {name} from './{name}.vue'; export default {{ component: {name} }}; export const A = {{}};"
        )
    });
    let fixture = Fixture::new(&format!("{LIBRARY}{}", files.concat()));
    let exports = names.map(|name| format!("export {{ default as {name} }} from './{name}.vue';"));
    fixture.write("src/main.ts", exports.concat());
    let project = fixture.open();
    let catalog = Catalog::new(project.contents());
    let checker = Checker::new(&[&catalog], Reach::Project(&project));
    for (name, advice) in [
        ("SySwitch", ""),
        ("SyTag", ""),
        ("SyModal", " Did you mean `SyDialog`?"),
        ("SyIcno", " Did you mean `SyIcon`?"),
    ] {
        let code = format!("<script setup>import {{ {name} }} from './main'</script><{name} />");
        let expected = format!("\"./main\" has no export `{name}`.{advice}");
        assert_eq!(checker.code(&code).problems[0].message, expected);
    }
}
