// An address names a screen and what it shows, as in #write?id=12ab.

export function addressOf(screen, parameters = {}) {
  const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
  return query ? `#${screen}?${query}` : `#${screen}`;
}

export function currentAddress() {
  const [screen, query] = location.hash.slice(1).split("?");
  return { screen, parameters: Object.fromEntries(new URLSearchParams(query)) };
}

export const isShown = (screen) => currentAddress().screen === screen;

export function goTo(screen, parameters) {
  location.hash = addressOf(screen, parameters);
}

// Changes the address without opening the screen again, unless the user has gone on to another.
export function setAddress(screen, parameters) {
  const address = addressOf(screen, parameters);
  if (isShown(screen) && location.hash !== address) history.replaceState(null, "", address);
}
