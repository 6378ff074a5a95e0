//! What the fuzzer does with an input: read it, use the result as the tools would, and assert what
//! must hold for any input.

mod catalog;
mod design;
mod files;
mod reports;
mod source;

/// Says whether the input was well-formed enough to get past the reader.
pub type Target = fn(&str) -> bool;

/// The target whose seeds are in the folder of this name.
pub fn named(name: &str) -> Option<Target> {
    Some(match name {
        "design-markup" => design::markup,
        "elements" => catalog::elements,
        "hub-frames" => design::hub_frames,
        "manifests" => catalog::manifests,
        "mdx" => catalog::mdx,
        "reports" => reports::reports,
        "stories" => source::stories,
        "stylesheets" => catalog::stylesheets,
        "token-files" => catalog::token_files,
        "types" => source::types,
        "url-args" => catalog::url_args,
        "usage" => source::usage,
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    #[test]
    fn every_seed_gets_past_its_reader() {
        let entries = |folder: &Path| folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
        for folder in entries(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../seeds")) {
            let target = super::named(folder.file_name().unwrap().to_str().unwrap()).unwrap();
            for seed in entries(&folder) {
                assert!(target(&fs::read_to_string(&seed).unwrap()), "{}", seed.display());
            }
        }
    }
}
