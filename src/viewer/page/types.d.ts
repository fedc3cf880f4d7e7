// The JSON of `shapes.rs` and `library.rs`. Cells are numbers, row by row from the bottom left.

type Direction = "up" | "down" | "left" | "right";
type Point = { x: number; y: number };

type Snake = {
  body: number[];
  health: number;
  gold: number;
  played: Direction | null;
  death: string | null;
  late: boolean;
};

type Frame = {
  turn: number;
  food: number[];
  gold: number[];
  walls: number[];
  hazards: [number, number][];
  snakes: (Snake | null)[];
};

type Game = {
  width: number;
  height: number;
  wrapped: boolean;
  mode: string;
  snakes: { id: string; name: string; color: string }[];
  focus: number;
  frames: Frame[];
};

type Loss = {
  result: "lost";
  kind: "blunder" | "timeout" | "coin_flip" | "outplayed";
  turn: number;
  played: Direction | null;
  better: Direction | null;
  died: number;
  cause: string | null;
};

type Review = { chances: number[][]; ending: Loss | { result: "won" } | { result: "unfinished" } };

type Plan = { danger: Point[]; goals: { at: Point; verdict: string }[]; path: Point[] };
type Decision = { move: Direction; reason: string; positions: number; plan?: Plan };

type Detail = {
  moves: { direction: Direction; value: number; worst: number }[];
  territories: (number | null)[];
  planner: Decision;
  goals: string[];
  recorded: Decision | null;
  request: string;
  fixture: string;
};

type Overlays = { territories?: Detail["territories"]; plan?: Plan; snake?: number };

type Entry = {
  file: string;
  error?: string;
  mode?: string;
  snakes?: string[];
  turns?: number;
  outcome?: { winnerName: string; winnerId: string; isDraw: boolean } | null;
};

type Standing = {
  name: string;
  win_share: number;
  interval: [number, number];
  mean_place: number;
  timeouts: number;
};
type Live = { game: Game | null; standings: { games: number; players: Standing[] } | null };
