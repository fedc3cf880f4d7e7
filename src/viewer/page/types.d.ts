// The JSON of `src/viewer`. Cells are numbers, row by row from the bottom left.

type Direction = "up" | "down" | "left" | "right";
type Point = { x: number; y: number };
/** By snake id. */
type Moves = Record<string, Direction>;

type About = { live: boolean; season: boolean; modes: string[]; strategies: string[] };

type WireSnake = { id: string; name: string; health: number; body: Point[] };
type MoveRequest = {
  game: { ruleset: { settings: { hazardDamagePerTurn: number | null } } };
  turn: number;
  board: {
    width: number;
    height: number;
    snakes: WireSnake[];
    food?: Point[];
    hazards?: Point[];
    gold?: Point[];
    walls?: Point[];
  };
  you: WireSnake;
};

type Snake = {
  id: string;
  body: number[];
  health: number;
  gold?: number;
  played?: Direction | null;
  moveGuessed?: boolean;
  death?: string | null;
  causeGuessed?: boolean;
  failure?: string | null;
};

type Frame = {
  turn: number;
  food: number[];
  gold: number[];
  walls: number[];
  hazards: [number, number][];
  snakes: Snake[];
  over: boolean;
};

type Game = {
  width: number;
  height: number;
  wrapped: boolean;
  mode: string;
  /** A snake's index here is its seat. */
  snakes: { id: string; name: string }[];
  focus: number;
  frames: Frame[];
};

type Grade = "inaccuracy" | "mistake" | "blunder";
type RatedMove = {
  move: Direction;
  value: number;
  worst: number;
  fatal: boolean;
  trade: boolean;
  grade: Grade | null;
};
type LineTurn = { moves: Moves; deaths?: Record<string, string> };
type Variation = RatedMove & { line: LineTurn[]; refutation: LineTurn[] };

type Mistake = {
  turn: number;
  grade: Grade | null;
  failed: boolean;
  played: Direction | null;
  guessed: boolean;
  better: Direction | null;
  value: number | null;
  best: number;
};

type SnakeReport = {
  /** Only a loss has a turn and a better move. */
  finding: {
    snake: string;
    turn?: number;
    better?: Direction | null;
    accuracy: number | null;
    mistakes: Mistake[];
  };
  headline: string;
  account: string[] | null;
  /** One for each mistake. */
  labels: string[];
  /** By frame. */
  chances: number[];
};

type Plan = { danger: Point[]; goals: { at: Point; verdict: string }[]; path: Point[] };
type Belief = { equal: number; cautious: number; simple?: number; careless: number };
type Decision = { move: Direction; reason: string; plan?: Plan; beliefs?: Record<string, Belief> };

type TurnFacts = { request: MoveRequest; moves?: RatedMove[] | null; recorded?: Decision | null };
/** Territories give an index among the frame's snakes, and chances follow those snakes. */
type Sight = { territories: (number | null)[]; planner: Decision; goals: string[] };
type Depth = { positions: number; chances: number[]; moves: Variation[] };
type Step = { request: MoveRequest; frame: Frame; chances: number[] };

type Setup = {
  problems: string[];
  request: MoveRequest | null;
  mode: string | null;
  game: Game | null;
  diagram: string | null;
};

type Overlays = {
  chosen?: string;
  territories?: Sight["territories"];
  plan?: Plan;
  better?: Direction;
  line?: LineTurn[];
  cursor?: number;
};

type Placing = { name: string; result: string; place: number | null };
type Entry = { file: string; error?: string; mode?: string; placings?: Placing[]; turns?: number };

type Standing = {
  name: string;
  win_share: number;
  interval: [number, number];
  mean_place: number;
  timeouts: number;
};
type Live = { game: Game | null; standings: { games: number; players: Standing[] } | null };
