// Runs ahead of Microsoft's loader and plays the part of desktop Office: `window.external` is all that office.js
// needs from a Windows host. Batches go on to the workbench server.

/** @typedef {(reply: {toArray: () => unknown[]}) => void} Done */

/**
 * @param {{
 *   app: "Word" | "Excel" | "PowerPoint", sets: Record<string, string>, theme: object, url: string, visible: boolean
 * }} options
 */
export function installBridge({ app, sets, theme, url, visible }) {
  const [SUCCESS, INTERNAL_ERROR, TOO_MANY_FILES] = [0, 5001, 11000];
  const [GET_FILE, GET_SLICE, CLOSE_FILE, SYNC] = [77, 80, 81, 93];
  // office.js registers for the last two by itself at start-up.
  const [SELECTION_CHANGED, OBJECT_MODEL_EVENT, RIBBON_COMMAND] = [2, 33, 39];
  const [EVENT_CATEGORY, VISIBILITY_CHANGED] = [65536, 65539];
  const RUNTIME_SERVICE = '"Name":"Microsoft.AppRuntime.AppRuntimeService"';
  /** @type {Record<number, string>} */
  const FILE_TYPES = { 5: "compressed", 6: "pdf" };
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

  /** @type {((id: number, payload: unknown) => void) | undefined} */
  let raiseObjectModelEvent;
  /** @type {Promise<void> | undefined} */
  let visibilityWatch;

  async function watchVisibility() {
    /** @type {() => Promise<number>} */
    const read = async () => (await (await send("/api/visibility")).json()).changes;
    let raised = await read();
    setInterval(async () => {
      const changes = await read().catch(() => raised);
      while (raised < changes) {
        raised += 1;
        const message = JSON.stringify({ visibility: raised % 2 ? "Hidden" : "Visible" });
        raiseObjectModelEvent?.(OBJECT_MODEL_EVENT, safeArray([EVENT_CATEGORY, VISIBILITY_CHANGED, "", message]));
      }
    }, POLL_MS);
  }

  /**
   * A status, and on success what `read` takes from the server's answer.
   * @param {string} path
   * @param {RequestInit} request
   * @param {(response: Response) => Promise<unknown[]>} read
   */
  async function askForCopy(path, request, read) {
    try {
      const response = await send(`/api/copies${path}`, request);
      if (response.ok) return [SUCCESS, ...(await read(response))];
      if (response.status === 409) return [TOO_MANY_FILES];
      throw new Error(await response.text());
    } catch (error) {
      // office.js has its own message for each status, so the cause can only be logged.
      console.error(String(error));
      return [INTERNAL_ERROR];
    }
  }

  /** @type {Record<number, (...args: any[]) => Promise<unknown[]>>} */
  const methods = {
    [SYNC]: async (message) => [SUCCESS, [200, [], await sync(message[4])]],
    async [GET_FILE](type) {
      if (!FILE_TYPES[type]) return reportLack("FileType.Text").then(() => [INTERNAL_ERROR]);
      return askForCopy("", { method: "POST", body: JSON.stringify({ type: FILE_TYPES[type] }) }, async (response) => {
        const { handle, size } = await response.json();
        return [handle, size];
      });
    },
    [GET_SLICE]: (handle, offset, size) =>
      askForCopy(`/${handle}?offset=${offset}&size=${size}`, {}, async (response) => {
        const bytes = Array.from(new Uint8Array(await response.arrayBuffer()));
        return [bytes, bytes.length];
      }),
    [CLOSE_FILE]: (handle) => askForCopy(`/${handle}`, { method: "DELETE" }, async () => []),
  };

  /** @param {string} body */
  async function sync(body) {
    try {
      const response = await send("/api/sync", { method: "POST", body });
      const text = await response.text();
      if (!response.ok) throw new Error(text);
      if (sets.SharedRuntime && body.includes(RUNTIME_SERVICE)) {
        visibilityWatch ??= watchVisibility();
        await visibilityWatch;
      }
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
    GetInitialDisplayMode: () => (visible ? 2 : 1), // task pane or hidden
    GetSupportedMatrix: () => JSON.stringify(sets),
    GetOfficeThemeInfo: () => JSON.stringify(theme),
    GetSettings: () => ({
      Read() {},
      /** @type {(keys: string[], values: string[], done: (status: number) => void) => void} */
      WriteAsync: (_keys, _values, done) => void reportLack("Settings.saveAsync").then(() => done(INTERNAL_ERROR)),
    }),
  };

  const external = {
    // application $ platform $ bundle $ locale $ correlation id $ dialog $ logging $ flags (1: a shared runtime)
    GetHostInfo: () => `${app}$Win32$16.01$en-US$$$disableLogging$${sets.SharedRuntime ? 1 : 0}`,
    GetContext: () => context,
    /** @type {(id: number, args: unknown[], done: Done) => void} */
    Execute(id, args, done) {
      if (id in methods) methods[id](...args).then((reply) => done(safeArray(...reply)));
      else reportLack(`Office.method${id}`).then(() => done(safeArray(INTERNAL_ERROR)));
    },
    /** @type {(id: number, target: string, handler: (id: number, payload: unknown) => void, done: Done) => void} */
    RegisterEvent(id, _target, handler, done) {
      if (id === OBJECT_MODEL_EVENT) raiseObjectModelEvent = handler;
      if (id === SELECTION_CHANGED) watchSelection(() => handler(id, [])).then(() => done(safeArray(SUCCESS)));
      else if (id === OBJECT_MODEL_EVENT || id === RIBBON_COMMAND) setTimeout(done, 0, safeArray(SUCCESS));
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
