//! The names that a source refers to, read from its syntax tree.
//!
//! minijinja's `undeclared_variables` misses names that are sliced or reassigned, and has no positions.

use std::ops::Range;

use minijinja::machinery::ast::{CallArg, Expr, Macro, Stmt};
use minijinja::machinery::{Span, parse, parse_expr};

use super::TemplateError;
use super::program::INLINE;

/// Filters whose text argument at this position names a filter (`true`) or a test.
const NAMING_FILTERS: [(&str, usize, bool); 5] = [
    ("map", 0, true),
    ("select", 0, false),
    ("reject", 0, false),
    ("selectattr", 1, false),
    ("rejectattr", 1, false),
];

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
    /// Filters.
    pub filters: Vec<Mention>,
    /// Tests.
    pub tests: Vec<Mention>,
    /// Template files, each with the local names that it can see. A computed name is empty.
    pub templates: Vec<(Mention, Vec<String>)>,
    locals: Vec<String>,
}

fn mention(name: &str, span: Span) -> Mention {
    Mention {
        name: name.to_owned(),
        range: span.start_offset as usize..span.end_offset as usize,
    }
}

/// The span of a filter or test begins with its name and covers its arguments too.
fn leading(name: &str, span: Span) -> Mention {
    let start = span.start_offset as usize;
    Mention {
        name: name.to_owned(),
        range: start..start + name.len(),
    }
}

fn constant(expr: &Expr) -> Option<Mention> {
    Some(mention(expr.as_const()?.as_str()?, expr.span()))
}

impl Outline {
    pub(super) fn of_expression(source: &str) -> Result<Self, TemplateError> {
        let mut outline = Self::default();
        outline.expr(&parse_expr(source).map_err(|error| TemplateError::new(&error, INLINE))?);
        Ok(outline)
    }

    /// The outline of a template's text.
    pub fn of_template(source: &str) -> Result<Self, TemplateError> {
        let mut outline = Self::default();
        let tree = parse(source, INLINE, Default::default());
        outline.stmt(&tree.map_err(|error| TemplateError::new(&error, INLINE))?);
        Ok(outline)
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
            Expr::Var(var) => self.locals.push(var.id.to_owned()),
            Expr::List(list) => list.items.iter().for_each(|item| self.bind(item)),
            Expr::Tuple(tuple) => tuple.items.iter().for_each(|item| self.bind(item)),
            other => self.expr(other),
        }
    }

    fn file(&mut self, name: &Expr) {
        let name = constant(name).unwrap_or_else(|| mention("", name.span()));
        self.templates.push((name, self.locals.clone()));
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
            Stmt::Template(template) => self.block(&template.children),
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
                self.file(&import.expr);
                self.bind(&import.name);
            }
            Stmt::FromImport(import) => {
                self.file(&import.expr);
                for (name, alias) in &import.names {
                    self.bind(alias.as_ref().unwrap_or(name));
                }
            }
            Stmt::Extends(extends) => self.file(&extends.name),
            Stmt::Include(include) => self.file(&include.name),
            Stmt::Macro(declared) => {
                self.locals.push(declared.name.to_owned());
                self.macro_body(declared);
            }
            Stmt::CallBlock(block) => {
                self.expr(&block.call.expr);
                self.args(&block.call.args);
                self.macro_body(&block.macro_decl);
            }
            Stmt::Do(run) => {
                self.expr(&run.call.expr);
                self.args(&run.call.args);
            }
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
            Expr::Var(var) if self.locals.iter().any(|local| local == var.id) => {}
            Expr::Var(var) => self.variables.push((mention(var.id, var.span()), field)),
            other => self.expr(other),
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
            Expr::Filter(filter) => {
                self.exprs(&filter.expr);
                self.filters.push(leading(filter.name, filter.span()));
                self.args(&filter.args);
                let naming = NAMING_FILTERS.iter().find(|naming| naming.0 == filter.name);
                if let Some(&(_, position, names_filter)) = naming
                    && let Some(CallArg::Pos(name)) = filter.args.get(position)
                {
                    let names = if names_filter {
                        &mut self.filters
                    } else {
                        &mut self.tests
                    };
                    names.extend(constant(name));
                }
            }
            Expr::Test(test) => {
                self.expr(&test.expr);
                self.tests.push(leading(test.name, test.span()));
                self.args(&test.args);
            }
            Expr::GetAttr(get) => {
                let mut field = mention(get.name, get.span());
                field.range.start = field.range.end.saturating_sub(get.name.len());
                self.member(&get.expr, Some(field));
            }
            Expr::GetItem(get) => {
                self.member(&get.expr, constant(&get.subscript_expr));
                self.expr(&get.subscript_expr);
            }
            Expr::Call(call) => {
                self.expr(&call.expr);
                self.args(&call.args);
            }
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
        let outline = Outline::of_template(source).unwrap();
        let names: Vec<_> = outline
            .variables
            .iter()
            .map(|(name, _)| &source[name.range.clone()])
            .collect();
        assert_eq!(names, ["rows", "more", "n", "input"]);
        let field = outline.variables[3].1.as_ref().unwrap();
        assert_eq!(&source[field.range.clone()], "x");
        assert_eq!(&source[outline.filters[0].range.clone()], "sort");
    }
}
