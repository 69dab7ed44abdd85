//! The editor's HTML to and from text. Single cases are in `tests/data/rich-text.yaml`.

mod additions;
mod properties;
mod samples;

use plane_mcp::text::{self, Edit, Format, Image, TextError};
use properties::{edit, people, write};
use samples::{Samples, image, mention};

const SEEDS: u64 = 100;

#[derive(Debug, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct Case {
    html: Option<String>,
    text: Option<String>,
    format: Option<String>,
    append: Option<String>,
    find: Option<String>,
    replace: Option<String>,
    gives: Option<String>,
    error: Option<String>,
}

fn expand(html: &str) -> String {
    let html = html.replace("<#1>", &image(1)).replace("<#2>", &image(2));
    let expand = |html: String, id| html.replace(&format!("<@{id}>"), &mention(id));
    ["sam", "twin", "mail", "gone"]
        .into_iter()
        .fold(html, expand)
}

fn replace(html: &str, find: &str, replace: &str) -> Result<text::Edited, TextError> {
    edit(html, Edit::Replace { find, replace })
}

fn run(case: &Case) -> Result<String, TextError> {
    let old = case.html.as_deref().map(expand);
    let html = old.as_deref().unwrap_or_default();
    let format = case.format.as_deref();
    let format = format.map(|name| {
        if name == "text" {
            Format::Text
        } else {
            Format::Markdown
        }
    });
    match (
        &case.text,
        &case.append,
        case.find.as_ref().zip(case.replace.as_ref()),
    ) {
        (Some(new), ..) => write(new, format, html),
        (_, Some(added), _) => Ok(edit(html, Edit::Append(added))?.html),
        (.., Some((find, with))) => Ok(replace(html, find, with)?.html),
        _ => text::to_markdown(html, &people(), 1),
    }
}

#[test]
fn cases_give_their_results() {
    let cases: Vec<Case> = serde_saphyr::from_str(include_str!("../data/rich-text.yaml")).unwrap();
    let failure = |case: &Case| match (run(case), &case.gives, &case.error) {
        (Ok(found), Some(wanted), _) if found == expand(wanted) => None,
        (Err(found), _, Some(wanted)) if found.to_string().contains(wanted) => None,
        (found, ..) => Some(format!("{case:?}\ngave {found:?}\n")),
    };
    let failures: String = cases.iter().filter_map(failure).collect();
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn writing_back_what_was_shown_changes_no_block() {
    for seed in 0..SEEDS {
        let html = Samples::new(seed).description() + "<p>end</p>";
        let stored = format!("<div>{html}</div>");
        let shown = text::to_markdown(&stored, &people(), 1).unwrap();
        for format in [None, Some(Format::Text), Some(Format::Markdown)] {
            let written = |new: &str| write(new, format, &stored).unwrap();
            assert_eq!(written(&shown), html, "seed {seed}");
            assert_eq!(
                written(&format!("{shown}\n\nmore")),
                format!("{html}<p>more</p>"),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn changing_one_word_at_any_depth_changes_nothing_else() {
    for seed in 0..SEEDS {
        let mut samples = Samples::new(seed);
        let html = samples.description();
        let shown = text::to_markdown(&html, &people(), 1).unwrap();
        let words = &samples.unique_words;
        for word in words.iter().step_by(words.len() / 3 + 1) {
            let (changed, expected) = (shown.replace(word, "other"), html.replace(word, "other"));
            for format in [None, Some(Format::Text), Some(Format::Markdown)] {
                let written = write(&changed, format, &html);
                assert_eq!(
                    written.unwrap(),
                    expected,
                    "seed {seed}, {word}, {format:?}"
                );
            }
            let edited = replace(&html, word, "other").unwrap();
            assert_eq!(edited.html, expected, "seed {seed}, {word}");
            assert_eq!(
                edited.after,
                edited.before.replace(word, "other"),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn any_html_survives_an_edit() {
    for seed in 0..SEEDS {
        properties::check_html(&Samples::new(seed).tag_soup());
    }
}

#[test]
fn no_text_becomes_markup() {
    for seed in 0..SEEDS {
        properties::check_text(&Samples::new(seed).text());
    }
}

#[test]
fn ticking_a_box_changes_only_that_box() {
    let list = |state: &str, checked: &str| {
        format!(
            r#"<ul data-type="taskList"><li id="a" data-checked="{state}" data-type="taskItem"><label><input type="checkbox"{checked}><span></span></label><div><p id="b"><u>Test</u></p></div></li><li id="c" data-checked="false"><p>Ship</p></li></ul>"#
        )
    };
    let (open, done) = (list("false", ""), list("true", r#" checked="checked""#));
    let edited = replace(&open, "[ ] Test", "[x] Test").unwrap();
    assert_eq!(edited.html, done);
    assert_eq!(
        (&*edited.before, &*edited.after),
        ("- [ ] Test", "- [x] Test")
    );
    assert_eq!(replace(&done, "[x]", "[ ]").unwrap().html, open);
}

#[test]
fn images_and_mentions_are_listed_in_order() {
    let html = expand(
        r#"<p><@twin><@sam><@twin></p><#1><img src="https://example.com/a.png"><img src="data:image/png;base64,AA">"#,
    );
    assert_eq!(text::mentions(&html).unwrap(), ["twin", "sam"]);
    let image = |asset: Option<&str>, url: Option<&str>| Image {
        asset: asset.map(Into::into),
        url: url.map(Into::into),
    };
    let uploaded = image(Some("00000000-0000-4000-8000-000000000001"), None);
    let external = image(None, Some("https://example.com/a.png"));
    assert_eq!(
        text::images(&html).unwrap(),
        [uploaded, external, image(None, None)]
    );
    let shown = text::to_markdown(&html, &people(), 4).unwrap();
    assert!(
        shown.ends_with("[image 4]\n\n[image 5]\n\n[image 6]"),
        "{shown}"
    );
}

#[test]
fn words_are_what_a_reader_sees() {
    let html = "<P title='a > b'>ze<b>pp</b>elin&nbsp; R&amp;D &#x41;&eacute; 1 < 2 & 3</P><!-- <p>no</p> -->\
                <p>next<br>line</p><SCRIPT>a</b>b</script><p class=\"cut";
    assert_eq!(text::words(html), "zeppelin R&D Aé 1 < 2 & 3 next line");
}

#[test]
fn content_is_the_same_through_wrapping_but_not_through_loss() {
    let sent = expand(r#"<p><a href="https://example.com/é">a</a> <@sam></p><#1>"#);
    let stored = format!(
        "<div>{}</div>",
        sent.replace("<a ", r#"<a rel="noopener" "#)
    );
    assert!(text::same_content(&sent, &stored.replace('é', "%C3%A9")));
    for (from, to) in [
        (">a<", ">b<"),
        ("href", "id"),
        ("sam", "twin"),
        ("0001", "0002"),
        ("p>", "h1>"),
    ] {
        assert!(
            !text::same_content(&sent, &stored.replace(from, to)),
            "{from}"
        );
    }
}

#[test]
fn live_markup_is_named() {
    for (html, name) in [
        ("<p>a</p><ScRiPt>f()</script>", "a <script> element"),
        ("<svg><a>", "a <svg> element"),
        ("<body onload=f()>", "the event handler onload"),
        ("<img src=x onerror='f()", "the event handler onerror"),
        ("<a href=' jav&#9;ascript&colon;f()'>", "a javascript: URL"),
        ("<img src='data:image/png;base64,AA'>", "a data: URL"),
        (
            "<p style='background:URL(//example.com)'>",
            "a style that loads or runs something",
        ),
        ("<!-- <script> -->", "a tag inside a comment"),
    ] {
        assert_eq!(text::live_markup(html).as_deref(), Some(name), "{html}");
    }
    let harmless =
        r#"<td background="none">Vec<T> &lt;script&gt; onload=f() <a href="/a:b">javascript:</a>"#;
    assert_eq!(text::live_markup(harmless), None);
}

#[test]
fn what_is_past_a_limit_is_refused() {
    let read = |html: &str| text::to_markdown(html, &people(), 1);
    for tag in ["<div>", "<b>", "<ul><li>", "<table><td>", "<template>"] {
        assert_eq!(read(&tag.repeat(50_000)), Err(TextError::TooDeep), "{tag}");
    }
    let attributes: String = (0..30_000)
        .map(|n| format!("/attribute-with-a-long-name-{n}"))
        .collect();
    let repeated = format!(
        "<p><a href='{}'>{}",
        "a".repeat(100_000),
        "<p>a".repeat(100)
    );
    let copied: String = (0..1_000).map(|n| format!(" a{n}")).collect();
    let copied = format!("<p><b{copied}>{}", "<p>a".repeat(90_000));
    let wide = format!("<table><tr>{}", "<td colspan=1000>".repeat(300));
    for html in [
        "a".repeat(3 << 20),
        format!("<p{attributes}>"),
        repeated,
        copied,
        wide,
    ] {
        assert!(
            matches!(read(&html), Err(TextError::TooLarge(_))),
            "{html:.40}"
        );
    }
    let stored = |markdown: &str| write(markdown, Some(Format::Markdown), "");
    for markdown in [
        ">".repeat(5_000),
        "- ".repeat(5_000) + "a",
        format!("{0}a{0}", "*".repeat(5_000)),
    ] {
        assert_eq!(stored(&markdown), Err(TextError::TooDeep), "{markdown:.40}");
    }
    assert_eq!(text::words(&("<div>".repeat(50_000) + "a")), "a");
}

#[test]
fn what_is_just_within_the_limits_is_edited() {
    let pasted = format!(
        "<img src='data:image/png;base64,{}'>",
        format!("{}/", "A".repeat(63)).repeat(20_000)
    );
    for start in [
        "<div id=a>".repeat(250),
        "<b>".repeat(250),
        "<ul><li>".repeat(32),
        pasted,
    ] {
        let edited = replace(&(start + "pin"), "pin", "nail").unwrap();
        assert_eq!(text::words(&edited.html), "nail");
    }
}
