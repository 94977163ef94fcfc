//! A board's settings, and the small values that commands and events share.

use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

names! {
    /// What lies past a board's edge.
    Edges {
        /// Cells that are always dead.
        Wall = "wall",
        /// The opposite edge.
        Wrap = "wrap",
        /// There is no edge: the board is a plane, and its width and height are those of its home area.
        Unbounded = "none",
        /// The edges of `edge_pair` join, and the board has no end the other way.
        Tube = "tube",
        /// The edges of `edge_pair` are walls, and the board has no end the other way.
        Strip = "strip",
        /// As `wrap`, but what crosses the edges of `edge_pair` is moved along them by `edge_shift`.
        Shifted = "shifted",
        /// A Klein bottle: as `wrap`, but what crosses the edges of `edge_pair` is mirrored.
        Klein = "klein",
        /// A cross-surface: what crosses any edge is mirrored.
        CrossSurface = "cross",
        /// The top edge joins the left one, and the right edge the bottom one. The board is square.
        Sphere = "sphere",
    }

    /// Two opposite edges.
    EdgePair {
        /// The top and the bottom.
        Horizontal = "horizontal",
        /// The left and the right.
        Vertical = "vertical",
    }

    /// A cell's neighbours, where they are not all eight.
    Neighbourhood {
        /// All but the north-east and the south-west. Draw each row half a cell left of the one above.
        Hexagonal = "hexagonal",
        /// The four that share a side with it.
        VonNeumann = "von_neumann",
    }

    /// What a board does when its run ends.
    #[derive(Default)]
    OnEnd {
        #[default]
        Continue = "continue",
        Pause = "pause",
    }

    /// What a stranger may do on a board.
    #[derive(Default)]
    Access {
        /// Edit.
        #[default]
        Open = "open",
        /// View.
        Watch = "watch",
        /// Nothing.
        Private = "private",
        /// Paint.
        Draw = "draw",
    }

    /// What a player may do. In the order viewer, painter, editor, host, each role includes those before it.
    Role {
        Viewer = "viewer",
        Editor = "editor",
        Host = "host",
        /// Draws, and nothing more.
        Painter = "painter",
    }

    /// A ready-made kind of game.
    Preset {
        /// 256x256, wrapping, empty and paused.
        Sandbox = "sandbox",
        /// A random 100x100 field inside a wall, running slowly.
        Classic = "classic",
        /// A small wrapping board with sparks and music.
        Jam = "jam",
        /// Walled, empty and paused; it pauses again when the run ends.
        Challenge = "challenge",
        /// No edges, empty and paused.
        Plane = "plane",
    }

    /// The colours that a board suggests. A player's own choice wins.
    #[derive(Default)]
    Theme {
        #[default]
        Midnight = "midnight",
        /// Black on white, with a light sky blue wall.
        Classic = "classic",
        Neon = "neon",
        /// White on black.
        Chalk = "chalk",
    }

    /// The musical scale of the sequencer's rows.
    #[derive(Default)]
    Scale {
        #[default]
        MinorPentatonic = "minor_pentatonic",
        MajorPentatonic = "major_pentatonic",
        Major = "major",
        Minor = "minor",
        Dorian = "dorian",
        Blues = "blues",
    }
}

impl Role {
    /// Whether this role may do all that `other` may.
    pub fn includes(self, other: Self) -> bool {
        const RISING: [Role; 4] = [Role::Viewer, Role::Painter, Role::Editor, Role::Host];
        let rank = |role| RISING.iter().position(|known| *known == role);
        rank(self) >= rank(other)
    }
}

impl Access {
    /// The role of those who come with no invitation, if they may come.
    pub fn role_of_strangers(self) -> Option<Role> {
        match self {
            Self::Open => Some(Role::Editor),
            Self::Draw => Some(Role::Painter),
            Self::Watch => Some(Role::Viewer),
            Self::Private | Self::Unknown => None,
        }
    }
}

/// A rectangle of cells.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
pub struct Area {
    pub x: i64,
    pub y: i64,
    pub w: i64,
    pub h: i64,
}

impl Area {
    pub fn new(x: i64, y: i64, w: i64, h: i64) -> Self {
        Self { x, y, w, h }
    }
}

/// How fast a board runs.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Speed {
    /// Generations a second.
    PerSecond(f64),
    /// As fast as the server can go.
    Max,
}

impl Speed {
    /// The numbers that a server accepts.
    pub const RANGE: std::ops::RangeInclusive<f64> = 0.1..=1e9;

    /// Generations a second; infinite for [`Speed::Max`].
    pub fn per_second(self) -> f64 {
        match self {
            Self::PerSecond(rate) => rate,
            Self::Max => f64::INFINITY,
        }
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PerSecond(rate) => rate.fmt(f),
            Self::Max => f.pad("max"),
        }
    }
}

impl FromStr for Speed {
    type Err = crate::UnknownName;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.trim() {
            max if max.eq_ignore_ascii_case("max") => Some(Self::Max),
            number => number.parse().ok().filter(|rate| Self::RANGE.contains(rate)).map(Self::PerSecond),
        }
        .ok_or(crate::UnknownName(&["a number from 0.1 to 1000000000", "max"]))
    }
}

impl Serialize for Speed {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match *self {
            Self::PerSecond(rate) if rate.fract() == 0.0 && Self::RANGE.contains(&rate) => {
                (rate as u64).serialize(serializer)
            }
            Self::PerSecond(rate) => rate.serialize(serializer),
            Self::Max => "max".serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Speed {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let value = serde_json::Value::deserialize(deserializer)?;
        let speed = value.as_f64().map(Self::PerSecond).or((value == "max").then_some(Self::Max));
        speed.ok_or_else(|| serde::de::Error::custom("expected generations a second, or \"max\""))
    }
}

impl JsonSchema for Speed {
    fn schema_name() -> Cow<'static, str> {
        "Speed".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({
            "description": "Generations a second, or as fast as the server can go.",
            "anyOf": [{"type": "number", "minimum": Self::RANGE.start(), "maximum": Self::RANGE.end()}, {"const": "max"}]
        })
    }
}

/// Everything about a board but its cells.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Settings {
    pub width: u32,
    pub height: u32,
    pub edges: Edges,
    /// In Golly's canonical spelling, such as `B3/S23`, `B2-a/S12` or `345/2/4`.
    pub rule: String,
    pub speed: Speed,
    pub running: bool,
    /// The chance of a spark in each generation.
    #[serde(default)]
    pub sparks: f64,
    /// What sparks are drawn from.
    #[serde(default)]
    pub seed: u64,
    #[serde(default)]
    pub on_end: OnEnd,
    /// The part of the board that plays music.
    #[serde(default)]
    pub sequencer: Option<Area>,
    #[serde(default)]
    pub scale: Scale,
    #[serde(default)]
    pub access: Access,
    /// Whether strangers find the board at a guest address. If not, it is private there.
    #[serde(default)]
    pub shared: bool,
    /// Whether cells have owners.
    #[serde(default)]
    pub colours: bool,
    #[serde(default)]
    pub theme: Theme,
    /// While it is set, everyone but the hosts is a viewer.
    #[serde(default)]
    pub guests_watch: bool,
    /// For `tube`, `strip`, `shifted` and `klein` edges.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edge_pair: Option<EdgePair>,
    /// For `shifted` and `klein` edges: how far right or down a cell moves as it leaves by the bottom or the right.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub edge_shift: Option<i32>,
    /// How many the rule has, if that is more than two.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub states: Option<u16>,
    /// The rule's, unless it is all eight.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub neighbourhood: Option<Neighbourhood>,
    /// If the rule is a table.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule_table: Option<Arc<TableSummary>>,
    /// How far away the rule's neighbours can be, if it is Larger than Life.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<u32>,
    /// What people see in place of the board's name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
}

/// What is needed to show a board under a rule table. `GET /boards/NAME/rule` gives the table itself.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct TableSummary {
    /// It differs between two tables of one name. A table that is built in has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
    /// Red, green and blue for each state, from 0.
    pub colours: Vec<[u8; 3]>,
    /// For each state, from 0. A state with no name has an empty one.
    pub names: Vec<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            width: 256,
            height: 256,
            edges: Edges::Wrap,
            rule: "B3/S23".into(),
            speed: Speed::PerSecond(10.0),
            running: false,
            sparks: 0.0,
            seed: 0,
            on_end: OnEnd::default(),
            sequencer: None,
            scale: Scale::default(),
            access: Access::default(),
            shared: false,
            colours: true,
            theme: Theme::default(),
            guests_watch: false,
            edge_pair: None,
            edge_shift: None,
            states: None,
            neighbourhood: None,
            rule_table: None,
            range: None,
            title: None,
        }
    }
}

/// Which kind of a server's addresses someone has come by.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrival {
    /// Every board is there.
    #[default]
    Own,
    /// Strangers find only the shared boards.
    Guest,
    /// Strangers find none.
    Tunnel,
}

impl Arrival {
    /// From a message's `guest` and `tunnel`.
    pub fn of(guest: bool, tunnel: bool) -> Self {
        match (guest, tunnel) {
            (_, true) => Self::Tunnel,
            (true, _) => Self::Guest,
            _ => Self::Own,
        }
    }

    /// A guest can make no board, and the admin token grants them nothing.
    pub fn is_guest(self) -> bool {
        self != Self::Own
    }
}

impl Settings {
    /// What people call the board that has this name.
    pub fn title_or<'a>(&'a self, name: &'a str) -> &'a str {
        self.title.as_deref().unwrap_or(name)
    }

    /// What a stranger may do, who has come that way.
    pub fn access_at(&self, arrival: Arrival) -> Access {
        match arrival {
            Arrival::Own => self.access,
            Arrival::Guest if self.shared => self.access,
            Arrival::Guest | Arrival::Tunnel => Access::Private,
        }
    }

    /// Whether the board has no edges.
    pub fn is_plane(&self) -> bool {
        self.edges == Edges::Unbounded
    }

    /// Whether it has no end, one way or both. Its size is then that of its home area.
    pub fn is_endless(&self) -> bool {
        matches!(self.edges, Edges::Unbounded | Edges::Tube | Edges::Strip)
    }

    /// Whether it has no end to the left and right, and none above and below.
    pub fn endless_axes(&self) -> [bool; 2] {
        let has_side_edges = self.edge_pair == Some(EdgePair::Vertical);
        [!has_side_edges, has_side_edges].map(|is_open| self.is_plane() || self.is_endless() && is_open)
    }

    /// The column of the sequencer that a generation plays, counted from its left edge.
    pub fn sequencer_column(&self, generation: u64) -> Option<u32> {
        let width = u32::try_from(self.sequencer?.w).ok()?;
        generation.checked_rem(width.into()).map(|column| column as u32)
    }
}

/// Tells a field that is `null` from one that is absent.
pub(crate) fn present<'de, T: Deserialize<'de>, D: serde::Deserializer<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(field).map(Some)
}
