// What the pane keeps in IndexedDB, as a store: `{shelf: {key: text}}`, with `{base64}` for bytes.

const SHELVES = ["settings", "secrets", "listings", "chats"];

/** The value in a stored text. */
export const unwrapped = (text) => JSON.parse(text).value;
/** A value as format 1 stores it. */
export const wrapped = (value) => JSON.stringify({ format: "1", value });

/**
 * Makes the pane at `address` find this store when it first loads, and open the saved chat whose id is `chat`. A reload
 * finds whatever the pane has stored since.
 */
export function seed(page, address, store, chat) {
  const fill = ({ origin, shelves, store, chat }) => {
    // The frame of the sandbox has the same address, but no origin.
    if (window.origin !== origin || sessionStorage.getItem("seeded")) return;
    sessionStorage.setItem("seeded", "yes");
    if (chat) sessionStorage.setItem("deskhand chat", chat);
    // The pane's own request to open the database waits behind this one.
    const request = indexedDB.open("deskhand", 1);
    request.onsuccess = () => request.result.close();
    request.onupgradeneeded = () => {
      for (const name of shelves) {
        const shelf = request.result.createObjectStore(name);
        for (const [key, value] of Object.entries(store[name] ?? {}))
          shelf.put(
            value.base64 ? Uint8Array.from(atob(value.base64), (byte) => byte.charCodeAt(0)).buffer : value,
            key,
          );
      }
    };
  };
  return page.addInitScript(fill, { origin: new URL(address).origin, shelves: SHELVES, store, chat });
}

/** The values on the shelf of chats: all of them, or the one with this key. */
export function savedChats(page, key) {
  return page.evaluate(async (key) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    return done((await done(indexedDB.open("deskhand"))).transaction("chats").objectStore("chats").getAll(key));
  }, key);
}

/** The store, and apart from it the parts of each sealed secret. A secret's key is there only if it is extractable. */
export function dump(page) {
  return page.evaluate(async (shelves) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const base64 = (bytes) => btoa(Array.from(new Uint8Array(bytes), (byte) => String.fromCharCode(byte)).join(""));
    const transaction = (await done(indexedDB.open("deskhand"))).transaction(shelves);
    const entries = {};
    for (const name of shelves) {
      const keys = await done(transaction.objectStore(name).getAllKeys());
      const values = await done(transaction.objectStore(name).getAll());
      entries[name] = keys.map((key, index) => [key, values[index]]);
    }
    const sealed = {};
    for (const [id, [key, nonce, ciphertext]] of entries.secrets) {
      const raw = key.extractable ? base64(await crypto.subtle.exportKey("raw", key)) : undefined;
      sealed[id] = { key: raw, nonce: base64(nonce), ciphertext: base64(ciphertext) };
    }
    const store = {};
    for (const name of shelves.filter((name) => name !== "secrets")) {
      store[name] = {};
      for (const [key, value] of entries[name])
        store[name][key] = typeof value === "string" ? value : { base64: base64(value) };
    }
    return { store, sealed };
  }, SHELVES);
}

/** Stores secrets that `dump` gave, each under a key that cannot be exported, as the pane does. */
export function putSealed(page, sealed) {
  return page.evaluate(async (sealed) => {
    const done = (request) =>
      new Promise((resolve) => request.addEventListener("success", () => resolve(request.result)));
    const bytes = (base64) => Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0));
    const database = await done(indexedDB.open("deskhand"));
    for (const [id, { key, nonce, ciphertext }] of Object.entries(sealed)) {
      const imported = await crypto.subtle.importKey("raw", bytes(key), "AES-GCM", false, ["encrypt", "decrypt"]);
      const transaction = database.transaction("secrets", "readwrite");
      transaction.objectStore("secrets").put([imported, bytes(nonce), bytes(ciphertext).buffer], id);
      await new Promise((resolve) => transaction.addEventListener("complete", resolve));
    }
  }, sealed);
}
