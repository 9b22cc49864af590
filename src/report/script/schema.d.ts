// The data that src/report/*.c put in the page. Unknown is null.

export type Figure = number | null;
export type Way = "read" | "write";
export type Note = { kind: string; text: string; finding?: string };
export type Parts = Record<"computing" | "mpi" | "io" | "metadata", Figure>;
export type Flow = Record<"bytes" | "calls" | "seconds" | "bytes_per_second", Figure>;

export type Cost = Record<"seconds" | "share", Figure>;

export interface Finding {
  kind: string;
  seconds: Figure;
  share: Figure;
  text: string;
  change: string;
  evidence: { file: string | null; dataset: string | null; rank: Figure; site: string | null };
}

export interface Summary {
  verdict: string;
  log: string;
  command: string | null;
  release: string;
  mpi: boolean;
  unfinished: boolean;
  start: Figure;
  ranks: Figure;
  processes: Figure;
  hosts: Figure;
  status: Figure;
  wall_seconds: Figure;
  files_touched: Figure;
  split: { slowest_rank: Figure; slowest: Parts; mean: Parts } | null;
  io: { estimated: boolean };
  layers: ({ name: string } & Record<Way, Flow>)[];
  files: ({ name: string; folded: boolean } & Cost)[];
  calls: ({ function: string; site: string | null } & Cost)[];
  findings: Finding[];
  notes: Note[];
}

/** Its keys are those of its topic in docs/show.md, and `trimmed`: how much of each list is left out. */
export type Row = Record<string, any>;

export interface Table {
  kinds: Record<string, string>;
  headings: Record<string, string>;
  notes: Note[];
  row_count: number;
  rows: Row[];
}

export interface PackedGrid {
  size: [number, number];
  step: [number, number];
  total: number;
  cells: string;
}

export interface Plot {
  name: string;
  layer: string;
  calls: number;
  bytes: number;
  seconds: number;
  strokes: string;
}

export interface Sections extends Record<Topic, Table> {
  summary: Summary;
  activity: ({ name: string; source: string } & Record<Way, PackedGrid | null>)[];
  offsets: { traced: boolean; found: number; plots: Plot[] };
  sizes: ({ name: string } & Record<Way, number[]>)[];
  peers: Table & Record<"bytes" | "messages", PackedGrid | null>;
  files: Table & { total: Row; folders: Row[]; series: Row[] };
}

export type Topic =
  | "calls"
  | "sites"
  | "comms"
  | "types"
  | "hints"
  | "regions"
  | "steps"
  | "processes";
