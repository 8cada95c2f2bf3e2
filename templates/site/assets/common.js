// The address holds a page's whole state, so that any view can be shared.
const state = new URLSearchParams(location.search);

function remember(changes) {
  for (const [name, value] of changes) value ? state.set(name, value) : state.delete(name);
  history.replaceState(null, "", String(state) ? `?${state}` : location.pathname);
}
