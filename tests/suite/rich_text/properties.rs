//! What holds for any input at all. The seeded tests and the fuzz targets both check it.

use super::text::{self, Edit, Format, People, Setting, TextError};

pub fn people() -> People {
    let names = [
        ("sam", "sam"),
        ("twin", "sam"),
        ("mail", "kim@example.com"),
        ("odd", "_[a]* |b"),
    ];
    names.map(|(id, name)| (id.into(), name.into())).into()
}

pub fn edit(html: &str, edit: Edit) -> Result<text::Edited, TextError> {
    let setting = Setting {
        people: people(),
        ..Setting::default()
    };
    text::edit(html, edit, &setting)
}

pub fn write(new: &str, format: Option<Format>, old: &str) -> Result<String, TextError> {
    Ok(edit(old, Edit::Whole(new, format))?.html)
}

fn shown(html: &str) -> String {
    text::to_markdown(html, &people(), 1).unwrap()
}

fn letters(text: &str) -> String {
    text.replace(|c: char| !c.is_alphabetic(), "")
}

/// Writing back what was shown loses nothing, and an edit changes nothing else.
pub fn check_html(html: &str) {
    text::words(html);
    text::live_markup(html);
    // Writing removes live markup, so what is compared is the result of a first write.
    let first = match edit(html, Edit::Append("needle")) {
        Err(TextError::TooDeep | TextError::TooLarge(_)) => return,
        result => result.unwrap(),
    };
    let html = &first.html;
    assert_eq!(text::live_markup(html), None, "{html}");
    let markdown = shown(html);
    assert!(markdown.ends_with("needle"), "{html}");
    assert_eq!(text::printable(&markdown), markdown);

    let appended = edit(html, Edit::Append("more")).unwrap();
    assert_eq!(
        shown(&appended.html),
        format!("{markdown}\n\nmore"),
        "{html}"
    );
    for format in [None, Some(Format::Text), Some(Format::Markdown)] {
        let again = write(&markdown, format, html).unwrap();
        assert!(text::same_content(html, &again), "{html}\n{again}");
    }
    let replace = Edit::Replace {
        find: "pin",
        replace: "nail",
    };
    if let Ok(edited) = edit(html, replace) {
        assert_eq!(text::images(&edited.html), text::images(html), "{html}");
        assert_eq!(text::mentions(&edited.html), text::mentions(html), "{html}");
    }
}

/// No text becomes live markup, and plain text becomes only paragraphs and links.
pub fn check_text(input: &str) {
    if let Ok(html) = write(input, Some(Format::Text), "") {
        let is_allowed = |tag: &str| {
            ["p>", "/p>", "a href=\"", "/a>"]
                .iter()
                .any(|own| tag.starts_with(own))
        };
        assert!(html.split('<').skip(1).all(is_allowed), "{input:?}");
        assert_eq!(text::live_markup(&html), None, "{input:?}");
        assert_eq!(letters(&text::words(&html)), letters(input), "{input:?}");
    }
    if let Ok(html) = write(input, Some(Format::Markdown), "") {
        assert_eq!(text::live_markup(&html), None, "{input:?}");
        let known = "p h1 h2 h3 h4 h5 h6 pre code hr blockquote div ul ol li label input span \
                     table tbody tr th td a strong em s br img";
        for node in dom_query::Document::fragment(html.as_str())
            .html_root()
            .descendants()
        {
            let is_known = |name: &str| known.split(' ').any(|known| known == name);
            assert!(
                node.node_name().is_none_or(|name| is_known(&name)),
                "{input:?}"
            );
        }
        check_html(&html);
    }
}
