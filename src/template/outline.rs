//! The names that a source refers to, read from its syntax tree.
//!
//! minijinja's `undeclared_variables` misses names that are sliced or reassigned, and has no positions.

use std::ops::Range;

use indexmap::{IndexMap, IndexSet};
use minijinja::machinery::ast::{Call, CallArg, Expr, Filter, Macro, Stmt};
use minijinja::machinery::{Span, parse, parse_expr};

use super::filters::Check;
use super::lint::{self, Argument};
use super::program::INLINE;
use super::{MAX_MISTAKES, TemplateError};

/// A name, and its bytes in the source.
#[derive(Debug, Clone)]
pub struct Mention {
    /// The name.
    pub name: String,
    /// Where it stands.
    pub range: Range<usize>,
}

/// Everything outside itself that a source needs.
#[derive(Debug, Default)]
pub struct Outline {
    /// Variables and functions, each with the field that is read from it, if any.
    pub variables: Vec<(Mention, Option<Mention>)>,
    /// Template files, each with the local names that it can see.
    pub templates: Vec<(Mention, IndexSet<String>)>,
    /// Macros, each with the file that it is taken from.
    pub macros: Vec<(Mention, String)>,
    /// The names that the source sets, which another can import.
    pub locals: IndexSet<String>,
    /// What is wrong whatever the source is used for.
    pub mistakes: Vec<TemplateError>,
    /// Whether the source could not be parsed, so that nothing is known of its names.
    pub unreadable: bool,
    /// The arguments of filters that are written out, such as a regular expression, each with its check.
    literals: Vec<(Check, Mention)>,
    /// The files that are imported whole, by their local names.
    modules: IndexMap<String, String>,
}

fn mention(name: &str, span: Span) -> Mention {
    Mention {
        name: name.to_owned(),
        range: span.start_offset as usize..span.end_offset as usize,
    }
}

/// The span of a filter or test begins with its name and covers its arguments too.
fn leading(name: &str, span: Span) -> Range<usize> {
    span.start_offset as usize..span.start_offset as usize + name.len()
}

/// The span of a field covers the value that it is read from too.
fn trailing(name: &str, span: Span) -> Mention {
    let mut field = mention(name, span);
    field.range.start = field.range.end.saturating_sub(name.len());
    field
}

fn constant(expr: &Expr) -> Option<Mention> {
    match expr {
        Expr::Const(text) => Some(mention(text.value.as_str()?, expr.span())),
        _ => None,
    }
}

fn variable(expr: &Expr) -> Option<Mention> {
    match expr {
        Expr::Var(var) => Some(mention(var.id, var.span())),
        _ => None,
    }
}

impl Outline {
    pub(super) fn of(source: &str, is_expression: bool) -> Self {
        let mut outline = Self::default();
        let read = lint::depth(source, is_expression).and_then(|()| {
            let read = if is_expression {
                parse_expr(source).map(|tree| outline.expr(&tree))
            } else {
                parse(source, INLINE, Default::default()).map(|tree| outline.stmt(&tree))
            };
            read.map_err(|error| lint::syntax(error, source, is_expression))
        });
        outline.unreadable = read.is_err();
        outline.mistakes.extend(read.err());
        outline
    }

    /// The written-out arguments that their filters would refuse. Finding them is slow, so they are not among `mistakes`.
    pub fn wrong_literals(&self) -> impl Iterator<Item = (&Mention, TemplateError)> {
        let wrong = self.literals.iter();
        wrong.filter_map(|(check, text)| Some((text, check(&text.name).err()?)))
    }

    fn judge(&mut self, range: Range<usize>, verdict: impl FnOnce() -> Result<(), TemplateError>) {
        if self.mistakes.len() < MAX_MISTAKES {
            self.mistakes
                .extend(verdict().err().map(|error| error.at(range)));
        }
    }

    fn block(&mut self, body: &[Stmt]) {
        body.iter().for_each(|stmt| self.stmt(stmt));
    }

    fn scoped(&mut self, names: &[&str], inside: impl FnOnce(&mut Self)) {
        let outer = self.locals.len();
        self.locals
            .extend(names.iter().map(|name| (*name).to_owned()));
        inside(self);
        self.locals.truncate(outer);
    }

    fn bind(&mut self, target: &Expr) {
        match target {
            Expr::Var(var) => {
                self.modules.swap_remove(var.id);
                self.locals.insert(var.id.to_owned());
            }
            Expr::List(list) => list.items.iter().for_each(|item| self.bind(item)),
            Expr::Tuple(tuple) => tuple.items.iter().for_each(|item| self.bind(item)),
            other => self.expr(other),
        }
    }

    fn file(&mut self, name: &Expr) -> Option<String> {
        let Some(file) = constant(name) else {
            let computed = TemplateError::saying("a template's name must be written out", None);
            self.judge(mention("", name.span()).range, || Err(computed));
            return None;
        };
        self.templates.push((file.clone(), self.locals.clone()));
        Some(file.name)
    }

    fn macro_body(&mut self, declared: &Macro) {
        self.exprs(&declared.defaults);
        self.scoped(&["caller", "varargs", "kwargs"], |this| {
            declared.args.iter().for_each(|arg| this.bind(arg));
            this.block(&declared.body);
        });
    }

    fn stmt(&mut self, stmt: &Stmt) {
        match stmt {
            Stmt::Template(template) => {
                // A macro may call one that is declared below it.
                for child in &template.children {
                    if let Stmt::Macro(declared) = child {
                        self.locals.insert(declared.name.to_owned());
                    }
                }
                self.block(&template.children);
            }
            Stmt::EmitExpr(emit) => self.expr(&emit.expr),
            Stmt::ForLoop(each) => {
                self.expr(&each.iter);
                self.scoped(&["loop"], |this| {
                    this.bind(&each.target);
                    this.exprs(&each.filter_expr);
                    this.block(&each.body);
                });
                self.block(&each.else_body);
            }
            Stmt::IfCond(branch) => {
                self.expr(&branch.expr);
                self.block(&branch.true_body);
                self.block(&branch.false_body);
            }
            Stmt::WithBlock(with) => self.scoped(&[], |this| {
                for (target, value) in &with.assignments {
                    this.expr(value);
                    this.bind(target);
                }
                this.block(&with.body);
            }),
            Stmt::Set(set) => {
                self.expr(&set.expr);
                self.bind(&set.target);
            }
            Stmt::SetBlock(set) => {
                self.exprs(&set.filter);
                self.block(&set.body);
                self.bind(&set.target);
            }
            Stmt::AutoEscape(escape) => self.block(&escape.body),
            Stmt::FilterBlock(filter) => {
                self.expr(&filter.filter);
                self.block(&filter.body);
            }
            Stmt::Block(block) => self.scoped(&["super"], |this| this.block(&block.body)),
            Stmt::Import(import) => {
                let file = self.file(&import.expr);
                self.bind(&import.name);
                self.modules
                    .extend(variable(&import.name).map(|local| local.name).zip(file));
            }
            Stmt::FromImport(import) => {
                let file = self.file(&import.expr);
                for (name, alias) in &import.names {
                    self.macros.extend(variable(name).zip(file.clone()));
                    self.bind(alias.as_ref().unwrap_or(name));
                }
            }
            Stmt::Extends(extends) => drop(self.file(&extends.name)),
            Stmt::Include(include) => drop(self.file(&include.name)),
            Stmt::Macro(declared) => {
                self.locals.insert(declared.name.to_owned());
                self.macro_body(declared);
            }
            Stmt::CallBlock(block) => {
                self.call(&block.call);
                self.macro_body(&block.macro_decl);
            }
            Stmt::Do(run) => self.call(&run.call),
            Stmt::EmitRaw(_) | Stmt::Continue(_) | Stmt::Break(_) => {}
        }
    }

    fn exprs<'a, 'b: 'a>(&mut self, exprs: impl IntoIterator<Item = &'a Expr<'b>>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn args(&mut self, args: &[CallArg]) {
        for arg in args {
            let (CallArg::Pos(expr)
            | CallArg::Kwarg(_, expr)
            | CallArg::PosSplat(expr)
            | CallArg::KwargSplat(expr)) = arg;
            self.expr(expr);
        }
    }

    fn member(&mut self, of: &Expr, field: Option<Mention>) {
        match of {
            Expr::Var(var) if self.locals.contains(var.id) => self
                .macros
                .extend(field.zip(self.modules.get(var.id).cloned())),
            Expr::Var(var) => self.variables.push((mention(var.id, var.span()), field)),
            other => self.expr(other),
        }
    }

    fn call(&mut self, call: &Call) {
        self.args(&call.args);
        if let Expr::GetAttr(get) = &call.expr {
            match &get.expr {
                // `self.title()` prints a block again.
                Expr::Var(var) if var.id == "self" => return,
                // A local name may be `loop`, or an imported file.
                Expr::Var(var) if self.locals.contains(var.id) => {}
                _ => self.judge(trailing(get.name, get.span()).range, || {
                    Err(lint::method(get.name))
                }),
            }
        }
        self.expr(&call.expr);
    }

    fn filter(&mut self, filter: &Filter, span: Span) {
        let name = filter.name;
        self.exprs(&filter.expr);
        self.judge(leading(name, span), || lint::filter(name));
        self.args(&filter.args);
        for (at, arg) in filter.args.iter().enumerate() {
            let (place, value) = match arg {
                CallArg::Pos(value) => (Argument::At(at), value),
                CallArg::Kwarg(keyword, value) => {
                    self.judge(leading(name, span), || lint::keyword(name, keyword));
                    (Argument::Named(keyword), value)
                }
                _ => break,
            };
            self.literals
                .extend(lint::literal(name, place).zip(constant(value)));
        }
    }

    fn expr(&mut self, expr: &Expr) {
        match expr {
            Expr::Var(_) => self.member(expr, None),
            Expr::Const(_) => {}
            Expr::Slice(slice) => {
                self.expr(&slice.expr);
                self.exprs(
                    [&slice.start, &slice.stop, &slice.step]
                        .into_iter()
                        .flatten(),
                );
            }
            Expr::UnaryOp(op) => self.expr(&op.expr),
            Expr::BinOp(op) => self.exprs([&op.left, &op.right]),
            Expr::Compare(chain) => {
                self.expr(&chain.expr);
                self.exprs(chain.ops.iter().map(|op| &op.expr));
            }
            Expr::IfExpr(choice) => {
                self.exprs([&choice.test_expr, &choice.true_expr]);
                self.exprs(&choice.false_expr);
            }
            Expr::Filter(filter) => self.filter(filter, filter.span()),
            Expr::Test(test) => {
                self.expr(&test.expr);
                self.judge(leading(test.name, test.span()), || lint::test(test.name));
                self.args(&test.args);
            }
            Expr::GetAttr(get) => self.member(&get.expr, Some(trailing(get.name, get.span()))),
            Expr::GetItem(get) => {
                self.member(&get.expr, constant(&get.subscript_expr));
                self.expr(&get.subscript_expr);
            }
            Expr::Call(call) => self.call(call),
            Expr::List(list) => self.exprs(&list.items),
            Expr::Tuple(tuple) => self.exprs(&tuple.items),
            Expr::Map(map) => self.exprs(map.keys.iter().chain(&map.values)),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_sliced_and_reassigned_names_but_no_locals() {
        let source = "{% set rows = rows | sort %}{% for r in rows + more[:n] %}{{ r.id ~ input.x }}{% endfor %}";
        let outline = Outline::of(source, false);
        let names: Vec<_> = outline
            .variables
            .iter()
            .map(|(name, _)| &source[name.range.clone()])
            .collect();
        assert_eq!(names, ["rows", "more", "n", "input"]);
        let field = outline.variables[3].1.as_ref().unwrap();
        assert_eq!(&source[field.range.clone()], "x");
    }
}
