use std::io::Write;

use executable_stories::Story;

fn scenario(title: &str, name: &str) -> Story {
    let mut log = std::fs::File::options().create(true).append(true).open("ran").unwrap();
    log.write_all(format!("{name}\n").as_bytes()).unwrap();
    Story::new(title).with_covers(&["src/**"])
}

mod tax {
    #[test]
    fn total() {
        let _story = super::scenario("-Total (20%) is $12.00 | [tax]?", "tax");
        assert!(std::path::Path::new("fixed").exists());
    }
}

#[test]
fn add() {
    scenario("adds an item", "add");
}

#[test]
fn guest_add() {
    scenario("A guest adds an item", "guest");
}

#[test]
fn add_twice() {
    scenario("adds an item twice", "twice");
}
