//! Reads trees as DEAP prints them, and in ECJ's Lisp, C and machine forms.

use sparrer_lang::{Diagnostic, Span, limits};

pub type Parsed<T> = Result<T, Diagnostic>;

/// Half of a brain's, since a translation adds brackets of its own.
const DEEPEST: usize = limits::NESTING / 2;
const MOST_TREES: usize = 256;

#[derive(Debug)]
pub struct Tree {
    /// A function's or a terminal's name, or a constant.
    pub word: String,
    pub span: Span,
    pub children: Vec<Tree>,
    depth: usize,
}

/// One tree after another, each ending its line. A label before one, as in `Best individual: add(x, 1)`, is passed over.
pub fn listed_trees(text: &str) -> Parsed<Vec<Tree>> {
    let (mut reader, mut trees) = (Reader { text, at: 0 }, Vec::new());
    while trees.is_empty() || reader.peek().is_some() {
        if !trees.is_empty() && !reader.is_at_line_end() {
            return Err(reader.expected("the end of the line"));
        }
        let rest = text[reader.at..].trim_start();
        let label = rest.split_once(':').filter(|(label, tree)| {
            let is_call = tree.trim_start().split(['\n', '\r']).next().is_some_and(|line| line.contains('('));
            is_call && label.chars().all(|c| c.is_alphanumeric() || c == ' ')
        });
        reader.at = label.map_or(reader.at, |(_, tree)| text.len() - tree.len());
        trees.push(reader.tree()?);
        check_count(trees.len(), trees[trees.len() - 1].span.start)?;
    }
    Ok(trees)
}

/// The tree at the start of this part of the text. Whatever follows it is free text.
pub fn tree_in(text: &str, part: Span) -> Parsed<Tree> {
    Reader { text: &text[..part.end], at: part.start }.tree()
}

/// Without comments or quotes. Every position stays.
pub fn bare(text: &str) -> String {
    without_quotes(without_comments(text))
}

pub fn check_count(trees: usize, at: usize) -> Parsed<()> {
    let error =
        || Diagnostic::at(Span::new(at, at), format!("an individual may have at most {MOST_TREES} trees"));
    if trees > MOST_TREES { Err(error()) } else { Ok(()) }
}

fn without_comments(text: &str) -> String {
    let blanked = text.split_inclusive(['\n', '\r']).map(|line| {
        let length = if line.trim_start().starts_with('#') { line.trim_end().len() } else { 0 };
        " ".repeat(length) + &line[length..]
    });
    blanked.collect()
}

/// Python shows a tree's text in quotes, and a spreadsheet saves it so.
fn without_quotes(text: String) -> String {
    let inner = text.trim();
    let quote = ['"', '\''].into_iter().find(|quote| inner.starts_with(*quote) && inner.ends_with(*quote));
    quote.map_or(text.clone(), |quote| text.replace(quote, " "))
}

#[derive(Clone, Copy)]
struct Reader<'a> {
    text: &'a str,
    at: usize,
}

impl<'a> Reader<'a> {
    /// A bracket, a comma or a word.
    fn peek(&self) -> Option<(&'a str, Span)> {
        let rest = self.text[self.at..].trim_start();
        let length = match rest.chars().next()? {
            '(' | ')' | ',' => 1,
            _ => rest.find(|c: char| c.is_whitespace() || "(),".contains(c)).unwrap_or(rest.len()),
        };
        let start = self.text.len() - rest.len();
        Some((&rest[..length], Span::new(start, start + length)))
    }

    fn eat(&mut self, wanted: &str) -> bool {
        self.peek().filter(|(token, _)| *token == wanted).inspect(|(_, span)| self.at = span.end).is_some()
    }

    fn expected(&self, what: &str) -> Diagnostic {
        let (found, span) = self
            .peek()
            .map_or(("the end of the text".into(), Span::new(self.at, self.at)), |(token, span)| {
                (format!("`{}`", token.chars().take(40).collect::<String>()), span)
            });
        Diagnostic::at(span, format!("expected {what}, found {found}"))
    }

    fn leaf(&mut self) -> Parsed<Tree> {
        let (word, span) = self
            .peek()
            .filter(|(token, _)| !["(", ")", ","].contains(token))
            .ok_or_else(|| self.expected("a name or a number"))?;
        self.at = span.end;
        Ok(Tree { word: word.into(), span, children: Vec::new(), depth: 1 })
    }

    /// Both Lisp and an infix tree can begin with a bracket, but only in Lisp does its partner end the tree.
    fn tree(&mut self) -> Parsed<Tree> {
        let (mut as_lisp, mut as_calls) = (*self, *self);
        let lisp = as_lisp.lisp(0);
        if self.peek().is_some_and(|(token, _)| token == "(") && (lisp.is_err() || as_lisp.is_at_line_end()) {
            // An infix tree that begins with a bracket fails as Lisp, as a broken Lisp tree does.
            let calls = if lisp.is_err() {
                as_calls.infix(0).ok().filter(|_| as_calls.is_at_line_end())
            } else {
                None
            };
            *self = if calls.is_some() { as_calls } else { as_lisp };
            return calls.map_or(lisp, Ok);
        }
        self.infix(0)
    }

    fn is_at_line_end(&self) -> bool {
        self.peek().is_none_or(|(_, next)| self.text[self.at..next.start].contains(['\n', '\r']))
    }

    fn lisp(&mut self, depth: usize) -> Parsed<Tree> {
        self.check_depth(depth)?;
        if !self.eat("(") {
            return self.leaf();
        }
        let mut tree = self.leaf()?;
        while !self.eat(")") {
            if self.peek().is_none() {
                return Err(self.expected("`)`").label(tree.span, "this is still open"));
            }
            tree.adopt(self.lisp(depth + 1)?)?;
        }
        Ok(tree)
    }

    /// ECJ puts every nested infix in brackets, so there is no precedence.
    fn infix(&mut self, depth: usize) -> Parsed<Tree> {
        let left = self.operand(depth)?;
        if (depth == 0 && self.is_at_line_end())
            || self.peek().is_none_or(|(token, _)| [")", ","].contains(&token))
        {
            return Ok(left);
        }
        let mut tree = self.leaf()?;
        tree.adopt(left)?;
        tree.adopt(self.operand(depth)?)?;
        Ok(tree)
    }

    fn operand(&mut self, depth: usize) -> Parsed<Tree> {
        self.check_depth(depth)?;
        if self.eat("(") {
            let tree = self.infix(depth + 1)?;
            return if self.eat(")") { Ok(tree) } else { Err(self.expected("`)`")) };
        }
        let mut tree = self.leaf()?;
        // With a space before it, the bracket would belong to an infix's right side.
        if self.text[self.at..].starts_with('(') && self.eat("(") && !self.eat(")") {
            loop {
                tree.adopt(self.infix(depth + 1)?)?;
                if self.eat(")") {
                    break;
                } else if !self.eat(",") {
                    return Err(self.expected("`,` or `)`").label(tree.span, "this is still open"));
                }
            }
        }
        Ok(tree)
    }

    fn check_depth(&self, depth: usize) -> Parsed<()> {
        if depth > DEEPEST { Err(too_deep(Span::new(self.at, self.at))) } else { Ok(()) }
    }
}

fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::at(span, format!("a tree may be at most {DEEPEST} deep"))
}

impl Tree {
    fn adopt(&mut self, child: Tree) -> Parsed<()> {
        self.depth = self.depth.max(child.depth + 1);
        self.children.push(child);
        if self.depth > DEEPEST { Err(too_deep(self.span)) } else { Ok(()) }
    }

    pub fn calls(&self, is_meant: &dyn Fn(&str) -> bool) -> bool {
        is_meant(&self.word) || self.children.iter().any(|child| child.calls(is_meant))
    }

    /// Its value, if it is a number as Python or Java prints one, or ECJ's stored constant.
    pub fn constant(&self) -> Option<f64> {
        match &self.children[..] {
            [inner] if self.word.starts_with("np.float") || self.word.starts_with("np.int") => {
                inner.constant()
            }
            [] => match self.word.split_once("[d").and_then(|(_, rest)| rest.split_once('|')) {
                Some((bits, _)) => bits.parse::<i64>().ok().map(|bits| f64::from_bits(bits as u64)),
                None => self.word.replace('−', "-").parse().ok(),
            },
            _ => None,
        }
    }
}
