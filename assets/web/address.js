// A view lives in its address, so that Back, a reload and a copied link all find it again.
// `changes` are parameters by name. An empty value takes one away, and an array repeats it.
export const here = {
  get: (name) => new URLSearchParams(location.search).get(name),

  with(changes, address = location.href) {
    const url = new URL(address, location.href);
    for (const [name, values] of Object.entries(changes)) {
      url.searchParams.delete(name);
      for (const value of [values].flat()) if (value || value === 0) url.searchParams.append(name, value);
    }
    return url;
  },

  // A change within a view, as of the time or the tab. Back passes over it, and the server is not asked.
  note: (changes) => rewriteHistory(history.state, here.with(changes)),

  // Another view, from which Back returns to this one. The server is not asked.
  step: (changes) => history.pushState({}, "", here.with(changes)),

  // Has the server draw what the address says. Streamlit follows the browser's history.
  redraw: () => dispatchEvent(new PopStateEvent("popstate", { state: history.state })),

  // For what is too small for the address, such as which hits are unfolded. Back and a reload recall it.
  remember: (name, value) => rewriteHistory({ ...history.state, [name]: value }, location.href),
  recall: (name) => history.state?.[name],

  // Draws now, and again after Back or Forward, which may bring no new data. A component returns this.
  follow(parent, draw) {
    const page = location.pathname;
    parent.following?.abort();
    parent.following = new AbortController();
    const { signal } = parent.following;
    addEventListener("popstate", ({ isTrusted }) => isTrusted && location.pathname === page && draw(), { signal });
    draw();
    return () => parent.following.abort();
  },
};

// The browser's own method, which navigation.js leaves alone.
const rewriteHistory = (state, url) => History.prototype.replaceState.call(history, state, "", url);
