// A proxy that notes and refuses every request. `page.route` could do that too, but then each batch for Office stops in
// Playwright on its way, which nearly doubles the cost of a test.

import { once } from "node:events";
import { createServer } from "node:http";

export class Trap {
  /** The address of each request, or for HTTPS its host and port. */
  caught = [];

  static async start() {
    const trap = new Trap();
    const refuse = ({ url, socket }) => {
      trap.caught.push(url);
      socket.destroy();
    };
    trap.server = createServer(refuse).on("connect", refuse).listen(0, "127.0.0.1");
    await once(trap.server, "listening");
    return trap;
  }

  /** Playwright's `proxy` option, with which only these hosts are reached. */
  allowing(hosts) {
    // Chromium sends nothing for this computer to a proxy unless the list starts like this.
    return { server: `http://127.0.0.1:${this.server.address().port}`, bypass: ["<-loopback>", ...hosts].join() };
  }

  stop() {
    this.server.close().closeAllConnections();
  }
}
