//! Mentions and images that a text newly puts in.

use plane_mcp::text::{self, Edit, Edited, Format, Member, Setting};

use super::samples::mention;

const ASSET: &str = "00000000-0000-4000-8000-000000000001";

fn setting() -> Setting {
    let member = |id: &str, names: [&str; 3]| Member {
        id: id.into(),
        names: names.map(String::from).into(),
    };
    Setting {
        people: ["sam", "jose", "lee"]
            .map(|id| (id.into(), id.to_uppercase()))
            .into(),
        members: vec![
            member("sam", ["sam@example.com", "sam", "Alex"]),
            member("jose", ["j@example.com", "José Núñez", "Sam"]),
            member("lee", ["l@example.com", "李明", "Alex"]),
        ],
        files: vec!["/tmp/a b.png".into()],
        ..Setting::default()
    }
}

fn write(old: &str, new: &str, format: Format) -> Edited {
    text::edit(old, Edit::Whole(new, Some(format)), &setting()).unwrap()
}

fn shown(html: &str) -> String {
    text::to_markdown(html, &setting().people, 1).unwrap()
}

#[test]
fn a_name_of_one_member_becomes_a_mention_in_either_format() {
    for format in [Format::Text, Format::Markdown] {
        let edited = write(
            "",
            "(@Sam's) @jose nunez, @l@example.com. 请@李明看",
            format,
        );
        assert_eq!(shown(&edited.html), "(@SAM's) @JOSE, @LEE. 请@LEE看");
        assert_eq!(edited.notes, [""; 0]);
    }
}

#[test]
fn anything_else_stays_text_and_a_name_is_reported() {
    let typed = "`@sam` x@sam.io @sam/ui @sam.lee @alex [@sam](https://example.com/@sam) \\@sam\n\n```\n@sam\n```";
    let edited = write("", typed, Format::Markdown);
    assert_eq!(text::mentions(&edited.html).unwrap(), [""; 0]);
    assert_eq!(edited.unknown_names, ["@sam.lee", "@alex"]);
    assert!(edited.notes[0].starts_with("@sam.lee, @alex stayed text"));
}

#[test]
fn a_mention_and_the_same_letters_each_survive_an_edit() {
    let old = format!("<p>{} and @SAM and @jose</p>", mention("sam"));
    assert_eq!(shown(&old), "@SAM and \\@SAM and \\@jose");
    let edited = write(&old, &format!("**Ask** {}", shown(&old)), Format::Markdown);
    assert_eq!(edited.html, old.replace("<p>", "<p><strong>Ask</strong> "));
}

#[test]
fn an_image_from_a_file_waits_for_its_upload() {
    for address in ["/tmp/a b.png", "</tmp/a b.png>", "file:///tmp/a%20b.png"] {
        let edited = write(
            "",
            &format!("See ![x]({address}) ![y](b.png) `![z](/c.png)`"),
            Format::Markdown,
        );
        assert_eq!(edited.files, ["/tmp/a b.png", "b.png"]);
        assert!(edited.notes[0].starts_with("b.png stayed text"));
        let html = text::with_assets(&edited.html, &[ASSET.into()]).unwrap();
        assert_eq!(
            text::images(&html).unwrap()[0].asset.as_deref(),
            Some(ASSET)
        );
        assert_eq!(shown(&html), "See\n\n[image 1]\n\ny (b.png) `![z](/c.png)`");
        assert_eq!(
            text::images(&text::with_assets(&edited.html, &[]).unwrap()).unwrap(),
            []
        );
    }
}

#[test]
fn a_file_that_the_old_text_names_is_never_uploaded() {
    for old in [
        "<p>![x](/tmp/a b.png)</p>",
        "<p>&lt;div&gt; ![x](/tmp/&amp;#97;%20b.png)</p>",
        "<pre><code>    ![x](&lt;/tmp/a b.png&gt;)</code></pre>",
        "<p>![x][r]</p><p>[r]: /tmp/a%20b.png</p>",
        "<p>!<a href=\"/tmp/a b.png\">x</a></p>",
    ] {
        for new in [shown(old) + "\n\nmore", "![x](/tmp/a%20b.png)".to_owned()] {
            let edited = write(old, &new, Format::Markdown);
            assert_eq!(edited.files, [""; 0], "{old}");
            assert_eq!(text::images(&edited.html).unwrap(), [], "{old}");
        }
    }
}
