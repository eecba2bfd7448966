// Loaded with `node --import`. It moves a server to a free port on loopback, says where that is,
// and ends the server when the test that started it is gone.

import { Server } from "node:net";

const listen = /** @type {(this: Server, port: number, host: string) => Server} */ (
  Server.prototype.listen
);

/** @this {Server} */
Server.prototype.listen = function () {
  this.once("listening", () => {
    const { port } = /** @type {import("node:net").AddressInfo} */ (this.address());
    console.log(`Listening on http://127.0.0.1:${port}`);
  });
  return listen.call(this, 0, "127.0.0.1");
};

process.stdin.on("end", () => process.exit()).resume();
