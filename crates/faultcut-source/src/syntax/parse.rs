//! Runs tree-sitter, and corrects what it is known to misread.

use std::cell::RefCell;

use rustc_hash::FxHashSet;
use tree_sitter::{Node, Parser, Tree};

use super::expr::connective;
use crate::language::{CPP, Language};

/// How often a text is parsed again after a correction. One correction can uncover another.
const CORRECTIONS: usize = 8;

thread_local! {
    static PARSER: RefCell<Parser> = RefCell::new(Parser::new());
}

pub fn parse(language: &Language, mut text: Vec<u8>) -> Tree {
    let mut tree = parse_once(language, &text);
    for _ in 0..if std::ptr::eq(language, &CPP) { CORRECTIONS } else { 0 } {
        let misread = false_templates(&tree, &text);
        if misread.is_empty() {
            break;
        }
        // `>` binds as `<` does and opens no template. Operators are read from the text as it was.
        misread.into_iter().for_each(|at| text[at] = b'>');
        tree = parse_once(language, &text);
    }
    tree
}

fn parse_once(language: &Language, text: &[u8]) -> Tree {
    PARSER.with_borrow_mut(|parser| {
        parser
            .set_language(&(language.grammar)())
            .expect("the grammars suit the library that they are built with");
        parser.parse(text, None).expect("a parser with a language and no deadline gives a tree")
    })
}

/// A node and everything under it, parents first.
pub fn descendants<'t>(node: Node<'t>) -> impl Iterator<Item = Node<'t>> {
    let mut cursor = Some(node.walk());
    std::iter::from_fn(move || {
        let walk = cursor.as_mut()?;
        let node = walk.node();
        if !walk.goto_first_child() {
            while !walk.goto_next_sibling() {
                if !walk.goto_parent() {
                    cursor = None;
                    break;
                }
            }
        }
        Some(node)
    })
}

/// The offset of each `<` that was taken to open template arguments in text like `a < b || c > (d)`.
///
/// Arguments with a bare `&&` or `||` are believed only of a template that the file declares or that is
/// named like one of the standard library's.
fn false_templates(tree: &Tree, text: &[u8]) -> Vec<usize> {
    let mut templates = FxHashSet::default();
    let mut misread = Vec::new();
    for node in descendants(tree.root_node()) {
        if node.kind() == "template_declaration" {
            templates.extend(template_name(node).map(|name| &text[name.byte_range()]));
        } else if let Some((name, arguments)) = logic_as_arguments(node) {
            let name = &text[name.byte_range()];
            let standard = text[..node.start_byte()].ends_with(b"std::") || name.starts_with(b"enable_if");
            if !standard && !templates.contains(name) {
                misread.push(arguments.start_byte());
            }
        }
    }
    misread
}

fn template_name(declaration: Node) -> Option<Node> {
    let mut node = declaration.named_children(&mut declaration.walk()).last()?;
    while let Some(inner) =
        node.child_by_field_name("declarator").or_else(|| node.child_by_field_name("name"))
    {
        node = inner;
    }
    Some(node)
}

/// The name and arguments of a template whose one argument is an and/or expression.
fn logic_as_arguments(node: Node) -> Option<(Node, Node)> {
    if !matches!(node.kind(), "template_function" | "template_method" | "template_type") {
        return None;
    }
    let arguments = node.child_by_field_name("arguments").filter(|list| list.named_child_count() == 1)?;
    connective(arguments.named_child(0)?.child_by_field_name("operator")?.kind())?;
    Some((node.child_by_field_name("name")?, arguments))
}
