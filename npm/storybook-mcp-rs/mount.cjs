const { channel } = require('node:diagnostics_channel');

// Node holds a channel only weakly.
const requests = channel('http.server.request.start');

/**
 * Puts middleware in front of this process's server on a port, for Storybooks that hand an addon neither server
 * nor router. Node announces a request, with its server, just before that server's listeners get it.
 * @param {number} port
 * @param {import('./forward.cjs').Middleware} middleware
 */
exports.mountOnPort = (port, middleware) => {
  /** @param {unknown} message */
  const mount = (message) => {
    const { server, socket } = /** @type {{ server: import('node:http').Server, socket: import('node:net').Socket }} */ (message);
    if (socket.localPort !== port) return;
    requests.unsubscribe(mount);
    const listeners = server.listeners('request');
    server.removeAllListeners('request').on('request', (request, response) => {
      middleware(request, response, () => listeners.forEach((listener) => listener.call(server, request, response)));
    });
  };
  requests.subscribe(mount);
};
