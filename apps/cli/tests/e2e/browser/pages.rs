//! What a person sees, opened by Playwright. The scripts hold the assertions.

use std::process::Command;

use super::fixture::{INTERNAL, built, project, turn};
use crate::support::{Served, repository, run};

fn check(script: &str, server: &Served) {
    let ran = run(Command::new("node")
        .args([script, &server.url])
        .current_dir(repository("apps/cli/tests/pages")));
    assert_eq!(ran.code, 0, "{}{}", ran.stdout, ran.stderr);
}

#[test]
fn the_review_and_the_app_show_live_stories_of_a_dev_server() {
    let (_turn, project) = (turn(), project(INTERNAL));
    let broken = "export default { title: 'Broken' };
        export const Play = { render: () => <p>Hello</p>, play: () => { throw new Error('<img src=x> broke'); } };";
    project.write("src/Broken.stories.tsx", broken);
    let server = Served::start(&mut project.binary());
    check("review.mjs", &server);
    check("app.mjs", &server);
}

#[test]
fn storybook_reads_back_what_a_link_carries() {
    let (built, _turn) = (built(), turn());
    check("links.mjs", &Served::start(&mut built.binary()));
}
