//! A hole's program as a tree, with its root on the left and one row for each leaf.

use crate::page::card;
use maud::{Markup, html};
use sparrer_lang::{Brain, HoleKind, Node, line_and_column};

/// Past this, a picture tells less than the text does.
const MOST_NODES: usize = 1000;
const ROW: f64 = 24.0;
const GAP: f64 = 22.0;

struct Placed {
    label: String,
    class: &'static str,
    children: Vec<usize>,
    x: f64,
    y: f64,
}

impl Placed {
    fn width(&self) -> f64 {
        14.0 + 7.3 * self.label.chars().count() as f64
    }
}

fn place(brain: &Brain, hole: usize, code: &[Node]) -> Vec<Placed> {
    let (mut placed, mut roots, mut leaves) = (Vec::<Placed>::new(), Vec::new(), 0.0);
    for (&node, label) in code.iter().zip(brain.labels(hole, code)) {
        if let (Node::Field { .. } | Node::Known, Some(owner)) =
            (node, placed.last_mut().filter(|owner| owner.children.is_empty()))
        {
            owner.label += &label;
            continue;
        }
        let children: Vec<usize> = roots.split_off(roots.len() - node.arity());
        let (class, y) = match (children.first(), children.last()) {
            (Some(first), Some(last)) => ("function", (placed[*first].y + placed[*last].y) / 2.0),
            _ => {
                leaves += 1.0;
                (
                    if matches!(node, Node::Literal { .. } | Node::Pi | Node::Truth(_)) {
                        "constant"
                    } else {
                        "sensor"
                    },
                    (leaves - 0.5) * ROW,
                )
            }
        };
        roots.push(placed.len());
        placed.push(Placed { label, class, children, x: 1.0, y });
    }
    for parent in (0..placed.len()).rev() {
        let x = placed[parent].x + placed[parent].width() + GAP;
        placed[parent].children.clone().into_iter().for_each(|child| placed[child].x = x);
    }
    placed
}

/// One for each hole that holds more than a leaf.
pub(crate) fn cards(brain: &Brain) -> Markup {
    html! {
        @for (index, hole) in brain.holes.iter().enumerate() {
            @if let (HoleKind::Expression(_), Some(code)) = (&hole.kind, hole.code.as_ref().filter(|code| code.len() > 1 || brain.holes.len() == 1)) {
                @let caption = format!("The hole on line {}. Arguments run from top to bottom.", line_and_column(&brain.text, hole.inside.start).0);
                (card("Program tree", &caption, draw(brain, index, code)))
            }
        }
    }
}

fn draw(brain: &Brain, hole: usize, code: &[Node]) -> Markup {
    if code.len() > MOST_NODES {
        return html! { p.caption { "This tree has " (code.len()) " nodes, too many to draw; its text is in the champion." } };
    }
    let nodes = place(brain, hole, code);
    let width = nodes.iter().map(|node| node.x + node.width()).fold(0.0, f64::max).ceil() + 1.0;
    let height = nodes.iter().map(|node| node.y).fold(0.0, f64::max) + ROW / 2.0;
    html! {
        svg.tree viewBox={ "0 0 " (width) " " (height) } style={ "max-width:" (width) "px" } role="img" aria-label="Program tree" {
            @for node in &nodes {
                @for child in node.children.iter().map(|child| &nodes[*child]) {
                    @let (from, middle) = (node.x + node.width(), child.x - GAP / 2.0);
                    path d=(format!("M{from:.1} {y}C{middle:.1} {y} {middle:.1} {to} {:.1} {to}", child.x, y = node.y, to = child.y)) {}
                }
            }
            @for node in &nodes {
                g.(node.class) transform=(format!("translate({:.1} {})", node.x, node.y)) {
                    rect y="-10" width=(format!("{:.1}", node.width())) height="20" rx="6" {}
                    text x="7" y="4" { (node.label) }
                }
            }
        }
    }
}
