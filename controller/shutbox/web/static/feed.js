// Follows the box's news. It uses a WebSocket, because a browser allows only six HTTP connections to a host.

import { $ } from "./dom.js";
import { keepTo } from "./language.js";

const SILENCE_MS = 12000; // The box sends something at least every five seconds.

/**
 * Calls `show` with each message. A box that loses power never closes the connection, so silence also means
 * connecting again.
 * @template {News} Message
 * @param {(news: Message) => void} show
 */
export function follow(show) {
  const socket = new WebSocket(`${location.protocol.replace("http", "ws")}//${location.host}/api/feed`);
  const connectAgain = () => {
    clearTimeout(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
    $("#offline").hidden = false;
    setTimeout(() => follow(show), 1000);
  };
  let watchdog = setTimeout(connectAgain, SILENCE_MS);
  socket.onclose = connectAgain;
  socket.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(connectAgain, SILENCE_MS);
    $("#offline").hidden = true;
    const news = JSON.parse(data);
    keepTo(news.state.language);
    show(news);
  };
}
