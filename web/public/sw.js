// This worker only opens the terminal that a notification is about. It caches nothing and sees no request.

async function openTerminal({ tag, data: address }) {
  const all = await self.clients.matchAll({ type: "window", includeUncontrolled: true });
  // A guest's tab cannot switch terminals, and the same origin may hold other servers.
  const own = all.filter(({ url }) => {
    const { origin, pathname, searchParams } = new URL(url);
    return origin + pathname === self.registration.scope && !searchParams.has("link");
  });
  const tab = own.find(({ url }) => url === address) ?? own[0];
  if (!tab) return self.clients.openWindow(address);
  tab.postMessage(tag);
  return tab.focus();
}

self.addEventListener("install", () => self.skipWaiting());
self.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(openTerminal(event.notification));
});
