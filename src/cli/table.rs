//! Rows as a table that fits a terminal, in colour unless `NO_COLOR` is set.

use console::{Alignment, Style, measure_text_width, pad_str};
use serde_json::Value;

use super::csv::plain;
use crate::text::one_line;

const GAP: &str = "  ";
/// No column is cut to less than this.
const NARROWEST: usize = 10;
/// The last column, such as a title, is what people read, so it may be this many times as wide as another.
const LAST_COLUMN_WEIGHT: usize = 3;

struct Column {
    /// The heading, and then a cell for each row.
    cells: Vec<String>,
    width: usize,
}

/// The fields `names` of `rows`, under a heading, in lines no wider than `width`.
pub fn render(rows: &[Value], names: &[String], width: usize) -> String {
    let mut columns: Vec<_> = names.iter().filter_map(|name| column(rows, name)).collect();
    fit(&mut columns, width);
    let mut table = String::new();
    for line in 0..=rows.len() {
        let cells = columns.iter().enumerate().map(|(index, column)| {
            let text = column.cells.get(line).map_or("", String::as_str);
            let is_cut = measure_text_width(text) > column.width;
            let text = pad_str(text, column.width, Alignment::Left, is_cut.then_some("…"));
            let style = match (line, index) {
                (0, _) => Style::new().bold(),
                (_, 0) => Style::new().cyan(),
                _ => Style::new(),
            };
            // A cut before a wide character can leave the cell one short.
            let padding = column
                .width
                .saturating_sub(measure_text_width(text.trim_end()));
            format!("{}{:padding$}", style.apply_to(text.trim_end()), "")
        });
        table.push_str(cells.collect::<Vec<_>>().join(GAP).trim_end());
        table.push('\n');
    }
    table
}

/// `None` if no row has a value for it.
fn column(rows: &[Value], name: &str) -> Option<Column> {
    let values = rows
        .iter()
        .map(|row| row.get(name).map(plain).unwrap_or_default());
    let cells = [name.replace('_', " ").to_uppercase()]
        .into_iter()
        .chain(values);
    let cells: Vec<_> = cells.map(|cell| one_line(&cell).into_owned()).collect();
    let width = cells.iter().map(|cell| measure_text_width(cell)).max()?;
    let has_values = cells.iter().skip(1).any(|cell| !cell.is_empty());
    has_values.then_some(Column { cells, width })
}

/// Narrows the widest columns until all fit, and then drops columns. The first, which names the row, is cut last.
fn fit(columns: &mut Vec<Column>, width: usize) {
    let total = |columns: &[Column]| {
        let widths = columns.iter().map(|column| column.width + GAP.len());
        widths.sum::<usize>().saturating_sub(GAP.len())
    };
    for column in columns.iter_mut() {
        column.width = column.width.min(width);
    }
    while total(columns) > width {
        let last = columns.len() - 1;
        let cuttable = columns.iter_mut().enumerate().skip(1);
        let widest = cuttable
            .filter(|(_, column)| column.width > NARROWEST)
            .max_by_key(|(index, column)| match *index == last {
                true => column.width / LAST_COLUMN_WEIGHT,
                false => column.width,
            });
        match widest {
            Some((_, column)) => column.width -= 1,
            None => drop(columns.remove((last - 1).max(1))),
        }
    }
}

#[cfg(test)]
mod tests {
    use console::strip_ansi_codes;
    use serde_json::json;

    use super::*;

    fn table(width: usize) -> String {
        let rows = [
            json!({"key": "A-1", "due": null, "people": ["maya", "alexandra"], "title": "結帳金額在使用優惠券後變成負數"}),
            json!({"key": "ACME-130", "due": null, "people": [], "title": "Two\nlines\u{1b}[2J"}),
        ];
        let names = ["key", "due", "people", "title"].map(str::to_owned);
        strip_ansi_codes(&render(&rows, &names, width)).into_owned()
    }

    #[test]
    fn columns_line_up_and_empty_ones_are_left_out() {
        assert_eq!(
            table(80),
            "KEY       PEOPLE           TITLE\n\
             A-1       maya, alexandra  結帳金額在使用優惠券後變成負數\n\
             ACME-130                   Two lines [2J\n"
        );
    }

    #[test]
    fn no_line_is_wider_than_the_terminal() {
        for width in 1..60 {
            let table = table(width);
            assert!(
                table.lines().all(|line| measure_text_width(line) <= width),
                "{table}"
            );
            assert!(width < 8 || table.contains("ACME-130"));
        }
    }
}
