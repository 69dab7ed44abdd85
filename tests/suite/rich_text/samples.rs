//! Seeded descriptions as the editor makes them, and seeded noise.

use fastrand::Rng;

#[rustfmt::skip]
const TEXT: &[&str] = &[
    "a", "word", "pin", "é", "緊急", " ", " ", " ", "  ", "\u{a0}", "\t", "*", "**", "_", "~~", "`", "```", "\\", "#", "# ",
    "- ", "+", "1. ", "2)", ">", "<", "&", "&amp;", "&#27;", "|", "---", "=", "!", ":", ".", "\"", "[", "]", "(",
    ")", "[ ] ", "[x] ", "[!NOTE]", "[a]: b", "[image 1]", "@sam", "@", "{", "}", "<div>", "<!--", "<br>",
    "<script>", "https://example.com/a", "www.example.com", "a@example.com", "](javascript:f())",
    "    ", "~", "2*3*4", "logs/*.gz", "__init__.py", "C:\\kim\\.cache", "’",
];

#[rustfmt::skip]
const TAGS: &[&str] = &[
    "p", "div", "span", "b", "i", "s", "u", "code", "pre", "h2", "ul", "ol", "li", "li data-checked=true",
    "blockquote", "table", "caption", "tr", "td", "td colspan=2", "th rowspan=2", "br", "hr", "img", "label",
    "input type=checkbox", "a href=https://example.com", "a href=javascript:f()", "p onclick=f()", "details",
    "script", "svg", "template", "textarea", "image-component", "mention-component entity_identifier=sam",
];

pub fn mention(id: &str) -> String {
    format!(
        r#"<mention-component id="m" entity_identifier="{id}" entity_name="user_mention"></mention-component>"#
    )
}

pub fn image(number: usize) -> String {
    format!(
        r#"<image-component src="00000000-0000-4000-8000-{number:012}" width="9px"></image-component>"#
    )
}

pub struct Samples {
    rng: Rng,
    count: usize,
    /// The words that are once in the description.
    pub unique_words: Vec<String>,
}

impl Samples {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            count: 0,
            unique_words: Vec::new(),
        }
    }

    fn pick(&mut self, from: &[&'static str]) -> &'static str {
        from[self.rng.usize(..from.len())]
    }

    fn some(&mut self, most: usize, mut one: impl FnMut(&mut Self) -> String) -> String {
        (0..self.rng.usize(1..=most)).map(|_| one(self)).collect()
    }

    pub fn text(&mut self) -> String {
        self.some(12, |s| {
            s.some(4, |s| s.pick(TEXT).into()) + s.pick(&["", "\n", "\n\n", "\r\n"])
        })
    }

    pub fn tag_soup(&mut self) -> String {
        self.some(30, |s| match s.rng.u8(..4) {
            0 => s.pick(TEXT).into(),
            1 => format!("</{}>", s.pick(TAGS)),
            _ => format!("<{}>", s.pick(TAGS)),
        })
    }

    pub fn description(&mut self) -> String {
        self.blocks(0)
    }

    fn unique_word(&mut self) -> String {
        let word = format!("w{}w", self.unique_words.len());
        self.unique_words.push(word.clone());
        word
    }

    fn escaped(&mut self) -> String {
        let text = self.some(4, |s| match s.rng.u8(..5) {
            0 => format!(" {} ", s.unique_word()),
            _ => s.pick(TEXT).into(),
        });
        text.replace('&', "&amp;")
            .replace('<', "&lt;")
            .replace('>', "&gt;")
            .replace('\u{a0}', "&nbsp;")
    }

    fn element(&mut self, name: &str, attributes: &str, content: &str) -> String {
        self.count += 1;
        format!(
            r#"<{name} data-id="{}"{attributes}>{content}</{name}>"#,
            self.count
        )
    }

    fn inlines(&mut self, depth: u8) -> String {
        self.some(3, |s| match s.rng.u8(..10) {
            0..3 if depth < 2 => {
                let name = s.pick(&["strong", "b", "em", "s", "u", "code"]);
                format!("<{name}>{}</{name}>", s.inlines(depth + 1))
            }
            3 if depth == 0 => {
                format!(r#"<a href="https://example.com/(a|b">{}</a>"#, s.inlines(1))
            }
            4 => mention(s.pick(&["sam", "twin", "mail", "odd", "gone"])),
            5 => "<br>".into(),
            _ => s.escaped(),
        })
    }

    fn paragraph(&mut self) -> String {
        let content = match self.rng.u8(..6) {
            0 => String::new(),
            1 => self.unique_word(),
            _ => self.inlines(0),
        };
        self.element("p", "", &content)
    }

    fn blocks(&mut self, depth: u8) -> String {
        self.some(if depth == 0 { 6 } else { 2 }, |s| s.block(depth))
    }

    fn item(&mut self, depth: u8) -> String {
        self.paragraph()
            + &if self.rng.bool() {
                self.blocks(depth + 1)
            } else {
                String::new()
            }
    }

    fn block(&mut self, depth: u8) -> String {
        let (name, attributes, content) = match self.rng.u8(..if depth < 3 { 12 } else { 5 }) {
            0 => return image(self.rng.usize(..99)),
            1 => ("h3", "", self.inlines(0)),
            2 => (
                "pre",
                "",
                format!("<code>{}\n{}</code>", self.escaped(), self.escaped()),
            ),
            3 => (
                "div",
                r#" data-type="horizontalRule""#,
                "<div></div>".into(),
            ),
            5 => ("blockquote", "", self.blocks(depth + 1)),
            6 => (
                "div",
                r#" data-block-type="callout-component""#,
                self.blocks(depth + 1),
            ),
            7 | 8 => {
                let items = self.some(3, |s| format!("<li>{}</li>", s.item(depth)));
                (
                    self.pick(&["ul", "ol"]),
                    self.pick(&["", r#" start="9""#]),
                    items,
                )
            }
            9 => {
                let label = r#"<label><input type="checkbox"><span></span></label>"#;
                let task = |s: &mut Self| {
                    let content = format!("{label}<div>{}</div>", s.item(depth));
                    s.element(
                        "li",
                        r#" data-checked="false" data-type="taskItem""#,
                        &content,
                    )
                };
                ("ul", r#" data-type="taskList""#, self.some(3, task))
            }
            10 => {
                let cell = |s: &mut Self| format!(r#"<td colwidth="150">{}</td>"#, s.paragraph());
                let rows = self.some(3, |s| format!("<tr>{}{}</tr>", cell(s), cell(s)));
                let merged = match self.rng.bool() {
                    true => format!(r#"<tr><td colspan="2">{}</td></tr>"#, self.blocks(3)),
                    false => String::new(),
                };
                ("table", "", format!("<tbody>{rows}{merged}</tbody>"))
            }
            _ => return self.paragraph(),
        };
        self.element(name, attributes, &content)
    }
}
