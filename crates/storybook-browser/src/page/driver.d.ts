// The scripts in this folder run in Storybook's preview before its own, and together fill in one `driver` object.
// Rust calls the functions under the first heading; the rest is what the scripts share.

declare const driver: Driver;

interface Driver {
  // Called from Rust.
  boot(): Promise<{ problem?: string; transient: boolean; builtAt?: string }>;
  whenOutdated(): Promise<unknown>;
  /** Waits for the dev server to report a change, and says whether that has put the page out of date. */
  nextNotice(): Promise<boolean>;
  importStory(entry: { id: string; importPath: string }, overrides: Overrides): Promise<Size | null>;
  render(): Promise<Outcome>;
  settle(): Promise<Outcome>;
  outcome(): Outcome;
  abandon(message: string): Outcome;
  hasAxe(): boolean;
  audit(): Promise<Outcome>;
  bounds(): { area: Size & { x: number; y: number }; empty: boolean; beyondViewport: boolean };
  inspect(query: { selector: string | null; styles: string[] }): object | null;
  endStory(): Promise<Outcome>;
  endFile(): Promise<{ leftovers: string[]; outdated: boolean; linked: string[] }>;

  // builder.js
  outdated: boolean;
  isViteDevServer?: boolean;
  loadedScripts(): string[];
  linkedFiles(): string[];
  loadedModules(): Set<string>;
  pathOf(url: string): string;
  explainImportFailure(message: string): Promise<{ message: string; transient: boolean }>;
  stackOf(error: any): string | undefined;

  // leftovers.js
  sleep(milliseconds: number): Promise<void>;
  nextFrame(): Promise<void>;
  awaitsFrame(): boolean;
  rememberCleanPage(): void;
  keepingModuleSetup<T>(load: () => Promise<T>): Promise<T>;
  removeLeftovers(): Promise<string[]>;

  // module-state.js
  rememberModuleState(): Promise<void>;
  changedModules(): string[];

  // uncaught.js
  countErrorListeners(): number;
  discountPlayListeners(): void;

  // stylesheets.js
  rememberPreviewModules(): void;
  useSheetsOf(file: string): Promise<void>;

  // recorder.js
  recording: Recorder;
  startRecording(): Recorder;

  // messages.js
  clip(text: string, length: number): string;
  plain(text: string): string;
  describe(value: unknown): string;
  messageOf(error: any): string;

  // motion.js
  isMoving(): boolean;
  comeToRest(): Promise<void>;

  // a11y.js
  wantsA11y(story: Story): boolean;
  a11yParameters(own: Settings | undefined, enabled: boolean): Settings;
  recordAxe(results: AxeResults, enforced: boolean): Promise<void>;

  // viewport.js
  viewportOf(parameters: Settings, globals: Settings): Size;

  // story.js
  story: Story;
  isShowing: boolean;
  /** The preview is ready, and no story file has been imported. */
  isBlank: boolean;
  root(): HTMLElement;
  loadStory(id: string): Promise<Story>;

  // bounds.js and inspect.js
  childrenOf(element: Element): Node[];
  storyElements(): Element[];
  openingTag(element: Element): string;
}

interface Recorder {
  phase: string;
  warnings: string[];
  console: ConsoleMessage[];
  uncaught: Uncaught[];
  ignoresUncaught: boolean;
  transient: boolean;
  awaitsAxe: boolean;
  /** Something was animated when axe began. */
  wasMoving: boolean;
  a11y: object | undefined;
  finished: PromiseWithResolvers<unknown>;
  fail(phase: string, error: unknown): void;
  step(label: unknown, body: () => unknown): Promise<unknown>;
  outcome(): Outcome;
}

type Size = { width: number; height: number };
type Box = { left: number; top: number; right: number; bottom: number };
type Overrides = { args: Settings; globals: Settings; play: boolean; a11y: boolean };
type Failure = { phase: string; step?: string; message: string; stack: string };
type Step = { name: string; depth: number; status: string; durationMs: number };
type Uncaught = { event: Event; error: unknown };
type ConsoleMessage = { level: string; text: string };
type Outcome = { failure?: Failure; steps: Step[]; console: ConsoleMessage[] };

// What is used of Storybook, Vite and axe.

/** Parameters, args or globals: whatever the project wrote. */
type Settings = Record<string, any>;
type StoryPart = (context: unknown) => Promise<unknown>;
type StoryReport = { type: string; status: string; result: AxeResults & { error?: unknown } };
type ViteError = { id?: string; message: string; frame?: string; plugin?: string };
type ViteMessage = { type: string; err: ViteError; updates: { acceptedPath: string }[] };
type AxeNode = { target: (string | string[])[]; html?: string; element?: Element; failureSummary?: string };
type AxeRule = { id: string; impact?: string; help: string; nodes: AxeNode[] };
type AxeResults = { violations: AxeRule[]; passes?: AxeRule[]; incomplete?: AxeRule[] };

interface Story {
  id: string;
  parameters: Settings;
  initialArgs: Settings;
  storyGlobals?: Settings;
  usesMount?: boolean;
  applyLoaders?: StoryPart;
  applyBeforeEach?: StoryPart;
  playFunction?: StoryPart;
  applyAfterEach?: StoryPart;
  runStep(label: string, play: unknown, context: unknown): Promise<unknown>;
}

interface StoryStore {
  loadStory(which: { storyId: string }): Promise<Story>;
  cleanupStory(story: Story): unknown;
  storyIndex: { entries: Record<string, object> };
  args: { argsByStoryId: Record<string, Settings> };
  userGlobals?: { globals: Settings };
  /** The same, before Storybook 8.3. */
  globals: { globals: Settings };
  projectAnnotations: { globalTypes?: Record<string, { toolbar?: { items?: Settings[] } }> };
}

interface Preview {
  storyStoreValue?: StoryStore;
  /** The same, in Storybook 7. Later versions have a getter of this name that throws. */
  storyStore: StoryStore;
  previewEntryError?: Error;
  currentRender?: { torndown: boolean };
  selectionStore: { selection?: object; setSelection(selection: object): void };
  channel: {
    transports: unknown[];
    on(event: string, listener: (payload: any) => void): void;
    emit(event: string, payload: unknown): void;
  };
  ready?(): Promise<void>;
  teardownRender(render: object): Promise<void>;
}

interface ErrorConstructor {
  stackTraceLimit: number;
}

interface Window {
  drawSheet(cells: { label: string; png: string }[]): Promise<string>;
  __STORYBOOK_PREVIEW__: Preview;
  __STORYBOOK_HIGHLIGHT_INITIALIZED: boolean;
  __vitest_browser__: boolean;
  CONFIG_TYPE?: string;
  axe: { reset(): void; configure(config: object): void; run(context: object, options: object): Promise<AxeResults> };
}
