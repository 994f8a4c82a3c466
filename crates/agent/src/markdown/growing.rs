//! A reply that is still arriving. Only its end is parsed again, so a delta costs the same however
//! long the reply is.

use super::{Node, blocks};

/// The number of blocks at the end that are parsed again. More text can change the last block, and
/// can join it to the one before: `2` becomes `2.`, the next item of a list.
const OPEN_BLOCKS: usize = 2;

#[derive(Default)]
pub struct Growing {
    blocks: Vec<Node>,
    /// The number of blocks that can no longer change.
    settled_blocks: usize,
    /// The length of the text that those blocks stand for.
    settled_bytes: usize,
    /// The definition of a link changes the blocks before and after it, so none ever settles.
    defines_links: bool,
}

impl Growing {
    /// Takes the whole text so far, which must begin with the last one. Gives the blocks at the end
    /// that are outdated, and those that take their place.
    pub fn advance(&mut self, text: &str) -> (Vec<Node>, &[Node]) {
        let first = self.settled_blocks;
        let start = self.settled_bytes;
        let rest = text.get(start..).unwrap_or_default();
        let parsed = blocks(rest);
        self.defines_links |= parsed.defines_links;
        if self.defines_links && start > 0 {
            self.settled_blocks = 0;
            self.settled_bytes = 0;
            return self.advance(text);
        }
        let closed = parsed.starts.len().saturating_sub(OPEN_BLOCKS);
        if closed > 0 && !self.defines_links {
            // The open text begins at the start of a line, as indentation has a meaning.
            let line = rest[..parsed.starts[closed]].rfind(['\n', '\r']).map_or(0, |end| end + 1);
            self.settled_blocks = first + closed;
            self.settled_bytes = start + line;
        }
        let outdated = self.blocks.split_off(first);
        self.blocks.extend(parsed.nodes);
        (outdated, &self.blocks[first..])
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::super::parse;
    use super::*;

    const PIECES: [&str; 26] = [
        "\n",
        "\n",
        "\n\n",
        "\n\n",
        "\r\n",
        "word",
        "é ",
        "1. ",
        "2",
        "- ",
        "> ",
        "# ",
        "```",
        "  ",
        "    ",
        "\t",
        "|a|b|",
        "|-|-|",
        "---",
        "===",
        "**",
        "`",
        "<div>",
        "<!--",
        "[a]",
        ": http://a.test",
    ];

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 2_000,
            rng_seed: RngSeed::Fixed(10),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]
        #[test]
        fn at_every_character_it_shows_what_the_whole_text_would(
            pieces in prop::collection::vec(prop::sample::select(&PIECES[..]), 0..50),
        ) {
            let text = pieces.concat();
            let mut growing = Growing::default();
            let mut shown = Vec::new();
            for end in (1..=text.len()).filter(|&end| text.is_char_boundary(end)) {
                let (outdated, fresh) = growing.advance(&text[..end]);
                prop_assert_eq!(shown.split_off(shown.len() - outdated.len()), outdated);
                shown.extend_from_slice(fresh);
                prop_assert_eq!(&shown, &parse(&text[..end]), "{:?}", &text[..end]);
            }
        }
    }

    #[test]
    fn the_start_of_a_long_reply_is_left_alone() {
        let text = "Some words.\n\n".repeat(100);
        let mut growing = Growing::default();
        growing.advance(&text);
        let (outdated, fresh) = growing.advance(&(text + "More"));
        assert_eq!((outdated.len(), fresh.len()), (2, 3));
    }
}
