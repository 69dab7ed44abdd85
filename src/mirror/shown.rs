//! Giving a statement its tables, under their own names, in the connection's temporary schema.
//!
//! Defining a table costs SQLite more than most statements take to run, and undoing a definition
//! makes it forget all that it has compiled. So definitions stay until a statement needs others.
//! Rows are put in for one transaction only. The mirror's own SQL writes `main.` before its tables,
//! because a kit may have tables of the same names.

use std::collections::HashMap;
use std::sync::Arc;

use rusqlite::{Connection, params_from_iter};

use super::lists;
use super::schema::{Cells, Content, Schema, Table, quote};

/// The rows of a table that a statement sees. A table that is not shown is empty.
#[derive(Debug, Clone)]
pub enum Shown {
    /// These lists of a stored table.
    Lists(Vec<i64>),
    /// These rows.
    Rows(Arc<Vec<Cells>>),
}

/// The tables that one connection has defined.
#[derive(Default)]
pub(super) struct Defined {
    schema: Arc<Schema>,
    /// By name, the stored lists that a table shows, and the statements that take it away.
    tables: HashMap<String, (Vec<i64>, String)>,
}

/// The statements that make one table, and those that take it away.
struct Definition {
    create: Vec<String>,
    drop: String,
}

/// The view from which a view with an index is copied. No kit's table has a space in its name.
fn source_of(table: &Table) -> String {
    quote(&format!("{} rows", table.name))
}

impl Definition {
    fn of(connection: &Connection, table: &Table, lists: &[i64]) -> rusqlite::Result<Self> {
        let name = quote(&table.name);
        let view = |name: &str, select: &str| Self {
            create: vec![format!("CREATE TEMP VIEW {name} AS {select}")],
            drop: format!("DROP VIEW temp.{name};"),
        };
        let (mut definition, columns) = match &table.content {
            Content::View(select) if table.index.is_empty() => return Ok(view(&name, select)),
            Content::View(select) => {
                let source = source_of(table);
                (
                    view(&source, select),
                    format!("AS SELECT * FROM {source} LIMIT 0"),
                )
            }
            _ if !lists.is_empty() => {
                let shape = lists::shape(connection, table)?.unwrap_or_default();
                let lists = Vec::from_iter(lists.iter().map(i64::to_string)).join(",");
                // Without `likelihood`, SQLite expects ten rows in a list, and joins by nested scans.
                let select = format!(
                    "SELECT {} FROM main.rows_{shape} WHERE likelihood(_list IN ({lists}), 0.1)",
                    table.column_names()
                );
                return Ok(view(&name, &select));
            }
            _ => {
                let nothing = Self {
                    create: Vec::new(),
                    drop: String::new(),
                };
                (nothing, format!("({})", table.definitions()))
            }
        };
        definition
            .create
            .push(format!("CREATE TEMP TABLE {name} {columns}"));
        definition.create.extend(table.index.iter().map(|column| {
            let index = quote(&format!("{} by {column}", table.name));
            format!("CREATE INDEX temp.{index} ON {name} ({})", quote(column))
        }));
        definition.drop += &format!("DROP TABLE temp.{name};");
        Ok(definition)
    }
}

impl Defined {
    /// Defines `tables` of `schema` so that they can show these rows and no others.
    pub fn define(
        &mut self,
        connection: &mut Connection,
        (schema, tables): (&Arc<Schema>, &[&Arc<Table>]),
        shown: &HashMap<String, Shown>,
    ) -> rusqlite::Result<()> {
        let is_same_kit = Arc::ptr_eq(&self.schema, schema);
        let transaction = connection.transaction()?;
        if !is_same_kit {
            // A compiled statement would still give the old names of its columns.
            transaction.flush_prepared_statement_cache();
            let mut all = self.tables.values();
            all.try_for_each(|(_, drop)| transaction.execute_batch(drop))?;
        }
        let mut made = Vec::new();
        for table in tables {
            let lists = match shown.get(&table.name) {
                Some(Shown::Lists(lists)) => lists.as_slice(),
                _ => &[],
            };
            match self.tables.get(&table.name).filter(|_| is_same_kit) {
                Some((old, _)) if old == lists => continue,
                Some((_, drop)) => transaction.execute_batch(drop)?,
                None => {}
            }
            let new = Definition::of(&transaction, table, lists)?;
            for statement in &new.create {
                transaction.execute(statement, [])?;
            }
            made.push((table.name.clone(), (lists.to_vec(), new.drop)));
        }
        transaction.commit()?;
        if !is_same_kit {
            (self.schema, self.tables) = (schema.clone(), HashMap::new());
        }
        self.tables.extend(made);
        Ok(())
    }
}

/// Puts its rows into a table that is defined, unless it is a view of rows that are stored.
pub(super) fn fill(
    connection: &Connection,
    table: &Table,
    shown: Option<&Shown>,
) -> rusqlite::Result<()> {
    let into = format!("INSERT INTO temp.{}", quote(&table.name));
    match (&table.content, shown) {
        (Content::View(_), _) if !table.index.is_empty() => {
            let sql = format!("{into} SELECT * FROM {}", source_of(table));
            connection.prepare_cached(&sql)?.execute([]).map(drop)
        }
        (_, Some(Shown::Rows(rows))) => {
            let sql = format!("{into} VALUES ({})", table.placeholders());
            let mut insert = connection.prepare_cached(&sql)?;
            rows.iter()
                .try_for_each(|cells| insert.execute(params_from_iter(cells)).map(drop))
        }
        _ => Ok(()),
    }
}
