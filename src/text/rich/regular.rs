//! Rewriting the two constructs that neither the editor nor Markdown has, as the editor would.

use dom_query::{Document, NodeRef};

use super::{dom, html};

/// Moves each caption above its table, and divides each list that mixes tasks with other items.
pub(super) fn regularize(document: &Document) {
    for node in dom::elements(&document.html_root()) {
        match (&*dom::name(&node), node.parent()) {
            ("caption", Some(table)) if table.has_name("table") => {
                node.rename("div");
                table.insert_before(&node);
            }
            ("ul" | "ol", _) => divide(node),
            _ => {}
        }
    }
}

fn divide(first: NodeRef) {
    let mut list = first;
    let mut holds_tasks = None;
    for child in first.children() {
        if child.has_name("li") {
            let is_task = html::ticked(&child).is_some();
            if holds_tasks.replace(is_task) == Some(!is_task) {
                let next = first.tree.new_element(&dom::name(&first));
                list.insert_after(&next);
                list = next;
            }
        }
        if list.id != first.id {
            list.append_child(&child);
        }
    }
}
