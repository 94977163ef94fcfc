// The page's types. This file is for type checks, and is not served. The protocol's come from a server's `/schema.json`.

type Settings = import("protocol").Settings;
type Role = import("protocol").Role;
type Preset = import("protocol").Preset;
type Area = import("protocol").Area;
type You = import("protocol").You;
type Player = import("protocol").Player;
type Patch = import("protocol").Patch;
type Frame = import("protocol").Frame;
type Overview = import("protocol").Overview;
type Draft = import("protocol").Draft;
type Cursor = import("protocol").PlayerCursor;
type Remark = import("protocol").Remark;
type Pointing = import("protocol").Pointing;
type LockedArea = import("protocol").LockedArea;
type Contestant = import("protocol").Contestant;
type Match = import("protocol").Match;
type Replay = import("protocol").Replay;
type About = import("protocol").About;
type NamedMoment = import("protocol").NamedMoment;
type Timeline = import("protocol").Timeline;
type Ended = import("protocol").Ended;
type Stepping = import("protocol").Stepping;
type LibraryEntry = import("protocol").LibraryEntry;
type Invitation = import("protocol").Invitation;
type Ack = import("protocol").Ack;
type Label = import("protocol").WrittenLabel;
type Told = import("protocol").Refusal;
type PhysicsEvent = import("protocol").Physics;
type Annotations = import("protocol").Annotations;
type Command = import("protocol").Request;
type ServerEvent = import("protocol").Event | ({ type: "packed" } & import("./net/packed.js").PackedFrame);

interface Point { x: number; y: number }
/** With no state, it is in state 1. */
type Cell = [x: number, y: number, state?: number];
type MarkRun = Annotations["marks"][number];

/** What the parts of a board's page listen for: the server's events, and each other's. */
type News =
  | ServerEvent
  /** After a welcome, once the settings and the player have been announced. */
  | { type: "arrived"; isFirst: boolean; isSamePlayer: boolean }
  /** Its state has changed, or the drafts that wait for it have. */
  | { type: "connection" }
  | { type: "new_role" }
  /** Another is wanted on screen. `hasCrossed` is for a move between the past and the present. */
  | { type: "moment"; hasCrossed: boolean }
  /** A match has come to another phase, or a replay has begun or ended. */
  | { type: "scene" }
  | { type: "panel"; isOpen: boolean }
  /** The Share dialog has opened. */
  | { type: "sharing" };

interface Parts {
  session: import("./net/session.js").Session;
  drafts: import("./net/drafts.js").Drafts;
  mirror: import("./net/mirror.js").Mirror;
  viewport: import("./net/viewport.js").Viewport;
  camera: import("./view/camera.js").Camera;
  framing: import("./view/framing.js").Framing;
  writing: import("./view/writing.js").Writing;
  moments: import("./past/moments.js").Moments;
  play: import("./match/play.js").Play;
  music: import("./music/music.js").Music;
  tools: import("./tools/tools.js").Tools;
  rights: import("./people/rights.js").Rights;
  panel: import("./people/panel.js").Panel;
  people: import("./people/people.js").People;
  company: import("./people/company.js").Company;
}

// The schema has no HTTP replies.

interface Standalone {
  settings: Settings;
  physics: PhysicsEvent;
  generation: number;
  corner: Point;
  pattern: string;
  shown: Area;
  annotations: Annotations;
  had_sparks: boolean;
}

interface BoardInfo {
  name: string;
  settings: Settings;
  players: number;
  role: Role;
  invited_as?: Role;
  invitation?: Invitation;
  admin?: boolean;
  thumbnail?: Overview;
  damaged?: string;
  stepping?: Stepping;
}

interface DeletedBoard { name: string; deleted_at: number; title?: string }
