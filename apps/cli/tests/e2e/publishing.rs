use crate::support::{S3, binary, published, repository, run};

#[test]
fn manifests_published_to_s3_read_back_as_the_source() {
    let (s3, project) = (S3::start(), repository("apps/internal-storybook"));
    s3.put("other/file", "so that the bucket exists");
    let publish = |source: &std::path::Path, secret: &str| {
        let mut command = binary();
        s3.connect(&mut command).env("AWS_SECRET_ACCESS_KEY", secret);
        run(command.args(["manifest", "--out=s3://design/books/größe #1/", "--source"]).arg(source))
    };
    let answers = |source: &std::ffi::OsStr| {
        [("docs-list", r#"{"withStoryIds": true}"#), ("docs-show", r#"{"id": "Button"}"#)].map(
            |(tool, json)| {
                run(s3.connect(&mut binary()).args(["call", tool, json, "--source"]).arg(source))
                    .stdout
            },
        )
    };
    let in_bucket = "s3://design/books/größe %231".as_ref();

    let ran = publish(&project, "test-secret");
    assert!(ran.code == 0 && ran.stdout.contains("to s3://design/books/"), "{ran:?}");
    assert!(answers(in_bucket)[1].contains("variant?:"));
    assert_eq!(answers(in_bucket), answers(project.as_os_str()));

    let built = published();
    let refused = publish(built.path(), "wrong");
    assert!(refused.code == 2 && refused.stderr.contains("Cannot publish"), "{refused:?}");
    assert_eq!(publish(built.path(), "test-secret").code, 0);
    assert_eq!(answers(in_bucket), answers(built.path().as_os_str()));
}
