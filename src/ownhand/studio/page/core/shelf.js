// The hands, and the one that this tab used last.
import { get, tellOtherTabs } from "./server.js";

export const shelf = {
  hands: [],

  get own() {
    return this.hands.filter((hand) => hand.own);
  },

  get chosen() {
    return this.find(sessionStorage.hand) ?? this.own[0] ?? this.find("everyday");
  },

  find(key) {
    return this.hands.find((hand) => hand.key === key);
  },

  choose(key) {
    sessionStorage.hand = key;
  },

  async refresh() {
    this.hands = await get("hands");
  },

  // To be called when this tab has added, changed or deleted a hand. Every tab then redraws its screen.
  async changed() {
    tellOtherTabs("hands");
    await this.refresh();
    dispatchEvent(new Event("handchange"));
  },

  preview: (hand) => `api/hands/${hand.key}/preview.svg?version=${hand.version}`,
};
