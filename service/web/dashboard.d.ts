// The types of the dashboard's scripts. Those of the API are as in protos/kiln/v1, where a 64-bit number is text.

interface Me {
  name: string;
  role: string;
  max_upload_bytes: number;
}

interface Job {
  id: string;
  kind: string;
  title: string;
  owner: string;
  url: string;
  state: string;
  progress: number;
  cached: boolean;
  renderer: string;
  waiting_for: string;
  stats: Record<string, number>;
  options?: { priority: number };
  tasks?: { total: number; succeeded: number; cached: number; failed: number };
  submitted_unix_ms: string;
  started_unix_ms: string;
  finished_unix_ms: string;
}

interface JobFile {
  path: string;
  blob?: { sha256: string; size_bytes: string };
  unavailable?: string;
}

interface Problem {
  severity: string;
  code: string;
  file: string;
  where: string;
  message: string;
}

interface Results {
  files: JobFile[];
  inputs: JobFile[];
  input_folder: string;
  problems: Problem[];
  reports: string[];
}

interface WorkerStatus {
  worker: { name: string; renderer: string; build: string; tags: string[]; slots: number; memory_bytes: string };
  tasks: { job_id: string; name: string; progress: number }[];
  draining: boolean;
  set_aside: boolean;
}

interface JobOption {
  flag: string;
  key: string;
  placeholder: string;
  help: string;
  topic: string;
  unit: string;
  type: string;
  role: string;
  default_value: string;
  default_text: string;
  required: boolean;
  repeated: boolean;
  common: boolean;
  outlines: boolean;
  terminal_only: boolean;
  min?: number;
  max?: number;
  separator: string;
  pattern: string;
  only_with: string;
  choices: string[];
  formats: string[];
  likeliest_for: string[];
  names: string[];
  prefixes: string[];
  parts: JobOption[];
}

interface Kind {
  name: string;
  summary: string;
  has_draft: boolean;
  // The kind's own, and then those of every kind.
  options: JobOption[];
}

interface CommandLine {
  kind: string;
  arguments: { flag: string; value: string }[];
  rest?: object;
}

// An entry of `kiln check --outline`.
interface Thing {
  path: string;
  format: string;
  names?: Record<string, string[]>;
  uses?: string[];
  missing?: string[];
}

// A job's files, and the address of each.
interface Output {
  files: JobFile[];
  urlOf: (path: string) => string;
}

// A file as the browser hands it over. `reread` gives it as it now is on the disk.
interface Arrival {
  path: string;
  file: File;
  reread?: () => Promise<File>;
}

// Something that can be picked from a list.
interface Choice {
  value: string;
  label?: string;
  group?: string;
}

type Child = Node | string | number | false | null | undefined | Child[];
type TagOf<What extends string> = What extends `${infer Tag}.${string}` ? Tag : What;
type ElementOf<What extends string> = HTMLElementTagNameMap[TagOf<What> & keyof HTMLElementTagNameMap];
type Attributes = { role?: string; sandbox?: string; list?: string; [aria: `aria-${string}`]: string | boolean };
type PropertiesOf<What extends string> = Partial<Omit<ElementOf<What>, keyof Attributes>> & Attributes;
