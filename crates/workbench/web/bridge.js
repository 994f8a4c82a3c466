// Runs ahead of Microsoft's loader and plays the part of desktop Office: `window.external` is all that office.js
// needs from a Windows host. Batches go on to the workbench server.

/** @typedef {(reply: {toArray: () => unknown[]}) => void} Done */

/** @param {{app: "Word" | "Excel" | "PowerPoint", sets: Record<string, string>, theme: object, url: string}} options */
export function installBridge({ app, sets, theme, url }) {
  const [SUCCESS, INTERNAL_ERROR] = [0, 5001];
  const [SELECTION_CHANGED, SYNC] = [2, 93];
  // office.js registers for these by itself at start-up: object model events and ribbon commands. Neither is raised.
  const START_UP_EVENTS = [33, 39];
  const POLL_MS = 250;
  // A test may replace `fetch` in order to watch or break the add-in's own requests.
  const send = window.fetch.bind(window);

  /** @type {(...items: unknown[]) => {toArray: () => unknown[]}} */
  const safeArray = (...items) => ({ toArray: () => items });

  /** @param {string} what */
  async function reportLack(what) {
    console.error(`the workbench lacks ${what}`);
    await send("/api/unimplemented", { method: "POST", body: what }).catch(() => {});
  }

  /** @param {string} body */
  async function sync(body) {
    try {
      const response = await send("/api/sync", { method: "POST", body });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      return text;
    } catch (error) {
      return JSON.stringify({ Error: { Code: "GeneralException", Message: `The workbench failed: ${error}` } });
    }
  }

  /** @type {ReturnType<typeof setInterval> | undefined} */
  let selectionPoll;

  /** @param {() => void} changed */
  async function watchSelection(changed) {
    /** @type {() => Promise<string>} */
    const read = async () => (await (await send("/api/stats")).json()).selection;
    let last = await read();
    clearInterval(selectionPoll);
    selectionPoll = setInterval(async () => {
      const before = last;
      last = await read().catch(() => last);
      if (last !== before) changed();
    }, POLL_MS);
  }

  const context = {
    GetAppType: () => ({ Excel: 1, Word: 2, PowerPoint: 4 })[app],
    GetSolutionRef: () => "workbench",
    GetAppVersionMajor: () => 16,
    GetAppVersionMinor: () => 1,
    GetHostFullVersion: () => "16.0.19000.20000",
    GetAppUILocale: () => "en-US",
    GetAppDataLocale: () => "en-US",
    GetDocUrl: () => url,
    GetAppCapabilities: () => 0, // read and write
    GetActivationMode: () => 2, // document opened
    GetControlIntegrationLevel: () => 0,
    GetSupportedMatrix: () => JSON.stringify(sets),
    GetOfficeThemeInfo: () => JSON.stringify(theme),
    GetSettings: () => ({
      Read() {},
      /** @type {(keys: string[], values: string[], done: (status: number) => void) => void} */
      WriteAsync: (_keys, _values, done) => void reportLack("Settings.saveAsync").then(() => done(INTERNAL_ERROR)),
    }),
  };

  const external = {
    // application $ platform $ bundle $ locale $ correlation id $ dialog $ logging
    GetHostInfo: () => `${app}$Win32$16.01$en-US$$$disableLogging`,
    GetContext: () => context,
    /** @type {(id: number, args: string[][], done: Done) => void} */
    Execute(id, args, done) {
      if (id === SYNC) sync(args[0][4]).then((body) => done(safeArray(SUCCESS, [200, [], body])));
      else reportLack(`Office.method${id}`).then(() => done(safeArray(INTERNAL_ERROR)));
    },
    /** @type {(id: number, target: string, handler: (id: number, payload: unknown[]) => void, done: Done) => void} */
    RegisterEvent(id, _target, handler, done) {
      if (id === SELECTION_CHANGED) watchSelection(() => handler(id, [])).then(() => done(safeArray(SUCCESS)));
      else if (START_UP_EVENTS.includes(id)) setTimeout(done, 0, safeArray(SUCCESS));
      else reportLack(`Office.event${id}`).then(() => done(safeArray(INTERNAL_ERROR)));
    },
    /** @type {(id: number, target: string, done: Done) => void} */
    UnregisterEvent(id, _target, done) {
      if (id === SELECTION_CHANGED) clearInterval(selectionPoll);
      setTimeout(done, 0, safeArray(SUCCESS));
    },
  };
  Object.defineProperty(window, "external", { value: external, configurable: true, writable: true });
}
