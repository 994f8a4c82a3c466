//! A reply as a tree that is safe to show: it has no HTML, loads nothing, and hides no address.

mod growing;

use pulldown_cmark::{Event, Options, Parser, Tag};

pub use self::growing::Growing;

/// Deeper nesting is flattened, so that no reply can exhaust the stack.
const MAX_DEPTH: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Text(String),
    /// A web or mail address, which is also its own label.
    Link(String),
    Element(Kind, Vec<Node>),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Paragraph,
    Heading,
    Quote,
    CodeBlock,
    Rule,
    Bullets,
    /// A numbered list, with the number of its first item.
    Numbers(u64),
    Item,
    Table,
    Row,
    HeaderCell,
    Cell,
    Code,
    Emphasis,
    Strong,
    Struck,
    Span,
}

/// The address of a link or an image, as it is shown.
struct Address {
    text: String,
    is_clickable: bool,
}

/// An element whose end has not been read yet.
struct OpenElement {
    kind: Kind,
    children: Vec<Node>,
    is_header_row: bool,
    address: Option<Address>,
}

impl OpenElement {
    fn new(kind: Kind) -> Self {
        Self { kind, children: Vec::new(), is_header_row: false, address: None }
    }

    fn push(&mut self, node: Node) {
        match (self.children.last_mut(), node) {
            (Some(Node::Text(last)), Node::Text(text)) => last.push_str(&text),
            (_, node) => self.children.push(node),
        }
    }

    fn start(&self, tag: Tag) -> Self {
        Self::new(match tag {
            Tag::Paragraph | Tag::HtmlBlock => Kind::Paragraph,
            Tag::Heading { .. } => Kind::Heading,
            Tag::BlockQuote(_) => Kind::Quote,
            Tag::CodeBlock(_) => Kind::CodeBlock,
            Tag::List(first) => first.map_or(Kind::Bullets, Kind::Numbers),
            Tag::Item => Kind::Item,
            Tag::Table(_) => Kind::Table,
            Tag::TableHead => return Self { is_header_row: true, ..Self::new(Kind::Row) },
            Tag::TableRow => Kind::Row,
            Tag::TableCell if self.is_header_row => Kind::HeaderCell,
            Tag::TableCell => Kind::Cell,
            Tag::Emphasis => Kind::Emphasis,
            Tag::Strong => Kind::Strong,
            Tag::Strikethrough => Kind::Struck,
            Tag::Link { dest_url, .. } => {
                return Self {
                    address: Some(Address {
                        text: dest_url.to_string(),
                        is_clickable: is_plain_address(&dest_url),
                    }),
                    ..Self::new(Kind::Span)
                };
            }
            Tag::Image { dest_url, .. } => {
                return Self {
                    address: Some(Address {
                        text: format!("image not loaded: {dest_url}"),
                        is_clickable: false,
                    }),
                    ..Self::new(Kind::Span)
                };
            }
            _ => Kind::Span,
        })
    }

    fn close(mut self) -> Node {
        if let Some(Address { text, is_clickable }) = self.address.take() {
            let is_own_label = self.children == [Node::Text(text.clone())];
            let address = if is_clickable { Node::Link(text) } else { Node::Text(text) };
            if is_own_label {
                return address;
            }
            self.push(Node::Text(" (".into()));
            self.push(address);
            self.push(Node::Text(")".into()));
        }
        Node::Element(self.kind, self.children)
    }
}

/// Whether an address reads as where it leads: it has no look-alike letters, and no user name that
/// passes for the server.
fn is_plain_address(address: &str) -> bool {
    let web = address.strip_prefix("https://").or_else(|| address.strip_prefix("http://"));
    let is_honest = web.is_some_and(|rest| {
        rest.split('/')
            .next()
            .is_some_and(|server| !server.is_empty() && !server.contains(['@', '\\']))
    });
    (is_honest || address.starts_with("mailto:"))
        && address.bytes().all(|byte| byte.is_ascii_graphic())
}

pub fn parse(markdown: &str) -> Vec<Node> {
    blocks(markdown).nodes
}

/// The words alone, for reading aloud.
pub fn plain(markdown: &str) -> String {
    fn words(node: &Node) -> String {
        match node {
            Node::Text(text) | Node::Link(text) => text.clone(),
            Node::Element(
                Kind::Code | Kind::Emphasis | Kind::Strong | Kind::Struck | Kind::Span,
                children,
            ) => children.iter().map(words).collect(),
            Node::Element(_, children) => {
                format!(" {} ", String::from_iter(children.iter().map(words)))
            }
        }
    }
    Vec::from_iter(String::from_iter(parse(markdown).iter().map(words)).split_whitespace())
        .join(" ")
}

struct Blocks {
    nodes: Vec<Node>,
    /// Where each of them begins in the text.
    starts: Vec<usize>,
    defines_links: bool,
}

fn blocks(markdown: &str) -> Blocks {
    let parser = Parser::new_ext(markdown, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH);
    let defines_links = parser.reference_definitions().iter().next().is_some();
    let mut starts = Vec::new();
    let mut current = OpenElement::new(Kind::Span);
    let mut outer = Vec::new();
    let mut flattened = 0_usize;
    for (event, range) in parser.into_offset_iter() {
        if outer.is_empty() {
            starts.push(range.start);
        }
        match event {
            Event::Start(_) if outer.len() == MAX_DEPTH => flattened += 1,
            Event::End(_) if flattened > 0 => flattened -= 1,
            Event::Start(tag) => {
                let inner = current.start(tag);
                outer.push(std::mem::replace(&mut current, inner));
            }
            Event::End(_) => {
                let Some(parent) = outer.pop() else { continue };
                let node = std::mem::replace(&mut current, parent).close();
                current.push(node);
            }
            Event::Text(text) | Event::Html(text) | Event::InlineHtml(text) => {
                current.push(Node::Text(text.into_string()))
            }
            Event::Code(code) => {
                current.push(Node::Element(Kind::Code, vec![Node::Text(code.into_string())]))
            }
            Event::SoftBreak | Event::HardBreak => current.push(Node::Text("\n".into())),
            Event::Rule => current.push(Node::Element(Kind::Rule, Vec::new())),
            _ => {}
        }
    }
    Blocks { nodes: current.children, starts, defines_links }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn outline(nodes: &[Node]) -> String {
        let one = |node: &Node| match node {
            Node::Text(text) => text.clone(),
            Node::Link(address) => format!("<{address}>"),
            Node::Element(Kind::Span | Kind::Paragraph, children) => outline(children),
            Node::Element(kind, children) => format!("{kind:?}[{}]", outline(children)),
        };
        nodes.iter().map(one).collect()
    }

    #[test]
    fn nothing_loads_and_no_address_hides() {
        for (markdown, expected) in [
            ("[bank](https://a.test/x)", "bank (<https://a.test/x>)"),
            ("<https://a.test>", "<https://a.test>"),
            ("![logo](https://a.test/?d=1)", "logo (image not loaded: https://a.test/?d=1)"),
            ("[x](javascript:alert(1))", "x (javascript:alert(1))"),
            ("[x](https://bank.test@a.test)", "x (https://bank.test@a.test)"),
            ("a <img src=x> **b**", "a <img src=x> Strong[b]"),
            ("|h|\n|-|\n|`c`|", "Table[Row[HeaderCell[h]]Row[Cell[Code[c]]]]"),
        ] {
            assert_eq!(outline(&parse(markdown)), expected);
        }
    }

    #[test]
    fn read_aloud_it_has_no_marks() {
        assert_eq!(plain("# Done\nI un**did** `A1`:\n- one\n- two"), "Done I undid A1: one two");
    }

    #[test]
    fn deep_nesting_is_flattened_and_keeps_its_text() {
        let flat = outline(&parse(&format!("{} deep", ">".repeat(50_000))));
        assert_eq!(flat, format!("{}deep{}", "Quote[".repeat(MAX_DEPTH), "]".repeat(MAX_DEPTH)));
    }
}
