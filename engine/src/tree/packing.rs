//! A compact byte form of a [`Tree`]. Stored boards use it, so it must never change.
//!
//! The root's level, as a byte. Then for each level from the leaves up: how many nodes it has, and those nodes, which
//! are numbered from 1. A leaf is a word with a bit per nonzero row, and those rows. A branch is its children's
//! numbers, with 0 for empty space. The top level has the root, or nothing. Words are 32 bits, little-endian.

use super::Tree;
use super::counted::CountedNodes;
use super::node::{GrowingNodes, Id, LEAF_SIDE, MAX_ROOT_LEVEL, MIN_ROOT_LEVEL, Root, TILE_LEVEL};
use crate::UnpackError;
use crate::geometry::set_bits;

pub(super) fn pack(nodes: &CountedNodes, level: usize) -> Vec<u8> {
    let mut bytes = vec![level as u8];
    let mut put = |word: u32| bytes.extend_from_slice(&word.to_le_bytes());
    put(nodes.leaves.len() as u32 - 1);
    for (leaf, _) in &nodes.leaves[1..] {
        put(leaf.iter().rfold(0, |present, row| present << 1 | u32::from(*row != 0)));
        leaf.iter().copied().filter(|row| *row != 0).for_each(&mut put);
    }
    for branches in &nodes.levels[TILE_LEVEL..=level] {
        put(branches.len() as u32 - 1);
        branches[1..].iter().flat_map(|branch| branch.quad).for_each(&mut put);
    }
    bytes
}

pub(super) fn unpack(bytes: &[u8]) -> Result<Tree, UnpackError> {
    let (level, rest) = bytes.split_first().ok_or(UnpackError)?;
    let (level, (words, [])) = (usize::from(*level), rest.as_chunks()) else { return Err(UnpackError) };
    if !(MIN_ROOT_LEVEL..=MAX_ROOT_LEVEL).contains(&level) {
        return Err(UnpackError);
    }
    let mut words = words.iter();
    let mut take = || words.next().map(|word| u32::from_le_bytes(*word)).ok_or(UnpackError);
    let (mut nodes, mut count) = (CountedNodes::up_to(level), take()?);
    for id in 1..=count {
        let mut leaf = [0; LEAF_SIDE];
        for y in set_bits(take()?.into()) {
            leaf[y] = take()?;
        }
        if nodes.add_leaf(&leaf) != id {
            return Err(UnpackError);
        }
    }
    for level in TILE_LEVEL..=level {
        let last_child: Id = std::mem::replace(&mut count, take()?);
        for id in 1..=count {
            let quad = [take()?, take()?, take()?, take()?];
            if quad.iter().any(|child| *child > last_child) || nodes.add_branch(level, quad) != id {
                return Err(UnpackError);
            }
        }
    }
    if count > 1 || take().is_ok() {
        return Err(UnpackError);
    }
    Ok(Tree::of(nodes, Root { level, id: count }))
}
