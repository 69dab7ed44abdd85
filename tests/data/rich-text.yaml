# Each case starts from `html`, or from nothing. With only `gives`, that is its Markdown.
# With `text` (and `format`), `append`, or `find` and `replace`, `gives` is the new HTML.
# `error` is part of a refusal. `<@x>` and `<#n>` stand for the editor's mention and image elements.

# Reading
- html: <h2>Plan</h2><p>It is <strong>very </strong>slow, <em>see</em> <code>a`b</code>.</p><p></p><hr>
  gives: "## Plan\n\nIt is **very** slow, *see* ``a`b``.\n\n---"
- html: <p>snake_case, 2 * 3, Vec&lt;T&gt;, [x], R&amp;D, a@example.com, https://example.com/a_b</p>
  gives: "snake_case, 2 * 3, Vec<T>, [x], R&D, a@example.com, https://example.com/a_b"
- html: <p>*a*</p><p># b</p><p>1. c</p><p>&lt;div&gt;</p><p>a<br>---</p>
  gives: "\\*a\\*\n\n\\# b\n\n1\\. c\n\n\\<div>\n\na\n\\---"
- html: <p>a<br>b<br><br>c<br></p>
  gives: "a\nb\n\\\nc"
- html: <p><strong>Note:</strong>x <strong>注意：</strong>後</p>
  gives: "**Note**:x **注意**：後"
- html: <p><@sam> <@twin> <@gone> <@mail> <@sam>x</p><p>@sam [image 1]</p><#1>
  gives: "@sam @sam (2) @unknown @kim@example.com @{sam}x\n\n\\@sam \\[image 1\\]\n\n[image 1]"
- html: <p>Go!<a href="https://example.com/a">there</a> <a href="https://example.com">https://example.com</a> <a href="mailto:a@example.com">a@example.com</a> <a href="javascript:f()">no</a></p>
  gives: "Go\\![there](https://example.com/a) <https://example.com> [a@example.com](mailto:a@example.com) no"
- html: <ol start="9"><li><p>a</p><ul><li><p>b</p></li></ul></li><li><p>c</p><pre><code class="language-sh">ls</code></pre></li></ol><ol><li>d</li></ol>
  gives: "9. a\n   - b\n10. c\n\n    ```sh\n    ls\n    ```\n\n1) d"
- html: <ul><li><input type="checkbox" checked> a</li><li>b</li></ul>
  gives: "- [x] a\n\n- b"
- html: <div data-block-type="callout-component"><p>a</p><p>b</p></div><div data-type="horizontalRule"><div></div></div>
  gives: "> [!NOTE]\n> a\n>\n> b\n\n---"
- html: <table><caption>T</caption><tr><td rowspan="2">a|b</td><td>c</td></tr><tr><td><p>d</p><ul><li><p>e</p></li></ul></td></tr></table>
  gives: "T\n\n| a\\|b | c |\n| --- | --- |\n|  | d<br>- e |"
- html: "<div><div><p>a&#27;[2J</p><script>f()</script><style>p{}</style></div></div>"
  gives: "a [2J"
- {html: "<p>\uFEFF# a</p>", gives: "\\# a"}
- {html: "<pre>\n\n\na</pre>", gives: "```\na\n```"}

# Writing
- {text: "[a](https://a:x/)", format: markdown, gives: "<p>a (https://a:x/)</p>"}
- {text: " \n", html: <p>a</p>, gives: <p></p>}
- text: "\uFEFF# a\r\n\r\n<b>**b**</b> & {{ 7*7 }}\n"
  gives: "<p># a</p><p>&lt;b&gt;**b**&lt;/b&gt; &amp; {{ 7*7 }}</p>"
- text: "# a\nb\n~~c~~\n\n3. d\n\n```rust,x\n<e>\n```"
  format: markdown
  gives: <h1>a</h1><p>b<br><s>c</s></p><ol start="3"><li><p>d</p></li></ol><pre><code class="language-rust">&lt;e&gt;</code></pre>
- text: "- [x] a\n- b"
  format: markdown
  gives: <ul data-type="taskList"><li data-type="taskItem" data-checked="true"><label><input type="checkbox" checked="checked"><span></span></label><div><p>a</p></div></li></ul><ul><li><p>b</p></li></ul>
- text: "a | b\n--|--\nc<br>d |"
  format: markdown
  gives: <table><tbody><tr><th><p>a</p></th><th><p>b</p></th></tr><tr><td><p>c</p><p>d</p></td><td><p></p></td></tr></tbody></table>
- {text: "a | b\n--|--\nc | d | e", format: markdown, error: more cells than its header}
- text: "[a](JavaScript:f()) [b](src/b.rs) [c](tel:1) https://example.com/__x__/y ![d](https://example.com/d.png)"
  format: markdown
  gives: <p>a b (src/b.rs) <a href="tel:1">c</a> <a href="https://example.com/__x__/y">https://example.com/__x__/y</a></p><img src="https://example.com/d.png" alt="d">
- text: "<script>f()</script>\n\n[a][r]\n\n[r]: https://example.com\n\n[note]: unused"
  format: markdown
  gives: '<p>&lt;script&gt;f()&lt;/script&gt;</p><p><a href="https://example.com">a</a></p><p>[note]: unused</p>'

# Writing over a description
- html: <div><p id="a">one</p><p id="b">two</p></div>
  text: "two\nnew *line*\none"
  gives: <p id="b">two</p><p>new *line*</p><p id="a">one</p>
- {html: <p id="a">one</p><p></p>, text: Something else, gives: <p>Something else</p>}
- html: <h2 id="a">Plan</h2><p id="b">one</p>
  text: "## Plan\n\none\n\n**two**"
  gives: <h2 id="a">Plan</h2><p id="b">one</p><p><strong>two</strong></p>
- html: <h2 id="a">Plan</h2><p id="b">one<br>two</p>
  text: "## Plan\n\none\ntwo\n\n**three**"
  format: text
  gives: <h2 id="a">Plan</h2><p id="b">one<br>two</p><p>**three**</p>
- html: <pre><code>make</code></pre>
  text: "make\n*all*"
  format: text
  gives: <p>make</p><p>*all*</p>
- html: <ul><li data-checked="false">a</li></ul>
  text: "- [x] a"
  gives: <ul><li data-checked="true">a</li></ul>
- html: <p><@sam> <@twin></p><#1><#2>
  text: "Ask @sam (2), not @samuel or @kim: [image 2] and [image 3]"
  gives: "<p>Ask <@twin>, not @samuel or @kim:</p><#2><p>and [image 3]</p>"
- html: <#1>
  text: "[image 1]: before\n\n`[image 1]`"
  format: markdown
  gives: "<#1><p>: before</p><p><code>[image 1]</code></p>"
- html: <p onclick="f()">a</p><script>f()</script>
  append: b
  gives: <p>a</p><p>b</p>

# Editing
- html: <ul id="l"><li id="a"><p>a</p></li></ul><p id="end"></p>
  append: "- b\n\nc"
  gives: <ul id="l"><li id="a"><p>a</p></li><li><p>b</p></li></ul><p>c</p><p id="end"></p>
- html: <details><summary>a</summary><p>b</p></details>
  append: c
  gives: <details><summary>a</summary><p>b</p></details><p>c</p>
- {html: <p></p>, append: a, gives: <p>a</p>}
- {html: <span>a</span>, append: b, gives: <p>a</p><p>b</p>}
- {html: <p>a</p>, find: a, replace: "", gives: <p></p>}
- html: <p style="text-align:center"><u>due on Monday</u>, see <a href="/acme/browse/A-1" target="_blank">this</a> <span data-text-color="red">now</span></p>
  find: Monday
  replace: Friday
  gives: <p style="text-align:center"><u>due on Friday</u>, see <a href="/acme/browse/A-1" target="_blank">this</a> <span data-text-color="red">now</span></p>
- html: <p id="a" style="text-align:center">Yes</p>
  find: "Yes"
  replace: "No"
  gives: <p id="a" style="text-align:center">No</p>
- html: <table><tbody><tr><td colspan="2">a</td></tr><tr><td>b</td><td colwidth="9">c</td></tr></tbody></table>
  find: c
  replace: d
  gives: <table><tbody><tr><td colspan="2">a</td></tr><tr><td>b</td><td colwidth="9">d</td></tr></tbody></table>
- html: <table><tbody><tr><td rowspan="2">a</td><td>b</td></tr><tr><td>c</td></tr></tbody></table>
  find: "|  | c"
  replace: "| d | c"
  error: has merged cells
- html: <table><tbody><tr><td><p id="a">a</p><ul><li data-checked="false"><p id="b">b</p></li></ul></td></tr></tbody></table>
  find: "[ ] b"
  replace: "[x] b<br>c"
  gives: <table><tbody><tr><td><p id="a">a</p><ul><li data-checked="true"><p id="b">b</p></li></ul><p>c</p></td></tr></tbody></table>
- {html: <p>a</p>, find: b, replace: c, error: not in the description}
- {html: <p>a a a</p>, find: a, replace: c, error: matches 3 times}
- {html: <p>aaa</p>, find: aa, replace: c, error: matches 2 times}
- {html: <p>a</p>, find: "", replace: c, error: "`find` is empty"}
- {html: <p>a</p>, append: " ", error: "`append` is empty"}
- {html: "<p>x</p><#1>", find: x, replace: "```", error: does not close it}
- {html: "<p>x <#1> <code>y</code></p>", find: x, replace: "`", error: "turn [image 1] into text"}
- {html: "<p>see</p><#1>", find: "\n\n", replace: " ", gives: "<p>see</p><#1>"}

# One word changed, without `format`
- html: <p>See <a href="https://example.com/d" class="l">the doc</a> for <b>all</b> steps </p>
  text: See [the doc](https://example.com/d) for **all** stages
  gives: <p>See <a href="https://example.com/d" class="l">the doc</a> for <b>all</b> stages </p>
- {html: <p>*a* b</p>, text: '\*a\* c', gives: <p>*a* c</p>}
- {html: <p>2*3*4 is 24</p>, gives: 2*3*4 is 24}
- {html: "<p>at https://example.com now</p>", text: "at https://example.com soon", gives: "<p>at https://example.com soon</p>"}
- {html: <p>a<br>b</p>, text: "a\nc", gives: <p>a<br>c</p>}
- {html: <p><b>a</b> b</p>, text: "**a** c", format: text, gives: <p><b>a</b> c</p>}
- {html: <p>2 * 3 * 4</p>, text: "a *b* c", gives: <p>a *b* c</p>}
- {html: <p>un<em>believ</em>able <strong>a</strong></p>, find: "**a**", replace: b, gives: <p>un<em>believ</em>able b</p>}

# Indentation
- {text: "if ok:\n    run()\n\tstop()", gives: "<p>if ok:</p><p>    run()</p><p>\tstop()</p>"}
- {html: "<p>if ok:</p><p>    run()<br>  - a</p>", gives: "if ok:\n\n    run()\n  \\- a"}
- {html: "<p>a:</p><p>    b: 1</p>", find: "b: 1", replace: "b: **2**\n    - c", gives: "<p>a:</p><p>    b: <strong>2</strong><br>    - c</p>"}
- {html: "<ul><li>a</li></ul><p>    b</p>", gives: "- a\n\n&#32;   b"}
- {html: "<ul><li>a</li></ul><p>    b</p>", find: b, replace: "*c*", gives: "<ul><li>a</li></ul><p>    <em>c</em></p>"}
- {html: "<p>\n    a\n</p>", gives: a}
- {text: "if ok:\n    run()\n\n    code", format: markdown, gives: "<p>if ok:<br>    run()</p><pre><code>code</code></pre>"}

# Characters that only look like markup
- {format: markdown, text: 3~5 days and 10~20 units ~~gone~~, gives: <p>3~5 days and 10~20 units <s>gone</s></p>}
- {format: markdown, text: logs/*.gz and cache/*.bin, gives: <p>logs/*.gz and cache/*.bin</p>}
- {format: markdown, text: "*.gz, app*.log, src/**/*.rs, lib/**/*.rs", gives: "<p>*.gz, app*.log, src/**/*.rs, lib/**/*.rs</p>"}
- {format: markdown, text: "2*3*4, x**2 + y**2, count(*) or sum(*)", gives: "<p>2*3*4, x**2 + y**2, count(*) or sum(*)</p>"}
- {format: markdown, text: "pkg/__init__.py, __main__, a.__len2__()", gives: "<p>pkg/__init__.py, __main__, a.__len2__()</p>"}
- {format: markdown, text: 'C:\kim\.cache \\host\share \d+\.\d+ C:\\kim \*', gives: '<p>C:\kim\.cache \\host\share \d+\.\d+ C:\kim *</p>'}
- format: markdown
  text: "*a*, _b_, __c__ **.env** **src/**, **d**e `~/*.x` [f](https://example.com/~f) *see logs/*.gz*"
  gives: <p><em>a</em>, <em>b</em>, <strong>c</strong> <strong>.env</strong> <strong>src/</strong>, <strong>d</strong>e <code>~/*.x</code> <a href="https://example.com/~f">f</a> <em>see logs/*.gz</em></p>

# Text that looks like a mention
- {html: "<p>@kim [x] @types/node a@example.com @5</p>", gives: '\@kim [x] @types/node a@example.com @5'}
- {html: "<p>@types/node a@example.com @5</p>", gives: '@types/node a@example.com @5'}

# Addresses in plain text
- text: "(see https://example.com/a_(b)?c=1&d=2). ftp://example.com 见https://example.com/e。好"
  gives: <p>(see <a href="https://example.com/a_(b)?c=1&amp;d=2">https://example.com/a_(b)?c=1&amp;d=2</a>). ftp://example.com 见<a href="https://example.com/e">https://example.com/e</a>。好</p>

# Merged cells
- html: &merged <table><tbody><tr><td rowspan="2" background="red"><ul><li>a</li></ul></td><td>b</td></tr><tr><td>c</td></tr><tr><td colspan="2">d</td></tr></tbody></table>
  find: "| d |  |"
  replace: "| d |  |\n| e | f |"
  gives: <table><tbody><tr><td rowspan="2" background="red"><ul><li>a</li></ul></td><td>b</td></tr><tr><td>c</td></tr><tr><td colspan="2">d</td></tr><tr><td><p>e</p></td><td><p>f</p></td></tr></tbody></table>
- html: *merged
  find: "\n| d |  |"
  replace: ""
  gives: <table><tbody><tr><td rowspan="2" background="red"><ul><li>a</li></ul></td><td>b</td></tr><tr><td>c</td></tr></tbody></table>
- {html: *merged, find: "|  | c |", replace: "| e | f |\n|  | c |", error: has merged cells}
- {html: *merged, text: "| - a | b | x |\n|-|-|-|\n|  | c | y |\n| d |  | z |", error: has merged cells}
- {html: *merged, text: "| x |\n|-|", gives: <table><tbody><tr><th><p>x</p></th></tr></tbody></table>}

# Blocks that are not closed
- {html: <p>a</p><p>b</p><pre><code class="language-sh">c</code></pre>, find: a, replace: "```\nx", error: does not close it}
- {html: <p>a</p><p>b</p>, find: a, replace: "<!-- x", error: does not close it}
- {html: <h2>a</h2><p>b</p>, text: "## a\n\n```\nx\n\nb", error: does not close it}
- {html: <p>a</p><p>b</p>, find: b, replace: "```\nx", gives: <p>a</p><pre><code>x</code></pre>}

# Characters that look alike
- {html: <p>We don’t&nbsp;ship “it”</p>, find: "don't ship \"it\"", replace: "don't sell \"it\"", gives: <p>We don’t&nbsp;sell “it”</p>}
- {html: "<p>it’s, it's</p>", find: "it's", replace: x, gives: "<p>it’s, x</p>"}
- {html: "<p>a&nbsp;b a&nbsp;b</p>", find: "a b", replace: x, error: matches 2 times}

# A whole line that is removed or changed
- html: &rows <table><tbody><tr><th><p>h</p></th></tr><tr><td><p>a</p></td></tr><tr><td background="red"><p>b</p></td></tr></tbody></table>
  find: "| a |"
  replace: ""
  gives: <table><tbody><tr><th><p>h</p></th></tr><tr><td background="red"><p>b</p></td></tr></tbody></table>
- {html: *rows, find: "| a |", replace: "| c |\n", error: rows of the table into text}
- {html: *rows, find: "| h |", replace: "| h | i |", error: rows of the table into text}
- {html: <blockquote><p>a<br>b<br>c</p></blockquote>, find: "> b", replace: "", gives: <blockquote><p>a<br>c</p></blockquote>}
- {html: <p>a<br>b</p><p>c</p>, find: b, replace: "", gives: <p>a</p><p>c</p>}
- {html: <ul><li>a</li><li>b</li></ul><p>c</p>, find: "- b\n", replace: "", gives: <ul><li>a</li></ul><p>c</p>}
- {html: <p>a</p><p>b<br>c</p>, find: "\nb", replace: "", gives: <p>a</p><p>c</p>}

# Styles in a block that is made anew
- {html: <p>One is fine.</p><p><u>One</u> is not.</p>, find: "fine.\n\n", replace: "fine. ", gives: <p>One is fine. <u>One</u> is not.</p>}
- {html: <p>Big <u>risk</u> here</p>, text: "## Big risk there", format: markdown, gives: <h2>Big <u>risk</u> there</h2>}
- {html: <p><u>API</u></p>, text: "- The API is slow", format: markdown, gives: <ul><li><p>The API is slow</p></li></ul>}
- {html: <p><u>Ask Bob first</u></p>, text: "- Bob", format: markdown, gives: <ul><li><p>Bob</p></li></ul>}
- {html: <p>a</p><p><u>b</u></p>, find: a, replace: "a\n\n- b", gives: <p>a</p><ul><li><p>b</p></li></ul><p><u>b</u></p>}
- html: <ul><li><p><u>a</u></p></li></ul><p>x</p><ul><li><p style="text-align:right"><u>b</u></p></li></ul>
  find: x
  replace: ""
  gives: <ul><li><p><u>a</u></p></li><li><p style="text-align:right"><u>b</u></p></li></ul>
- {html: <ul><li><p><u>a</u></p></li></ul>, find: "- a", replace: "1. a", gives: <ol><li><p><u>a</u></p></li></ol>}
- {html: <p>Intro <u>red</u></p>, find: Intro, replace: "## Intro", gives: <h2>Intro <u>red</u></h2>}
- {html: <p><u>about the price</u></p>, find: "about the", replace: "about\n\nthe", gives: <p><u>about</u></p><p><u>the price</u></p>}
- {html: <p><u>a</u></p>, append: a, gives: <p><u>a</u></p><p>a</p>}

# Columns, which are known by their headers
- html: &grid <table><tbody><tr><th><p>Mon</p></th><th><p>Tue</p></th></tr><tr><td background="red"><p>ok</p></td><td background="green"><p>ok</p></td></tr></tbody></table>
  text: "| Tue |\n|-|\n| ok |"
  gives: <table><tbody><tr><th><p>Tue</p></th></tr><tr><td background="green"><p>ok</p></td></tr></tbody></table>
- html: *grid
  text: "| Tue | Mon |\n|-|-|\n| ok | bad |"
  gives: <table><tbody><tr><th><p>Tue</p></th><th><p>Mon</p></th></tr><tr><td background="green"><p>ok</p></td><td background="red"><p>bad</p></td></tr></tbody></table>
- html: *grid
  text: "| Sun | Mon | Tue |\n|-|-|-|\n| ok | ok | ok |"
  gives: <table><tbody><tr><th><p>Sun</p></th><th><p>Mon</p></th><th><p>Tue</p></th></tr><tr><td><p>ok</p></td><td background="red"><p>ok</p></td><td background="green"><p>ok</p></td></tr></tbody></table>
- html: &days <table><tbody><tr><td><p>Mon</p></td><td><p>Tue</p></td></tr><tr><td background="red"><p>no</p></td><td background="green"><p>ok</p></td></tr></tbody></table>
  find: Mon | Tue
  replace: Tue | Mon
  gives: <table><tbody><tr><td><p>Tue</p></td><td><p>Mon</p></td></tr><tr><td background="red"><p>no</p></td><td background="green"><p>ok</p></td></tr></tbody></table>
- html: *days
  text: "| Tue | Wed |\n|-|-|\n| ok | new |"
  gives: <table><tbody><tr><td><p>Tue</p></td><td><p>Wed</p></td></tr><tr><td background="green"><p>ok</p></td><td><p>new</p></td></tr></tbody></table>
- html: *days
  text: "| Tuesday |\n|-|\n| ok |"
  gives: <table><tbody><tr><td><p>Tuesday</p></td></tr><tr><td background="green"><p>ok</p></td></tr></tbody></table>

# Of two like blocks, the one in the passage goes
- {html: <p class="1">S</p><p>a</p><p class="2">S</p><p>b</p>, find: "S\n\na", replace: "", gives: <p class="2">S</p><p>b</p>}
- {html: <p class="1">S</p><p>a</p><p class="2">S</p><p>b</p>, find: "a\n\nS", replace: "", gives: <p class="1">S</p><p>b</p>}
- html: <ul><li>x</li><li class="1">S</li><li>a</li><li class="2">S</li></ul>
  find: "- S\n- a"
  replace: ""
  gives: <ul><li>x</li><li class="2">S</li></ul>
- {html: <p><u>a</u></p><p>z</p>, find: a, replace: "a\n\nb\n\na", gives: <p><u>a</u></p><p>b</p><p>a</p><p>z</p>}
# The first row of a table goes, and a text of the next stands in another column.
- html: <table><tbody><tr><td><p>ok</p></td><td><p>no</p></td></tr><tr><td background="red"><p>no</p></td><td background="blue"><p>x</p></td></tr></tbody></table>
  text: "| no | x |\n|-|-|"
  gives: <table><tbody><tr><td background="red"><p>no</p></td><td background="blue"><p>x</p></td></tr></tbody></table>
- html: <table><tbody><tr><th><p>a</p></th><th colwidth="9"><p>b</p></th></tr><tr><td><p>1</p></td><td colwidth="9"><p>2</p></td></tr></tbody></table>
  text: "| a | x | y |\n|-|-|-|\n| 1 | 3 | 4 |"
  gives: <table><tbody><tr><th><p>a</p></th><th colwidth="9"><p>x</p></th><th><p>y</p></th></tr><tr><td><p>1</p></td><td colwidth="9"><p>3</p></td><td><p>4</p></td></tr></tbody></table>
