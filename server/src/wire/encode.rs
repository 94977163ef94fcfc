//! Bringing a connection from the picture that it was last sent to the newest one.
//!
//! Joining, panning and lagging are all this one path. Connections at the same point share whole messages;
//! the others still share each tile's bytes.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use lifeboard_engine::{Rect, Rows, TileKey};
use lifeboard_protocol::packed::{Base, Header, TileChange};
use lifeboard_protocol::{Area, Patch, population_fields};
use parking_lot::Mutex;
use rustc_hash::FxHashMap;
use tokio_tungstenite::tungstenite::protocol::frame::coding::{Data, OpCode};

use super::framing::{MAX_MESSAGE_BYTES, framed};
use super::picture::{Moment, Picture, PictureTile};
use crate::area::area_of;
use crate::memory::{MemoryBudget, Purpose};

/// A message is closed once it is this long. What is left is more than any one tile takes.
const FULL_MESSAGE_BYTES: usize = MAX_MESSAGE_BYTES - (128 << 10);
const MAX_SHARED_MESSAGES: usize = 256;
const MAX_SHARED_BYTES: usize = 16 << 20;
const MAX_SHARED_TILE_ENCODINGS: usize = 4;
/// A shorter message is part of what a connection is counted as.
const SMALLEST_COUNTED_BYTES: usize = 16 << 10;
/// A frame of more tiles than this takes over a millisecond to encode.
const QUICK_TILES: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Encoding {
    Json,
    Packed,
}

/// What a connection wants to see, and how.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Subscription {
    /// Counted in tiles, and not clipped to the board.
    pub span: Rect,
    /// Whether it reaches out of the home area of a board with no end. If not, it gets frames as for a board of that size, which is
    /// all that a client from before the plane can read.
    pub leaves_home: bool,
    pub encoding: Encoding,
    pub owners: bool,
    pub states: bool,
}

impl Subscription {
    /// What its patches are clipped to.
    fn board(self, picture: &Picture) -> Rect {
        if self.leaves_home { picture.space.rect() } else { picture.space.home().rect() }
    }
}

type Messages = Arc<[Bytes]>;

/// A subscription, and the ids of the pictures that a message builds on.
type MessageKey = (Subscription, [u64; 2]);

/// A picture, with the messages that have been made of it.
pub(crate) struct SharedPicture {
    picture: Arc<Picture>,
    messages: Mutex<FxHashMap<MessageKey, Arc<OnceLock<Messages>>>>,
    encoded_bytes: AtomicUsize,
    budget: Arc<MemoryBudget>,
}

impl SharedPicture {
    pub(super) fn new(picture: Picture, budget: &Arc<MemoryBudget>) -> Self {
        let (picture, budget) = (Arc::new(picture), Arc::clone(budget));
        Self { picture, messages: Mutex::default(), encoded_bytes: 0.into(), budget }
    }

    pub(super) fn picture(&self) -> &Picture {
        &self.picture
    }

    pub(super) fn seq(&self) -> u64 {
        self.picture.moment.seq
    }
}

/// The last two pictures that a connection was sent, latest first. With none, it needs a snapshot.
#[derive(Clone, Default)]
pub(crate) struct SentPictures([Option<Arc<Picture>>; 2]);

impl SentPictures {
    pub(crate) fn is_current(&self, shared: &SharedPicture) -> bool {
        self.0[0].as_ref().is_some_and(|last| last.moment.seq == shared.picture.moment.seq)
    }

    /// The messages that bring the connection up to a picture.
    pub(crate) fn messages(&self, shared: &SharedPicture, subscription: Subscription) -> Messages {
        let (subscription, bases, slot) = self.look_up(shared, subscription);
        Arc::clone(slot.get_or_init(|| {
            let kinds = [if bases[0].is_some() { "diff" } else { "snapshot" }, "diff"];
            let opcode =
                OpCode::Data(if subscription.encoding == Encoding::Json { Data::Text } else { Data::Binary });
            let messages = encode(&shared.picture, bases, subscription, kinds);
            shared.encoded_bytes.fetch_add(messages.iter().map(Vec::len).sum(), Relaxed);
            let counted = |message: Bytes| match message.len() < SMALLEST_COUNTED_BYTES {
                true => message,
                false => shared.budget.claim(Purpose::Looking).attach(message),
            };
            messages.into_iter().map(|message| counted(framed(opcode, &message))).collect()
        }))
    }

    /// As [`Self::messages`], unless that would take long enough to hold up other connections.
    pub(crate) fn quick_messages(
        &self,
        shared: &SharedPicture,
        subscription: Subscription,
    ) -> Option<Messages> {
        let (subscription, bases, slot) = self.look_up(shared, subscription);
        let tiles = bases[0].map_or(0, Picture::tile_count).max(shared.picture.tile_count());
        let is_quick = tiles.min((subscription.span.w * subscription.span.h) as usize) <= QUICK_TILES;
        slot.get().cloned().or_else(|| is_quick.then(|| self.messages(shared, subscription)))
    }

    fn look_up(
        &self,
        shared: &SharedPicture,
        mut subscription: Subscription,
    ) -> (Subscription, [Option<&Picture>; 2], Arc<OnceLock<Messages>>) {
        subscription.span = subscription.span.intersection(subscription.board(&shared.picture).in_tiles());
        let [last, before_last] = self.0.each_ref().map(Option::as_deref);
        let bases = [last, before_last.filter(|_| subscription.encoding == Encoding::Packed)];
        let key = (subscription, bases.map(|base| base.map_or(0, |base| base.id)));
        let mut messages = shared.messages.lock();
        let has_room =
            messages.len() < MAX_SHARED_MESSAGES && shared.encoded_bytes.load(Relaxed) < MAX_SHARED_BYTES;
        let slot = match has_room {
            true => Arc::clone(messages.entry(key).or_default()),
            false => messages.get(&key).cloned().unwrap_or_default(),
        };
        (subscription, bases, slot)
    }

    pub(crate) fn advance_to(&mut self, shared: &SharedPicture) {
        self.0[1] = self.0[0].replace(Arc::clone(&shared.picture));
    }
}

/// A whole picture as `past` events.
pub(super) fn past_messages(picture: &Picture, span: Rect, (owners, states): (bool, bool)) -> Vec<Vec<u8>> {
    let subscription = Subscription {
        span,
        leaves_home: picture.space.is_endless(),
        encoding: Encoding::Json,
        owners,
        states,
    };
    encode(picture, [None, None], subscription, ["past", "past"])
}

/// `kinds` are the `type` of the first message and of the rest.
fn encode(
    picture: &Picture,
    bases: [Option<&Picture>; 2],
    subscription: Subscription,
    kinds: [&str; 2],
) -> Vec<Vec<u8>> {
    let [mut now, mut last, mut before_last] = [Some(picture), bases[0], bases[1]].map(|picture| {
        picture.into_iter().flat_map(|picture| picture.tiles_in(subscription.span)).peekable()
    });
    let (board, mut bodies) = (subscription.board(picture), Vec::new());
    let mut body = Vec::new();
    while let Some(key) = [now.peek(), last.peek()].into_iter().flatten().map(|tile| tile.key).min() {
        while before_last.next_if(|tile| tile.key < key).is_some() {}
        let [now, last, before_last] =
            [&mut now, &mut last, &mut before_last].map(|tiles| tiles.next_if(|tile| tile.key == key));
        let same = |(now, last): (&PictureTile, &PictureTile)| {
            now.id == last.id
                || now.rows == last.rows
                    && (!subscription.owners || now.owners == last.owners)
                    && (!subscription.states || now.states == last.states)
        };
        if now.zip(last).is_some_and(same) {
            continue;
        }
        if body.len() > FULL_MESSAGE_BYTES {
            bodies.push(std::mem::take(&mut body));
        }
        if subscription.encoding == Encoding::Json && !body.is_empty() {
            body.push(b',');
        }
        // The client's prior copy of a tile is the picture before last only if the last frame named the tile.
        let prior = (bases[1].is_some() && rows_of(before_last) != rows_of(last)).then_some(before_last);
        let is_clipped = picture.space.is_endless() && !board.covers(key.rect());
        TileUpdate { key, board, is_clipped, now, last, prior, subscription }.append_to(&mut body);
    }
    bodies.push(body);

    let count = bodies.len();
    let wrap = |(index, body): (usize, Vec<u8>)| {
        wrap(picture, kinds[index.min(1)], index + 1 < count, subscription, &body)
    };
    bodies.into_iter().enumerate().map(wrap).collect()
}

fn wrap(picture: &Picture, kind: &str, more: bool, subscription: Subscription, body: &[u8]) -> Vec<u8> {
    let Moment { seq, generation, population: exact } = picture.moment;
    let (population, text) = population_fields(exact);
    if subscription.encoding == Encoding::Json {
        let text = text.map_or_else(String::new, |text| format!(r#""population_text":"{text}","#));
        let start = format!(
            r#"{{"type":"{kind}","seq":{seq},"generation":{generation},"population":{population},{text}"patches":["#
        );
        return [start.as_bytes(), body, if more { br#"],"more":true}"# } else { b"]}" }].concat();
    }
    let (mut header, mut message) = (Header::default(), Vec::with_capacity(body.len() + 32));
    (header.snapshot, header.more) = (kind == "snapshot", more);
    (header.seq, header.generation, header.population) = (seq, generation, population);
    header.signed = subscription.leaves_home;
    header.exact_population = (header.signed && text.is_some()).then_some(exact);
    header.write(&mut message);
    message.extend_from_slice(body);
    message
}

fn rows_of(tile: Option<&PictureTile>) -> &Rows {
    tile.map_or(&[0; 64], |tile| &tile.rows)
}

/// One tile's change. An absent tile is blank.
struct TileUpdate<'a> {
    key: TileKey,
    board: Rect,
    /// Whether it may have cells outside `board`, which must be left out.
    is_clipped: bool,
    now: Option<&'a PictureTile>,
    last: Option<&'a PictureTile>,
    /// What the client holds as this tile's prior copy, if that is known.
    prior: Option<Option<&'a PictureTile>>,
    subscription: Subscription,
}

impl TileUpdate<'_> {
    fn append_to(&self, body: &mut Vec<u8>) {
        let Some(tile) = self.now else { return self.write(body) };
        let id = |tile: Option<&PictureTile>| tile.map_or(0, |tile| tile.id);
        // A resize can change the patch's rectangle and leave the tile the same.
        let area = self.area();
        let options = (area.w as u64) << 16
            | (area.h as u64) << 8
            | u64::from(self.subscription.states) << 3
            | u64::from(self.subscription.leaves_home) << 2
            | (self.subscription.encoding as u64) << 1
            | u64::from(self.subscription.owners);
        let key = [id(self.last), self.prior.map_or(u64::MAX, id), options];

        let mut encoded = tile.encoded.lock();
        if let Some((_, bytes)) = encoded.iter().find(|(made_for, _)| *made_for == key) {
            return body.extend_from_slice(bytes);
        }
        let start = body.len();
        self.write(body);
        if encoded.len() == MAX_SHARED_TILE_ENCODINGS {
            encoded.remove(0);
        }
        encoded.push((key, Bytes::copy_from_slice(&body[start..])));
    }

    fn area(&self) -> Area {
        area_of(self.key.rect().intersection(self.board))
    }

    fn write(&self, body: &mut Vec<u8>) {
        let now = rows_of(self.now);
        let Area { w, h, .. } = self.area();
        let flips_from = |base: &Rows| -> Rows {
            let mut flips: Rows = std::array::from_fn(|y| now[y] ^ base[y]);
            if self.is_clipped {
                flips =
                    std::array::from_fn(|y| if (y as i64) < h { flips[y] & u64::MAX >> (64 - w) } else { 0 });
            }
            flips
        };
        let owners = match self.now.filter(|_| self.subscription.owners) {
            Some(tile) if self.is_clipped => &tile.owners_within(w, h),
            Some(tile) => &tile.owners,
            None => &[][..],
        };
        let states = match self.now.filter(|_| self.subscription.states) {
            Some(tile) if self.is_clipped => &tile.states_within(w, h),
            Some(tile) => &tile.states,
            None => &[][..],
        };
        if self.subscription.encoding == Encoding::Json {
            let mut patch = Patch::from_tile(self.area(), &flips_from(rows_of(self.last)));
            patch.owners = owners.to_vec();
            patch.set_states(states);
            return serde_json::to_writer(body, &patch).expect("a Vec takes any write");
        }
        let bases = [
            Some((Base::Current, self.last)),
            self.prior.map(|prior| (Base::Prior, prior)),
            Some((Base::Blank, None)),
        ];
        let choices = bases.into_iter().flatten().map(|(base, tile)| (base, flips_from(rows_of(tile))));
        // The size follows the number of runs, so count where a run of flips starts.
        let runs = |flips: &Rows| flips.iter().map(|row| (row & !(row << 1)).count_ones()).sum::<u32>();
        let Some((base, flips)) = choices.min_by_key(|(_, flips)| runs(flips)) else { return };
        let mut tile = TileChange::new(self.key.x, self.key.y, base, &flips);
        (tile.owners, tile.states) = (owners, states);
        tile.write(self.subscription.leaves_home, body);
    }
}
