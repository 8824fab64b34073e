// Links to a game, each with a button that copies it.

import { fullAddress } from "../address.js";
import { button, el, say } from "../dom.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

export function invitationCard(invitation) {
  return el(
    "section.card",
    el("h2", "Invite a friend"),
    el("p", "Send this link. It works once, and the game starts as soon as it is opened."),
    linkField("Invitation", fullAddress("join", { invitation })),
    LOOPBACK.test(location.hostname) &&
      el(
        "p.muted",
        "This link works only on this computer. For a friend on another, start the server with ",
        el("code", `--listen 0.0.0.0:${location.port || 80}`),
        " ",
        el("code", "--allow-anonymous"),
        " and open this page by the computer's IP address.",
      ),
  );
}

/** Only where the server has no keys is a game's id enough to watch it. */
export function linksCard({ subject: { gameId: id }, seats, tokens, isOpenServer }, nameOf) {
  const seatLink = (seat) => {
    const whose = seats.length > 1 ? `${nameOf(seat)}'s` : "Your";
    return linkField(`${whose} seat, for another device`, fullAddress("game", { id, token: tokens[seat] }));
  };
  return el(
    "details.card",
    { hidden: !isOpenServer && !seats.length },
    el("summary", "Links to this game"),
    isOpenServer && linkField("To watch", fullAddress("game", { id, seat: "none" })),
    seats.map(seatLink),
    seats.length > 0 && el("p.muted", "Whoever has a seat's link can move in it."),
  );
}

function linkField(label, link) {
  const field = el("input", { type: "text", readOnly: true, value: link, onfocus: () => field.select() });
  const said = el("span.muted", { role: "status" });
  async function copy() {
    try {
      await navigator.clipboard.writeText(link);
      say(said, "Copied.");
    } catch {
      // A page that came over plain HTTP has no clipboard of its own.
      field.select();
      say(said, document.execCommand("copy") ? "Copied." : "The link is selected: copy it.");
    }
  }
  return el("div", el("div.inline", el("label", label, field), button("button", "Copy", copy)), said);
}
