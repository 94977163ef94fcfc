// The parts of the protocol that the page uses. This file is for type checks, and is not served.

interface Point { x: number; y: number }
interface Area extends Point { w: number; h: number }
/** With no state, it is in state 1. */
type Cell = [x: number, y: number, state?: number];

interface Settings {
  width: number;
  height: number;
  edges: string;
  rule: string;
  speed: number | "max";
  running: boolean;
  sparks: number;
  on_end: string;
  theme: string;
  access: string;
  shared: boolean;
  guests_watch: boolean;
  edge_pair?: string;
  edge_shift?: number;
  states?: number;
  neighbourhood?: string;
  rule_table?: TableSummary;
  title?: string;
}

interface TableSummary { id?: string; colours: number[][]; names: string[] }
interface Player { id: number; name: string; role: string }
interface You extends Player { key: string }
interface Patch extends Area { runs: number[]; owners?: number[]; states?: number[] }
interface Frame { seq: number; generation: number; population: number; population_text?: string; patches: Patch[]; more?: boolean }
interface Overview extends Point { scale: number; columns: number; rows: number; density: string }
interface Draft { area: Area; pattern?: string; erase?: boolean }
interface Cursor { player: number; x?: number; y?: number; draft?: Draft; view?: Area }
interface Remark { player: number; name: string; text: string; command?: string; host?: boolean; loss?: Loss }
interface Loss { seq: number; players: number[] }
interface Pointing extends Point { player: number; name: string }
interface LockedArea { areas: Area[]; players: number[]; kind?: string }
interface Contestant {
  player: number;
  name: string;
  score: number;
  cells_left: number;
  plot?: Area;
  ready?: boolean;
  best?: number;
  outlives?: boolean;
  graph?: number[];
}
interface Match {
  game: string;
  phase: string;
  round: number;
  players: Contestant[];
  count: number;
  rules: { game: string; cells: number; generations?: number; rounds?: number };
  hosted: boolean;
  seq: number;
  seconds_left?: number;
  winners?: number[];
  entry?: Cell[];
}
interface Replay { area: Area; frames: { generation: number; cells: [x: number, y: number, owner: number][] }[]; score?: number; outlives?: boolean }
type MarkRun = [x: number, y: number, length: number, kind: number];
interface Label extends Point { text: string }
interface About { name?: string; author?: string; comments?: string[] }
interface Annotations { marks: MarkRun[]; walls?: number[]; labels: Label[]; about: About }
interface NamedMoment { seq: number; name: string }
interface Ended { outcome: string; lifespan: number; period: number; ships?: number }
interface Stepping { name: string; done: number; total: number }
interface LibraryEntry { name: string; kind: string; description: string; pattern: string; discoverer?: string }
interface Command { type: string; [field: string]: unknown }

interface Ack {
  id: number;
  seq: number;
  warnings?: string[];
  overview?: Overview;
  bounds?: Area | null;
  settings?: Settings;
  token?: string;
  replay?: Replay;
  annotations?: Annotations;
  players?: Player[];
  timeline?: { named?: NamedMoment[] };
  undone?: { restored: number; total: number };
}

interface PhysicsEvent {
  states: number;
  table: string;
  odd_table?: string;
  wireworld?: boolean;
  neighbours: [dx: number, dy: number][];
  ties: string;
  wraps: [across: boolean, down: boolean];
  width?: number;
  height?: number;
}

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
  role: string;
  invited_as?: string;
  admin?: boolean;
  thumbnail?: Overview;
  damaged?: string;
  stepping?: Stepping;
}

type ServerEvent =
  | { type: "welcome"; you: You; settings: Settings; guest?: boolean; tunnel?: boolean }
  | { type: "you"; you: You }
  | { type: "settings"; settings: Settings }
  | ({ type: "past" } & Frame)
  | ({ type: "physics" } & PhysicsEvent)
  | ({ type: "packed" } & import("./net/packed.js").PackedFrame)
  | ({ type: "ack" } & Ack)
  | { type: "error"; id?: number; message: string }
  | ({ type: "ended" } & Ended)
  | { type: "new_run" }
  | ({ type: "spark" } & Point)
  | ({ type: "point" } & Pointing)
  | { type: "bring"; player: number; area: Area }
  | { type: "annotations"; annotations?: Annotations }
  | { type: "locks"; locks: LockedArea[] }
  | { type: "match"; match: Match | null }
  | { type: "players"; count: number; players: Player[] }
  | { type: "presence"; cursors: Cursor[] }
  | ({ type: "chat" | "activity" } & Remark)
  | ({ type: "stepping" } & Stepping)
  | { type: "notice"; message: string }
  | { type: "closing"; reason: string; message: string };
