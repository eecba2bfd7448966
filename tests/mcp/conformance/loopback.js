// Loaded with `node --import`. The suite's servers would listen on every interface.

import dns from "node:dns";
import { Server } from "node:net";

const LOOPBACK = "127.0.0.1";
const { listen } = Server.prototype;
const { lookup } = dns;

Server.prototype.listen = function (port, ...rest) {
  // The suite reads its port at once, but `listen` binds only when it has looked up the host.
  dns.lookup = (_host, _options, found) => found(null, [{ address: LOOPBACK, family: 4 }]);
  try {
    return listen.call(this, port, LOOPBACK, ...rest);
  } finally {
    dns.lookup = lookup;
  }
};
