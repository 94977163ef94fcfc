//! Alan Hensel's letters for the ways in which so many of the eight neighbours can lie.

use std::sync::LazyLock;

use super::table::{Block, CENTRE, FULL, Neighbourhood, bit_at};

const N: Block = bit_at(0, -1);
const NE: Block = bit_at(1, -1);
const E: Block = bit_at(1, 0);
const SE: Block = bit_at(1, 1);
const S: Block = bit_at(0, 1);
const SW: Block = bit_at(-1, 1);
const W: Block = bit_at(-1, 0);
const NW: Block = bit_at(-1, -1);

/// One way round for each, up to four neighbours. More have the letter of the neighbours that they lack.
#[rustfmt::skip]
const EXAMPLES: [(char, Block); 31] = [
    ('c', NE), ('e', N),
    ('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW),
    ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', NW | N | NE), ('j', N | NE | W),
    ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW), ('r', N | NE | S), ('y', N | SE | SW),
    ('a', N | NE | E | SE), ('c', NE | SE | SW | NW), ('e', N | E | S | W), ('i', N | NE | SE | S),
    ('j', N | NE | S | W), ('k', N | NE | SE | W), ('n', NW | N | NE | SE), ('q', N | NE | E | SW),
    ('r', N | NE | E | S), ('t', NW | N | NE | S), ('w', N | NE | SW | W), ('y', N | NE | SE | SW),
    ('z', N | NE | S | SW),
];

/// The letters that may follow a count, in alphabetical order, each with a block that has it.
pub(super) fn letters_of(count: u32) -> impl Iterator<Item = (char, Block)> {
    let examples = EXAMPLES.into_iter().filter(move |(_, block)| block.count_ones() == count.min(8 - count));
    examples.map(move |(letter, block)| (letter, if count > 4 { block ^ FULL ^ CENTRE } else { block }))
}

/// `None` for no neighbours, and for all eight.
pub(super) fn letter_of(block: Block) -> Option<char> {
    static LETTERS: LazyLock<[Option<char>; 512]> = LazyLock::new(|| {
        let mut letters = [None; 512];
        for (letter, example) in (1..8).flat_map(letters_of) {
            for symmetry in Neighbourhood::Moore.symmetries() {
                letters[usize::from(symmetry.apply_to_block(example))] = Some(letter);
            }
        }
        letters
    });
    LETTERS[usize::from(block & Neighbourhood::Moore.mask())]
}
